//! Which sets of parameters a file asks to have combined.

use std::collections::BTreeSet;

use ctest_core::pict::Order;

use crate::parse;

const FOUR: &str = "a: 0, 1\nb: 0, 1\nc: 0, 1\nd: 0, 1\n";

/// The largest sets, as `ab ac`, for parameters named by single letters.
fn sets(text: &str, order: Order) -> String {
    let file = parse(text);
    let count = file.model.parameters().len();
    let mut masks = BTreeSet::new();
    for group in file.strength(order).unwrap().demands(count) {
        let all: u32 = group.parameters.iter().map(|p| 1 << p).sum();
        masks.extend((0..=all).filter(|m| m & !all == 0 && m.count_ones() as usize == group.t));
    }
    let is_largest = |&&mask: &&u32| !masks.iter().any(|&m| m != mask && m & mask == mask);
    let name = |mask: &u32| {
        let members = (0..count).filter(|p| mask >> p & 1 == 1);
        members
            .map(|p| &file.model.parameters()[p].name[..])
            .collect()
    };
    let names: BTreeSet<String> = masks.iter().filter(is_largest).map(name).collect();
    Vec::from_iter(names).join(" ")
}

fn with(sub_models: &str, order: Order) -> String {
    sets(&format!("{FOUR}{sub_models}"), order)
}

#[test]
fn a_sub_model_raises_the_strength_among_its_parameters() {
    assert_eq!(with("{a, b, c} @ 3", Order::Pairs), "abc ad bd cd");
    assert_eq!(with("{a, b} @ 2\n{b, c} @ 2", Order::Exactly(1)), "ab bc d");
}

#[test]
fn a_sub_model_lowers_the_strength_among_its_parameters_alone() {
    assert_eq!(with("{a, b, c} @ 1", Order::Pairs), "ad bd cd");
    assert_eq!(with("{a, b} @ 1", Order::Pairs), "ac ad bc bd cd");
    assert_eq!(with("{a, b} @ 1", Order::Exactly(3)), "acd bcd");
    assert_eq!(with("{a, b, c, d} @ 1", Order::Pairs), "a b c d");
    let overlapping = "{a, b} @ 1\n{b, c} @ 1\n{a, c} @ 1";
    assert_eq!(with(overlapping, Order::Exactly(3)), "ad bd cd");
}

#[test]
fn a_sub_model_without_an_order_has_that_of_the_model() {
    assert_eq!(with("{a, b, c, d}", Order::Pairs), "ab ac ad bc bd cd");
}

#[test]
fn a_parameter_with_an_order_of_its_own_takes_part_in_sets_of_that_size() {
    let raised = FOUR.replace("b:", "b @ 3:");
    assert_eq!(sets(&raised, Order::Pairs), "abc abd bcd");
    let lowered = FOUR.replace("a:", "a@1:").replace("b:", "b@1:");
    assert_eq!(sets(&lowered, Order::Pairs), "ac ad bc bd cd");
}

#[test]
fn max_asks_for_every_row_and_pairs_fit_any_model() {
    assert_eq!(with("{a, b} @ 1", Order::Max), "abcd");
    assert_eq!(sets("a: 0, 1", Order::Pairs), "a");
}

#[test]
fn an_order_above_the_number_of_parts_is_an_error() {
    let error = |text: &str, t| {
        parse(text)
            .strength(Order::Exactly(t))
            .unwrap_err()
            .to_string()
    };
    assert!(error(FOUR, 5).starts_with("4:1: strength 5 is not between 1 and 4"));
    let grouped = error(&format!("{FOUR}{{a, b, c}}"), 3);
    assert!(grouped.starts_with("5:1: strength 3 is not between 1 and 2"));
}

#[test]
fn a_lowered_strength_is_refused_only_past_the_limit_of_sets() {
    let parameters: String = (0..500).map(|n| format!("p{n}: 0, 1\n")).collect();
    let file = parse(&format!("{parameters}{{p0, p1}} @ 1"));
    assert_eq!(
        file.strength(Order::Pairs).unwrap().groups.len(),
        1 + 2 * 498
    );
    let error = file.strength(Order::Exactly(4)).unwrap_err().to_string();
    assert!(error.starts_with("501:1: these orders make more than the limit"));
}
