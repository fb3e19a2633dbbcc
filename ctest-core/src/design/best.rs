//! The fewest rows for a design that can be found in a given time.

use super::Design;
use crate::generate::{self, GenerateError, Options, Search};
use crate::{Model, Row};

impl Design {
    /// Like [`Self::rows`], with [`generate::best`] as the generator. Where the negative rows are
    /// covering arrays of pairs or more, those share half of the time.
    pub fn best_rows(&self, search: Search) -> Result<Vec<Row>, GenerateError> {
        let is_array = |options: &Options| options.strength != 1.into();
        let mut arrays = 0;
        self.negative_rows(&mut Vec::new(), &mut |_, options| {
            arrays += u32::from(is_array(options));
            Ok(Vec::new())
        })?;
        let time = search.time / if arrays > 0 { 2 } else { 1 };
        let (threads, stop) = (search.threads, search.stop);
        let earlier = search.start.clone().unwrap_or_default();
        let mut negative = |model: &Model, options: &Options| {
            let rows = generate::generate(model, options)?;
            if !is_array(options) {
                return Ok(rows);
            }
            let own = Vec::from_iter(earlier.iter().filter(|row| model.allows(row)).cloned());
            let is_better = (1..=rows.len()).contains(&own.len());
            let search = Search {
                threads,
                stop,
                start: Some(if is_better { own } else { rows }),
                ..Search::new(time / arrays)
            };
            generate::best(model, options, search)
        };
        let search = Search { time, ..search };
        let valid = |model: &Model, options: &Options| generate::best(model, options, search);
        self.rows_from(&[], valid, &mut negative)
    }
}
