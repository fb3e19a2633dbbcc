//! Tukey's HSD test, in Kramer's form for samples of unequal sizes, with grouping letters by
//! insertion and absorption (Piepho, 2004).

use std::f64::consts::{SQRT_2, TAU};

use super::{mean, spread};

/// Which of several samples differ in their means.
///
/// ```
/// use ctest_core::statistics::Tukey;
///
/// let faults = [[3.0, 4.0, 3.0], [9.0, 8.0, 9.0], [8.0, 9.0, 8.0]];
/// assert_eq!(Tukey::new(&faults).groups(0.05), ["b", "a", "a"]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tukey {
    means: Vec<f64>,
    sizes: Vec<f64>,
    freedom: f64,
    variance: f64,
}

impl Tukey {
    /// Where less is better, negate the samples, so that `a` stays the best group.
    pub fn new(samples: &[impl AsRef<[f64]>]) -> Self {
        let samples = || samples.iter().map(AsRef::as_ref);
        let freedom = samples().map(|s| s.len().saturating_sub(1) as f64).sum();
        Self {
            means: samples().map(|s| mean(s).unwrap_or(f64::MIN)).collect(),
            sizes: samples().map(|s| s.len() as f64).collect(),
            variance: samples().map(|s| spread(s, s)).sum::<f64>() / freedom,
            freedom,
        }
    }

    /// The p-value for two samples, by index. It is 1 where there is too little data to tell.
    pub fn p_value(&self, first: usize, second: usize) -> f64 {
        let difference = (self.means[first] - self.means[second]).abs();
        let weight = (1.0 / self.sizes[first] + 1.0 / self.sizes[second]) / 2.0;
        if difference == 0.0 || self.freedom == 0.0 || weight.is_infinite() {
            return 1.0;
        }
        let samples = self.sizes.iter().filter(|&&size| size > 0.0).count();
        let range = difference / (self.variance * weight).sqrt();
        range_tail(range, samples, self.freedom)
    }

    /// Letters for each sample. Two share a letter unless they differ at the significance `level`,
    /// and `a` goes to the highest mean.
    pub fn groups(&self, level: f64) -> Vec<String> {
        let mut ranked: Vec<usize> = (0..self.means.len()).collect();
        ranked.sort_by(|&a, &b| self.means[b].total_cmp(&self.means[a]));
        // Each group lists places in `ranked`.
        let mut groups = vec![Vec::from_iter(0..ranked.len())];
        for high in 0..ranked.len() {
            for low in high + 1..ranked.len() {
                if self.p_value(ranked[high], ranked[low]) < level {
                    groups = split(&groups, [high, low]);
                }
            }
        }
        let mut letters = vec![String::new(); ranked.len()];
        for (group, letter) in groups.iter().zip(('a'..='z').chain('À'..)) {
            for &place in group {
                letters[ranked[place]].push(letter);
            }
        }
        letters
    }
}

/// The largest parts of `groups` that don't hold both of `apart`, in order.
fn split(groups: &[Vec<usize>], apart: [usize; 2]) -> Vec<Vec<usize>> {
    let without = |group: &[usize], one| group.iter().copied().filter(|&m| m != one).collect();
    let mut parts: Vec<Vec<usize>> = (groups.iter())
        .flat_map(|group| apart.map(|one| without(group, one)))
        .collect();
    parts.sort();
    parts.dedup();
    let absorbs = |a: &Vec<usize>, b: &Vec<usize>| a != b && b.iter().all(|m| a.contains(m));
    let largest = |part: &&Vec<usize>| !parts.iter().any(|other| absorbs(other, part));
    parts.iter().filter(largest).cloned().collect()
}

/// The chance that the studentised range of `samples` means exceeds `range`, given the degrees of
/// `freedom` of their variance, which are at least 1.
pub fn range_tail(range: f64, samples: usize, freedom: f64) -> f64 {
    // Both integrands are smooth and die away, so plain sums converge quickly. The outer one runs
    // over the logarithm of the estimated deviation, whose density is normalised by its own sum.
    let step = 0.15 / freedom.sqrt();
    let (mut tail, mut total) = (0.0, 0.0);
    let normal_range = normal_range(samples);
    for log in (-160..=45).map(|index| f64::from(index) * step) {
        let density = (freedom * (log - (2.0 * log).exp_m1() / 2.0)).exp();
        tail += density * (1.0 - normal_range(range * log.exp()));
        total += density;
    }
    (tail / total).clamp(0.0, 1.0)
}

/// The chance that `samples` standard normal numbers lie within a width of each other.
fn normal_range(samples: usize) -> impl Fn(f64) -> f64 {
    const STEP: f64 = 0.2;
    let below = |z: f64| libm::erfc(-z / SQRT_2) / 2.0;
    let density = |z: f64| (-z * z / 2.0).exp() / TAU.sqrt();
    let places = (-40..=40).map(|index| f64::from(index) * STEP);
    let places: Vec<_> = places.map(|z| (z, below(z), density(z))).collect();
    move |width| {
        let with_highest_at = |&(z, share_below, density): &(f64, f64, f64)| {
            density * (share_below - below(z - width)).powi(samples as i32 - 1)
        };
        places.iter().map(with_highest_at).sum::<f64>() * STEP * samples as f64
    }
}
