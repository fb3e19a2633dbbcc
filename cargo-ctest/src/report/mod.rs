//! The results of a run, as data. The JSON report is this data, and `docs/json.md` describes it:
//! users store these files, so fields may be added but never changed.

mod code;
mod fault_text;
mod faults;
mod gaps;
mod gate;
mod inert;
mod negative;
mod source;
mod text;
mod tuples;

use anyhow::{Context, Result};
use ctest_core::{Cell, Model};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::code_coverage::Reach;
use crate::execute::{Failure, Filter, Outcome, Test, Verdict};
use crate::exit::Exit;
use crate::follow_up::Ending;
pub use code::{Code, Counts};
pub use faults::{Cause, Fault};
pub use gaps::Untaken;
pub use gate::{GateResult, Gates};
pub use negative::Negative;
pub use text::spell;
pub use tuples::{AtStrength, Tuples};

pub const FORMAT: u32 = 1;

/// The label of each of some parameters.
pub type Values = IndexMap<String, String>;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub tests: Vec<TestReport>,
    pub code: Option<Code>,
    pub gates: Vec<GateResult>,
}

#[derive(Serialize, Deserialize)]
pub struct TestReport {
    /// The function's path without the crate.
    pub name: String,
    pub package: String,
    pub target: Target,
    pub location: String,
    /// Changes with the model, the options or the rows.
    pub hash: String,
    pub status: Status,
    pub parameters: IndexMap<String, Vec<String>>,
    pub constraints: Vec<String>,
    pub strength: usize,
    pub tuples: Tuples,
    /// The first of the tuples that count and that no passing case holds.
    pub missing: Vec<Values>,
    /// The next strength up, and any that a gate asks for.
    pub other_strengths: Vec<AtStrength>,
    /// The pairs that count and that no case holds, unless they are too many to list.
    pub unplanned_pairs: Option<Vec<Values>>,
    pub negative: Negative,
    pub cases: Vec<Case>,
    /// Which passing cases reached which code.
    #[serde(default)]
    pub reach: Vec<Reach>,
    /// Those that the cases show to have no effect on which code runs.
    #[serde(default)]
    pub inert_parameters: Vec<String>,
    pub faults: Vec<Fault>,
    pub extra_runs: u64,
    #[serde(default)]
    pub follow_ups: Ending,
}

#[derive(Serialize, Deserialize)]
pub struct Target {
    pub kind: String,
    pub name: String,
}

/// Whether a test takes part in the gate, and if not, why.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// At least one of its cases was to be run.
    Selected,
    Ignored,
    FilteredOut,
}

#[derive(Serialize, Deserialize)]
pub struct Case {
    /// As libtest knows it.
    pub name: String,
    pub values: Values,
    /// The parameter or `invalid_when` name that makes it negative, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub violated: Option<String>,
    pub outcome: Outcome,
    /// Absent if it was not started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// A shell command that runs it again, if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
}

impl Report {
    /// A report on which no gate has been tried yet.
    pub fn new(tests: Vec<TestReport>) -> Self {
        Self {
            format: FORMAT,
            tests,
            code: None,
            gates: Vec::new(),
        }
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> + Clone {
        self.tests.iter().flat_map(|test| &test.cases)
    }

    pub fn exit(&self) -> Exit {
        if self.cases().any(|case| case.outcome.is_failure()) {
            Exit::CaseFailed
        } else if self.cases().all(|case| case.outcome == Outcome::Skipped) {
            Exit::NothingRan
        } else {
            self.gates
                .iter()
                .map(GateResult::exit)
                .min()
                .unwrap_or(Exit::Success)
        }
    }
}

impl TestReport {
    /// `rerun` gives the command for a case's name.
    pub fn new(
        test: &Test,
        verdicts: Vec<Option<Verdict>>,
        filter: &Filter,
        gates: &Gates,
        rerun: impl Fn(&str) -> String,
    ) -> Result<Self> {
        let design = &test.declared.design;
        let model = &design.model;
        let status = match (filter.matches_some(test), filter.admits(test)) {
            (true, true) => Status::Selected,
            (true, false) if test.description.ignored => Status::Ignored,
            _ => Status::FilteredOut,
        };
        let mut cases = Vec::new();
        for ((name, row), verdict) in test.cases.iter().zip(&test.description.rows).zip(verdicts) {
            let outcome = verdict
                .as_ref()
                .map_or(Outcome::Skipped, |verdict| verdict.outcome);
            cases.push(Case {
                name: name.clone(),
                values: values(&test.description.design.model, Cell::of_row(row)),
                violated: design.invalid.broken_by(row).map(|rule| rule.name.clone()),
                outcome,
                seconds: verdict.as_ref().map(|verdict| verdict.time.as_secs_f64()),
                failure: verdict.and_then(|verdict| verdict.failure),
                rerun: outcome.is_failure().then(|| rerun(name)),
            });
        }
        let outcomes: Vec<Outcome> = cases.iter().map(|case| case.outcome).collect();
        let gated = (status == Status::Selected).then(|| gates.strengths());
        let measured = tuples::measure(&test.declared, &outcomes, gated)
            .with_context(|| format!("can't measure `{}`", test.name))?;
        let labels = |(parameter, written): (usize, &ctest_core::Parameter)| {
            let cells = (0..written.values.len()).map(|value| Cell { parameter, value });
            let present = cells.filter(|cell| !design.absent.contains(cell));
            (
                written.name.clone(),
                present.map(|cell| model.label(cell).to_owned()).collect(),
            )
        };
        Ok(Self {
            name: test.name.clone(),
            package: test.binary.package.clone(),
            target: Target {
                kind: test.binary.kind().to_owned(),
                name: test.binary.artifact.target.name.clone(),
            },
            location: test.place.clone(),
            hash: test.hash.clone(),
            status,
            parameters: model.parameters().iter().enumerate().map(labels).collect(),
            constraints: model.constraints().iter().map(|c| c.text.clone()).collect(),
            strength: design.options.strength.t.min(model.parameters().len()),
            tuples: measured.tuples,
            missing: measured
                .missing
                .into_iter()
                .map(|tuple| values(model, tuple))
                .collect(),
            other_strengths: measured.other_strengths,
            unplanned_pairs: (measured.unplanned_pairs)
                .map(|pairs| pairs.into_iter().map(|pair| values(model, pair)).collect()),
            negative: measured.negative,
            reach: Vec::new(),
            inert_parameters: Vec::new(),
            faults: faults::of(&cases),
            cases,
            extra_runs: 0,
            follow_ups: Ending::default(),
        })
    }
}

pub fn values(model: &Model, cells: impl IntoIterator<Item = Cell>) -> Values {
    let pair = |cell: Cell| {
        (
            model.parameters()[cell.parameter].name.clone(),
            model.label(cell).to_owned(),
        )
    };
    cells.into_iter().map(pair).collect()
}
