//! Runs our generator and its peers side by side, each as a process, and verifies every suite.
//! `docs/benchmarks.md` has the method and the results.

mod cases;
mod formats;
mod summary;
mod tools;

use std::error::Error;
use std::path::PathBuf;

use ctest_core::measure::Meter;
use summary::Outcome;
use tools::{Peers, Runner, Tool};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
usage: cargo bench -p ctest-core --bench generators -- --models FOLDER --reference CSV
           [--pict BINARY] [--libreca BINARY] [--fastca BINARY] [--best] [--only TEXT]
Paths must be absolute. --fastca needs --libreca, whose suites it starts from. --only keeps the
cases whose `group,model,t` contains TEXT.";

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    if let Some(effort) = arguments.opt_value_from_str::<_, String>("--generate")? {
        let (model, t) = (arguments.free_from_str()?, arguments.free_from_str()?);
        return tools::generate(&effort, model, t, arguments.free_from_str()?);
    }
    let Some(models) = arguments.opt_value_from_str::<_, PathBuf>("--models")? else {
        println!("{USAGE}");
        return Ok(());
    };
    let reference: PathBuf = arguments.value_from_str("--reference")?;
    let only: Option<String> = arguments.opt_value_from_str("--only")?;
    let peers = Peers {
        pict: arguments.opt_value_from_str("--pict")?,
        libreca: arguments.opt_value_from_str("--libreca")?,
        fastca: arguments.opt_value_from_str("--fastca")?,
    };
    let best = arguments.contains("--best");
    if arguments
        .finish()
        .iter()
        .any(|unknown| unknown != "--bench")
    {
        return Err(USAGE.into());
    }

    let mut outcomes = Vec::new();
    println!("group,model,t,tool,rows,cpu_s,peak_mb");
    for case in cases::read(&reference, &models, only.as_deref())? {
        let mut meter = Meter::new(&case.model).listing(0);
        let mut runner = Runner::new(&case, &peers)?;
        for tool in Tool::ALL
            .into_iter()
            .filter(|&tool| best || tool != Tool::Best)
        {
            let Some(run) = runner.run(tool, &mut meter)? else {
                continue;
            };
            let coverage = meter.measure_partial(&case.t.into(), &run.rows)?;
            let agrees = case
                .valid_tuples
                .is_none_or(|valid| valid == coverage.valid);
            if coverage.covered < coverage.valid || !coverage.invalid_rows.is_empty() || !agrees {
                return Err(format!("{tool:?} is wrong on {}: {coverage:?}", case.key).into());
            }
            let outcome = Outcome {
                case: case.key.clone(),
                group: case.group.clone(),
                t: case.t,
                best_known: case.best_known,
                tool,
                rows: run.rows.len(),
                seconds: run.seconds,
                megabytes: run.megabytes,
            };
            println!(
                "{},{tool:?},{},{:.4},{}",
                case.key, outcome.rows, run.seconds, run.megabytes
            );
            outcomes.push(outcome);
        }
    }
    summary::print(&outcomes);
    Ok(())
}
