//! A cause as the user is told it, with the lines to paste.

use ctest_core::sat::Checker;
use ctest_core::{Cell, Tuple};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Case, Values, source, values};
use crate::execute::{Failure, Test};
use crate::follow_up::{Extent, Found};
use crate::repeat::Repeat;

/// A minimal tuple that always fails.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cause {
    /// Empty if every row fails.
    pub values: Values,
    pub confirmed: bool,
    /// The parameter or `invalid_when` name, if it is a cause of negative cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub violated: Option<String>,
    /// In the constraint language.
    pub expression: String,
    /// The same as a sentence, if it is about Cargo features.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    /// The labels of the calls of each sequence that matters.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub calls: IndexMap<String, Vec<String>>,
    /// That of the row that `replay` runs.
    pub message: String,
    /// A shell command.
    pub replay: String,
    /// An option for the attribute, unless every row fails.
    pub include: Option<String>,
    /// Another, if it would also excuse just the rows that fail.
    pub known_failure: Option<String>,
}

impl Cause {
    /// The expression of a cause that every row holds.
    pub(super) const ALWAYS: &str = "true";

    /// What to show of it, unless every row fails.
    pub fn condition(&self) -> Option<&str> {
        let text = self.words.as_ref().unwrap_or(&self.expression);
        (self.expression != Self::ALWAYS).then_some(text)
    }

    pub(super) fn is_in(&self, case: &Case) -> bool {
        self.violated == case.violated
            && (self.values.iter()).all(|(name, label)| case.values.get(name) == Some(label))
    }

    pub(super) fn new(test: &Test, found: &Found, repeat: &Repeat) -> Self {
        let model = &test.description.design.model;
        let (mut named, mut example) = (found.tuple.clone(), found.tuple.clone());
        // A rule that is spelt out implies the cells that it forces.
        let (mut conditions, mut says_rule) = (Vec::new(), false);
        if let Some(rule) = &found.rule {
            let cell = |parameter| Cell {
                parameter,
                value: found.row[parameter],
            };
            let invalid: Tuple = (rule.when.condition.parameters().into_iter().map(cell)).collect();
            let forced = forced(test, found, &invalid);
            says_rule = forced != invalid;
            if says_rule {
                conditions.push(bracketed(&rule.when.text));
            }
            named = union(&named, &forced);
            example = union(&example, &invalid);
        }
        let region = found.extent.as_ref().map(|extent| &extent.region);
        let mut values = values(model, named.clone());
        named.retain(|cell| !says_rule || found.tuple.contains(cell));
        for cell in named {
            let mut intervals = region.iter().flat_map(|region| &region.intervals);
            let name = &model.parameters()[cell.parameter].name;
            match intervals.find(|(at, i)| *at == cell.parameter && i.low < i.high) {
                Some((_, interval)) => {
                    conditions.push(format!("{name} in {interval}"));
                    values.insert(name.clone(), interval.to_string());
                }
                None => conditions.push(source::condition(model, cell)),
            }
        }
        let calls = |places: &std::ops::Range<usize>| {
            let name = model.parameters()[places.start].name.strip_suffix("_1");
            let cells = Cell::of_row(&found.row).filter(|c| places.contains(&c.parameter));
            let calls = cells.filter(|cell| cell.value != 0);
            let labels = calls.map(|cell| model.label(cell).to_owned());
            (name.unwrap_or_default().to_owned(), labels.collect())
        };
        let expression = Some(conditions.join(" && ")).filter(|text| !text.is_empty());
        let assignments = example.iter().map(|&cell| source::assignment(model, cell));
        let assignments = assignments.collect::<Vec<_>>().join(", ");
        let Failure { kind, location, .. } = &found.failure;
        let reason = format!("{} at {location}", kind.words());
        Self {
            values,
            calls: region
                .iter()
                .flat_map(|r| &r.sequences)
                .map(calls)
                .collect(),
            confirmed: found.confirmed,
            violated: found.rule.as_ref().map(|rule| rule.name.clone()),
            message: found.failure.message.clone(),
            replay: repeat.row(test, &found.row, &example),
            include: expression
                .as_ref()
                .map(|_| format!("include({assignments})")),
            known_failure: (expression.as_ref().filter(|_| can_be_excused(test, found)))
                .map(|when| format!("known_failure(when = {when:?}, reason = {reason:?})")),
            expression: expression.unwrap_or_else(|| Self::ALWAYS.to_owned()),
            words: None,
        }
    }
}

/// Whether a known failure with the cause's expression would turn its failures green. New rows are
/// generated around it, so it must hold no row that passes and leave out none that fails alike.
fn can_be_excused(test: &Test, found: &Found) -> bool {
    let is_exact = |extent: &Extent| extent.is_whole && extent.region.sequences.is_empty();
    // Follow-ups are stopped early, so one that timed out may only be slow.
    let is_real = !found.failure.is_time_out() || test.description.rows.contains(&found.row);
    found.confirmed
        && is_real
        && !found.failure.in_set_up
        && found.extent.as_ref().is_none_or(is_exact)
}

/// Those of `cells` that every row with the cause holds, given that it breaks the cause's rule.
fn forced(test: &Test, found: &Found, cells: &[Cell]) -> Tuple {
    let design = &test.description.design;
    let Some(rule) = found.rule.as_ref().filter(|rule| rule.value.is_none()) else {
        return cells.to_vec();
    };
    let mut checker = Checker::new(&design.invalid.flipped(&design.model, rule));
    let is_forced = |&Cell { parameter, value }: &Cell| {
        let others = (0..design.model.size(parameter)).filter(|&other| other != value);
        let mut rivals = others.map(|value| union(&found.tuple, &[Cell { parameter, value }]));
        found.tuple.iter().any(|cell| cell.parameter == parameter)
            || rivals.all(|tuple| checker.allows(&tuple) == Ok(false))
    };
    cells.iter().copied().filter(is_forced).collect()
}

fn union(some: &[Cell], others: &[Cell]) -> Tuple {
    let mut cells = [some, others].concat();
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// A user's condition in brackets, on one line unless it may have a comment.
fn bracketed(text: &str) -> String {
    match text.contains("//") {
        true => format!("({text})"),
        false => format!(
            "({})",
            text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
        ),
    }
}
