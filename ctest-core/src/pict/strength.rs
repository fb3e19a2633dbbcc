//! The [`Strength`] that a file's sub-models ask for.
//!
//! A sub-model above the order of the whole model is one group. One below it takes tuples away,
//! which a group can't, so then every set of parameters that is still to be combined becomes a
//! group of its own.

use std::cmp::Reverse;

use super::{Diagnostic, ModelFile};
use crate::{Group, Strength, limits};

/// The strength asked of a whole model: PICT's `/o`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Pairs, even where the model has too few parameters for any.
    #[default]
    Pairs,
    /// This strength, which the model must have enough parameters for.
    Exactly(usize),
    /// Every valid row, whatever the sub-models say.
    Max,
}

impl Order {
    /// The strength that this is for a model of so many parameters.
    pub fn t(self, parameters: usize) -> usize {
        match self {
            Self::Pairs => parameters.min(2),
            Self::Exactly(t) => t,
            Self::Max => parameters,
        }
    }
}

/// The most parameters of a sub-model that a tuple has to hold.
struct Cap<'a> {
    parameters: &'a [usize],
    most: usize,
}

impl ModelFile {
    /// The tuples that a suite for this file must hold at some order.
    pub fn strength(&self, order: Order) -> Result<Strength, Diagnostic> {
        let count = self.model.parameters().len();
        let t = match order {
            Order::Pairs => order.t(count),
            Order::Exactly(t) => self.checked(t)?,
            Order::Max => return Ok(count.into()),
        };
        let mut strength = Strength::from(t);
        let mut caps = Vec::new();
        for sub_model in &self.sub_models {
            let parameters = &sub_model.parameters;
            let most = sub_model.order.unwrap_or(t);
            if most < t.min(parameters.len()) {
                caps.push(Cap { parameters, most });
                strength.t = strength.t.min(most);
            }
            strength.groups.push(Group {
                t: most,
                parameters: parameters.clone(),
            });
        }
        // As in PICT, sub-models overrule the orders of single parameters.
        let own = |order: &Option<usize>| order.filter(|_| self.sub_models.is_empty());
        let orders = self
            .own_orders
            .iter()
            .map(|o| own(o).unwrap_or(t).min(count));
        let orders: Vec<usize> = orders.collect();
        if !caps.is_empty() || orders.iter().any(|&order| order != t) {
            let lowest = orders.iter().min().copied().unwrap_or(t);
            strength.t = if caps.is_empty() { lowest } else { strength.t };
            let sets = sets_to_combine(&orders, &caps).ok_or_else(|| self.too_many_sets())?;
            strength.groups.extend(sets);
        }
        strength.groups.retain(|group| group.t > strength.t);
        Ok(strength)
    }

    /// PICT refuses an order above the number of things it combines, and a sub-model is one.
    fn checked(&self, t: usize) -> Result<usize, Diagnostic> {
        let mut alone = vec![true; self.parameter_places.len()];
        for &parameter in self.sub_models.iter().flat_map(|s| &s.parameters) {
            alone[parameter] = false;
        }
        let parts = self.sub_models.len() + alone.iter().filter(|&&alone| alone).count();
        if (1..=parts).contains(&t) {
            return Ok(t);
        }
        let (place, what) = match self.sub_models.first() {
            Some(first) => (first.place, "sub-models and parameters outside them"),
            None => (self.parameter_places[parts - 1], "parameters"),
        };
        Err(place.says(format!(
            "strength {t} is not between 1 and {parts}, the number of {what}; \
             strength `max` gives every valid row"
        )))
    }

    fn too_many_sets(&self) -> Diagnostic {
        let ordered = self.sub_models.iter().find(|s| s.order.is_some());
        let own = self.own_orders.iter().position(Option::is_some);
        let place = ordered.map_or(self.parameter_places[own.unwrap_or(0)], |s| s.place);
        place.says(format!(
            "these orders make more than the limit of {} sets of parameters to combine: \
             give none below the strength of the whole model, and none to a single parameter",
            limits::PARAMETER_SETS
        ))
    }
}

/// Each set of parameters that is as large as the highest order in it, or as the caps allow.
fn sets_to_combine(orders: &[usize], caps: &[Cap]) -> Option<Vec<Group>> {
    let mut caps_on = vec![Vec::new(); orders.len()];
    for cap in caps {
        cap.parameters.iter().for_each(|&p| caps_on[p].push(cap));
    }
    let standing = |&p: &usize| (Reverse(orders[p]), caps_on[p].is_empty());
    let mut ranked: Vec<usize> = (0..orders.len()).collect();
    ranked.sort_by_key(standing);
    // The uncapped parameters of the lowest order need only one group among themselves.
    let lowest = orders[ranked[ranked.len() - 1]];
    let special = ranked.partition_point(|p| standing(p) != (Reverse(lowest), true));
    let has_room = |set: &[usize], parameter: usize| {
        caps_on[parameter].iter().all(|cap: &&Cap| {
            let inside = |p: &&usize| cap.parameters.binary_search(p).is_ok();
            set.iter().filter(inside).count() < cap.most
        })
    };
    let mut sets = vec![Group {
        t: lowest,
        parameters: ranked[special..].to_vec(),
    }];
    // Fewer than that lie inside the larger sets that follow.
    sets.retain(|group| group.parameters.len() >= lowest);
    // Each set, with the rank from which it may grow.
    let leads = (1..).zip(&ranked[..special]);
    let mut open: Vec<(Vec<usize>, usize)> = leads.map(|(next, &p)| (vec![p], next)).collect();
    let mut visited = 0;
    while let Some((mut set, from)) = open.pop() {
        visited += 1;
        if visited + open.len() > limits::PARAMETER_SETS {
            return None;
        }
        let may_join = |parameter: &usize| !set.contains(parameter) && has_room(&set, *parameter);
        if set.len() < orders[set[0]] && ranked.iter().any(may_join) {
            for rank in (from..ranked.len()).filter(|&rank| may_join(&ranked[rank])) {
                open.push(([&set[..], &[ranked[rank]]].concat(), rank + 1));
            }
        } else {
            set.sort_unstable();
            sets.push(Group {
                t: set.len(),
                parameters: set,
            });
        }
    }
    sets.sort_by(|a, b| a.parameters.cmp(&b.parameters));
    Some(sets)
}
