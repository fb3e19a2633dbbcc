//! Which features of a package turn which others on.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use cargo_metadata::Package;

/// Features are known by their place in `names`.
pub struct Graph {
    /// In alphabetical order, with the implicit features of optional dependencies.
    pub names: Vec<String>,
    /// For each feature, those that it names itself.
    pub enables: Vec<BTreeSet<usize>>,
    /// For each feature, whether it changes how some dependency is built.
    pub touches_dependency: Vec<bool>,
}

impl Graph {
    /// `resolve` tells what cargo turns on for one feature. It is asked only about optional
    /// dependencies for some platforms, where the answer depends on the target and the resolver.
    pub fn of(
        package: &Package,
        mut resolve: impl FnMut(&str) -> Result<BTreeSet<String>>,
    ) -> Result<Self> {
        let mut is_everywhere: HashMap<&str, bool> = HashMap::new();
        for dependency in package.dependencies.iter().filter(|it| it.optional) {
            let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
            *is_everywhere.entry(name).or_default() |= dependency.target.is_none();
        }
        let count = package.features.len();
        let mut graph = Self {
            names: package.features.keys().cloned().collect(),
            enables: vec![BTreeSet::new(); count],
            touches_dependency: vec![false; count],
        };
        let mut doubtful = Vec::new();
        for (feature, entries) in package.features.values().enumerate() {
            for entry in entries {
                graph.touches_dependency[feature] |= entry.contains(['/', ':']);
                // Neither `dep:name` nor the `name?` of `name?/feature` is a feature's name.
                let name = entry.split('/').next().unwrap_or(entry);
                let Some(other) = graph.index(name).filter(|&other| other != feature) else {
                    continue;
                };
                match (name == entry, is_everywhere.get(name)) {
                    (true, _) | (_, Some(true)) => _ = graph.enables[feature].insert(other),
                    (_, Some(false)) => doubtful.push((feature, other)),
                    (_, None) => {}
                }
            }
        }
        let mut is_present = HashMap::new();
        for (feature, other) in doubtful {
            if graph.closure([feature])[other] {
                continue;
            }
            let present = match is_present.get(&other) {
                Some(&known) => known,
                None => resolve(&graph.names[feature])?.contains(&graph.names[other]),
            };
            is_present.insert(other, present);
            graph.enables[feature].extend(present.then_some(other));
        }
        Ok(graph)
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.names.binary_search_by(|it| it.as_str().cmp(name)).ok()
    }

    /// For each feature, whether it is on once these are.
    fn closure(&self, features: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut on = vec![false; self.names.len()];
        let mut waiting = Vec::from_iter(features);
        while let Some(feature) = waiting.pop() {
            if !std::mem::replace(&mut on[feature], true) {
                waiting.extend(&self.enables[feature]);
            }
        }
        on
    }
}
