// An inherent method is found before a trait's, so a `Result` keeps its error's text and any other
// return type is judged as libtest would.
pub(super) struct Returned<T>(pub(super) T);

impl<T: std::process::Termination, E: std::fmt::Debug> Returned<Result<T, E>> {
    pub(super) fn judge(self, stage: &mut &'static str) {
        match self.0 {
            Ok(value) => Judge::judge(Returned(value), stage),
            Err(error) => fail(stage, std::format!("Error: {error:?}")),
        }
    }
}

pub(super) trait Judge {
    fn judge(self, stage: &mut &'static str);
}

impl<T: std::process::Termination> Judge for Returned<T> {
    fn judge(self, stage: &mut &'static str) {
        let code = self.0.report();
        if code != std::process::ExitCode::SUCCESS {
            fail(stage, std::format!("the test returned {code:?}"));
        }
    }
}

fn fail(stage: &mut &'static str, message: std::string::String) {
    *stage = "error";
    std::eprintln!("{message}");
    std::panic::resume_unwind(std::boxed::Box::new(message));
}
