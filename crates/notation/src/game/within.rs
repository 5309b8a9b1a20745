//! What is left of a formula inside a set of subfamilies, where some residues are known and no count is negative.

use dashu_int::IBig;
use easy_ext::ext;
use nimstrata_core::formula::{Atom, Builder, Form, Formula, NodeId, Test};
use nimstrata_core::game::{Pattern, Split};
use num_integer::gcd;

use crate::formula::Tidy;

#[ext(Within)]
pub impl Formula {
    /// A tidy formula that agrees with this one on the natural numbers in `pattern`, without the atoms decided there.
    fn within(&self, split: &Split, pattern: &Pattern) -> Self {
        let ranges: Vec<Progression> = (split.moduli.iter().zip(&pattern.residues))
            .map(|(&modulus, residue)| match *residue {
                Some(residue) => Progression { least: residue.into(), step: modulus.into() },
                None => Progression { least: 0, step: 1 },
            })
            .collect();
        let specialised = self.map_atoms(|builder, atom| match atom.test {
            Test::Congruent { residue, modulus } => congruence(builder, &atom.form, residue, modulus, &ranges),
            _ => comparison(builder, atom, &ranges),
        });
        specialised.tidy()
    }

    /// What a formula of a graph game says while the token is on `vertex`.
    fn with_token_at(&self, vertex: u64) -> Self {
        self.map_atoms(|builder, atom| match atom.form.terms() {
            [(0, _)] => builder.constant(atom.holds(&[vertex])),
            _ => builder.atom(atom.form.clone(), atom.test),
        })
    }
}

/// The values of one variable: `least`, `least + step`, and so on.
struct Progression {
    least: i128,
    step: u128,
}

/// The value of `terms` at the least point of the pattern, and the step that separates all their values.
fn values(terms: &[(usize, i64)], ranges: &[Progression]) -> Progression {
    Progression {
        least: terms.iter().map(|&(variable, factor)| i128::from(factor) * ranges[variable].least).sum(),
        step: terms.iter().map(|&(at, factor)| u128::from(factor.unsigned_abs()) * ranges[at].step).fold(0, gcd),
    }
}

fn congruence(builder: &mut Builder, form: &Form, residue: u64, modulus: u64, ranges: &[Progression]) -> NodeId {
    let (known, free): (Vec<_>, Vec<_>) =
        form.terms().iter().partition(|&&term| values(&[term], ranges).step.is_multiple_of(modulus.into()));
    let residue = (i128::from(residue) - values(&known, ranges).least).rem_euclid(modulus.into());
    let Progression { least, step } = values(&free, ranges);
    if !(residue - least).unsigned_abs().is_multiple_of(gcd(step, modulus.into())) {
        return builder.constant(false);
    }
    builder.atom(Form::from_terms(free), Test::Congruent { residue: residue as u64, modulus })
}

fn comparison(builder: &mut Builder, atom: &Atom, ranges: &[Progression]) -> NodeId {
    let terms = atom.form.terms();
    let Progression { least: corner, step } = values(terms, ranges);
    let (rises, falls) = (terms.iter().all(|term| term.1 > 0), terms.iter().all(|term| term.1 < 0));
    let decided = match atom.test {
        Test::AtLeast(bound) if rises && corner >= bound || falls && corner < bound => Some(rises),
        Test::AtMost(bound) if falls && corner <= bound || rises && corner > bound => Some(falls),
        Test::Equals(target) if rises && corner > target || falls && corner < target => Some(false),
        Test::Equals(target) if !((IBig::from(target) - corner) % IBig::from(step)).is_zero() => Some(false),
        Test::AtMost(0) if rises => return builder.atom(atom.form.clone(), Test::Equals(0)),
        Test::AtLeast(0) if falls => return builder.atom(atom.form.clone(), Test::Equals(0)),
        _ => None,
    };
    match decided {
        Some(value) => builder.constant(value),
        None => builder.atom(atom.form.clone(), atom.test),
    }
}
