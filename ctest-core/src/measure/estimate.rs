//! Coverage from a sample of the tuples, for when there are too many to count.

use super::suite::Suite;
use super::{MeasureError, Meter};
use crate::random::Random;
use crate::{Cell, PartialRow, Tuple};

/// The coverage of tuples drawn at random, each as likely as any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Estimate {
    /// The valid tuples among those drawn.
    pub valid: u64,
    /// Those of them that some valid row of the suite contains.
    pub covered: u64,
}

impl Meter<'_> {
    /// Draws `draws` tuples of `t` cells, the same ones on every call, and looks for them in `rows`.
    pub fn estimate(
        &mut self,
        t: usize,
        rows: &[PartialRow],
        draws: u64,
    ) -> Result<Estimate, MeasureError> {
        let sizes = self.model.sizes();
        if t == 0 || t > sizes.len() {
            return Err(MeasureError::BadStrength);
        }
        // `ways[n][p]` is the number of tuples of `n` cells among the parameters from `p` on.
        let mut ways = vec![vec![1.0; sizes.len() + 1]];
        for n in 1..=t {
            let mut next = vec![0.0; sizes.len() + 1];
            for p in (0..sizes.len()).rev() {
                next[p] = next[p + 1] + sizes[p] as f64 * ways[n - 1][p + 1];
            }
            ways.push(next);
        }
        let suite = Suite::new(self.model, rows);
        let valid = suite.valid(suite.well_formed.clone(), self)?;
        let (mut random, mut tuple) = (Random::new(0), Tuple::new());
        let mut estimate = Estimate {
            valid: 0,
            covered: 0,
        };
        for _ in 0..draws {
            tuple.clear();
            let mut from = 0;
            for ways in ways[1..].iter().rev() {
                // Tuples are numbered from the last, and this is the number of one.
                let number = ways[from] * (random.next() as f64 / u64::MAX as f64);
                let parameter = from + ways[from + 1..].partition_point(|&later| later > number);
                let value = random.below(sizes[parameter]);
                tuple.push(Cell { parameter, value });
                from = parameter + 1;
            }
            let mut holding = suite.holders.among(valid.iter().copied(), &tuple);
            let covered = holding.next().is_some();
            estimate.covered += u64::from(covered);
            estimate.valid += u64::from(covered || self.judge.allows(&tuple)?);
        }
        Ok(estimate)
    }
}
