//! Random constraints against their truth tables, and random damage against panics.

use ctest_core::pict::{self, Order, Syntax};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{all_rows, parse};

/// Each value is its own index.
const PARAMETERS: &str = "p0: 0, 1, 2\np1: 0, 1, 2\np2: 0, 1, 2\nescape: 0, 1\n";

/// Some text, how tightly it binds, and its truth for each of the 27 rows.
#[derive(Clone, Debug)]
struct Formula {
    text: String,
    tightness: u8,
    truth: Vec<bool>,
}

impl Formula {
    fn within(&self, tightness: u8) -> String {
        match self.tightness < tightness {
            true => format!("({})", self.text),
            false => self.text.clone(),
        }
    }

    fn join(self, other: Self, and: bool) -> Self {
        let (word, tightness) = if and { ("AND", 1) } else { ("or", 0) };
        let pairs = self.truth.iter().zip(&other.truth);
        Self {
            text: format!(
                "{} {word}\n{}",
                self.within(tightness),
                other.within(tightness)
            ),
            tightness,
            truth: pairs
                .map(|(a, b)| if and { a & b } else { a | b })
                .collect(),
        }
    }
}

fn term() -> impl Strategy<Value = Formula> {
    let signs = select(vec!["=", "<>", "<", "<=", ">", ">="]);
    (0..3_usize, signs, 0..6_usize).prop_map(|(left, sign, right)| {
        let other = (right > 3).then(|| (left + right - 3) % 3);
        let holds = |row: usize| {
            let cells = [row / 9, row / 3 % 3, row % 3];
            let (a, b) = (cells[left], other.map_or(right, |other| cells[other]));
            sign.contains('=') && a == b
                || sign.contains('<') && a < b
                || sign.contains('>') && a > b
        };
        let right = other.map_or(right.to_string(), |other| format!("[P{other}]"));
        Formula {
            text: format!("[p{left}] {sign} {right}"),
            tightness: 2,
            truth: (0..27).map(holds).collect(),
        }
    })
}

fn formula() -> impl Strategy<Value = Formula> {
    term().prop_recursive(4, 16, 2, |inner| {
        let negated = inner.clone().prop_map(|formula| Formula {
            text: format!("NOT {}", formula.within(2)),
            tightness: 2,
            truth: formula.truth.iter().map(|truth| !truth).collect(),
        });
        let joined = (inner.clone(), inner, any::<bool>()).prop_map(|(a, b, and)| a.join(b, and));
        prop_oneof![1 => negated, 2 => joined]
    })
}

fn is_like(text: &[u8], pattern: &[u8]) -> bool {
    match (text, pattern) {
        (_, [b'*', rest @ ..]) => (0..=text.len()).any(|skip| is_like(&text[skip..], rest)),
        ([first, text @ ..], [wanted, rest @ ..]) => {
            (first == wanted || *wanted == b'?') && is_like(text, rest)
        }
        _ => text.is_empty() && pattern.is_empty(),
    }
}

const EVERY_FEATURE: &str = r#"# note
A: a | b (2), ~c, é
B @ 1: <A>, d
N, 1, 2.5
{A, B} @ 1
IF [A] LIKE "a*" AND NOT ([N] IN {1, 2.5} OR IsNegative(B))
THEN [A] <> [B] ELSE [N] >= 1;
"#;

const DAMAGE: [&str; 32] = [
    "",
    "\n",
    "\r",
    " ",
    "#",
    ":",
    ",",
    "|",
    "~",
    "<",
    ">",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "@",
    ";",
    "\"",
    "\\",
    "*",
    "é",
    "\0",
    "\u{feff}",
    "-",
    "0",
    "9e99",
    "IF",
    "NOT",
    "[A]",
    "IsPositive(",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_constraint_allows_the_rows_of_its_truth_table([a, b, c] in [formula(), formula(), formula()]) {
        // `escape` keeps some row valid.
        let (then, otherwise) = (&b.text, &c.text);
        let rule = format!("IF {} THEN {then} OR [escape] = 1 ELSE {otherwise} OR [escape] = 1;", a.text);
        let model = parse(&format!("{PARAMETERS}{rule}")).model;
        for (index, row) in all_rows(&model).iter().step_by(2).enumerate() {
            let branch = if a.truth[index] { &b } else { &c };
            prop_assert_eq!(model.allows(row), branch.truth[index]);
        }
    }

    #[test]
    fn like_agrees_with_trying_every_split(text in "[ab]{0,6}", pattern in "[ab*?]{0,6}") {
        let model = parse(&format!("A: {text}\nB: 0, 1\n[A] LIKE \"{pattern}\" OR [B] = 1;")).model;
        prop_assert_eq!(model.allows(&[0, 0]), is_like(text.as_bytes(), pattern.as_bytes()));
    }

    #[test]
    fn a_damaged_file_gives_a_model_or_a_place_in_the_file(
        edits in vec((any::<Index>(), 0..4_usize, select(&DAMAGE[..])), 1..4),
    ) {
        let mut characters: Vec<char> = EVERY_FEATURE.chars().collect();
        for (place, removed, inserted) in edits {
            let start = place.index(characters.len() - removed);
            characters.splice(start..start + removed, inserted.chars());
        }
        let text = String::from_iter(characters);
        let diagnostics = match pict::parse(&text, Syntax::default()) {
            Ok(file) => [Vec::from_iter(file.strength(Order::Pairs).err()), file.warnings].concat(),
            Err(error) => vec![error],
        };
        let unified = text.replace("\r\n", "\n");
        let lines: Vec<&str> = unified.split(['\n', '\r']).collect();
        for place in diagnostics.iter().map(|diagnostic| diagnostic.place) {
            prop_assert!(place.column <= lines[place.line - 1].chars().count() + 1);
        }
    }
}
