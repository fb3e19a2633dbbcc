//! Which parameter or value a field names: exactly or, failing that, as a spreadsheet changes it.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::Aliases;
use crate::{Cell, Model, label};

/// A spreadsheet keeps this many digits of a number.
const DIGITS: usize = 15;

/// All the names in a model.
pub(super) struct Vocabulary<'a> {
    pub parameters: Names<'a>,
    /// For each parameter.
    pub values: Vec<Names<'a>>,
    /// The names that start with a quote.
    pub quote_led: HashSet<&'a str>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(model: &'a Model, aliases: &'a Aliases) -> Self {
        let mut parameters = Vec::new();
        let mut values = Vec::new();
        for (parameter, defined) in model.parameters().iter().enumerate() {
            parameters.push(vec![defined.name.as_str()]);
            let names = defined.values.iter().enumerate().map(|(value, defined)| {
                let aliases = aliases
                    .get(&Cell { parameter, value })
                    .into_iter()
                    .flatten();
                let names = [&defined.label].into_iter().chain(aliases);
                names.map(String::as_str).collect()
            });
            values.push(Names::new(names.collect()));
        }
        let parameters = Names::new(parameters);
        let all = values.iter().chain([&parameters]);
        let names = all.flat_map(|names| names.exact.keys().copied());
        Self {
            quote_led: names.filter(|name| name.starts_with('"')).collect(),
            parameters,
            values,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Found {
    One(usize),
    Several,
    Nothing,
}

impl Found {
    fn add(&mut self, index: usize) {
        *self = match *self {
            Self::Nothing => Self::One(index),
            Self::One(only) if only == index => Self::One(index),
            _ => Self::Several,
        };
    }
}

/// The names of some things that a field may stand for.
pub(super) struct Names<'a> {
    /// For each thing, its label and then its aliases.
    all: Vec<Vec<&'a str>>,
    exact: HashMap<&'a str, Found>,
    /// In lower case, and with numbers in their shortest form too. Most files never need it.
    loose: OnceCell<HashMap<String, Found>>,
}

impl<'a> Names<'a> {
    fn new(all: Vec<Vec<&'a str>>) -> Self {
        let mut exact = HashMap::new();
        for (index, names) in all.iter().enumerate() {
            for &name in &names[1..] {
                exact.entry(name).or_insert(Found::Nothing).add(index);
            }
        }
        // A label beats any alias.
        for (index, names) in all.iter().enumerate() {
            exact.insert(names[0], Found::One(index));
        }
        let loose = OnceCell::new();
        Self { all, exact, loose }
    }

    fn loose_names(&self) -> HashMap<String, Found> {
        let mut loose = HashMap::new();
        for (index, names) in self.all.iter().enumerate() {
            for &name in names {
                // A spreadsheet takes the quotes off a string literal, and leaves its escapes.
                let changed = [name, &plain(&label::write(name))].map(|n| n.trim().to_lowercase());
                for key in changed.into_iter().chain(shortest_number(name)) {
                    if !key.is_empty() {
                        loose.entry(key).or_insert(Found::Nothing).add(index);
                    }
                }
            }
        }
        loose
    }

    /// For each thing, the ways to write it that name nothing else.
    pub fn spellings(&self) -> Vec<Vec<String>> {
        let of_one = |(index, names): (usize, &Vec<&str>)| {
            let own = names
                .iter()
                .filter(|n| self.exact[**n] == Found::One(index));
            own.map(|name| label::write(name).into_owned()).collect()
        };
        self.all.iter().enumerate().map(of_one).collect()
    }

    pub fn find(&self, field: &str) -> Found {
        if let Some(&found) = self.exact.get(&*label::read(field)) {
            return found;
        } else if field.is_empty() {
            return Found::Nothing;
        }
        let (bare, plain) = (field.trim(), plain(field));
        let readings = [&label::read(bare), bare, &label::read(&plain), &plain];
        let exact = || readings.iter().find_map(|text| self.exact.get(text));
        let loose = || readings.iter().find_map(|text| self.find_loosely(text));
        exact().or_else(loose).copied().unwrap_or(Found::Nothing)
    }

    /// `1.5` may be the label `1.50`, since a spreadsheet drops zeros. It adds none, so `3.10` is
    /// not taken for the version `3.1`.
    fn find_loosely(&self, text: &str) -> Option<&Found> {
        let text = text.trim().to_lowercase();
        let loose = self.loose.get_or_init(|| self.loose_names());
        loose.get(&text).or_else(|| {
            let pointed = text.replace(',', ".");
            let shortest = shortest_number(&pointed)?;
            let reformatted = pointed.contains('e') || pointed.ends_with(".0");
            let key = if reformatted { shortest } else { pointed };
            loose.get(&key)
        })
    }
}

/// A field without its surrounding space and its spreadsheet quoting.
pub(super) fn plain(field: &str) -> String {
    let field = field.trim();
    let inside = field.strip_prefix('"').and_then(|f| f.strip_suffix('"'));
    inside.map_or(field.to_owned(), |inside| inside.replace("\"\"", "\""))
}

fn shortest_number(text: &str) -> Option<String> {
    let number: f64 = text.parse().ok()?;
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    (number.is_finite() && digits <= DIGITS).then(|| number.to_string())
}
