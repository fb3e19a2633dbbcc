//! Every message of the attribute, as the compiler shows it. `TRYBUILD=overwrite` updates them.

#[test]
fn each_mistake_gets_an_error_that_says_what_to_do() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
