// Only the body's panic is the expected one: libtest would accept that of a value too.
fn verdict<'a>(stage: &str, failure: Option<&'a str>) -> Option<&'a str> {
    let problem = match (stage, failure) {
        ("body", Some(message)) if message.contains(EXPECTED) => return None,
        ("body", Some(_)) => WRONG_PANIC,
        ("returned", None) => "the test did not panic as expected",
        _ => return failure,
    };
    std::eprintln!("{problem}");
    Some(problem)
}
