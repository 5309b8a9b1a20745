//! A run's regions as a LaTeX document, with a theorem or a conjecture for each description.

use itertools::Itertools;
use nimstrata_check::Quotient;
use nimstrata_core::formula::{Formula, Linear, Node};
use nimstrata_core::game::{Convention, Kind};
use nimstrata_notation::formula::{LATEX_PREAMBLE, ShowLinear, ToLatex, latex_name, latex_text};
use nimstrata_notation::game::SplitText;

use crate::model::{Discovery, Group, Loaded, ProofProgress, Reduction, Status};
use crate::report::partial::PartialTheorem;
use crate::report::rules::meaning_of_variables;
use crate::report::strategy::{StrategyCase, StrategyCases, bracketed};
use crate::report::words;

const OPENING: &str = r"\documentclass{article}
\usepackage{amsmath,amsthm}
\theoremstyle{definition}
\newtheorem{definition}{Definition}
\newtheorem{theorem}{Theorem}
\newtheorem{conjecture}[theorem]{Conjecture}
\newtheorem{observation}[theorem]{Observation}
\newtheorem{problem}[theorem]{Open problem}
";

/// A whole document for pdflatex. Only a proved description is called a theorem.
pub fn latex(run @ Loaded { discovery, .. }: &Loaded) -> String {
    let mut text = format!("{OPENING}{LATEX_PREAMBLE}\n\\begin{{document}}\n\\sloppy\n\n");
    text += &format!("\\section*{{{}}}\n\n{}\n", latex_text(&discovery.title), introduction(discovery));
    text.extend(definition(discovery));
    if let Some(PartialTheorem { positions, variables, formula, .. }) = PartialTheorem::of(run) {
        let claim = exactly_when(formula, &variables);
        text +=
            &format!("\n\\begin{{theorem}}\nAmong {positions}{}, {claim}\\end{{theorem}}\n", in_the_game(discovery));
    }
    text.extend(discovery.groups().iter().map(|group| statement(discovery, group)));
    if !discovery.proof.reductions.is_empty() {
        let lines = discovery.proof.reductions.iter().map(|each| reduction(each, &discovery.proof)).join("");
        let claim = format!("Each of these replacements keeps the outcome{}.", in_the_game(discovery));
        text += &format!("\n\\begin{{theorem}}\n{claim}\n{lines}\\end{{theorem}}\n");
    }
    text.extend(StrategyCases::of(run).as_ref().map(strategy));
    text + "\n\\end{document}\n"
}

fn strategy(strategy: &StrategyCases) -> String {
    let names = strategy.names.iter().map(|name| latex_name(name)).collect_vec();
    let sum = |value: &Linear| value.write(&names, "\\,");
    let mut lines = String::new();
    for (place, Quotient { dividend, divisor }) in strategy.numbered_quotients() {
        lines += &format!(
            "\\regionline{{0}}{{Let ${} = \\lfloor {} / {divisor} \\rfloor$.}}\n",
            names[place],
            bracketed(sum(dividend))
        );
    }
    for StrategyCase { when, updates } in &strategy.cases {
        let updates =
            updates.iter().map(|(entry, value)| format!("${} \\to {}$", names[*entry], sum(value))).join(",\n");
        lines += &match *when == Formula::constant(true) {
            true => format!("\\regionline{{0}}{{Play {updates} in any case that is left.}}\n"),
            false => format!("\\regionline{{0}}{{Play {updates} when}}\n{}", when.to_latex(&strategy.names)),
        };
    }
    format!("\n\\begin{{theorem}}\n{} in the game of Definition~1.\n{lines}\\end{{theorem}}\n", strategy.guide)
}

/// The rules, to which every statement refers.
fn definition(discovery: &Discovery) -> Option<String> {
    // TeX and `latex_text` both limit the length of a line.
    let prose = |text: &str| {
        text.split(' ')
            .chunks(16)
            .into_iter()
            .map(|mut words| latex_text(&words.join(" ")))
            .join("\n")
            .replace("-\\ensuremath{>}", "$\\to$")
    };
    let (rules, (game, _)) = (words::rules(discovery)?, discovery.subject.as_ref()?);
    let items = rules.items.iter().map(|item| format!("\\regionline{{1}}{{$\\bullet$ {}}}\n", prose(item))).join("");
    let last = if game.convention == Convention::Normal { "loses" } else { "wins" };
    let ending = format!("A player who cannot move {last}. A position is P if the player to move loses.");
    Some(format!("\n\\begin{{definition}}\n{}:\n{items}\\noindent {ending}\n\\end{{definition}}\n", prose(&rules.lead)))
}

fn in_the_game(discovery: &Discovery) -> &'static str {
    if discovery.subject.is_some() { " in the game of Definition~1" } else { "" }
}

fn exactly_when(formula: &Formula, variables: &[String]) -> String {
    match formula.nodes() {
        [Node::Constant(is_p)] => format!("every position is {}.\n", if *is_p { 'P' } else { 'N' }),
        _ => format!("a position is P exactly when\n{}", formula.to_latex(variables)),
    }
}

fn introduction(discovery: &Discovery) -> String {
    let mut sentences = vec![format!("These are the P-positions of {}.", latex_text(&super::subject(discovery)))];
    sentences.extend(discovery.subject.as_ref().map(|(game, _)| match &game.kind {
        Kind::Heap(_) => "The number of heaps of size $k$ is $n_k$.".to_owned(),
        Kind::Vector { .. } => "The size of heap $k$ is $x_k$.".to_owned(),
        Kind::Written(_) => meaning_of_variables(game).to_owned(),
        Kind::Graph(_) => "The token is on vertex $\\mathit{at}$, and $w_k$ is the weight of edge $k$.".to_owned(),
    }));
    sentences.extend(super::classes(discovery));
    if discovery.findings.iter().any(|finding| finding.scope != discovery.split.whole()) {
        let split = discovery.variables.iter().zip(&discovery.split.moduli).filter(|&(_, &modulus)| modulus > 1);
        let residues = split.map(|(name, modulus)| format!("${} \\bmod {modulus}$", latex_name(name))).join(",\n");
        sentences.push(format!("The digits that name a subfamily are {residues}, with \\texttt{{*}} for any value."));
    }
    sentences.join("\n")
}

fn statement(discovery: &Discovery, group: &Group) -> String {
    let bits = |scope| format!("\\texttt{{{}}}", discovery.split.show_bits(scope));
    let place = match &super::scopes(group)[..] {
        [scope] if *scope == discovery.split.whole() => "In the whole family".to_owned(),
        [scope] => format!("In the subfamily {}", bits(scope)),
        scopes => format!("In the subfamilies {}", scopes.iter().map(bits).join(",\n")),
    };
    let listed = discovery
        .subject
        .as_ref()
        .filter(|(game, family)| discovery.periodic.is_none() && game.default_family().as_ref() != Some(family));
    let family = listed.map_or(String::new(), |(_, family)| format!(" on {family}"));
    let (environment, note) = match group.status {
        Status::Proved => ("theorem", String::new()),
        Status::Conjectured => {
            let tests = group.findings.iter().filter_map(|finding| finding.evidence.tested_on.as_deref()).unique();
            let note = |data| format!("[tested on {}]", latex_text(data));
            ("conjecture", tests.exactly_one().map(note).unwrap_or_default())
        }
        Status::Unstable => ("observation", "[matches its data, but has passed no test on more]".to_owned()),
        Status::Failed | Status::Pending => ("problem", String::new()),
    };
    let claim = match group.formula.filter(|_| group.status >= Status::Unstable) {
        None => "no description is known.\n".to_owned(),
        Some(formula) => exactly_when(formula, &discovery.variables),
    };
    format!(
        "\n\\begin{{{environment}}}{note}\n{place}{family}{}, {claim}\\end{{{environment}}}\n",
        in_the_game(discovery)
    )
}

fn reduction(reduction: &Reduction, proof: &ProofProgress) -> String {
    let position = |heaps: &[u32]| {
        let power =
            |text: &str| text.split_once('^').map_or(text.to_owned(), |(size, count)| format!("{size}^{{{count}}}"));
        words::heaps(heaps).split('.').map(power).join(".")
    };
    let (from, to) = (position(&reduction.from), position(&reduction.to));
    format!("\\regionline{{1}}{{${from} \\to {to}$ beside any {}}}\n", proof.beside(reduction).heaps_in_words())
}
