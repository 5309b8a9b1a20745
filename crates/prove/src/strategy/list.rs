//! Fits a short list of conditions and moves to the samples.

use std::cmp::Reverse;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use itertools::Itertools;
use nimstrata_check::Poller;
use nimstrata_core::formula::{Atom, Builder, Formula, NodeId, Test};

use super::samples::{Entry, Fact, Samples};
use crate::verdict::Undecided;

/// So many moves are tried for each place in the list, and the one with the shortest condition gets it.
const RIVALS: usize = 8;

/// A list whose first entry that applies wins at each sample. No move is in it twice.
pub fn fit(samples: &mut Samples, poller: &mut Poller) -> Result<Vec<Entry>, Undecided> {
    let (mut left, mut entries) = (UBig::ones(samples.positions.len()), Vec::new());
    let mut moves = few_moves(samples, &left, poller)?;
    while !moves.is_empty() {
        let mut trials = Vec::new();
        for (place, &candidate) in moves.iter().enumerate().rev().take(RIVALS) {
            let needed = only_won_by(samples, candidate, &moves, &left);
            let (terms, taken) = condition(samples, candidate, needed, &left, poller)?;
            trials.push((place, terms, taken));
        }
        let Some((place, terms, taken)) = trials.into_iter().min_by_key(|(_, terms, _)| terms.concat().len()) else {
            break;
        };
        let index = moves.remove(place);
        let candidate = &samples.candidates[index];
        left = without(&left, &taken);
        if !terms.is_empty() {
            entries.push(Entry {
                when: formula(&terms),
                rule: candidate.rule,
                amounts: candidate.amounts.clone(),
                index,
            });
        }
    }
    Ok(entries)
}

/// Candidates that win at `all` samples between them, with none to spare, the most useful first.
fn few_moves(samples: &Samples, all: &UBig, poller: &mut Poller) -> Result<Vec<usize>, Undecided> {
    let (mut left, mut moves) = (all.clone(), Vec::new());
    while !left.is_zero() {
        poller.tick(16 * samples.candidates.len())?;
        let ranked = samples.candidates.iter().enumerate().map(|(index, candidate)| {
            // A remainder in the amounts spares the condition a case for each residue.
            let worth = (&candidate.wins & &left).count_ones() << usize::from(candidate.has_remainder);
            (Reverse(worth), candidate.amounts.quotients.len(), index)
        });
        let (.., best) = ranked.min().filter(|(Reverse(won), ..)| *won > 0).ok_or(Undecided::TooManyCases)?;
        left = without(&left, &samples.candidates[best].wins);
        moves.push(best);
    }
    for place in (0..moves.len()).rev() {
        if only_won_by(samples, moves[place], &moves, all).is_zero() {
            moves.remove(place);
        }
    }
    Ok(moves)
}

fn only_won_by(samples: &Samples, candidate: usize, moves: &[usize], among: &UBig) -> UBig {
    let others = moves.iter().filter(|&&other| other != candidate);
    others.fold(among.clone(), |left, &other| without(&left, &samples.candidates[other].wins))
}

/// Conjunctions that take in all `needed` samples, and none that is `left` at which `candidate` fails; and what they take in.
fn condition(
    samples: &mut Samples,
    candidate: usize,
    needed: UBig,
    left: &UBig,
    poller: &mut Poller,
) -> Result<(Vec<Vec<Fact>>, UBig), Undecided> {
    let losing = without(left, &samples.candidates[candidate].wins);
    let (mut terms, mut missing) = (Vec::new(), needed.clone());
    while let Some(sample) = missing.bit_len().checked_sub(1) {
        let mut facts = samples.reasons(candidate, sample, poller)?;
        // The facts that keep out the most needed samples are the first to be dropped.
        facts.sort_by_cached_key(|(_, holding)| {
            (Reverse((holding & &missing).count_ones()), Reverse(holding.count_ones()))
        });
        for index in (0..facts.len()).rev() {
            let fact = facts.remove(index);
            if !facts.iter().fold(losing.clone(), |still, (_, holding)| still & holding).is_zero() {
                facts.insert(index, fact);
            }
        }
        let taken = facts.iter().fold(left.clone(), |still, (_, holding)| still & holding);
        missing = without(&missing, &taken);
        terms.push((facts.into_iter().map(|(fact, _)| fact).sorted().collect_vec(), taken));
    }
    let taken_by = |terms: &[(_, UBig)]| terms.iter().fold(UBig::ZERO, |all, (_, taken)| all | taken);
    for index in (0..terms.len()).rev() {
        let term = terms.remove(index);
        if !without(&needed, &taken_by(&terms)).is_zero() {
            terms.insert(index, term);
        }
    }
    let taken = taken_by(&terms);
    Ok((terms.into_iter().map(|(facts, _)| facts).sorted().collect(), taken))
}

fn without(set: &UBig, other: &UBig) -> UBig {
    set ^ (set & other)
}

fn formula(terms: &[Vec<Fact>]) -> Formula {
    let mut builder = Builder::default();
    let terms = terms.iter().map(|facts| conjunction(facts, &mut builder)).collect_vec();
    let root = builder.or(terms);
    builder.finish(root)
}

/// Two bounds that meet are written as one equation.
fn conjunction(facts: &[Fact], builder: &mut Builder) -> NodeId {
    let literal = |(Atom { form, test }, holds): &Fact| {
        let has = |test| facts.contains(&(Atom { form: form.clone(), test }, true));
        let test = match *test {
            Test::AtLeast(bound) | Test::AtMost(bound) if has(Test::AtLeast(bound)) && has(Test::AtMost(bound)) => {
                Test::Equals(bound)
            }
            test => test,
        };
        let atom = builder.atom(form.clone(), test);
        if *holds { atom } else { builder.not(atom) }
    };
    let literals = facts.iter().map(literal).collect_vec();
    builder.and(literals)
}
