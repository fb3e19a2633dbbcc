//! The generators, judged by brute force and by `measure`.

#[cfg(feature = "best")]
mod best;
mod brute;
mod contract;
#[path = "../every_row/mod.rs"]
mod every_row;
mod hard;
#[cfg(feature = "measure")]
mod large;
mod misuse;
#[cfg(feature = "measure")]
mod negative;
mod points;
mod quality;
mod refusals;
mod sampling;
#[cfg(feature = "stream")]
mod source;
