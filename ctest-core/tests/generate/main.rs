//! The generators, judged by brute force.

mod brute;
mod contract;
