//! A run's regions for other programs: SMT-LIB, JSON, LaTeX and Python.

mod json;
mod latex;
mod python;

use itertools::Itertools;

pub use self::json::json;
pub use self::latex::latex;
pub use self::python::python;
use crate::game::{Kind, Pattern};
use crate::region::{Builder, Formula};
use crate::run::{Discovery, Group, Status};
use crate::text::one_line;

/// Definitions that end in `is_p`. If some subfamilies have no description, `is_described` says where it may be used.
pub fn smt2(discovery: &Discovery) -> String {
    // With no parentheses in comments, even a reader that does not know comments finds the definitions.
    let comment = |line: &String| format!("; {}\n", line.replace('(', "[").replace(')', "]"));
    let mut text: String = preface(discovery).iter().map(comment).collect();
    let described = discovery.findings.iter().filter(|finding| finding.status >= Status::Unstable);
    let described = described.map(|finding| finding.scope.clone()).collect_vec();
    if described.len() < discovery.findings.len() {
        text += "; Outside is_described, is_p is only the best attempt, or false where there is none.\n";
        text += &discovery.split.condition(&described).to_smt2("is_described", &discovery.variables);
    }
    text + &discovery.whole_region().to_smt2("is_p", &discovery.variables)
}

fn scopes(group: &Group) -> Vec<Pattern> {
    group.findings.iter().map(|finding| finding.scope.clone()).collect()
}

/// What a reader must know before trusting an export, as lines of plain text.
fn preface(discovery: &Discovery) -> Vec<String> {
    let tally = discovery.tally();
    let counts = Status::ALL.into_iter().filter(|&status| !tally.of(status).is_zero());
    let counts = counts.map(|status| format!("{} {status}", tally.of(status))).join(", ");
    let mut lines = vec![format!("Title: {}", discovery.title), format!("P-positions of {}.", subject(discovery))];
    lines.extend(discovery.subject.as_ref().map(|(game, _)| {
        match game.kind {
            Kind::Heap(_) => "The variable nK is the number of heaps of size K.",
            Kind::Vector { .. } => "The variable xK is the size of heap K.",
            Kind::Graph(_) => "The token is on the vertex `at`, counted from 0, and wK is the weight of edge K.",
        }
        .to_owned()
    }));
    lines.extend(classes(discovery));
    lines.push(format!("Subfamilies: {counts}."));
    lines.iter().map(|line| one_line(line)).collect()
}

/// The game, its convention and the family, in words.
fn subject(discovery: &Discovery) -> String {
    match &discovery.subject {
        Some((game, _)) if discovery.periodic.is_some() => {
            format!("{} in {} play, with heaps of all sizes", game.name(), game.convention())
        }
        Some((game, family)) => format!("{} in {} play, family {family}", game.name(), game.convention()),
        None => "a table of labelled points".to_owned(),
    }
}

/// What the last variables count in a run over all heap sizes.
fn classes(discovery: &Discovery) -> Option<String> {
    let (start, period) = discovery.periodic.map(|periodic| (periodic.start, periodic.period))?;
    Some(format!("From size {start} on, a variable also counts the heaps that are larger by a multiple of {period}."))
}
