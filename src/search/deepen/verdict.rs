//! Whether a description that matches its data has earned the status conjectured.

use itertools::Itertools;
use nimstrata_core::formula::{Atom, Formula, Test};
use nimstrata_fit::Points;
use nimstrata_notation::formula::ShowAtom;

use crate::model::Status;

/// The fewest held-out points that make a test.
const LEAST_HELD_OUT: usize = 4;

/// Why a held-out shell that was predicted proves too little.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("It matches the data, but there are too few points for a test.")]
    FewPoints,
    #[error("It matches the data, but {0} takes too few values there for a test.")]
    FewValues(String),
    #[error("It matches the data, but all held-out points lie on one side of {0}.")]
    OneSided(String),
}

/// A description, and the held-out points that it got right.
pub struct Trial<'a> {
    pub formula: &'a Formula,
    pub variables: &'a [String],
    /// All the data, and the part of it that the description never saw.
    pub all: &'a Points,
    pub shell: &'a Points,
    /// The variables that could take any value, and so must have been seen to take several.
    pub unbounded: &'a [usize],
    /// Whether no entry can be negative.
    pub natural: bool,
}

impl Trial<'_> {
    /// The status, and the sentence that explains it.
    pub fn verdict(&self) -> (Status, String) {
        let label = |points: &Points| (0..points.len()).map(|index| points.is_p(index)).all_equal_value().ok();
        let name = |is_p| if is_p { "P" } else { "N" };
        let sentence = match (self.doubt(), label(self.all), label(self.shell)) {
            (Some(doubt), ..) => return (Status::Unstable, doubt.to_string()),
            (None, Some(is_p), _) => {
                format!("It predicted the held-out data; every point of the data is {}.", name(is_p))
            }
            (None, None, Some(is_p)) => format!("It predicted the held-out data, where every point is {}.", name(is_p)),
            (None, None, None) => "It predicted the held-out data.".to_owned(),
        };
        (Status::Conjectured, sentence)
    }

    fn doubt(&self) -> Option<Doubt> {
        if self.shell.len() < LEAST_HELD_OUT || self.all.len() < 3 * (LEAST_HELD_OUT + self.formula.atoms().count()) {
            return Some(Doubt::FewPoints);
        }
        let values = |variable: usize| (0..self.all.len()).map(move |index| self.all.point(index)[variable]).dedup();
        if let Some(&variable) = self.unbounded.iter().find(|&&variable| values(variable).unique().nth(2).is_none()) {
            return Some(Doubt::FewValues(self.variables[variable].clone()));
        }
        let is_tested = |atom: &Atom, side| {
            self.shell.reaches(atom, side) || self.is_finite(atom, side) && self.all.reaches(atom, side)
        };
        let one_sided = self.formula.atoms().find(|atom| !is_tested(atom, true) || !is_tested(atom, false))?;
        Some(Doubt::OneSided(one_sided.show(self.variables)))
    }

    /// Whether one side of `atom` is a corner with finitely many points, such as the empty position. No outer shell
    /// can reach it, and one that surrounds it has shown where it ends.
    fn is_finite(&self, atom: &Atom, side: bool) -> bool {
        let is_low = match atom.test {
            Test::AtLeast(_) => !side,
            Test::AtMost(_) | Test::Equals(_) => side,
            Test::Congruent { .. } => false,
        };
        let grows = atom.form.terms().iter().all(|term| term.1 > 0)
            && self.unbounded.iter().all(|&variable| atom.form.coefficient(variable) > 0);
        self.natural && is_low && grows
    }
}
