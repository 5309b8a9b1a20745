//! A checked winning strategy, as cases that each say where to move. Every output writes it from this.

use itertools::Itertools;
use nimstrata_check::{Checked, Choice, Quotient, WinningMoves};
use nimstrata_core::formula::{Builder, Form, Formula, Linear, Test};
use nimstrata_core::game::Rules;
use nimstrata_notation::formula::{ShowFormula, ShowLinear};

use crate::model::Loaded;

pub struct StrategyCases<'a> {
    /// What is proved of the cases, as a sentence without its full stop.
    pub guide: String,
    /// The entries of a position, and then a name for each quotient.
    pub names: Vec<String>,
    pub quotients: &'a [Quotient],
    pub cases: Vec<StrategyCase>,
}

pub struct StrategyCase {
    /// A condition on the position.
    pub when: Formula,
    /// The new value of each entry that changes.
    pub updates: Vec<(usize, Linear)>,
}

impl<'a> StrategyCases<'a> {
    pub fn of(run: &'a Loaded) -> Option<Self> {
        let checked: &Checked<WinningMoves> = run.strategy.as_deref()?;
        let WinningMoves { family, quotients, choices } = checked.statement();
        let Rules::Vector(rules) = checked.game().rules(family) else { return None };
        let variables = checked.game().variables(family);
        let unused = (1..).map(|number| format!("q{number}")).filter(|name| !variables.contains(name));
        let names = variables.iter().cloned().chain(unused.take(quotients.len())).collect();
        let case = |Choice { when, rule, amounts }: &Choice| {
            let (rule, amounts) = (&rules.moves[*rule], (rules.variables..).zip(amounts.clone()).collect());
            let mut builder = Builder::default();
            let place = rule.place.map(|place| builder.atom(Form::variable(0), Test::Equals(place as i128)));
            let all = place.into_iter().chain([builder.import(when)]).collect_vec();
            let root = builder.and(all);
            let updates = rule.updates.iter().map(|(&entry, value)| (entry, value.substitute(&amounts)));
            let updates = updates.filter(|(entry, value)| value.as_variable() != Some(*entry)).collect();
            StrategyCase { when: builder.finish(root), updates }
        };
        let is_whole = checked.game().default_family().as_ref() == Some(family);
        let within = if is_whole { String::new() } else { format!(" of the family {family}") };
        let guide =
            format!("At an N position{within} that has a move, the first case that applies is a move to a P position");
        Some(Self { guide, names, quotients, cases: choices.iter().map(case).collect() })
    }

    /// The names of the entries of a position.
    pub fn variables(&self) -> &[String] {
        &self.names[..self.names.len() - self.quotients.len()]
    }

    /// Each quotient, with its place in `names`.
    pub fn numbered_quotients(&self) -> impl Iterator<Item = (usize, &Quotient)> {
        (self.variables().len()..).zip(self.quotients)
    }

    /// The cases in the formula language, a line each.
    pub fn text(&self) -> String {
        let sum = |value: &Linear| value.show(&self.names);
        let quotient = |(place, Quotient { dividend, divisor }): (usize, &Quotient)| {
            format!("let {} = floor({} / {divisor});", self.names[place], bracketed(sum(dividend)))
        };
        let case = |(index, StrategyCase { when, updates }): (usize, &StrategyCase)| {
            let updates = updates.iter().map(|(entry, value)| format!("{} -> {}", self.names[*entry], sum(value)));
            let lead = match (*when == Formula::constant(true), index) {
                (true, 0) => "always".to_owned(),
                (true, _) => "otherwise".to_owned(),
                (false, _) => format!("when {}", when.show(self.variables()).split_whitespace().join(" ")),
            };
            format!("{lead}: {}", updates.format(", "))
        };
        let none = self.cases.is_empty().then(|| "(no N position has a move)".to_owned());
        self.numbered_quotients().map(quotient).chain(self.cases.iter().enumerate().map(case)).chain(none).join("\n")
    }
}

impl StrategyCase {
    /// The value of `entry` after the move.
    pub fn after(&self, entry: usize) -> Linear {
        let update = self.updates.iter().find(|(changed, _)| *changed == entry);
        update.map_or_else(|| Linear::variable(entry), |(_, value)| value.clone())
    }
}

/// A sum as a dividend: in parentheses, unless it is one word.
pub fn bracketed(sum: String) -> String {
    if sum.contains(' ') { format!("({sum})") } else { sum }
}
