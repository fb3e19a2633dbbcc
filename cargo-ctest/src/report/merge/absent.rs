//! The gate of every merged report: all results must be there, even those that would add nothing.

use std::collections::BTreeMap;

use crate::execute::Shard;
use crate::percent::Threshold;
use crate::report::{GateResult, Progress, Report};
use crate::terminal::counted;

/// Missing shards to name.
const SHOWN: usize = 10;

/// The gate, if it is not met.
pub(super) fn gate(report: &Report) -> Option<GateResult> {
    let mut shortfalls = Vec::new();
    let mut present = BTreeMap::<u16, usize>::new();
    for shard in &report.shards {
        *present.entry(shard.count).or_default() += 1;
    }
    for (count, present) in present {
        let all = (1..=count).map(|index| Shard { count, index });
        let shown = all.filter(|it| !report.shards.contains(it)).take(SHOWN);
        shortfalls.extend(shown.map(|shard| format!("shard {shard} is missing")));
        if let more @ 1.. = (usize::from(count) - present).saturating_sub(SHOWN) {
            shortfalls.push(format!("... and {}", counted(more, "more shard")));
        }
    }
    let tests = (report.tests.iter()).map(|test| (test.title(), &test.cases));
    let ordinary = report.ordinary.iter().map(|it| (it.title(), &it.cases));
    for (title, cases) in tests.chain(ordinary) {
        let mut pending = cases.iter().filter(|it| it.progress == Progress::Pending);
        if let Some(first) = pending.next() {
            let count = counted(pending.count() + 1, "case");
            let name = &first.name;
            shortfalls.push(format!("{title} has no result for {count}, such as {name}"));
        }
    }
    (!shortfalls.is_empty())
        .then(|| GateResult::new("result".to_owned(), Threshold::ALL, shortfalls))
}
