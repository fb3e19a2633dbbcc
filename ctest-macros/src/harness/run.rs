// Every test binary compiles this, with each generic function of `std` that it calls. That is why
// it does by hand what `parse` would, and has `contains` handed to it.

extern crate std;
use std::fs::File;
use std::prelude::v1::*;
use std::sync::Mutex;
use std::{env, eprintln, format, panic};

// A test's dispatcher; the start of its records, its place, its description, the variable that
// asks it for rows, and its cases; and, if it should panic, what is wrong with a panic's message.
type Test = (
    fn(&[u128], &'static str, &mut &'static str),
    [&'static str; 5],
    Option<fn(&str) -> Option<&str>>,
);

// The file of this process, and its folder.
type Records = Option<(File, String)>;

// How many panics there have been, and the latest. A case may catch millions.
static PANICS: Mutex<(usize, [String; KEPT])> = Mutex::new((0, [const { String::new() }; KEPT]));
const KEPT: usize = 64;

const EBADF: i32 = 9;
const ANSWERED: &str = "a CARGO_CTEST_* variable asked for something other than this case";

// Runs the case whose text is at `start`, or answers a request in its place.
#[unsafe(export_name = "SYMBOL_run")]
fn run(test: &Test, start: usize) {
    let [header, place, description, rows_variable, cases] = test.1;
    // Opened now, since a body may change the environment, or give up the right to open files.
    let folder = env::var("CARGO_CTEST_RECORDS").unwrap_or_default();
    let mut records = None;
    if !folder.is_empty() {
        let _ = std::fs::create_dir_all(&folder);
        records = Some((open(&folder), folder));
        note_panics();
    }
    if env::var("CARGO_CTEST_DESCRIBE").is_ok() {
        record(&mut records, header, "described", place, description);
    } else if let Ok(path) = env::var(rows_variable) {
        for row in std::fs::read_to_string(path).unwrap().leak().split('\n') {
            if !row.is_empty() {
                attempt(test, &mut records, row);
            }
        }
        // After a failure libtest calls `process::exit`, which there writes no code coverage.
        #[cfg(windows)]
        {
            unsafe extern "C" {
                safe fn exit(code: i32);
            }
            eprintln!("{ANSWERED}");
            exit(101);
        }
    } else {
        let mut fields = cases[start..].split('\t');
        let mut field = || fields.next().unwrap();
        let (row, values, did_not_fail) = (field(), field(), field());
        // Under another runner, nothing else would show an attempt that crashed.
        record(&mut records, header, "started", row, place);
        match (attempt(test, &mut records, row), did_not_fail) {
            ((_, false), "") | (("set_up" | "unmet", false), _) => return,
            ((_, true), "") | (("set_up", true), _) => {}
            ((_, true), _) => return,
            ((_, false), _) => eprintln!("{did_not_fail}"),
        }
        eprintln!("failing case: {values}");
        panic::resume_unwind(Box::new(()));
    }
    // The test must not pass, or a stray variable would pass for a run.
    eprintln!("{ANSWERED}");
    panic::resume_unwind(Box::new(()));
}

// Runs one row, and returns the stage that it reached and whether it failed.
fn attempt(test: &Test, records: &mut Records, row: &'static str) -> (&'static str, bool) {
    let &(dispatch, [header, ..], judge_panic) = test;
    let (mut cells, mut cell) = (Vec::new(), 0);
    for &byte in row.as_bytes() {
        match byte {
            b'0'..=b'9' => cell = cell * 10 + (byte - b'0') as u128,
            b' ' => cells.push(std::mem::take(&mut cell)),
            _ => break,
        }
    }
    let (mut stage, mut next_panic) = ("set_up", PANICS.lock().unwrap().0);
    // Asked only of a run that records, since on WebAssembly it panics.
    let process = if records.is_some() {
        std::process::id()
    } else {
        0
    };
    let result = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        dispatch(&cells, row, &mut stage)
    }));
    // A child that the body forked must not speak for the case, or go on to the next row.
    if records.is_some() && process != std::process::id() {
        std::process::exit(if result.is_ok() { 0 } else { 101 });
    }
    let mut failure = None;
    if let Err(payload) = &result {
        failure = Some(match payload.downcast_ref::<String>() {
            Some(message) => message.as_str(),
            None => payload.downcast_ref::<&str>().unwrap_or(&""),
        });
    }
    // Only the body's panic is the expected one: libtest would accept that of a value too.
    if let (Some(judge), "body", Some(_)) | (Some(judge), "returned", None) =
        (judge_panic, stage, failure)
    {
        failure = match failure {
            Some(message) => judge(message),
            None => Some("the test did not panic as expected"),
        };
        if let Some(problem) = failure {
            eprintln!("{problem}");
        }
    }
    match failure {
        Some(message) => {
            let panics = PANICS.lock().unwrap();
            while next_panic < panics.0 {
                if panics.0 - next_panic <= KEPT {
                    record(records, header, "panic", "", &panics.1[next_panic % KEPT]);
                }
                next_panic += 1;
            }
            drop(panics);
            let text = format!("{stage} {message:.8000}");
            record(records, header, "failed", row, &text);
        }
        None => record(records, header, "ended", row, stage),
    }
    (stage, failure.is_some())
}

// Only a hook is told where a panic happened. It may come from any thread, or from another case.
fn note_panics() {
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let text = format!("{:.9000}", format!("{info}"));
            {
                let (count, latest) = &mut *PANICS.lock().unwrap();
                latest[*count % KEPT] = text;
                *count += 1;
            }
            previous(info);
        }));
    });
}

fn open(folder: &str) -> File {
    let path = format!("{folder}/{}.ctest", std::process::id());
    match File::options().create(true).append(true).open(path) {
        Ok(file) => file,
        Err(error) => give_up(folder, error),
    }
}

fn record(records: &mut Records, header: &str, kind: &str, subject: &str, text: &str) {
    if let Some((file, folder)) = records {
        let line = format!("{header}\t{kind}\t{subject}\t{text:?}\n");
        // One write, so that the lines of threads don't mix. A line cut short is no record.
        let mut written = std::io::Write::write_all(file, line.as_bytes());
        // A body may close every file, as a daemon does.
        if std::matches!(&written, Err(error) if error.raw_os_error() == Some(EBADF)) {
            std::mem::forget(std::mem::replace(file, open(folder)));
            written = std::io::Write::write_all(file, line.as_bytes());
        }
        // Unwinding would poison the lock of the panics, and their failure's record comes next.
        if let (Err(error), false) = (written, kind == "panic") {
            give_up(folder, error);
        }
    }
}

// Without a word, a full disk would pass for a crash.
fn give_up(folder: &str, error: std::io::Error) -> ! {
    eprintln!("can't write records to {folder}: {error}");
    panic::resume_unwind(Box::new(()))
}
