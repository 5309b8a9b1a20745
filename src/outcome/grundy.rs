//! The Grundy sequence of a heap game, with its period if one can be proved.

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Game, Kind, Periodic};
use nimstrata_notation::game::PositionText;
use nimstrata_table::GrundySequence;

use super::ALLOWANCE;
use crate::model::{Ending, RunError};

/// The last heap that is shown when no period is proved.
const USUAL_LAST: u64 = 99;
/// The values in a row, unless a longer period fits in [`WIDEST_ROW`].
const USUAL_ROW: usize = 20;
const WIDEST_ROW: usize = 40;

/// The values up to the heap `to`, or to the end of the first period, under a line that says what is proved.
pub fn grundy_sequence(game: &Game, to: Option<u64>, budget: &Budget) -> Result<(String, Ending), RunError> {
    let Kind::Heap(rules) = &game.kind else {
        let error = InputError::new(format!("{} is not a heap game, so it has no Grundy sequence", game.name));
        return Err(error.with_help("`outcome --grundy` gives the value of a position").into());
    };
    let budget = budget.with_work_unless_timed(ALLOWANCE);
    let mut sequence = GrundySequence::new(rules);
    if let Some(last) = game.largest_listed_heap() {
        sequence.value(last.into(), &budget)?;
        let values = rows(&sequence.values()[..=to.unwrap_or(u64::MAX).min(last.into()) as usize], USUAL_ROW);
        let text = format!("Grundy values of {}, normal play: its rules end at heap {last}\n{values}", game.name);
        return Ok((text, Ending::Settled));
    }
    let period = sequence.prove_period(&budget);
    let known = sequence.values().len() as u64 - 1;
    let (summary, last, row) = match period {
        Ok(Periodic { start, period }) => {
            let summary = format!("period {period} from heap {start}, proved from the values to heap {known}");
            let row = Some(period as usize).filter(|&period| period <= WIDEST_ROW);
            let row = row.map_or(USUAL_ROW, |period| period * (USUAL_ROW / period).max(1));
            (summary, u64::from(start + period - 1), row)
        }
        Err(stop) => (format!("no period is proved by the values to heap {known}: {stop}"), USUAL_LAST, USUAL_ROW),
    };
    let values = (0..=to.unwrap_or(last)).map_while(|heap| sequence.known(heap)).collect_vec();
    let text = format!("Grundy values of {}, normal play: {summary}\n{}", game.name, rows(&values, row));
    let ending = match period {
        Ok(_) => Ending::Settled,
        Err(Stop::Work) if to.is_none_or(|last| last <= known) => Ending::Unsettled,
        Err(stop) => Ending::Stopped(stop),
    };
    Ok((text, ending))
}

/// The values in rows, each headed by its first heap.
fn rows(values: &[u32], length: usize) -> String {
    let margin = values.len().to_string().len();
    let width = values.iter().max().map_or(1, |largest| largest.to_string().len());
    let row = |(index, values): (usize, &[u32])| {
        format!("{:margin$}: {}", index * length, values.iter().map(|value| format!("{value:width$}")).join(" "))
    };
    values.chunks(length).enumerate().map(row).join("\n")
}
