//! The one definition of `conjectured`: a description has passed a fair test on data that it never saw.

use itertools::Itertools;
use nimstrata_core::formula::{Atom, Formula, Test};
use nimstrata_fit::Points;
use nimstrata_notation::formula::ShowAtom;

use super::Status;

/// The fewest held-out points that make a test.
const LEAST_HELD_OUT: usize = 4;

/// A description, and the points that it is tested on.
pub struct HeldOutTest<'a> {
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

impl HeldOutTest<'_> {
    /// The status, and the sentence that explains it.
    pub fn verdict(&self) -> (Status, String) {
        if !self.all.misses(self.formula).is_empty() {
            return (Status::Failed, "The held-out data refutes it.".to_owned());
        }
        let label = |points: &Points| (0..points.len()).map(|index| points.is_p(index)).all_equal_value().ok();
        let name = |is_p| if is_p { "P" } else { "N" };
        let sentence = match (self.doubt(), label(self.all), label(self.shell)) {
            (Some(doubt), ..) => return (Status::Unstable, format!("It matches the data, but {doubt}.")),
            (None, Some(is_p), _) => {
                format!("It predicted the held-out data; every point of the data is {}.", name(is_p))
            }
            (None, None, Some(is_p)) => format!("It predicted the held-out data, where every point is {}.", name(is_p)),
            (None, None, None) => "It predicted the held-out data.".to_owned(),
        };
        (Status::Conjectured, sentence)
    }

    /// Why predicting the shell proves too little, if it does.
    fn doubt(&self) -> Option<String> {
        if self.shell.len() < LEAST_HELD_OUT || self.all.len() < 3 * (LEAST_HELD_OUT + self.formula.atoms().count()) {
            return Some("there are too few points for a test".to_owned());
        }
        let values = |variable: usize| (0..self.all.len()).map(move |index| self.all.point(index)[variable]).dedup();
        if let Some(&variable) = self.unbounded.iter().find(|&&variable| values(variable).unique().nth(2).is_none()) {
            return Some(format!("{} takes too few values there for a test", self.variables[variable]));
        }
        let is_tested = |atom: &Atom, side| {
            self.shell.reaches(atom, side) || self.is_finite(atom, side) && self.all.reaches(atom, side)
        };
        let one_sided = self.formula.atoms().find(|atom| !is_tested(atom, true) || !is_tested(atom, false))?;
        Some(format!("all held-out points lie on one side of {}", one_sided.show(self.variables)))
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
