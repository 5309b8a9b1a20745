//! A two-dimensional slice of the true outcomes, drawn in characters for the terminal.

use itertools::Itertools;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Outcome, Pattern};
use nimstrata_notation::game::SplitText;
use nimstrata_notation::text::one_line;

use crate::model::Discovery;
use crate::report::exhibits::Sample;
use crate::report::sections::opening;

/// The most cells across and up.
const CELLS: [i64; 2] = [24, 20];
/// The most pairs of axes that are compared, when the user names none.
const MOST_PAIRS: usize = 120;

/// The slice through a position and within its subfamily. Without `axes`, across and up, it takes the most varied.
pub fn slice(discovery: &Discovery, sample: &Sample, through: &[i64], axes: Option<[usize; 2]>) -> String {
    let variables = discovery.first_axis()..through.len();
    let plane = |axes: Vec<usize>| Plane::new(discovery, sample, through, axes);
    let pairs = variables.clone().combinations(2).take(MOST_PAIRS).map(plane);
    let best = || pairs.min_by_key(|plane| std::cmp::Reverse(plane.interest()));
    let chosen = axes.map(|axes| plane(axes.into())).or_else(best).unwrap_or_else(|| plane(variables.collect()));
    format!("{}\n{}", one_line(&opening::title(discovery)), chosen.draw(discovery, sample))
}

impl Discovery {
    /// The first variable that a slice can have for an axis: a token's vertex is a case instead.
    pub(crate) fn first_axis(&self) -> usize {
        self.subject.as_ref().map_or(0, |(game, _)| game.token_entries())
    }
}

struct Plane {
    axes: Vec<usize>,
    through: Vec<i64>,
    /// Rows from the bottom up, each a run of positions with their true outcomes.
    rows: Vec<Vec<(Vec<i64>, Outcome)>>,
    /// The values along each axis.
    ticks: Vec<Vec<i64>>,
}

impl Plane {
    fn new(discovery: &Discovery, sample: &Sample, through: &[i64], axes: Vec<usize>) -> Self {
        let ticks = axes.iter().zip(CELLS).map(|(&axis, cells)| {
            let step = i64::from(discovery.split.moduli[axis]);
            let least = through[axis].rem_euclid(step);
            let in_view = (least..least + step * cells).contains(&through[axis]);
            let first = if in_view { least } else { through[axis].saturating_sub(step * (cells / 2)) };
            (0..cells).map(|index| first.saturating_add(step * index)).collect_vec()
        });
        let ticks = ticks.collect_vec();
        let cell = |values: [i64; 2]| {
            let mut position = through.to_vec();
            axes.iter().zip(values).for_each(|(&axis, value)| position[axis] = value);
            sample.outcome(&position).map(|outcome| (position, outcome))
        };
        let row =
            |&up: &i64| ticks.first().into_iter().flatten().filter_map(|&across| cell([across, up])).collect_vec();
        let rows = ticks.get(1).map_or(&[0][..], Vec::as_slice).iter().map(row).filter(|row| !row.is_empty()).collect();
        Self { axes, through: through.to_vec(), rows, ticks }
    }

    /// High when the outcome changes along both axes.
    fn interest(&self) -> usize {
        let across = self.rows.iter().flat_map(|row| row.iter().tuple_windows()).filter(|(a, b)| a.1 != b.1).count();
        let above = self.rows.iter().tuple_windows().flat_map(|(low, high)| low.iter().zip(high));
        let up = above.filter(|(a, b)| a.1 != b.1).count();
        4 * across.min(up) + across + up
    }

    fn draw(&self, discovery: &Discovery, sample: &Sample) -> String {
        let names = &discovery.variables;
        let others = (0..names.len()).filter(|variable| !self.axes.contains(variable));
        let fixed = others.map(|variable| format!(", {} = {}", names[variable], self.through[variable])).join("");
        let residue = |(&count, &modulus): (&i64, &u8)| (modulus > 1).then(|| count.rem_euclid(modulus.into()) as u8);
        let subfamily = Pattern { residues: self.through.iter().zip(&discovery.split.moduli).map(residue).collect() };
        let caption = format!("Subfamily {}{fixed}", discovery.split.show_bits(&subfamily));
        let Some(last) = self.rows.iter().flatten().map(|(position, _)| position[self.axes[0]]).max() else {
            return format!("{caption}: there is no data in this slice of {}.", sample.source);
        };

        let finding = discovery.findings.iter().find(|finding| subfamily.lies_within(&finding.scope));
        let formula = finding.and_then(|finding| finding.formula.as_ref());
        let columns = self.ticks[0].iter().filter(|&&value| value <= last).collect_vec();
        let width = self.ticks.iter().flatten().map(|value| value.to_string().len() + 1).max().unwrap_or(2);
        let mut lines = vec![format!("{caption}; true outcomes from {}", sample.source), String::new()];
        lines.extend(self.axes.get(1).map(|&up| format!("{:>width$}", names[up])));
        for row in self.rows.iter().rev() {
            let label = self.axes.get(1).map_or(String::new(), |&up| row[0].0[up].to_string());
            let cell = |value: i64| row.iter().find(|(position, _)| position[self.axes[0]] == value);
            let sign = |&&value| cell(value).map_or(' ', |(position, outcome)| mark(position, *outcome, formula));
            let marks = columns.iter().map(|value| format!("{:>width$}", sign(value))).join("");
            lines.push(format!("{label:>width$} |{marks}").trim_end().to_owned());
        }
        let (axis, values) =
            ("-".repeat(width * columns.len()), columns.iter().map(|value| format!("{value:>width$}")));
        lines.push(format!("{:width$} +{axis}\n{:width$}  {}  {}", "", "", values.format(""), names[self.axes[0]]));
        lines.join("\n") + "\n\nA dot is an N position. Where the description is wrong, X is truly P and x is truly N."
    }
}

fn mark(position: &[i64], outcome: Outcome, formula: Option<&Formula>) -> char {
    let missed = formula.is_some_and(|formula| formula.holds(position) != outcome.is_p());
    match (outcome, missed) {
        (Outcome::P, false) => 'P',
        (Outcome::N, false) => '.',
        (Outcome::P, true) => 'X',
        (Outcome::N, true) => 'x',
    }
}
