//! Seeded random games, and a plain search that tries every value of every parameter.

use dashu_int::IBig;
use fastrand::Rng;
use foldhash::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{
    Convention, Family, Game, Graph, Kind, Move, Outcome, Rules, VectorRules, WrittenMove, WrittenRules, p_if,
};
use nimstrata_notation::formula::{ParseFormula, parse_cases};

/// No parameter of a random game exceeds the largest entry of the position by more than this.
const SLACK: u64 = 3;

pub struct PlainSearch {
    pub rules: VectorRules,
    terminal: Outcome,
    known: HashMap<Vec<u64>, (Outcome, u64)>,
}

impl PlainSearch {
    pub fn new(game: &Game, closed: &Family) -> Self {
        let Rules::Vector(rules) = game.rules(closed) else { panic!("{game:?} is a heap game") };
        Self { rules, terminal: game.convention.terminal(), known: HashMap::default() }
    }

    pub fn is_position(&self, vector: &[u64]) -> bool {
        self.rules.domain.as_ref().is_none_or(|domain| domain.holds(vector))
    }

    /// The different options, in order.
    pub fn options(&self, position: &[u64]) -> Vec<Vec<u64>> {
        let most = position.iter().max().unwrap() + SLACK;
        let mut options = Vec::new();
        for rule in self.rules.moves.iter().filter(|rule| rule.place.is_none_or(|place| place as u64 == position[0])) {
            for amounts in (0..rule.parameters).map(|_| 0..=most).multi_cartesian_product() {
                let point = [position, &amounts].concat();
                let big = point.iter().map(|&value| IBig::from(value)).collect_vec();
                if rule.bounds.iter().all(|bound| bound.value(&big) >= IBig::ZERO)
                    && rule.condition.iter().all(|condition| condition.holds(&point))
                {
                    let entry = |index| {
                        rule.updates
                            .get(&index)
                            .map_or(position[index], |update| update.value(&big).try_into().unwrap())
                    };
                    options.push((0..position.len()).map(entry).collect());
                }
            }
        }
        options.into_iter().sorted().dedup().collect()
    }

    /// The outcome, and the Grundy value in normal play.
    pub fn solve(&mut self, position: &[u64]) -> (Outcome, u64) {
        if !self.known.contains_key(position) {
            let options = self.options(position).iter().map(|option| self.solve(option)).collect_vec();
            let outcome =
                if options.is_empty() { self.terminal } else { p_if(options.iter().all(|option| !option.0.is_p())) };
            let value = (0..).find(|&value| options.iter().all(|option| option.1 != value)).unwrap();
            self.known.insert(position.to_vec(), (outcome, value));
        }
        self.known[position]
    }
}

/// A small vector or graph game, and the family of all its variables.
pub fn random_game(seed: u64) -> (Game, Family) {
    let mut random = fastrand::Rng::with_seed(seed);
    let convention = if random.bool() { Convention::Normal } else { Convention::Misere };
    let members = random.usize(1..=4);
    let kind = if seed.is_multiple_of(3) {
        let mut edges = (0..4).array_combinations().map(|[a, b]| (a, b)).collect_vec();
        random.shuffle(&mut edges);
        Kind::Graph(Graph { vertices: 4, edges: edges[..members].to_vec() })
    } else {
        let least = if seed % 3 == 1 { 0 } else { -2 };
        let mut moves = Vec::new();
        while moves.len() < 1 + seed as usize % 4 {
            let vector = (0..members).map(|_| random.i64(least..=2)).collect_vec();
            if vector.iter().zip([1, 2, 1, 3]).map(|(entry, weight)| entry * weight).sum::<i64>() > 0 {
                moves.push(match random.u8(..3) {
                    0 => Move::Subtract(vector),
                    1 => Move::Multiple(vector),
                    _ => Move::AnyFrom(vector.iter().positions(|&entry| entry > 0).collect()),
                });
            }
        }
        Kind::Vector { heaps: members, moves }
    };
    (Game { name: format!("seed {seed}"), convention, kind }, Family::new(1..=members as u32))
}

/// A game on `a`, `b` and `c`, or the first of them, whose moves are a guard and the new entries over `k` and `l`.
pub fn written_game(
    domain: &str,
    terminal: &str,
    moves: &[(String, Vec<String>)],
    convention: Convention,
) -> (Game, Family) {
    let variables = ["a", "b", "c"].map(String::from)[..moves[0].1.len()].to_vec();
    let written = |(when, set): &(String, Vec<String>)| {
        let is_used = |name: &String| set.iter().chain([when]).any(|text| text.contains(name));
        let choose = ["k", "l"].map(String::from).into_iter().filter(is_used).collect_vec();
        let names = [&variables[..], &choose].concat();
        let set = set.iter().map(|text| parse_cases(text, &names).unwrap().remove(0).1).enumerate().collect();
        WrittenMove { when: Formula::parse(when, &names).unwrap(), choose, set }
    };
    let [domain, terminal] = [domain, terminal].map(|text| Formula::parse(text, &variables).unwrap());
    let (moves, family) = (moves.iter().map(written).collect(), Family::new(1..=variables.len() as u32));
    (
        Game::new(
            "written".into(),
            Kind::Written(WrittenRules { variables, domain, terminal, moves }),
            Some(convention),
        ),
        family,
    )
}

/// Rules with equations, congruences, disjunctions and a domain, whose moves may raise and swap entries.
pub fn random_written_game(seed: u64) -> (Game, Family) {
    let random = &mut Rng::with_seed(seed);
    let variables = &["a", "b", "c"][..random.usize(1..=3)];
    let mut moves = Vec::new();
    for _ in 0..random.usize(1..=3) {
        let chosen = &["k", "l"][..random.usize(..=2)];
        let names = [variables, chosen, chosen].concat();
        let set = variables.iter().map(|old| {
            let [amount, other] = [if chosen.is_empty() { &["1", "2"] } else { chosen }, variables]
                .map(|all| *random.choice(all).unwrap());
            let values = [
                old.to_string(),
                format!("{old} - {amount}"),
                format!("{old} - {amount}"),
                format!("{old} - 2 * {amount} + 1"),
                format!("{old} + {amount}"),
                amount.to_owned(),
                other.to_owned(),
            ];
            random.choice(values).unwrap()
        });
        let set = set.collect_vec();
        let descends = match seed % 2 {
            0 => format!("{} < {}", set.join(" + "), variables.join(" + ")),
            _ => set
                .iter()
                .zip(variables)
                .rfold("false".to_owned(), |later, (new, old)| format!("{new} < {old} or {new} = {old} and ({later})")),
        };
        let most = if seed.is_multiple_of(2) { *random.choice(variables).unwrap() } else { "0" };
        let bounds = chosen.iter().map(|name| format!("{name} <= {most} + {SLACK} and ")).join("");
        moves.push((format!("{bounds}({descends}) and ({})", random_condition(random, &names, 2)), set));
    }
    let [domain, terminal] = ["true", "false"]
        .map(|usual| if random.bool() { usual.to_owned() } else { random_condition(random, variables, 1) });
    written_game(&domain, &terminal, &moves, if random.bool() { Convention::Normal } else { Convention::Misere })
}

fn random_condition(random: &mut Rng, names: &[&str], depth: u32) -> String {
    if depth > 0 && random.bool() {
        let [first, second, third] = [(); 3].map(|()| random_condition(random, names, depth - 1));
        let joined = [
            format!("({first}) or ({second})"),
            format!("({first}) and not ({second})"),
            format!("if {first} then ({second}) else ({third})"),
        ];
        return random.choice(joined).unwrap();
    }
    let sum = (0..random.usize(1..=3))
        .map(|_| format!("{} {}", random.i8(-3..=3), random.choice(names).unwrap()))
        .join(" + ");
    let (relation, constant, modulus) =
        (random.choice(["=", "!=", "<=", ">", "<"]).unwrap(), random.i8(-2..=5), random.u8(2..=4));
    format!(
        "{sum} {relation} {constant}{}",
        if relation.ends_with('=') && relation != "<=" && random.bool() {
            format!(" mod {modulus}")
        } else {
            String::new()
        }
    )
}
