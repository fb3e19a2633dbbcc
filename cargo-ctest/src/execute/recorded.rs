//! The outcomes that cases recorded under another runner, such as nextest.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ctest_core::protocol::{self, Description};

use super::outcome::{self, Attempt, Subject};
use super::process::Finished;
use super::records::{self, Event, Record};
use super::{Outcome, Verdict};

/// Every time that a case was started, by the module of its test and that test's place.
#[derive(Default)]
pub struct Recorded {
    records: Vec<Record>,
    starts: BTreeMap<(String, String), Vec<Start>>,
    taken: HashSet<(String, String)>,
}

struct Start {
    folder: PathBuf,
    row: String,
    /// The records up to the end of the case, or its first alone if it never ended.
    records: RangeInclusive<usize>,
}

impl Recorded {
    /// Adds the records in `folder` and below it.
    pub fn read(&mut self, folder: &Path) -> Result<()> {
        let context = || format!("can't read the records in `{}`", folder.display());
        let first = self.records.len();
        (self.records).extend(records::read(folder).with_context(context)?);
        // From the last, so that an end is known before its start.
        let mut ends = HashMap::new();
        for (index, record) in self.records.iter().enumerate().skip(first).rev() {
            let module = format!("{}::{}", record.crate_name, record.module).replace("r#", "");
            match &record.event {
                Event::Ended { row, .. } => _ = ends.insert((module, row), index),
                Event::Started { row, place } => {
                    let end = ends.remove(&(module.clone(), row)).unwrap_or(index);
                    let starts = self.starts.entry((module, place.clone())).or_default();
                    starts.push(Start {
                        folder: folder.to_owned(),
                        row: row.clone(),
                        records: index..=end,
                    });
                }
                _ => {}
            }
        }
        for entry in fs::read_dir(folder).with_context(context)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                self.read(&entry.path())?;
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// Takes the verdict of each attempt at a case of one test, with the index of the case.
    /// `module` starts with the crate, and `declared` is the test as it was compiled.
    pub fn take(
        &mut self,
        module: &str,
        place: &str,
        hash: &str,
        declared: &Description,
    ) -> Result<Vec<(usize, Verdict)>> {
        let key = (module.replace("r#", ""), place.to_owned());
        let Some(starts) = self.starts.remove(&key) else {
            // A library and a binary of one name may both include a file.
            ensure!(
                !self.taken.contains(&key),
                "records can't tell apart the tests `{module}` of two targets: use --shard"
            );
            return Ok(Vec::new());
        };
        self.taken.insert(key);
        let description = &declared.with_points(&declared.points());
        let (design, rows) = (&description.design, &description.rows);
        let lines = rows.iter().zip(protocol::case_names(design, rows));
        let lines = lines.map(|(row, name)| protocol::row_line(design, row, &name));
        let cases: HashMap<String, usize> = lines.zip(0..).collect();
        let subject = Subject {
            description,
            place,
            hash,
        };
        let (unwatched, mut verdicts) = (Finished::unwatched(), Vec::new());
        for start in starts {
            let records = &self.records[start.records];
            let Some(&case) = cases.get(&start.row).filter(|_| records[0].hash == hash) else {
                let folder = start.folder.display();
                bail!("the records in `{folder}` are of another model of `{module}`");
            };
            let attempt = Attempt {
                is_followed: false,
                row: &rows[case],
                line: start.row,
                is_request: false,
            };
            let mut verdict = outcome::judge(subject, &attempt, &unwatched, records);
            if let Some(Verdict {
                outcome: Outcome::Crashed | Outcome::KnownFailure,
                failure: Some(failure),
                ..
            }) = verdict.as_mut().filter(|_| records.len() == 1)
            {
                failure.message = "the case never ended: it crashed, or its runner ended it".into();
            }
            verdicts.extend(verdict.map(|verdict| (case, verdict)));
        }
        Ok(verdicts)
    }

    /// Fails if some record was of none of the tests that were taken.
    pub fn finish(self) -> Result<()> {
        let stray = self.starts.first_key_value();
        if let Some(((module, place), starts)) = stray {
            bail!(
                "the records in `{}` are of other source or other packages: there is no test \
                 `{module}` at {place}",
                starts[0].folder.display()
            );
        }
        Ok(())
    }
}
