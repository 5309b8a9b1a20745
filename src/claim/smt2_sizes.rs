//! The induction step over heap sizes as an SMT-LIB script. It has the checker's views of a position, but no witnesses.

use itertools::Itertools;
use nimstrata_check::Rejection;
use nimstrata_check::obligation::{Condition, Image};
use nimstrata_check::sizes::{SIZES, SizeStep};
use nimstrata_check::vector_step::Play;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game, Periodic, Rules};
use nimstrata_notation::formula::ToSmt2;

use super::smt2::term;

/// A script that defines `is_p`, and asks for a view that breaks the step, so that `unsat` confirms the region.
pub fn sizes_script(game: &Game, family: &Family, periodic: Periodic, region: &Formula) -> Result<String, InputError> {
    let refused = |why: Rejection| InputError::new(format!("there is no induction query: {why}"));
    let Rules::Heap(rules) = game.rules(family) else { return Err(refused(Rejection::BadPeriod)) };
    let step =
        SizeStep::new(rules, game.convention, family, periodic, region, &Budget::unlimited()).map_err(refused)?;
    let names = (0..=step.rules.variables).map(|variable| format!("v{variable}")).collect_vec();
    let mut failures = Vec::new();
    for view in &step.views {
        failures.extend(step.wrongly_p(view).map_err(refused)?.iter().map(|each| written(&each.condition, &names)));
        let turn = step.turn(view);
        let fails = turn.moves().map(|(_, rule)| {
            let fails = written(&Play::open(&step.rules, rule, step.rules.variables).fails(), &names);
            if rule.parameters == 0 {
                fails
            } else {
                format!("(forall (({} Int)) {fails})", names[step.rules.variables])
            }
        });
        let outside = written(&step.wrongly_n(view, &[], &[]).map_err(refused)?.condition, &names);
        failures.push(format!("(and {outside}\n    {})", fails.format("\n    ")));
    }
    let variables = [game.variables(family), SIZES.map(str::to_owned).into()].concat();
    Ok(format!(
        "; Is there a view of a position at which is_p breaks the induction step? If not (unsat), is_p holds exactly at\n\
         ; the P-positions. docs/certificates.md defines views.\n(set-logic ALL)\n{}{}(assert (or\n  {}))\n(check-sat)\n",
        region.to_smt2("is_p", &variables),
        names.iter().map(|name| format!("(declare-const {name} Int)\n(assert (>= {name} 0))\n")).format(""),
        failures.join("\n  ")
    ))
}

/// Each image of these obligations gives every variable of the region, and none has another formula.
fn written(condition: &Condition, names: &[String]) -> String {
    let all = |parts: &[Condition]| parts.iter().map(|part| written(part, names)).join(" ");
    let is_p = |image: &Image, holds| {
        format!("(= {holds} (is_p {}))", image.values().map(|value| term(value, names)).format(" "))
    };
    match condition {
        Condition::All(parts) => format!("(and true true {})", all(parts)),
        Condition::Any(parts) => format!("(or false false {})", all(parts)),
        Condition::NonNegative(sum) => format!("(>= {} 0)", term(sum, names)),
        Condition::Region(image, holds) => is_p(image, holds),
        Condition::Holds(_, image, holds) => is_p(image, holds),
    }
}
