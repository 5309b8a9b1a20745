//! The induction step as an SMT-LIB script, for a second opinion. It merges no heaps and uses no witnesses.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_core::formula::{Formula, Linear};
use nimstrata_core::game::{Convention, Family, Game, HeapRules, Kind, Move, Periodic};
use nimstrata_notation::formula::ToSmt2;
use nimstrata_prove::last_heap_needed;
use nimstrata_prove::vectors::{Play, amount_count, playable};

/// A script that defines `is_p` and asks for a position that breaks the induction step, so that `unsat` confirms the
/// region. No move may leave `closed`. With `periodic`, the last variables of the region count whole classes of heaps.
pub fn smt2_proof(game: &Game, closed: &Family, periodic: Option<Periodic>, formula: &Formula) -> String {
    let parameters = game.variables(closed);
    let step = match &game.kind {
        Kind::Heap(rules) => heap_step(game, rules, closed, periodic),
        _ => vector_step(&game.moves(closed), parameters.clone()),
    };
    let mut lines = vec![
        "; Is there a position at which is_p breaks the induction step? If not (unsat), is_p holds exactly at"
            .to_owned(),
        "; the P-positions, because play always ends.".to_owned(),
        format!("(set-logic {})", if step.has_amounts { "LIA" } else { "QF_LIA" }),
        formula.to_smt2("is_p", &parameters).trim_end().to_owned(),
    ];
    lines.extend(step.names.iter().map(|name| format!("(declare-const {name} Int)\n(assert (>= {name} 0))")));
    lines.extend(game.token_places().map(|vertices| format!("(assert (< at {vertices}))")));
    lines.push(format!(
        "(define-fun can_move () Bool (or false false\n  {}))",
        step.can_move.iter().unique().join("\n  ")
    ));
    lines.push(format!("(define-fun can_reach_p () Bool (or false false\n  {}))", step.reaches_p.join("\n  ")));
    let should_be_p = match game.convention {
        Convention::Normal => "(not can_reach_p)",
        Convention::Misere => "(and can_move (not can_reach_p))",
    };
    lines.push(format!("(assert (distinct {} {should_be_p}))\n(check-sat)\n", step.is_p));
    lines.join("\n")
}

/// The entries of a position, and terms that speak of it.
#[derive(Default)]
struct Step {
    names: Vec<String>,
    is_p: String,
    can_move: Vec<String>,
    reaches_p: Vec<String>,
    has_amounts: bool,
}

fn heap_step(game: &Game, rules: &HeapRules, closed: &Family, periodic: Option<Periodic>) -> Step {
    let heaps = periodic.map_or(closed.clone(), |periodic| Family::new(1..=last_heap_needed(rules, periodic) as u32));
    let mut step = Step { names: game.variables(&heaps), ..Step::default() };
    let class = |heap: u32| periodic.map_or(heap, |periodic| periodic.representative(heap.into()) as u32);
    let total = |&member: &u32| {
        let alike = heaps.members().iter().positions(|&heap| class(heap) == member);
        Linear::from_terms(alike.map(|variable| (variable, 1)))
    };
    let totals = closed.members().iter().map(total).collect_vec();
    step.is_p = is_p(totals.iter().cloned(), &step.names);
    for (name, &heap) in step.names.iter().zip(heaps.members()) {
        for left in rules.options(heap) {
            let after = closed.members().iter().zip(&totals).map(|(&member, total)| {
                let gained = left.iter().filter(|&&part| class(part) == member).count();
                total.clone().plus(gained).plus(-i8::from(class(heap) == member))
            });
            step.can_move.push(format!("(>= {name} 1)"));
            step.reaches_p.push(format!("(and (>= {name} 1) {})", is_p(after, &step.names)));
        }
    }
    step
}

fn vector_step(moves: &[Move], names: Vec<String>) -> Step {
    let entries = names.len();
    let mut step = Step { is_p: is_p((0..entries).map(Linear::variable), &names), names, ..Step::default() };
    for rule in moves {
        let amounts = (1..=amount_count(rule)).map(|number| format!("k{number}")).collect_vec();
        let names = [step.names.clone(), amounts.clone()].concat();
        let token = if let Move::Edge { from, .. } = rule { format!("(= at {from})") } else { "true".to_owned() };
        let all = |needs: &[Linear]| needs.iter().map(|need| format!("(>= {} 0)", term(need, &names))).join(" ");
        let Play { legal, image } = Play::open(rule, entries);
        let after = (0..entries).map(|entry| Linear::variable(entry).substitute(&image));
        let mut wins = format!("(and {} {})", all(&legal), is_p(after, &names));
        if !amounts.is_empty() {
            wins = format!("(exists ({}) {wins})", amounts.iter().map(|name| format!("({name} Int)")).join(" "));
            step.has_amounts = true;
        }
        step.can_move.push(format!("(and {token} {})", all(&playable(rule))));
        step.reaches_p.push(format!("(and {token} {wins})"));
    }
    step
}

fn is_p(position: impl Iterator<Item = Linear>, names: &[String]) -> String {
    apply("is_p", position.map(|entry| term(&entry, names)).collect())
}

fn apply(function: &str, arguments: Vec<String>) -> String {
    if arguments.is_empty() { function.to_owned() } else { format!("({function} {})", arguments.join(" ")) }
}

fn term(sum: &Linear, names: &[String]) -> String {
    let number = |value: &IBig| if *value < IBig::ZERO { format!("(- {})", -value) } else { value.to_string() };
    let product = |(variable, factor): (usize, &IBig)| {
        if factor.is_one() { names[variable].clone() } else { format!("(* {} {})", number(factor), names[variable]) }
    };
    let mut parts = sum.terms().map(product).collect_vec();
    if parts.is_empty() || !sum.constant.is_zero() {
        parts.push(number(&sum.constant));
    }
    if parts.len() == 1 { parts.remove(0) } else { apply("+", parts) }
}
