//! The `#[combinatorial]` attribute.
