//! The name of a case: words from its labels, then a marker that makes it unique and shows that
//! it is ours, as in `never_plain_capacity2_strict_ct4k0d9qz1mh`. That of a negative case starts
//! with what is invalid, as in `invalid_family_digits_mr_uk_ct9d2w0c7e5ka`.

use std::collections::HashMap;

use super::digest;
use crate::design::{Design, Invalid, Rule};
use crate::{Cell, Row};

const READABLE_LENGTH: usize = 36;
const WORD_LENGTH: usize = 16;
const MARKER: &str = "_ct";
const HASH_DIGITS: usize = 7;
const ALL_DIGITS: usize = 13;
const CHECK_DIGITS: usize = 3;

/// The name of the case for `row`. It depends only on the names and labels of the row's cells.
pub fn case_name(design: &Design, row: &[usize]) -> String {
    Namer::new(design).name(row, HASH_DIGITS)
}

/// The names of the cases of one test. The rare rows whose short names clash get longer ones.
pub fn case_names(design: &Design, rows: &[Row]) -> Vec<String> {
    let namer = Namer::new(design);
    let mut names: Vec<String> = rows
        .iter()
        .map(|row| namer.name(row, HASH_DIGITS))
        .collect();
    let mut first_with = HashMap::new();
    let mut clashing = Vec::new();
    for (index, name) in names.iter().enumerate() {
        if let Some(other) = first_with.insert(name, index) {
            clashing.extend([other, index]);
        }
    }
    for index in clashing {
        names[index] = namer.name(&rows[index], ALL_DIGITS);
    }
    names
}

/// Whether the last segment of a test's name is that of a case.
pub fn is_case_name(name: &str) -> bool {
    let Some((start, check)) = name.split_at_checked(name.len().saturating_sub(CHECK_DIGITS))
    else {
        return false;
    };
    let marked = start.rsplit_once(MARKER);
    marked.is_some_and(|(_, hash)| matches!(hash.len(), HASH_DIGITS | ALL_DIGITS))
        && check == digits(digest(start), CHECK_DIGITS)
}

struct Namer<'a> {
    /// The word and the digest of each cell.
    cells: Vec<Vec<(String, u64)>>,
    invalid: &'a Invalid,
}

impl<'a> Namer<'a> {
    fn new(design: &'a Design) -> Self {
        let of_parameter = |parameter: &crate::Parameter| {
            let of_value = |value: &crate::Value| {
                let (name, label) = (&parameter.name, &value.label);
                (word(name, label), digest(&format!("{name}={label}")))
            };
            parameter.values.iter().map(of_value).collect()
        };
        Self {
            cells: design.model.parameters().iter().map(of_parameter).collect(),
            invalid: &design.invalid,
        }
    }

    /// The start of the name of a case that breaks `rule`.
    fn negative(&self, rule: &Rule) -> String {
        let name = slug(&rule.name);
        let value = rule
            .value
            .map(|cell| &self.cells[cell.parameter][cell.value].0);
        let words = match value {
            Some(word) if word.starts_with(&name) => word.clone(),
            Some(word) => format!("{name}_{word}"),
            None => name,
        };
        format!("invalid_{words}").trim_end_matches('_').to_owned()
    }

    fn name(&self, row: &[usize], hash_digits: usize) -> String {
        let rule = self.invalid.broken_by(row);
        let mut name = rule.map(|rule| self.negative(rule)).unwrap_or_default();
        let (mut hash, mut length) = (0_u64, name.len());
        for cell in Cell::of_row(row) {
            let (word, digest) = &self.cells[cell.parameter][cell.value];
            hash = (hash ^ digest)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(29);
            if rule.is_some_and(|rule| rule.value == Some(cell)) {
                continue;
            }
            length += word.len() + usize::from(length > 0);
            if length <= READABLE_LENGTH {
                name.push_str(if name.is_empty() { "" } else { "_" });
                name.push_str(word);
            }
        }
        name = name + MARKER + &digits(hash, hash_digits);
        let check = digits(digest(&name), CHECK_DIGITS);
        name + &check
    }
}

/// A label as a word that starts with a letter, with its parameter's name where it says too
/// little alone.
fn word(parameter: &str, label: &str) -> String {
    let parameter = match slug(parameter) {
        name if name.starts_with(char::is_alphabetic) => name,
        _ => "x".to_owned(),
    };
    let text = slug(label);
    let starts_with_digit = text.starts_with(|c: char| c.is_ascii_digit());
    let mut word = match label {
        "true" => parameter,
        "false" => format!("no_{parameter}"),
        "" => format!("{parameter:.10}_empty"),
        _ if starts_with_digit && label.starts_with('-') => format!("{parameter:.8}_neg{text}"),
        _ if starts_with_digit || text.is_empty() => format!("{parameter:.10}{text}"),
        _ => text,
    };
    word.truncate(WORD_LENGTH);
    word.trim_end_matches('_').to_owned()
}

/// The ASCII letters and digits of `text`, in snake case.
fn slug(text: &str) -> String {
    let mut slug = String::new();
    let mut previous = ' ';
    for char in text.chars() {
        if char.is_ascii_alphanumeric() {
            let new_word = !previous.is_ascii_alphanumeric()
                || previous.is_ascii_lowercase() && char.is_ascii_uppercase();
            if new_word && !slug.is_empty() {
                slug.push('_');
            }
            slug.push(char.to_ascii_lowercase());
        }
        previous = char;
    }
    slug
}

fn digits(number: u64, count: usize) -> String {
    const BASE_32: &[u8] = b"0123456789abcdefghjkmnpqrstvwxyz";
    (0..count)
        .map(|place| BASE_32[(number >> (5 * place) & 31) as usize] as char)
        .collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::generate::Options;
    use crate::{Model, Parameter};

    fn model(parameters: &[(&str, &[&str])]) -> Design {
        let parameter = |&(name, labels): &(&str, &[&str])| Parameter::new(name, labels.to_vec());
        let model = Model::new(parameters.iter().map(parameter).collect()).unwrap();
        Design::new(model, Options::new(2))
    }

    #[test]
    fn a_name_reads_as_its_labels_and_never_changes() {
        let model = model(&[
            ("style", &["NonNumeric"]),
            ("size", &["-2"]),
            ("on", &["false"]),
        ]);
        assert_eq!(
            case_name(&model, &[0, 0, 0]),
            "non_numeric_size_neg2_no_on_ct82aja79xjd"
        );
    }

    #[test]
    fn a_negative_name_starts_with_what_is_invalid() {
        let mut design = model(&[("title", &["Mr", "odd"]), ("age", &["7", "-1"])]);
        let valid = case_name(&design, &[0, 0]);
        let second = |parameter| {
            Rule::value(
                &design.model,
                Cell {
                    parameter,
                    value: 1,
                },
            )
        };
        design.invalid.rules = vec![second(0), second(1)];
        assert_eq!(case_name(&design, &[0, 0]), valid);
        assert!(case_name(&design, &[1, 0]).starts_with("invalid_title_odd_age7_ct"));
        assert!(case_name(&design, &[0, 1]).starts_with("invalid_age_neg1_mr_ct"));
    }

    #[test]
    fn labels_that_read_alike_get_different_names() {
        let labels = ["-2", "2", "a b", "a_b", "A_B", "", " ", "é", "\n"];
        let rows: Vec<Row> = (0..labels.len()).map(|value| vec![value]).collect();
        let names = case_names(&model(&[("x", &labels)]), &rows);
        assert_eq!(names.iter().collect::<HashSet<_>>().len(), labels.len());
        for name in &names {
            assert!(
                is_case_name(name) && name.starts_with(char::is_alphabetic),
                "{name}"
            );
        }
    }

    #[test]
    fn a_name_does_not_depend_on_the_other_values() {
        let before = case_name(&model(&[("x", &["a", "c"])]), &[1]);
        assert_eq!(case_name(&model(&[("x", &["a", "b", "c"])]), &[2]), before);
    }

    #[test]
    fn rows_whose_short_names_clash_get_longer_ones() {
        let long = ["a_very_long_label_indeed"];
        let numbers: Vec<String> = (0..800).map(|n| n.to_string()).collect();
        let numbers: Vec<&str> = numbers.iter().map(String::as_str).collect();
        let model = model(&[("a", &long), ("b", &long), ("c", &numbers), ("d", &numbers)]);
        let namer = Namer::new(&model);
        let mut seen = HashMap::new();
        let mut rows = (0..800 * 800).map(|n| vec![0, 0, n / 800, n % 800]);
        let clash = rows.find_map(|row| {
            Some([
                seen.insert(namer.name(&row, HASH_DIGITS), row.clone())?,
                row,
            ])
        });
        let names = case_names(&model, &clash.unwrap());
        assert!(names[0] != names[1] && names.iter().all(|name| is_case_name(name)));
    }

    #[test]
    fn a_name_with_a_wrong_checksum_is_not_ours() {
        let name = case_name(&model(&[("x", &["a"])]), &[0]);
        for other in [
            &format!("b{name}"),
            &name[..name.len() - 1],
            "a_ct0000000000",
            "é",
            "",
        ] {
            assert!(!is_case_name(other), "{other}");
        }
    }
}
