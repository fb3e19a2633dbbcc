//! Arguments that don't fit the model get an error, or the panic that the docs promise.

use ctest_core::condition::Builder;
use ctest_core::design::{Design, Rule};
use ctest_core::generate::{GenerateError, Options, Strategy, generate};
use ctest_core::range::{Domain, Range};
use ctest_core::sat::Checker;
use ctest_core::{Cell, Model, Parameter};

use crate::brute::{unconstrained, written};

#[test]
fn no_row_holds_a_cell_that_the_model_lacks_or_two_values_of_one_parameter() {
    let mut checker = Checker::new(&written(&[3, 3, 3], "p0 != p1"));
    for tuple in [&[(0, 3)][..], &[(2, 3)], &[(3, 0)], &[(2, 0), (2, 1)]] {
        let tuple = Vec::from_iter(
            tuple
                .iter()
                .map(|&(parameter, value)| Cell { parameter, value }),
        );
        assert_eq!(checker.allows(&tuple), Ok(false));
        assert_eq!(checker.first_row(&tuple), Ok(None));
    }
    assert_eq!(checker.first_row(&[]), Ok(Some(vec![0, 1, 0])));
}

#[test]
#[should_panic(expected = "`p0` has no value 7")]
fn a_condition_on_a_value_that_is_not_there_is_not_taken_for_true() {
    Builder::new(unconstrained(&[2]).parameters()).one_of(0, vec![0, 7]);
}

#[test]
fn an_included_row_of_another_width_is_refused() {
    let mut design = Design::new(unconstrained(&[2, 2]), Options::new(2));
    let cell = Cell {
        parameter: 1,
        value: 1,
    };
    design.invalid.rules.push(Rule::value(&design.model, cell));
    design.options.given = vec![vec![Some(5)]];
    let error = GenerateError::ImpossibleGiven { index: 0 };
    assert_eq!(design.points(&[]), Err(error));
}

#[test]
fn no_cases_and_no_strength_are_refused_by_every_strategy() {
    let model = unconstrained(&[2, 2]);
    for (strategy, (t, cases)) in Strategy::ALL
        .into_iter()
        .flat_map(|s| [(s, (0, None)), (s, (1, Some(0)))])
    {
        let mut options = Options::new(t);
        (options.strategy, options.cases) = (strategy, cases);
        assert!(generate(&model, &options).is_err(), "{options:?}");
    }
}

#[test]
fn a_range_needs_numbers_for_values_and_those_that_constraints_name() {
    let range = Range::of_type("u8").unwrap();
    for values in [["0", "many"], ["1", "255"]] {
        let mut parameter = Parameter::new("x", values);
        parameter.domain = Domain::Range(range);
        let error = Model::new(vec![parameter]).unwrap_err();
        assert!(error.to_string().contains("must be numbers"), "{error}");
    }
    let with = |named| Model::new(vec![Parameter::ranged("x", range, named)]).unwrap();
    let error = with(&[]).constrain("x < 50").unwrap_err().to_string();
    assert!(
        error.starts_with("50 is not among the boundary values of `x`"),
        "{error}"
    );
    assert_eq!(with(&[50]).constrain("x < 50"), Ok(()));
}
