//! What the attribute's cases do. `examples/tour` has each feature's plain use.

use crate::fixture::{Fixture, Run, items, repository, test};

const TOKIO: &str = "tokio = { version = \"1\", features = [\"macros\", \"rt\"] }";

fn case_names(fixture: &Fixture, flags: &str) -> Vec<String> {
    let run = fixture.cargo(&format!("test --lib {flags} -- --list"));
    run.exits(0);
    run.stdout
        .lines()
        .filter_map(|line| line.strip_suffix(": test"))
        .map(str::to_owned)
        .collect()
}

/// An attribute of the project's own, which moves the test to another thread.
const OWN_ATTRIBUTE: &str = r##"
use proc_macro::TokenStream;
#[proc_macro_attribute]
pub fn on_a_thread(_: TokenStream, item: TokenStream) -> TokenStream {
    let item = item.to_string();
    let (signature, body) = item.split_at(item.find('{').unwrap());
    format!("#[test] {signature} {{ log(\"set-up\"); std::thread::spawn(|| {body}).join().unwrap() }}").parse().unwrap()
}"##;

#[test]
fn each_case_runs_once_with_its_own_values_under_any_attribute_in_either_order() {
    let source = r#"
    fn log(line: &str) {
        use std::io::Write;
        let mut file = std::fs::File::options().create(true).append(true).open("log").unwrap();
        file.write_all(format!("{line}\n").as_bytes()).unwrap();
    }
    #[combinatorial] #[tokio::test]
    async fn below(#[values(1, 2, 3)] n: u8) { log(&format!("below {n}")); assume!(n != 3); assert_ne!(n, 2); }
    #[tokio::test] #[combinatorial]
    async fn above(#[values(1, 2, 3)] n: u8) { log(&format!("above {n}")); assume!(n != 3); assert_ne!(n, 2); }
    #[combinatorial] #[own::on_a_thread]
    fn moved(#[values(1, 2, 3)] n: u8) { log(&format!("moved {n}")); assume!(n != 3); assert_ne!(n, 2); }
    "#;
    let fixture = Fixture::with_tests("wrappers", source)
        .manifest(&format!("{TOKIO}\nown.path = \"own\""))
        .file(
            "own/Cargo.toml",
            "[package]\nname = \"own\"\nedition = \"2024\"\n[lib]\nproc-macro = true",
        )
        .file("own/src/lib.rs", OWN_ATTRIBUTE);
    fixture.ctest("list").exits(0);
    assert!(!fixture.folder.join("log").exists());

    let take_log = || {
        let mut lines: Vec<_> = fixture.read("log").lines().map(str::to_owned).collect();
        fixture.write("log", "");
        lines.sort();
        lines.join(", ")
    };
    let once_each = "above 1, above 2, above 3, below 1, below 2, below 3, moved 1, moved 2, moved 3, set-up, set-up, set-up";
    let run = fixture.cargo("test --lib -- --test-threads 9");
    run.says("6 passed; 3 failed; 0 ignored").omits("warning");
    for name in ["above", "below", "moved"] {
        run.says(&format!("---- {name}::n2_"));
    }
    assert_eq!(take_log(), once_each);
    let (run, _) = fixture.report("");
    run.exits(1).says("3 passed; 3 failed; 3 skipped");
}

#[test]
fn values_mean_the_same_under_every_type() {
    let source = r#"
    macro_rules! size { () => { size_of::<T>() } }
    static BUILT: std::sync::Mutex<Vec<usize>> = std::sync::Mutex::new(Vec::new());
    fn built(n: usize) -> usize { BUILT.lock().unwrap().push(n); n }
    #[combinatorial(t = 4, serial)]
    fn typed<#[cfg(false)] #[types(u8)] Gone, #[cfg(false)] Inferred, #[types(u8, u32)] T>(
        #[values(built(size_of::<T>()), built(0))] named: usize,
        #[values(built(7), built(8))] alone: usize,
        #[values(size!(), 0)] hidden: usize,
    ) {
        assert!([named, hidden].iter().all(|&n| n == 0 || n == size_of::<T>()));
        assert_eq!(std::mem::take(&mut *BUILT.lock().unwrap()), [named, alone]);
    }"#;
    Fixture::with_tests("under_types", source)
        .cargo("test --lib")
        .exits(0)
        .says("16 passed");
}

#[test]
fn the_array_is_complete_with_or_without_a_cfg_value() {
    let source = r#"
    #[cfg(feature = "more")] const MORE: u8 = 3;
    #[combinatorial(constraints = "a == MORE => b", include(a = MORE))]
    fn either_way(
        #[values(1, 2, #[cfg(feature = "more")] MORE)] a: u8,
        b: bool,
        #[values(#[cfg(feature = "more")] same = 1, #[cfg(not(feature = "more"))] same = 0)] c: u8,
        #[cfg(feature = "more")] _d: bool,
    ) { assert!((a < 3 || b) && c == u8::from(cfg!(feature = "more"))); }"#;
    let fixture = Fixture::with_tests("cfg_values", source).manifest("[features]\nmore = []");
    for (flags, valid, labels) in [("", 8, 2), ("-F more", 22, 3)] {
        let (run, report) = fixture.report(&format!("--fail-under-tway 100 {flags}"));
        run.exits(0).omits("warning");
        let test = test(&report, "either_way");
        assert_eq!(test["tuples"]["valid"], valid);
        assert_eq!(items(&test["parameters"]["a"]).len(), labels);
    }
}

#[test]
fn rows_depend_on_the_labels_and_the_seed_but_not_on_expressions_or_optimisation() {
    let source = r#"#[combinatorial(seed = 1, constraints = "_b < _c")]
    fn stable(#[values(small = 1, large = 2 * 4, 0x10)] _a: u8, #[values(1, 2, 3)] _b: u8,
              #[values(2, 3, 4)] _c: u8, _d: bool, _e: bool, _f: bool) {}"#;
    let fixture = Fixture::with_tests("stable_rows", source);
    let names = case_names(&fixture, "");
    assert!(
        names
            .iter()
            .any(|name| name.starts_with("stable::a16_b1_c")),
        "{names:?}"
    );
    fixture.edit("src/lib.rs", "2 * 4", "u8::MAX");
    assert_eq!(case_names(&fixture, ""), names);
    let optimised = "--config profile.dev.package.ctest-core.opt-level=2 \
                     --config profile.dev.package.ctest-core.overflow-checks=false \
                     --config profile.dev.package.ctest-core.debug-assertions=false";
    assert_eq!(case_names(&fixture, optimised), names);
    fixture.edit("src/lib.rs", "seed = 1", "seed = 2");
    assert_ne!(case_names(&fixture, ""), names);
}

/// Each error of a failed build, as its line and message.
fn errors(run: &Run) -> Vec<&str> {
    run.exits(101)
        .text
        .lines()
        .filter_map(|line| Some(line.strip_prefix("src")?.split_once("lib.rs:")?.1))
        .collect()
}

#[test]
fn a_mistake_in_the_users_code_is_reported_once_where_it_is() {
    let source = "
    #[combinatorial] fn body(_a: bool, _b: bool) { let _: u8 = \"body\"; }
    #[combinatorial] fn value<#[types(u8, u16)] T>(#[values(1, 'v')] _n: u8) {}
    enum Light { Red, Amber, Green }
    #[combinatorial] fn variants(#[variants(Red, Green)] _light: Light) {}
    #[combinatorial(t = x)] fn both(_a: bool) { assume!(true); let _: u8 = \"still checked\"; }
    #[combinatorial] fn closure(a: bool) { (|| assume!(a))(); }
    fn helper() { assume!(true); }";
    let fixture = Fixture::with_tests("users_mistakes", source);
    let run = fixture.cargo("test --lib --message-format short");
    let mut found = errors(&run);
    found.sort_unstable();
    let expected = [
        ("2:64", "mismatched types"),
        ("3:64", "incompatible types"),
        ("5:58", "`Light::Amber` not covered"),
        ("6:25", "write this as in `t = 2`"),
        ("6:76", "mismatched types"),
        ("7:", "inside of a closure"),
        ("7:", "'assume_works_only_directly_in_the_body"),
        ("8:19", "assume_works_only_directly_in_a_combinatorial_test"),
    ];
    assert_eq!(found.len(), expected.len(), "{}", run.text);
    for (error, (place, message)) in found.iter().zip(expected) {
        assert!(
            error.starts_with(place) && error.contains(message),
            "{}",
            run.text
        );
    }
}

#[test]
fn the_examples_meet_a_full_gate() {
    let fixture = Fixture::new("examples").manifest(
        "serial_test = { version = \"3\", default-features = false }
        test-log = { version = \"0.2\", default-features = false }
        tokio = { version = \"1\", features = [\"macros\", \"rt-multi-thread\", \"test-util\", \"time\"] }",
    );
    let examples = repository().join("examples");
    fixture.write(
        "src/lib.rs",
        &std::fs::read_to_string(examples.join("shipping/src/lib.rs")).unwrap(),
    );
    for file in examples
        .join("tour/tests")
        .read_dir()
        .unwrap()
        .map(Result::unwrap)
    {
        let name = file.file_name().into_string().unwrap();
        fixture.write(
            &format!("tests/{name}"),
            &std::fs::read_to_string(file.path()).unwrap(),
        );
    }
    fixture
        .report("--fail-under-tway 100")
        .0
        .exits(0)
        .omits("skipped");
}
