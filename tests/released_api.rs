//! A program that uses the whole public API of version 0.1.0. It must keep compiling and passing as it stands.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use nimstrata::{
    Bound, Budget, Claim, Convention, Counterexample, Decision, Description, Discover, Ending, Event, Family, Game,
    InputError, Move, Outcome, Rules, Run, RunError, Status, Stop, Table, TableError,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

type Done = Result<(), Box<dyn Error>>;

/// Compiles only if each of the types has all of the traits.
macro_rules! have {
    ($($type:ty),+ => $($traits:tt)+) => {
        const _: () = {
            const fn has<T: Debug + Send + Sync + Unpin + 'static + $($traits)+>() {}
            $(has::<$type>();)+
        };
    };
}

have!(Budget, Claim, Counterexample, Decision, Description<'static>, Discover, Ending, Event, Family, Game, InputError,
    Move, Run, Table, TableError, Bound, Convention, Outcome, Status, Stop => Clone + UnwindSafe + RefUnwindSafe);
have!(Counterexample, Decision, Ending, Event, Family, Game, InputError, Move, Stop, Table, TableError => Eq);
have!(Bound, Convention, Description<'static>, Ending, Outcome, Status, Stop => Copy);
have!(Bound, Family, Move, Outcome, Status => Hash + Ord);
have!(Bound, Convention, Outcome, Status, Stop => Serialize + DeserializeOwned);
have!(Bound, Convention, Counterexample, Family, Outcome, Status => Display);
have!(InputError, RunError, Stop, TableError => Error);
have!(RunError, TableError => From<InputError> + From<Stop>);
have!(RunError => From<TableError>);
have!(Convention => Eq + Hash + FromStr<Err = InputError>);
have!(Budget => Default);

const _: fn() -> ExitCode = nimstrata::command_line;

/// Grundy's game: split a heap into two of different sizes.
struct Grundy;

impl Rules for Grundy {
    fn largest_heap(&self) -> u32 {
        6
    }

    fn options(&self, heap: u32) -> Vec<Vec<u32>> {
        (1..heap.div_ceil(2)).map(|smaller| vec![smaller, heap - smaller]).collect()
    }
}

fn beans(family: &str) -> Result<(Game, Family), InputError> {
    let game = Game::parse("beans", None)?;
    let family = game.parse_family(family)?;
    Ok((game, family))
}

#[test]
fn games_families_and_positions() -> Done {
    let (game, family) = beans("6,2")?;
    let (name, convention): (&str, Convention) = (game.name(), game.convention());
    assert_eq!((name, convention), ("beans", Convention::Misere));
    let members: &[u32] = family.members();
    assert_eq!((members, family.to_string().as_str()), (&[2, 6][..], "2.6"));
    let variables: Vec<String> = game.variables(&family);
    assert_eq!(variables, ["n2", "n6"]);
    assert_eq!(game.default_family(), None::<Family>);
    assert_eq!(game.parse_position("2 6 2")?, (family.clone(), vec![2_u64, 1]));
    assert_eq!(game.show_position(&family, &[2_u64, 1]), String::from("2^2.6"));

    let graph = Game::parse("graph:C3", Some(Convention::Misere))?;
    assert_eq!(graph.variables(&graph.default_family().unwrap()), ["at", "w1", "w2", "w3"]);
    assert_eq!(graph.parse_position("3,1,4 at 2")?.1, [2, 3, 1, 4]);
    let saved: String = graph.to_toml();
    assert_eq!(Game::from_toml(&saved)?, graph);
    Ok(())
}

#[test]
fn games_of_ones_own() -> Done {
    let budget = Budget::default();
    let rules: &dyn Rules = &Grundy;
    assert_eq!((rules.largest_heap(), rules.options(4)), (6, vec![vec![1, 3]]));
    let game = Game::from_rules("grundy", &Grundy, Convention::Misere)?;
    let table = Table::build(&game, &game.parse_family("1..3")?, Bound::Size(9), &budget)?;
    assert_eq!(table.outcome(&[0, 0, 1]), Some(Outcome::P));

    let moves = vec![Move::AnyFrom(vec![0_usize]), Move::Multiple(vec![0_i64, 1]), Move::Subtract(vec![1_i64, 1])];
    let game = Game::from_moves("mine", 2_usize, moves, Convention::Normal)?;
    let table = Table::build(&game, &game.default_family().unwrap(), Bound::Size(9), &budget)?;
    assert_eq!([table.outcome(&[1, 1]), table.outcome(&[1, 2])], [Some(Outcome::N), Some(Outcome::P)]);
    let edge = Move::Edge { from: 0_usize, to: 1_usize, weight: 1_usize };
    assert!(Game::from_moves("mine", 2, vec![edge], Convention::Normal).is_err());
    Ok(())
}

#[test]
fn tables() -> Done {
    let (game, family) = beans("1..2")?;
    let table: Result<Table, TableError> = Table::build(&game, &family, Bound::Size(20_u64), &Budget::unlimited());
    let table = table?;
    assert_eq!((table.family(), table.bound(), table.is_exact()), (&family, Bound::Size(20), false));
    assert_eq!([table.outcome(&[0_u64, 2]), table.outcome(&[0, 11])], [Some(Outcome::P), None]);
    let twos: Option<Table> = table.restrict(&game.parse_family("2")?);
    assert_eq!(twos.unwrap().outcome(&[3]), Some(Outcome::N));
    assert!(Table::build(&game, &family, Bound::Depth(50_u64), &Budget::unlimited())?.is_exact());
    assert_eq!((Bound::Depth(3).limit(), Bound::LARGEST), (3_u64, 10_000_u64));
    Ok(())
}

#[test]
fn budgets_and_errors() -> Done {
    let (game, family) = beans("1..40")?;
    let all = Budget::unlimited();
    for (budget, stop) in [
        (all.with_time(Duration::ZERO), Stop::Time),
        (all.with_memory(1_u64), Stop::Memory),
        (all.with_interrupt(Arc::new(AtomicBool::new(true))), Stop::Interrupt),
    ] {
        assert_eq!(Table::build(&game, &family, Bound::Size(500), &budget), Err(TableError::Stopped(stop)));
        let checked = Claim::new(&game, &family, "n1 odd")?.check(500, &budget);
        assert!(matches!(checked, Err(RunError::Stopped(why)) if why == stop));
    }
    let past = Table::build(&game, &family, Bound::Size(Bound::LARGEST + 1), &all);
    assert!(matches!(past, Err(TableError::Input(InputError { .. }))));

    let error: InputError = "sideways".parse::<Convention>().unwrap_err();
    let (file, help): (Option<&str>, Option<&str>) = (error.file(), error.help());
    assert_eq!((file, help), (None, Some("use misere or normal")));
    assert!(matches!(Run::open(tempfile::tempdir()?.path(), &all), Err(RunError::Input(InputError { .. }))));
    let (action, path): (&'static str, _) = ("write", PathBuf::from("here"));
    let disk = RunError::Disk { action, path, source: std::io::Error::other("full") };
    assert_eq!((disk.to_string().as_str(), disk.source().is_some()), ("cannot write here: full", true));
    Ok(())
}

#[test]
fn runs() -> Done {
    let (scratch, budget) = (tempfile::tempdir()?, Budget::unlimited());
    let (game, family) = beans("1..2")?;
    let (first, events) = (scratch.path().join("first"), Mutex::new(Vec::new()));
    let done: Result<(Run, Ending), RunError> =
        Discover::new(&game, &family, &first).run_with_progress(&budget, |event| events.lock().unwrap().push(event));
    assert_eq!(done?.1, Ending::Settled);
    assert!(events.into_inner()?.iter().any(|event| matches!(event, Event::Phase(_))));

    let run = Run::open(&first, &budget)?;
    let variables: &[String] = run.variables();
    assert_eq!((run.status(), variables), (Status::Proved, &game.variables(&family)[..]));
    assert_eq!(run.predict(&[0_u64, 1_000_000]), Some((Outcome::P, Status::Proved)));
    let descriptions: Vec<Description<'_>> = run.descriptions().collect();
    let (parity, formula): (String, Option<String>) = (descriptions[0].parity(), descriptions[0].formula());
    assert_eq!((descriptions.len(), descriptions[0].status()), (1, Status::Proved));
    assert_eq!(Claim::new(&game, &family, &formula.unwrap())?.within(&parity)?.prove(&budget)?, Decision::Proved);
    let page: PathBuf = run.write_reports(&budget)?;
    assert!(page.ends_with("report.html") && Path::is_file(&page));

    let wider = Discover::new(&game, &game.parse_family("1..3")?, scratch.path().join("wider")).building_on(first);
    assert_eq!(wider.run(&budget)?.0.status(), Status::Proved);
    let fitted = Discover::new(&game, &family, scratch.path().join("fitted")).max_size(40_u64).without_proof();
    assert_eq!(fitted.run(&budget)?.0.status(), Status::Conjectured);
    Ok(())
}

#[test]
fn claims() -> Done {
    let ((game, family), budget) = (beans("1..2")?, Budget::unlimited());
    let claim: Result<Claim, InputError> = Claim::new(&game, &family, "n2 >= 4")?.within("00");
    let claim = claim?;
    let wrong: Counterexample = claim.check(20_u64, &budget)?.unwrap();
    assert_eq!((wrong.position(), wrong.outcome(), wrong.to_string()), (&[0_u64, 2][..], Outcome::P, "2^2".into()));
    assert_eq!(claim.prove(&budget)?, Decision::Refuted(wrong));
    assert_ne!(Decision::BreaksInduction(String::new()), Decision::Undecided(String::new()));
    Ok(())
}

#[test]
fn plain_values() -> Done {
    // These three enums are exhaustive, so a new variant would break a program.
    let _ = |(Outcome::P | Outcome::N): Outcome, (Convention::Normal | Convention::Misere): Convention| ();
    let _ = |(Status::Pending | Status::Failed | Status::Unstable | Status::Conjectured | Status::Proved): Status| ();

    let statuses = [Status::Pending, Status::Failed, Status::Unstable, Status::Conjectured, Status::Proved];
    assert!(statuses.is_sorted() && Outcome::P < Outcome::N && Outcome::P.is_p());
    assert_eq!(statuses.map(Status::is_settled), [false, false, false, true, true]);
    assert_eq!([Convention::Normal, "misère".parse()?].map(Convention::terminal), [Outcome::P, Outcome::N]);
    let shown = format!("{} {} {} {}", Outcome::N, Convention::Misere, Status::Proved, Bound::Size(3));
    assert_eq!(shown, "N misère proved size 3");

    let values = (Outcome::P, Convention::Misere, Status::Unstable, Bound::Depth(3), Stop::Work);
    let json = r#"["P","misere","unstable",{"depth":3},"work"]"#;
    assert_eq!(serde_json::to_string(&values)?, json);
    assert_eq!(values, serde_json::from_str(json)?);

    assert_ne!(Ending::Unsettled, Ending::Stopped(Stop::Time));
    assert_ne!(Event::Note(String::new()), Event::Warning(String::new()));
    assert_ne!(Event::Phase(String::new()), Event::Count { done: 1_u64, total: 2_u64 });
    Ok(())
}
