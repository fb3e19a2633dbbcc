//! The ways to give a parameter its values.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ctest_macros::{assume, combinatorial, value_list};

#[combinatorial(constraints = "limit == u8::MAX => text != empty")]
fn labels_come_from_names_literals_and_paths(
    #[values(empty = "", "abc", "two words" = "a b")] text: &str,
    #[values(i8::MAX, u8::MAX)] limit: impl Into<i32>,
    #[values(-2, 2)] offset: i32,
    shout: bool,
) {
    let text = if shout {
        text.to_uppercase()
    } else {
        text.to_owned()
    };
    assert!(i32::try_from(text.len()).unwrap() < limit.into() + offset);
}

#[combinatorial]
fn each_case_builds_its_own_values(
    #[values(Vec::new(), vec![1, 2])] mut list: Vec<u8>,
    #[values(7, 8)] item: u8,
) {
    assert!(list.iter().all(|&old| old < 7));
    list.push(item);
}

#[combinatorial]
fn a_value_may_borrow_a_temporary_or_use_an_earlier_one(
    #[values("logs".to_owned(), "a".repeat(3))] folder: String,
    #[values(PathBuf::from(&folder).as_path(), Path::new(&format!("{folder}/old")))] path: &Path,
    #[values(1, folder.len())] prefix: usize,
) {
    assert!(path.to_string_lossy().starts_with(&folder[..prefix]));
}

#[combinatorial(constraints = "low_high != reversed || r#type == 0")]
fn parameters_may_be_patterns_and_raw_identifiers(
    #[values((1, 2), reversed = (2, 1))] (low, high): (u8, u8),
    #[values(0, 1)] r#type: u8,
) {
    assert!(low < high || r#type == 0);
}

#[combinatorial]
fn a_string_is_parsed_into_the_type(#[values("127.0.0.1:80", "[::1]:80")] address: SocketAddr) {
    assert!(address.ip().is_loopback());
}

enum Shape {
    Point,
    Circle(u32),
    Rectangle { width: u32 },
}

// A new variant of `Shape` breaks the build until it is listed.
#[combinatorial]
fn every_variant_is_listed(
    #[variants(Point, Circle(3), wide = Rectangle { width: 9 })] shape: Shape,
    #[variants(None, Some(10))] limit: Option<u32>,
) {
    let width = match shape {
        Shape::Point => 0,
        Shape::Circle(radius) => 2 * radius,
        Shape::Rectangle { width } => width,
    };
    assert!(limit.is_none_or(|limit| width < limit));
}

#[combinatorial(constraints = "separator == backslash => !absolute")]
fn a_value_may_exist_on_some_platforms(
    #[values(slash = '/', #[cfg(windows)] backslash = '\\')] separator: char,
    absolute: bool,
) {
    let path = format!("{}a{separator}b", if absolute { "/" } else { "" });
    assert!(Path::new(&path).ends_with("b"));
}

value_list! {
    sizes = [0, 1, page = 4096];
}

#[combinatorial(constraints = "length <= capacity")]
fn tests_may_share_a_list(
    #[values_from(sizes)] length: usize,
    #[values_from(sizes)]
    #[values(10_000)]
    capacity: usize,
) {
    let mut bytes = Vec::with_capacity(capacity);
    let start = bytes.as_ptr();
    bytes.resize(length, 0_u8);
    assert_eq!(bytes.as_ptr(), start);
}

fn log() -> Mutex<Vec<String>> {
    Mutex::default()
}

#[combinatorial]
fn fixtures_and_the_case_name_are_not_combined(
    #[values(1, 2)] copies: usize,
    #[case_name] name: &str,
    #[fixture(name.repeat(copies))] line: String,
    #[fixture] log: Mutex<Vec<String>>,
) {
    assert!(name.starts_with(&format!("copies{copies}")));
    log.lock().unwrap().push(line);
    assert_eq!(log.lock().unwrap().len(), 1);
}

#[combinatorial]
fn a_case_may_have_a_precondition(
    #[values("1", "22")] text: &str,
) -> Result<(), std::num::ParseIntError> {
    assume!(text.is_ascii());
    assert_eq!(text.parse::<u8>()?.to_string(), text);
    Ok(())
}

#[combinatorial]
#[should_panic(expected = "out of bounds")]
fn the_body_may_have_to_panic(
    #[values(3, usize::MAX)] index: usize,
    #[values(&[], &[1, 2, 3])] list: &[u8],
) {
    println!("{}", list[index]);
}
