fn run_known_failure(row: &str, did_not_fail: &str) {
    match answer_or_attempt(row) {
        ("set_up", true) => panic::resume_unwind(Box::new(())),
        ("set_up" | "unmet", false) | (_, true) => {}
        _ => std::panic!("{did_not_fail}"),
    }
}
