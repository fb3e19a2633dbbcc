//! Walks every tuple of a group, cell by cell, narrowing the rows that hold it.

use super::holders::{Holders, RowSet};
use super::{Coverage, MeasureError, Meter};
use crate::{Cell, Group, Tuple, limits};

/// Adds the tuples of `group` to `coverage`, but for those that an `earlier` group counted.
pub(super) fn group(
    meter: &mut Meter,
    group: &Group,
    earlier: &[Group],
    holders: &Holders,
    coverage: &mut Coverage,
) -> Result<(), MeasureError> {
    let whole_rows = group.t == group.parameters.len();
    let mut walk = Walk {
        most_valid: if whole_rows {
            coverage.valid + limits::MEASURED_ROWS
        } else {
            u64::MAX
        },
        meter,
        t: group.t,
        earlier: earlier.iter().filter(|other| other.t == group.t).collect(),
        holders,
        coverage,
        tuple: Vec::new(),
    };
    walk.extend(&group.parameters, &holders.all())
}

struct Walk<'a, 'model> {
    meter: &'a mut Meter<'model>,
    t: usize,
    earlier: Vec<&'a Group>,
    holders: &'a Holders,
    coverage: &'a mut Coverage,
    most_valid: u64,
    /// Valid, but for its last cell while that is being tried.
    tuple: Tuple,
}

impl Walk<'_, '_> {
    /// Tries each cell of `parameters` as the next of the tuple, which `rows` hold so far.
    fn extend(&mut self, parameters: &[usize], rows: &RowSet) -> Result<(), MeasureError> {
        let to_come = self.t - self.tuple.len() - 1;
        let mut narrowed = RowSet::new();
        for (place, &parameter) in parameters[..parameters.len() - to_come].iter().enumerate() {
            if to_come == 0 && self.was_counted(parameter) {
                continue;
            }
            for value in 0..self.meter.model.size(parameter) {
                let cell = Cell { parameter, value };
                let held = self.holders.among(rows, cell).next().is_some();
                if held && to_come == 0 {
                    self.coverage.valid += 1;
                    self.coverage.covered += 1;
                    continue;
                }
                self.tuple.push(cell);
                if held || self.meter.judge.allows_last(&self.tuple)? {
                    if to_come == 0 {
                        self.note_missing()?;
                    } else {
                        narrowed.clear();
                        narrowed.extend(self.holders.among(rows, cell));
                        self.extend(&parameters[place + 1..], &narrowed)?;
                    }
                }
                self.tuple.pop();
            }
        }
        Ok(())
    }

    fn was_counted(&self, last: usize) -> bool {
        self.earlier.iter().any(|group| {
            let has = |parameter| group.parameters.binary_search(&parameter).is_ok();
            has(last) && self.tuple.iter().all(|cell| has(cell.parameter))
        })
    }

    fn note_missing(&mut self) -> Result<(), MeasureError> {
        self.coverage.valid += 1;
        if self.coverage.valid > self.most_valid {
            return Err(MeasureError::TooManyTuples);
        }
        if self.coverage.missing.len() < self.meter.listed {
            self.coverage.missing.push(self.tuple.clone());
        }
        Ok(())
    }
}
