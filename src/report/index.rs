//! The index of a batch: a row for each job, as Markdown and as CSV.

use itertools::Itertools;
use nimstrata_core::game::Kind;
use nimstrata_notation::game::OctalCode;
use nimstrata_notation::text::one_line;

use super::markdown::escaped;
use super::rules::RulesInWords;
use crate::batch::{Plan, Record, State, Task};
use crate::model::Status;
use crate::store::batch::run_folder;

const CSV_HEADER: &str = "job,game,convention,family,status,state,proved,conjectured,unstable,failed,pending,atoms,\
    proved_for,inequalities,seconds,run,note,rules";

const LEGEND: &str = "*Status* is that of the job's least trusted subfamily. *Proved for* is the reach of its highest \
    theorem, which may cover less than the family. *Inequalities* says whether a settled description, or else that theorem, has \
    a comparison whose coefficients have both signs.";

/// The index as Markdown and as CSV. `records` has an item for each job of the plan.
pub fn index(plan: &Plan, records: &[Option<Record>]) -> [String; 2] {
    let rows = plan.tasks.iter().zip(records).zip(1..).map(|((task, record), number)| Row { number, task, record });
    let rows = rows.collect_vec();
    let lines = rows.iter().map(|row| format!("| {} |\n", row.markdown().join(" | "))).join("");
    let markdown = format!(
        "# {}\n\n{}.\n\n{LEGEND}\n\n\
         | job | game | play | family | status | subfamilies | atoms | proved for | inequalities | time | note | rules |\n\
         |--:|---|---|---|---|---|--:|---|---|--:|---|---|\n{lines}",
        escaped(&plan.title),
        batch_totals(records)
    );
    [markdown, String::from_utf8_lossy(&csv(&rows).expect("writing to memory cannot fail")).into_owned()]
}

/// How many jobs have each status, as `12 jobs: 9 proved, 3 waiting`.
pub fn batch_totals<'a>(records: impl IntoIterator<Item = &'a Option<Record>>) -> String {
    let counts = records.into_iter().map(verdict).counts();
    let total: usize = counts.values().sum();
    let ordered = counts.iter().sorted_by_key(|&(verdict, count)| (std::cmp::Reverse(count), verdict));
    let parts = ordered.map(|(verdict, count)| format!("{count} {verdict}")).join(", ");
    format!("{total} job{}{}{parts}", if total == 1 { "" } else { "s" }, if total == 0 { "" } else { ": " })
}

fn verdict(record: &Option<Record>) -> String {
    record.as_ref().map_or("waiting".to_owned(), Record::verdict)
}

fn csv(rows: &[Row]) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(CSV_HEADER.split(','))?;
    for row in rows {
        writer.write_record(row.csv().iter().map(|field| inert(field)))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// A field that no spreadsheet takes for a formula, even one that splits the line at semicolons.
fn inert(field: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    one_line(field).split(';').map(guard).join(";")
}

struct Row<'a> {
    number: usize,
    task: &'a Task,
    record: &'a Option<Record>,
}

impl Row<'_> {
    fn markdown(&self) -> [String; 12] {
        let Task { game, family, .. } = self.task;
        let cell = |text: &str| escaped(text).replace('|', r"\|");
        let report = run_folder(&self.task.name).join("reports/report.md");
        let number = self.number.to_string();
        let counts = Status::ALL.into_iter().zip(self.counts()).filter(|(_, count)| !matches!(&**count, "" | "0"));
        let [atoms, proved_for, inequalities] = self.results();
        [
            if self.record.as_ref().is_some_and(|record| record.summary.is_some()) {
                format!("[{number}]({})", report.display())
            } else {
                number
            },
            cell(game.name()),
            game.convention().to_string(),
            family.to_string(),
            verdict(self.record),
            counts.map(|(status, count)| format!("{count} {status}")).join(", "),
            atoms,
            proved_for,
            inequalities,
            self.record.as_ref().map_or(String::new(), |record| format!("{:.1} s", record.time.as_secs_f64())),
            cell(self.note()),
            cell(&self.rules()),
        ]
    }

    fn csv(&self) -> Vec<String> {
        let Task { game, family, .. } = self.task;
        let state = match self.record.as_ref().map(|record| record.state) {
            None => "waiting",
            Some(State::Started) => "started",
            Some(State::Stopped) => "stopped",
            Some(State::Error) => "error",
            Some(State::Done) => "done",
        };
        let about = [self.number.to_string(), game.name().into(), game.convention().to_string(), family.to_string()];
        let seconds = self.record.as_ref().map_or(String::new(), |record| format!("{:.1}", record.time.as_secs_f64()));
        let rest = [seconds, run_folder(&self.task.name).display().to_string(), self.note().to_owned(), self.rules()];
        itertools::chain!(about, [verdict(self.record), state.to_owned()], self.counts(), self.results(), rest)
            .collect()
    }

    fn counts(&self) -> [String; 5] {
        self.record.as_ref().and_then(|record| Some(record.summary.as_ref()?.counts.clone())).unwrap_or_default()
    }

    /// The atoms, how far it is proved, and whether inequalities appear.
    fn results(&self) -> [String; 3] {
        let Some(summary) = self.record.as_ref().and_then(|record| record.summary.as_ref()) else {
            return Default::default();
        };
        let inequalities = summary.inequalities.map_or("", |appear| if appear { "yes" } else { "no" });
        [summary.atoms.to_string(), summary.proved_for.to_string(), inequalities.to_owned()]
    }

    /// An octal code says it all.
    fn rules(&self) -> String {
        let code = if let Kind::Heap(rules) = &self.task.game.kind { rules.code() } else { None };
        code.map_or_else(|| RulesInWords::new(&self.task.game, None).line(), |code| format!("octal {code}"))
    }

    fn note(&self) -> &str {
        self.record.as_ref().map_or("", |record| &record.note)
    }
}
