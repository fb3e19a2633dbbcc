//! Covering perfect hash families (Sherwood, Martirosyan and Colbourn, 2006), by local search.
//!
//! A *layer* gives each column a point of a t-dimensional space over a finite field, and stands for
//! one linear array. If every t columns have independent points in some layer, the arrays together
//! cover every tuple. That is a far smaller thing to search for than the rows themselves.

use super::super::sets::next_subset;
use super::super::space::{Space, binomial};
use super::field::{self, Field};
use super::vectors::{Vector, Vectors};
use super::{Array, linear};
use crate::limits::STRENGTH;
use crate::random::Random;

const MAX_SETS: u64 = 500_000;
const MAX_LAYERS: usize = 32;

pub(crate) struct Family {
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
    /// Steps taken so far, in the unit of the search for rows.
    work: u64,
}

/// What a search for families came to.
pub(crate) struct Found {
    /// The rows of the smallest family without a flaw.
    pub(crate) perfect: Option<Array>,
    /// The rows of the best attempt at a layer less.
    #[cfg(feature = "best")]
    pub(crate) closest: Option<Array>,
}

impl Family {
    /// A random family for the largest columns of a space, with as many layers as stay below
    /// `rows`, if that is at least two and takes no more than about `work` to set up.
    pub(in super::super) fn new(
        space: &Space,
        rows: usize,
        work: u64,
        random: &mut Random,
    ) -> Option<Self> {
        let (t, (order, _)) = (space.t, field::order_for(space.size(0)));
        let large = |&column: &usize| space.size(column) * 4 > order * 3;
        let columns = (0..space.columns()).take_while(large).count();
        let layers = rows.saturating_sub(order) / (order.checked_pow(t as u32)? - order).max(1);
        let (layers, count) = (layers.min(MAX_LAYERS), binomial(columns, t));
        let small = order <= field::MAX_ORDER
            && count <= MAX_SETS
            && count * (layers * t) as u64 * 8 <= work;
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
            layers: vec![vec![Vector::default(); columns]; layers],
            sets,
            covering: vec![0; count],
            weights: vec![1; count],
            sets_of,
            uncovered: (0..count).collect(),
            normals: Vec::new(),
            last_change: (0, 0),
            work: 0,
        };
        for layer in 0..family.layers.len() {
            for column in 0..columns {
                let point = family.vectors.point(random.below(family.vectors.points()));
                family.set(layer, column, point);
            }
        }
        Some(family)
    }

    /// Mends the family, and drops a layer whenever it is perfect. `go_on` is told the work so far
    /// and whether the last step was the best yet.
    pub(crate) fn search(
        mut self,
        random: &mut Random,
        go_on: &mut dyn FnMut(u64, bool) -> bool,
    ) -> Found {
        let (mut perfect, mut closest, mut fewest) = (None, None, usize::MAX);
        loop {
            let improved = self.uncovered.len() < fewest;
            if improved {
                (fewest, closest) = (self.uncovered.len(), Some(self.layers.clone()));
            }
            if fewest == 0 {
                (perfect, fewest) = (closest.take(), usize::MAX);
                if self.layers.len() == 2 {
                    break;
                }
                self.drop_layer();
            } else if go_on(self.work, improved) {
                self.advance(random);
            } else {
                break;
            }
        }
        Found {
            perfect: perfect.map(|layers| self.array(&layers)),
            #[cfg(feature = "best")]
            closest: closest.map(|layers| self.array(&layers)),
        }
    }

    /// The rows of some layers. The constant ones are the same in each, and come once.
    fn array(&self, layers: &[Vec<Vector>]) -> Array {
        let mut array = Array::new();
        for (index, layer) in layers.iter().enumerate() {
            let points = layer.iter().map(|&point| self.vectors.coordinates(point));
            let rows = linear(&self.vectors.field, &points.collect());
            let constant = |row: &Vec<usize>| row.iter().all(|&value| value == row[0]);
            array.extend(rows.into_iter().filter(|row| index == 0 || !constant(row)));
        }
        array
    }

    fn drop_layer(&mut self) {
        self.layers.pop();
        for (set, covering) in self.covering.iter_mut().enumerate() {
            *covering &= !(1 << self.layers.len());
            self.uncovered.extend((*covering == 0).then_some(set));
        }
    }

    /// Gives a column of an uncovered set the point, in any layer, that leaves least uncovered.
    fn advance(&mut self, random: &mut Random) {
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
            self.work += (2 * costs.len() + self.normals.len() * (8 + costs.len() / 4)) as u64;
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
        self.work += (50 + self.sets_of[column].len() * self.t + self.normals.len() * 4) as u64;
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
