//! The one table of effort: how much work each step may take, and when it gives up.
//!
//! Work is counted in the units of a [`Budget`], ten million to about a second, so that results do not depend on the
//! machine. The defaults let a hopeless job give up in about a minute. The schedule holds the shares of a time limit.

use nimstrata_core::budget::Budget;

/// How hard a step tries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// Whether it may go on until its deadline, past the allowances below.
    pub is_timed: bool,
    /// How many reruns have asked for more. Each makes tables deeper and lets descriptions be longer.
    pub reruns: u32,
}

impl Effort {
    /// All that `budget` allows.
    pub fn of(budget: &Budget) -> Self {
        Self { is_timed: budget.time_left().is_some(), reruns: 0 }
    }

    /// `budget`, with `work` as its allowance unless the step is timed.
    pub fn allowance(self, budget: &Budget, work: u64) -> Budget {
        budget.with_work(if self.is_timed { u64::MAX } else { work })
    }
}

/// The budget for deciding one given description.
pub fn for_one_proof(budget: &Budget) -> Budget {
    Effort::of(budget).allowance(budget, CLAIM_WORK)
}

/// One rung of a heap game, apart from its tables. Rungs only get harder, so the first slow one ends the climb.
pub const RUNG_WORK: u64 = 50_000_000;
/// Several heaps at once, on the way to a last heap. Without one there is no end to them, so they get no more than one.
pub const LEAP_WORK: u64 = 350_000_000;
/// The rung that reaches the goal. It settles the whole family, and a job has only one, so it gets the most.
pub const LAST_RUNG_WORK: u64 = 1_000_000_000;
/// A leap with time to spare. Past it, the time goes to single heaps.
pub const TIMED_LEAP_WORK: u64 = 10 * LAST_RUNG_WORK;
/// The table of a rung gets this part of the rung's work on top. A table that is only consulted has its own allowance.
pub const TABLE_PART: u64 = 2;
pub const RUNG_TABLE_WORK: u64 = 30_000_000;
/// Proving a region that took no learning. The proof is all there is to pay, so it may be as long as a last rung's.
pub const SHORT_CUT_WORK: u64 = 200_000_000;
/// Working out a quotient, to guess which heaps are alike. Larger tables would show the same, so time never raises it.
pub const QUOTIENT_WORK: u64 = 1_000_000;
/// Looking for decision lists that are shorter than a closed diagram. It is only polish, so time never raises it.
pub const SHORTENING_WORK: u64 = 5_000_000;
/// Learning a family that has too many subfamilies to list. It stands in for all the rungs that were not reached.
pub const CONJECTURE_WORK: u64 = 200_000_000;
/// How often the learner deepens its table. Each table costs several times the last.
pub const DEEPENINGS: u32 = 2;
/// A learned region that is still refuted after this many repairs on one table is not converging.
pub const LEARNING_ROUNDS: u32 = 200;
/// So many repairs may rest on labels that are only supposed. After that a deeper table is the better buy.
pub const SUPPOSING_ROUNDS: u32 = 30;
/// The largest heap that is climbed to in search of a period. Regions on more heaps are too slow to prove.
pub const HIGHEST_HEAP: u32 = 256;
/// Proving a period in normal play. One that takes longer is too long to be of use.
pub const NORMAL_PERIOD_WORK: u64 = 100_000;
/// The same for the index of a batch, which tells of long periods too. It reaches heaps of some thousands.
pub const INDEX_PERIOD_WORK: u64 = 1_000_000;
/// The beans in the tables that a region over heap sizes is learned from. The first holds the boundary in most games.
pub const HEAP_SIZES_TABLES: [u32; 2] = [80, 128];
/// Learning and proving such a region, apart from its tables. It settles the whole game.
pub const HEAP_SIZES_WORK: u64 = 15 * RUNG_WORK;

/// A table that some description is waiting for. Nothing can be said without it. Each rerun allows four times more.
pub const NEEDED_TABLE_WORK: u64 = 400_000_000;
/// A table that would only confirm descriptions, and so must hardly be noticed. Time never raises it.
pub const SPARE_TABLE_WORK: u64 = 15_000_000;
/// Detecting the period of each variable. Parity is a fair fallback, so time never raises it.
pub const PERIOD_WORK: u64 = 20_000_000;
/// One fit, and all the fits of one table, which share it equally so that a hard scope cannot starve the others.
pub const FIT_WORK: u64 = 30_000_000;
pub const ALL_FITS_WORK: u64 = 600_000_000;
/// A user's table has no deeper data to turn to, so a time limit buys this many times the fitter's usual work.
pub const TIMED_TABLE_FIT: u64 = 20;
/// Comparing a formula with a whole diagram. Past it a sample is compared, and the evidence says so.
pub const WALK_WORK: u64 = 50_000_000;
/// How often the misses of a fit to a sample may join it. A fit that needs more is tracing noise.
pub const RESAMPLES: u32 = 12;
/// When deeper data has refuted this many descriptions in turn, the pattern is taken to have no end.
pub const REFUTATIONS: u32 = 7;
/// With time to spare, failed scopes get so many tries more, each like a rerun.
pub const TIMED_RETRIES: u32 = 2;

/// The positions of the first box in which periods are sought. It is enough for most games, and takes no time.
pub const FIRST_BOX: u64 = 1 << 12;
/// The last such box, where two variables run to a thousand. With time to spare it is 16 times as large.
pub const LAST_BOX: u64 = 1 << 20;
pub const TIMED_LAST_BOX: u64 = 1 << 24;
/// The last box in three unbounded variables, where other strategies have the better chance.
pub const LAST_CUBE: u64 = 1 << 18;
/// Tabulating one box. A game with no description must say so within seconds.
pub const BOX_WORK: u64 = 20_000_000;
/// Finding the periods of one box, and a short description from them. A cube gets less, so as not to delay others.
pub const BOX_FIT_WORK: u64 = 20_000_000;
pub const CUBE_FIT_WORK: u64 = 4_000_000;

/// The orbits of the first table that a rule on orbits is fitted to, and of the last, which is larger with time to spare.
pub const FIRST_ORBITS: u64 = 3_000;
pub const LAST_ORBITS: u64 = 1_000_000;
pub const TIMED_LAST_ORBITS: u64 = 8_000_000;
/// One such table. A rule that it would have refuted is left to the prover.
pub const ORBIT_TABLE_WORK: u64 = 50_000_000;
/// Fitting one rule to all its tables, and how many times that a time limit buys. Other strategies still need time.
pub const RULE_WORK: u64 = 150_000_000;
pub const TIMED_RULE: u64 = 10;
/// How often counterexamples may refute such a rule. It has passed a table already, so it is right or nearly so.
pub const RULE_REPAIRS: u32 = 8;
/// Fitting a rule to replace a theorem, for each of its atoms and ten times that with a symmetry, and proving it.
/// Time never raises either.
pub const SHORTER_RULE_WORK: u64 = 100_000;
pub const SHORTER_PROOF_WORK: u64 = 100_000_000;
/// The most for one such rule. The theorem is there already, and the longest are the least likely to have a short form.
pub const MOST_SHORTER_RULE_WORK: u64 = 20_000_000;
/// Showing that a rule says the same with no sorting and no `up to`. If it does, it is short and that is quick.
pub const BARE_RULE_WORK: u64 = 300_000;
/// The simplest rule that nearly matches, when none does. It is only a courtesy, so time never raises it.
pub const NEAR_MISS_WORK: u64 = 20_000_000;

/// One proof of a fitted region. It settles the whole family, so it gets the most.
pub const REGION_PROOF_WORK: u64 = 600_000_000;
/// The regions that are tried in turn, and with a time limit. Each repair must be proved from the start.
pub const REPAIR_ROUNDS: u32 = 30;
pub const TIMED_REPAIR_ROUNDS: u32 = 600;
/// Solving one counterexample. There are others, so a far one is skipped.
pub const COUNTEREXAMPLE_WORK: u64 = 20_000_000;
/// One proof about a given description. Someone asked for just this, and will wait half a minute.
const CLAIM_WORK: u64 = 300_000_000;
/// Restating a long heap theorem in layers. It is only polish, so time raises it only for a theorem on all heaps.
pub const LAYERING_WORK: u64 = 10_000_000;
pub const TIMED_LAYERING_WORK: u64 = 1_000_000_000;
/// Looking for winning moves that nobody has asked for yet. It must not hold up the theorem, so time never raises it.
pub const WINNING_MOVES_WORK: u64 = 3_000_000;
/// Listing the reductions of a theorem, which are only a by-product.
pub const REDUCTIONS_WORK: u64 = 20_000_000;
