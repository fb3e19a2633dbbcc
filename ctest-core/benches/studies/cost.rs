//! What sampling costs, and how near to uniform its rows are.

use std::collections::HashMap;

use ctest_core::generate::sample::Source;
use ctest_core::generate::{Strategy, generate};
use ctest_core::{Model, Row, pict};

use crate::subject::Subject;
use crate::{Result, cells, heading, mean, model_of, options, timed};

pub fn run(subjects: &[Subject]) -> Result<()> {
    let clauses = "[p0] <> 0 OR [p1] <> 0; [p2] <> [p3]; IF [p4] = 1 THEN [p5] > 1;";
    let ordered = "[p0] < [p1]; [p1] < [p2]; [p2] < [p3];";
    let longer = format!("{ordered} [p3] < [p4]; [p4] < [p5];");
    let models = [
        ("4^10", model_of(&[4; 10])?, 0),
        ("4^10, 3 constraints", written(10, 4, clauses)?, 0),
        ("2^17, which runs low", model_of(&[2; 17])?, 0),
        ("3^20", model_of(&[3; 20])?, 0),
        ("3^50", model_of(&[3; 50])?, 0),
        ("16^8, six ascending", written(8, 16, &longer)?, 0),
        ("3^4, 2 ranges", model_of(&[3; 4])?, 2),
        ("4^10, 6 ranges", model_of(&[4; 10])?, 6),
    ];
    let title = "Microseconds a case, over the first 10,000 and 100,000";
    heading(
        title,
        "model | auto | ipog | aetg | ttr | random | art | rrt",
    );
    for (name, model, dimensions) in &models {
        print!("| {name} |");
        for strategy in Strategy::ALL {
            for (cases, end) in [(10_000, ","), (100_000, " |")] {
                let options = options(2, strategy, None, 0);
                let (result, seconds) = timed(|| {
                    let source = Source::new(model, &options, *dimensions)?;
                    source.take(cases).try_for_each(|case| case.map(drop))
                });
                result?;
                print!(" {:.1}{end}", seconds * 1e6 / cases as f64);
            }
        }
        println!();
    }
    art_against_arrays(subjects)?;
    let title = "Total variation distance from uniform, and what uniform draws would show";
    heading(title, "model | valid rows | of all | distance | noise");
    uniformity("4^6, 3 constraints", &written(6, 4, clauses)?)?;
    uniformity("8^4, ascending", &written(4, 8, ordered)?)?;
    // These two have too many valid rows to list at once, and too few to hit by chance.
    uniformity("16^6, ascending", &written(6, 16, &longer)?)?;
    let apart = (1..20).map(|p| format!("[p{}] = 0 OR [p{p}] = 0;", p - 1));
    uniformity(
        "2^20, no neighbours on",
        &written(20, 2, &String::from_iter(apart))?,
    )?;
    for subject in subjects.iter().filter(|s| s.model.sizes().len() < 15) {
        uniformity(&subject.name, &subject.model)?;
    }
    Ok(())
}

fn written(parameters: usize, values: usize, constraints: &str) -> Result<Model> {
    let values = Vec::from_iter((0..values).map(|value| value.to_string())).join(",");
    let lines = (0..parameters).map(|index| format!("p{index}: {values}\n"));
    let text = String::from_iter(lines) + constraints;
    let file = pict::parse(&text, pict::Syntax::default());
    Ok(file.map_err(|error| error.to_string())?.model)
}

fn art_against_arrays(subjects: &[Subject]) -> Result<()> {
    let title = "CPU time of `art` over that of `auto` and of `aetg`, for as many rows";
    heading(
        title,
        "subject | auto 2 | aetg 2 | auto 3 | aetg 3 | auto 4 | aetg 4",
    );
    for subject in subjects {
        let strengths = if subject.model.sizes().len() < 50 {
            2..5
        } else {
            2..4
        };
        let mut ratios = Vec::new();
        for (t, covering) in strengths.flat_map(|t| [(t, Strategy::Auto), (t, Strategy::Aetg)]) {
            let (mut art, mut array) = (0.0, 0.0);
            for seed in 0..3 {
                let run = |strategy, cases| {
                    timed(|| generate(&subject.model, &options(t, strategy, cases, seed)))
                };
                let (rows, seconds) = run(covering, None);
                array += seconds;
                art += run(Strategy::Art, Some(rows?.len())).1;
            }
            ratios.push(art / array);
        }
        println!("| {} | {} |", subject.name, cells(ratios, 2));
    }
    Ok(())
}

/// Counts how often each valid row is among the first few of a sample.
fn uniformity(name: &str, model: &Model) -> Result<()> {
    const DRAWS_PER_ROW: usize = 100;
    let every = options(model.sizes().len(), Strategy::Auto, None, 0);
    let rows = generate(model, &every)?;
    let mut counts: HashMap<Row, usize> = rows.into_iter().map(|row| (row, 0)).collect();
    let (valid, cases) = (counts.len(), counts.len().div_ceil(50));
    let seeds = valid * DRAWS_PER_ROW / cases;
    for seed in 0..seeds as u64 {
        for row in generate(model, &options(1, Strategy::Random, Some(cases), seed))? {
            *counts.get_mut(&row).ok_or("an invalid row was drawn")? += 1;
        }
    }
    let expected = (seeds * cases) as f64 / valid as f64;
    let distance = mean(counts.values().map(|&n| (n as f64 / expected - 1.0).abs())) / 2.0;
    let noise = (std::f64::consts::TAU * expected).sqrt().recip();
    let share = valid as f64 / model.sizes().iter().product::<usize>() as f64;
    println!(
        "| {name} | {valid} | {} |",
        cells([share, distance, noise], 3)
    );
    Ok(())
}
