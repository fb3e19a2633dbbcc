//! Reads counts with `llvm-cov export`.
//!
//! Its own summary includes test code, so only its counts for each function are taken. They go
//! through the same filter and the same arithmetic as the built-in reader's.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use tempfile::TempDir;

use super::code_map::{CodeMap, Files};
use super::counts::{Function, Position, Span};
use super::formats::indexed_profile;
use super::formats::mapping::Mapping;
use super::formats::raw_profile::Counters;
use super::toolchain::Toolchain;

/// After this, llvm-cov is taken to hang.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The programs that may be a compatible llvm-cov, best first.
pub struct Search {
    programs: Vec<PathBuf>,
    /// The only one, if `LLVM_COV` names it.
    named: Option<PathBuf>,
}

impl Search {
    pub fn new(toolchain: &Toolchain) -> Self {
        let named = env::var_os("LLVM_COV").filter(|name| !name.is_empty());
        let named = named.map(PathBuf::from);
        let programs = match named.clone() {
            // It will run in another folder.
            Some(path) if path.iter().count() > 1 => vec![path::absolute(&path).unwrap_or(path)],
            Some(name) => vec![name],
            None => toolchain.llvm_cov_candidates(),
        };
        Self { programs, named }
    }

    /// The coverage from the first program that is compatible. Only its answer can prove that,
    /// since one of the wrong version may leave functions out and still succeed.
    pub fn read(&self, map: &CodeMap, counters: &Counters, built_in: &Files) -> Result<Files> {
        let input = Input::write(map, counters)?;
        let attempt = |program: &PathBuf| {
            let files = input.export(program)?;
            for (path, file) in built_in {
                let agrees = files.get(path) == Some(file);
                ensure!(
                    agrees,
                    "its counts for {path} are not those in the profiles"
                );
            }
            Ok(files)
        };
        let mut result = Err(anyhow!("there is no llvm-cov"));
        for program in &self.programs {
            result = result.or_else(|_| attempt(program));
        }
        result
    }

    /// What to say when [`Self::read`] fails: nothing, unless the user asked for that program.
    pub fn warning(&self, error: &anyhow::Error) -> Option<String> {
        Some(format!(
            "LLVM_COV names `{}`, but {error:#}\nThe built-in reader was used instead. Unset \
             LLVM_COV, or name an llvm-cov of the LLVM version that `rustc -vV` shows.",
            self.named.as_ref()?.display()
        ))
    }
}

/// The files that llvm-cov needs, in a scratch folder where it runs.
struct Input<'a> {
    map: &'a CodeMap,
    folder: TempDir,
}

impl<'a> Input<'a> {
    fn write(map: &'a CodeMap, counters: &Counters) -> Result<Self> {
        let folder = crate::scratch::folder()?;
        let profile = indexed_profile::write(map.mappings(), counters);
        // The objects may be too many for a command line, so they are named in a file.
        let mut arguments = String::new();
        for (index, object) in map.objects.iter().enumerate() {
            let mut path = object.path.clone();
            // llvm-cov gives up on a Rust library at its first member, which is not code.
            if let Some(member) = &object.member {
                let mut archive = File::open(&object.path)?;
                archive.seek(SeekFrom::Start(member.start))?;
                path = PathBuf::from(format!("{index}.o"));
                let mut copy = File::create(folder.path().join(&path))?;
                io::copy(&mut archive.take(member.end - member.start), &mut copy)?;
            }
            let path = path.to_string_lossy();
            let escaped = path.replace('\\', r"\\").replace('"', r#"\""#);
            arguments += &format!("-object \"{escaped}\"\n");
        }
        fs::write(folder.path().join("objects"), arguments)?;
        fs::write(folder.path().join("run.profdata"), profile)?;
        Ok(Self { map, folder })
    }

    /// The coverage of each file, according to this llvm-cov.
    fn export(&self, llvm_cov: &Path) -> Result<Files> {
        let [output, errors] = ["export.json", "errors"].map(|name| self.folder.path().join(name));
        let child = Command::new(llvm_cov)
            .args(["export", "-skip-expansions", "-instr-profile=run.profdata"])
            .arg("@objects")
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(File::create(&output)?)
            .stderr(File::create(&errors)?)
            .spawn()
            .context("it can't be run")?;
        let status = wait(child, TIME_LIMIT)?;
        let errors = fs::read(errors)?;
        let errors = String::from_utf8_lossy(&errors);
        let first_error = errors.lines().find(|line| !line.starts_with("warning"));
        // The reason follows a list of every object.
        let reason = first_error.and_then(|line| line.rsplit(": ").next());
        ensure!(
            status.success(),
            "it failed ({status}){}",
            reason.map_or(String::new(), |reason| format!(": {reason}"))
        );

        let export: Export =
            serde_json::from_slice(&fs::read(output)?).context("its output can't be read")?;
        let mut by_name: HashMap<&str, Vec<&ExportedFunction>> = HashMap::new();
        for function in export.data.iter().flat_map(|data| &data.functions) {
            by_name.entry(&function.name).or_default().push(function);
        }
        let exported = |mapping: &Mapping| by_name.get(&*mapping.name).map_or(&[][..], |all| all);
        Ok(self.map.coverage(|it| counts(it, exported(it))))
    }
}

fn wait(mut child: Child, limit: Duration) -> Result<ExitStatus> {
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill()?;
    child.wait()?;
    bail!("it did not finish in {limit:?}")
}

#[derive(Deserialize)]
struct Export {
    data: Vec<ExportedData>,
}

#[derive(Deserialize)]
struct ExportedData {
    functions: Vec<ExportedFunction>,
}

#[derive(Deserialize)]
struct ExportedFunction {
    name: String,
    /// The span, the count, two file indexes and the kind.
    regions: Vec<[u64; 8]>,
    /// The same, with a count for true and one for false.
    branches: Vec<[u64; 9]>,
}

/// A mapped function with llvm-cov's counts. The mapping still gives the places, because the
/// export doesn't say which outcomes of a condition the compiler ruled out.
fn counts<'a>(mapping: &'a Mapping, exported: &[&ExportedFunction]) -> Function<'a> {
    let mut function = mapping.evaluate(&[]);
    if !function.is_compiled {
        return function;
    }
    let mut regions = by_span(exported.iter().flat_map(|function| &function.regions));
    for region in &mut function.regions {
        region.count = next_at(&mut regions, region.span).map_or(0, |row| count(row[4]));
    }
    let mut branches = by_span(exported.iter().flat_map(|function| &function.branches));
    for branch in (function.branches.iter_mut()).filter(|branch| branch.counts != [None; 2]) {
        if let Some(row) = next_at(&mut branches, branch.span) {
            branch.counts = [0, 1].map(|side| branch.counts[side].map(|_| count(row[4 + side])));
        }
    }
    function
}

/// The rows at each span, last first. A macro can put several at one span.
fn by_span<'a, const N: usize>(
    rows: impl DoubleEndedIterator<Item = &'a [u64; N]>,
) -> HashMap<Span, Vec<&'a [u64; N]>> {
    let mut by_span: HashMap<_, Vec<_>> = HashMap::new();
    for row in rows.rev() {
        let [start, end] = [0, 2].map(|at| Position::new(row[at] as u32, row[at + 1] as u32));
        by_span.entry(Span { start, end }).or_default().push(row);
    }
    by_span
}

fn next_at<Row>(rows: &mut HashMap<Span, Vec<Row>>, span: Span) -> Option<Row> {
    rows.get_mut(&span)?.pop()
}

/// llvm-cov exports a negative count as the largest number.
fn count(exported: u64) -> u64 {
    if exported < i64::MAX as u64 {
        exported
    } else {
        0
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_tool_that_hangs_is_ended() {
        let child = Command::new("sleep").arg("600").spawn().unwrap();
        let error = wait(child, Duration::from_millis(20)).unwrap_err();
        assert_eq!(error.to_string(), "it did not finish in 20ms");
    }
}
