//! Wu, Nie, Petke, Jia and Harman, 2020: covering, random and adaptive suites of equal size.

use ctest_core::generate::sample::Points;
use ctest_core::generate::{Strategy, generate};
use ctest_core::sat::Checker;
use ctest_core::statistics::{Tukey, standard_deviation};
use ctest_core::{Cell, Model, Row, Strength};

use crate::subject::Subject;
use crate::{Result, cells, heading, mean, options};

const SEEDS: u64 = 50;
const PARTIAL_SEEDS: u64 = 20;

/// The tuples that the covering arrays of one model may have between them, over its seeds. Past
/// that, arrays are used again; and past `AETG_TUPLES` each, IPOG stands in.
const WORK: u128 = 8_000_000;
const PARTIAL_WORK: u128 = 1_000_000;
const AETG_TUPLES: u128 = 3_000_000;

/// For each seed, the rows of a suite and the shares of faults found by CT, RT and ART.
struct Runs {
    rows: Vec<f64>,
    shares: [Vec<f64>; 3],
}

impl Runs {
    fn new(
        model: &Model,
        t: usize,
        (seeds, work): (u64, u128),
        share: impl Fn(&[Row]) -> f64,
    ) -> Result<Self> {
        let sizes = model.sizes();
        let tuples = Strength::from(t).demands(sizes.len())[0].tuple_count(&sizes);
        let covering = match tuples {
            ..=AETG_TUPLES => Strategy::Aetg,
            _ => Strategy::Ipog,
        };
        let mut arrays = Vec::new();
        for seed in 0..seeds.min(work.div_ceil(tuples) as u64) {
            arrays.push(generate(model, &options(t, covering, None, seed))?);
        }
        let (mut rows, mut shares) = (Vec::new(), <[Vec<f64>; 3]>::default());
        for (seed, array) in (0..seeds).zip(arrays.iter().cycle()) {
            let sample = |strategy| generate(model, &options(t, strategy, Some(array.len()), seed));
            rows.push(array.len() as f64);
            shares[0].push(share(array));
            shares[1].push(share(&sample(Strategy::Random)?));
            shares[2].push(share(&sample(Strategy::Art)?));
        }
        Ok(Self { rows, shares })
    }

    fn means(&self) -> [f64; 3] {
        self.shares.clone().map(mean)
    }
}

/// The whole models, beside the published figures.
pub fn whole(subjects: &[Subject]) -> Result<()> {
    for t in 2..=4 {
        let columns = "subject | rows | published | CT | published | RT | published | ART \
                       | published | Tukey groups";
        heading(&format!("Shares of faults found at t = {t}"), columns);
        let mut table = Vec::new();
        for subject in subjects {
            let Some(published) = subject.published.iter().find(|p| p.t == t) else {
                continue;
            };
            let runs = Runs::new(&subject.model, t, (SEEDS, WORK), |rows| {
                share(subject, rows)
            })?;
            let mut line = vec![mean(runs.rows.clone()), published.rows];
            line.extend((0..3).flat_map(|i| [runs.means()[i], published.shares[i]]));
            let groups = Tukey::new(&runs.shares).groups(0.05).join(", ");
            println!("| {} | {} | {groups} |", subject.name, sized(&line));
            table.push(line);
        }
        println!("| mean | {} | |", sized(&column_means(&table)));
    }
    published_sizes(subjects)?;
    default_strategy(subjects)
}

/// Samples as large as the paper's at t = 2, with its own kind of random testing as a control.
fn published_sizes(subjects: &[Subject]) -> Result<()> {
    heading(
        "Samples of the published sizes",
        "random | art | one value at a time",
    );
    let mut table = Vec::new();
    for subject in subjects {
        for seed in 0..SEEDS {
            // Sizes on both sides of the mean, in proportion.
            let cases = (subject.published[0].rows + seed as f64 / SEEDS as f64) as usize;
            let sample = |how| generate(&subject.model, &options(2, how, Some(cases), seed));
            let control = value_by_value(&subject.model, cases, seed)?;
            let suites = [sample(Strategy::Random)?, sample(Strategy::Art)?, control];
            table.push(suites.map(|rows| share(subject, &rows)).into());
        }
    }
    println!("| {} |", cells(column_means(&table), 3));
    Ok(())
}

/// Each parameter in turn takes a random feasible value. Rows may repeat.
fn value_by_value(model: &Model, cases: usize, seed: u64) -> Result<Vec<Row>> {
    let mut dice = Points::new(1, &options(1, Strategy::Random, None, seed));
    let (mut checker, mut rows) = (Checker::new(model), vec![Row::new(); cases]);
    for row in &mut rows {
        while row.len() < model.parameters().len() {
            row.push(dice.draw()[0] as usize % model.size(row.len()));
            if !checker.allows(&Vec::from_iter(Cell::of_row(row)))? {
                row.pop();
            }
        }
    }
    Ok(rows)
}

/// `auto` at t = 2, alone and with as many cases as the published mean, rounded down.
fn default_strategy(subjects: &[Subject]) -> Result<()> {
    let columns = "subject | rows | rows with `cases` | share | share with `cases`";
    heading("The default strategy at t = 2", columns);
    let (mut table, mut by_seed) = (Vec::new(), vec![0.0; SEEDS as usize]);
    for subject in subjects {
        let cases = subject.published[0].rows as usize;
        let mut runs = Vec::new();
        for seed in 0..SEEDS {
            let suite = |cases| generate(&subject.model, &options(2, Strategy::Auto, cases, seed));
            let suites = [suite(None)?, suite(Some(cases))?];
            let shares = suites.each_ref().map(|rows| share(subject, rows));
            by_seed[seed as usize] += shares[1] / subjects.len() as f64;
            runs.push([suites.map(|rows| rows.len() as f64), shares].concat());
        }
        table.push(column_means(&runs));
        println!("| {} | {} |", subject.name, sized(&column_means(&runs)));
    }
    println!("| mean | {} |", sized(&column_means(&table)));
    let error = standard_deviation(&by_seed).unwrap_or(0.0) / (SEEDS as f64).sqrt();
    let share = mean(by_seed);
    println!("\nWith `cases`: {share:.4}, with a standard error of {error:.4}.");
    Ok(())
}

/// Models that lack some parameters and constraints.
pub fn partial(subjects: &[Subject]) -> Result<()> {
    let columns = "parameters | constraints | CT 2 | RT 2 | ART 2 | CT 3 | RT 3 | ART 3 \
                   | CT 4 | RT 4 | ART 4";
    heading("Shares of the faults within reach, by strength", columns);
    let (mut scenarios, mut favourable) = (0, [0; 3]);
    for parameters in [40, 60, 80, 100] {
        for constraints in [0, 25, 50, 75, 100] {
            let mut table = Vec::new();
            for subject in subjects {
                let model = subject.partial(parameters, constraints)?;
                let reach = subject.within_reach(model.parameters().len()) as f64;
                if reach == 0.0 {
                    continue;
                }
                let mut line = Vec::new();
                for t in 2..=4 {
                    let share = |rows: &[Row]| subject.found_by(rows) as f64 / reach;
                    let runs = Runs::new(&model, t, (PARTIAL_SEEDS, PARTIAL_WORK), share)?;
                    line.extend(runs.means());
                    scenarios += 1;
                    for (index, letters) in Tukey::new(&runs.shares).groups(0.05).iter().enumerate()
                    {
                        favourable[index] += usize::from(letters.contains('a'));
                    }
                }
                table.push(line);
            }
            let shares = cells(column_means(&table), 2);
            println!("| {parameters}% | {constraints}% | {shares} |");
        }
    }
    println!("\nOf {scenarios} scenarios, CT, RT and ART are in the best group in {favourable:?}.");
    Ok(())
}

fn share(subject: &Subject, rows: &[Row]) -> f64 {
    subject.found_by(rows) as f64 / subject.fault_count() as f64
}

fn column_means(table: &[Vec<f64>]) -> Vec<f64> {
    let columns = 0..table.first().map_or(0, Vec::len);
    columns.map(|c| mean(table.iter().map(|l| l[c]))).collect()
}

/// Two sizes, then shares.
fn sized(line: &[f64]) -> String {
    let (sizes, shares) = line.split_at(2);
    format!(
        "{} | {}",
        cells(sizes.to_vec(), 1),
        cells(shares.to_vec(), 3)
    )
}
