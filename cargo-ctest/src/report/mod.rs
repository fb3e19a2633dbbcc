//! The results of a run, as data. The JSON report is this data, and `docs/json.md` describes it:
//! users store these files, so fields may be added but never changed.

mod case;
mod cause;
mod code;
mod comparison;
mod exploration;
mod fault_text;
mod faults;
mod features;
mod gaps;
mod gate;
mod inert;
mod merge;
mod negative;
mod ordinary;
mod source;
mod table;
mod text;
mod tuples;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result};
use ctest_core::protocol::Description;
use ctest_core::{Cell, Model};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::cargo::Binary;
use crate::code_coverage::Reach;
use crate::configuration::Written;
use crate::execute::{Filter, Outcome, Shard, Test, Verdict};
use crate::exit::Exit;
use crate::follow_up::Ending;
pub use case::{Case, Flaky, Progress};
pub use cause::Cause;
pub use code::{Code, Counts};
pub use comparison::{Comparison, TestComparison, Trial};
pub use exploration::{Exploration, Moment, Stop, TestExploration};
pub use faults::Fault;
pub use gaps::Untaken;
pub use gate::{GateResult, Gates};
pub use merge::Union;
pub use negative::Negative;
pub use ordinary::OrdinaryTests;
pub use text::{some_of, spell};
pub use tuples::{AtStrength, Tuples, next_strength};

pub const FORMAT: u32 = 1;

/// The label of each of some parameters.
pub type Values = IndexMap<String, String>;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub tests: Vec<TestReport>,
    pub ordinary: Vec<OrdinaryTests>,
    pub code: Option<Code>,
    pub gates: Vec<GateResult>,
    /// Those whose results it holds. A whole run has none.
    pub shards: BTreeSet<Shard>,
    /// The fingerprint of each workspace package in the build.
    pub sources: BTreeMap<String, String>,
    pub metadata: Written,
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
    /// What its figures follow from, with the outcomes, in the words of the protocol.
    pub description: String,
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
    /// Another test of the report has its name.
    #[serde(skip)]
    has_namesake: bool,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    pub kind: String,
    pub name: String,
}

impl Target {
    fn of(binary: &Binary) -> Self {
        Self {
            kind: binary.kind().to_owned(),
            name: binary.artifact.target.name.clone(),
        }
    }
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

impl Report {
    /// A report on which no gate has been tried yet.
    pub fn new(tests: Vec<TestReport>) -> Self {
        let mut report = Self {
            format: FORMAT,
            tests: Vec::new(),
            code: None,
            gates: Vec::new(),
            ordinary: Vec::new(),
            shards: BTreeSet::new(),
            sources: BTreeMap::new(),
            metadata: Written::default(),
        };
        report.set_tests(tests);
        report
    }

    fn set_tests(&mut self, mut tests: Vec<TestReport>) {
        let mut is_shared = HashMap::new();
        for test in &tests {
            let entry = is_shared.entry(test.name.clone());
            entry.and_modify(|it| *it = true).or_insert(false);
        }
        for test in &mut tests {
            test.has_namesake = is_shared[&test.name];
        }
        self.tests = tests;
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> + Clone {
        self.tests.iter().flat_map(|test| &test.cases)
    }

    pub fn ordinary_cases(&self) -> impl Iterator<Item = &Case> + Clone {
        self.ordinary.iter().flat_map(|tests| &tests.cases)
    }

    pub fn exit(&self) -> Exit {
        // A pending case is another shard's, or else fails a gate.
        let is_idle =
            |it: &Case| it.outcome == Outcome::Skipped && it.progress != Progress::Pending;
        if (self.cases().chain(self.ordinary_cases())).any(|case| case.outcome.is_failure()) {
            Exit::CaseFailed
        } else if self.cases().all(is_idle) {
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
        let status = match (filter.matches_some(test), filter.admits(test)) {
            (true, true) => Status::Selected,
            (true, false) if test.description.ignored => Status::Ignored,
            _ => Status::FilteredOut,
        };
        let mut cases = Vec::new();
        for ((name, row), verdict) in test.cases.iter().zip(&test.description.rows).zip(verdicts) {
            let is_selected = status == Status::Selected && filter.matches(test, name);
            cases.push(Case {
                values: values(&test.description.design.model, Cell::of_row(row)),
                violated: design.invalid.broken_by(row).map(|rule| rule.name.clone()),
                ..Case::new(name, is_selected, verdict, || rerun(name))
            });
        }
        let (package, target) = (&test.binary.package, Target::of(test.binary));
        let mut report = Self {
            location: test.place.clone(),
            hash: test.hash.clone(),
            status,
            ..Self::uncounted(&test.name, package, target, &test.declared, cases)
        };
        report.count(&test.declared, gates)?;
        Ok(report)
    }

    /// A selected test, with no place, hash or figures yet.
    fn uncounted(
        name: &str,
        package: &str,
        target: Target,
        declared: &Description,
        cases: Vec<Case>,
    ) -> Self {
        let (design, model) = (&declared.design, &declared.design.model);
        let labels = |(parameter, written): (usize, &ctest_core::Parameter)| {
            let cells = (0..written.values.len()).map(|value| Cell { parameter, value });
            let present = cells.filter(|cell| !design.absent.contains(cell));
            (
                written.name.clone(),
                present.map(|cell| model.label(cell).to_owned()).collect(),
            )
        };
        Self {
            name: name.to_owned(),
            package: package.to_owned(),
            target,
            location: String::new(),
            hash: String::new(),
            status: Status::Selected,
            parameters: model.parameters().iter().enumerate().map(labels).collect(),
            constraints: model.constraints().iter().map(|c| c.text.clone()).collect(),
            strength: design.options.strength.t.min(model.parameters().len()),
            description: declared.to_string(),
            tuples: Tuples::default(),
            missing: Vec::new(),
            other_strengths: Vec::new(),
            unplanned_pairs: None,
            negative: Negative::default(),
            reach: Vec::new(),
            inert_parameters: Vec::new(),
            faults: faults::of(&cases),
            cases,
            extra_runs: 0,
            follow_ups: Ending::default(),
            has_namesake: false,
        }
    }

    /// Its name, with its package and target if another test has that name.
    pub fn title(&self) -> String {
        let (name, package, target) = (&self.name, &self.package, &self.target);
        match self.has_namesake {
            true => format!("{name} ({package}, {} {})", target.kind, target.name),
            false => name.clone(),
        }
    }

    /// Works out every figure of its tuples from the outcomes of its cases.
    fn count(&mut self, declared: &Description, gates: &Gates) -> Result<()> {
        let outcomes: Vec<Outcome> = self.cases.iter().map(|case| case.outcome).collect();
        let gated =
            (self.status == Status::Selected).then(|| gates.strengths(&self.package, &self.name));
        let built = self.is_of_features().then(|| Description {
            rows: self.built_rows(&declared.design.model),
            ..declared.clone()
        });
        let measured = tuples::measure(built.as_ref().unwrap_or(declared), &outcomes, gated)
            .with_context(|| format!("can't measure `{}`", self.name))?;
        let model = &declared.design.model;
        let spell = |all: Vec<_>| all.into_iter().map(|tuple| values(model, tuple)).collect();
        self.tuples = measured.tuples;
        self.missing = spell(measured.missing);
        self.other_strengths = measured.other_strengths;
        self.unplanned_pairs = measured.unplanned_pairs.map(spell);
        self.negative = measured.negative;
        Ok(())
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
