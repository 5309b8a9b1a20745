//! A position that a claim gets wrong, and the move that explains its true outcome.

use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::InputError;
use nimstrata_core::game::{Family, Game, Outcome, Pattern, p_if};
use nimstrata_notation::game::PositionText;
use nimstrata_table::{Bound, options};

use crate::model::{Loaded, Miss, Status};
use crate::search::Tables;
use crate::search::restate::{reach_in_words, region_on};

const MOST_OPTIONS: usize = 100_000;
const WORK_FOR_AN_EXPLANATION: u64 = 30_000_000;

/// A position whose true outcome is known, and is not the claimed one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The position as it is typed.
    pub position: String,
    pub miss: Miss,
    pub source: Source,
    pub reason: Reason,
}

/// What gave a true outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A table in which every position that is no larger was compared too.
    Exhaustive,
    /// A table of which only a sample was compared.
    Sample,
    /// The theorem that reaches this far, in words.
    Theorem(String),
}

/// Why a position has its outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    NoMove,
    /// The move to this P position wins.
    WinningMove(String),
    /// Every move leads to an N position, such as this one.
    EveryMoveLoses(String),
    /// Its options are too many, or too large, to look up.
    Unknown,
}

impl Counterexample {
    /// Explains `miss` from a table of the closure that holds its options.
    pub fn from_table(
        game: &Game,
        family: &Family,
        miss: Miss,
        source: Source,
        tables: &Tables,
        budget: &Budget,
    ) -> Self {
        let closure = game.closure(family);
        let weights = family.members().iter().map(|&heap| if game.is_heap_game() { heap } else { 1 });
        let counts = &miss.position[game.token_entries()..];
        let size =
            weights.zip(counts).map(|(weight, count)| count.saturating_mul(weight.into())).fold(0, u64::saturating_add);
        let table = tables.get(game, &closure, Bound::Size(size), &budget.with_work(WORK_FOR_AN_EXPLANATION)).ok();
        Self::explained(game, family, miss, source, &|option| table.as_ref()?.outcome(option))
    }

    /// Explains the outcome of `position` from a theorem that covers `family`.
    pub fn from_theorem(theorem: &Theorem, family: &Family, position: Vec<u64>) -> Self {
        let game = theorem.game();
        let miss = Miss { outcome: p_if(region_on(theorem, family).holds(&position)), position };
        let region = region_on(theorem, &game.closure(family));
        let source = Source::Theorem(reach_in_words(theorem));
        Self::explained(game, family, miss, source, &|option| Some(p_if(region.holds(option))))
    }

    /// `outcome` takes positions of the closure of `family`.
    fn explained(
        game: &Game,
        family: &Family,
        miss: Miss,
        source: Source,
        outcome: &dyn Fn(&[u64]) -> Option<Outcome>,
    ) -> Self {
        let closure = game.closure(family);
        let position = game.embed(family, &closure, &miss.position).expect("a closure holds its family");
        let budget = Budget::unlimited().with_work(WORK_FOR_AN_EXPLANATION);
        let options = options(game, &closure, &position, MOST_OPTIONS, &budget);
        let show = |option: &Vec<u64>| game.show_position(&closure, option);
        let reason = match (options.as_deref(), miss.outcome) {
            (Err(_), _) => Reason::Unknown,
            (Ok([]), _) => Reason::NoMove,
            (Ok([first, ..]), Outcome::P) => Reason::EveryMoveLoses(show(first)),
            (Ok(options), Outcome::N) => {
                let winning = options.iter().find(|option| outcome(option) == Some(Outcome::P));
                winning.map_or(Reason::Unknown, |option| Reason::WinningMove(show(option)))
            }
        };
        Self { position: game.show_position(family, &miss.position), miss, source, reason }
    }
}

/// The smallest miss of each failed description of a run, explained.
pub fn refutations(run: &Loaded, budget: &Budget) -> Result<Vec<(Pattern, Counterexample)>, InputError> {
    let (game, family) = run.discovery.rules()?;
    let explain = |miss: Miss| match run.theorem.as_deref().filter(|theorem| theorem.covers(family)) {
        Some(theorem) => Counterexample::from_theorem(theorem, family, miss.position),
        None => Counterexample::from_table(game, family, miss, Source::Sample, &Tables::in_memory(), budget),
    };
    let failed = run.discovery.findings.iter().filter(|finding| finding.status == Status::Failed);
    Ok(failed
        .filter_map(|finding| Some((finding.scope.clone(), explain(finding.evidence.misses.first()?.clone()))))
        .collect())
}
