//! Why the step need only be shown at the least position of each orbit.
//!
//! A permutation that takes the domain, the region and the moves into themselves also takes a position that breaks the
//! step to one that does. So if any breaks it, then so does one that is lexicographically least in its orbit.

use nimstrata_core::formula::{Formula, Linear};
use nimstrata_core::game::{Convention, Symmetry, VectorRules};

use super::obligation::Condition::{self, All, Any, Holds, NonNegative, Region};
use super::obligation::{Image, Obligation};
use super::vector_step::{Play, Turn, in_domain, most_parameters};
use super::{Rejection, SymmetryProof};

/// Some position of the domain is not taken into the domain, or out of the region, or has a move that is not mirrored.
pub fn asymmetry(rules: &VectorRules, region: &Formula, proof: &SymmetryProof) -> Result<Obligation, Rejection> {
    let SymmetryProof { symmetry, moves } = proof;
    if !symmetry.fits(rules.variables, rules.places) || moves.len() != rules.moves.len() {
        return Err(Rejection::BadSymmetry);
    }
    let mut failures = Vec::new();
    for turn in Turn::all(rules, Convention::Normal, region) {
        let (here, there) = (turn.here(), symmetry.image(turn.place));
        failures.extend(rules.domain.iter().map(|domain| Holds(domain.clone(), there.clone(), false)));
        failures.push(All(vec![Region(here.clone().into(), true), Region(there.clone().into(), false)]));
        for (index, rule) in turn.moves() {
            let play = Play::open(rules, rule, rules.variables).at(&here);
            let mirror = Play::of(rules, moves[index].rule, &moves[index].amounts)?.at(&there);
            let starts_alike = mirror.rule.place == turn.place.map(|place| symmetry.places[place]);
            if !starts_alike
                || rearranged(symmetry, play.option(rules.variables)) != Some(mirror.option(rules.variables))
            {
                return Err(Rejection::BadSymmetry);
            }
            failures.push(All([play.legality(true), vec![Any(mirror.legality(false))]].concat()));
        }
    }
    let (naturals, condition) = (rules.variables, All([in_domain(rules), vec![Any(failures)]].concat()));
    Ok(Obligation { naturals, variables: naturals + most_parameters(rules), region: region.clone(), condition })
}

/// What `symmetry` makes of a whole position, unless that has its token at no fixed place.
fn rearranged(symmetry: &Symmetry, position: Image) -> Option<Image> {
    let place = match symmetry.places.len() {
        0 => None,
        places => Some((0..places).find(|&place| position[&0] == Linear::number(place))?),
    };
    Some(symmetry.image(place).into_iter().map(|(entry, value)| (entry, value.substitute(&position))).collect())
}

/// Whether a position with its token at `place` may be the least of its orbit.
pub fn may_be_least(symmetries: &[SymmetryProof], place: Option<usize>) -> bool {
    place.is_none_or(|place| symmetries.iter().all(|each| each.symmetry.places[place] >= place))
}

/// What holds of such a least position: if a symmetry keeps the token, the first entry that it moves goes to no smaller one.
pub fn order(symmetries: &[SymmetryProof], place: Option<usize>) -> impl Iterator<Item = Condition> {
    let keeping = symmetries.iter().filter(move |each| place.is_none_or(|place| each.symmetry.places[place] == place));
    let first_moved = keeping.filter_map(|each| (0..).zip(&each.symmetry.entries).find(|(from, to)| from != *to));
    first_moved.map(|(from, &to)| NonNegative(Linear::from_terms([(to, 1), (from, -1)])))
}
