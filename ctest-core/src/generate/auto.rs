//! The default strategy: which algorithms run, and for how long.
//!
//! Budgets count *work*, a unit that takes about 1.5 ns optimised and 5 ns unoptimised.

use super::algebra::{self, Family};
use super::problem::{Context, Problem};
use super::search::{self, Shrinker};
use super::table::Table;
use super::{GenerateError, Options, aetg, bound, ipog};

/// The most columns after which IPOG's race against algebra is decided, and the tuples from which
/// it is too dear to run both to the end.
const RACED_TUPLES: u64 = 20_000;
const HEAT: usize = 24;

/// With many values, an array has many columns, and IPOG has usually lost after this many.
const TRIAL: usize = 8;

/// The most tuples for which AETG is tried where IPOG does poorly.
const RETRIED_TUPLES: u64 = 2_000_000;

/// Work that is small beside what it costs to compile the case for a row.
const WORK_PER_ROW: u64 = 15_000;

/// The least work for a search, and the most for pairs and for longer tuples.
const LEAST_WORK: u64 = 300_000;
const MOST_WORK_FOR_PAIRS: u64 = 25_000_000;
const MOST_WORK: u64 = 60_000_000;

/// Runs IPOG from the given rows alone and from an algebraic array, and keeps the smaller table.
/// If that is poor, AETG has a turn.
pub(super) fn construct(
    given: Table,
    problem: &Problem,
    context: &mut Context,
) -> Result<Table, GenerateError> {
    let highest = &problem.spaces[0];
    let heat = match problem.tuples {
        ..RACED_TUPLES => HEAT,
        _ => HEAT.min(highest.columns() * 2 / 3),
    };
    let heat = heat.max(algebra::columns(highest)).max(highest.t + 1);
    let (mut table, mut rival, mut done) = (given.clone(), None, 0);
    let trial = if highest.size(0) >= HEAT { TRIAL } else { heat };
    for end in [trial.min(heat), heat] {
        if done < end {
            ipog::cover_columns(done..end, problem, &mut table, context)?;
            if rival.is_none()
                && let Some(array) = algebra::array(highest, table.rows.len() - given.rows.len())
            {
                // Constraints can spoil an array, and mending it may then take many times longer.
                let most = 3 * table.rows.len() / 2;
                rival = algebra::complete(&array, &given, heat, most, problem, context)?;
            }
            done = end;
            if let Some(rival) = rival.take_if(|rival| rival.rows.len() <= table.rows.len()) {
                (table, done) = (rival, heat);
            }
        }
    }
    ipog::cover_columns(heat..usize::MAX, problem, &mut table, context)?;
    if problem.tuples <= RETRIED_TUPLES && is_poor(&table, problem) {
        let mut rival = given;
        match aetg::cover(problem, &mut rival, context) {
            Ok(()) if rival.rows.len() < table.rows.len() => table = rival,
            Ok(()) | Err(GenerateError::TooManyRows { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(table)
}

/// Whether a table has far more rows than IPOG usually needs. That comes of many small groups,
/// which it takes one by one, and of limits on sums, which its first columns use up.
fn is_poor(table: &Table, problem: &Problem) -> bool {
    let sets = problem.spaces.iter().map(|space| space.sets()).sum::<u64>();
    let usual = 2 + sets.ilog2() as usize / 2;
    table.rows.len() - table.pinned.len() > usual * bound::lower_bound(problem, table)
}

/// Searches for a smaller table. The budget grows with the square of the tuples, so that the small
/// models of which a crate has hundreds take a millisecond or two.
pub(super) fn shrink(
    mut table: Table,
    problem: &Problem,
    options: &Options,
    context: &mut Context,
) -> Result<Table, GenerateError> {
    let highest = &problem.spaces[0];
    let most = if highest.t <= 2 {
        MOST_WORK_FOR_PAIRS
    } else {
        MOST_WORK
    };
    let loading = search::loading_work(problem, table.rows.len());
    let bound = bound::lower_bound(problem, &table);
    if table.rows.len() <= bound || loading > most / 2 {
        return Ok(table);
    }
    let least = LEAST_WORK.max(table.rows.len() as u64 * WORK_PER_ROW);
    let wanted = problem.tuples.saturating_mul(problem.tuples) / 2;
    let mut work = wanted.max(least).min(most - loading);

    // The search takes about a tenth off IPOG's rows and little off a family's.
    let to_beat = table.rows.len() * 9 / 10;
    if highest.size(highest.columns() / 2) * 4 > highest.size(0) * 3
        && let Some(family) = Family::new(highest, to_beat, work / 4, &mut context.random)
    {
        let found = family.search(&mut context.random, &mut |spent, _| spent < work / 4);
        work -= work / 4;
        let given = Table::new(options, &mut context.oracle)?;
        if let Some(array) = found.perfect
            && let Some(rival) =
                algebra::complete(&array, &given, usize::MAX, usize::MAX, problem, context)?
            && rival.rows.len() <= to_beat
        {
            (table, work) = (rival, work / 2);
        }
    }

    let mut shrinker = Shrinker::new(problem, table, context)?;
    let slice = work / 16;
    for _ in 0..14 {
        if !shrinker.run(bound, slice, context)? || shrinker.stalled() > 8 * slice {
            break;
        }
    }
    shrinker.finish(2 * slice + loading.min(1_000_000) * 3)
}
