//! The subfamilies that failed, are unstable or were not reached, and what to do about each.

use itertools::Itertools;
use nimstrata_notation::formula::{Outlined, ShowFormula};
use nimstrata_notation::game::SplitText;

use super::display;
use crate::model::{Finding, Status};
use crate::report::document::{Block, Span, table, text};
use crate::report::partial::awaited_period;
use crate::report::{Report, words};

const OPEN_AT_FIRST: usize = 2;
const MOST_MISSES: usize = 8;
const MOST_LINES_OF_AN_ATTEMPT: usize = 24;

pub fn blocks(report: &Report) -> Vec<Block> {
    let discovery = report.discovery;
    let with = |status| discovery.findings.iter().filter(move |finding| finding.status == status);
    let troubled = with(Status::Failed).chain(with(Status::Unstable)).collect_vec();
    let mut blocks = Vec::new();
    if !troubled.is_empty() && discovery.subject.is_some() {
        blocks.push(Block::Paragraph(text![
            "This tries all failed and unstable subfamilies again on deeper data. Add ",
            Span::Code("--time-limit 1h".into()),
            " for more time, or ",
            Span::Code("--hint FORM".into()),
            " for a linear form that you suspect."
        ]));
        blocks.push(Block::Command(words::command("rerun", report.folder, &["--failed"])));
    }
    for (index, finding) in troubled.into_iter().enumerate() {
        let bits = Span::Code(discovery.split.show_bits(&finding.scope));
        let summary = text![bits, " ", Span::Status(finding.status)];
        blocks.push(Block::Fold { summary, open: index < OPEN_AT_FIRST, body: trouble(report, finding) });
    }
    if with(Status::Pending).next().is_some() && awaited_period(report.run).is_none() {
        let count = words::count(discovery.tally().of(Status::Pending), "subfamily");
        let advice = format!(": {count} had not been reached. The command that started the run resumes it.");
        blocks.push(Block::Paragraph(text![Span::Status(Status::Pending), advice]));
    }
    blocks
}

fn trouble(report: &Report, finding: &Finding) -> Vec<Block> {
    let (discovery, evidence) = (report.discovery, &finding.evidence);
    let [fitted, tested] = words::data(evidence);
    let facts = [
        ("Why it stopped:", words::sentence(&evidence.stopped)),
        ("Fitted on:", fitted),
        ("Tested on:", tested),
        ("Time:", words::times(&evidence.times)),
    ];
    let facts = facts.into_iter().filter(|(_, fact)| !fact.is_empty());
    let mut blocks =
        vec![Block::List(facts.map(|(label, fact)| text![Span::Strong(label.into()), " ", fact]).collect())];
    if let Some(formula) = &finding.formula {
        let atoms = words::count(formula.atom_count(), "atom");
        blocks.push(Block::Paragraph(text![format!("The best attempt, with {atoms}, says P when")]));
        blocks.extend(display(&formula.show(&discovery.variables), MOST_LINES_OF_AN_ATTEMPT, "show"));
    }
    if !evidence.misses.is_empty() {
        let rows = evidence.misses.iter().take(MOST_MISSES).map(|miss| {
            [text![Span::Math(words::position(discovery, &miss.position))], text![miss.outcome.to_string()]]
        });
        blocks.push(table(["smallest misses", "true outcome"], rows));
    }
    if discovery.subject.is_some() && finding.scope != discovery.split.whole() {
        let bits = discovery.split.show_bits(&finding.scope);
        blocks.push(Block::Command(words::command("rerun", report.folder, &["--parity", &bits])));
    }
    blocks
}
