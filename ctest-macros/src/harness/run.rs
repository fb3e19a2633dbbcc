extern crate std;
use std::prelude::v1::*;
use std::{env, panic, sync};

// How far a case got, in the words of its record. Values are built at "set_up".
pub(super) type Stage = sync::Arc<sync::Mutex<&'static str>>;

pub(super) fn reach(stage: &Stage, reached: &'static str) {
    let mut stage = stage.lock().unwrap();
    if *stage != "unmet" {
        *stage = reached;
    }
}

// Read once, since a body may change the environment.
static RECORDS: sync::OnceLock<Option<std::ffi::OsString>> = sync::OnceLock::new();

fn start_recording() -> Option<std::ffi::OsString> {
    let mut path = env::var_os("CARGO_CTEST_RECORDS")?;
    path.push(std::format!("/{}.ctest", std::process::id()));
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        record("panic", "", &std::format!("{:.9000}", info.to_string()));
        previous(info);
    }));
    Some(path)
}

fn record(kind: &str, row: &str, text: &str) {
    if let Some(Some(path)) = RECORDS.get() {
        let line = std::format!("{HEADER}\t{kind}\t{row}\t{text:?}\n");
        let file = std::fs::File::options()
            .create(true)
            .append(true)
            .open(path);
        if let Ok(mut file) = file {
            let _ = std::io::Write::write_all(&mut file, line.as_bytes());
        }
    }
}

// Runs one row, and returns the stage that it reached and whether it failed.
fn attempt(row: &str) -> (&'static str, bool) {
    let mut cells = Vec::new();
    for cell in row.split(' ') {
        cells.extend(cell.parse::<u128>());
    }
    let stage = Stage::new(sync::Mutex::new("set_up"));
    let case: &dyn Fn() = &|| dispatch(&cells, row, &stage);
    let result = panic::catch_unwind(panic::AssertUnwindSafe(case));
    let stage = *stage.lock().unwrap();
    let mut failure = None;
    if let Err(payload) = &result {
        failure = Some(match payload.downcast_ref::<String>() {
            Some(message) => message.as_str(),
            None => payload.downcast_ref::<&str>().unwrap_or(&""),
        });
    }
    let Some(message) = verdict(stage, failure) else {
        record("ended", row, stage);
        return (stage, false);
    };
    record("failed", row, &std::format!("{stage} {message:.8000}"));
    let mut values = String::new();
    for (labels, cell) in LABELS.lines().zip(&cells) {
        values += labels.split('\t').nth(*cell as usize).unwrap_or_default();
    }
    std::eprintln!("failing case: {values}");
    (stage, true)
}

// A request ends the test as failed, so that a stray variable can't pass for a run.
fn answer_or_attempt(row: &str) -> (&'static str, bool) {
    RECORDS.get_or_init(start_recording as fn() -> _);
    if env::var_os("CARGO_CTEST_DESCRIBE").is_some() {
        record("described", PLACE, DESCRIPTION);
    } else if let Some(path) = env::var_os(ROWS_VARIABLE) {
        for row in std::fs::read_to_string(path).unwrap().lines() {
            attempt(row);
        }
    } else {
        return attempt(row);
    }
    std::panic!("a CARGO_CTEST_* variable asked for something other than this case")
}

fn run(row: &str) {
    if answer_or_attempt(row).1 {
        panic::resume_unwind(Box::new(()));
    }
}
