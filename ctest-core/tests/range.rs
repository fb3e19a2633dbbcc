//! Drawn numbers, against the constraints as plain Rust.

use std::collections::HashSet;

use ctest_core::design::Design;
use ctest_core::generate::{Options, Strategy};
use ctest_core::localise::{Outcome, Region, narrow};
use ctest_core::range::{Domain, Explorer, Kind, Point, Range, Scale};
use ctest_core::{Model, Parameter, language};

fn model(ranges: &[(&str, Range)], constraints: &str) -> Model {
    let with = |named: &[(usize, i128)]| {
        let mut parameters = vec![Parameter::new("on", ["false", "true"])];
        for &(name, range) in ranges {
            let own = named.iter().filter(|named| named.0 == parameters.len());
            let own: Vec<_> = own.map(|named| named.1).collect();
            parameters.push(Parameter::ranged(name, range, &own));
        }
        Model::new(parameters).unwrap()
    };
    let mut model = with(&language::named_numbers(&with(&[]), constraints));
    model.constrain(constraints).unwrap();
    model
}

fn integers(low: i128, high: i128) -> Range {
    let kind = Kind::Integer;
    Range { kind, low, high }
}

fn options(strategy: Strategy) -> Options {
    let mut options = Options::new(2);
    options.strategy = strategy;
    options
}

#[test]
fn an_explorer_gives_every_valid_point_once_and_stops() {
    let constraints = "on => a in -4..9; b != 6; a > 12 => b <= 3";
    let model = model(
        &[("a", integers(-20, 20)), ("b", integers(0, 11))],
        constraints,
    );
    let all = (0..2).flat_map(|on| (-20..=20).flat_map(move |a| (0..12).map(move |b| (on, a, b))));
    let valid =
        |&(on, a, b): &_| (on == 0 || (-4..9).contains(&a)) && b != 6 && (a <= 12 || b <= 3);
    let expected: Vec<(usize, i128, i128)> = all.filter(valid).collect();
    let scales = Scale::all(model.parameters());
    for strategy in [
        Strategy::Auto,
        Strategy::Random,
        Strategy::Art,
        Strategy::Rrt,
    ] {
        let numbers = |p: Point| (p.row[0], scales[0].get(&p), scales[1].get(&p));
        let points = Explorer::new(&model, &options(strategy)).unwrap();
        let mut found: Vec<_> = points.map(|point| numbers(point.unwrap())).collect();
        found.sort_unstable();
        assert_eq!(found, expected, "{strategy}");
    }
}

#[test]
fn every_type_is_drawn_at_its_boundaries_and_at_all_magnitudes() {
    for name in "u8 i8 u16 i32 u64 isize u128 i128 f32 f64".split(' ') {
        let range = Range::of_type(name).unwrap();
        let model = model(&[("n", range)], "on => n <= 100");
        let scale = &Scale::all(model.parameters())[0];
        let points = Explorer::new(&model, &options(Strategy::Random)).unwrap();
        let (kind, mut floats) = (range.kind, Vec::new());
        for point in points.take(5_000).map(Result::unwrap) {
            let number = scale.get(&point);
            assert!(range.contains(number) && kind.read(&kind.write(number)) == Some(number));
            assert!(point.row[0] == 0 || kind.float(number) <= 100.0, "{name}");
            floats.push(kind.float(number));
        }
        let top = kind.float(range.high);
        for wanted in [top..=top, top * 0.6..=top * 0.7, 2.0..=90.0] {
            assert!(
                floats.iter().any(|n| wanted.contains(n)),
                "{name} {wanted:?}"
            );
        }
    }
}

#[test]
fn a_sampled_suite_has_the_cases_asked_for_and_keeps_its_given_rows() {
    let model = model(&[("n", integers(0, 999))], "on => n >= 500");
    let mut options = options(Strategy::Rrt);
    (options.cases, options.given) = (Some(200), vec![vec![Some(1), Some(3)]]);
    let design = Design::new(model, options);
    let points = design.points(&[]).unwrap();
    assert_eq!(points[0], vec![1, 3].into());
    let (wide, rows) = design.widened(&points);
    let number = |row: &Vec<usize>| wide.model.parameters()[1].number(row[1]).unwrap();
    let cases: HashSet<_> = rows.iter().map(|row| (row[0], number(row))).collect();
    assert_eq!(cases.len(), 200);
    for row in &rows {
        assert!(wide.model.allows(row));
        assert_eq!(wide.model.allows(&[1, row[1]]), number(row) >= 500);
    }
}

/// The region around the first point of `model` for which `fails` holds.
fn region(model: &Model, fails: impl Fn(&Point) -> bool) -> Region {
    let points = Explorer::new(model, &options(Strategy::Random)).unwrap();
    let failed = points.map(Result::unwrap).find(&fails).unwrap();
    let mut run = |point: &Point| {
        assert!(model.allows(&point.row));
        Some(if fails(point) {
            Outcome::Failed(0)
        } else {
            Outcome::Passed
        })
    };
    narrow(model, failed, &[], &mut run).unwrap()
}

#[test]
fn a_planted_block_is_narrowed_to_its_exact_intervals() {
    let wide = integers(-1_000_000, 1_000_000);
    let model = model(
        &[("a", wide), ("idle", wide), ("b", wide)],
        "on || idle > 7",
    );
    let scales = Scale::all(model.parameters());
    for step in 1..20 {
        let a = integers(step * 41_317 - 500_000, step * 47_111 - 400_000);
        let b = integers(step * 9_973, 1_000_000);
        let inside = |p: &Point| a.contains(scales[0].get(p)) && b.contains(scales[2].get(p));
        let found = region(&model, inside);
        assert_eq!(found.intervals, [(1, a), (3, b)]);
        assert!(found.tuple.is_empty() && found.confirmed);
    }
}

#[test]
fn a_region_that_is_no_block_is_narrowed_to_one_inside_it() {
    let model = model(&[("a", integers(0, 60)), ("b", integers(0, 60))], "");
    let scales = Scale::all(model.parameters());
    let shapes: [fn(i128, i128) -> bool; 3] =
        [|a, b| a + b > 90, |a, b| a - b == 17, |a, _| a % 7 == 3];
    for shape in shapes {
        let fails = |p: &Point| p.row[0] == 1 && shape(scales[0].get(p), scales[1].get(p));
        let found = region(&model, fails);
        assert_eq!(model.spell(found.tuple.clone()), "on = true");
        let all = Explorer::new(&model, &options(Strategy::Random)).unwrap();
        let mut inside = all
            .map(Result::unwrap)
            .filter(|p| found.accounts_for(p, &scales));
        assert!(
            found.confirmed && inside.all(|point| fails(&point)),
            "{found:?}"
        );
    }
    let lone = region(&model, |p| scales[0].get(p) % 7 == 3);
    assert_eq!(lone.intervals, [(1, integers(3, 3))]);
}

#[test]
fn a_failing_sequence_shrinks_to_the_calls_that_matter() {
    let call = |place| Parameter {
        domain: Domain::Call(place),
        ..Parameter::new(format!("c{place}"), ["none", "open", "close", "read"])
    };
    let mut model = Model::new((0..12).map(call).collect()).unwrap();
    for place in 1..12 {
        let rule = format!("c{} == none => c{place} == none", place - 1);
        model.constrain(&rule).unwrap();
    }
    let found = region(&model, |point| {
        let mut calls = point.row.iter();
        [1, 2, 3]
            .iter()
            .all(|wanted| calls.any(|call| call == wanted))
    });
    assert_eq!(found.example.row[..4], [1, 2, 3, 0]);
    assert!(found.confirmed && found.tuple.is_empty());
}
