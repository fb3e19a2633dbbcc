//! Reads one `metadata.ctest` table. Its keys and values are spelt as the flags are.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use ctest_core::label;
use serde_json::{Map, Value};

use crate::cli;
use crate::percent::{Threshold, TwayThreshold};

/// The keys that a single test may have too.
const FOR_TEST: &[&str] = &["fail-under-tway", "timeout", "t", "no-follow-ups"];

const FOR_RUN: &[&str] = &[
    "fail-under-branches",
    "fail-under-regions",
    "test-threads",
    "no-coverage",
    "no-llvm-cov",
    "ordinary-tests",
    "tests",
    "features",
];

/// The keys that name a file to write.
pub const OUTPUTS: &[&str] = &["json", "junit", "lcov", "markdown", "html"];

#[derive(Default)]
pub struct Table {
    /// Its file and its heading, for errors.
    pub(super) place: String,
    pub(super) all_tests: ForTest,
    /// By the function's path without the crate.
    pub(super) tests: BTreeMap<String, ForTest>,
    pub(super) test_threads: Option<NonZeroUsize>,
    pub(super) ordinary_tests: Option<bool>,
    pub(super) outputs: BTreeMap<String, PathBuf>,
    pub fail_under_branches: Option<Threshold>,
    pub fail_under_regions: Option<Threshold>,
    pub no_coverage: Option<bool>,
    pub no_llvm_cov: Option<bool>,
    pub features: Features,
}

/// What a package says to `cargo ctest features`.
#[derive(Clone, Default)]
pub struct Features {
    pub strength: Option<usize>,
    pub timeout: Option<Duration>,
    pub no_follow_ups: bool,
    pub exclude: Vec<String>,
    pub pin: Vec<String>,
    pub constraints: Vec<String>,
}

#[derive(Default)]
pub(super) struct ForTest {
    pub(super) fail_under_tway: Option<Vec<TwayThreshold>>,
    pub(super) timeout: Option<Duration>,
    pub(super) strength: Option<NonZeroUsize>,
    pub(super) no_follow_ups: Option<bool>,
}

impl Table {
    /// `owner` is `package` or `workspace`.
    pub(super) fn parse(written: &Value, manifest: &Path, owner: &str) -> Result<Self> {
        let place = format!("{}: [{owner}.metadata.ctest]", manifest.display());
        let mut table = Self::default();
        if owner == "workspace" && written.get("features").is_some() {
            bail!("{place}: `features` belongs in the metadata of each package");
        }
        if !written.is_null() {
            let keys = [FOR_TEST, FOR_RUN, OUTPUTS].concat();
            each_entry(written, &keys, |key, value| table.set(key, value, manifest))
                .context(place.clone())?;
        }
        Ok(Self { place, ..table })
    }

    fn set(&mut self, key: &str, value: &Value, manifest: &Path) -> Result<()> {
        match key {
            "fail-under-branches" => self.fail_under_branches = Some(parse(value)?),
            "fail-under-regions" => self.fail_under_regions = Some(parse(value)?),
            "test-threads" => self.test_threads = Some(positive(value)?),
            "no-coverage" => self.no_coverage = Some(switch(value)?),
            "no-llvm-cov" => self.no_llvm_cov = Some(switch(value)?),
            "ordinary-tests" => self.ordinary_tests = Some(switch(value)?),
            "features" => {
                let keys = ["t", "exclude", "pin", "constraints"];
                each_entry(value, &keys, |key, value| self.features.set(key, value))?;
            }
            "tests" => {
                for (name, written) in entries(value)? {
                    let test = self.tests.entry(name.clone()).or_default();
                    each_entry(written, FOR_TEST, |key, value| test.set(key, value))
                        .with_context(|| format!("`{}`", label::write(name)))?;
                }
            }
            _ if OUTPUTS.contains(&key) => {
                let path = value.as_str().context("expected a path")?;
                let folder = manifest.parent().unwrap_or(manifest);
                self.outputs.insert(key.to_owned(), folder.join(path));
            }
            _ => self.all_tests.set(key, value)?,
        }
        Ok(())
    }
}

impl ForTest {
    fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        match key {
            "timeout" => {
                self.timeout = Some(cli::duration(&text(value)).map_err(|why| anyhow!(why))?)
            }
            "t" => self.strength = Some(positive(value)?),
            "no-follow-ups" => self.no_follow_ups = Some(switch(value)?),
            _ => self.fail_under_tway = Some(one_or_more(value).map(parse).collect::<Result<_>>()?),
        }
        Ok(())
    }
}

impl Features {
    fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        let texts = || {
            let texts = one_or_more(value).map(|it| it.as_str().map(str::to_owned));
            (texts.collect::<Option<_>>()).context("expected a string, or a list of strings")
        };
        match key {
            "exclude" => self.exclude = texts()?,
            "pin" => self.pin = texts()?,
            "constraints" => self.constraints = texts()?,
            _ => self.strength = Some(positive(value)?.get()),
        }
        Ok(())
    }
}

fn positive(value: &Value) -> Result<NonZeroUsize> {
    parse(value).ok().context("expected a number of 1 or more")
}

fn one_or_more(value: &Value) -> impl Iterator<Item = &Value> {
    (value.as_array())
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
}

/// Hands each entry of a table to `set`, if its key is one of `keys`.
fn each_entry(
    table: &Value,
    keys: &[&str],
    mut set: impl FnMut(&str, &Value) -> Result<()>,
) -> Result<()> {
    for (key, value) in entries(table)? {
        if !keys.contains(&key.as_str()) {
            let hint = hint(key, keys.iter().copied());
            bail!("unknown key `{}`{hint}", label::write(key));
        }
        set(key, value).with_context(|| format!("`{key}`"))?;
    }
    Ok(())
}

fn entries(table: &Value) -> Result<&Map<String, Value>> {
    table.as_object().context("expected a table")
}

fn switch(value: &Value) -> Result<bool> {
    value.as_bool().context("expected `true` or `false`")
}

fn text(value: &Value) -> String {
    (value.as_str()).map_or_else(|| value.to_string(), str::to_owned)
}

fn parse<T: FromStr<Err: Display>>(value: &Value) -> Result<T> {
    text(value)
        .parse()
        .map_err(|why| anyhow!("{why}, not {value}"))
}

/// Words that point from a wrong name to the nearest real one.
pub fn hint<'a>(wrong: &str, real: impl Iterator<Item = &'a str>) -> String {
    // A test is often named without its module.
    let distance = |name: &str| strsim::damerau_levenshtein(wrong, name);
    let nearest = real.min_by_key(|name| (!name.ends_with(wrong), distance(name)));
    nearest.map_or(String::new(), |name| format!("; the nearest is `{name}`"))
}
