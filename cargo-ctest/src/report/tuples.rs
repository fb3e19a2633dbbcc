//! The t-way coverage of one test, from its rows and their outcomes.

use std::collections::BTreeSet;

use ctest_core::measure::{Coverage, MeasureError, Meter};
use ctest_core::protocol::Description;
use ctest_core::{Model, PartialRow, Strength, Tuple, limits};
use serde::{Deserialize, Serialize};

use super::Negative;
use crate::execute::Outcome;
use crate::percent::Share;

/// Missing tuples to list for one test.
const LISTED: usize = 1_000;

/// Past this many tuples, the next strength up is estimated unless a gate needs it.
const COUNTED: u128 = 2_000_000;

/// The work on constraints that the next strength up gets for counting, and then for estimating.
const COUNTING_STEPS: u64 = 150_000_000;
const ESTIMATING_STEPS: u64 = 600_000_000;

/// Tuples drawn for an estimate, which is then within about 1% of the truth.
const DRAWS: u64 = 10_000;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tuples {
    /// Some valid row contains them.
    pub valid: u64,
    /// Only known failures can hold them. The figures below leave them out.
    pub excused: u64,
    /// Some case holds them.
    pub planned: u64,
    /// Some case that passed or failed holds them.
    pub executed: u64,
    /// Some case that passed holds them.
    pub passed: u64,
}

impl Tuples {
    /// `part` as a share of the tuples that count.
    pub fn share(&self, part: u64) -> Share {
        Share {
            part,
            whole: self.valid - self.excused,
        }
    }
}

/// What the passing cases cover at a strength other than the test's own.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct AtStrength {
    pub strength: usize,
    /// Valid and not excused.
    pub required: u64,
    pub passed: u64,
    /// The two counts are those of a random sample.
    pub estimated: bool,
}

impl AtStrength {
    pub fn share(&self) -> Share {
        Share {
            part: self.passed,
            whole: self.required,
        }
    }
}

pub(super) struct Measured {
    pub(super) tuples: Tuples,
    pub(super) missing: Vec<Tuple>,
    pub(super) other_strengths: Vec<AtStrength>,
    pub(super) unplanned_pairs: Option<Vec<Tuple>>,
    pub(super) negative: Negative,
}

/// `gated` holds the strengths that gates name, or is `None` for a test that was left out.
pub(super) fn measure(
    test: &Description,
    outcomes: &[Outcome],
    gated: Option<BTreeSet<usize>>,
) -> Result<Measured, MeasureError> {
    let design = &test.design;
    let strength = &design.options.strength;
    // Negative rows and those of known failures are not valid in this model, so they earn nothing.
    let model = design.passing();
    let listed = if gated.is_some() { LISTED } else { 0 };
    let mut meter = Meter::new(&model).listing(listed);
    let points = test.points();
    let rows_where = |counts: fn(Outcome) -> bool| -> Vec<PartialRow> {
        let rows = points
            .iter()
            .zip(outcomes)
            .filter(|(_, outcome)| counts(**outcome));
        rows.map(|(point, _)| point.held()).collect()
    };
    let passed_rows = rows_where(|outcome| outcome == Outcome::Passed);
    let passed = meter.measure_partial(strength, &passed_rows)?;
    let mut covered_by = |rows: Vec<PartialRow>| match rows.len() == passed_rows.len() {
        true => Ok(passed.covered),
        false => meter
            .measure_partial(strength, &rows)
            .map(|coverage| coverage.covered),
    };
    let valid = match design.known_failures.len() {
        0 => passed.valid,
        _ => {
            Meter::new(&design.valid())
                .listing(0)
                .measure(strength, &test.rows)?
                .valid
        }
    };
    let tuples = Tuples {
        valid,
        excused: valid - passed.valid,
        planned: covered_by(rows_where(|_| true))?,
        executed: covered_by(rows_where(|o| {
            matches!(o, Outcome::Passed | Outcome::Failed)
        }))?,
        passed: passed.covered,
    };

    let sizes = model.sizes();
    let unplanned_pairs = if strength.t >= 2 && tuples.planned == passed.valid || sizes.len() < 2 {
        Some(Vec::new())
    } else {
        let pairs = meter.measure_partial(&2.into(), &rows_where(|_| true)).ok();
        let all_listed = |pairs: &Coverage| pairs.valid - pairs.covered <= listed as u64;
        pairs.filter(all_listed).map(|pairs| pairs.missing)
    };
    let mut other_strengths = Vec::new();
    if let Some(gated) = gated {
        let mut strengths: BTreeSet<_> = gated.iter().map(|&t| t.min(sizes.len())).collect();
        let next = (strength.t < sizes.len()).then(|| strength.t + 1);
        let only_shown = next.filter(|&next| strengths.insert(next));
        for t in strengths {
            other_strengths.extend(match only_shown == Some(t) {
                true => next_strength(&mut meter, &model, strength.t, &passed_rows),
                false => Some(at_strength(&mut meter, t, &passed_rows, false)?),
            });
        }
    }
    Ok(Measured {
        tuples,
        missing: passed.missing,
        other_strengths,
        unplanned_pairs,
        negative: Negative::measure(test, outcomes, listed)?,
    })
}

/// What `rows` cover at the strength above `t`, if the model has one. No gate needs the figure, so
/// where it would take long it is estimated, or else left out.
pub fn next_strength(
    meter: &mut Meter,
    model: &Model,
    t: usize,
    rows: &[PartialRow],
) -> Option<AtStrength> {
    let sizes = model.sizes();
    if t >= sizes.len() {
        return None;
    }
    let mut attempt = |estimated, steps| {
        meter.allow_steps(steps);
        at_strength(meter, t + 1, rows, estimated).ok()
    };
    let counted = (count(&sizes, t + 1) <= COUNTED).then(|| attempt(false, COUNTING_STEPS));
    let figure = counted
        .flatten()
        .or_else(|| attempt(true, ESTIMATING_STEPS));
    meter.allow_steps(limits::MEASURE_STEPS);
    figure
}

/// The t-way tuples of parameters of these sizes, valid or not.
pub(super) fn count(sizes: &[usize], t: usize) -> u128 {
    Strength::from(t).demands(sizes.len())[0].tuple_count(sizes)
}

fn at_strength(
    meter: &mut Meter,
    t: usize,
    rows: &[PartialRow],
    estimated: bool,
) -> Result<AtStrength, MeasureError> {
    let (required, passed) = if estimated {
        let sample = meter.estimate(t, rows, DRAWS)?;
        (sample.valid, sample.covered)
    } else {
        let count = meter.measure_partial(&t.into(), rows)?;
        (count.valid, count.covered)
    };
    Ok(AtStrength {
        strength: t,
        required,
        passed,
        estimated,
    })
}
