//! Deepening on real games, and held-out fits of planted tables.

use std::sync::Mutex;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Convention, Move, Outcome};
use nimstrata_fit::Points;
use nimstrata_notation::formula::{Outlined, ParseFormula};
use nimstrata_notation::game::PositionText;
use nimstrata_table::{Bound, Table};

use super::data::Data;
use super::user_table::TableFit;
use super::*;
use crate::import::load_game;
use crate::model::Status;

struct Subject {
    game: Game,
    family: Family,
    split: Split,
    scopes: Vec<Pattern>,
    tables: Tables<'static>,
    budget: Budget,
}

impl Subject {
    fn new(spec: &str, family: &str) -> Self {
        let (game, tables) = (load_game(spec, None).unwrap().game, Tables::in_memory());
        let family = game.default_family().unwrap_or_else(|| game.parse_family(family).unwrap());
        let split = default_split(&game, &family, &tables, &Budget::unlimited()).unwrap();
        Self { scopes: scopes(&game, &split, &split.whole()), game, family, split, tables, budget: Budget::unlimited() }
    }

    fn request(&self) -> Request<'_> {
        let Self { game, family, split, scopes, tables, budget } = self;
        Request { scopes, ..Request::new(game, family, split, tables, budget) }
    }

    fn announced(&self, request: &Request) -> Vec<Finding> {
        let found = Mutex::new(Vec::new());
        let on_finding = |finding: &Finding| {
            found.lock().unwrap().push(finding.clone());
            Ok(())
        };
        describe(request, &on_finding, &|| Ok(())).unwrap();
        found.into_inner().unwrap()
    }

    fn formula(&self, text: &str) -> Formula {
        Formula::parse(text, &self.game.variables(&self.family)).unwrap()
    }
}

/// The last word on each scope, without its times.
fn latest(findings: &[Finding]) -> Vec<Finding> {
    let last = findings.iter().rev().unique_by(|finding| &finding.scope).cloned();
    last.update(|finding| finding.evidence.times.clear()).sorted_by_key(|finding| finding.scope.clone()).collect()
}

#[test]
fn conjectures_hold_on_far_deeper_data() {
    let subject = Subject::new("beans", "1.2.11.12");
    assert_eq!(subject.split.moduli, [2; 4]);
    let table = Table::build(&subject.game, &subject.family, Bound::Depth(60), &Budget::unlimited()).unwrap();
    let findings = latest(&subject.announced(&subject.request()));
    assert_eq!(findings.len(), 16);
    for Finding { scope, status, formula, evidence } in findings {
        let depths = evidence.depths.unwrap();
        assert_eq!(status, Status::Conjectured);
        assert!(4 * depths.checked.limit() >= 5 * depths.fitted.limit());
        let comparison = Data::new(&subject.request(), &table, &scope).compare(&formula.unwrap());
        assert_eq!(comparison.unwrap().misses, []);
    }
}

#[test]
fn threads_shards_and_restarts_change_nothing() {
    let subject = Subject::new("beans", "2.6.10.12");
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let announced = alone.install(|| subject.announced(&subject.request()));
    let whole = latest(&announced);
    assert_eq!(latest(&subject.announced(&subject.request())), whole);
    let shards =
        subject.scopes.chunks(8).flat_map(|scopes| subject.announced(&Request { scopes, ..subject.request() }));
    assert_eq!(latest(&shards.collect_vec()), whole);
    for saved in [5, announced.len() / 2, announced.len() - 1] {
        let earlier = latest(&announced[..saved]);
        let rest = subject.announced(&Request { earlier: &earlier, ..subject.request() });
        assert_eq!(latest(&[earlier, rest].concat()), whole, "resumed after {saved} findings");
    }
}

#[test]
fn too_little_data_is_unstable_and_a_rerun_mends_it() {
    let subject = Subject::new("beans", "2.12");
    let thin = latest(&subject.announced(&Request { max_size: Some(20), ..subject.request() }));
    assert!(thin.iter().all(|finding| finding.status == Status::Unstable), "{thin:?}");
    let mended = latest(&subject.announced(&Request {
        earlier: &thin,
        effort: Effort { reruns: 1, is_timed: false },
        ..subject.request()
    }));
    assert_eq!(mended.iter().map(|finding| finding.status).collect_vec(), [Status::Conjectured; 4]);
}

#[test]
fn a_claim_gets_its_smallest_miss_even_where_positions_are_too_many_to_list() {
    let subject = Subject::new("beans", "1..4");
    let truth = "n1 + n3 even and n2 + n4 even and n2 + n4 >= 2 or n1 + n3 odd and n2 + n4 = 0";
    let request = Request { max_size: Some(300), ..subject.request() };
    let assess = |text: &str| assess(&request, &subject.split.whole(), &subject.formula(text)).unwrap();
    assert_eq!(assess(truth).status, Status::Conjectured);
    let wrong = assess(&format!("({truth}) or n1 = 40 and n2 >= 31 and n3 = 17 and n4 = 20"));
    let smallest = &wrong.evidence.misses[0];
    assert_eq!(
        (wrong.status, &smallest.position[..], smallest.outcome),
        (Status::Failed, &[40, 31, 17, 20][..], Outcome::N)
    );
}

#[test]
fn wythoff_keeps_changing() {
    let subject = Subject::new("wythoff", "");
    let findings = latest(&subject.announced(&subject.request()));
    let singles = findings.iter().filter(|finding| count(&subject.split, &finding.scope) == 1).collect_vec();
    assert_eq!(singles.len(), 4);
    for finding in singles {
        assert!(finding.status < Status::Conjectured);
        assert!(finding.evidence.stopped.contains("keeps changing"), "{}", finding.evidence.stopped);
    }
}

#[test]
fn periods_are_detected() {
    let moves = [[1, 0], [2, 0], [0, 1], [0, 2], [0, 3], [0, 4]].map(|taken| Move::Subtract(taken.to_vec()));
    let game =
        crate::import::own_rules::vector_game("two subtraction games", 2, moves.to_vec(), Convention::Normal).unwrap();
    let split = default_split(&game, &game.default_family().unwrap(), &Tables::in_memory(), &Budget::unlimited());
    assert_eq!(split.unwrap().moduli, [3, 5]);
}

#[test]
fn the_edge_of_an_unbounded_count_is_not_taken_for_a_facet() {
    let subject = Subject::new("beans", "2.6.12");
    let table = Table::build(&subject.game, &subject.family, Bound::Size(400), &Budget::unlimited()).unwrap();
    for Finding { scope, formula, .. } in latest(&subject.announced(&subject.request())) {
        let comparison = Data::new(&subject.request(), &table, &scope).compare(&formula.unwrap());
        assert_eq!(comparison.unwrap().misses, []);
    }
}

fn table_fit(label: impl Fn(&[i64]) -> bool) -> TableFit {
    let mut points = Points::new(3);
    (0..3).map(|_| -10..=10).multi_cartesian_product().for_each(|point| points.push(&point, label(&point)));
    fit_table(&points, &["a", "b", "d"].map(String::from), &[], &Budget::unlimited()).unwrap()
}

#[test]
fn a_table_is_conjectured_only_if_its_outer_rows_were_predicted() {
    let slanted = |point: &[i64]| 3 * point[0] - 5 * point[1] + 2 * point[2] >= 4;
    let found = table_fit(slanted);
    assert_eq!((found.status, found.formula.atom_count()), (Status::Conjectured, 1));
    assert_eq!(found.evidence.fitted_points, 17 * 17 * 17);
    let bent = table_fit(|point| point[1] >= 0 && point[0] < 10);
    assert_eq!((bent.status, bent.missed_rows.len()), (Status::Unstable, 0));
    assert!(table_fit(|_| false).evidence.stopped.contains("every point of the data is N"));
}
