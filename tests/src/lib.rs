//! Runs the manual's examples of the library, which lie outside its package.

#[cfg(doctest)]
#[doc = include_str!("../../docs/model-files.md")]
struct ModelFiles;
