//! Turns one winning move into a rule for many positions, by model-based projection (Komuravelli, Gurfinkel, Chaki).
//!
//! The example satisfies some conjunction of atoms that implies the win. Each amount in turn is lowered until one of
//! these is about to fail, and that atom then gives the amount in terms of the rest. Only finitely many rules can arise.

use dashu_int::IBig;
use dashu_int::ops::{Gcd, RemEuclid};
use nimstrata_core::formula::{Formula, Linear, Node};
use nimstrata_core::game::Move;

use super::gates::Gates;
use crate::Undecided;
use crate::query::{Image, Reading, read};
use crate::vectors::{Play, amount_count};

#[derive(Default)]
struct Conjunction {
    inequalities: Vec<Linear>,
    /// Each expression is a multiple of the number beside it.
    congruences: Vec<(Linear, IBig)>,
}

/// Amounts for `rule`, in terms of the position, that win at `example`: a position followed by winning amounts.
pub fn generalise(
    region: &Formula,
    rule: &Move,
    mut example: Vec<IBig>,
    gates: &mut Gates,
) -> Result<Vec<Linear>, Undecided> {
    let first = example.len() - amount_count(rule);
    let play = Play::open(rule, first);
    let mut facts = implicant(region, &play.image, &example);
    facts.inequalities.extend(play.legal);
    let equations: Vec<Linear> = (first..example.len()).map(|amount| facts.eliminate(amount, &mut example)).collect();

    let mut amounts = Image::new();
    for (amount, equation) in (first..example.len()).zip(equations).rev() {
        let factor = equation.coefficient(amount);
        let multiple = Linear::variable(amount).times(factor.clone()).plus_times(-1, &equation).substitute(&amounts);
        let divisor = u64::try_from(factor).map_err(|_| Undecided::TooLarge)?;
        amounts.insert(amount, if divisor == 1 { multiple } else { gates.quotient(multiple, divisor) });
    }
    Ok(amounts.into_values().collect())
}

/// Atoms that hold at `point`, and that are enough to put its image in the region.
fn implicant(region: &Formula, image: &Image, point: &[IBig]) -> Conjunction {
    let holds = |inequality: &Linear| inequality.value(point) >= IBig::ZERO;
    let residue = |sum: &Linear, modulus: u64| IBig::from(sum.value(point).rem_euclid(IBig::from(modulus)));
    let mut values: Vec<bool> = Vec::new();
    for node in region.nodes() {
        values.push(match node {
            Node::Constant(value) => *value,
            Node::Atom(atom) => match read(atom, image) {
                Reading::Bounds(bounds) => bounds.iter().all(holds),
                Reading::Divisible(sum, modulus) => residue(&sum, modulus).is_zero(),
            },
            Node::Not(operand) => !values[*operand],
            Node::And(parts) => parts.iter().all(|&part| values[part]),
            Node::Or(parts) => parts.iter().any(|&part| values[part]),
            Node::If([test, yes, no]) => values[*if values[*test] { yes } else { no }],
        });
    }
    let mut matters = vec![false; values.len()];
    matters[region.root()] = true;
    let mut facts = Conjunction::default();
    for (id, node) in region.nodes().iter().enumerate().rev() {
        match node {
            _ if !matters[id] => {}
            Node::Atom(atom) => match read(atom, image) {
                Reading::Bounds(bounds) if values[id] => facts.inequalities.extend(bounds),
                Reading::Bounds(bounds) => facts.inequalities.extend(bounds.iter().map(Linear::negation).filter(holds)),
                Reading::Divisible(sum, by) => {
                    facts.congruences.push((sum.clone().plus(-residue(&sum, by)), by.into()))
                }
            },
            Node::And(parts) | Node::Or(parts) if values[id] == matches!(node, Node::Or(_)) => {
                parts.iter().filter(|&&part| values[part] == values[id]).take(1).for_each(|&part| matters[part] = true);
            }
            Node::If([test, yes, no]) => {
                matters[*test] = true;
                matters[*if values[*test] { yes } else { no }] = true;
            }
            _ => node.operands().iter().for_each(|&operand| matters[operand] = true),
        }
    }
    facts
}

impl Conjunction {
    /// Lowers `amount` in `point` as far as it can go, and returns the equation that replaces it in all facts.
    fn eliminate(&mut self, amount: usize, point: &mut [IBig]) -> Linear {
        let periods = self.congruences.iter().filter(|(sum, _)| !sum.coefficient(amount).is_zero());
        let stride =
            periods.fold(IBig::ONE, |stride, (_, modulus)| &stride / IBig::from((&stride).gcd(modulus)) * modulus);
        let strides = |bound: &Linear| bound.value(point) / (bound.coefficient(amount) * &stride);
        let lower_bounds = self.inequalities.iter().filter(|bound| bound.coefficient(amount) > IBig::ZERO);
        // An equality holds wherever the conjunction does, so it is the best of several bounds that are tight.
        let is_loose = |bound: &Linear| !self.inequalities.contains(&bound.times(-1));
        let bound = lower_bounds.min_by_key(|bound| (strides(bound), is_loose(bound), bound.coefficient(amount)));
        let bound = bound.expect("a legal amount is not negative").clone();
        let drop = strides(&bound) * &stride;
        point[amount] -= drop;

        let factor = bound.coefficient(amount);
        let equation = bound.clone().plus(-bound.value(point));
        let without = |sum: &Linear| sum.times(factor.clone()).plus_times(-sum.coefficient(amount), &equation);
        self.inequalities.iter_mut().for_each(|inequality| *inequality = without(inequality).tightened());
        self.congruences.iter_mut().for_each(|(sum, modulus)| (*sum, *modulus) = (without(sum), &*modulus * &factor));
        self.congruences.push((equation.clone().plus_times(-&factor, &Linear::variable(amount)), factor));
        equation
    }
}
