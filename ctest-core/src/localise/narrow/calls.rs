//! Leaves out the calls of a sequence that its failure doesn't need.

use std::ops;

use super::Narrowing;
use crate::range::Domain;

impl Narrowing<'_> {
    pub(super) fn drop_calls(&mut self) {
        let mut sequences: Vec<ops::Range<usize>> = Vec::new();
        for (index, parameter) in self.model.parameters().iter().enumerate() {
            match (parameter.domain, sequences.last_mut()) {
                (Domain::Call(0), _) => sequences.push(index..index + 1),
                (Domain::Call(_), Some(places)) => places.end += 1,
                _ => {}
            }
        }
        for places in sequences {
            while self.drop_some(places.clone()) {}
            if self.region.example.row[places.start] != 0 {
                self.region.sequences.push(places);
            }
        }
    }

    /// Leaves out a run of calls, if one can go. Calls that undo each other can only go together.
    fn drop_some(&mut self, places: ops::Range<usize>) -> bool {
        let point = self.region.example.clone();
        let calls = point.row[places.clone()]
            .iter()
            .filter(|&&c| c != 0)
            .count();
        let long = std::iter::successors(Some(calls), |length| Some(length / 2));
        let lengths = long.take_while(|&length| length > 2).chain([2, 1]);
        let runs = lengths
            .filter(|&length| length <= calls)
            .flat_map(|length| {
                let step = if length > 2 { length } else { 1 };
                (0..=calls - length)
                    .rev()
                    .step_by(step)
                    .map(move |at| (at, length))
            });
        runs.into_iter().any(|(at, length)| {
            let mut shorter = point.clone();
            let rest = &mut shorter.row[places.start + at..places.end];
            rest[..length].fill(0);
            rest.rotate_left(length);
            self.adopt(shorter)
        })
    }
}
