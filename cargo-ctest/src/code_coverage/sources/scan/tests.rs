use super::*;

fn contents(text: &str) -> Contents {
    let module = Module {
        file: "src/outer.rs".into(),
        children: "src/outer".into(),
        is_test: false,
    };
    scan(&module, text).unwrap()
}

/// Checks that the test code of a line is just what stands between `«` and `»`.
#[track_caller]
fn assert_marked(marked: &str) {
    let mut line = marked.replace(['«', '»'], "");
    for span in contents(&line).test_spans.iter().rev() {
        line.insert(span.end.column as usize - 1, '»');
        line.insert(span.start.column as usize - 1, '«');
    }
    assert_eq!(line, marked);
}

#[test]
fn test_code_ends_with_the_item_statement_arm_or_field() {
    assert_marked("«#[cfg(test)] mod tests { #[test] fn a() {} }» fn b() {}");
    assert_marked("«#[inline] #[cfg(test)] pub fn a<A, B>() where A: X, B: Y {}» fn b() {}");
    assert_marked("impl A { «#[cfg(test)] fn a(&self) {}» fn b(&self) {} }");
    assert_marked("trait A { «#[cfg(test)] fn a(&self);» fn b(&self) {} }");
    assert_marked("«#[cfg(test)] static A: B = B { f: || 1 };» fn b() {}");
    assert_marked("fn a() { «#[cfg(test)] let f = |a, b| { a };» b() }");
    assert_marked("fn a() { «#[cfg(test)] if a { b } else { c }» *d = 1; }");
    assert_marked("fn a() { match a { «#[cfg(test)] A { b } if b => c::<D, E>(),» _ => 1 } }");
    assert_marked("fn a() { A { «#[cfg(test)] b: c(1, 2)», d: e() } }");
    assert_marked("fn a() { [«#[cfg(test)] b() + 1», c()] }");
    assert_marked("struct A { «#[cfg(test)] b: Vec<u8>,» c: u8 } fn d() {}");
    assert_marked("mod a { «#![cfg(test)] fn b() {}» } fn c() {}");
    assert_marked("#![allow(x)] «#![cfg(test)] fn a() {} fn b() {}»");
}

#[test]
fn test_attributes_count_under_any_path() {
    assert_marked("«#[tokio::test(flavor = \"x\")] async fn a() {}» fn b() {}");
    assert_marked("«#[::ctest_macros::combinatorial] fn a(#[values(1)] b: u8) {}» fn c() {}");
    assert_marked("#[test::inline] fn a() {} #[cfg_attr(test, inline)] fn b() {}");
}

#[test]
fn a_cfg_marks_test_code_only_if_it_cannot_hold_without_test() {
    assert_marked("«#[cfg(all(unix, test))] fn a() {}»");
    assert_marked("«#[cfg(any(test, all(test, feature = \"a\"), doctest,))] fn a() {}»");
    assert_marked("«#[cfg(not(any(not(test), windows)))] fn a() {}»");
    assert_marked("#[cfg(any(test, feature = \"a\"))] fn a() {}");
    assert_marked("#[cfg(not(test))] fn a() {} #[cfg(feature = \"test\")] fn b() {}");
}

#[test]
fn test_code_is_found_inside_macros() {
    assert_marked("macro_rules! a { ($n:ident) => { «#[test] #[$m] fn $n() {}» fn b() {} } }");
    assert_marked("cfg_if! { if «#[cfg(test)] { fn a() {} }» else { fn b() {} } }");
    assert_marked("proptest! { «#[test] fn a(b in 0..9, c in 0..9) {}» } fn d() {}");
}

#[test]
fn columns_count_bytes_as_the_compiler_does() {
    assert_marked("/* é🦀 */ «#[test] fn é() {}» fn b() {}");
    let start = |text| contents(text).test_spans[0].start;
    assert_eq!(start("\u{feff}#[test] fn a() {}"), Position::new(1, 1));
    assert_eq!(
        start("#!/bin/it's\r\n\r\n #[test] fn a() {}"),
        Position::new(3, 2)
    );
}

#[test]
fn modules_are_looked_for_where_the_compiler_looks() {
    let text = r#"
        pub(crate) mod r#type;
        #[cfg(test)] #[path = "named.rs"] pub mod a;
        mod inline { #[cfg_attr(unix, path = "unix.rs")] mod b; }
        #[cfg(test)] mod tests { mod c; include!("cases.rs"); }
    "#;
    let modules = contents(text).modules;
    for (file, is_test) in [
        ("src/outer/type.rs", false),
        ("src/outer/type/mod.rs", false),
        ("src/named.rs", true),
        ("src/outer/inline/unix.rs", false),
        ("src/outer/inline/b.rs", false),
        ("src/outer/tests/c.rs", true),
        ("src/cases.rs", true),
    ] {
        let module = modules.iter().find(|module| module.file == Path::new(file));
        assert_eq!(module.map(|module| module.is_test), Some(is_test), "{file}");
    }
    assert!(!modules.iter().any(|module| module.file.ends_with("a.rs")));
}
