//! Balera and Santiago, 2016: the sizes, times and similarity of suites from several generators.

use ctest_core::generate::{Strategy, generate};
use ctest_core::statistics::{Similarity, common_rows};

use crate::{Result, cells, heading, mean, model_of, options, timed};

/// The paper's instances: a strength, and the number of values of each parameter.
const INSTANCES: [(usize, &[usize]); 27] = [
    (2, &[6, 7, 2, 4, 3, 7, 4, 9]),
    (2, &[2, 2, 2, 3, 4, 2, 2, 3]),
    (2, &[9, 8, 2, 4, 5, 6, 7, 2]),
    (2, &[3, 3, 2, 4, 5, 6, 9, 2]),
    (2, &[2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7]),
    (2, &[2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8]),
    (2, &[2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9]),
    (
        2,
        &[
            2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10, 11, 11,
        ],
    ),
    (3, &[2, 5, 2, 3, 3, 2, 2, 2]),
    (3, &[2, 2, 2, 3, 4, 2, 2, 3]),
    (3, &[2, 5, 6, 2, 2, 3, 2, 2]),
    (3, &[3, 3, 2, 4, 2, 2, 2, 2]),
    (3, &[2, 2, 3, 3, 4, 4, 5, 5]),
    (3, &[2, 2, 3, 3, 4, 4, 5, 5, 6, 6]),
    (3, &[2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7]),
    (4, &[5, 3, 2, 2, 3, 2, 4, 3]),
    (4, &[2, 2, 2, 3, 4, 2, 2, 3]),
    (4, &[2, 5, 2, 4, 5, 3, 4, 2]),
    (4, &[3, 3, 2, 4, 5, 6, 2, 2]),
    (4, &[2, 2, 3, 3, 4, 4]),
    (4, &[2, 2, 3, 3, 4, 4, 5, 5]),
    (5, &[2, 2, 2, 4, 3, 2, 4, 3]),
    (5, &[2, 2, 2, 3, 4, 2, 2, 3]),
    (5, &[3, 4, 2, 4, 5, 5, 2, 2]),
    (5, &[3, 3, 2, 4, 5, 3, 2, 2]),
    (5, &[2, 2, 3, 3, 4, 4, 5, 5]),
    (6, &[2, 2, 3, 3, 4, 4]),
];

/// The first is the one that the others are compared with.
const STRATEGIES: [Strategy; 4] = [
    Strategy::Ttr,
    Strategy::Ipog,
    Strategy::Aetg,
    Strategy::Auto,
];

#[derive(Default)]
struct Record {
    rows: Vec<f64>,
    seconds: Vec<f64>,
    /// For each order of the parameters, the sizes of TTR's suites and their common rows.
    common: [Vec<(usize, usize)>; 3],
}

pub fn run() -> Result<()> {
    heading("Rows", "instance | t | ttr | ipog | aetg | auto");
    let mut records = STRATEGIES.map(|_| Record::default());
    for (index, (t, sizes)) in INSTANCES.into_iter().enumerate() {
        // As written, with the outermost parameters swapped, and with the next two.
        let last = sizes.len() - 1;
        for (order, (a, b)) in [(0, 0), (0, last), (1, last - 1)].into_iter().enumerate() {
            let mut sizes = sizes.to_vec();
            sizes.swap(a, b);
            let (model, mut base) = (model_of(&sizes)?, None);
            for (strategy, record) in STRATEGIES.into_iter().zip(&mut records) {
                let (rows, seconds) = timed(|| generate(&model, &options(t, strategy, None, 0)));
                let rows = rows?;
                let base = base.get_or_insert_with(|| rows.clone());
                record.common[order].push((base.len(), common_rows(base, &rows)));
                record.rows.push(rows.len() as f64);
                record.seconds.push(seconds);
            }
        }
        let rows = records.iter().map(|r| mean(r.rows[3 * index..].to_vec()));
        println!("| {} | {t} | {} |", index + 1, cells(rows, 1));
    }
    heading(
        "Means",
        "strategy | rows | ms | distance from ttr | limit for similar suites",
    );
    for (strategy, record) in STRATEGIES.into_iter().zip(records) {
        let similarities = record.common.map(|counts| Similarity::new(&counts));
        let figures = [
            mean(record.rows),
            mean(record.seconds) * 1e3,
            mean(similarities.map(|similarity| similarity.distance)),
            mean(similarities.map(|similarity| similarity.limit)),
        ];
        println!("| {strategy} | {} |", cells(figures, 1));
    }
    Ok(())
}
