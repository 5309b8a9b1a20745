//! The last rung of a climb over all heap sizes: from some heap on, the kinds of heap repeat.

use itertools::Itertools;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Periodic};
use nimstrata_prove::Prover;

use super::{Climb, Fall, Proof};

/// How many of the periods that a region suggests are put to the prover.
const MOST_TRIES: usize = 3;

impl Climb<'_> {
    /// The theorem for all heaps, if `formula`, the region of heaps `1..=n`, repeats and holds beyond them.
    pub(super) fn complete_by_period(&self, family: &Family, formula: &Formula) -> Result<Option<Proof>, Fall> {
        let forms = formula.atoms().map(|atom| &atom.form).unique().collect_vec();
        let role = |variable| forms.iter().map(|form| form.coefficient(variable)).collect_vec();
        let roles = (0..family.members().len()).map(role).collect_vec();
        for periodic in periods(&roles).into_iter().take(MOST_TRIES) {
            let classes = Family::new(1..periodic.start + periodic.period);
            let formula = self.game.lift(formula, family, &classes);
            if let Some(proof) = self.try_proving(&Prover::periodic(self.game, periodic), &formula)? {
                return Ok(Some(proof));
            }
        }
        Ok(None)
    }
}

/// The ways in which the end of `roles`, which start at heap 1, repeats at least twice. The shortest come first.
fn periods<T: PartialEq>(roles: &[T]) -> Vec<Periodic> {
    let with_period = |period: usize| {
        let repeated = roles.iter().rev().zip(roles.iter().rev().skip(period)).take_while(|(a, b)| a == b).count();
        let start = roles.len() - repeated - period + 1;
        (repeated >= period.max(4)).then_some(Periodic { start: start as u32, period: period as u32 })
    };
    (1..=roles.len() / 2).filter_map(with_period).sorted_by_key(|found| found.start + found.period).collect()
}
