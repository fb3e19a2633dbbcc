//! The parts of a model: sets of parameters that constraints tie together. Each can be made valid
//! on its own, so a sum keeps its diagram beside a tangle that needs a solver.

use super::fallback::Fallback;
use super::{Draft, Literals};
use crate::condition::Condition;
use crate::solver::TooHard;

pub(crate) struct Parts {
    /// The parameters of each part in ascending order, and the parts in that of their first.
    pub(crate) members: Vec<Vec<usize>>,
    /// Each parameter's part.
    pub(super) of: Box<[usize]>,
    conditions: Vec<Vec<Condition>>,
    fallbacks: Box<[Option<Fallback>]>,
}

impl Parts {
    pub(super) fn new(conditions: &[&Condition], parameters: usize) -> Self {
        let (mut leader, mut firsts) = (Vec::from_iter(0..parameters), Vec::new());
        for condition in conditions {
            let named = condition.parameters();
            for &parameter in &named {
                let (one, other) = (find(&mut leader, named[0]), find(&mut leader, parameter));
                leader[one.max(other)] = one.min(other);
            }
            firsts.push(named.first().copied());
        }
        let (mut members, mut of) = (Vec::<Vec<usize>>::new(), vec![0; parameters]);
        for parameter in 0..parameters {
            if leader[parameter] == parameter {
                of[parameter] = members.len();
                members.push(Vec::new());
            }
            of[parameter] = of[leader[parameter]];
            members[of[parameter]].push(parameter);
        }
        let mut own = vec![Vec::new(); members.len()];
        for (&condition, first) in conditions.iter().zip(firsts) {
            if let Some(first) = first {
                own[of[first]].push(condition.clone());
            }
        }
        Self {
            fallbacks: members.iter().map(|_| None).collect(),
            members,
            of: of.into(),
            conditions: own,
        }
    }

    /// The branches that a search from a change to `parameter` should try.
    pub(super) fn patience(&self, parameter: usize) -> usize {
        Fallback::patience(self.fallbacks[self.of[parameter]].as_ref())
    }

    /// Changes the open cells of a draft so that one part is valid, if that can be done.
    pub(super) fn complete(
        &mut self,
        part: usize,
        draft: &mut Draft,
        literals: &Literals,
        steps: &mut u64,
        max_steps: u64,
    ) -> Result<bool, TooHard> {
        let fallback = match &mut self.fallbacks[part] {
            Some(fallback) => fallback,
            none => {
                let conditions = Vec::from_iter(&self.conditions[part]);
                none.insert(Fallback::new(&conditions, literals, steps, max_steps)?)
            }
        };
        fallback.complete(&self.members[part], draft, literals, steps, max_steps)
    }
}

/// The first parameter of a part so far. `leader` leads from each parameter to an earlier one.
fn find(leader: &mut [usize], mut parameter: usize) -> usize {
    while leader[parameter] != parameter {
        leader[parameter] = leader[leader[parameter]];
        parameter = leader[parameter];
    }
    parameter
}
