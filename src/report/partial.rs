//! A theorem that stops short of its run's family. It is a result, so every output shows it first.

use nimstrata_check::Theorem;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Family;

use crate::model::Loaded;

/// What the checker accepted, for a reader.
pub struct PartialTheorem<'a> {
    /// Completes the words "Proved for".
    pub positions: String,
    pub family: &'a Family,
    pub variables: Vec<String>,
    pub formula: &'a Formula,
}

impl<'a> PartialTheorem<'a> {
    pub fn of(run: &'a Loaded) -> Option<Self> {
        let theorem = run.theorem.as_deref().filter(|theorem| run.stops_short && theorem.family().largest() > 0)?;
        let variables = theorem.game().variables(theorem.family());
        Some(Self { positions: positions_of(theorem), family: theorem.family(), variables, formula: theorem.formula() })
    }
}

/// The positions that a theorem covers.
pub fn positions_of(theorem: &Theorem) -> String {
    match theorem.periodic() {
        Some(_) => "the positions with heaps of any size".to_owned(),
        None if theorem.game().is_heap_game() => {
            format!("the positions with only {}", theorem.family().heaps_in_words())
        }
        None => format!("the positions of the family {}", theorem.family()),
    }
}

/// What there is to say of all heap sizes, while a run on them has only a theorem on some and nothing else.
///
/// Its subfamilies are those of the theorem's variables, so their number would tell a reader nothing.
pub fn awaited_period(run: &Loaded) -> Option<&'static str> {
    let (theorem, (_, family)) = (run.theorem.as_ref()?, run.discovery.subject.as_ref()?);
    let is_blank = run.discovery.findings.iter().all(|finding| finding.formula.is_none());
    (run.stops_short && theorem.covers(family) && is_blank).then_some("pending, as no period is proved yet")
}
