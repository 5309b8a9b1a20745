//! The searches that need no table: plain search and Nim sums for heaps, and a search from one position for other games.

use std::collections::BTreeMap;

use nimstrata_core::budget::Budget;
use nimstrata_core::game::{Game, HeapRules, Kind, Outcome};
use nimstrata_table::{GrundySequence, HeapSearch, VectorSearch};

use super::lone::LoneVariables;
use super::position::vector_rules;
use super::{Position, Refusal};

pub enum Searcher<'a> {
    Heaps {
        rules: &'a HeapRules,
        search: HeapSearch<'a>,
        values: Box<GrundySequence>,
    },
    /// The search is made for the first question that needs it, within that question's budget.
    Entries {
        game: &'a Game,
        search: Option<Box<VectorSearch>>,
        lone: LoneVariables,
    },
}

impl<'a> Searcher<'a> {
    pub fn new(game: &'a Game) -> Self {
        match &game.kind {
            Kind::Heap(rules) => Self::Heaps {
                rules,
                search: HeapSearch::new(rules, game.convention()),
                values: GrundySequence::new(rules).into(),
            },
            Kind::Vector { .. } | Kind::Graph(_) | Kind::Written(_) => {
                Self::Entries { game, search: None, lone: LoneVariables::default() }
            }
        }
    }

    /// Frees the positions that searches remember, whose memory the next question may need. Grundy values are kept.
    pub fn forget(&mut self, game: &'a Game) {
        match self {
            Self::Heaps { rules, search, .. } => *search = HeapSearch::new(rules, game.convention()),
            Self::Entries { search, .. } => *search = None,
        }
    }

    /// Tries to prove Grundy values that spare a search of `position`, and says whether there are any.
    pub fn prove_values(&mut self, position: &Position, work: u64, budget: &Budget) -> bool {
        let (Self::Entries { game, lone, .. }, Position::Entries(entries)) = (self, position) else { return false };
        lone.prove_for(game, entries, work, budget)
    }

    pub fn outcome(&mut self, position: &Position, budget: &Budget) -> Result<Outcome, Refusal> {
        match (self, position) {
            (Self::Heaps { search, .. }, Position::Heaps(heaps)) => {
                let listed = heaps.iter().flat_map(|(&size, &count)| std::iter::repeat_n(size as u32, count as usize));
                Ok(search.outcome(&listed.collect::<Vec<_>>(), budget)?)
            }
            (Self::Entries { game, search, .. }, Position::Entries(entries)) => {
                Ok(started(search, game, budget)?.outcome(entries, budget)?)
            }
            _ => unreachable!("a position is parsed by its own game"),
        }
    }

    pub fn grundy(&mut self, position: &Position, budget: &Budget) -> Result<u64, Refusal> {
        match (self, position) {
            (Self::Heaps { values, .. }, Position::Heaps(heaps)) => nim_sum(values, heaps, budget),
            (Self::Entries { game, search, lone }, Position::Entries(entries)) => {
                let (known, rest) = lone.split_off(entries).unwrap_or_else(|| (0, entries.clone()));
                Ok(known ^ started(search, game, budget)?.grundy(&rest, budget)?)
            }
            _ => unreachable!("a position is parsed by its own game"),
        }
    }
}

fn started<'s>(
    search: &'s mut Option<Box<VectorSearch>>,
    game: &Game,
    budget: &Budget,
) -> Result<&'s mut VectorSearch, Refusal> {
    Ok(match search {
        Some(search) => search,
        None => search.insert(VectorSearch::new(&vector_rules(game), game.convention, budget)?.into()),
    })
}

fn nim_sum(values: &mut GrundySequence, heaps: &BTreeMap<u64, u64>, budget: &Budget) -> Result<u64, Refusal> {
    heaps.iter().try_fold(0, |sum, (&heap, count)| match values.value(heap, budget) {
        Ok(value) => Ok(sum ^ (u64::from(value) * (count % 2))),
        Err(stop) => Err(Refusal::NoPeriod { known: values.values().len() - 1, stop }),
    })
}
