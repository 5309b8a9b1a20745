//! A run's regions as JSON, each both as text and as a list of nodes. See docs/exports.md.

use std::collections::BTreeMap;

use nimstrata_check::Quotient;
use nimstrata_core::game::{Convention, Periodic};
use nimstrata_notation::formula::{JsonNode, ShowFormula, ShowLinear, ToJson};
use nimstrata_notation::game::SplitText;
use serde::Serialize;
use serde_json::{Value, json};

use crate::import::GameFile;
use crate::model::{Discovery, Group, Loaded, Reduction, Status};
use crate::report::partial::PartialTheorem;
use crate::report::strategy::{StrategyCase, StrategyCases};

#[derive(Serialize)]
struct Export<'a> {
    format: &'static str,
    version: u32,
    title: &'a str,
    game: Option<&'a str>,
    convention: Option<Convention>,
    rules: Option<String>,
    family: Option<&'a [u32]>,
    periodic: Option<Periodic>,
    variables: &'a [String],
    moduli: &'a [u8],
    partial_theorem: Option<Theorem<'a>>,
    regions: Vec<Region<'a>>,
    reductions: Vec<Replacement<'a>>,
    strategy: Option<Strategy>,
}

#[derive(Serialize)]
struct Replacement<'a> {
    #[serde(flatten)]
    reduction: &'a Reduction,
    beside: Vec<u32>,
}

#[derive(Serialize)]
struct Theorem<'a> {
    family: &'a [u32],
    variables: Vec<String>,
    formula: String,
    nodes: Vec<JsonNode>,
}

#[derive(Serialize)]
struct Strategy {
    variables: Vec<String>,
    quotients: Vec<Value>,
    cases: Vec<Case>,
}

#[derive(Serialize)]
struct Case {
    when: String,
    nodes: Vec<JsonNode>,
    set: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Region<'a> {
    status: Status,
    subfamilies: Vec<Subfamily<'a>>,
    formula: Option<String>,
    nodes: Option<Vec<JsonNode>>,
}

#[derive(Serialize)]
struct Subfamily<'a> {
    parity: String,
    fitted_on: Option<&'a str>,
    tested_on: Option<&'a str>,
}

/// The whole run as one JSON object.
pub fn json(run @ Loaded { discovery, .. }: &Loaded) -> String {
    let subject = discovery.subject.as_ref();
    let export = Export {
        format: "nimstrata regions",
        version: 1,
        title: &discovery.title,
        game: subject.map(|(game, _)| game.name()),
        convention: subject.map(|(game, _)| game.convention()),
        rules: subject.map(|(game, _)| game.to_toml()),
        family: subject.map(|(_, family)| family.members()),
        periodic: discovery.periodic,
        variables: &discovery.variables,
        moduli: &discovery.split.moduli,
        partial_theorem: PartialTheorem::of(run).map(|PartialTheorem { family, variables, formula, .. }| Theorem {
            family: family.members(),
            formula: formula.show(&variables),
            nodes: formula.to_json(variables.len()),
            variables,
        }),
        strategy: StrategyCases::of(run).as_ref().map(strategy),
        regions: discovery.groups().iter().map(|group| region(discovery, group)).collect(),
        reductions: (discovery.proof.reductions.iter())
            .map(|reduction| Replacement { reduction, beside: discovery.proof.beside(reduction).members().to_vec() })
            .collect(),
    };
    serde_json::to_string(&export).expect("plain data always serialises")
}

fn region<'a>(discovery: &Discovery, group: &Group<'a>) -> Region<'a> {
    let subfamilies = group.findings.iter().map(|finding| Subfamily {
        parity: discovery.split.show_bits(&finding.scope),
        fitted_on: finding.evidence.fitted_on.as_deref(),
        tested_on: finding.evidence.tested_on.as_deref(),
    });
    Region {
        status: group.status,
        subfamilies: subfamilies.collect(),
        formula: group.formula.map(|formula| formula.show(&discovery.variables)),
        nodes: group.formula.map(|formula| formula.to_json(discovery.variables.len())),
    }
}

fn strategy(strategy: &StrategyCases) -> Strategy {
    let (names, variables) = (&strategy.names, strategy.variables());
    let quotient = |(place, Quotient { dividend, divisor }): (usize, &Quotient)| json!({ "name": names[place], "dividend": dividend.show(names), "divisor": divisor });
    let case = |StrategyCase { when, updates }: &StrategyCase| Case {
        when: when.show(variables),
        nodes: when.to_json(variables.len()),
        set: updates.iter().map(|(entry, value)| (names[*entry].clone(), value.show(names))).collect(),
    };
    let quotients = strategy.numbered_quotients().map(quotient).collect();
    Strategy { variables: variables.to_vec(), quotients, cases: strategy.cases.iter().map(case).collect() }
}
