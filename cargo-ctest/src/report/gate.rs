//! The thresholds that a run must meet.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use ctest_core::limits;
use ctest_core::measure::MeasureError;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Code, Report, Status, TestReport, tuples};
use crate::code_coverage::{Figures, Tally};
use crate::configuration::{Configuration, Table};
use crate::execute::Test;
use crate::exit::Exit;
use crate::percent::{Share, Threshold, TwayThreshold};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Gates")]
pub struct Gates {
    /// Fail unless the passing cases of each test cover this share of its tuples, or of its
    /// T-way tuples
    #[arg(long, value_name = "PCT|T:PCT")]
    fail_under_tway: Vec<TwayThreshold>,
    /// Fail unless the passing cases cover this share of the branches in non-test code
    #[arg(long, value_name = "PCT")]
    fail_under_branches: Option<Threshold>,
    /// Fail unless the passing cases cover this share of the regions in non-test code
    #[arg(long, value_name = "PCT")]
    fail_under_regions: Option<Threshold>,
    #[arg(skip)]
    configuration: Arc<Configuration>,
    #[arg(skip)]
    is_code_waived: bool,
}

#[derive(Serialize, Deserialize)]
pub struct GateResult {
    /// What it measures, such as `t-way`, `3-way`, `branch` or `region`.
    pub name: String,
    /// The package whose own code it is on, if it is that package's gate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    pub percent: f64,
    pub met: bool,
    /// False if it needs code coverage, and that could not be measured.
    pub measured: bool,
    /// Why it is not met, a line for each reason.
    pub shortfalls: Vec<String>,
}

impl GateResult {
    pub fn new(name: String, threshold: Threshold, shortfalls: Vec<String>) -> Self {
        Self {
            name,
            package: None,
            percent: threshold.percent(),
            met: shortfalls.is_empty(),
            measured: true,
            shortfalls,
        }
    }

    fn on_tuples(gate: TwayThreshold, tests: &[&TestReport], report: &Report) -> Self {
        let has_one_package = (report.tests.windows(2)).all(|it| it[0].package == it[1].package);
        let shortfall = |test: &&TestReport| {
            let title = match has_one_package || test.has_namesake {
                true => test.title(),
                false => format!("{} ({})", test.name, test.package),
            };
            let (share, negative) = (share(test, gate.strength), &test.negative);
            [
                match share.whole == 0 && test.tuples.excused > 0 {
                    true => Some(format!("{title} has no tuple outside its known failures")),
                    false => share.shortfall(&title, gate.threshold),
                },
                negative.shortfall(negative.passed, &title, gate.threshold),
            ]
        };
        let mut shortfalls: Vec<String> = tests.iter().flat_map(shortfall).flatten().collect();
        if tests.is_empty() {
            shortfalls.push("there is no test to measure".to_owned());
        }
        let name = gate.strength.map_or("t".to_owned(), |t| t.to_string()) + "-way";
        Self::new(name, gate.threshold, shortfalls)
    }

    fn on_code(name: &str, subject: &str, threshold: Threshold, tally: Option<Tally>) -> Self {
        let shortfall = match tally.map(Share::from) {
            None => Some("code coverage was not measured".to_owned()),
            Some(share) if share.meets(threshold) => None,
            Some(Share { whole: 0, .. }) => {
                Some(format!("{subject} has no {name} outside its tests"))
            }
            Some(share) => Some(format!(
                "{subject} has {share} ({} of {})",
                share.part, share.whole
            )),
        };
        Self {
            measured: tally.is_some(),
            ..Self::new(name.to_owned(), threshold, Vec::from_iter(shortfall))
        }
    }

    /// Such as `t-way coverage of 100%`.
    pub fn title(&self) -> String {
        let package = self.package.as_ref().map(|name| format!(" in {name}"));
        let (name, percent, package) = (&self.name, self.percent, package.unwrap_or_default());
        format!("{name} coverage of {percent}%{package}")
    }

    pub fn exit(&self) -> Exit {
        if self.met {
            Exit::Success
        } else if !self.measured {
            Exit::NoCodeCoverage
        } else {
            Exit::GateNotMet
        }
    }
}

impl Gates {
    /// Takes from the metadata each gate that no flag gives.
    pub fn default_to(&mut self, configuration: Arc<Configuration>) {
        self.configuration = configuration;
    }

    /// Whether a flag asks for a gate on code.
    pub fn need_code(&self) -> bool {
        self.fail_under_branches.is_some() || self.fail_under_regions.is_some()
    }

    /// Sets the metadata's gates on code aside, and tells whether there were any.
    pub fn waive_code(&mut self) -> bool {
        self.is_code_waived = true;
        let Configuration {
            workspace,
            packages,
            ..
        } = &*self.configuration;
        (packages.values().chain([workspace])).any(|table| {
            table
                .fail_under_branches
                .or(table.fail_under_regions)
                .is_some()
        })
    }

    fn of_test(&self, package: &str, name: &str) -> &[TwayThreshold] {
        match &self.fail_under_tway[..] {
            [] => self.configuration.tway(package, name),
            flags => flags,
        }
    }

    /// The strengths that must be measured beside the test's own.
    pub(super) fn strengths(&self, package: &str, name: &str) -> BTreeSet<usize> {
        let gates = self.of_test(package, name).iter();
        gates.filter_map(|gate| gate.strength).collect()
    }

    /// Refuses a gate on more tuples than can be counted, before a run is spent on it.
    pub fn check(&self, test: &Test) -> Result<()> {
        let sizes = test.declared.design.model.sizes();
        for t in self.strengths(&test.binary.package, &test.name) {
            if t < sizes.len() && tuples::count(&sizes, t) > limits::MEASURED_TUPLES.into() {
                let name = &test.name;
                bail!(
                    "can't gate `{name}` at t = {t}: {}",
                    MeasureError::TooManyTuples
                );
            }
        }
        Ok(())
    }

    pub fn apply(&self, report: &Report) -> Vec<GateResult> {
        let mut gated: IndexMap<TwayThreshold, Vec<&TestReport>> =
            (self.fail_under_tway.iter().map(|&gate| (gate, Vec::new()))).collect();
        for test in report.tests.iter().filter(|t| t.status == Status::Selected) {
            for &gate in self.of_test(&test.package, &test.name) {
                gated.entry(gate).or_default().push(test);
            }
        }
        let on_tuples = |(&gate, tests): (_, &Vec<_>)| GateResult::on_tuples(gate, tests, report);
        let mut results: Vec<_> = gated.iter().map(on_tuples).collect();
        let code = report.code.as_ref();
        results.extend(self.on_code(BRANCH, self.fail_under_branches, code));
        results.extend(self.on_code(REGION, self.fail_under_regions, code));
        results
    }

    /// A flag is on all the code. A package's gate is on its own, and the workspace's on the rest.
    fn on_code(&self, unit: Unit, flag: Option<Threshold>, code: Option<&Code>) -> Vec<GateResult> {
        let judge = |subject: &str, threshold, takes: &dyn Fn(&str) -> bool| {
            let tally = code.map(|code| {
                let files = code.files.values();
                let files = files.filter(|file| takes(file.package.as_deref().unwrap_or_default()));
                (unit.tally)(files.map(|file| file.figures).sum())
            });
            GateResult::on_code(unit.name, subject, threshold, tally)
        };
        if flag.is_some() || self.is_code_waived {
            return Vec::from_iter(flag.map(|flag| judge("the code", flag, &|_| true)));
        }
        let packages = &self.configuration.packages;
        let own = |name: &str| packages.get(name).and_then(unit.threshold);
        let of_package = |name: &String| {
            Some(GateResult {
                package: Some(name.clone()),
                ..judge(name, own(name)?, &|owner| owner == name)
            })
        };
        let mut results: Vec<_> = packages.keys().filter_map(of_package).collect();
        if results.len() < packages.len() {
            let subject = if results.is_empty() {
                "the code"
            } else {
                "the other code"
            };
            let shared = (unit.threshold)(&self.configuration.workspace);
            results.extend(shared.map(|it| judge(subject, it, &|owner| own(owner).is_none())));
        }
        results
    }
}

/// What a gate on code counts.
#[derive(Clone, Copy)]
struct Unit {
    name: &'static str,
    threshold: fn(&Table) -> Option<Threshold>,
    tally: fn(Figures) -> Tally,
}

const BRANCH: Unit = Unit {
    name: "branch",
    threshold: |table| table.fail_under_branches,
    tally: |figures| figures.branches,
};

const REGION: Unit = Unit {
    name: "region",
    threshold: |table| table.fail_under_regions,
    tally: |figures| figures.regions,
};

/// What the passing cases of a test cover at a strength, or at its own.
fn share(test: &TestReport, strength: Option<usize>) -> Share {
    let Some(t) = strength.map(|t| t.min(test.parameters.len())) else {
        return test.tuples.share(test.tuples.passed);
    };
    let counted = test
        .other_strengths
        .iter()
        .find(|at| at.strength == t && !at.estimated);
    counted.map_or(Share { part: 0, whole: 0 }, super::AtStrength::share)
}
