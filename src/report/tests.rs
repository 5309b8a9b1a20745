//! What the reports say of made-up findings.

use std::path::Path;

use nimstrata_core::game::{Outcome, Split};
use nimstrata_notation::formula::Tidy;
use nimstrata_notation::game::{PositionText, SplitText};

use super::terminal::{answer, descriptions, slice};
use super::*;
use crate::import::load_game;
use crate::model::{Evidence, Finding, Miss, ProofProgress, Reduction, Status};

/// A run on beans 2.6.10 with these findings: bits, status and description.
fn discovery(findings: &[(&str, Status, &str)]) -> Discovery {
    let game = load_game("beans", None).unwrap().game;
    let family = game.parse_family("2.6.10").unwrap();
    let split = Split { moduli: vec![2; 3] };
    let finding = |&(bits, status, formula): &(&str, Status, &str)| Finding {
        scope: split.parse_bits(bits).unwrap(),
        status,
        formula: game.parse_formula(&family, formula).ok().map(|formula| formula.tidy()),
        evidence: Evidence::default(),
    };
    Discovery {
        findings: findings.iter().map(finding).collect(),
        variables: game.variables(&family),
        subject: Some((game, family)),
        periodic: None,
        title: "beans".to_owned(),
        split,
        proof: ProofProgress::default(),
    }
}

fn loaded(discovery: &Discovery) -> Loaded {
    Loaded { discovery: discovery.clone(), theorem: None, stops_short: false, edits: Vec::new(), strategy: None }
}

fn pages(discovery: &Discovery, folder: &str) -> [String; 2] {
    super::pages(Path::new(folder), &loaded(discovery), &Tables::in_memory(), &Budget::unlimited())
}

fn assert_says(page: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(page.contains(phrase), "no {phrase:?} in\n{page}");
    }
}

#[test]
fn a_shape_is_shown_once_with_its_constants_and_shared_forms_are_named() {
    let discovery = discovery(&[
        ("000", Status::Conjectured, "n2 + n6 - n10 >= 4 and n6 <= 2 and n10 >= 1"),
        ("001", Status::Conjectured, "n10 >= 1 and n6 <= 6 and n2 + n6 - n10 >= -3"),
        ("010", Status::Conjectured, "false"),
        ("011", Status::Conjectured, "false"),
        ("1**", Status::Pending, ""),
    ]);
    let [markdown, html] = pages(&discovery, "run");
    assert_says(
        &markdown,
        &[
            "# beans, misère play",
            "let A = n2 + n6 - n10;",
            "A >= k1 and n10 >= 1 and n6 <= k2",
            "| `000` | conjectured | `4` | `2` |\n| `001` | conjectured | `-3` | `6` |",
            "| `01*` | conjectured | `false` |",
            "4 pending subfamilies",
            "**Proved:** nothing.",
        ],
    );
    assert_eq!(markdown.matches("n2 + n6 - n10").count(), 1);
    assert_says(&html, &["<i>A</i> ≥ <i>k<sub>1</sub></i> <b>and</b> <i>n<sub>10</sub></i> ≥ 1"]);
    assert_says(&answer(&loaded(&discovery)), &["misère", "let A = n2 + n6 - n10;", "01*  conjectured  P when false"]);
    assert_says(&descriptions(&loaded(&discovery)), &["misère", "P when n2 + n6 >= n10 + 4 and n6 <= 2 and n10 >= 1"]);
}

#[test]
fn a_failure_comes_with_its_attempt_misses_reason_and_command() {
    let mut discovery = discovery(&[("0**", Status::Failed, "n2 >= 99"), ("1**", Status::Conjectured, "false")]);
    let misses = vec![Miss { position: vec![2, 0, 0], outcome: Outcome::P }];
    discovery.findings[0].evidence =
        Evidence { misses, stopped: "out of ideas".into(), refits: 3, ..Evidence::default() };
    discovery.proof.heaps = (1..=8).collect();
    discovery.proof.reductions.push(Reduction { from: vec![1, 1], to: vec![], proved_to: 7 });
    let [markdown, html] = pages(&discovery, "-it's here");
    let command = r"nimstrata rerun './-it'\''s here' --parity '0**'";
    assert_says(
        &markdown,
        &["n2 >= 99", "| `2^2` | P |", "Out of ideas.", command, "keeps changing", "| heaps up to 7 | `1^2 -> 0` |"],
    );
    assert_says(&html.replace("</span><span>", ""), &["2<sup>2</sup>", "Out of ideas.", command]);
}

#[test]
fn a_users_words_stay_text() {
    let words = "</script><img src=x onerror=alert(1)> [link](x) *a*\n# b ``` | c";
    let mut discovery = discovery(&[("***", Status::Unstable, "true")]);
    discovery.title = words.to_owned();
    discovery.variables[0] = words.to_owned();
    discovery.findings[0].evidence =
        Evidence { stopped: words.into(), tested_on: Some(words.into()), ..Evidence::default() };
    let [markdown, html] = pages(&discovery, words);
    assert!(!html.contains("<img"));
    assert_eq!(html.matches("</script>").count(), 2);
    assert_says(
        &markdown,
        &[r"# &lt;/script&gt;&lt;img src=x onerror=alert(1)&gt; \[link\](x) \*a\* \# b \`\`\` | c", "````sh\n"],
    );
}

#[test]
fn the_terminal_slice_draws_the_data_and_marks_what_the_description_misses() {
    let discovery = discovery(&[("000", Status::Failed, "n2 + n6 <= 2")]);
    let sample = crate::report::exhibits::sample(
        Path::new("run"),
        &discovery,
        usize::MAX,
        &Tables::in_memory(),
        &Budget::unlimited(),
    );
    let picture = slice(&discovery, &sample.unwrap(), &[0; 3], Some([0, 1]));
    // The empty position is N, and an even number of heaps of 2 is P.
    assert_says(&picture, &["Subfamily 000, n10 = 0", "\n  0 |  x  P  X  X"]);
}

#[test]
fn time_that_findings_share_is_counted_once() {
    let mut discovery = discovery(&[("0**", Status::Conjectured, "false"), ("1**", Status::Conjectured, "false")]);
    for (finding, own) in discovery.findings.iter_mut().zip([2, 3]) {
        finding.evidence.fitted_on = Some("size 9".to_owned());
        finding.evidence.spend("shared tables", std::time::Duration::from_secs(7));
        finding.evidence.spend("fit", std::time::Duration::from_secs(own));
    }
    assert_says(&pages(&discovery, "run")[0], &["Time in all: shared tables 7.0 s, fit 5.0 s."]);
}
