use std::collections::BTreeSet;

use super::{MESSAGE, WRITTEN, program};
use crate::fixture::Run;

#[test]
fn the_summary_is_short_and_has_faults_before_figures() {
    let text = WRITTEN.fixture.read("summary.md");
    let parts = [
        "failed",
        "**Gate not met:**",
        "### 2 faults",
        "| `prices` | 8 |",
        "| **total** | **3/6",
        "### Gaps",
    ];
    let places = parts.map(|part| text.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{text}");
    assert!(text.len() < 16_000 && !text.contains(['\0', '\x1b', '\r']));
}

#[test]
fn the_renderer_of_github_takes_no_markup_from_users() {
    let Some(mut cmark) = program("cmark-gfm") else {
        return;
    };
    let run = Run::of(cmark.args(["--unsafe", "-e", "table", "-e", "autolink", "summary.md"]));
    let tags = run
        .exits(0)
        .stdout
        .split('<')
        .filter_map(|tag| tag.split([' ', '>']).next());
    let tags: BTreeSet<_> = tags.filter(|tag| !tag.starts_with('/')).collect();
    assert_eq!(
        Vec::from_iter(tags).join(" "),
        " code h2 h3 h4 li p pre strong table tbody td th thead tr ul"
    );
    let escapes = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
    ];
    let escaped = (escapes.iter()).fold(MESSAGE.to_owned(), |text, (a, b)| text.replace(a, b));
    run.says(&escaped);
}
