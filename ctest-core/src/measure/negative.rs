//! Single-error coverage: what the rows that break exactly one rule hold.

use super::{Coverage, MeasureError, Meter};
use crate::design::Design;
use crate::design::negative::holding;
use crate::{Cell, PartialRow, Strength};

/// Counts each invalid value or combination of `design` with each tuple that it must meet at
/// `strength`, and those of them that `rows` hold with nothing else invalid. Tuples that only
/// known failures can hold are left out.
///
/// Up to `listed` missing tuples are listed, each with its invalid cells first. All rows but the
/// negative ones are [`Coverage::invalid_rows`] here.
pub fn single_error(
    design: &Design,
    strength: &Strength,
    rows: &[PartialRow],
    listed: usize,
) -> Result<Coverage, MeasureError> {
    let mut total = Coverage::default();
    let mut is_negative = vec![false; rows.len()];
    let present = design.present();
    for rule in &design.invalid.rules {
        let flipped = design.invalid.flipped(&present, rule);
        for combination in rule.combinations(&flipped, Meter::new, Meter::is_valid)? {
            let model = design.avoiding_known_failures(holding(flipped.clone(), &combination));
            let mut meter = Meter::new(&model).listing(listed - total.missing.len());
            let holds_it = |&index: &usize| {
                let holds =
                    |cell: &Cell| rows[index].get(cell.parameter) == Some(&Some(cell.value));
                combination.iter().all(holds)
            };
            let places: Vec<usize> = (0..rows.len()).filter(holds_it).collect();
            let own: Vec<PartialRow> = places.iter().map(|&index| rows[index].clone()).collect();
            let (holders, refused) = meter.valid_partial_rows(&own)?;
            for (place, &index) in places.iter().enumerate() {
                is_negative[index] |= refused.binary_search(&place).is_err();
            }
            let groups = design.companions(strength, &combination);
            let mut coverage = meter.count_groups(&groups, &holders, Vec::new())?;
            if groups.is_empty() && meter.is_valid(&[])? {
                (coverage.valid, coverage.covered) = (1, u64::from(refused.len() < own.len()));
                if coverage.covered == 0 && total.missing.len() < listed {
                    coverage.missing.push(Vec::new());
                }
            }
            total.valid += coverage.valid;
            total.covered += coverage.covered;
            let whole = |companions| [combination.clone(), companions].concat();
            total
                .missing
                .extend(coverage.missing.into_iter().map(whole));
        }
    }
    total.invalid_rows = (0..rows.len()).filter(|&row| !is_negative[row]).collect();
    Ok(total)
}
