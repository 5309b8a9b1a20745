//! Seeded random formulas and games, judged by enumeration and by the checker.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::heap_step::Merged;
use nimstrata_check::{Claim, Corollary, Poller, Theorem};
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Form, Formula, NodeId, Test};
use nimstrata_core::game::{Convention, Split};
use nimstrata_notation::formula::ShowFormula;

use super::Case;
use crate::query::{Answer, Query, firsts};
use crate::{Prover, Undecided, Verdict, clauses, diagram};

pub fn node(random: &mut Rng, builder: &mut Builder, variables: usize, depth: u32) -> NodeId {
    if depth == 0 {
        let form = match random.u8(..3) {
            0 => Form::variable(random.usize(..variables)),
            _ => Form::from_coefficients((0..variables).map(|_| [0, 0, 1, 1, -1, 2, -3][random.usize(..7)])),
        };
        let (bound, modulus) = (random.i128(-3..6), random.u64(2..4));
        let congruent = Test::Congruent { residue: random.u64(..modulus), modulus };
        let tests = [Test::AtLeast(bound), Test::AtMost(bound), Test::Equals(bound), congruent];
        return builder.atom(form, tests[random.usize(..4)]);
    }
    let parts = [(); 3].map(|()| {
        let depth = random.u32(..depth);
        node(random, builder, variables, depth)
    });
    match random.u8(..6) {
        0 => builder.not(parts[0]),
        1 => builder.or(parts),
        2 => builder.branch(parts[0], parts[1], parts[2]),
        _ => builder.and(parts),
    }
}

fn formula(random: &mut Rng, variables: usize, depth: u32) -> Formula {
    let mut builder = Builder::default();
    let root = node(random, &mut builder, variables, depth);
    builder.finish(root)
}

pub fn small_points(variables: usize, side: u64) -> impl Iterator<Item = Vec<u64>> {
    (0..variables).map(|_| 0..side).multi_cartesian_product()
}

type Method = fn(Query, &mut Poller) -> Result<Answer, Undecided>;
pub const METHODS: [Method; 2] = [diagram::answer, clauses::answer];

/// Points of `formula` that `method` finds, or its proof that there is none.
pub fn points_of(formula: &Formula, variables: usize, method: Method) -> Result<Answer, Undecided> {
    let merged = Merged::new(formula, variables);
    let query = Query { obligation: &merged.emptiness(), sizes: &vec![1; merged.classes] };
    let mut answer = method(query, &mut Poller::searching(&Budget::unlimited()))?;
    if let Answer::Points(points) = &mut answer {
        for point in points {
            let totals = std::mem::replace(point, vec![0; variables]);
            firsts(&merged).into_iter().zip(totals).for_each(|(first, total)| point[first] = total);
        }
    }
    Ok(answer)
}

/// The theorem that no position of a misère game with no moves is P. A claim agrees with it if it holds nowhere.
pub fn nothing_is_p(variables: usize) -> Theorem {
    Case::new("0.0", None, &format!("1..{variables}"), "false").theorem()
}

pub fn whole_claim(theorem: &Theorem, formula: Formula) -> Claim {
    let split = Split { moduli: vec![2; theorem.family().members().len()] };
    Claim { family: theorem.family().clone(), patterns: vec![split.whole()], split, formula }
}

#[test]
fn both_methods_find_true_points_or_proofs_that_check() {
    let (budget, mut random) = (Budget::unlimited(), Rng::with_seed(2));
    let (mut empty, mut undecided) = (0, 0);
    for _ in 0..3000 {
        let variables = random.usize(2..5);
        let (theorem, formula) = (nothing_is_p(variables), formula(&mut random, variables, 3));
        let shown = formula.show_inline(&theorem.game().variables(theorem.family()));
        for method in METHODS {
            match points_of(&formula, variables, method) {
                Ok(Answer::Points(points)) => {
                    assert!(points.iter().all(|point| formula.holds(point)), "{shown}");
                }
                Ok(Answer::Empty(proof)) => {
                    empty += 1;
                    assert!(!small_points(variables, 5).any(|point| formula.holds(&point)), "{shown}");
                    let claim = whole_claim(&theorem, formula.clone());
                    assert_eq!(
                        theorem.check_corollary(&claim, &Corollary { proof }, &budget).map(drop),
                        Ok(()),
                        "{shown}"
                    );
                }
                Err(reason) => {
                    println!("{reason}: {shown}");
                    undecided += 1;
                }
            }
        }
    }
    assert!(empty > 1000 && undecided == 0, "{empty} empty, {undecided} undecided");
}

#[test]
fn random_regions_are_refuted_by_positions_that_break_the_step() {
    let (budget, mut random) = (Budget::unlimited(), Rng::with_seed(3));
    for round in 0..400 {
        let convention = Some([Convention::Normal, Convention::Misere][random.usize(..2)]);
        let code = format!("0.{}{}{}", random.u8(..8), random.u8(..8), random.u8(..8));
        let others = ["wythoff", "circular-nim:3,2", "slow-nim:3,2", "graph:P3"];
        let (game, family) = others.get(round % 8).map_or((code.as_str(), "1..4"), |game| (game, ""));
        let mut case = Case::new(game, convention, family, "true");
        let variables = case.game.variables(&case.family).len();
        case.formula = formula(&mut random, variables, 2);
        let prover = Prover::new(&case.game, &case.family);
        for position in small_points(variables, 3).filter(|_| round < 64) {
            assert_eq!(prover.explain(&case.formula, &position, &budget).is_some(), case.breaks(&position));
        }
        match case.attempt() {
            Verdict::Refuted(positions) => assert!(positions.iter().all(|position| case.breaks(position))),
            _ => {
                case.theorem();
                assert!(!small_points(variables, 3).any(|position| case.breaks(&position)));
            }
        }
    }
}
