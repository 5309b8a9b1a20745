//! Solves a table under any rules, by a depth-first search from each position that remembers every answer.
//!
//! It needs no order on positions, and follows moves out of the table as far as they lead. Options come in rows, along
//! which one amount varies. Each position remembers how many N-positions follow it in the direction of a row, and
//! those runs are merged as in union-find, so a row costs a few look-ups however long it is.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Outcome;

use super::Dense;
use super::layout::Layout;
use super::sweep::zeros;
use crate::TableError;
use crate::moves::{ALL_RULES, Cursor, VectorMoves, overflow};

/// A shorter row is just looked through.
const LONG_ROW: u64 = 4;
/// The rows that are tried around the last winning one, before any scan is run in full.
const NEARBY_ROWS: u64 = 3;
/// The budget is polled once in so many look-ups.
const POLL_EVERY: u64 = 1 << 12;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Unseen,
    /// The search has come from here, and waits for an option.
    Waiting,
    P,
    N,
}

/// Fills the bits of `table`, whose entries are all the variables, for the positions in the domain.
pub fn solve(table: &mut Dense, moves: &VectorMoves, terminal: Outcome, budget: &Budget) -> Result<(), TableError> {
    let (words, domain) = (table.starts[table.starts.len() - 1], moves.domain.as_ref());
    let (mut bits, mut present) = (zeros(words, budget)?, domain.map(|_| zeros(words, budget)).transpose()?);
    let steps = moves.scans.iter().map(|scan| &scan.row_step).unique().collect_vec();
    let directions =
        moves.scans.iter().filter_map(|scan| steps.iter().position(|&step| *step == scan.row_step)).collect();
    let (states, runs) = (zeros(64 * words, budget)?, vec![Vec::new(); steps.len()]);
    let (outside, cursor, option, path) = Default::default();
    let mut search = Descent {
        table,
        moves,
        terminal,
        budget,
        directions,
        last_wins: vec![None; moves.scans.len()],
        states,
        runs,
        outside,
        cursor,
        option,
        path,
        look_ups: 0,
    };
    let mut position = vec![0; moves.largest.len()];
    loop {
        let slot = search.slot(&position)?;
        if domain.is_none_or(|domain| domain.holds(&position)) {
            search.settle(&position, slot)?;
            bits[slot / 64] |= u64::from(search.states[slot] == State::P) << (slot % 64);
            present.iter_mut().for_each(|present: &mut Vec<u64>| present[slot / 64] |= 1 << (slot % 64));
        }
        if !step(table, &mut position) {
            break;
        }
    }
    (table.bits, table.present) = (bits.into(), present.map(Into::into));
    Ok(())
}

/// The units of work that [`solve`] takes beside its look-ups.
pub fn least_work(layout: &Layout) -> u64 {
    2 * (0..=layout.top).map(|cost| layout.layer(cost)).sum::<u64>()
}

/// Makes `position` the next of the table in lexicographic order, if there is one.
fn step(table: &Dense, position: &mut [u64]) -> bool {
    (0..position.len()).rev().any(|entry| {
        position[entry] += 1;
        let is_inside = table.bit_of(position).is_some();
        position[entry] *= u64::from(is_inside);
        is_inside
    })
}

/// A *slot* is the number of a position: its bit in the table, or a later number if it lies outside.
struct Descent<'a> {
    table: &'a Dense,
    moves: &'a VectorMoves,
    terminal: Outcome,
    budget: &'a Budget,
    /// For each scan, the direction of its rows.
    directions: Vec<usize>,
    /// For each scan with many rows, its first parameter when it last won.
    last_wins: Vec<Option<i128>>,
    states: Vec<State>,
    /// For each direction and slot, a number of positions from there on that are known to be N.
    runs: Vec<Vec<u32>>,
    outside: HashMap<Box<[u64]>, usize>,
    cursor: Cursor,
    /// The option that was looked at last.
    option: Vec<u64>,
    /// The slots that were passed in a row, each with its distance from the start.
    path: Vec<(usize, u64)>,
    look_ups: u64,
}

impl Descent<'_> {
    /// A position is judged afresh each time that an option has to be solved first. That happens once for each
    /// position that is solved, so on average it no more than doubles the work.
    fn settle(&mut self, position: &[u64], slot: usize) -> Result<(), TableError> {
        let mut waiting = Vec::from_iter((self.states[slot] == State::Unseen).then(|| (position.to_vec(), slot)));
        while let Some((position, slot)) = waiting.last() {
            self.states[*slot] = State::Waiting;
            match self.judge(position)? {
                Ok(outcome) => {
                    self.states[*slot] = if outcome.is_p() { State::P } else { State::N };
                    waiting.pop();
                }
                Err(open) if self.states[open] == State::Unseen => waiting.push((self.option.clone(), open)),
                Err(_) => {
                    let message = format!("play may not end: it can return to {}", self.option.iter().join(","));
                    return Err(InputError::new(message).into());
                }
            }
        }
        Ok(())
    }

    /// The outcome of `position`, or else the slot of an option that has to be solved first.
    fn judge(&mut self, position: &[u64]) -> Result<Result<Outcome, usize>, TableError> {
        let (mut outcome, mut unfinished) = (self.terminal, Vec::new());
        // Neighbours mostly win by moving to the same position, so a scan with many rows is first tried just there.
        let moves = self.moves;
        let mut scans = moves.scans_at(ALL_RULES, position);
        while let Some(((index, scan), is_first_try)) =
            scans.next().map(|next| (next, true)).or_else(|| Some((unfinished.pop()?, false)))
        {
            let ceiling = self.last_wins[index].filter(|_| is_first_try).map(|amount| amount + 1);
            let mut rows_left = if ceiling.is_some() { NEARBY_ROWS } else { u64::MAX };
            unfinished.extend(ceiling.map(|_| (index, scan)));
            self.cursor.restart(ceiling);
            while rows_left > 0 && scan.advance(position, &mut self.cursor, self.budget)? {
                position.clone_into(&mut self.option);
                scan.land(position, &self.cursor, &mut self.option)?;
                let length = self.cursor.take_row();
                match self.first_not_n(&scan.row_step, self.directions[index], length)? {
                    Some(slot) if self.states[slot] == State::P => {
                        self.last_wins[index] = self.cursor.outermost();
                        return Ok(Ok(Outcome::N));
                    }
                    Some(slot) => return Ok(Err(slot)),
                    None => (outcome, rows_left) = (Outcome::P, rows_left - 1),
                }
            }
        }
        Ok(Ok(outcome))
    }

    /// Goes along a row from `self.option` to the first position that is not known to be N.
    fn first_not_n(
        &mut self,
        step: &[(usize, i64)],
        direction: usize,
        length: u64,
    ) -> Result<Option<usize>, TableError> {
        let (mut option, mut passed) = (std::mem::take(&mut self.option), 0);
        self.path.clear();
        let found = loop {
            let slot = self.slot(&option)?;
            if self.states[slot] != State::N {
                break Some(slot);
            }
            let run = self.runs[direction].get(slot).map_or(1, |&run| run.max(1));
            self.path.push((slot, passed));
            passed += u64::from(run);
            if passed >= length || step.is_empty() {
                break None;
            }
            for &(entry, added) in step {
                let value = i128::from(option[entry]) + i128::from(run) * i128::from(added);
                option[entry] = value.try_into().map_err(|_| overflow())?;
            }
        };
        self.option = option;
        let runs = &mut self.runs[direction];
        if length >= LONG_ROW && self.path.len() > 1 {
            if runs.capacity() < self.states.len() {
                self.budget.reserve(4 * (self.states.len() + runs.len()) as u64)?;
            }
            runs.resize(self.states.len(), 0);
            self.path.iter().for_each(|&(slot, start)| runs[slot] = (passed - start).try_into().unwrap_or(u32::MAX));
        }
        Ok(found)
    }

    fn slot(&mut self, position: &[u64]) -> Result<usize, Stop> {
        self.look_ups += 1;
        if self.look_ups.is_multiple_of(POLL_EVERY) {
            self.budget.spend(POLL_EVERY)?;
        }
        if let Some(slot) = self.table.bit_of(position).or_else(|| self.outside.get(position).copied()) {
            return Ok(slot);
        }
        if self.outside.len() == self.outside.capacity() {
            self.budget.reserve(2 * self.outside.allocation_size() as u64)?;
        }
        self.outside.insert(position.into(), self.states.len());
        self.states.push(State::Unseen);
        Ok(self.states.len() - 1)
    }
}
