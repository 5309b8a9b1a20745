//! A theorem in other words: its region over a family that it covers, and how far it reaches.

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_check::sizes::in_counts;
use nimstrata_core::formula::{Form, Formula};
use nimstrata_core::game::Family;
use nimstrata_notation::formula::Tidy;

/// The theorem's region in the variables of `family`, which it must cover.
pub fn stated_on(theorem: &Theorem, family: &Family) -> Formula {
    let Some(periodic) = theorem.periodic() else {
        return theorem.game().lift(theorem.formula(), theorem.family(), family);
    };
    if theorem.reads_sizes() {
        return in_counts(theorem.formula(), periodic, family)
            .expect("the numbers of a region leave room for a heap's size");
    }
    let class = |&heap: &u32| periodic.representative(heap.into()) as usize - 1;
    counting_like(theorem.formula(), &family.members().iter().map(class).collect_vec())
}

/// `region` in new variables, each of which counts wherever its source did.
pub fn counting_like(region: &Formula, sources: &[usize]) -> Formula {
    region.map_atoms(|builder, atom| {
        builder.atom(Form::from_coefficients(sources.iter().map(|&source| atom.form.coefficient(source))), atom.test)
    })
}

/// Like [`stated_on`], and tidied. On the theorem's own family it stays the certified formula, node for node.
pub fn region_on(theorem: &Theorem, family: &Family) -> Formula {
    let is_own = family == theorem.family() && !theorem.reads_sizes();
    if is_own { theorem.formula().clone() } else { stated_on(theorem, family).tidy() }
}

/// What follows the words "the theorem on".
pub fn reach_in_words(theorem: &Theorem) -> String {
    theorem.periodic().map_or_else(|| theorem.family().to_string(), |_| "every heap size".to_owned())
}
