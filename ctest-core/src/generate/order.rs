//! The order of a suite's rows: each next row is the one that covers most new tuples, so a run
//! that is cut short has covered as much as it could. Large suites go by a sample of the tuples.

use super::problem::Problem;
use super::sets::Sets;
use super::table::Table;
use crate::random::Random;

/// Rows times sets of parameters that are looked at.
const LOOKS: usize = 250_000;

/// The rows of a table with no open cell, without repeats. Rows that were given whole stay first.
pub(super) fn order(table: &Table, problem: &Problem, random: &mut Random) -> Vec<usize> {
    let rows = &table.rows[..];
    let most = Some((LOOKS / rows.len()).max(1));
    let mut sets = Sets::new(&problem.spaces, 0, most, &problem.reachable, random);
    let count = sets.count();
    // The first `left[row]` of a row's tuples were new when it was last looked at.
    let mut tuples: Box<[u32]> = vec![0; rows.len() * count].into();
    let mut left: Box<[usize]> = vec![count; rows.len()].into();
    let mut at = 0;
    for row in rows {
        let mut set = 0;
        while set < count {
            if let Some(number) = sets.number(set, row) {
                tuples[at] = number as u32;
            }
            (set, at) = (set + 1, at + 1);
        }
    }
    let (mut order, mut waiting) = (Vec::new(), distinct(table));
    let (done, mut best) = (&mut *sets.done, count);
    while !waiting.is_empty() {
        let mut next = 0;
        waiting.retain(|&row| {
            let given = row < table.whole;
            let tuples = &mut tuples[row * count..];
            if left[row] >= best {
                let (mut index, mut new) = (0, 0);
                while index < left[row] {
                    tuples[new] = tuples[index];
                    new += !done[tuples[index] as usize] as usize;
                    index += 1;
                }
                left[row] = new;
            }
            if left[row] < best && !given {
                next = next.max(left[row]);
                return true;
            }
            let mut index = 0;
            while index < left[row] {
                done[tuples[index] as usize] = true;
                index += 1;
            }
            order.push(row);
            false
        });
        best = next;
    }
    order
}

/// The rows that differ from all before them.
fn distinct(table: &Table) -> Vec<usize> {
    let slots = (2 * table.rows.len()).next_power_of_two();
    let (mut seen, mut distinct) = (vec![None; slots], Vec::new());
    for (index, row) in table.rows.iter().enumerate() {
        let mut slot = crate::random::hash(&row.cells) as usize % slots;
        while seen[slot].is_some_and(|cells| cells != &row.cells) {
            slot = (slot + 1) % slots;
        }
        if seen[slot].replace(&row.cells).is_none() {
            distinct.push(index);
        }
    }
    distinct
}
