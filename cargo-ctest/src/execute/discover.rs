//! Asks test binaries for their combinatorial tests, without running a body.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ctest_core::protocol::{self, Description};

use super::asking::Asking;
use super::process::{End, Keep, most_at_once};
use super::records::{Event, OtherVersion, Record};
use super::{Failure, in_parallel};
use crate::cargo::Binary;
use crate::exit::Exit;
use crate::{interrupt, platform, terminal};

/// Not the cases' time-out, which may be too short for a large binary to start.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Tests to ask in one process, which keeps its command line short enough for Windows.
const BATCH: usize = 150;

/// One annotated function in one binary.
#[derive(Clone)]
pub struct Test<'a> {
    pub binary: &'a Binary,
    /// The function's path without the crate.
    pub name: String,
    /// `file:line` of the attribute.
    pub place: String,
    pub hash: String,
    /// With the drawn numbers of its cases as further values, so that its rows name them.
    pub description: Description,
    /// As it was compiled. Tuples are counted over the values of this one.
    pub declared: Description,
    /// For each row, the name that libtest knows its case by.
    pub cases: Vec<String>,
    /// How many of the cases the binary has. Any after those were added for this run.
    pub compiled: usize,
}

impl Test<'_> {
    /// Tells it from the other tests of a run.
    pub fn key(&self) -> String {
        format!("{:?} {}", self.binary.artifact.executable, self.name)
    }

    /// Tells the fault of `failure` from all others of the run.
    pub fn fault_key(&self, failure: &Failure) -> String {
        format!("{} {:?} {}", self.key(), failure.kind, failure.location)
    }
}

/// The tests of all the binaries, those of each in the order of their names.
pub fn discover(binaries: &[Binary]) -> Result<Vec<Test<'_>>> {
    let mut found: Vec<_> = binaries.iter().map(|_| Vec::new()).collect();
    let jobs = binaries.iter().zip(&mut found).collect();
    let threads = most_at_once(platform::cores());
    in_parallel(jobs, threads, |(binary, tests)| {
        let source = &binary.artifact.target.src_path;
        *tests = tests_of(binary).with_context(|| format!("can't read the tests of `{source}`"))?;
        Ok(())
    })?;
    interrupt::check()?;
    Ok(found.into_iter().flatten().collect())
}

/// The names of a binary's tests, of every kind, under these flags of libtest.
pub(super) fn listed(binary: &Binary, flags: &[&str]) -> Result<Vec<String>> {
    let mut asking = Asking::new(binary, &[&["--list", "--format=terse"], flags].concat())?;
    asking.keep = Keep::All;
    let (listing, _) = asking.run(TIMEOUT)?;
    interrupt::check()?;
    if !matches!(listing.end, End::Exited(status) if status.success()) {
        let output = terminal::quote(listing.tail(), "  ");
        let message = format!("its binary {}\n{output}", listing.end.describe());
        return Err(Exit::BuildFailed.error(message.trim_end()));
    }
    let names = listing
        .output
        .lines()
        .filter_map(|line| line.strip_suffix(": test"));
    Ok(names.map(str::to_owned).collect())
}

/// The two parts of a test's name, if it is a case of ours.
pub(super) fn module_and_case(name: &str) -> Option<(&str, &str)> {
    (name.rsplit_once("::")).filter(|(_, case)| protocol::is_case_name(case))
}

fn tests_of(binary: &Binary) -> Result<Vec<Test<'_>>> {
    let names = listed(binary, &[])?;
    let mut modules: BTreeMap<&str, HashSet<&str>> = BTreeMap::new();
    for (module, case) in names.iter().filter_map(|name| module_and_case(name)) {
        modules.entry(module).or_default().insert(case);
    }
    let modules: Vec<_> = modules.iter().collect();
    let mut tests = Vec::new();
    for batch in modules.chunks(BATCH) {
        let mut asking = Asking::new(
            binary,
            &["--include-ignored", "--test-threads=1", "--exact"],
        )?;
        let command = &mut asking.command;
        command
            .env(protocol::DESCRIBE_VARIABLE, "1")
            .env("RUST_BACKTRACE", "0");
        for (module, cases) in batch {
            command.args(cases.iter().min().map(|case| format!("{module}::{case}")));
        }
        let (_, records) = asking.run(TIMEOUT)?;
        interrupt::check()?;
        for &(module, cases) in batch {
            tests.push(described(binary, module, cases, &records)?);
        }
    }
    Ok(tests)
}

fn described<'a>(
    binary: &'a Binary,
    module: &str,
    listed: &HashSet<&str>,
    records: &[Record],
) -> Result<Test<'a>> {
    let plain = module.replace("r#", "");
    let answer = records.iter().find_map(|record| match &record.event {
        Event::Described { place, description } if record.module.replace("r#", "") == plain => {
            Some((&record.hash, place, description))
        }
        _ => None,
    });
    let Some((hash, place, text)) = answer else {
        bail!("`{module}` did not describe itself");
    };
    let declared: Description = text.parse().with_context(OtherVersion::default)?;
    let description = declared.with_points(&declared.points());
    let names = protocol::case_names(&description.design, &description.rows);
    let all_listed = names.len() == listed.len() && names.iter().all(|n| listed.contains(&n[..]));
    ensure!(all_listed, OtherVersion::default());
    let parent = &plain[..plain.rfind("::").map_or(0, |at| at + 2)];
    Ok(Test {
        binary,
        name: format!("{parent}{}", description.name),
        place: place.clone(),
        hash: hash.clone(),
        cases: names
            .iter()
            .map(|name| format!("{module}::{name}"))
            .collect(),
        compiled: names.len(),
        description,
        declared,
    })
}
