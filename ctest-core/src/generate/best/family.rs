//! Covering perfect hash families (Sherwood, Martirosyan and Colbourn, 2006), by local search.
//!
//! A *layer* gives each column a point of a t-dimensional space over a finite field, and stands for
//! one linear array. If every t columns have independent points in some layer, the arrays together
//! cover every tuple. That is a far smaller thing to search for than the rows themselves.

use super::super::algebra::{self, Array};
use super::super::field::{self, Field};
use super::super::sets::next_subset;
use super::super::space::{Space, binomial};
use super::vectors::{Vector, Vectors};
use crate::limits::STRENGTH;
use crate::random::Random;

const MAX_SETS: u64 = 500_000;
const MAX_LAYERS: usize = 32;

pub(super) struct Family {
    vectors: Vectors,
    t: usize,
    layers: Vec<Vec<Vector>>,
    /// For each set of t columns: its columns, a bit for each layer that covers it, and a weight.
    sets: Vec<usize>,
    covering: Vec<u32>,
    weights: Vec<u32>,
    /// For each column, the sets that have it, in lexical order.
    sets_of: Vec<Vec<usize>>,
    uncovered: Vec<usize>,
    normals: Vec<(usize, Vector)>,
    last_change: (usize, usize),
}

impl Family {
    /// A random family for the largest columns of a space, with as many layers as stay below
    /// `rows`, if that is at least two.
    pub(super) fn new(space: &Space, rows: usize, random: &mut Random) -> Option<Self> {
        let (t, (order, _)) = (space.t, field::order_for(space.size(0)));
        let large = |&column: &usize| space.size(column) * 4 > order * 3;
        let columns = (0..space.columns()).take_while(large).count();
        let layers = rows.saturating_sub(order) / (order.checked_pow(t as u32)? - order).max(1);
        let small = order <= field::MAX_ORDER && binomial(columns, t) <= MAX_SETS;
        if t < 2 || columns <= t + 1 || layers < 2 || !small {
            return None;
        }
        let (mut sets, mut sets_of) = (Vec::new(), vec![Vec::new(); columns]);
        let (mut set, mut count) = (Vec::from_iter(0..t), 0);
        while count == 0 || next_subset(&mut set, columns) {
            set.iter().for_each(|&column| sets_of[column].push(count));
            sets.extend(&set);
            count += 1;
        }
        let mut family = Self {
            vectors: Vectors::new(Field::new(order), t)?,
            t,
            layers: vec![vec![Vector::default(); columns]; layers.min(MAX_LAYERS)],
            sets,
            covering: vec![0; count],
            weights: vec![1; count],
            sets_of,
            uncovered: (0..count).collect(),
            normals: Vec::new(),
            last_change: (0, 0),
        };
        for layer in 0..family.layers.len() {
            for column in 0..columns {
                let point = family.vectors.point(random.below(family.vectors.points()));
                family.set(layer, column, point);
            }
        }
        Some(family)
    }

    /// How many sets of columns no layer covers.
    pub(super) fn flaws(&self) -> usize {
        self.uncovered.len()
    }

    pub(super) fn layers(&self) -> Vec<Vec<Vector>> {
        self.layers.clone()
    }

    /// The rows of some layers. The constant ones are the same in each, and come once.
    pub(super) fn array(&self, layers: &[Vec<Vector>]) -> Array {
        let mut array = Array::new();
        for (index, layer) in layers.iter().enumerate() {
            let points = layer.iter().map(|&point| self.vectors.coordinates(point));
            let rows = algebra::linear(&self.vectors.field, &points.collect());
            let constant = |row: &Vec<usize>| row.iter().all(|&value| value == row[0]);
            array.extend(rows.into_iter().filter(|row| index == 0 || !constant(row)));
        }
        array
    }

    /// Drops the last layer, if two would be left.
    pub(super) fn drop_layer(&mut self) -> bool {
        if self.layers.len() == 2 {
            return false;
        }
        self.layers.pop();
        for (set, covering) in self.covering.iter_mut().enumerate() {
            *covering &= !(1 << self.layers.len());
            self.uncovered.extend((*covering == 0).then_some(set));
        }
        true
    }

    /// Gives a column of an uncovered set the point, in any layer, that leaves least uncovered.
    pub(super) fn advance(&mut self, random: &mut Random) {
        let set = self.uncovered[random.below(self.uncovered.len())];
        let column = self.sets[set * self.t + random.below(self.t)];
        let (mut best, mut ties) = (None, 0);
        let mut costs = vec![0; self.vectors.points()];
        for layer in 0..self.layers.len() {
            if (layer, column) == self.last_change {
                continue;
            }
            self.find_normals(layer, column, !(1 << layer));
            costs.fill(0);
            for &(set, normal) in &self.normals {
                self.vectors.charge(normal, self.weights[set], &mut costs);
            }
            for (index, &cost) in costs.iter().enumerate() {
                let least = best.map_or(u32::MAX, |(cost, _, _)| cost);
                if cost <= least {
                    ties = if cost < least { 1 } else { ties + 1 };
                    if random.below(ties) == 0 {
                        best = Some((cost, layer, index));
                    }
                }
            }
        }
        if let Some((_, layer, index)) = best {
            self.set(layer, column, self.vectors.point(index));
        }
        if random.below(100) == 0 {
            for &set in &self.uncovered {
                self.weights[set] += 1;
            }
        }
    }

    fn set(&mut self, layer: usize, column: usize, point: Vector) {
        self.layers[layer][column] = point;
        self.last_change = (layer, column);
        self.find_normals(layer, column, 0);
        for &(set, normal) in &self.normals {
            let (old, covers) = (self.covering[set], self.vectors.dot(normal, point) != 0);
            self.covering[set] = old & !(1 << layer) | u32::from(covers) << layer;
            if old != 0 && self.covering[set] == 0 {
                self.uncovered.push(set);
            }
        }
        self.uncovered.retain(|&set| self.covering[set] == 0);
    }

    /// Lists the sets with `column` that none of the layers `unless` covers. Each comes with a
    /// vector that is orthogonal to just those points with which `layer` would not cover it.
    fn find_normals(&mut self, layer: usize, column: usize, unless: u32) {
        let mut others = self.layers[layer].clone();
        others.remove(column);
        let mut walk = Walk {
            vectors: &self.vectors,
            sets: self.sets_of[column].iter(),
            covering: &self.covering,
            unless,
            normals: &mut self.normals,
        };
        walk.normals.clear();
        let units: Vec<_> = (0..self.t).map(|place| self.vectors.unit(place)).collect();
        walk.choose(&units, &others);
    }
}

struct Walk<'a> {
    vectors: &'a Vectors,
    sets: std::slice::Iter<'a, usize>,
    covering: &'a [u32],
    unless: u32,
    normals: &'a mut Vec<(usize, Vector)>,
}

impl Walk<'_> {
    /// Chooses more of `points` in every way, until one vector is left of a `basis` of all that is
    /// orthogonal to the chosen ones. Once those are dependent, the basis is all zero.
    fn choose(&mut self, basis: &[Vector], points: &[Vector]) {
        let vectors = self.vectors;
        if let [a, b] = *basis {
            for (&point, &set) in points.iter().zip(&mut self.sets) {
                if self.covering[set] & self.unless == 0 {
                    let normal =
                        vectors.combine(vectors.dot(b, point), a, vectors.dot(a, point), b);
                    self.normals.push((set, normal));
                }
            }
            return;
        }
        for (index, &point) in points[..points.len() + 2 - basis.len()].iter().enumerate() {
            let mut smaller = [Vector::default(); STRENGTH];
            if let Some(pivot) = basis.iter().position(|&b| vectors.dot(b, point) != 0) {
                let scale = vectors.dot(basis[pivot], point);
                smaller[..pivot].copy_from_slice(&basis[..pivot]);
                for (new, &old) in smaller[pivot..].iter_mut().zip(&basis[pivot + 1..]) {
                    *new = vectors.combine(scale, old, vectors.dot(old, point), basis[pivot]);
                }
            }
            self.choose(&smaller[..basis.len() - 1], &points[index + 1..]);
        }
    }
}
