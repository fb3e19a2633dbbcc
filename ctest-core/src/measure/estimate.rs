//! Coverage from a sample of the tuples, for when there are too many to count.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{MeasureError, Meter};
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
        // `ways[p][n]` is the number of tuples of `n` cells among the parameters from `p` on.
        let mut ways = vec![vec![0.0; t + 1]; sizes.len() + 1];
        ways[sizes.len()][0] = 1.0;
        for p in (0..sizes.len()).rev() {
            ways[p][0] = 1.0;
            for n in 1..=t {
                ways[p][n] = ways[p + 1][n] + sizes[p] as f64 * ways[p + 1][n - 1];
            }
        }
        let (holders, _) = self.valid_partial_rows(rows)?;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut estimate = Estimate {
            valid: 0,
            covered: 0,
        };
        for _ in 0..draws {
            let mut tuple = Tuple::new();
            for (parameter, &size) in sizes.iter().enumerate() {
                let wanted = t - tuple.len();
                let without = ways[parameter + 1][wanted] / ways[parameter][wanted];
                if wanted > 0 && random.random::<f64>() >= without {
                    let value = random.random_range(0..size);
                    tuple.push(Cell { parameter, value });
                }
            }
            let covered = holders.hold(&tuple);
            estimate.covered += u64::from(covered);
            estimate.valid += u64::from(covered || self.judge.allows(&tuple)?);
        }
        Ok(estimate)
    }
}
