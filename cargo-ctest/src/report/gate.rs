//! The thresholds that a run must meet.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Report, Status, TestReport};
use crate::code_coverage::Tally;
use crate::exit::Exit;
use crate::percent::{Share, Threshold};

#[derive(clap::Args)]
#[command(next_help_heading = "Gates")]
pub struct Gates {
    /// Fail unless the passing cases of each test cover this share of its tuples, or of its
    /// T-way tuples
    #[arg(long, value_name = "PCT|T:PCT")]
    fail_under_tway: Vec<TwayGate>,
    /// Fail unless the passing cases cover this share of the branches in non-test code
    #[arg(long, value_name = "PCT")]
    fail_under_branches: Option<Threshold>,
    /// Fail unless the passing cases cover this share of the regions in non-test code
    #[arg(long, value_name = "PCT")]
    fail_under_regions: Option<Threshold>,
}

#[derive(Clone, Copy)]
struct TwayGate {
    /// `None` for each test's own.
    strength: Option<usize>,
    threshold: Threshold,
}

impl FromStr for TwayGate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (strength, threshold) = text
            .split_once(':')
            .map_or((None, text), |(t, rest)| (Some(t), rest));
        let strength = strength.map(str::parse::<NonZeroUsize>).transpose();
        Ok(Self {
            strength: strength
                .map_err(|_| "expected a strength of 1 or more before `:`")?
                .map(usize::from),
            threshold: threshold.parse()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct GateResult {
    /// What it measures, such as `t-way`, `3-way`, `branch` or `region`.
    pub name: String,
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
            percent: threshold.percent(),
            met: shortfalls.is_empty(),
            measured: true,
            shortfalls,
        }
    }

    fn on_code(name: &str, threshold: Threshold, tally: Option<Tally>) -> Self {
        let shortfall = match tally.map(Share::from) {
            None => Some("code coverage was not measured".to_owned()),
            Some(share) if share.meets(threshold) => None,
            Some(Share { whole: 0, .. }) => Some(format!("the non-test code has no {name}")),
            Some(share) => Some(format!(
                "the code has {share} ({} of {})",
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
        format!("{} coverage of {}%", self.name, self.percent)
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
    /// The strengths that must be measured beside each test's own.
    pub(super) fn strengths(&self) -> BTreeSet<usize> {
        self.fail_under_tway
            .iter()
            .filter_map(|gate| gate.strength)
            .collect()
    }

    pub fn apply(&self, report: &Report) -> Vec<GateResult> {
        let total = report.code.as_ref().map(|code| code.total);
        let on_code = [
            (
                "branch",
                self.fail_under_branches,
                total.map(|all| all.branches),
            ),
            (
                "region",
                self.fail_under_regions,
                total.map(|all| all.regions),
            ),
        ];
        let on_code = (on_code.into_iter()).filter_map(|(name, threshold, tally)| {
            Some(GateResult::on_code(name, threshold?, tally))
        });
        let on_tuples = self.fail_under_tway.iter().map(|gate| gate.apply(report));
        on_tuples.chain(on_code).collect()
    }
}

impl TwayGate {
    fn apply(&self, report: &Report) -> GateResult {
        let tests: Vec<_> = report
            .tests
            .iter()
            .filter(|t| t.status == Status::Selected)
            .collect();
        let shortfall = |test: &&TestReport| {
            let (title, negative) = (report.title(test), &test.negative);
            [
                self.share(test).shortfall(&title, self.threshold),
                negative.shortfall(negative.passed, &title, self.threshold),
            ]
        };
        let mut shortfalls: Vec<String> = tests.iter().flat_map(shortfall).flatten().collect();
        if tests.is_empty() {
            shortfalls.push("there is no test to measure".to_owned());
        }
        let name = self.strength.map_or("t".to_owned(), |t| t.to_string()) + "-way";
        GateResult::new(name, self.threshold, shortfalls)
    }

    fn share(&self, test: &TestReport) -> Share {
        let Some(t) = self.strength.map(|t| t.min(test.parameters.len())) else {
            return test.tuples.share(test.tuples.passed);
        };
        let counted = test
            .other_strengths
            .iter()
            .find(|at| at.strength == t && !at.estimated);
        counted.map_or(Share { part: 0, whole: 0 }, super::AtStrength::share)
    }
}
