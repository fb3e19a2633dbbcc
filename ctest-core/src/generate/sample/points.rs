//! Points in the unit cube, for numeric ranges.
//!
//! `art` takes the farthest of some candidates, by Euclidean distance. `rrt` takes the first
//! candidate outside an exclusion region around each earlier point; the regions shrink as points
//! are added, so that their volumes keep the same sum (Chan, Chen and Towey, 2006).
//!
//! Only the four basic operations touch a float, and IEEE 754 makes those the same everywhere.

use std::f64::consts::TAU;

use super::CANDIDATES;
use crate::generate::{Options, Strategy};
use crate::random::Random;

/// Candidates after which `rrt` settles for the farthest, as a high ratio may leave no room.
const TRIES: usize = 100;

/// The regions that `rrt` keeps free around earlier points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exclusion {
    /// The shape of each.
    pub shape: Shape,
    /// The exclusion ratio: their volumes together, as a percentage of the whole space. They
    /// overlap and stick out of it, so more than 100 makes sense.
    pub percent: u32,
    /// For [`Shape::Rectangle`], how many times longer it is in the last dimension than in the
    /// others. 0 counts as 1.
    pub compactness: u32,
}

impl Default for Exclusion {
    fn default() -> Self {
        Self {
            shape: Shape::Sphere,
            percent: 75,
            compactness: 2,
        }
    }
}

impl Exclusion {
    pub(super) fn ratio(self) -> f64 {
        f64::from(self.percent) / 100.0
    }
}

/// The shape of an exclusion region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Best where failures form blocks.
    Sphere,
    /// Nearly as good as a sphere.
    Cube,
    /// Best where failures form a strip that lies the same way.
    Rectangle,
}

impl Shape {
    /// Every shape.
    pub const ALL: [Self; 3] = [Self::Sphere, Self::Cube, Self::Rectangle];

    /// The name that users write.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Cube => "cube",
            Self::Rectangle => "rectangle",
        }
    }
}

/// An endless, seeded series of points. A coordinate is a fraction of 2⁶⁴.
#[derive(Clone, Debug)]
pub struct Points {
    strategy: Strategy,
    random: Random,
    dimensions: usize,
    round: bool,
    /// What the last coordinate is divided by, which makes a rectangle a cube.
    stretch: f64,
    /// The radius, to the power of the dimensions, of a region around the only point.
    volume: f64,
    /// Earlier points, end to end, in the order of their first coordinates.
    history: Vec<f64>,
    capacity: usize,
    candidate: Box<[u64]>,
    place: Box<[f64]>,
}

impl Points {
    /// Points for the strategy, seed and exclusion regions of `options`. A covering strategy
    /// spreads them as `rrt` does.
    pub fn new(dimensions: usize, options: &Options) -> Self {
        let exclusion = options.exclusion;
        let shape = match options.strategy {
            Strategy::Art => Shape::Sphere,
            _ => exclusion.shape,
        };
        let stretch = match shape {
            Shape::Rectangle => f64::from(exclusion.compactness.max(1)),
            Shape::Sphere | Shape::Cube => 1.0,
        };
        let mut unit = power(2.0, dimensions) * stretch;
        if shape == Shape::Sphere {
            unit = 1.0 + (dimensions % 2) as f64;
            for step in 0..dimensions / 2 {
                unit *= TAU / (dimensions - 2 * step) as f64;
            }
        }
        Self {
            strategy: options.strategy,
            // Rows are drawn from the plain seed.
            random: Random::new(Random::new(options.seed).next()),
            dimensions,
            round: shape == Shape::Sphere,
            stretch,
            volume: exclusion.ratio() / unit,
            history: Vec::new(),
            // The more dimensions, the less the order of the history saves.
            capacity: match (options.strategy, dimensions) {
                (Strategy::Art, ..=2) => 1024,
                (Strategy::Art, _) => 64,
                (_, ..=2) => 4096,
                _ => 256,
            },
            candidate: vec![0; dimensions].into(),
            place: vec![0.0; dimensions].into(),
        }
    }

    /// Keeps away from every earlier point. Otherwise the series starts afresh now and then, so
    /// that the cost of a point does not grow.
    pub fn exact(mut self) -> Self {
        self.capacity = usize::MAX;
        self
    }

    /// The next point.
    pub fn draw(&mut self) -> Vec<u64> {
        if self.strategy == Strategy::Random || self.dimensions == 0 {
            self.offer();
            return self.candidate.to_vec();
        }
        if self.count() == self.capacity {
            self.history.clear();
        }
        let (tries, far_enough) = match self.strategy {
            Strategy::Art => (CANDIDATES, f64::MAX),
            _ => (TRIES, self.radius_squared()),
        };
        let (mut chosen, mut farthest) = (vec![0; self.dimensions], -1.0);
        for _ in 0..tries {
            self.offer();
            let distance = self.nearest(farthest, far_enough);
            if distance > farthest {
                farthest = distance;
                chosen.copy_from_slice(&self.candidate);
            }
            if farthest >= far_enough {
                break;
            }
        }
        self.candidate.copy_from_slice(&chosen);
        self.locate();
        let (at, end) = (self.rank() * self.dimensions, self.history.len());
        self.history.resize(end + self.dimensions, 0.0);
        self.history.copy_within(at..end, at + self.dimensions);
        self.history[at..at + self.dimensions].copy_from_slice(&self.place);
        chosen
    }

    fn count(&self) -> usize {
        self.history.len() / self.dimensions
    }

    fn offer(&mut self) {
        for coordinate in &mut self.candidate {
            *coordinate = self.random.next();
        }
        self.locate();
    }

    /// Sets the candidate's place in the space in which regions are spheres or cubes.
    fn locate(&mut self) {
        for axis in 0..self.dimensions {
            self.place[axis] = (self.candidate[axis] >> 11) as f64 / (1_u64 << 53) as f64;
        }
        if let [.., last] = &mut *self.place {
            *last /= self.stretch;
        }
    }

    /// How many earlier points come before the candidate.
    fn rank(&self) -> usize {
        let (mut low, mut span) = (0, self.count());
        while span > 0 {
            let before = self.history[(low + span / 2) * self.dimensions] < self.place[0];
            low += before as usize * span.div_ceil(2);
            span /= 2;
        }
        low
    }

    /// The squared distance from the candidate to the nearest earlier point, but at most `ceiling`,
    /// or to any that is no farther than `floor`.
    fn nearest(&self, floor: f64, ceiling: f64) -> f64 {
        let (history, place) = (&self.history[..], &*self.place);
        let (mut nearest, middle) = (ceiling, self.rank() * place.len());
        // Outwards on both sides, while the first coordinate alone is near enough.
        let (mut at, mut other) = (middle, middle.wrapping_sub(place.len()));
        let (mut step, mut other_open) = (place.len(), true);
        while nearest > floor {
            let gap = |axis: usize| history[at + axis] - place[axis];
            let open = at < history.len() && gap(0) * gap(0) < nearest;
            if open {
                let (mut distance, mut axis) = (0.0, 0);
                while axis < place.len() {
                    let square = gap(axis) * gap(axis);
                    distance = match self.round {
                        true => distance + square,
                        false => square.max(distance),
                    };
                    axis += 1;
                }
                nearest = distance.min(nearest);
                at = at.wrapping_add(step);
            } else if !other_open {
                break;
            }
            if other_open {
                (at, other, step, other_open) = (other, at, step.wrapping_neg(), open);
            }
        }
        nearest
    }

    /// The squared radius of a region now, by bisection.
    fn radius_squared(&self) -> f64 {
        let volume = self.volume / self.count().max(1) as f64;
        let (mut radius, mut step) = (0.0, 32.0);
        while step > radius / 4096.0 && step > f64::EPSILON {
            if power(radius + step, self.dimensions) <= volume {
                radius += step;
            }
            step /= 2.0;
        }
        radius * radius
    }
}

/// `powi` may round differently from one platform to the next.
fn power(base: f64, exponent: usize) -> f64 {
    (0..exponent).fold(1.0, |product, _| product * base)
}
