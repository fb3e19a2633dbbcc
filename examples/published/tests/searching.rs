//! `aho-corasick` against a search that tries every pattern at every place.

use aho_corasick::automaton::Automaton;
use aho_corasick::{
    AhoCorasick, AhoCorasickKind, Anchored, Input, Match, MatchKind, StartKind, dfa, nfa,
};
use ctest_macros::{combinatorial, value_list};

value_list! {
    patterns = [
        none = &[],
        one = &["abc"],
        prefixes = &["ab", "abcd", "a"],
        suffixes = &["abcd", "bcd", "cd", "b"],
        repeated = &["ab", "AB", "ab"],
        with_empty = &["bc", "", "abc"],
    ];
    haystacks = [
        empty = "",
        short = "abcd",
        mixed_case = "ABcd abCD ab",
        long = "ababcd....................................................bcdabc",
    ];
}

/// A match as its start, its end and its pattern.
type Found = (usize, usize, usize);

fn found(it: Match) -> Found {
    (it.start(), it.end(), it.pattern().as_usize())
}

fn all_matches(
    patterns: &[&str],
    haystack: &str,
    from: usize,
    anchored: bool,
    fold_case: bool,
) -> Vec<Found> {
    let mut matches = Vec::new();
    for start in from..=if anchored { from } else { haystack.len() } {
        for (index, pattern) in patterns.iter().enumerate() {
            let end = start + pattern.len();
            let fits =
                |text: &str| text == *pattern || fold_case && text.eq_ignore_ascii_case(pattern);
            if haystack.get(start..end).is_some_and(fits) {
                matches.push((start, end, index));
            }
        }
    }
    matches.sort_unstable();
    matches
}

fn first_match(matches: Vec<Found>, kind: MatchKind) -> Option<Found> {
    matches
        .into_iter()
        .min_by_key(|&(start, end, index)| match kind {
            MatchKind::LeftmostFirst => (start, 0, index),
            MatchKind::LeftmostLongest => (start, usize::MAX - end, index),
            _ => (end, start, index),
        })
}

#[combinatorial(
    t = 2,
    strength(3, [patterns, haystack, match_kind, overlapping]),
    constraints = "haystack == empty => from == 0",
    invalid_when(wrong_start = "anchored && start_kind == Unanchored || !anchored && start_kind == Anchored"),
    invalid_when(leftmost_overlap = "overlapping && match_kind != Standard"),
    known_failure(when = "overlapping && match_kind != Standard", reason = "the documented error doesn't come"),
    known_failure(
        when = "overlapping && anchored && patterns == suffixes
            && (haystack == short || haystack == long && from == 0 || haystack == mixed_case && fold_case)",
        reason = "an anchored search reports matches that start later"
    ),
    known_failure(
        when = "overlapping && patterns == with_empty
            && (haystack in [short, long] || haystack == mixed_case && fold_case)",
        reason = "the empty pattern matches twice at one place, or past the anchor"
    ),
    known_failure(
        when = "patterns == with_empty && haystack == long && match_kind == LeftmostLongest && !anchored",
        reason = "a later match beats the leftmost, which is empty"
    ),
)]
fn a_search_finds_what_trying_every_place_finds(
    #[values_from(patterns)] patterns: &[&str],
    #[values_from(haystacks)] haystack: &str,
    #[values(0, 1)] from: usize,
    #[variants(Standard, LeftmostFirst, LeftmostLongest, ..)] match_kind: MatchKind,
    #[variants(Unanchored, Anchored, Both)] start_kind: StartKind,
    #[values(auto = None, sparse = Some(AhoCorasickKind::NoncontiguousNFA), packed = Some(AhoCorasickKind::ContiguousNFA), dfa = Some(AhoCorasickKind::DFA))]
    kind: Option<AhoCorasickKind>,
    #[range(0..=8)] dense_depth: usize,
    fold_case: bool,
    prefilter: bool,
    byte_classes: bool,
    anchored: bool,
    overlapping: bool,
    #[violated] violated: Option<&str>,
) {
    let searcher = AhoCorasick::builder()
        .match_kind(match_kind)
        .start_kind(start_kind)
        .kind(kind)
        .dense_depth(dense_depth)
        .ascii_case_insensitive(fold_case)
        .prefilter(prefilter)
        .byte_classes(byte_classes)
        .build(patterns)
        .unwrap();
    let input = Input::new(haystack).range(from..).anchored(if anchored {
        Anchored::Yes
    } else {
        Anchored::No
    });
    let matches = all_matches(patterns, haystack, from, anchored, fold_case);
    if overlapping {
        let mut state = aho_corasick::automaton::OverlappingState::start();
        let mut all = Vec::new();
        loop {
            let result = searcher.try_find_overlapping(input.clone(), &mut state);
            assert_eq!(result.is_err(), violated.is_some());
            let Some(next) = state.get_match() else { break };
            all.push(found(next));
        }
        all.sort_unstable();
        assert!(
            violated.is_some() || all == matches,
            "{all:?} is not {matches:?}"
        );
    } else {
        let expected = violated.is_none().then(|| first_match(matches, match_kind));
        assert_eq!(
            searcher.try_find(input).ok().map(|it| it.map(found)),
            expected
        );
    }
}

trait Build: Automaton + Sized {
    fn build(patterns: &[&str], kind: MatchKind) -> Self;
}

macro_rules! buildable {
    ($($automaton:ty),*) => {$(
        impl Build for $automaton {
            fn build(patterns: &[&str], kind: MatchKind) -> Self {
                Self::builder().match_kind(kind).build(patterns).unwrap()
            }
        }
    )*};
}
buildable!(nfa::noncontiguous::NFA, nfa::contiguous::NFA, dfa::DFA);

#[combinatorial(known_failure(
    when = "patterns == with_empty && haystack == long && kind == LeftmostLongest",
    reason = "a later match beats the leftmost, which is empty"
))]
fn each_automaton_finds_the_first_match<
    #[types(nfa::noncontiguous::NFA, nfa::contiguous::NFA, dfa::DFA)] A: Build,
>(
    #[values_from(patterns)] patterns: &[&str],
    #[values_from(haystacks)] haystack: &str,
    #[variants(Standard, LeftmostFirst, LeftmostLongest, ..)] kind: MatchKind,
) {
    let first = A::build(patterns, kind)
        .try_find(&Input::new(haystack))
        .unwrap();
    assert_eq!(
        first.map(found),
        first_match(all_matches(patterns, haystack, 0, false, false), kind)
    );
}
