//! Which exclusion region suits which pattern of failures, in two dimensions.

use ctest_core::generate::Strategy;
use ctest_core::generate::sample::{Points, Shape};

use crate::{Result, cells, heading, options};

const RUNS: u64 = 3_000;

const METHODS: [(Strategy, Shape, u32); 6] = [
    (Strategy::Random, Shape::Sphere, 1),
    (Strategy::Rrt, Shape::Sphere, 1),
    (Strategy::Rrt, Shape::Cube, 1),
    (Strategy::Rrt, Shape::Rectangle, 2),
    (Strategy::Rrt, Shape::Rectangle, 80),
    (Strategy::Art, Shape::Sphere, 1),
];

#[derive(Clone, Copy, Debug)]
enum Pattern {
    Block,
    /// How many times higher than wide it is. Rectangular exclusion regions stand upright too.
    Strip(f64),
    /// So many equal squares.
    Squares(usize),
    /// So many squares, and the share of the first in their area.
    Predominant(usize, f64),
}

/// Each with its failure rate.
const PATTERNS: [(Pattern, f64); 14] = [
    (Pattern::Block, 0.1),
    (Pattern::Block, 0.01),
    (Pattern::Block, 0.001),
    (Pattern::Strip(10.0), 0.001),
    (Pattern::Strip(20.0), 0.001),
    (Pattern::Strip(50.0), 0.001),
    (Pattern::Strip(100.0), 0.001),
    (Pattern::Strip(0.01), 0.001),
    (Pattern::Squares(4), 0.001),
    (Pattern::Squares(10), 0.001),
    (Pattern::Squares(100), 0.001),
    (Pattern::Predominant(10, 0.3), 0.001),
    (Pattern::Predominant(10, 0.5), 0.001),
    (Pattern::Predominant(10, 0.8), 0.001),
];

/// Where a rectangle starts and ends in each dimension.
type Region = [(f64, f64); 2];

pub fn run() -> Result<()> {
    let columns = "pattern | failure rate | random | circle | square | 1:2 | 1:80 | art";
    heading(
        "F-ratios: points to the first failure, times the failure rate",
        columns,
    );
    let mut totals = [[0; METHODS.len()]; PATTERNS.len()];
    let mut dice = Points::new(2, &options(1, Strategy::Random, None, u64::MAX));
    for seed in 0..RUNS {
        let failing = PATTERNS.map(|(pattern, rate)| place(pattern, rate, &mut dice));
        for (method, (strategy, shape, compactness)) in METHODS.into_iter().enumerate() {
            let mut options = options(1, strategy, None, seed);
            (options.exclusion.shape, options.exclusion.compactness) = (shape, compactness);
            let mut points = Points::new(2, &options).exact();
            // One series of points serves every pattern.
            let mut unfound = Vec::from_iter(0..PATTERNS.len());
            while !unfound.is_empty() {
                let dot = draw(&mut points).map(|x| (x, x));
                unfound.retain(|&pattern| {
                    totals[pattern][method] += 1;
                    !failing[pattern].iter().any(|region| meet(region, &dot))
                });
            }
        }
    }
    for ((pattern, rate), totals) in PATTERNS.into_iter().zip(totals) {
        let ratios = totals.map(|total| f64::from(total) / RUNS as f64 * rate);
        println!("| {pattern:?} | {rate} | {} |", cells(ratios, 2));
    }
    Ok(())
}

/// Regions that lie in the unit square at random, and apart.
fn place(pattern: Pattern, rate: f64, dice: &mut Points) -> Vec<Region> {
    let (shares, slant) = match pattern {
        Pattern::Block => (vec![1.0], 1.0),
        Pattern::Strip(slant) => (vec![1.0], slant),
        Pattern::Squares(count) => (vec![1.0 / count as f64; count], 1.0),
        Pattern::Predominant(count, first) => {
            let others = Vec::from_iter((1..count).map(|_| draw(dice)[0]));
            let scale = (1.0 - first) / others.iter().sum::<f64>();
            let others = others.iter().map(|weight| weight * scale);
            ([first].into_iter().chain(others).collect(), 1.0)
        }
    };
    let mut regions: Vec<Region> = Vec::new();
    while let Some(share) = shares.get(regions.len()) {
        let (width, corner) = ((share * rate / slant).sqrt(), draw(dice));
        let side = |at: f64, length: f64| (at * (1.0 - length), at * (1.0 - length) + length);
        let region = [side(corner[0], width), side(corner[1], width * slant)];
        if !regions.iter().any(|other| meet(other, &region)) {
            regions.push(region);
        }
    }
    regions
}

fn meet(a: &Region, b: &Region) -> bool {
    (a[0].0 <= b[0].1) & (b[0].0 <= a[0].1) & (a[1].0 <= b[1].1) & (b[1].0 <= a[1].1)
}

fn draw(points: &mut Points) -> [f64; 2] {
    let point = points.draw();
    [0, 1].map(|axis| point[axis] as f64 / u64::MAX as f64)
}
