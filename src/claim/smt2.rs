//! The induction step as an SMT-LIB script, for a second opinion. It merges no heaps and uses no witnesses.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_check::heaps::last_heap_needed;
use nimstrata_core::formula::{Formula, Linear};
use nimstrata_core::game::{Convention, Family, Game, HeapRules, Periodic, Rules, VectorRules};
use nimstrata_notation::formula::{ToSmt2, smt2_names};

/// A script that defines `is_p` and asks for a position that breaks the induction step, so that `unsat` confirms the
/// region. No move may leave `closed`. With `periodic`, the last variables of the region count whole classes of heaps.
pub fn induction_script(game: &Game, closed: &Family, periodic: Option<Periodic>, formula: &Formula) -> String {
    let variables = game.variables(closed);
    let Terms { names, setting, is_p, can_move, reaches_p } = match game.rules(closed) {
        Rules::Heap(rules) => heap_terms(game, rules, closed, periodic),
        Rules::Vector(rules) => vector_terms(&rules, smt2_names(&variables)),
    };
    let should_be_p = match game.convention {
        Convention::Normal => "(not can_reach_p)",
        Convention::Misere => "(and can_move (not can_reach_p))",
    };
    let body = format!(
        "{}{}{setting}(define-fun can_move () Bool (or false false\n  {}))\n\
         (define-fun can_reach_p () Bool (or false false\n  {}))\n(assert (distinct {is_p} {should_be_p}))\n(check-sat)\n",
        formula.to_smt2("is_p", &variables),
        names.iter().map(|name| format!("(declare-const {name} Int)\n(assert (>= {name} 0))\n")).format(""),
        can_move.iter().unique().format("\n  "),
        reaches_p.join("\n  ")
    );
    // The linear logics have no `mod`, even by a constant, and z3 is slow in the nonlinear ones.
    let logic = [("(mod ", "ALL"), ("(exists ", "LIA")].into_iter().find(|(word, _)| body.contains(word));
    format!(
        "; Is there a position at which is_p breaks the induction step? If not (unsat), is_p holds exactly at\n\
         ; the P-positions, because play always ends.\n(set-logic {})\n{body}",
        logic.map_or("QF_LIA", |(_, logic)| logic)
    )
}

/// The entries of a position, and terms that speak of it.
#[derive(Default)]
struct Terms {
    names: Vec<String>,
    /// Commands that say which vectors are positions, and define what the terms need.
    setting: String,
    is_p: String,
    can_move: Vec<String>,
    reaches_p: Vec<String>,
}

fn heap_terms(game: &Game, rules: &HeapRules, closed: &Family, periodic: Option<Periodic>) -> Terms {
    let heaps = periodic.map_or(closed.clone(), |periodic| Family::new(1..=last_heap_needed(rules, periodic) as u32));
    let mut step = Terms { names: game.variables(&heaps), ..Terms::default() };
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

fn vector_terms(rules: &VectorRules, names: Vec<String>) -> Terms {
    let position = || (0..rules.variables).map(Linear::variable);
    let mut step = Terms { is_p: is_p(position(), &names), names, ..Terms::default() };
    step.setting.extend(rules.places.map(|places| format!("(assert (< {} {places}))\n", step.names[0])));
    if let Some(domain) = &rules.domain {
        let holds = apply("in_domain", step.names.clone());
        step.setting += &format!("{}(assert {holds})\n", domain.to_smt2("in_domain", &step.names));
    }
    for (rule, number) in rules.moves.iter().zip(1..) {
        let unused = (1..).map(|number| format!("k{number}")).filter(|name| !step.names.contains(name));
        let amounts = unused.take(rule.parameters).collect_vec();
        let names = [step.names.clone(), amounts.clone()].concat();
        let all = |needs: &[Linear]| needs.iter().map(|need| format!(" (>= {} 0)", term(need, &names))).join("");
        let token = rule.place.map_or("true".to_owned(), |place| format!("(= {} {place})", names[0]));
        let mut legal = all(&rule.bounds);
        if let Some(condition) = &rule.condition {
            step.setting += &condition.to_smt2(&format!("move.{number}"), &names);
            legal += &format!(" {}", apply(&format!("move.{number}"), names.clone()));
        }
        let some_move = |result: &str| match amounts.iter().map(|name| format!("({name} Int)")).join(" ") {
            none if none.is_empty() => format!("(and {token}{legal} {result})"),
            amounts => format!("(and {token} (exists ({amounts}) (and{legal} {result})))"),
        };
        let playable = rule.playable.as_ref().map(|needs| format!("(and {token}{})", all(needs)));
        step.can_move.push(playable.unwrap_or_else(|| some_move("true")));
        step.reaches_p.push(some_move(&is_p(position().map(|entry| entry.substitute(&rule.updates)), &names)));
    }
    step
}

fn is_p(position: impl Iterator<Item = Linear>, names: &[String]) -> String {
    apply("is_p", position.map(|entry| term(&entry, names)).collect())
}

fn apply(function: &str, arguments: Vec<String>) -> String {
    if arguments.is_empty() { function.to_owned() } else { format!("({function} {})", arguments.join(" ")) }
}

/// `sum` as an SMT-LIB term.
pub fn term(sum: &Linear, names: &[String]) -> String {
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
