//! Linear forms, and the comparisons and congruences made from them.

use dashu_int::IBig;

/// A sum of integer multiples of variables, which are numbered from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Form {
    /// Sorted by variable, with no zero coefficient.
    terms: Vec<(usize, i64)>,
}

impl Form {
    /// The form whose coefficient of variable `i` is the `i`th item.
    pub fn from_coefficients(coefficients: impl IntoIterator<Item = i64>) -> Self {
        Self { terms: coefficients.into_iter().enumerate().filter(|&(_, coefficient)| coefficient != 0).collect() }
    }

    /// The form with these pairs of a variable and its coefficient. No variable may occur twice.
    pub fn from_terms(terms: impl IntoIterator<Item = (usize, i64)>) -> Self {
        let mut terms: Vec<_> = terms.into_iter().filter(|&(_, coefficient)| coefficient != 0).collect();
        terms.sort_unstable();
        Self { terms }
    }

    /// The form with every sign changed, unless a coefficient would overflow.
    pub fn negated(&self) -> Option<Self> {
        let terms = self.terms.iter().map(|&(variable, coefficient)| Some((variable, coefficient.checked_neg()?)));
        Some(Self { terms: terms.collect::<Option<_>>()? })
    }

    /// The sum of the given variables, each counted once.
    pub fn sum_of(variables: impl IntoIterator<Item = usize>) -> Self {
        let mut terms: Vec<_> = variables.into_iter().map(|variable| (variable, 1)).collect();
        terms.sort_unstable();
        terms.dedup();
        Self { terms }
    }

    /// One variable alone.
    pub fn variable(variable: usize) -> Self {
        Self::sum_of([variable])
    }

    /// The pairs of a variable and its non-zero coefficient, in order of variable.
    pub fn terms(&self) -> &[(usize, i64)] {
        &self.terms
    }

    /// The coefficient of `variable`, which is 0 if it does not occur.
    pub fn coefficient(&self, variable: usize) -> i64 {
        self.terms.binary_search_by_key(&variable, |term| term.0).map_or(0, |index| self.terms[index].1)
    }

    /// The exact value at `point`.
    pub fn value<T: Copy + Into<IBig> + TryInto<i128>>(&self, point: &[T]) -> IBig {
        let terms = || self.terms.iter().map(|&(variable, coefficient)| (point[variable], coefficient));
        // Machine integers are several times as fast, and almost always enough.
        let add =
            |sum: i128, (entry, factor): (T, i64)| sum.checked_add(entry.try_into().ok()?.checked_mul(factor.into())?);
        let exactly = || terms().map(|(entry, factor)| entry.into() * factor).sum();
        terms().try_fold(0, add).map_or_else(exactly, IBig::from)
    }
}

/// What an atom asks of the value of its form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Test {
    /// The value is at least this.
    AtLeast(i128),
    /// The value is at most this.
    AtMost(i128),
    /// The value is exactly this.
    Equals(i128),
    /// The value leaves `residue` when divided by `modulus`, where `residue < modulus`.
    Congruent { residue: u64, modulus: u64 },
}

impl Test {
    /// Whether `value` passes the test.
    pub fn passes(self, value: &IBig) -> bool {
        match self {
            Self::AtLeast(bound) => *value >= IBig::from(bound),
            Self::AtMost(bound) => *value <= IBig::from(bound),
            Self::Equals(target) => *value == IBig::from(target),
            Self::Congruent { residue, modulus } => ((value - residue) % IBig::from(modulus)).is_zero(),
        }
    }
}

/// One comparison or congruence.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom {
    pub form: Form,
    pub test: Test,
}

impl Atom {
    /// Whether the atom is true at `point`.
    pub fn holds<T: Copy + Into<IBig> + TryInto<i128>>(&self, point: &[T]) -> bool {
        self.test.passes(&self.form.value(point))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_past_128_bits_is_exact() {
        let form = Form::from_coefficients([i64::MAX; 3]);
        assert_eq!(form.value(&[u64::MAX; 3]), IBig::from(i64::MAX) * u64::MAX * 3);
    }
}
