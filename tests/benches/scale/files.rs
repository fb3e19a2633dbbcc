//! The commands that read model files, suites and manifests.

pub fn rows() {}
