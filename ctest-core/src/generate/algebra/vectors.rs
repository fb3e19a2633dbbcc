//! Vectors over a finite field, kept as two halves so that tables do their arithmetic.

use super::field::Field;

/// The most values that half a vector may take.
const MAX_HALF: usize = 1024;

/// Each half has its coordinates for digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Vector {
    high: u16,
    low: u16,
}

pub(super) struct Vectors {
    pub(super) field: Field,
    length: usize,
    /// How many values the low half takes. The high half takes no more.
    half: usize,
    sums: Vec<u16>,
    multiples: Vec<u16>,
    dots: Vec<u8>,
    negatives: Vec<usize>,
}

impl Vectors {
    /// The vectors of this length, unless their tables would be too large.
    pub(super) fn new(field: Field, length: usize) -> Option<Self> {
        let order = field.order;
        let half = order.checked_pow(length.div_ceil(2) as u32)?;
        if half > MAX_HALF {
            return None;
        }
        let (mut sums, mut dots) = (vec![0; half * half], vec![0; half * half]);
        let mut multiples = vec![0; order * half];
        for at in 1..half * half {
            let (a, b) = (at / half, at % half);
            let (upper, product) = (
                a / order * half + b / order,
                field.multiply(a % order, b % order),
            );
            sums[at] = sums[upper] * order as u16 + field.add(a % order, b % order) as u16;
            dots[at] = field.add(dots[upper] as usize, product) as u8;
            if a < order {
                let upper = multiples[a * half + b / order];
                multiples[at] = upper * order as u16 + product as u16;
            }
        }
        let negative = |a| (0..order).find(|&b| field.add(a, b) == 0).unwrap_or(0);
        Some(Self {
            negatives: (0..order).map(negative).collect(),
            field,
            length,
            half,
            sums,
            multiples,
            dots,
        })
    }

    fn numbered(&self, number: usize) -> Vector {
        let (high, low) = ((number / self.half) as u16, (number % self.half) as u16);
        Vector { high, low }
    }

    /// The vector with a single 1.
    pub(super) fn unit(&self, place: usize) -> Vector {
        self.numbered(self.field.order.pow(place as u32))
    }

    /// How many *points* there are: vectors whose last coordinate is 1.
    pub(super) fn points(&self) -> usize {
        self.field.order.pow(self.length as u32 - 1)
    }

    pub(super) fn point(&self, index: usize) -> Vector {
        self.numbered(self.points() + index)
    }

    pub(super) fn coordinates(&self, vector: Vector) -> Vec<usize> {
        let (number, order) = (
            vector.high as usize * self.half + vector.low as usize,
            self.field.order,
        );
        let digit = |place| number / order.pow(place) % order;
        (0..self.length as u32).map(digit).collect()
    }

    pub(super) fn dot(&self, a: Vector, b: Vector) -> usize {
        let dot = |a: u16, b: u16| self.dots[a as usize * self.half + b as usize] as usize;
        self.field.add(dot(a.high, b.high), dot(a.low, b.low))
    }

    /// `x a - y b`.
    pub(super) fn combine(&self, x: usize, a: Vector, y: usize, b: Vector) -> Vector {
        let combine = |a: u16, b: u16| {
            let a = self.multiples[x * self.half + a as usize] as usize;
            let b = self.multiples[self.negatives[y] * self.half + b as usize] as usize;
            self.sums[a * self.half + b]
        };
        let (high, low) = (combine(a.high, b.high), combine(a.low, b.low));
        Vector { high, low }
    }

    /// Adds `weight` to the cost of each point that is orthogonal to `normal`.
    pub(super) fn charge(&self, normal: Vector, weight: u32, costs: &mut [u32]) {
        let lows = &self.dots[normal.low as usize * self.half..][..self.half];
        let highs = &self.dots[normal.high as usize * self.half + costs.len() / self.half..];
        for (costs, &high) in costs.chunks_exact_mut(self.half).zip(highs) {
            let wanted = self.negatives[high as usize] as u8;
            for (cost, &low) in costs.iter_mut().zip(lows) {
                *cost += if low == wanted { weight } else { 0 };
            }
        }
    }
}
