//! Programs that exist only as causes planted in a model, and how well the localiser finds them.

use ctest_core::condition::Builder;
use ctest_core::generate::{Options, generate};
use ctest_core::localise::{Cause, Localiser, Outcome};
use ctest_core::sat::{self, Checker};
use ctest_core::{Cell, Constraint, Model, Parameter, Row, Tuple};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// The command's default budget for one test.
pub const RUNS: usize = 200;

pub fn random(seed: u64) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4))
}

pub fn holds(row: &[usize], tuple: &[Cell]) -> bool {
    tuple.iter().all(|cell| row[cell.parameter] == cell.value)
}

/// A row fails with the fault of the first cause that it holds.
pub struct Program {
    pub model: Model,
    pub causes: Vec<(usize, Tuple)>,
}

impl Program {
    /// A model of `parameters` parameters with 2 to 5 values, up to as many forbidden pairs and
    /// triples, and 1 to 3 causes of 1 to 4 values. Each cause may share a fault with those before.
    pub fn random(random: &mut TestRng, parameters: usize) -> Self {
        let parameter = |index| {
            let values = (0..random.random_range(2..=5)).map(|value: u8| value.to_string());
            Parameter::new(format!("p{index}"), values)
        };
        let mut model = Model::new((0..parameters).map(parameter).collect()).unwrap();
        let wanted = random.random_range(1..=parameters);
        while model.constraints().len() < wanted {
            let size = random.random_range(2..=3);
            let stricter = without(&model, &tuple(random, &model, size));
            if sat::unreachable_values(&stricter).unwrap().is_empty() {
                model = stricter;
            }
        }
        let (mut causes, wanted) = (Vec::<(usize, Tuple)>::new(), random.random_range(1..=3));
        while causes.len() < wanted {
            let size = random.random_range(1..=4);
            let new = tuple(random, &model, size);
            // A tuple that fails only where another does is no cause of its own.
            let is_apart =
                |(_, old): &(_, Tuple)| !implies(&model, &new, old) && !implies(&model, old, &new);
            if Checker::new(&model).allows(&new).unwrap() && causes.iter().all(is_apart) {
                causes.push((random.random_range(0..=causes.len()), new));
            }
        }
        Self { model, causes }
    }

    /// A random program with one fault in place of its own: `x && (a || b)`, as two causes.
    pub fn forked(random: &mut TestRng, parameters: usize) -> Self {
        let model = Self::random(random, parameters).model;
        loop {
            let mut cells = tuple(random, &model, 3);
            cells.rotate_left(random.random_range(0..3));
            let [mut one, mut other] = [1, 2].map(|branch| vec![cells[0], cells[branch]]);
            one.sort_unstable();
            other.sort_unstable();
            if !implies(&model, &one, &other) && !implies(&model, &other, &one) {
                let causes = vec![(0, one), (0, other)];
                return Self { model, causes };
            }
        }
    }

    pub fn run(&self, row: &[usize]) -> Outcome {
        assert!(self.model.allows(row), "{row:?} is not valid");
        let first = self.causes.iter().find(|(_, tuple)| holds(row, tuple));
        first.map_or(Outcome::Passed, |&(fault, _)| Outcome::Failed(fault))
    }

    /// Whether `found` has the fault of a planted cause and just the same valid rows, or is a part
    /// of it that always fails as well, which makes the planted one not minimal.
    fn matches(&self, found: &Cause, (fault, planted): &(usize, Tuple)) -> bool {
        let is_part = found.tuple.iter().all(|cell| planted.contains(cell));
        found.fault == *fault
            && (found.tuple == *planted
                || is_part && !self.can_escape(&found.tuple, &self.causes)
                || implies(&self.model, &found.tuple, planted)
                    && implies(&self.model, planted, &found.tuple))
    }

    /// Whether some valid row holds `tuple` and none of `causes`.
    fn can_escape(&self, tuple: &[Cell], causes: &[(usize, Tuple)]) -> bool {
        let model = (causes.iter()).fold(self.model.clone(), |model, c| without(&model, &c.1));
        Checker::new(&model).allows(tuple).unwrap()
    }
}

fn tuple(random: &mut TestRng, model: &Model, size: usize) -> Tuple {
    let mut parameters: Vec<_> = (0..model.parameters().len()).collect();
    let cell = |_| {
        let parameter = parameters.swap_remove(random.random_range(0..parameters.len()));
        let value = random.random_range(0..model.size(parameter));
        Cell { parameter, value }
    };
    let mut tuple: Tuple = (0..size).map(cell).collect();
    tuple.sort_unstable();
    tuple
}

fn without(model: &Model, tuple: &[Cell]) -> Model {
    let mut builder = Builder::new(model.parameters());
    let cells: Vec<_> = tuple.iter().map(|&cell| builder.is(cell)).collect();
    let held = builder.all(cells);
    let constraint = Constraint {
        text: String::new(),
        condition: builder.finish(held).negated(),
    };
    let mut model = model.clone();
    model.add_constraint(constraint).unwrap();
    model
}

fn implies(model: &Model, premise: &[Cell], conclusion: &[Cell]) -> bool {
    let mut checker = Checker::new(&without(model, conclusion));
    !checker.allows(premise).unwrap()
}

pub fn pairwise(model: &Model) -> Vec<Row> {
    generate(model, &Options::new(2)).unwrap()
}

/// Follows up a pairwise suite for at most `budget` runs, and tells how many it took.
pub fn localise(
    model: &Model,
    suite: &[Row],
    budget: usize,
    mut run: impl FnMut(&[usize]) -> Outcome,
) -> (Localiser, usize) {
    let results = suite.iter().map(|row| (row.clone(), run(row)));
    let mut localiser = Localiser::new(model.clone(), 2.into(), results);
    let mut runs = 0;
    while let Some(step) = localiser.next_step().unwrap().filter(|_| runs < budget) {
        for row in step.rows.iter().take(budget - runs) {
            localiser.record(row, run(row));
            runs += 1;
        }
    }
    (localiser, runs)
}

/// Whether a program that fails by chance, in a share `rate` of its runs, gets a confirmed cause
/// that names a value.
pub fn blames_chance(model: &Model, suite: &[Row], rate: f64, random: &mut TestRng) -> bool {
    let run = |_: &[usize]| match random.random_bool(rate) {
        true => Outcome::Failed(0),
        false => Outcome::Passed,
    };
    let causes = localise(model, suite, RUNS, run).0.causes();
    causes.iter().any(|c| c.confirmed && !c.tuple.is_empty())
}

/// Totals over programs whose suites fail.
#[derive(Debug, Default)]
pub struct Score {
    /// Causes named, whether confirmed or suspected, and those of them that were planted.
    pub named: usize,
    pub right: usize,
    /// Confirmed causes, those of them that were not planted, and those that a passing row holds.
    pub confirmed: usize,
    pub unplanted: usize,
    pub untrue: usize,
    /// Planted causes that a row of the suite holds, and those of them that were named. One that
    /// earlier causes hide in every valid row has no effect, and is left out.
    pub triggered: usize,
    pub found: usize,
    /// For each program, its extra runs over the causes named.
    pub runs_per_cause: Vec<f64>,
}

impl Score {
    pub fn add(&mut self, program: &Program, suite: &[Row], budget: usize) {
        let (localiser, runs) = localise(&program.model, suite, budget, |row| program.run(row));
        let named = localiser.causes();
        for (place, planted) in program.causes.iter().enumerate() {
            if suite.iter().any(|row| holds(row, &planted.1))
                && program.can_escape(&planted.1, &program.causes[..place])
            {
                self.triggered += 1;
                self.found += usize::from(named.iter().any(|c| program.matches(c, planted)));
            }
        }
        let is_right = |found: &&Cause| program.causes.iter().any(|p| program.matches(found, p));
        self.named += named.len();
        self.right += named.iter().filter(is_right).count();
        for found in named.iter().filter(|found| found.confirmed) {
            self.confirmed += 1;
            self.unplanted += usize::from(!is_right(&found));
            self.untrue += usize::from(program.can_escape(&found.tuple, &program.causes));
        }
        if runs > 0 {
            (self.runs_per_cause).push(runs as f64 / named.len().max(1) as f64);
        }
    }

    pub fn precision(&self) -> f64 {
        self.right as f64 / self.named as f64
    }

    pub fn recall(&self) -> f64 {
        self.found as f64 / self.triggered as f64
    }
}
