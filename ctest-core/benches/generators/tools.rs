//! Running each generator as a process.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use ctest_core::generate::{self, Effort, Options, Search};
use ctest_core::measure::Meter;
use ctest_core::{Cell, PartialRow, Row, suite_file};
use tempfile::TempDir;
use wait4::Wait4;

use crate::cases::{Case, read_model};
use crate::{Result, formats};

/// The share of FastCA's time that `best` searches for, which leaves it under half in all.
const BEST_SHARE: f64 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Pict,
    LibreCa,
    FastCa,
    Fast,
    Default,
    Best,
}

impl Tool {
    pub const ALL: [Self; 6] = [
        Self::Pict,
        Self::LibreCa,
        Self::FastCa,
        Self::Fast,
        Self::Default,
        Self::Best,
    ];
}

pub struct Peers {
    pub pict: Option<PathBuf>,
    pub libreca: Option<PathBuf>,
    pub fastca: Option<PathBuf>,
}

pub struct Run {
    pub rows: Vec<PartialRow>,
    /// User and system time of the whole process.
    pub seconds: f64,
    pub megabytes: u64,
}

/// Our own process: reads a model and prints a suite.
pub fn generate(effort: &str, model: PathBuf, t: usize, seconds: f64) -> Result<()> {
    let (model, mut options) = (read_model(&model)?, Options::new(t));
    if effort == "Fast" {
        options.effort = Effort::Fast;
    }
    let rows = match effort {
        "Best" => generate::best(
            &model,
            &options,
            Search::new(Duration::from_secs_f64(seconds)),
        )?,
        _ => generate::generate(&model, &options)?,
    };
    print!("{}", suite_file::write(&rows, &model, &Default::default()));
    Ok(())
}

/// Runs tools on one case.
pub struct Runner<'a> {
    case: &'a Case,
    peers: &'a Peers,
    folder: TempDir,
    libreca_rows: Option<Vec<PartialRow>>,
}

impl<'a> Runner<'a> {
    pub fn new(case: &'a Case, peers: &'a Peers) -> Result<Self> {
        let folder = TempDir::new()?;
        Ok(Self {
            case,
            peers,
            folder,
            libreca_rows: None,
        })
    }

    /// `None` if the tool wasn't given or can't take the case.
    pub fn run(&mut self, tool: Tool, meter: &mut Meter) -> Result<Option<Run>> {
        let (case, peers, t) = (self.case, self.peers, self.case.t.to_string());
        let file = |name: &str| self.folder.path().join(name);
        let binary = match tool {
            Tool::Pict => peers.pict.clone().filter(|_| !case.stalls_pict),
            Tool::LibreCa => peers.libreca.clone(),
            Tool::FastCa => peers.fastca.clone(),
            _ => Some(std::env::current_exe()?),
        };
        let Some(mut command) = binary.map(Command::new) else {
            return Ok(None);
        };
        match (tool, formats::clauses(&case.model), &self.libreca_rows) {
            (Tool::Pict, ..) => command.arg(&case.path).arg(format!("/o:{t}")),
            (Tool::LibreCa, Some(clauses), _) => {
                fs::write(file("model"), formats::cocoa(&case.model, &clauses))?;
                command.args(["model", "-c", "-s", &t, "-o", "suite"])
            }
            (Tool::FastCa, Some(clauses), Some(start)) => {
                let (sizes, constraints) = formats::casa(&case.model, case.t, &clauses);
                fs::write(file("model"), sizes)?;
                fs::write(file("constraints"), constraints)?;
                fs::write(
                    file("start"),
                    formats::acts(&completed(start, case, meter)?),
                )?;
                let seconds = case.search_seconds().to_string();
                command
                    .env("FASTCA_START", "start")
                    .args(["model", "constraints", &seconds, "1"])
            }
            (Tool::LibreCa | Tool::FastCa, ..) => return Ok(None),
            _ => {
                let seconds = f64::from(case.search_seconds()) * BEST_SHARE;
                command
                    .args(["--generate", &format!("{tool:?}")])
                    .arg(&case.path);
                command.args([t, seconds.to_string()])
            }
        };
        command.current_dir(&self.folder).stderr(Stdio::null());
        let used = command
            .stdout(File::create(file("output"))?)
            .spawn()?
            .wait4()?;
        if !used.status.success() {
            return Err(format!("{tool:?} failed on {}: {}", case.key, used.status).into());
        }
        let output = fs::read_to_string(file("output"))?;
        let rows = match tool {
            Tool::LibreCa => {
                let rows = formats::read_libreca(&fs::read_to_string(file("suite"))?)?;
                self.libreca_rows.insert(rows).clone()
            }
            Tool::FastCa => formats::read_fastca(&output, &case.model),
            _ => {
                let suite = suite_file::read(&output, &case.model, &Default::default())?;
                suite.rows.into_iter().map(|row| row.cells).collect()
            }
        };
        Ok(Some(Run {
            rows,
            seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
            megabytes: used.rusage.maxrss / 1_000_000,
        }))
    }
}

/// Valid rows that hold the partial ones, with varied values in their open cells.
fn completed(rows: &[PartialRow], case: &Case, meter: &mut Meter) -> Result<Vec<Row>> {
    let mut whole = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let set = |(parameter, value): (usize, &Option<usize>)| {
            Some(Cell {
                parameter,
                value: (*value)?,
            })
        };
        let mut cells: Vec<Cell> = row.iter().enumerate().filter_map(set).collect();
        for parameter in (0..row.len()).filter(|&parameter| row[parameter].is_none()) {
            let (size, place) = (
                case.model.size(parameter),
                cells.partition_point(|c| c.parameter < parameter),
            );
            let value = (index + 1) * (parameter + 1) * 7919 % 1009 % size;
            cells.insert(place, Cell { parameter, value });
            while !meter.is_valid(&cells)? {
                cells[place].value = (cells[place].value + 1) % size;
            }
        }
        whole.push(cells.iter().map(|cell| cell.value).collect());
    }
    Ok(whole)
}
