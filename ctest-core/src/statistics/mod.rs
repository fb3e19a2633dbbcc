//! Statistics for comparing strategies over repeated runs. A figure that its data leaves undefined
//! is `None`. Samples hold finite numbers.

mod similarity;
mod tukey;

pub use similarity::{Similarity, common_rows, overlap};
pub use tukey::{Tukey, range_tail};

/// The arithmetic mean.
pub fn mean(sample: &[f64]) -> Option<f64> {
    // Summing offsets keeps the mean of equal numbers exact.
    let first = sample.first()?;
    Some(first + sample.iter().map(|x| x - first).sum::<f64>() / sample.len() as f64)
}

/// The middle number, or the mean of the middle two.
pub fn median(sample: &[f64]) -> Option<f64> {
    let last = sample.len().checked_sub(1)?;
    mean(&sorted(sample)[last / 2..=sample.len() / 2])
}

/// The sample standard deviation.
pub fn standard_deviation(sample: &[f64]) -> Option<f64> {
    (sample.len() > 1).then(|| (spread(sample, sample) / (sample.len() - 1) as f64).sqrt())
}

/// Vargha and Delaney's A₁₂: the chance that a draw from `first` exceeds one from `second`, with a
/// tie counted as half.
pub fn a12(first: &[f64], second: &[f64]) -> Option<f64> {
    let pairs = (first.len() * second.len()) as f64;
    (pairs > 0.0).then(|| ranks_among(first, second).iter().sum::<f64>() / pairs)
}

/// Pearson's correlation of paired samples.
pub fn pearson(xs: &[f64], ys: &[f64]) -> Option<f64> {
    let scale = (spread(xs, xs) * spread(ys, ys)).sqrt();
    (xs.len() == ys.len() && scale > 0.0).then(|| (spread(xs, ys) / scale).clamp(-1.0, 1.0))
}

/// Spearman's rank correlation of paired samples.
pub fn spearman(xs: &[f64], ys: &[f64]) -> Option<f64> {
    pearson(&ranks_among(xs, xs), &ranks_among(ys, ys))
}

/// The sum of the products of paired deviations from the means.
fn spread(xs: &[f64], ys: &[f64]) -> f64 {
    let (mean_x, mean_y) = (mean(xs).unwrap_or(0.0), mean(ys).unwrap_or(0.0));
    let product = |(x, y): (&f64, &f64)| (x - mean_x) * (y - mean_y);
    xs.iter().zip(ys).map(product).sum()
}

/// For each of `sample`, how many of `others` are less, with a tie counted as half.
fn ranks_among(sample: &[f64], others: &[f64]) -> Vec<f64> {
    let others = sorted(others);
    let twice = |x| others.partition_point(|y| y < x) + others.partition_point(|y| y <= x);
    sample.iter().map(|x| twice(x) as f64 / 2.0).collect()
}

fn sorted(sample: &[f64]) -> Vec<f64> {
    let mut sorted = sample.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}
