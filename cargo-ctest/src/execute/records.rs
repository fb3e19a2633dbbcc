//! Reads the records that the harness in a test binary writes. `docs/protocol.md` has the format.

use std::collections::hash_map::{Entry, HashMap};
use std::fmt;
use std::fs::{self, DirEntry, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ctest_core::{label, protocol};

use crate::files::with_slashes;

pub struct Record {
    /// The hash of its test's description.
    pub hash: String,
    pub crate_name: String,
    /// The path of its test's module, without the crate.
    pub module: String,
    pub event: Event,
}

pub enum Event {
    Described {
        place: String,
        description: String,
    },
    /// A case began to run its own row. `place` is that of its test.
    Started {
        row: String,
        place: String,
    },
    /// Something panicked during the row that fails next, though it may have been caught.
    Panicked {
        location: String,
        message: String,
    },
    /// A row ran to its end, with the message of its failure if it failed.
    Ended {
        row: String,
        stage: Stage,
        failure: Option<String>,
    },
}

/// How far a case got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Its values were not all built.
    SetUp,
    Body,
    Returned,
    /// The body returned an error.
    Error,
    /// An `assume!` was unmet.
    Unmet,
}

/// Follows the records that running processes write to a folder.
pub struct Follower {
    folder: PathBuf,
    readers: HashMap<PathBuf, BufReader<File>>,
}

impl Follower {
    pub fn new(folder: &Path) -> Self {
        let (folder, readers) = (folder.to_owned(), HashMap::new());
        Self { folder, readers }
    }

    /// Whether a row has ended since the last call.
    pub fn moved(&mut self) -> bool {
        for path in files(&self.folder).iter().flatten().map(DirEntry::path) {
            if let Entry::Vacant(entry) = self.readers.entry(path)
                && let Ok(file) = File::open(entry.key())
            {
                entry.insert(BufReader::new(file));
            }
        }
        let (mut moved, mut line) = (false, String::new());
        for reader in self.readers.values_mut() {
            while reader.read_line(&mut line).is_ok_and(|bytes| bytes > 0) {
                moved = moved || matches!(line.split('\t').nth(3), Some("ended" | "failed"));
                line.clear();
            }
        }
        moved
    }
}

fn files(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "ctest")
        {
            files.push(entry);
        }
    }
    Ok(files)
}

/// The records in `folder`, those of each process in the order written.
pub fn read(folder: &Path) -> Result<Vec<Record>> {
    let mut files = files(folder)?;
    // A case that starts its own binary again ends after that child.
    files.sort_by_cached_key(|file| file.metadata().and_then(|file| file.modified()).ok());
    let mut records = Vec::new();
    for file in files {
        let text = fs::read(file.path())?;
        // A line without its end was cut off by a crash.
        for line in String::from_utf8_lossy(&text).split_inclusive('\n') {
            let (version, rest) = line.split_once('\t').unwrap_or_default();
            if version != protocol::VERSION && version.starts_with("ctest") {
                bail!(OtherVersion::default());
            }
            records.extend(rest.strip_suffix('\n').and_then(parse));
        }
    }
    Ok(records)
}

/// A test binary said something that this version of the command doesn't understand.
#[derive(Debug, Default)]
pub struct OtherVersion {
    /// Those of the macro in the build, where they are known.
    pub versions: Vec<String>,
}

impl fmt::Display for OtherVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let theirs = match &self.versions[..] {
            [] => "a version of ctest-macros".to_owned(),
            versions => format!("ctest-macros {}", versions.join(" and ")),
        };
        write!(
            f,
            "the tests were built with {theirs}, which cargo-ctest {} doesn't know: update both to \
             the same version",
            env!("CARGO_PKG_VERSION")
        )
    }
}

fn parse(line: &str) -> Option<Record> {
    let [hash, module, kind, subject, text] = line.split('\t').collect::<Vec<_>>()[..] else {
        return None;
    };
    let text = label::read(text).into_owned();
    let event = match kind {
        "described" => Event::Described {
            place: with_slashes(subject),
            description: text,
        },
        "started" => Event::Started {
            row: subject.to_owned(),
            place: with_slashes(&text),
        },
        "panic" => {
            let (place, message) = text.split_once('\n').unwrap_or((&text, ""));
            let place = place.strip_prefix("panicked at ")?.trim_end_matches(':');
            let (location, _column) = place.rsplit_once(':')?;
            Event::Panicked {
                location: with_slashes(location),
                message: message.to_owned(),
            }
        }
        "ended" | "failed" => {
            let (stage, message) = text.split_once(' ').unwrap_or((&text, ""));
            Event::Ended {
                row: subject.to_owned(),
                stage: match stage {
                    "set_up" => Stage::SetUp,
                    "body" => Stage::Body,
                    "returned" => Stage::Returned,
                    "error" => Stage::Error,
                    "unmet" => Stage::Unmet,
                    _ => return None,
                },
                failure: (kind == "failed").then(|| message.to_owned()),
            }
        }
        _ => return None,
    };
    let (crate_name, module) = module.split_once("::")?;
    Some(Record {
        hash: hash.to_owned(),
        crate_name: crate_name.to_owned(),
        module: module.to_owned(),
        event,
    })
}
