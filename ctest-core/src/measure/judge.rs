//! Decides whether a tuple is valid. A yes rests on a row that obeys the constraints, and a no on
//! varisat.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::holders::Holders;
use crate::sat::{Completer, Completion, TooHard, Varisat};
use crate::{Cell, Constraint, Model, Row, Tuple};

pub(super) struct Judge<'a> {
    model: &'a Model,
    /// For each parameter, its cluster and the constraints that speak of it.
    cluster_of: Vec<Option<usize>>,
    speaking_of: Vec<Vec<&'a Constraint>>,
    clusters: Vec<Cluster<'a>>,
    /// Tuples known to be invalid, under their last cell's parameter and value.
    conflicts: Vec<Vec<Vec<Tuple>>>,
    /// A valid row, which wanders so that each new witness holds many new tuples. It is `None`
    /// until first needed, and `Some(None)` if there is no valid row.
    witness: Option<Option<Row>>,
    random: Xoshiro256PlusPlus,
    part: Tuple,
}

/// Parameters that constraints tie together. Clusters can be judged apart.
struct Cluster<'a> {
    parameters: Vec<usize>,
    constraints: Vec<&'a Constraint>,
    witnesses: Holders,
    completer: Option<Completer<Varisat>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let count = model.parameters().len();
        let constraints = model.constraints();
        let scopes: Vec<_> = constraints
            .iter()
            .map(|c| c.condition.parameters())
            .collect();
        let mut indexes = vec![Vec::new(); count];
        for (index, scope) in scopes.iter().enumerate() {
            for &parameter in scope {
                indexes[parameter].push(index);
            }
        }
        let mut cluster_of = vec![None; count];
        let mut placed = vec![false; constraints.len()];
        let mut clusters = Vec::new();
        for (first, scope) in scopes.iter().enumerate() {
            if placed[first] || scope.is_empty() {
                continue;
            }
            let mut cluster = Cluster {
                parameters: Vec::new(),
                constraints: Vec::new(),
                witnesses: Holders::new(model),
                completer: None,
            };
            let mut pending = vec![first];
            while let Some(index) = pending.pop() {
                if std::mem::replace(&mut placed[index], true) {
                    continue;
                }
                cluster.constraints.push(&constraints[index]);
                for &parameter in &scopes[index] {
                    if cluster_of[parameter].replace(clusters.len()).is_none() {
                        cluster.parameters.push(parameter);
                        pending.extend(&indexes[parameter]);
                    }
                }
            }
            clusters.push(cluster);
        }
        let resolve = |indexes: &Vec<usize>| indexes.iter().map(|&i| &constraints[i]).collect();
        Self {
            model,
            cluster_of,
            speaking_of: indexes.iter().map(resolve).collect(),
            clusters,
            conflicts: (0..count)
                .map(|p| vec![Vec::new(); model.size(p)])
                .collect(),
            witness: None,
            random: Xoshiro256PlusPlus::seed_from_u64(0),
            part: Tuple::new(),
        }
    }

    /// Whether some valid row holds `tuple`.
    pub(super) fn allows(&mut self, tuple: &[Cell]) -> Result<bool, TooHard> {
        if self.witness.is_none() {
            let mut completer = Completer::<Varisat>::new(self.model, self.model.constraints());
            self.witness = Some(match completer.complete(&[])? {
                Completion::Row(row) => Some(row),
                Completion::Conflict(_) => None,
            });
        }
        for length in 1..=tuple.len() {
            if !self.allows_last(&tuple[..length])? {
                return Ok(false);
            }
        }
        Ok(matches!(self.witness, Some(Some(_))))
    }

    /// The same, once [`Self::allows`] has been called and the rest of the tuple is known to be
    /// valid.
    pub(super) fn allows_last(&mut self, tuple: &[Cell]) -> Result<bool, TooHard> {
        let last = tuple[tuple.len() - 1];
        let Some(index) = self.cluster_of[last.parameter] else {
            return Ok(true);
        };
        let Some(Some(witness)) = &mut self.witness else {
            return Ok(false);
        };
        let (part, cluster) = (&mut self.part, &mut self.clusters[index]);
        part.clear();
        part.extend(
            tuple
                .iter()
                .filter(|cell| self.cluster_of[cell.parameter] == Some(index)),
        );
        // With the rest valid, any conflict takes in the last cell.
        let conflicts = &mut self.conflicts[last.parameter][last.value];
        if cluster.witnesses.hold(part) {
            return Ok(true);
        } else if conflicts
            .iter()
            .any(|known| known.iter().all(|cell| part.contains(cell)))
        {
            return Ok(false);
        }

        let speaking_of = &self.speaking_of;
        let try_cell = |row: &mut Row, cell: Cell| {
            let before = std::mem::replace(&mut row[cell.parameter], cell.value);
            let mut constraints = speaking_of[cell.parameter].iter();
            let fits = before == cell.value || constraints.all(|c| c.condition.holds(row));
            if !fits {
                row[cell.parameter] = before;
            }
            fits
        };
        if !part.iter().all(|&cell| try_cell(witness, cell)) {
            let completer = cluster.completer.get_or_insert_with(|| {
                Completer::new(self.model, cluster.constraints.iter().copied())
            });
            match completer.complete(part)? {
                Completion::Row(row) => {
                    cluster.parameters.iter().for_each(|&p| witness[p] = row[p])
                }
                Completion::Conflict(conflict) => {
                    conflicts.push(conflict);
                    return Ok(false);
                }
            }
        }
        for &parameter in &cluster.parameters {
            if part.iter().all(|cell| cell.parameter != parameter) {
                let value = self.random.random_range(0..self.model.size(parameter));
                try_cell(witness, Cell { parameter, value });
            }
        }
        let cell = |&parameter: &usize| Cell {
            parameter,
            value: witness[parameter],
        };
        cluster.witnesses.add(cluster.parameters.iter().map(cell));
        Ok(true)
    }
}
