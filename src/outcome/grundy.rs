//! The Grundy sequence of a heap game, with its period if one can be proved, and a table of values for other games.

use std::fmt::Display;

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Game, Kind, Periodic};
use nimstrata_notation::game::PositionText;
use nimstrata_table::{GrundySequence, TableError, VectorMoves, VectorSearch};

use super::ALLOWANCE;
use super::position::{vector_rules, whole_family};
use crate::model::{Ending, RunError};

/// The last heap that is shown when no period is proved.
const USUAL_LAST: u64 = 99;
/// The values in a row, unless a longer period fits in [`WIDEST_ROW`].
const USUAL_ROW: usize = 20;
const WIDEST_ROW: usize = 40;
/// The largest entry that is shown in a game of one, two, … variables, and the most values of such a game.
const USUAL_SIDES: [u64; 5] = [USUAL_LAST, 19, 7, 3, 2];
const MOST_VALUES: u64 = 1 << 24;

/// The values up to the heap `to`, or to the end of the first period, under a line that says what is proved.
pub fn grundy_sequence(game: &Game, to: Option<u64>, budget: &Budget) -> Result<(String, Ending), RunError> {
    let Kind::Heap(rules) = &game.kind else {
        return grundy_table(game, to, &budget.with_work_unless_timed(ALLOWANCE));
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

/// The values of the positions with no entry above `to`, in rows along the last variable.
fn grundy_table(game: &Game, to: Option<u64>, budget: &Budget) -> Result<(String, Ending), RunError> {
    let (rules, names) = (vector_rules(game), game.variables(&whole_family(game)));
    let last = to.or(USUAL_SIDES.get(names.len() - 1).copied()).unwrap_or(1);
    let largest = VectorMoves::new(&rules, budget).map_err(TableError::from)?.largest_entries();
    let sides = largest.iter().map(|largest| 0..=largest.map_or(last, |largest| largest.min(last))).collect_vec();
    if rules.places.is_some() || sides.iter().map(|side| side.end() + 1).fold(1, u64::saturating_mul) > MOST_VALUES {
        let message = format!("{} has too many positions for a table of Grundy values", game.name);
        return Err(InputError::new(message)
            .with_help("lower --to, or ask `outcome --grundy` about one position")
            .into());
    }
    let mut search = VectorSearch::new(&rules, game.convention, budget)?;
    let mut values = Vec::new();
    for position in sides.iter().cloned().multi_cartesian_product() {
        budget.spend(1)?;
        let is_position = rules.domain.as_ref().is_none_or(|domain| domain.holds(&position));
        values.push(if is_position { search.grundy(&position, budget)?.to_string() } else { ".".to_owned() });
    }
    let (across, heads) = (&names[names.len() - 1], &sides[..sides.len() - 1]);
    let table = if heads.is_empty() {
        rows(&values, USUAL_ROW)
    } else {
        let (margin, width) = (last.to_string().len(), values.iter().map(String::len).max().unwrap_or(1));
        let row = |(head, values): (Vec<u64>, &[String])| {
            let head = names.iter().zip(head).map(|(name, value)| format!("{name} = {value:margin$}")).join(", ");
            format!("{head}: {}", values.iter().map(|value| format!("{value:>width$}")).join(" "))
        };
        let length = sides[heads.len()].clone().count();
        heads.iter().cloned().multi_cartesian_product().zip(values.chunks(length)).map(row).join("\n")
    };
    Ok((
        format!("Grundy values of {}, normal play, with {across} = 0, 1, 2, … along the rows\n{table}", game.name),
        Ending::Settled,
    ))
}

/// The values in rows, each headed by its first heap.
fn rows<T: Display>(values: &[T], length: usize) -> String {
    let margin = values.len().to_string().len();
    let width = values.iter().map(|value| value.to_string().len()).max().unwrap_or(1);
    let row = |(index, values): (usize, &[T])| {
        format!("{:margin$}: {}", index * length, values.iter().map(|value| format!("{value:>width$}")).join(" "))
    };
    values.chunks(length).enumerate().map(row).join("\n")
}
