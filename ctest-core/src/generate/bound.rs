//! A number of rows that no suite can go below.

use super::algebra;
use super::problem::Problem;
use super::space::Space;
use super::table::Table;

/// Sets of columns that are counted in one space. Those with most tuples come first.
const SETS: usize = 200;

/// The most valid tuples on one set of columns, as each needs a row of its own. They are counted
/// in `table`, which holds them all.
pub(super) fn lower_bound(problem: &Problem, table: &Table) -> usize {
    let mut bound = table.whole.max(1);
    for space in &problem.spaces {
        if problem.unconstrained {
            bound = bound.max(derived(space));
        }
        let mut walk = Walk {
            space,
            table,
            columns: Vec::new(),
            sets: 0,
            bound,
        };
        walk.choose(0, 1);
        bound = walk.bound;
    }
    bound
}

/// With no constraints, the rows that share values for the first t - 2 columns must hold all pairs
/// of the others, which takes at least as many as if each had two values.
fn derived(space: &Space) -> usize {
    let varied = (0..space.columns()).filter(|&c| space.size(c) > 1).count();
    if space.t < 2 || varied < space.t {
        return 0;
    }
    let shared: usize = (0..space.t - 2).map(|column| space.size(column)).product();
    shared * algebra::binary_pairs_rows(varied + 2 - space.t)
}

struct Walk<'a> {
    space: &'a Space,
    table: &'a Table,
    columns: Vec<usize>,
    sets: usize,
    bound: usize,
}

impl Walk<'_> {
    fn choose(&mut self, from: usize, product: usize) {
        let space = self.space;
        let wanted = space.t - self.columns.len();
        if wanted == 0 {
            self.sets += 1;
            self.bound = self.bound.max(self.distinct(product));
            return;
        }
        for column in from..=space.columns() - wanted {
            let most = (column..column + wanted).fold(product, |most, c| most * space.size(c));
            if most <= self.bound || self.sets == SETS {
                return;
            }
            self.columns.push(column);
            self.choose(column + 1, product * space.size(column));
            self.columns.pop();
        }
    }

    fn distinct(&self, product: usize) -> usize {
        let (space, mut seen, mut count) = (self.space, vec![false; product], 0);
        for row in &self.table.rows {
            let mut code = Some(0);
            for &column in &self.columns {
                let parameter = space.parameters[column];
                code = code.filter(|_| row.set[parameter]).map(|code| {
                    code * space.size(column) + space.bit[row.cells[parameter]]
                        - space.first[column]
                });
            }
            if let Some(code) = code {
                count += usize::from(!std::mem::replace(&mut seen[code], true));
            }
        }
        count
    }
}
