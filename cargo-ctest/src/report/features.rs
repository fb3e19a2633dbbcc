//! The report on one package's Cargo features.

use anyhow::Result;
use ctest_core::sat::Checker;
use ctest_core::{Cell, Model, Row};

use super::{Case, Cause, Gates, Target, TestReport, values};
use crate::execute::Verdict;
use crate::features::{NAME, ON, Plan, condition};
use crate::follow_up::{Findings, Found};

impl TestReport {
    /// `results` has, for each row of the plan, its verdict if it was run and what was built.
    pub fn of_features(
        plan: &Plan,
        manifest: String,
        results: impl Iterator<Item = (Option<Verdict>, Row)>,
        mut findings: Findings,
        gates: &Gates,
    ) -> Result<Self> {
        let (description, model) = (&plan.description, plan.model());
        drop_implied(&mut findings.causes, model);
        for (row, verdict) in &mut findings.runs {
            place_at_cause(row, verdict, &findings.causes);
        }
        let case = |(row, (mut verdict, built)): (&Row, (Option<Verdict>, Row))| {
            if let Some(verdict) = &mut verdict {
                place_at_cause(row, verdict, &findings.causes);
            }
            Case {
                values: values(model, Cell::of_row(&built)),
                ..Case::new(&plan.name(row), true, verdict, || plan.command(row))
            }
        };
        let cases = description.rows.iter().zip(results).map(case).collect();
        let target = Target {
            kind: NAME.to_owned(),
            name: plan.invocation.subcommand().to_owned(),
        };
        let mut report = Self {
            location: format!("{manifest}:1"),
            hash: format!("{:x}", md5::compute(description.to_string())),
            ..Self::uncounted(NAME, &plan.package.name, target, description, cases)
        };
        report.count(description, gates)?;
        let command = |row: &[usize]| plan.command(row);
        report.add_findings(description, &findings, command, |found| cause(plan, found));
        Ok(report)
    }

    pub fn is_of_features(&self) -> bool {
        self.target.kind == NAME
    }

    /// The rows that cargo built, which may have more on than those that were planned.
    pub(super) fn built_rows(&self, model: &Model) -> Vec<Row> {
        let row = |case: &Case| {
            let is_on = |name| case.values.get(name).is_some_and(|label| label == "true");
            let features = model.parameters().iter();
            features.map(|it| usize::from(is_on(&it.name))).collect()
        };
        self.cases.iter().map(row).collect()
    }
}

/// Gives the failures of one cause one location, so that they make one fault.
fn place_at_cause(row: &[usize], verdict: &mut Verdict, causes: &[Found]) {
    if let Some(failure) = &mut verdict.failure {
        let own = causes.iter().filter(|cause| cause.explains(row, failure));
        if let Some(cause) = own.min_by_key(|it| it.failure.location != failure.location) {
            failure.location.clone_from(&cause.failure.location);
        }
    }
}

/// A feature that turns on a broken one always fails too, and is not worth naming beside it.
fn drop_implied(causes: &mut Vec<Found>, model: &Model) {
    let mut checker = Checker::new(model);
    let mut implies = |cause: &Found, other: &Found| {
        let is_forced = |&Cell { parameter, value }: &Cell| {
            let value = ON - value;
            checker.allows(&[&cause.tuple[..], &[Cell { parameter, value }]].concat()) == Ok(false)
        };
        cause.failure.is_same_fault(&other.failure)
            && (other.confirmed || !cause.confirmed)
            && other.tuple.iter().all(is_forced)
    };
    for index in (0..causes.len()).rev() {
        let cause = causes.remove(index);
        if !causes.iter().any(|other| implies(&cause, other)) {
            causes.insert(index, cause);
        }
    }
}

fn cause(plan: &Plan, found: &Found) -> Cause {
    let mut cells = found.tuple.clone();
    cells.sort_by_key(|cell| cell.value != ON);
    let spell = |write: fn(&str, bool) -> String, and| {
        let name = |cell: &Cell| &plan.model().parameters()[cell.parameter].name;
        let parts = cells.iter().map(|cell| write(name(cell), cell.value == ON));
        parts.collect::<Vec<_>>().join(and)
    };
    let state = |name: &str, on| format!("`{name}` is {}", if on { "on" } else { "off" });
    let is_universal = cells.is_empty();
    Cause {
        values: values(plan.model(), found.tuple.clone()),
        confirmed: found.confirmed,
        violated: None,
        calls: Default::default(),
        expression: match is_universal {
            true => Cause::ALWAYS.to_owned(),
            false => spell(condition, " && "),
        },
        words: (!is_universal).then(|| format!("fails when {}", spell(state, " and "))),
        message: found.failure.message.clone(),
        replay: plan.command(&found.row),
        include: None,
        known_failure: None,
    }
}
