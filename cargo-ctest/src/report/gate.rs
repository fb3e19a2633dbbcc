//! The thresholds that a run must meet.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Report, Status, TestReport};
use crate::exit::Exit;
use crate::percent::{Share, Threshold};

#[derive(clap::Args)]
#[command(next_help_heading = "Gates")]
pub struct Gates {
    /// Fail unless the passing cases of each test cover this share of its tuples, or of its
    /// T-way tuples
    #[arg(long, value_name = "PCT|T:PCT")]
    fail_under_tway: Vec<TwayGate>,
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
    /// What it measures, such as `t-way` or `3-way`.
    pub name: String,
    pub percent: f64,
    pub met: bool,
    /// Why it is not met, a line for each reason.
    pub shortfalls: Vec<String>,
}

impl GateResult {
    pub fn new(name: String, threshold: Threshold, shortfalls: Vec<String>) -> Self {
        Self {
            name,
            percent: threshold.percent(),
            met: shortfalls.is_empty(),
            shortfalls,
        }
    }

    pub fn exit(&self) -> Exit {
        if self.met {
            Exit::Success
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
        self.fail_under_tway
            .iter()
            .map(|gate| gate.apply(report))
            .collect()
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
            let share = self.share(test);
            share.shortfall(&report.title(test), self.threshold)
        };
        let mut shortfalls: Vec<String> = tests.iter().filter_map(shortfall).collect();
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
