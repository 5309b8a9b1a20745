//! The proof of a small family in words: the winning move of each N case, and why every move of a P case loses.

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::formula::{Form, Formula};
use nimstrata_core::game::Kind;
use nimstrata_notation::formula::{ShowForm, ShowFormula};
use nimstrata_notation::game::show_heaps;

use crate::report::Report;
use crate::report::document::{Block, Span, Text, joined, table, text};
use crate::report::exhibits::{Argument, Arrow, Case, MoveGroup};

pub fn blocks(report: &Report) -> Vec<Block> {
    let Some((theorem, argument)) = report.theorem.zip(report.exhibits.argument.as_ref()) else { return Vec::new() };
    let counts = theorem.game().variables(theorem.family());
    let mut letters = ('a'..='m').map(String::from);
    let name = |class: &Vec<usize>| if let [only] = class[..] { Some(counts[only].clone()) } else { letters.next() };
    let totals = argument.totals.classes.iter().filter_map(name).collect_vec();
    let writer = Writer { theorem, argument, names: [totals, counts.clone()].concat() };

    let sums = argument.totals.classes.iter().zip(&writer.names).filter(|(class, _)| class.len() > 1);
    let sums = sums.map(|(class, name)| {
        text![Span::Math(format!("{name} = {}", Form::sum_of(class.iter().copied()).show(&counts)))]
    });
    let sums = joined(sums, ", ");
    let mut lead = if sums.is_empty() { Vec::new() } else { [text!["Write "], sums, text![". "]].concat() };
    lead.push("The cases below restate the theorem, and between them hold every position. Play always ends, so by induction it is enough that \
               each N position that has a move has one to a P position, that no P position has one, and that positions with no move are labelled as the convention says. \
               Every condition speaks of the position before the move.".into());
    let overview =
        argument.cases.iter().zip(1..).map(|(case, number): (_, usize)| {
            [text![number.to_string()], writer.residues(case), writer.p_positions(case)]
        });
    let mut blocks = vec![
        Block::Heading(text!["The proof, case by case"]),
        Block::Paragraph(lead),
        table(["case", "residues", "P when"], overview),
    ];
    blocks.extend(argument.cases.iter().zip(1..).map(|(case, number)| writer.case(case, number)));
    blocks
}

struct Writer<'a> {
    theorem: &'a Theorem,
    argument: &'a Argument,
    /// The names of the totals, and then of the family's counts.
    names: Vec<String>,
}

impl Writer<'_> {
    fn case(&self, case: &Case, number: usize) -> Block {
        let mut body = Vec::new();
        let has = |side: bool| case.p_when != Formula::constant(!side);
        if has(false) {
            let which = if has(true) { "The other positions are N." } else { "Every position is N." };
            let stuck = if case.won_without_moving { " One with no move is won by the misère rule." } else { "" };
            let mut lead = text![Span::Strong(which.into()), stuck];
            match &case.wins[..] {
                [] => body.push(Block::Paragraph(lead)),
                [only] => {
                    let opening = if case.won_without_moving { "Otherwise the" } else { "The" };
                    lead.push(format!(" {opening} winning move is ").into());
                    body.push(Block::Paragraph([lead, self.win(only)].concat()));
                }
                wins => {
                    lead.push(" To win, take the first line that applies:".into());
                    let line = |(index, win): (usize, &Arrow)| {
                        let when = if index + 1 == wins.len() {
                            text!["Otherwise play "]
                        } else {
                            text!["If ", self.math(&win.condition), ", play "]
                        };
                        [when, self.win(win)].concat()
                    };
                    body.extend([Block::Paragraph(lead), Block::List(wins.iter().enumerate().map(line).collect())]);
                }
            }
        }
        if has(true) {
            let mut lead = if has(false) {
                text![Span::Strong("P when".into()), " ", self.math(&case.p_when), "."]
            } else {
                text![Span::Strong("Every position is P.".into())]
            };
            let [none, some] = [" There is no move, which loses.", " Every possible move leads to an N position:"];
            lead.push(if case.losses.is_empty() { none } else { some }.into());
            let losses = (!case.losses.is_empty()).then(|| Block::List(self.losses(case)));
            body.splice(0..0, std::iter::once(Block::Paragraph(lead)).chain(losses));
        }
        let summary = [text![format!("Case {number}: ")], self.residues(case)].concat();
        Block::Fold { summary, open: self.argument.cases.len() <= 8, body }
    }

    fn win(&self, win: &Arrow) -> Text {
        let target = text![format!(", to a P position of case {}.", win.target + 1)];
        [self.moves(&self.argument.steps[win.step], " or "), target].concat()
    }

    /// The moves, with a line for each reason why they lose.
    fn losses(&self, case: &Case) -> Vec<Text> {
        let is_barren = |loss: &&Arrow| self.argument.cases[loss.target].p_when == Formula::constant(false);
        let (barren, others): (Vec<&Arrow>, Vec<&Arrow>) = case.losses.iter().partition(is_barren);
        let moves = |loss: &Arrow| self.moves(&self.argument.steps[loss.step], ", ");
        let mut lines = Vec::new();
        if !barren.is_empty() {
            let targets = barren.iter().map(|loss| loss.target + 1).sorted().dedup().collect_vec();
            let noun = if targets.len() == 1 { "case" } else { "cases" };
            let reason = format!(": to {noun} {}, where every position is N.", targets.iter().join(", "));
            lines.push([joined(barren.into_iter().map(moves), ", "), text![reason]].concat());
        }
        for (target, condition) in others.iter().map(|loss| (loss.target, &loss.condition)).unique() {
            let alike = others.iter().copied().filter(|loss| (loss.target, &loss.condition) == (target, condition));
            let reason = text![
                format!(": to case {}, and to reach P it would need ", target + 1),
                self.math(condition),
                ", which is false here."
            ];
            lines.push([joined(alike.map(moves), ", "), reason].concat());
        }
        lines
    }

    fn moves(&self, step: &MoveGroup, separator: &str) -> Text {
        joined(step.moves.iter().map(|taken| text![Span::Math(self.one_move(taken))]), separator)
    }

    /// `4 -> 1.2` in a heap game, and `(x1, x2) -> (x1 - 1, x2 + 1)` in others.
    fn one_move(&self, taken: &[i64]) -> String {
        if let Kind::Heap(_) = self.theorem.game().kind {
            let heaps = |sign: i64| {
                let sizes = self.theorem.family().members().iter().zip(taken);
                show_heaps(sizes.map(|(&size, count)| (size.into(), (sign * count).max(0) as u64)))
            };
            return format!("{} -> {}", heaps(1), heaps(-1));
        }
        let changed = self.names.iter().zip(taken).filter(|&(_, &amount)| amount != 0).collect_vec();
        let before = changed.iter().map(|(name, _)| name).join(", ");
        let after = changed
            .iter()
            .map(|&(name, &amount)| format!("{name} {} {}", if amount > 0 { '-' } else { '+' }, amount.unsigned_abs()))
            .join(", ");
        if changed.len() == 1 { format!("{before} -> {after}") } else { format!("({before}) -> ({after})") }
    }

    fn residues(&self, case: &Case) -> Text {
        let condition = self.argument.split.condition(std::slice::from_ref(&case.pattern));
        text![Span::Math(condition.show_inline(&self.names).replace(" and ", ", "))]
    }

    fn p_positions(&self, case: &Case) -> Text {
        match [false, true].map(|value| case.p_when == Formula::constant(value)) {
            [true, _] => text!["never"],
            [_, true] => text!["always"],
            _ => text![self.math(&case.p_when)],
        }
    }

    fn math(&self, formula: &Formula) -> Span {
        Span::Math(formula.show_inline(&self.names))
    }
}
