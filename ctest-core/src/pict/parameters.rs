//! The lines that define parameters: `name: value, ~negative, name | alias (weight), <other>`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::key::{Key, Number, fold};
use super::source::Source;
use super::{Diagnostic, Syntax};
use crate::excerpt::{listed, quoted};
use crate::{Model, ModelError, Parameter, limits};

/// What copying a name costs beside its bytes, in the steps of [`Source::spend`].
const COPY_STEPS: usize = 16;

#[derive(Default)]
pub(super) struct Definitions<'a> {
    pub parameters: Vec<Definition<'a>>,
    by_folded_name: HashMap<String, usize>,
    /// Of all the parameters.
    value_count: usize,
}

pub(super) struct Definition<'a> {
    pub name: &'a str,
    pub order: Option<usize>,
    pub values: Vec<DefinedValue<'a>>,
    /// One for each value: all numbers, or all text.
    pub keys: Vec<Key>,
}

#[derive(Clone)]
pub(super) struct DefinedValue<'a> {
    /// The first name without the negative prefix, which is all that constraints see.
    pub name: &'a str,
    pub label: String,
    pub aliases: Vec<String>,
    pub weight: u32,
    pub negative: bool,
}

impl Definition<'_> {
    pub fn is_numeric(&self) -> bool {
        self.keys[0].is_number()
    }

    pub fn negative_values(&self) -> Vec<usize> {
        let all = 0..self.values.len();
        all.filter(|&value| self.values[value].negative).collect()
    }
}

impl<'a> Definitions<'a> {
    pub fn find(&self, name: &str, syntax: Syntax) -> Option<usize> {
        self.by_folded_name.get(&fold(name, syntax)).copied()
    }

    /// Says that no parameter has this name, and which names there are.
    pub fn unknown(&self, name: &str, consequence: &str) -> String {
        let names = listed(self.parameters.iter().map(|parameter| parameter.name));
        let name = quoted(name);
        format!("no parameter is named {name}, so {consequence}; the parameters are {names}")
    }

    /// Adds the parameter that `line` defines.
    pub fn read(&mut self, line: &'a str, source: &mut Source) -> Result<(), Diagnostic> {
        let syntax = source.syntax;
        let Some((head, list)) = split_name(line, syntax) else {
            let found = quoted(line.trim());
            let message = format!("expected a parameter, as `name: value, value`, found {found}");
            return Err(source.error(line.trim(), message));
        };
        let (name, order) = split_order(head.trim());
        if let Some(earlier) = self.find(name, syntax) {
            let line = source.place(self.parameters[earlier].name).line;
            let message = format!("{} is already defined on line {line}", quoted(name));
            return Err(source.error(name, message));
        }
        if self.parameters.len() == limits::PARAMETERS {
            let message = format!("a model is limited to {} parameters", limits::PARAMETERS);
            return Err(source.error(name, message));
        }
        if let Some(doubt) = doubt(name, line) {
            source.warn(name, || format!("{} {doubt}", quoted(name)));
        }
        let values = self.read_values(list, source)?;
        if values.iter().all(|value| value.negative) {
            let message = format!("{} needs a value that is not negative", quoted(name));
            return Err(source.error(name, message));
        }
        self.value_count += values.len();
        if self.value_count > limits::MODEL_FILE_VALUES {
            let limit = limits::MODEL_FILE_VALUES;
            let message = format!("a model is limited to {limit} values in all");
            return Err(source.error(name, message));
        }
        let index = self.parameters.len();
        self.by_folded_name.insert(fold(name, syntax), index);
        self.parameters.push(Definition {
            name,
            order,
            keys: keys(&values, syntax),
            values,
        });
        Ok(())
    }

    fn read_values(
        &self,
        list: &'a str,
        source: &mut Source,
    ) -> Result<Vec<DefinedValue<'a>>, Diagnostic> {
        let mut values: Vec<DefinedValue> = Vec::new();
        let mut by_label = HashMap::new();
        for item in list.split(source.syntax.value_separator).map(str::trim) {
            for value in self.read_item(item, source)? {
                match by_label.entry(value.label.clone()) {
                    Entry::Vacant(entry) => {
                        entry.insert(values.len());
                        values.push(value);
                    }
                    Entry::Occupied(entry) => {
                        source.warn(item, || {
                            let label = quoted(&value.label);
                            format!("the value {label} is repeated, and counts as one")
                        });
                        let first = &mut values[*entry.get()];
                        first.weight = first.weight.saturating_add(value.weight);
                        first.aliases.extend(value.aliases);
                    }
                }
            }
            if values.len() > limits::VALUES {
                let message = format!("a parameter is limited to {} values", limits::VALUES);
                return Err(source.error(item, message));
            }
        }
        if let Some(before) = list
            .trim_end_matches(' ')
            .strip_suffix(source.syntax.value_separator)
        {
            source.warn(&list[before.len()..], || {
                "the separator at the end of this line adds an empty value".to_owned()
            });
        }
        Ok(values)
    }

    /// One value, or all those of the parameter that `<name>` reuses.
    fn read_item(
        &self,
        item: &'a str,
        source: &mut Source,
    ) -> Result<Vec<DefinedValue<'a>>, Diagnostic> {
        let reference = item.strip_prefix('<').and_then(|s| s.strip_suffix('>'));
        if let Some(name) = reference {
            if let Some(reused) = self.find(name, source.syntax) {
                let values = &self.parameters[reused].values;
                let names = values
                    .iter()
                    .flat_map(|v| v.aliases.iter().chain([&v.label]));
                source.spend(item, names.map(|name| name.len() + COPY_STEPS).sum())?;
                return Ok(values.clone());
            }
            source.warn(item, || {
                let (name, item) = (quoted(name), quoted(item));
                format!("no earlier parameter is named {name}, so {item} is a plain value")
            });
        }
        Ok(vec![read_value(item, source.syntax)])
    }

    /// The model of these parameters. `next` is the text that follows them.
    pub fn model(&self, next: &str, source: &Source) -> Result<Model, Diagnostic> {
        let parameters = self.parameters.iter().map(|definition| {
            let labels = definition.values.iter().map(|value| value.label.as_str());
            Parameter::new(definition.name, labels)
        });
        Model::new(parameters.collect()).map_err(|error| match error {
            ModelError::NoParameters => source.error(
                next,
                "a model starts with its parameters, each as `name: value, value`",
            ),
            _ => source.error(next, error.to_string()),
        })
    }
}

/// A name ends at a colon or, in a line without one, at the first separator.
pub(super) fn split_name(line: &str, syntax: Syntax) -> Option<(&str, &str)> {
    let at_separator = || line.split_once(syntax.value_separator);
    line.split_once(':').or_else(at_separator)
}

/// Why a line that defines a parameter may have been meant as something else.
fn doubt(name: &str, line: &str) -> Option<&'static str> {
    if name.starts_with('$') {
        Some("is combined like any parameter, not derived as a result")
    } else if name.starts_with('{') {
        Some("is read as a parameter, since a sub-model needs its `}` on the same line")
    } else if name.contains('[') && line.trim_end().ends_with(';') {
        Some("is read as a parameter: the first constraint starts with `IF`, `NOT`, `[` or `(`")
    } else {
        None
    }
}

fn split_order(head: &str) -> (&str, Option<usize>) {
    let ordered = head.split_once('@').and_then(|(name, order)| {
        let order = Number::parse(order.trim())?.count();
        Some((name.trim(), order.map(|order| order as usize)))
    });
    ordered.unwrap_or((head, None))
}

/// Brackets that hold anything but a positive number are part of the name.
fn split_weight(item: &str) -> Option<(&str, u32)> {
    let (names, weight) = item.strip_suffix(')')?.rsplit_once('(')?;
    Some((names, Number::parse(weight.trim())?.count()?))
}

fn read_value(item: &str, syntax: Syntax) -> DefinedValue<'_> {
    let (names, weight) = split_weight(item).unwrap_or((item, 1));
    let mut names = names.split(syntax.alias_separator).map(str::trim);
    let first = names.next().unwrap_or_default();
    let unmarked = first.strip_prefix(syntax.negative_prefix);
    let name = unmarked.map_or(first, str::trim);
    let marked = |name: &str| match unmarked {
        Some(_) => format!("{}{name}", syntax.negative_prefix),
        None => name.to_owned(),
    };
    DefinedValue {
        name,
        label: marked(name),
        aliases: names.map(marked).collect(),
        weight,
        negative: unmarked.is_some(),
    }
}

/// A parameter is numeric if all its values are numbers.
fn keys(values: &[DefinedValue], syntax: Syntax) -> Vec<Key> {
    let names = values.iter().map(|value| value.name);
    let number = |name| Number::parse(name).map(Key::Number);
    let numbers: Option<Vec<Key>> = names.clone().map(number).collect();
    numbers.unwrap_or_else(|| names.map(|name| Key::text(name, syntax)).collect())
}
