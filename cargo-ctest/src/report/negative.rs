//! The single-error coverage of one test: what its negative cases hold.

use ctest_core::design::Design;
use ctest_core::measure::{self, Coverage, MeasureError};
use ctest_core::protocol::Description;
use ctest_core::{Model, PartialRow};
use serde::{Deserialize, Serialize};

use super::Values;
use crate::execute::Outcome;
use crate::percent::{Share, Threshold};

/// Negative tuples: each invalid value or combination, with each tuple that it must meet.
#[derive(Default, Serialize, Deserialize)]
pub struct Negative {
    /// A row with nothing else invalid can hold them and pass.
    pub required: u64,
    /// Only known failures can hold them. The other figures leave them out.
    pub excused: u64,
    /// Some case holds them.
    pub planned: u64,
    /// Some case that passed holds them.
    pub passed: u64,
    /// The first of those that no passing case holds.
    pub missing: Vec<Values>,
}

impl Negative {
    /// Lists up to `listed` missing tuples.
    pub(super) fn measure(
        test: &Description,
        outcomes: &[Outcome],
        listed: usize,
    ) -> Result<Self, MeasureError> {
        let design = &test.design;
        let (mut planned, mut passed) = (Vec::new(), Vec::new());
        for (row, &outcome) in test.rows.iter().zip(outcomes) {
            if design.invalid.broken_by(row).is_some() && design.known_failure(row).is_none() {
                let row: PartialRow = row.iter().copied().map(Some).collect();
                passed.extend((outcome == Outcome::Passed).then(|| row.clone()));
                planned.push(row);
            }
        }
        let measure = |design, rows, listed| {
            measure::single_error(design, &test.design.options.strength, rows, listed)
        };
        let coverage = measure(design, &passed, listed)?;
        let mut negative = Self::planned(&design.model, &coverage);
        negative.passed = coverage.covered;
        if passed.len() < planned.len() {
            negative.planned = measure(design, &planned, 0)?.covered;
        }
        if !design.known_failures.is_empty() {
            let unexcused = Design {
                known_failures: Vec::new(),
                ..design.clone()
            };
            negative.excused = measure(&unexcused, &planned, 0)?.valid - negative.required;
        }
        Ok(negative)
    }

    /// The figures of rows that were measured and not run.
    pub fn planned(model: &Model, coverage: &Coverage) -> Self {
        let missing = coverage.missing.iter();
        Self {
            required: coverage.valid,
            planned: coverage.covered,
            missing: missing
                .map(|tuple| super::values(model, tuple.clone()))
                .collect(),
            ..Self::default()
        }
    }

    /// `part` as a share of the required tuples.
    pub fn share(&self, part: u64) -> Share {
        let whole = self.required;
        Share { part, whole }
    }

    /// What `name` has, if there is something to cover and `part` doesn't meet the threshold.
    pub fn shortfall(&self, part: u64, name: &str, threshold: Threshold) -> Option<String> {
        let (share, whole) = (self.share(part), self.required);
        (whole > 0 && !share.meets(threshold))
            .then(|| format!("{name} has {share} ({part} of {whole} negative tuples)"))
    }
}
