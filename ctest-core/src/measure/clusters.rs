//! Which parameters the constraints tie together. Clusters can be judged apart.

use crate::Constraint;

/// Constraints are known by their place in `constraints`.
pub(super) struct Clusters<'a> {
    pub constraints: Vec<&'a Constraint>,
    /// The parameters that each constraint speaks of.
    pub scopes: Vec<Vec<usize>>,
    /// For each parameter, the constraints that speak of it.
    pub speaking_of: Vec<Vec<usize>>,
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
    pub fn new(parameters: usize, constraints: Vec<&'a Constraint>) -> Self {
        let scopes = Vec::from_iter(constraints.iter().map(|c| c.condition.parameters()));
        let mut speaking_of = vec![Vec::new(); parameters];
        for (index, scope) in scopes.iter().enumerate() {
            scope.iter().for_each(|&p| speaking_of[p].push(index));
        }
        let (mut of, mut all) = (vec![None; parameters], Vec::new());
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
            of,
            all,
        }
    }
}
