//! Pieces of the source of tests.

/// `text` for each number below `count`.
pub fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// The same with commas between.
pub fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(", ")
}

/// Parameters `p0`, `p1` and so on, each with the numbers below its size.
pub fn parameters(sizes: &[usize]) -> String {
    list(sizes.len(), |p| {
        let values = list(sizes[p], |value| value.to_string());
        format!("#[values({values})] p{p}: u32")
    })
}

/// The same for `count` parameters of one size.
pub fn numbers(count: usize, values: usize) -> String {
    parameters(&vec![values; count])
}
