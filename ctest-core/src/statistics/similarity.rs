//! How many rows suites have in common (Balera and Santiago, 2016, algorithm 2).

use std::collections::HashSet;
use std::hash::Hash;

/// The share of rows that similar suites have in common.
const SIMILAR: f64 = 0.95;

/// How many of the rows of `base` are also in `other`.
pub fn common_rows<R: Eq + Hash>(base: &[R], other: &[R]) -> usize {
    let other: HashSet<&R> = other.iter().collect();
    base.iter().filter(|row| other.contains(row)).count()
}

/// The share of the rows of `base` that are also in `other`.
pub fn overlap<R: Eq + Hash>(base: &[R], other: &[R]) -> Option<f64> {
    (!base.is_empty()).then(|| common_rows(base, other) as f64 / base.len() as f64)
}

/// How far the suites of one generator are from those of another, over several models or runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    /// The Euclidean distance between the sizes of the base suites and their common rows.
    pub distance: f64,
    /// What that distance would be if 95% of each base suite were common.
    pub limit: f64,
}

impl Similarity {
    /// From the size of each base suite, paired with its [`common_rows`].
    pub fn new(counts: &[(usize, usize)]) -> Self {
        let lacking = counts.iter().map(|&(size, common)| size.abs_diff(common));
        let sizes = counts.iter().map(|&(size, _)| size);
        Self {
            distance: length(lacking),
            limit: (1.0 - SIMILAR) * length(sizes),
        }
    }

    /// Whether the generators count as similar.
    pub fn is_similar(self) -> bool {
        self.distance <= self.limit
    }
}

fn length(vector: impl Iterator<Item = usize>) -> f64 {
    vector.fold(0.0, |length, part| length.hypot(part as f64))
}
