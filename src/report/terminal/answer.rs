//! A run's answer as plain text.

use itertools::Itertools;
use nimstrata_core::formula::Formula;
use nimstrata_notation::formula::{Outlined, ShowFormula};
use nimstrata_notation::game::SplitText;
use nimstrata_notation::text::one_line;

use crate::model::{Discovery, Group, Loaded, Miss, Status};
use crate::report::partial::{PartialTheorem, awaited_period};
use crate::report::sections::opening;
use crate::report::shapes::SharedForms;
use crate::report::words;

const MOST_GROUPS: usize = 100;
const MOST_LINES_IN_ALL: usize = 200;
const MOST_LINES_OF_A_THEOREM: usize = 40;
const MOST_BITS: usize = 8;
const MOST_REDUCTIONS: usize = 12;

/// The answer for the end of a run, which fits on a few screens and ends with what is proved.
pub fn answer(run @ Loaded { discovery, .. }: &Loaded) -> String {
    if let Some(rest) = awaited_period(run) {
        let why = why_stopped(discovery).unwrap_or_default();
        return paragraphs([heading(discovery), partial_theorem(run, MOST_LINES_OF_A_THEOREM) + " " + rest + ".", why]);
    }
    let groups = discovery.groups();
    let shown = &groups[..groups.len().min(MOST_GROUPS)];
    let forms = SharedForms::new(shown, &discovery.variables);
    let most_lines = (MOST_LINES_IN_ALL / shown.len().max(1)).max(8);
    let formula = |formula: &Formula| match forms.outline(formula).to_string() {
        short if short.lines().count() <= most_lines => short,
        _ => left_out(formula),
    };
    let mut lines = shown.iter().map(|group| entry(discovery, group, MOST_BITS, formula)).collect_vec();
    if groups.len() > shown.len() {
        lines.push(format!(
            "… and {}, which `show` prints",
            words::count(groups.len() - shown.len(), "more description")
        ));
    }
    let theorem = partial_theorem(run, MOST_LINES_OF_A_THEOREM);
    paragraphs([heading(discovery), theorem, key(discovery), forms.definitions(), lines.join("\n"), verdict(run)])
}

/// Every description in full, each of which can be fed back as it stands.
pub fn descriptions(run @ Loaded { discovery, .. }: &Loaded) -> String {
    if let Some(rest) = awaited_period(run) {
        return paragraphs([heading(discovery), partial_theorem(run, usize::MAX) + " " + rest + "."]);
    }
    let full = |group: &Group| {
        let mut lines = vec![entry(discovery, group, usize::MAX, |formula| formula.show(&discovery.variables))];
        for finding in group.findings.iter().filter(|finding| !finding.status.is_settled()) {
            let bits = (group.findings.len() > 1).then(|| discovery.split.show_bits(&finding.scope) + ": ");
            let miss = |miss: &Miss| format!("{} is {}", words::position(discovery, &miss.position), miss.outcome);
            let misses = finding.evidence.misses.iter().take(MOST_BITS).map(miss).join("; ");
            let misses = if misses.is_empty() { misses } else { format!("Smallest misses: {misses}.") };
            let notes =
                [words::sentence(&finding.evidence.stopped), misses].into_iter().filter(|note| !note.is_empty());
            lines.extend(notes.map(|note| format!("    # {}{}", bits.as_deref().unwrap_or(""), one_line(&note))));
        }
        lines.join("\n")
    };
    paragraphs([
        heading(discovery),
        partial_theorem(run, usize::MAX),
        key(discovery),
        discovery.groups().iter().map(full).join("\n"),
    ])
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).join("\n\n")
}

fn heading(discovery: &Discovery) -> String {
    [words::heading(discovery)].into_iter().chain(words::classes(discovery)).join("\n")
}

/// The theorem that stops short of the family, if there is one, in full if it has at most `most_lines`.
fn partial_theorem(run: &Loaded, most_lines: usize) -> String {
    let Some(PartialTheorem { positions, variables, formula, .. }) = PartialTheorem::of(run) else {
        return String::new();
    };
    let text = Some(formula.show(&variables)).filter(|text| text.lines().count() <= most_lines);
    format!(
        "Proved for {positions}: P when\n{}\n\nFor the whole family:",
        indented(&text.unwrap_or_else(|| left_out(formula)))
    )
}

fn left_out(formula: &Formula) -> String {
    format!("(a description of {}, which `show` prints)", words::count(formula.atom_count(), "atom"))
}

/// How to read the names of subfamilies, if any are named.
fn key(discovery: &Discovery) -> String {
    let is_whole = discovery.findings.iter().all(|finding| finding.scope == discovery.split.whole());
    if is_whole { String::new() } else { opening::bits_key(discovery).iter().join("") }
}

/// The subfamilies of a group, their status, and their description on the same line or indented below it.
fn entry(discovery: &Discovery, group: &Group, most_bits: usize, show: impl Fn(&Formula) -> String) -> String {
    let bits = words::merged_bits(discovery, &group.findings);
    let more = bits.len().checked_sub(most_bits).filter(|&more| more > 0);
    let more = more.map_or(String::new(), |more| format!(" and {} more", words::number(more)));
    let lead = format!("{}{more}  {}", bits.iter().take(most_bits).join(" "), group.status);
    let when = if group.status == Status::Failed { "best attempt: P when" } else { "P when" };
    match group.formula.map(show) {
        None => lead,
        Some(formula) if formula.contains('\n') => format!("{lead}  {when}\n{}", indented(&formula)),
        Some(formula) => format!("{lead}  {when} {formula}"),
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}").trim_end().to_owned()).join("\n")
}

fn verdict(run @ Loaded { discovery, .. }: &Loaded) -> String {
    let tally = discovery.tally();
    let counts = tally.present().map(|(status, count)| format!("{} {status}", words::number(count))).join(", ");
    let mut lines = vec![
        format!("Subfamilies: {counts}."),
        format!("Found: {}", opening::found(discovery)),
        format!("Proved: {}", opening::proved(run)),
    ];
    let reductions = &discovery.proof.reductions;
    if let Some(furthest) = reductions.iter().max_by_key(|reduction| reduction.proved_to) {
        let beside = discovery.proof.beside(furthest).heaps_in_words();
        let widest = reductions
            .iter()
            .filter(|reduction| reduction.proved_to == furthest.proved_to)
            .map(words::reduction)
            .collect_vec();
        let more = if widest.len() > MOST_REDUCTIONS { ", …" } else { "" };
        lines.push(format!("Reductions beside {beside}: {}{more}", widest.iter().take(MOST_REDUCTIONS).join(", ")));
    }
    lines.extend(why_stopped(discovery));
    if !discovery.least_status().is_settled() {
        lines.push(format!("Needs attention: {}", opening::attention(discovery)));
    }
    lines.join("\n")
}

fn why_stopped(discovery: &Discovery) -> Option<String> {
    let reason = discovery.proof.stopped.as_ref().filter(|_| discovery.least_status() < Status::Proved)?;
    Some(format!("Why the proof stopped: {}", words::sentence(reason)))
}
