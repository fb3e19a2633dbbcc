//! Which tuples a suite must hold.

/// How many parameters at a time a suite must combine: `t` of all, and more of some.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strength {
    /// The strength over all parameters. At or above their number, it asks for every valid row.
    pub t: usize,
    /// Sets of parameters with a strength of their own. They may overlap.
    pub groups: Vec<Group>,
}

/// Some parameters, to be combined `t` at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// The strength among these parameters.
    pub t: usize,
    /// Their indexes.
    pub parameters: Vec<usize>,
}

impl From<usize> for Strength {
    fn from(t: usize) -> Self {
        Self {
            t,
            groups: Vec::new(),
        }
    }
}

impl Strength {
    /// What this strength asks of a model with `parameters` parameters: the group of them all,
    /// then each group that asks for more. Every group comes sorted, with no parameter twice and
    /// with `t` at most its size.
    pub fn demands(&self, parameters: usize) -> Vec<Group> {
        let all = Group {
            t: self.t.min(parameters),
            parameters: (0..parameters).collect(),
        };
        let mut demands = vec![all];
        for group in &self.groups {
            let mut parameters = group.parameters.clone();
            parameters.sort_unstable();
            parameters.dedup();
            let t = group.t.min(parameters.len());
            let group = Group { t, parameters };
            if t > demands[0].t && !demands.contains(&group) {
                demands.push(group);
            }
        }
        demands
    }
}

impl Group {
    /// How many tuples the group has if no constraint removes any, given each parameter's number
    /// of values. Stops at `u128::MAX`.
    ///
    /// # Panics
    /// If `sizes` lacks one of its parameters.
    pub fn tuple_count(&self, sizes: &[usize]) -> u128 {
        if self.t > self.parameters.len() {
            return 0;
        }
        let mut by_length = vec![0_u128; self.t + 1];
        by_length[0] = 1;
        for &parameter in &self.parameters {
            for length in (1..=self.t).rev() {
                let extended = by_length[length - 1].saturating_mul(sizes[parameter] as u128);
                by_length[length] = by_length[length].saturating_add(extended);
            }
        }
        by_length[self.t]
    }
}
