//! Which parameters the constraints tie together. Clusters can be judged apart.

use super::evaluate::Evaluator;
use super::values::Values;
use crate::{Cell, Constraint};

/// Constraints are known by their place in `constraints`.
pub(super) struct Clusters<'a> {
    pub constraints: Vec<&'a Constraint>,
    /// The parameters that each constraint speaks of.
    pub scopes: Vec<Vec<usize>>,
    /// For each parameter, the constraints that speak of it.
    speaking_of: Vec<Vec<usize>>,
    /// For each parameter, the values that constraints on it alone allow.
    pub domains: Vec<Values>,
    /// The cluster of each parameter that some constraint ties to another.
    pub of: Vec<Option<usize>>,
    pub all: Vec<Cluster>,
}

#[derive(Default)]
pub(super) struct Cluster {
    pub parameters: Vec<usize>,
    pub constraints: Vec<usize>,
}

impl<'a> Clusters<'a> {
    pub fn new(sizes: &[usize], constraints: Vec<&'a Constraint>) -> Self {
        let scopes = Vec::from_iter(constraints.iter().map(|c| c.condition.parameters()));
        let mut speaking_of = vec![Vec::new(); sizes.len()];
        let mut domains = Vec::from_iter(sizes.iter().map(|&size| Values::all(size)));
        let mut evaluator = Evaluator::default();
        for (index, scope) in scopes.iter().enumerate() {
            scope.iter().for_each(|&p| speaking_of[p].push(index));
            if let [parameter] = scope[..] {
                for (place, word) in domains[parameter].words.iter_mut().enumerate() {
                    *word &=
                        evaluator.on_values(&constraints[index].condition, &[], parameter, place);
                }
            }
        }
        let (mut of, mut all) = (vec![None; sizes.len()], Vec::new());
        let mut placed = vec![false; constraints.len()];
        for (first, scope) in scopes.iter().enumerate() {
            if placed[first] || scope.len() < 2 {
                continue;
            }
            let (mut cluster, mut pending) = (Cluster::default(), vec![first]);
            while let Some(index) = pending.pop() {
                if std::mem::replace(&mut placed[index], true) {
                    continue;
                }
                cluster.constraints.push(index);
                for &parameter in &scopes[index] {
                    if of[parameter].replace(all.len()).is_none() {
                        cluster.parameters.push(parameter);
                        pending.extend(&speaking_of[parameter]);
                    }
                }
            }
            all.push(cluster);
        }
        Self {
            constraints,
            scopes,
            speaking_of,
            domains,
            of,
            all,
        }
    }

    /// Keeps those `values` of `parameter` with which `row` may obey the constraints that speak of
    /// it, or of the parameters of `also`.
    pub fn narrow(
        &self,
        evaluator: &mut Evaluator,
        row: &[usize],
        also: &[Cell],
        parameter: usize,
        values: &mut Values,
    ) {
        for (place, word) in values.words.iter_mut().enumerate() {
            // Its own constraints come first, as the likeliest to leave no value.
            let parameters = [parameter]
                .into_iter()
                .chain(also.iter().map(|cell| cell.parameter));
            for &index in parameters.flat_map(|p| &self.speaking_of[p]) {
                if *word == 0 {
                    break;
                }
                *word &=
                    evaluator.on_values(&self.constraints[index].condition, row, parameter, place);
            }
        }
    }
}
