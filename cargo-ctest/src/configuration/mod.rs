//! Gates and defaults from `[workspace.metadata.ctest]` and `[package.metadata.ctest]`.

mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use cargo_metadata::{Metadata, Package};
use ctest_core::label;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cargo::sources;
use crate::percent::TwayThreshold;
use table::ForTest;
pub use table::{Features, Table, hint};

/// The name of the test that `cargo ctest features` reports for any package.
pub const FEATURES: &str = "features";

/// The tables as they were written. A report carries them, so its gates need no checkout.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Written {
    /// `null` where there is no table.
    pub workspace: Value,
    /// For each selected package.
    pub packages: BTreeMap<String, Value>,
}

/// The tables of a workspace and of its selected packages.
#[derive(Default)]
pub struct Configuration {
    pub written: Written,
    pub workspace: Table,
    pub packages: BTreeMap<String, Table>,
}

impl Configuration {
    pub fn read(metadata: &Metadata, selected: &[&Package]) -> Result<Self> {
        let table =
            |package: &&Package| (package.name.to_string(), package.metadata["ctest"].clone());
        let written = Written {
            workspace: metadata.workspace_metadata["ctest"].clone(),
            packages: selected.iter().map(table).collect(),
        };
        Self::parse(written, |name| {
            match selected.iter().find(|it| Some(it.name.as_str()) == name) {
                Some(package) => package.manifest_path.clone().into(),
                None => metadata.workspace_root.join("Cargo.toml").into(),
            }
        })
    }

    /// `manifest` gives the file of a package, or that of the workspace.
    pub fn parse(written: Written, manifest: impl Fn(Option<&str>) -> PathBuf) -> Result<Self> {
        let mut packages = BTreeMap::new();
        for (name, table) in &written.packages {
            let table = Table::parse(table, &manifest(Some(name)), "package")?;
            packages.insert(name.clone(), table);
        }
        Ok(Self {
            workspace: Table::parse(&written.workspace, &manifest(None), "workspace")?,
            packages,
            written,
        })
    }

    /// The tables that speak for a package, the strongest first.
    fn tables(&self, package: &str) -> impl Iterator<Item = &Table> + Clone {
        self.packages
            .get(package)
            .into_iter()
            .chain([&self.workspace])
    }

    /// The same for a test. An override beats whatever is said of all tests.
    fn for_test(&self, package: &str, test: &str) -> impl Iterator<Item = &ForTest> {
        let tables = self.tables(package);
        let overrides = tables
            .clone()
            .filter_map(move |table| table.tests.get(test));
        overrides.chain(tables.map(|table| &table.all_tests))
    }

    pub fn tway(&self, package: &str, test: &str) -> &[TwayThreshold] {
        let found = (self.for_test(package, test)).find_map(|it| it.fail_under_tway.as_deref());
        found.unwrap_or_default()
    }

    pub fn timeout(&self, package: &str, test: &str) -> Option<Duration> {
        self.for_test(package, test).find_map(|it| it.timeout)
    }

    pub fn strength(&self, package: &str, test: &str) -> Option<NonZeroUsize> {
        self.for_test(package, test).find_map(|it| it.strength)
    }

    pub fn no_follow_ups(&self, package: &str, test: &str) -> bool {
        self.for_test(package, test).find_map(|it| it.no_follow_ups) == Some(true)
    }

    /// What a package says to `cargo ctest features`. Of what is said of tests, only an override
    /// that means no annotated function applies, since a build is nothing like a case.
    pub fn features(&self, package: &Package) -> Result<Features> {
        let mut features = self.packages[package.name.as_str()].features.clone();
        let overrides = (self.tables(&package.name)).filter_map(|table| table.tests.get(FEATURES));
        if overrides.clone().next().is_some() && sources::count_tests(&[package], FEATURES)? == 0 {
            let strength = overrides.clone().find_map(|it| it.strength);
            features.strength = strength.map(usize::from).or(features.strength);
            features.timeout = overrides.clone().find_map(|it| it.timeout);
            features.no_follow_ups =
                overrides.clone().find_map(|it| it.no_follow_ups) == Some(true);
        }
        Ok(features)
    }

    pub fn ordinary_tests(&self, package: &str) -> bool {
        self.tables(package).find_map(|table| table.ordinary_tests) == Some(true)
    }

    /// The fewest that a selected package allows.
    pub fn test_threads(&self) -> Option<NonZeroUsize> {
        self.each(|table| table.test_threads).flatten().min()
    }

    /// Whether every selected package has this switch on.
    pub fn all(&self, switch: impl Fn(&Table) -> Option<bool>) -> bool {
        self.each(switch).all(|on| on == Some(true))
    }

    /// Where the report of one of [`table::OUTPUTS`] goes. No package can speak for several.
    pub fn output(&self, key: &str) -> Option<PathBuf> {
        let only = self.packages.values().filter(|_| self.packages.len() == 1);
        (only.chain([&self.workspace])).find_map(|table| table.outputs.get(key).cloned())
    }

    pub fn forget_outputs(&mut self) {
        for table in self.packages.values_mut().chain([&mut self.workspace]) {
            table.outputs.clear();
        }
    }

    /// A setting's value for each selected package.
    fn each<T>(&self, get: impl Fn(&Table) -> Option<T>) -> impl Iterator<Item = Option<T>> {
        (self.packages.keys()).map(move |package| self.tables(package).find_map(&get))
    }

    /// Fails on an override that names no test. `built` has the package and name of each test in
    /// the build, which may lack some that the sources hold.
    pub fn check_overrides(&self, metadata: &Metadata, built: &[(&str, &str)]) -> Result<()> {
        let of_packages = self
            .packages
            .iter()
            .map(|(name, table)| (Some(name), table));
        for (package, table) in of_packages.chain([(None, &self.workspace)]) {
            let is_within = |name: &str| package.is_none_or(|package| package == name);
            let names = built.iter().filter(|(package, _)| is_within(package));
            let names: BTreeSet<&str> = names.map(|(_, name)| *name).collect();
            let is_unbuilt = |name: &&String| *name != FEATURES && !names.contains(name.as_str());
            for name in table.tests.keys().filter(is_unbuilt) {
                let mut members = metadata.workspace_packages();
                members.retain(|member| is_within(&member.name));
                let namesakes = (names.iter())
                    .filter(|other| other.rsplit("::").next() == name.rsplit("::").next());
                if sources::count_tests(&members, name)? <= namesakes.count() {
                    let (place, name) = (&table.place, label::write(name));
                    let hint = hint(&name, names.iter().copied());
                    bail!("{place}: `tests.{name}` names no combinatorial test{hint}");
                }
            }
        }
        Ok(())
    }
}
