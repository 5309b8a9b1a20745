//! Tests a description that someone else wrote against data.

use std::time::Instant;

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Pattern;
use nimstrata_notation::game::Within;

use super::data::Data;
use super::ladder::Ladder;
use super::{DeepenError, Request};
use crate::model::{Evidence, Finding, Status};
use crate::store::Tables;

/// The status that data gives `formula` on `scope`, with its smallest misses. Nothing was fitted, so all the data
/// is held out. It is that of `request.max_size`, or at least as deep as that of `request.earlier`.
///
/// # Errors
/// A limit of `budget` ended the work, or a table is past a stated limit.
pub fn assess(
    request: &Request,
    scope: &Pattern,
    formula: &Formula,
    tables: &Tables,
    budget: &Budget,
) -> Result<Finding, DeepenError> {
    let request = &Request { effort: 0, ..*request };
    let within = formula.within(request.split, scope);
    let mut ladder = Ladder::new(request, tables, budget)?;
    let mut table = None;
    while let Some(deeper) = ladder.next(false)? {
        table = Some(deeper);
    }
    let table = table.ok_or(Stop::Work)?;
    let started = Instant::now();
    let data = Data::new(&table, request.split, scope);
    let comparison = data.compare(&within, budget)?;
    let (status, stopped) = match comparison.misses.is_empty() {
        true => data.verdict(request, &within, &data.points),
        false => (Status::Failed, format!("The data of {} refutes it.", comparison.data)),
    };
    let evidence = Evidence {
        misses: comparison.smallest(),
        tested_on: Some(comparison.data),
        tested_points: comparison.points,
        stopped,
        times: vec![("check".to_owned(), started.elapsed()), ("shared tables".to_owned(), ladder.time)],
        ..Evidence::default()
    };
    Ok(Finding { scope: scope.clone(), status, formula: Some(formula.clone()), evidence })
}
