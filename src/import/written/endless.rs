//! Refuses rules under which play may not end, and shows how if it can.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::{Builder, Formula, Linear, Test};
use nimstrata_core::game::{Rule, VectorRules};
use nimstrata_table::VectorMoves;

use super::{Draft, allowance, example, legality, show_point, small_positions};

/// The search for a cycle follows no line of play further than this, and looks at so many options in all.
const LONGEST_LINE: usize = 200;
const MOST_OPTIONS: usize = 300_000;
/// The most positions of a line of play that a message lists.
const MOST_SHOWN: usize = 8;

/// Accepts the `rules` of `draft`, whose compiled form is `moves`, only if a ranking shows that play always ends.
pub fn refuse(draft: &Draft, rules: &VectorRules, moves: &VectorMoves) -> Result<(), InputError> {
    if let Ok(Some(_)) = nimstrata_prove::ranking(rules, &allowance()) {
        return Ok(());
    }
    let names = &draft.rules.variables;
    let mut starts = Vec::new();
    for (index, rule) in rules.moves.iter().enumerate() {
        let Some([idle, legal]) = idle_and_legal(rule, &draft.rules.domain) else { continue };
        let [idle, legal] = [idle, legal].map(|formula| example(&formula, names.len() + rule.parameters));
        if let Ok(Some(point)) = idle {
            let names = [&names[..], &draft.rules.moves[index].choose].concat();
            let error = InputError::new(format!(
                "play may not end: this move changes nothing at {}",
                show_point(&names, &point)
            ));
            return Err(draft
                .locate(index, error)
                .with_help("every move must change the position; a parameter may be 0 unless the guard forbids it"));
        }
        starts.extend(legal.ok().flatten().map(|point| point[..names.len()].to_vec()));
    }
    let show = |line: &[Vec<u64>]| {
        let shown = line.iter().take(MOST_SHOWN).map(|position| format!("({})", position.iter().join(", ")));
        format!(
            "({}) can go {}",
            names.join(", "),
            shown.chain(line.get(MOST_SHOWN).map(|_| "…".to_owned())).join(" -> ")
        )
    };
    let help = "nimstrata needs a ranking that every move lowers: see \"Play must end\" in docs/rule-language.md";
    Err(match search(moves, small_positions(&draft.rules).chain(starts), &allowance()) {
        Some(Line::Cycle(line)) => {
            InputError::new(format!("play may not end: there is a cycle, in which {}", show(&line)))
        }
        Some(Line::Long(line)) => InputError::new(format!(
            "play may not end: no ranking was found, and {} for {LONGEST_LINE} moves or more",
            show(&line)
        ))
        .with_help(help),
        None => InputError::new(
            "play may not end: no ranking was found that every move lowers, though no cycle was found either",
        )
        .with_help(help),
    })
}

/// The conditions that `rule` is legal in `domain` and changes nothing, and that it is legal there.
fn idle_and_legal(rule: &Rule, domain: &Formula) -> Option<[Formula; 2]> {
    let mut builder = Builder::default();
    let legal = [builder.import(domain), legality(rule, &mut builder)?];
    let mut idle = legal.to_vec();
    for (&entry, update) in &rule.updates {
        idle.push(builder.compare(&Linear::variable(entry).plus_times(-1, update), Test::Equals(0))?);
    }
    Some([builder.and(idle), builder.and(legal)].map(|root| builder.finish(root)))
}

enum Line {
    /// It ends where it starts.
    Cycle(Vec<Vec<u64>>),
    /// It was not followed to its end.
    Long(Vec<Vec<u64>>),
}

/// A cycle that is reached from one of `starts`, or else a long line of play.
fn search(moves: &VectorMoves, starts: impl Iterator<Item = Vec<u64>>, budget: &Budget) -> Option<Line> {
    // Whether each position that was seen is on the present line.
    let mut seen: HashMap<Vec<u64>, bool> = HashMap::new();
    let (mut line, mut long): (Vec<Vec<u64>>, _) = (Vec::new(), None);
    let mut pending: Vec<Box<dyn Iterator<Item = Vec<u64>>>> = vec![Box::new(starts)];
    for _ in 0..MOST_OPTIONS {
        let Some(options) = pending.last_mut() else { break };
        let Some(option) = options.next() else {
            pending.pop();
            seen.extend(line.pop().map(|finished| (finished, false)));
            continue;
        };
        match seen.get(&option) {
            Some(true) => {
                let cycle = line.into_iter().skip_while(|position| *position != option).collect_vec();
                return Some(Line::Cycle([cycle, vec![option]].concat()));
            }
            Some(false) => {}
            None if line.len() == LONGEST_LINE => long = long.or_else(|| Some(Line::Long(line.clone()))),
            None => {
                pending.push(Box::new(moves.options(option.clone(), budget).map_while(Result::ok)));
                seen.insert(option.clone(), true);
                line.push(option);
            }
        }
    }
    long
}
