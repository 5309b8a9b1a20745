//! The split of a family into subfamilies by the residue of each variable.

use dashu_int::UBig;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Family, Game};
use crate::formula::{Builder, Form, Formula, Test};

/// The modulus of each variable: 2 for a split by parity, and 1 for a variable that is not split, such as `at`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Split {
    pub moduli: Vec<u8>,
}

/// A set of subfamilies: for each variable its residue, or `None` for any. A variable of modulus 1 has `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pattern {
    pub residues: Vec<Option<u8>>,
}

impl Pattern {
    /// Whether every subfamily of this pattern is in `whole`.
    pub fn lies_within(&self, whole: &Self) -> bool {
        self.residues.iter().zip(&whole.residues).all(|(part, whole)| whole.is_none() || part == whole)
    }

    /// The same pattern with `residue` for `variable`, where `None` is any.
    pub fn with(&self, variable: usize, residue: Option<u8>) -> Self {
        let mut changed = self.clone();
        changed.residues[variable] = residue;
        changed
    }
}

impl Split {
    /// The split of `family` by the parity of every count or weight.
    pub fn by_parity(game: &Game, family: &Family) -> Self {
        Self { moduli: [vec![1; game.token_entries()], vec![2; family.members().len()]].concat() }
    }

    /// The pattern that holds every subfamily.
    pub fn whole(&self) -> Pattern {
        Pattern { residues: vec![None; self.moduli.len()] }
    }

    /// Whether `pattern` has a possible residue, or none, for each variable.
    pub fn has(&self, pattern: &Pattern) -> bool {
        let is_possible = |(residue, &modulus): (&Option<u8>, &u8)| residue.unwrap_or(0) < modulus;
        pattern.residues.len() == self.moduli.len() && pattern.residues.iter().zip(&self.moduli).all(is_possible)
    }

    /// The number of subfamilies in `pattern`.
    pub fn count(&self, pattern: &Pattern) -> UBig {
        let free = self.moduli.iter().zip(&pattern.residues).filter(|(_, residue)| residue.is_none());
        free.map(|(&modulus, _)| UBig::from(modulus)).product()
    }

    /// The single subfamilies in `pattern`, lazily and in rising order.
    pub fn subfamilies(&self, pattern: &Pattern) -> impl Iterator<Item = Pattern> + use<> {
        let choices = self.moduli.iter().zip(&pattern.residues).map(|(&modulus, &residue)| match residue {
            None if modulus > 1 => (0..modulus).map(Some).collect(),
            fixed => vec![fixed],
        });
        choices.multi_cartesian_product().map(|residues| Pattern { residues })
    }

    /// Whether `position` lies in `pattern`.
    pub fn contains(&self, pattern: &Pattern, position: &[u64]) -> bool {
        itertools::izip!(&self.moduli, &pattern.residues, position).all(|(&modulus, residue, count)| {
            residue.is_none_or(|residue| count % u64::from(modulus) == u64::from(residue))
        })
    }

    /// The formula that holds on the positions of `patterns`.
    pub fn condition(&self, patterns: &[Pattern]) -> Formula {
        let mut builder = Builder::default();
        let mut cases = Vec::new();
        for pattern in patterns {
            let fixed = pattern.residues.iter().enumerate().filter_map(|(variable, residue)| {
                let test = Test::Congruent { residue: (*residue)?.into(), modulus: self.moduli[variable].into() };
                Some(builder.atom(Form::variable(variable), test))
            });
            let fixed = fixed.collect_vec();
            cases.push(builder.and(fixed));
        }
        let root = builder.or(cases);
        builder.finish(root)
    }
}
