//! Negative rows and single-error coverage, against a judge that tries every row.

use std::collections::BTreeSet;

use ctest_core::condition::Builder;
use ctest_core::design::{Design, KnownFailure, Rule};
use ctest_core::generate::{GenerateError, Options, generate};
use ctest_core::measure::single_error;
use ctest_core::{Cell, Constraint, Group, Model, PartialRow, Row, Tuple, language, limits};

use crate::brute::{self, Dice};

fn random_condition(model: &Model, dice: &mut Dice) -> Constraint {
    let mut builder = Builder::new(model.parameters());
    let parts = [0, 1].map(|depth| brute::random_node(&mut builder, &model.sizes(), depth, dice));
    let root = builder.all(parts);
    let (text, condition) = (String::new(), builder.finish(root));
    Constraint { text, condition }
}

fn random_design(dice: &mut Dice) -> Design {
    let count = 1 + dice.below(5);
    let mut design = Design::new(
        brute::random_model(count, dice),
        Options::new(1 + dice.below(4)),
    );
    let model = &design.model;
    for parameter in 0..count {
        for value in 1..model.size(parameter) {
            let cell = Cell { parameter, value };
            match dice.below(16) {
                0..4 => design.invalid.rules.push(Rule::value(model, cell)),
                4 => design.absent.push(cell),
                _ => {}
            }
        }
    }
    for index in 0..dice.below(3) {
        let rule = Rule::condition(format!("rule{index}"), random_condition(model, dice));
        design.invalid.rules.push(rule);
    }
    design.invalid.once = dice.below(5) == 0;
    if dice.below(3) == 0 {
        let (when, reason) = (random_condition(model, dice), String::new());
        design.known_failures.push(KnownFailure { when, reason });
    }
    for _ in 0..dice.below(4).saturating_sub(1) {
        let parameters = (0..3).map(|_| dice.below(count)).collect();
        let t = 2 + dice.below(2);
        design.options.strength.groups.push(Group { t, parameters });
    }
    for _ in 0..dice.below(4) {
        let cell = |&size| (dice.below(3) > 0).then(|| dice.below(size));
        design
            .options
            .given
            .push(model.sizes().iter().map(cell).collect());
    }
    design
}

/// The indexes of the rules that a row breaks.
fn broken(design: &Design, row: &Row) -> Vec<usize> {
    let rules = &design.invalid.rules;
    (0..rules.len())
        .filter(|&index| rules[index].when.condition.holds(row))
        .collect()
}

/// The rows that obey the constraints and hold no absent value.
fn present_rows(design: &Design) -> Vec<Row> {
    let mut rows = brute::valid_rows(&design.model);
    rows.retain(|row| Cell::of_row(row).all(|cell| !design.absent.contains(&cell)));
    rows
}

/// What the passing ones of `rows` hold with one rule broken: the rule, and a negative tuple.
fn negative_tuples(design: &Design, rows: &[Row]) -> BTreeSet<(usize, Tuple)> {
    let mut tuples = BTreeSet::new();
    for row in rows
        .iter()
        .filter(|row| design.known_failure(row).is_none())
    {
        let [index] = broken(design, row)[..] else {
            continue;
        };
        let own = design.invalid.rules[index].when.condition.parameters();
        let (mut sets, mut overall) = (Vec::new(), None);
        for group in design.options.strength.demands(row.len()) {
            let others: Vec<usize> = (group.parameters.iter().copied())
                .filter(|p| !own.contains(p))
                .collect();
            let t = others.len().min(group.t - 1);
            if others.len() < group.parameters.len() && overall.is_none_or(|overall| t > overall) {
                sets.extend(brute::subsets(&others, t));
            }
            overall = overall.or(Some(t));
        }
        sets.retain(|set| !set.is_empty());
        if sets.is_empty() || design.invalid.once {
            sets = vec![Vec::new()];
        }
        for set in sets {
            let cell = |&parameter: &usize| Cell {
                parameter,
                value: row[parameter],
            };
            tuples.insert((index, own.iter().chain(&set).map(cell).collect()));
        }
    }
    tuples
}

fn partial(rows: &[Row]) -> Vec<PartialRow> {
    let open = |row: &Row| row.iter().copied().map(Some).collect();
    rows.iter().map(open).collect()
}

/// Random designs with their rows that can be run, where each condition's combinations are taken
/// one by one.
fn designs(seed: u64) -> impl Iterator<Item = (Design, Vec<Row>)> {
    let mut dice = Dice(seed);
    let is_narrow = |design: &Design| {
        design.invalid.rules.iter().all(|rule| {
            let own = rule.when.condition.parameters();
            let size: usize = own.iter().map(|&p| design.model.size(p)).product();
            !own.is_empty() && size <= limits::INVALID_COMBINATIONS
        })
    };
    let designs = std::iter::repeat_with(move || random_design(&mut dice));
    designs.filter(is_narrow).map(|design| {
        let mut all = present_rows(&design);
        all.retain(|row| broken(&design, row).len() < 2);
        (design, all)
    })
}

#[test]
fn each_row_breaks_one_rule_at_most_and_nothing_feasible_is_left_out() {
    let mut negative = 0;
    for (design, all) in designs(1).take(600) {
        let rows = match design.rows(&[], generate) {
            Err(GenerateError::NoValidRow) if all.is_empty() => continue,
            rows => rows.unwrap(),
        };
        let case = format!("{design:?}\n{rows:?}");
        assert!(rows.iter().all(|row| all.contains(row)), "{case}");
        assert_eq!(
            rows.iter().collect::<BTreeSet<_>>().len(),
            rows.len(),
            "{case}"
        );
        let passing = |rows: &[Row]| -> Vec<Row> {
            let passes =
                |row: &&Row| broken(&design, row).is_empty() && design.known_failure(row).is_none();
            rows.iter().filter(passes).cloned().collect()
        };
        for group in design.options.strength.demands(rows[0].len()) {
            let [held, wanted] =
                [&rows, &all].map(|rows| brute::tuples_held(&passing(rows), &group));
            assert_eq!(held, wanted, "{case}");
        }
        let wanted = negative_tuples(&design, &all);
        assert_eq!(negative_tuples(&design, &rows), wanted, "{case}");
        negative += wanted.len();
        for given in &design.options.given {
            let cells = Cell::of_partial_row(given);
            let holds = |row: &Row| cells.iter().all(|cell| row[cell.parameter] == cell.value);
            assert_eq!(rows.iter().any(holds), all.iter().any(holds), "{case}");
        }
        let is_known = |row: &Row| design.known_failure(row).is_some();
        assert_eq!(
            rows.iter().any(is_known),
            all.iter().any(is_known),
            "{case}"
        );

        let stored = design.rows(&partial(&rows), generate).unwrap();
        assert_eq!(
            BTreeSet::from_iter(stored),
            BTreeSet::from_iter(rows),
            "{case}"
        );
    }
    assert!(negative > 2_000, "{negative}");
}

#[test]
fn single_error_coverage_of_any_rows_is_what_brute_force_counts() {
    let mut dice = Dice(3);
    for (design, all) in designs(2).take(400) {
        let sizes = design.model.sizes();
        let draw = |_| sizes.iter().map(|&size| dice.below(size)).collect();
        let rows: Vec<Row> = (0..20).map(draw).collect();
        let strength = &design.options.strength;
        let coverage = single_error(&design, strength, &partial(&rows), usize::MAX).unwrap();
        let runnable: Vec<Row> = rows
            .iter()
            .filter(|row| all.contains(row))
            .cloned()
            .collect();
        let [wanted, held] = [&all, &runnable].map(|rows| negative_tuples(&design, rows));
        let case = format!("{design:?}\n{rows:?}");
        assert_eq!(
            [coverage.valid, coverage.covered],
            [wanted.len() as u64, held.len() as u64],
            "{case}"
        );
        let mut missing: Vec<Tuple> = wanted
            .difference(&held)
            .map(|(_, tuple)| tuple.clone())
            .collect();
        let mut listed = coverage.missing;
        missing.sort();
        listed.sort();
        assert_eq!(listed, missing, "{case}");
        for (index, row) in rows.iter().enumerate() {
            let earns =
                all.contains(row) && !negative_tuples(&design, &rows[index..=index]).is_empty();
            assert_eq!(coverage.invalid_rows.contains(&index), !earns, "{case}");
        }
    }
}

#[test]
fn runnable_rows_break_one_rule_at_most_and_peers_no_other_one() {
    for (design, all) in designs(4).take(200) {
        assert_eq!(brute::valid_rows(&design.runnable()), all, "{design:?}");
        for row in all.iter().step_by(17) {
            let mut peers = all.clone();
            peers.retain(|peer| {
                let rules = broken(&design, peer);
                (rules.is_empty() || rules == broken(&design, row))
                    && design.known_failure(peer).is_none()
            });
            assert_eq!(brute::valid_rows(&design.peers(row)), peers, "{design:?}");
        }
    }
}

#[test]
fn thirty_parameters_with_an_invalid_value_each_take_68_rows() {
    let mut design = Design::new(brute::unconstrained(&[3; 30]), Options::new(2));
    let rule = |parameter| {
        Rule::value(
            &design.model,
            Cell {
                parameter,
                value: 2,
            },
        )
    };
    design.invalid.rules = (0..30).map(rule).collect();
    assert_eq!(design.rows(&[], generate).unwrap().len(), 8 + 30 * 2);
    design.invalid.once = true;
    assert_eq!(design.rows(&[], generate).unwrap().len(), 8 + 30);
    design.options.max_rows = 37;
    let refusal = design.rows(&[], generate);
    assert!(matches!(refusal, Err(GenerateError::TooManyRows { .. })));
}

#[test]
fn a_condition_with_too_many_combinations_gets_a_covering_array() {
    let mut design = Design::new(brute::unconstrained(&[6, 6, 6, 6, 2]), Options::new(2));
    let when = language::parse(&design.model, "p0 + p1 + p2 + p3 > 8")
        .unwrap()
        .remove(0);
    design.invalid.rules.push(Rule::condition("heavy", when));
    let negative = |mut rows: Vec<Row>, design: &Design| {
        rows.retain(|row| !broken(design, row).is_empty());
        rows
    };
    for (once, t) in [(false, 2), (true, 1)] {
        design.invalid.once = once;
        let rows = negative(design.rows(&[], generate).unwrap(), &design);
        let all = negative(present_rows(&design), &design);
        let group = Group {
            t,
            parameters: (0..5).collect(),
        };
        let wanted = brute::tuples_held(&all, &group);
        assert_eq!(brute::tuples_held(&rows, &group), wanted);
        assert!(rows.len() * 10 < all.len());
        let coverage = single_error(&design, &2.into(), &partial(&rows), 0).unwrap();
        assert_eq!([coverage.valid, coverage.covered], [wanted as u64; 2]);
    }
}

#[cfg(feature = "best")]
#[test]
fn a_longer_search_keeps_every_negative_tuple() {
    for (design, all) in designs(5).filter(|(_, all)| !all.is_empty()).take(150) {
        let mut search = ctest_core::generate::Search::new(std::time::Duration::from_millis(2));
        search.start = Some(all.iter().step_by(3).cloned().collect());
        let rows = design.best_rows(search).unwrap();
        assert!(rows.iter().all(|row| all.contains(row)), "{design:?}");
        let [held, wanted] = [&rows, &all].map(|rows| negative_tuples(&design, rows));
        assert_eq!(held, wanted, "{design:?}");
    }
}
