//! A run's regions as SMT-LIB, with or without the query that confirms them.

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::{Builder, Form, Test};
use nimstrata_notation::formula::ToSmt2;

use crate::model::{Discovery, Status};
use crate::search::restate::stated_on;

/// Definitions that end in `is_p`. If some subfamilies have no description, `is_described` says where it may be used.
pub fn smt2(discovery: &Discovery) -> String {
    let mut text = comments(discovery);
    let described = discovery.findings.iter().filter(|finding| finding.status >= Status::Unstable);
    let described = described.map(|finding| finding.scope.clone()).collect_vec();
    if described.len() < discovery.findings.len() {
        text += "; Outside is_described, is_p is only the best attempt, or false where there is none.\n";
        text += &discovery.split.condition(&described).to_smt2("is_described", &discovery.variables);
    }
    text + &discovery.whole_region().to_smt2("is_p", &discovery.variables)
}

/// The region and the induction query. If moves leave the family, `theorem` supplies the region outside it.
pub fn smt2_proof(discovery: &Discovery, theorem: Option<&Theorem>) -> Result<String, InputError> {
    let (game, family) = discovery.rules()?;
    let (closure, mut region, mut text) = (game.closure(family), discovery.whole_region(), comments(discovery));
    if closure != *family {
        let theorem = theorem.filter(|theorem| theorem.covers(&closure)).ok_or_else(|| {
            InputError::new(format!(
                "there is no induction query: moves leave the family {family}, and the run has no region for {closure}"
            ))
            .with_help("prove the run first, or use --format smt2 for the definitions alone")
        })?;
        let others = closure.members().iter().positions(|&member| family.index_of(member).is_none());
        let mut builder = Builder::default();
        let in_family = builder.atom(Form::sum_of(others.map(|index| game.token_entries() + index)), Test::Equals(0));
        let [inside, outside] =
            [game.lift(&region, family, &closure), stated_on(theorem, &closure)].map(|part| builder.import(&part));
        let root = builder.branch(in_family, inside, outside);
        region = builder.finish(root);
        text +=
            &format!("; Here is_p covers {closure}: it is the run's regions on {family}, and its theorem elsewhere.\n");
    }
    Ok(text + &crate::claim::smt2_proof(game, &closure, discovery.periodic, &region))
}

fn comments(discovery: &Discovery) -> String {
    // With no parentheses in comments, even a reader that does not know comments finds the definitions.
    let comment = |line: &String| format!("; {}\n", line.replace('(', "[").replace(')', "]"));
    super::preface(discovery).iter().map(comment).collect()
}
