//! Walks every tuple of some groups, cell by cell, narrowing the rows that hold it. The values of
//! the last parameter are counted all at once.

use super::holders::{Holders, RowSet};
use super::judge::Judge;
use super::values::Values;
use super::{Coverage, MeasureError, Meter};
use crate::{Cell, Group, Tuple, limits};

impl Meter<'_> {
    /// Counts the tuples of `groups`, each once, and those of them that the valid `rows` hold.
    pub(super) fn count(
        &mut self,
        groups: &[Group],
        holders: &Holders,
        rows: &RowSet,
    ) -> Result<Coverage, MeasureError> {
        let sizes = self.model.sizes();
        groups.iter().try_for_each(|group| check(group, &sizes))?;
        if !self.judge.allows(&[])? {
            return Ok(Coverage::default());
        }
        let mut walk = Walk {
            judge: &mut self.judge,
            sizes: &sizes,
            holders,
            listed: self.listed,
            coverage: Coverage::default(),
            t: 0,
            most_valid: u64::MAX,
            earlier: vec![Vec::new(); sizes.len()],
            tuple: Tuple::new(),
            unheld: Values::default(),
        };
        for group in groups {
            walk.group(group, rows)?;
        }
        Ok(walk.coverage)
    }
}

fn check(group: &Group, sizes: &[usize]) -> Result<(), MeasureError> {
    if group.t == 0 || group.parameters.iter().any(|&p| p >= sizes.len()) {
        Err(MeasureError::BadStrength)
    } else if group.t < group.parameters.len()
        && group.tuple_count(sizes) > limits::MEASURED_TUPLES.into()
    {
        Err(MeasureError::TooManyTuples)
    } else {
        Ok(())
    }
}

struct Walk<'a, 'model> {
    judge: &'a mut Judge<'model>,
    sizes: &'a [usize],
    holders: &'a Holders,
    listed: usize,
    coverage: Coverage,
    t: usize,
    most_valid: u64,
    /// For each parameter, the groups with it that have been counted.
    earlier: Vec<Vec<&'a Group>>,
    /// Valid, and shorter than `t`.
    tuple: Tuple,
    unheld: Values,
}

impl<'a> Walk<'a, '_> {
    fn group(&mut self, group: &'a Group, rows: &RowSet) -> Result<(), MeasureError> {
        (self.t, self.most_valid) = (group.t, u64::MAX);
        if group.t == group.parameters.len() {
            self.most_valid = self.coverage.valid + limits::MEASURED_ROWS;
            let free = group.parameters.iter().filter(|&&p| self.judge.is_free(p));
            let sizes = free.map(|&p| self.judge.domain(p).len() as u64);
            if sizes.fold(1, u64::saturating_mul) > limits::MEASURED_ROWS {
                return Err(MeasureError::TooManyTuples);
            }
        }
        self.extend(&group.parameters, rows, &[])?;
        (group.parameters.iter()).for_each(|&p| self.earlier[p].push(group));
        Ok(())
    }

    /// Tries each cell of `parameters` as the next of the tuple, which `rows` hold so far, and
    /// which lies in the earlier groups `within`.
    fn extend(
        &mut self,
        parameters: &[usize],
        rows: &RowSet,
        within: &[&'a Group],
    ) -> Result<(), MeasureError> {
        let to_come = self.t - self.tuple.len() - 1;
        let (mut parts, mut still_within) = (Vec::new(), Vec::new());
        for (place, &parameter) in parameters[..parameters.len() - to_come].iter().enumerate() {
            let groups = match self.tuple.is_empty() {
                true => &self.earlier[parameter],
                false => within,
            };
            let has_it =
                |g: &&&Group| g.t == self.t && g.parameters.binary_search(&parameter).is_ok();
            if to_come == 0 {
                if !groups.iter().any(|group| has_it(&group)) {
                    self.finish(parameter, rows)?;
                }
                continue;
            }
            still_within.clear();
            still_within.extend(groups.iter().filter(has_it));
            parts.resize(self.sizes[parameter], RowSet::new());
            self.holders.split(rows, parameter, &mut parts);
            self.find_unheld(parameter, rows)?;
            let unheld = self.unheld.clone();
            for (value, rows) in parts.iter().enumerate() {
                if !rows.is_empty() || unheld.contains(value) {
                    self.tuple.push(Cell { parameter, value });
                    self.extend(&parameters[place + 1..], rows, &still_within)?;
                    self.tuple.pop();
                }
            }
        }
        Ok(())
    }

    /// Finds the values that are valid with the tuple, and in none of `rows`. Returns how many are
    /// in one.
    fn find_unheld(&mut self, parameter: usize, rows: &RowSet) -> Result<u64, MeasureError> {
        let (unheld, domain) = (&mut self.unheld, self.judge.domain(parameter));
        unheld.words.clone_from(&domain.words);
        (self.holders).strike_held(rows.iter().copied(), parameter, unheld);
        let held = domain.len() - unheld.len();
        if !unheld.is_empty() {
            self.judge.keep_valid(&self.tuple, parameter, unheld)?;
        }
        Ok(held as u64)
    }

    /// Counts the tuples that end at `parameter`.
    fn finish(&mut self, parameter: usize, rows: &RowSet) -> Result<(), MeasureError> {
        let held = self.find_unheld(parameter, rows)?;
        let (coverage, missing) = (&mut self.coverage, self.unheld.len());
        coverage.covered += held;
        coverage.valid += held + missing as u64;
        if coverage.valid > self.most_valid {
            return Err(MeasureError::TooManyTuples);
        }
        if missing > 0 && coverage.missing.len() < self.listed {
            let values = self
                .unheld
                .iter()
                .take(self.listed - coverage.missing.len());
            let tuple = |value| [&self.tuple[..], &[Cell { parameter, value }]].concat();
            coverage.missing.extend(values.map(tuple));
        }
        Ok(())
    }
}
