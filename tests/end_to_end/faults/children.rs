//! What a case leaves behind, with nothing that only one platform has.

use std::fs::File;

use crate::fixture::Fixture;

#[test]
fn a_child_ends_with_its_case() {
    let main = r#"fn main() {
        let lock = std::fs::File::create("lock").unwrap();
        lock.lock().unwrap();
        println!();
        std::thread::sleep(std::time::Duration::from_secs(600));
    }"#;
    // The second case can get past the lock only once the first one's child has ended.
    let test = r#"#[ctest_macros::combinatorial(serial)] fn leaves(_on: bool) {
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_leaver"));
        let child = program.stdout(std::process::Stdio::piped()).spawn().unwrap();
        std::io::Read::read_exact(&mut child.stdout.unwrap(), &mut [0]).unwrap();
    }"#;
    let fixture = Fixture::new("leaver")
        .file("src/main.rs", main)
        .file("tests/it.rs", test);
    fixture.report("").0.exits(0).says("2 passed");
    let lock = File::open(fixture.folder.join("lock")).unwrap();
    super::soon("the child's end", || lock.try_lock().is_ok());
}
