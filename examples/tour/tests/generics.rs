//! Types and constants as parameters. The body is compiled once for each valid combination.

use std::collections::{BTreeSet, VecDeque};
use std::fmt::{Debug, Display};

use ctest_macros::combinatorial;

#[combinatorial]
fn types_and_constants_are_combined_with_values<
    #[types(Vec<u8>, VecDeque<u8>, set = BTreeSet<u8>)] C: FromIterator<u8> + IntoIterator,
    #[values(0, 3)] const LENGTH: u8,
>(
    #[values(0, 200)] start: u8,
) {
    let collection: C = (start..start + LENGTH).collect();
    assert_eq!(collection.into_iter().count(), usize::from(LENGTH));
}

// `u8: From<u16>` doesn't hold, so that pair must never be compiled.
#[combinatorial(constraints = "Narrow == u16 => Wide != u8")]
fn a_constraint_keeps_types_apart<#[types(u8, u16)] Narrow, #[types(u8, u16, u64)] Wide>(
    #[values(0, Narrow::MAX)] value: Narrow,
) where
    Narrow: Copy + Display,
    Wide: From<Narrow> + Display,
{
    assert_eq!(Wide::from(value).to_string(), value.to_string());
}

#[combinatorial]
fn values_of_one_parameter_may_differ_in_type<T: Debug>(
    #[values(1_u8, "two", [3.0])] item: T,
    #[values("a", String::from("b"), &"c".to_owned())] label: impl AsRef<str>,
) {
    assert!(format!("{}{item:?}", label.as_ref()).len() > 1);
}

#[combinatorial]
fn lifetimes_may_be_named<'a, #[types(&str, String)] T: Default + Display>(
    #[values("ab", &"a".repeat(3))] left: &'a str,
    #[values("a", &format!("{}b", T::default()))] right: &'a str,
) {
    let longer: &'a str = std::cmp::max_by_key(left, right, |text| text.len());
    assert_eq!(longer, left);
}
