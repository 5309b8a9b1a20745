//! Finds a short winning strategy: an ordered list of conditions, each with the move to make.
//!
//! A list is fitted to sample N-positions. Positions at which it goes wrong join the samples, until there is none.
//! They are sought at random first, which is far cheaper than asking the solver.

mod list;
mod samples;

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::vector_step::Turn;
use nimstrata_check::{Choice, Poller, Proof, Quotient, StrategyProof, Theorem};
use nimstrata_core::budget::Budget;
use nimstrata_core::game::Rules;
use rayon::prelude::*;

use crate::clauses;
use crate::query::{Answer, Query};
use crate::verdict::Undecided;
use samples::{Entry, Samples};

/// Before the solver is asked, a list must win at so many random positions, and at some more for each sample.
const DRAWS: usize = 256;
const DRAWS_PER_SAMPLE: usize = 4;
const MOST_ROUNDS: usize = 1000;

/// A winning move for every N-position of `theorem` that has a move. The game must be on a fixed number of variables.
pub fn strategy(theorem: &Theorem, budget: &Budget) -> Result<StrategyProof, Undecided> {
    let Rules::Vector(rules) = theorem.game().rules(theorem.family()) else { return Err(Undecided::OutsideFamily) };
    let turns = Turn::all(&rules, theorem.game().convention, theorem.formula()).collect_vec();
    let lists: Vec<_> =
        turns.par_iter().map(|turn| fit(turn, &mut Poller::searching(budget))).collect::<Result<_, _>>()?;
    let (quotients, choices) = written_out(lists.iter().flat_map(|(entries, _)| entries));
    let mut proofs = lists.into_iter().map(|(_, proof)| proof).collect_vec();
    // The quotients of one place are variables in the obligations of all.
    for (turn, proof) in turns.iter().zip(&mut proofs).filter(|_| turns.len() > 1 && !quotients.is_empty()) {
        match mistakes(turn, &quotients, &choices, &mut Poller::searching(budget))? {
            Answer::Empty(whole) => *proof = whole,
            Answer::Points(_) => return Err(Undecided::TooManyCases),
        }
    }
    Ok(StrategyProof { quotients, choices, proofs })
}

fn fit(turn: &Turn, poller: &mut Poller) -> Result<(Vec<Entry>, Proof), Undecided> {
    let (mut samples, mut random) = (Samples::new(turn), Rng::with_seed(0));
    // Entries of every order of size, so that both the edges and the bulk of the board are seen.
    let mut entry = || {
        let bits = random.u32(1..8);
        random.u64(..1 << bits)
    };
    let (mut entries, mut fresh) = (Vec::new(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let before = samples.positions.len();
        let draws =
            (0..DRAWS + DRAWS_PER_SAMPLE * before).map(|_| (0..turn.rules.variables).map(|_| entry()).collect());
        samples.extend(fresh.drain(..).chain(draws).collect(), &entries, poller)?;
        if samples.positions.len() > before {
            entries = list::fit(&mut samples, poller)?;
            continue;
        }
        let (quotients, choices) = written_out(&entries);
        match mistakes(turn, &quotients, &choices, poller)? {
            Answer::Empty(proof) => return Ok((entries, proof)),
            Answer::Points(points) => fresh = points,
        }
    }
    Err(Undecided::TooManyCases)
}

fn written_out<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> (Vec<Quotient>, Vec<Choice>) {
    let mut quotients = Vec::new();
    let choice = |Entry { when, rule, amounts, .. }: &Entry| Choice {
        when: when.clone(),
        rule: *rule,
        amounts: amounts.listed_in(&mut quotients),
    };
    let choices = entries.into_iter().map(choice).collect();
    (quotients, choices)
}

fn mistakes(turn: &Turn, quotients: &[Quotient], choices: &[Choice], poller: &mut Poller) -> Result<Answer, Undecided> {
    let query = Query { obligation: &turn.misplayed(quotients, choices)?, sizes: &vec![1; turn.rules.variables] };
    clauses::answer_with(query, quotients, poller)
}
