//! A model and options, checked and in the form that every algorithm works on.

use super::space::Space;
use super::{GenerateError, Options};
use crate::oracle::{Literal, Oracle};
use crate::random::Random;
use crate::{Group, Model, limits};

/// What to cover. It never changes, so threads can share it.
pub(super) struct Problem {
    /// The highest strength first. The last has every parameter.
    pub(super) spaces: Vec<Space>,
    /// For each parameter, the literals that some valid row holds.
    pub(super) reachable: Vec<Vec<Literal>>,
    /// For each parameter, the weights of those literals, or none if they are all alike.
    pub(super) weights: Vec<Box<[u64]>>,
    /// Whether every row is valid.
    pub(super) unconstrained: bool,
    /// The tuples of all spaces, valid or not.
    pub(super) tuples: u64,
}

/// What an algorithm consults as it goes.
pub(super) struct Context {
    pub(super) oracle: Oracle,
    pub(super) random: Random,
}

impl Context {
    pub(super) fn new(model: &Model, options: &Options) -> Result<Self, GenerateError> {
        Ok(Self {
            oracle: Oracle::new(model, options.max_steps)?.ok_or(GenerateError::NoValidRow)?,
            random: Random::new(options.seed),
        })
    }
}

impl Problem {
    pub(super) fn new(options: &Options, oracle: &mut Oracle) -> Result<Self, GenerateError> {
        let parameters = oracle.literals.parameters();
        let demands = demands(options, parameters)?;
        let mut reachable = vec![Vec::new(); parameters];
        for (parameter, values) in reachable.iter_mut().enumerate() {
            let free = !oracle.constrains(parameter);
            for literal in oracle.literals.of(parameter) {
                if free || oracle.is_feasible(&[literal])? {
                    values.push(literal);
                }
            }
        }
        let sizes: Vec<usize> = reachable.iter().map(Vec::len).collect();
        let (mut spaces, mut tuples) = (Vec::new(), 0_u128);
        for group in demands {
            let count = group.tuple_count(&sizes);
            let space = Space::new(&group, &reachable, oracle.literals.count(), count as u64);
            let free = space.parameters.iter().filter(|&&p| !oracle.constrains(p));
            let rows = (free.take(group.t))
                .fold(1, |rows: u128, &p| rows.saturating_mul(sizes[p] as u128));
            let limit = options.rows_allowed(&oracle.literals);
            if rows > limit as u128 {
                return Err(GenerateError::TooManyRows { rows, limit });
            }
            if group.t < parameters {
                tuples = tuples.saturating_add(count);
            }
            let place = spaces.partition_point(|earlier: &Space| earlier.t >= space.t);
            spaces.insert(place, space);
        }
        if tuples > u128::from(options.max_tuples) {
            let limit = options.max_tuples;
            return Err(GenerateError::TooManyTuples { tuples, limit });
        }
        let weights = |(parameter, values): (usize, &Vec<Literal>)| {
            let (given, first) = (
                options.weights.get(parameter),
                oracle.literals.first[parameter],
            );
            let weight = |literal| Some(u64::from(*given?.get(literal - first)?));
            let weights: Box<[u64]> = values.iter().map(|&l| weight(l).unwrap_or(1)).collect();
            let differ = weights.iter().any(|&weight| weight != weights[0]);
            if differ { weights } else { Box::default() }
        };
        Ok(Self {
            weights: reachable.iter().enumerate().map(weights).collect(),
            unconstrained: !(0..parameters).any(|p| oracle.constrains(p)),
            spaces,
            reachable,
            tuples: tuples as u64,
        })
    }

    /// The space of all parameters.
    pub(super) fn whole(&self) -> &Space {
        &self.spaces[self.spaces.len() - 1]
    }

    /// Whether every valid row is asked for.
    pub(super) fn is_exhaustive(&self) -> bool {
        self.spaces[0].t == self.reachable.len()
    }
}

fn demands(options: &Options, parameters: usize) -> Result<Vec<Group>, GenerateError> {
    let groups = &options.strength.groups;
    let unknown = |group: &Group| group.parameters.iter().any(|&p| p >= parameters);
    if let Some(index) = groups.iter().position(unknown) {
        return Err(GenerateError::BadGroup { index });
    }
    let demands = options.strength.demands(parameters);
    for group in demands.iter().chain(groups.iter().filter(|g| g.t == 0)) {
        let (t, parameters) = (group.t, group.parameters.len());
        if t == 0 || t > limits::STRENGTH && t < parameters {
            return Err(GenerateError::BadStrength { t, parameters });
        }
    }
    Ok(demands)
}
