//! Points for numeric ranges, judged by comparing every pair.

use std::f64::consts::PI;

use ctest_core::generate::sample::{Points, Shape};
use ctest_core::generate::{Options, Strategy};

fn options(strategy: Strategy) -> Options {
    let mut options = Options::new(2);
    options.strategy = strategy;
    options
}

fn draw(count: usize, dimensions: usize, options: &Options) -> Vec<Vec<f64>> {
    let mut points = Points::new(dimensions, options);
    let fractions = |point: Vec<u64>| point.iter().map(|&x| x as f64 / 2_f64.powi(64)).collect();
    (0..count).map(|_| fractions(points.draw())).collect()
}

/// The volume of the region around `a` whose edge passes through `b`.
fn volume(shape: Shape, a: &[f64], b: &[f64]) -> f64 {
    let mut gaps = Vec::from_iter(a.iter().zip(b).map(|(a, b)| (a - b).abs()));
    let (dimensions, stretch) = (a.len(), if shape == Shape::Rectangle { 8.0 } else { 1.0 });
    gaps[dimensions - 1] /= stretch;
    let (radius, unit) = match shape {
        Shape::Sphere => (
            gaps.into_iter().fold(0.0, f64::hypot),
            [2.0, PI, PI * 4.0 / 3.0, PI * PI / 2.0][dimensions - 1],
        ),
        _ => (2.0 * gaps.into_iter().fold(0.0, f64::max), stretch),
    };
    unit * radius.powi(dimensions as i32)
}

#[test]
fn rrt_keeps_free_just_the_regions_that_the_ratio_asks_for() {
    let mut options = options(Strategy::Rrt);
    (options.exclusion.percent, options.exclusion.compactness) = (60, 8);
    for shape in Shape::ALL {
        options.exclusion.shape = shape;
        for dimensions in 1..=4 {
            let points = draw(200, dimensions, &options);
            let ratios = (1..200).flat_map(|count| {
                let (earlier, new) = (&points[..count], &points[count]);
                (earlier.iter()).map(move |old| volume(shape, old, new) * count as f64)
            });
            let least = ratios.fold(f64::MAX, f64::min);
            assert!(
                (0.599..0.62).contains(&least),
                "{shape:?} {dimensions} {least}"
            );
        }
    }
}

#[test]
fn art_takes_the_farthest_of_thirty_random_points() {
    let candidates = draw(30 * 50, 3, &options(Strategy::Random));
    let mut chosen = vec![candidates[0].clone()];
    for set in candidates[1..].chunks_exact(30) {
        let nearest = |new: &Vec<f64>| {
            let distances = chosen.iter().map(|old| volume(Shape::Sphere, old, new));
            distances.fold(f64::MAX, f64::min)
        };
        let farthest = set.iter().max_by(|a, b| nearest(a).total_cmp(&nearest(b)));
        chosen.push(farthest.unwrap().clone());
    }
    assert_eq!(draw(50, 3, &options(Strategy::Art)), chosen);
}

#[test]
fn points_keep_coming_whatever_the_ratio_and_the_dimensions() {
    let mut options = options(Strategy::Rrt);
    for (percent, dimensions, count) in [(0, 1, 9), (u32::MAX, 3, 260), (75, 0, 9), (75, 2000, 4)] {
        options.exclusion.percent = percent;
        let points = draw(count, dimensions, &options);
        assert_eq!(points.concat().len(), count * dimensions);
        assert!(dimensions == 0 || points.windows(2).all(|pair| pair[0] != pair[1]));
    }
}

/// Users' test names follow from these points.
#[test]
fn points_are_the_same_in_every_build() {
    let last = |strategy| {
        let mut points = Points::new(3, &options(strategy));
        (0..100)
            .map(|_| points.draw()[0])
            .fold(0, u64::wrapping_add)
    };
    let sums = [Strategy::Random, Strategy::Art, Strategy::Rrt].map(last);
    assert_eq!(
        sums,
        [
            15706644302422158276,
            17349849879354798939,
            3296274835254069105
        ]
    );
}
