//! How often input masking hides a faulty error handler: the experiment of Fögen and Lichter
//! (QuASoQ 2019) on our arrays, beside their figures and our negative suites.
//!
//! A program checks its inputs in order and stops at the first invalid one. One handler is faulty,
//! and a suite finds it if some row stops there. FDE is the share of a suite's shuffled variants
//! that find one handler, and AFDE its mean over the handlers.
//!
//! `cargo bench -p ctest-core --bench masking`

mod published;

use std::collections::HashMap;

use ctest_core::design::{Design, Rule};
use ctest_core::generate::{GenerateError, Options, generate};
use ctest_core::{Cell, Model, Parameter, Row};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

const VARIANTS: usize = 100;

/// Arrays with more tuples take minutes each, and are left out.
const TUPLES: u64 = 40_000_000;

/// Programs that differ only in which handler is faulty. The first values of each parameter are
/// the valid ones.
#[derive(Clone, Copy)]
struct Family {
    parameters: usize,
    handlers: usize,
    valid: usize,
    invalid: usize,
}

impl Family {
    fn values(self) -> usize {
        self.valid + self.invalid
    }

    fn model(self) -> Model {
        let labels = || (0..self.values()).map(|value| value.to_string());
        let parameter = |index| Parameter::new(format!("p{index}"), labels());
        Model::new((0..self.parameters).map(parameter).collect()).unwrap()
    }

    /// The rows of the attribute at t = 2, with the invalid values marked.
    fn negative_suite(self, once: bool) -> Vec<Row> {
        let mut design = Design::new(self.model(), Options::new(2));
        for parameter in 0..self.parameters {
            for value in self.valid..self.values() {
                let rule = Rule::value(&design.model, Cell { parameter, value });
                design.invalid.rules.push(rule);
            }
        }
        design.invalid.once = once;
        design.rows(&[], generate).unwrap()
    }

    /// The FDE of each handler, in percent. A variant reorders the parameters and the values of
    /// each, but where a suite knows which are invalid, they stay so.
    fn effectiveness(self, rows: &[Row], knows_invalid: bool) -> Vec<f64> {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        let mut found = vec![0_u32; self.handlers];
        let mut columns: Vec<usize> = (0..self.parameters).collect();
        let mut invalid =
            vec![Vec::from_iter((0..self.values()).map(|v| v >= self.valid)); self.handlers];
        for _ in 0..VARIANTS {
            columns.shuffle(random);
            if !knows_invalid {
                invalid.iter_mut().for_each(|marks| marks.shuffle(random));
            }
            let mut reached = vec![false; self.handlers];
            for row in rows {
                let rejects = |&handler: &usize| invalid[handler][row[columns[handler]]];
                if let Some(first) = (0..self.handlers).find(rejects) {
                    reached[first] = true;
                }
            }
            for (found, reached) in found.iter_mut().zip(reached) {
                *found += u32::from(reached);
            }
        }
        let share = |&found: &u32| 100.0 * f64::from(found) / VARIANTS as f64;
        found.iter().map(share).collect()
    }
}

/// Plain covering arrays, by parameters, values and strength.
#[derive(Default)]
struct Arrays(HashMap<[usize; 3], Option<Vec<Row>>>);

impl Arrays {
    fn get(&mut self, family: Family, t: usize) -> Option<&[Row]> {
        let make = || {
            let mut options = Options::new(t);
            options.max_tuples = TUPLES;
            match generate(&family.model(), &options) {
                Err(GenerateError::TooManyTuples { .. }) => None,
                rows => Some(rows.unwrap()),
            }
        };
        let key = [family.parameters, family.values(), t];
        self.0.entry(key).or_insert_with(make).as_deref()
    }
}

fn mean(shares: &[f64]) -> f64 {
    shares.iter().sum::<f64>() / shares.len() as f64
}

fn main() {
    let mut arrays = Arrays::default();
    let mut gaps = Vec::new();
    println!("AFDE in percent: ours (the paper's)\n");
    println!(
        "| parameters | handlers | valid + invalid | t = 1 | t = 2 | t = 3 | t = 4 | t = 5 | negative, t = 2 | `invalid_once` |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for (family, published) in published::AFDE {
        let Family {
            parameters,
            handlers,
            valid,
            invalid,
        } = family;
        print!("| {parameters} | {handlers} | {valid} + {invalid} |");
        for (t, theirs) in (1..).zip(published) {
            let ours = arrays
                .get(family, t)
                .map(|rows| mean(&family.effectiveness(rows, false)));
            gaps.extend(ours.map(|ours| (ours - theirs).abs()));
            let ours = ours.map_or("-".to_owned(), |ours| format!("{ours:.1}"));
            print!(" {ours} ({theirs:.1}) |");
        }
        for once in [false, true] {
            let rows = family.negative_suite(once);
            let afde = mean(&family.effectiveness(&rows, true));
            print!(" {afde} in {} rows |", rows.len());
        }
        println!();
    }
    let (cells, widest) = (gaps.len(), gaps.iter().copied().fold(0.0, f64::max));
    println!(
        "\nOver {cells} cells, the gap is {:.1} points on average and {widest:.1} at most.",
        mean(&gaps)
    );

    println!("\nFDE in percent, with two valid values and one invalid\n");
    println!("| handlers | faulty one | t | rows | ours | the paper's | negative, t = 2 |");
    println!("|---|---|---|---|---|---|---|");
    for (handlers, faulty, t, theirs) in published::FDE {
        let family = Family {
            parameters: handlers,
            handlers,
            valid: 2,
            invalid: 1,
        };
        let rows = arrays.get(family, t).unwrap();
        let ours = family.effectiveness(rows, false)[faulty];
        let negative = family.effectiveness(&family.negative_suite(false), true)[faulty];
        println!(
            "| {handlers} | {faulty} | {t} | {} | {ours} | {theirs} | {negative} |",
            rows.len()
        );
    }
}
