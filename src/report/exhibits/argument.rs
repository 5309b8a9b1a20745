//! The proof of a small family, spelled out case by case as in section 4.4 of Li and Chen's paper.
//!
//! Heaps that can stand in for each other are counted together, and a case fixes the parity of each total. Every
//! claim that a case makes is decided for all positions by the prover's exact search, so the cases are a complete
//! induction proof by themselves. If any claim cannot be decided, or a case would be too long to read, there is none.

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Convention, Family, Game, Pattern, Split};
use nimstrata_notation::game::Within;

use super::logic::{Logic, all, any, not, shifted};
use super::totals::{MoveGroup, Totals};

const MOST_CASES: usize = 32;
const MOST_ATOMS_IN_A_CASE: usize = 12;

/// An induction proof that a reader can follow.
#[derive(Clone, Debug)]
pub struct Argument {
    pub totals: Totals,
    /// The moduli of the variables of `totals`.
    pub split: Split,
    pub steps: Vec<MoveGroup>,
    pub cases: Vec<Case>,
}

/// The positions whose totals have given residues.
#[derive(Clone, Debug)]
pub struct Case {
    pub pattern: Pattern,
    pub p_when: Formula,
    /// Whether some N position here has no move, and is won for that reason.
    pub won_without_moving: bool,
    /// From any other N position, the first of these whose condition holds is legal and reaches a P position.
    pub wins: Vec<Arrow>,
    /// Every step that some P position allows, with the condition for it to reach a P position. None of those can hold.
    pub losses: Vec<Arrow>,
}

/// A step from one case into another, with a condition on the position before it.
#[derive(Clone, Debug)]
pub struct Arrow {
    pub step: usize,
    pub target: usize,
    pub condition: Formula,
}

impl Argument {
    /// Spells out why `region` holds exactly on the P positions of the closed family.
    pub fn derive(game: &Game, closed: &Family, split: &Split, region: &Formula, budget: &Budget) -> Option<Self> {
        let totals = Totals::find(game, closed, region, budget)?;
        let steps = totals.steps(game, closed)?;
        let split = totals.split(split);
        let patterns = split.subfamilies(&split.whole()).take(MOST_CASES + 1).collect_vec();
        if patterns.len() > MOST_CASES {
            return None;
        }
        let logic = Logic { totals: &totals, budget };
        let region = totals.count_together(region);
        let mut cases = Vec::new();
        for pattern in patterns {
            let parities = split.condition(std::slice::from_ref(&pattern));
            let p_when = region.within(&split, &pattern);
            if p_when.atoms().count() > MOST_ATOMS_IN_A_CASE {
                return None;
            }
            let p_when = logic.shortened(&p_when, &parities)?.within(&split, &pattern);
            cases.push(Case { pattern, p_when, won_without_moving: false, wins: Vec::new(), losses: Vec::new() });
        }
        let outline = Self { totals: totals.clone(), split, steps, cases };
        let cases = outline.cases.iter().map(|case| outline.argue(case, game.convention(), &logic));
        Some(Self { cases: cases.collect::<Option<_>>()?, ..outline })
    }

    fn argue(&self, case: &Case, convention: Convention, logic: &Logic) -> Option<Case> {
        let parities = self.split.condition(std::slice::from_ref(&case.pattern));
        let p_side = all([&parities, &case.p_when]);
        let mut n_side = all([&parities, &not(&case.p_when)]);
        let mut won_without_moving = false;
        if convention == Convention::Misere {
            let stuck = not(&any(self.steps.iter().map(|step| &step.legal)));
            logic.is_empty(&all([&p_side, &stuck]))?.then_some(())?;
            won_without_moving = !logic.is_empty(&all([&n_side, &stuck]))?;
            if won_without_moving {
                n_side = all([&n_side, &not(&stuck)]);
            }
        }

        let arrows = (0..self.steps.len()).map(|step| self.arrow(case, step)).collect::<Option<Vec<_>>>()?;
        let mut losses = Vec::new();
        for arrow in &arrows {
            let allowed = all([&p_side, &self.steps[arrow.step].legal]);
            if !logic.is_empty(&allowed)? {
                logic.is_empty(&all([&allowed, &arrow.condition]))?.then_some(())?;
                losses.push(arrow.clone());
            }
        }
        let wins = self.fewest_wins(case, arrows, n_side, logic)?;
        Some(Case { won_without_moving, wins, losses, ..case.clone() })
    }

    /// Where `step` leads from `case`, and when it then reaches a P position.
    fn arrow(&self, case: &Case, step: usize) -> Option<Arrow> {
        let taken = &self.steps[step].taken;
        let after =
            itertools::izip!(&case.pattern.residues, &self.split.moduli, taken).map(|(residue, &modulus, taken)| {
                residue.map(|residue| (i128::from(residue) - i128::from(*taken)).rem_euclid(modulus.into()) as u8)
            });
        let after = Pattern { residues: after.collect() };
        let target = self.cases.iter().position(|other| other.pattern == after)?;
        Some(Arrow { step, target, condition: shifted(&self.cases[target].p_when, taken)? })
    }

    /// Enough of `arrows` to win from every position of `open`, and none to spare.
    fn fewest_wins(&self, case: &Case, arrows: Vec<Arrow>, mut open: Formula, logic: &Logic) -> Option<Vec<Arrow>> {
        let mut wins = Vec::new();
        for arrow in arrows {
            let condition = all([&self.steps[arrow.step].legal, &arrow.condition]).within(&self.split, &case.pattern);
            if !logic.is_empty(&all([&open, &condition]))? {
                wins.push(Arrow { condition, ..arrow });
            }
        }
        let suffice = |wins: &[Arrow]| logic.is_empty(&all([&open, &not(&any(wins.iter().map(|win| &win.condition)))]));
        suffice(&wins)?.then_some(())?;
        wins.sort_by_key(|win| win.condition.atoms().count());
        for index in (0..wins.len()).rev() {
            let spare = wins.remove(index);
            if !suffice(&wins)? {
                wins.insert(index, spare);
            }
        }
        for win in &mut wins {
            let rest = all([&open, &not(&win.condition)]);
            win.condition = logic.shortened(&win.condition, &open)?;
            open = rest;
        }
        Some(wins)
    }
}
