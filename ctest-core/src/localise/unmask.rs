//! Tries again what the suite's failing rows held, in rows without the known causes, since one
//! failure hides any other in its row (masking: Wu, Nie, Petke, Jia and Harman, section 4.2).
//!
//! First come the failing rows themselves, each with one value of its cause changed, which can
//! show a second cause of any size. Then the tuples that still stand in no passing row are packed
//! into new rows.

use super::evidence::Evidence;
use super::space::Space;
use super::{Outcome, is_within, without};
use crate::sat::TooHard;
use crate::{Cell, Row, Strength, Tuple, holds};

/// Mended copies of failing rows to run. A large suite has too many for all to be worth it.
const MENDED: usize = 32;

/// Rows in one step. More would be wasted if a hidden fault fails them all.
const BATCH: usize = 8;

/// Rows in which to try one tuple.
const TRIES: usize = 3;

/// Hidden tuples to list, and rows to look at in listing them.
const TUPLES: usize = 100_000;
const LOOKS: usize = 200_000_000;

pub(super) struct Unmasking {
    strength: Strength,
    mended: usize,
    /// Once listed: the tuples still to try, each with the rows spent on it.
    hidden: Option<Vec<(Tuple, usize)>>,
    /// How many rows of the evidence those have been checked against.
    checked: usize,
}

impl Unmasking {
    pub(super) fn new(strength: Strength) -> Self {
        Self {
            strength,
            mended: 0,
            hidden: None,
            checked: 0,
        }
    }

    /// The next rows to run, or none when all has been tried.
    pub(super) fn rows(
        &mut self,
        causes: &[Tuple],
        evidence: &Evidence,
        space: &mut Space,
    ) -> Result<Vec<Row>, TooHard> {
        space.avoid(causes);
        if causes.is_empty() || space.draft(&[])?.is_none() {
            return Ok(Vec::new());
        }
        let rows = mend(causes, BATCH.min(MENDED - self.mended), evidence, space)?;
        self.mended += rows.len();
        if !rows.is_empty() {
            return Ok(rows);
        }
        let hidden = self.hidden.get_or_insert_with(|| {
            let tuples = hidden_tuples(&self.strength, space.model.parameters().len(), evidence);
            self.checked = evidence.all().count();
            tuples.into_iter().map(|tuple| (tuple, 0)).collect()
        });
        let latest = evidence.all().skip(self.checked);
        let passes: Vec<_> = latest.filter(|(_, o)| *o == Outcome::Passed).collect();
        self.checked = evidence.all().count();
        let is_clear = |tuple: &Tuple| passes.iter().any(|(row, _)| holds(row, tuple));
        let is_doomed = |tuple: &Tuple| causes.iter().any(|cause| is_within(cause, tuple));
        hidden.retain(|(tuple, tries)| *tries < TRIES && !is_clear(tuple) && !is_doomed(tuple));
        pack(hidden, evidence, space)
    }
}

/// Up to `most` new rows, each a failing row of the suite less one value of its cause.
fn mend(
    causes: &[Tuple],
    most: usize,
    evidence: &Evidence,
    space: &mut Space,
) -> Result<Vec<Row>, TooHard> {
    let mut rows = Vec::new();
    for row in evidence.failing_suite().take(MENDED) {
        for cause in causes.iter().filter(|cause| holds(row, cause)) {
            for &cell in cause {
                if rows.len() == most {
                    return Ok(rows);
                }
                let Some(draft) = space.draft(&without(cause, cell))? else {
                    continue;
                };
                let mended = space.finish(draft, row)?;
                let kept: Tuple = Cell::of_row(row)
                    .filter(|&c| holds(&mended, &[c]))
                    .collect();
                let is_new = evidence.outcome(&mended).is_none() && !rows.contains(&mended);
                if is_new && !evidence.clears(&kept) {
                    rows.push(mended);
                }
            }
        }
    }
    Ok(rows)
}

/// Up to a batch of new rows, each with as many of `hidden` as fit.
fn pack(
    hidden: &mut [(Tuple, usize)],
    evidence: &Evidence,
    space: &mut Space,
) -> Result<Vec<Row>, TooHard> {
    let mut rows: Vec<Row> = Vec::new();
    let known: Vec<_> = evidence.all().map(|(row, _)| row).collect();
    for first in 0..hidden.len() {
        let is_waiting = |(tuple, tries): &(Tuple, usize)| {
            *tries < TRIES && !rows.iter().any(|row| holds(row, tuple))
        };
        if rows.len() == BATCH || !is_waiting(&hidden[first]) {
            continue;
        }
        let Some(mut draft) = space.draft(&hidden[first].0)? else {
            hidden[first].1 = TRIES;
            continue;
        };
        for entry in &mut hidden[first..] {
            if is_waiting(entry) && space.extend(&mut draft, &entry.0)? {
                entry.1 += 1;
            }
        }
        let like = known[space.random.below(known.len())];
        let row = space.finish(draft, like)?;
        if evidence.outcome(&row).is_none() {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// The tuples of `strength` that failing rows of the suite hold, and no passing row.
fn hidden_tuples(strength: &Strength, parameters: usize, evidence: &Evidence) -> Vec<Tuple> {
    let mut rows: Vec<_> = evidence.failing_suite().map(|row| (row, false)).collect();
    rows.extend(evidence.passes().map(|row| (row, true)));
    let mut listing = Listing::default();
    for group in strength.demands(parameters) {
        listing.descend(&mut rows, &group.parameters, group.t);
    }
    listing.found
}

#[derive(Default)]
struct Listing {
    tuple: Tuple,
    found: Vec<Tuple>,
    looks: usize,
}

impl Listing {
    /// Adds `more` of `parameters` to the tuple, which `rows` hold. Each says whether it passed.
    fn descend(&mut self, rows: &mut [(&Row, bool)], parameters: &[usize], more: usize) {
        self.looks += rows.len();
        let is_spent = self.found.len() == TUPLES || self.looks > LOOKS;
        if is_spent || rows.iter().all(|&(_, passed)| passed) {
            return;
        } else if more == 0 {
            if rows.iter().all(|&(_, passed)| !passed) {
                self.found.push(self.tuple.clone());
            }
            return;
        }
        for (place, &parameter) in parameters[..=parameters.len() - more].iter().enumerate() {
            rows.sort_unstable_by_key(|(row, _)| row[parameter]);
            for alike in rows.chunk_by_mut(|a, b| a.0[parameter] == b.0[parameter]) {
                let value = alike[0].0[parameter];
                self.tuple.push(Cell { parameter, value });
                self.descend(alike, &parameters[place + 1..], more - 1);
                self.tuple.pop();
            }
        }
    }
}
