//! Measures how well the localiser names planted causes. `docs/causes.md` has the method.
//!
//! `cargo bench -p ctest-core --bench causes -- [--models N] [--seed N] [--faults FOLDER]`

mod planted;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use ctest_core::{Cell, Tuple, pict};
use planted::{Program, RUNS, Score, pairwise};
use proptest::prelude::RngExt;

const SUBJECTS: [&str; 3] = ["drupal", "busybox", "linux"];

/// How often the runs of a flaky program fail.
const RATES: [f64; 4] = [0.1, 0.5, 0.8, 0.95];

/// Draws of three faults for each subject.
const DRAWS: usize = 100;

/// The budget where a subject has all its faults at once.
const MANY_RUNS: usize = 5_000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    let models = arguments.opt_value_from_str("--models")?.unwrap_or(1_000);
    let seed = arguments.opt_value_from_str("--seed")?.unwrap_or(0);
    let faults: Option<PathBuf> = arguments.opt_value_from_str("--faults")?;

    println!(
        "| programs | that fail | causes triggered | precision | recall | confirmed | not planted \
         | can pass | runs for a cause |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let random = &mut planted::random(seed);
    let kinds: [(_, fn(&mut _, _) -> _); 2] = [
        ("random models", Program::random),
        ("with `x && (a or b)`", Program::forked),
    ];
    for (title, make) in kinds {
        let mut score = Score::default();
        for _ in 0..models {
            let parameters = random.random_range(5..=30);
            let program = make(random, parameters);
            score.add(&program, &pairwise(&program.model), RUNS);
        }
        print(&format!("{models} {title}"), score);
    }
    if let Some(folder) = faults {
        for name in SUBJECTS {
            study(&folder, name, seed)?;
        }
    }
    let blamed = RATES.map(|rate| {
        let blames = |_: &usize| {
            let model = Program::random(random, 8).model;
            planted::blames_chance(&model, &pairwise(&model), rate, random)
        };
        (0..models).filter(blames).count()
    });
    println!("\nOf {models} programs that fail by chance at each rate of {RATES:?},");
    println!("{blamed:?} get a confirmed cause that names a value.");
    Ok(())
}

fn study(folder: &Path, name: &str, seed: u64) -> Result<(), Box<dyn Error>> {
    let read = |ending| fs::read_to_string(folder.join(name).with_extension(ending));
    let model = pict::parse(&read("pict")?, Default::default())?.model;
    let json: serde_json::Value = serde_json::from_str(&read("json")?)?;
    let faults: Vec<Vec<String>> = serde_json::from_value(json["faults"].clone())?;
    let tuple = |pattern: &String| -> Tuple {
        let cell = |(parameter, digit): (usize, char)| {
            let value = model.parameters()[parameter].value_labelled(&digit.to_string())?;
            Some(Cell { parameter, value })
        };
        pattern.chars().enumerate().filter_map(cell).collect()
    };
    let suite = pairwise(&model);
    let score = |title: &str, programs: Vec<Vec<usize>>, budget| {
        let mut score = Score::default();
        for chosen in programs {
            let causes = chosen.into_iter().flat_map(|fault| {
                let tuples = faults[fault].iter().map(tuple);
                tuples.map(move |tuple| (fault, tuple))
            });
            let (model, causes) = (model.clone(), causes.collect());
            score.add(&Program { model, causes }, &suite, budget);
        }
        print(&format!("{name}, {title}"), score);
    };
    let all: Vec<usize> = (0..faults.len()).collect();
    let alone = all.iter().map(|&fault| vec![fault]);
    score("each fault alone", alone.collect(), RUNS);
    let random = &mut planted::random(seed);
    let three = |_| {
        let mut left = all.clone();
        let draw = |_| left.swap_remove(random.random_range(0..left.len()));
        (0..3).map(draw).collect()
    };
    score("three at a time", (0..DRAWS).map(three).collect(), RUNS);
    score("all at once", vec![all.clone()], MANY_RUNS);
    Ok(())
}

fn print(title: &str, mut score: Score) {
    score.runs_per_cause.sort_by(f64::total_cmp);
    let failing = score.runs_per_cause.len();
    println!(
        "| {title} | {failing} | {} | {:.3} | {:.3} | {} | {} | {} | {:.1} |",
        score.triggered,
        score.precision(),
        score.recall(),
        score.confirmed,
        score.unplanted,
        score.untrue,
        score.runs_per_cause.get(failing / 2).unwrap_or(&f64::NAN),
    );
}
