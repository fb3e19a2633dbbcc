//! Which cases to run, chosen as libtest would.

use super::Test;

#[derive(clap::Args, Default)]
pub struct Filter {
    /// Take only the cases whose names contain one of these
    #[arg(value_name = "FILTER")]
    patterns: Vec<String>,
    /// Leave out the cases whose names contain this
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Match the whole name of a test or of a case
    #[arg(long)]
    exact: bool,
    /// Take only ignored tests
    #[arg(long, conflicts_with = "include_ignored")]
    ignored: bool,
    /// Take ignored tests too
    #[arg(long)]
    include_ignored: bool,
}

impl Filter {
    /// Adds what `other` asks for.
    pub fn merge(&mut self, other: Self) {
        self.patterns.extend(other.patterns);
        self.skip.extend(other.skip);
        self.exact |= other.exact;
        self.ignored |= other.ignored;
        self.include_ignored |= other.include_ignored;
    }

    /// Whether the patterns take in one case of `test`.
    pub fn matches(&self, test: &Test, case: &str) -> bool {
        self.matches_names(&test.name, case)
    }

    /// Whether an ordinary test is to run.
    pub(super) fn takes_ordinary(&self, name: &str, is_ignored: bool) -> bool {
        self.matches_names(name, name) && (self.include_ignored || self.ignored == is_ignored)
    }

    fn matches_names(&self, test: &str, case: &str) -> bool {
        let matches = |pattern: &String| match self.exact {
            true => *pattern == case || *pattern == test,
            false => case.contains(pattern),
        };
        (self.patterns.is_empty() || self.patterns.iter().any(matches))
            && !self.skip.iter().any(matches)
    }

    /// Whether the patterns take in some case of `test`.
    pub fn matches_some(&self, test: &Test) -> bool {
        test.cases.iter().any(|case| self.matches(test, case))
    }

    /// Whether `#[ignore]`, or the lack of it, lets `test` run.
    pub fn admits(&self, test: &Test) -> bool {
        self.include_ignored || self.ignored == test.description.ignored
    }
}
