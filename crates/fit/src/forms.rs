//! The forms that are tried without being proposed: the simplest ones, and the neighbours of useful ones.

use itertools::Itertools;
use nimstrata_core::formula::Form;
use num_integer::gcd;

use super::lp::MAX_COEFFICIENT;
use super::measure::{Measure, Spacings};

/// Forms with coefficients ±1 are listed by the size of their support, while there are at most this many.
const MAX_LISTED: usize = 400;

/// The greatest common divisor, which is 0 if all the numbers are.
pub fn common_factor(numbers: &[i64]) -> Option<i64> {
    numbers.iter().fold(0, |all, number| gcd(all, number.unsigned_abs())).try_into().ok()
}

/// The multiple of a form whose coefficients have no common factor and start with a positive one.
pub fn primitive(coefficients: &[i64]) -> Option<Form> {
    let sign = coefficients.iter().find(|&&factor| factor != 0)?.signum();
    let divisor = sign * common_factor(coefficients)?;
    coefficients
        .iter()
        .map(|factor| factor.checked_div(divisor))
        .collect::<Option<Vec<_>>>()
        .map(Form::from_coefficients)
}

/// The variables that vary, and the forms that can be made of them.
pub struct FormList<'a> {
    spacings: &'a Spacings,
    varying: Vec<usize>,
}

impl<'a> FormList<'a> {
    pub fn new(spacings: &'a Spacings) -> Self {
        Self { spacings, varying: spacings.steps.iter().positions(|&step| step > 0).collect() }
    }

    /// The primitive multiple of `form`, without the variables that are constant.
    pub fn primitive(&self, form: &Form) -> Option<Measure> {
        primitive(&self.coefficients(form)).map(Measure::from)
    }

    fn coefficients(&self, form: &Form) -> Vec<i64> {
        self.spacings
            .steps
            .iter()
            .enumerate()
            .map(|(at, &step)| if step > 0 { form.coefficient(at) } else { 0 })
            .collect()
    }

    /// The variables, their differences, and their residues.
    pub fn simple(&self, moduli: &[u8]) -> Vec<Measure> {
        let variables = self.varying.iter().map(|&variable| Form::variable(variable));
        let is_difference = |form: &Form| form.terms().iter().any(|term| term.1 < 0);
        let differences = self.listed(2, 2 * MAX_LISTED).into_iter().filter(is_difference);
        let residues = self.residues(variables.clone(), moduli);
        variables.chain(differences).map(Measure::from).chain(residues).collect()
    }

    /// As many forms with coefficients ±1 as can be afforded, and the residues of some sums.
    pub fn wide(&self, moduli: &[u8]) -> Vec<Measure> {
        let mut forms = Vec::new();
        for support in 2..=self.varying.len().min(6) {
            let more = self.listed(support, MAX_LISTED - forms.len());
            if more.is_empty() {
                break;
            }
            forms.extend(more);
        }
        let total = Form::sum_of(self.varying.iter().copied());
        let is_sum = |form: &&Form| form.terms().iter().all(|term| term.1 > 0);
        let sums = forms.iter().filter(is_sum).chain([&total]).cloned();
        let pairs = forms.iter().filter(|form| form.terms().len() == 2).take(MAX_LISTED / 8).chain([&total]).cloned();
        let (even, other): (Vec<u8>, Vec<u8>) = moduli.iter().partition(|&&modulus| modulus == 2);
        let residues = [self.residues(sums, &even), self.residues(pairs, &other)].concat();
        forms.into_iter().chain([total]).map(Measure::from).chain(residues).collect()
    }

    /// The measures that differ from `measure` by 1 in one coefficient.
    pub fn neighbours(&self, measure: &Measure) -> Vec<Measure> {
        let steps = self.varying.iter().cartesian_product([-1, 1]);
        let shifted = steps.filter_map(|(&variable, change)| {
            let mut coefficients = self.coefficients(&measure.form);
            coefficients[variable] = coefficients[variable].checked_add(change)?;
            let form = match measure.modulus.map(i64::from) {
                Some(modulus) => Form::from_coefficients(coefficients.iter().map(|each| each.rem_euclid(modulus))),
                None if coefficients[variable].unsigned_abs() > MAX_COEFFICIENT as u64 => return None,
                None => primitive(&coefficients)?,
            };
            Some(Measure { form, ..*measure })
        });
        shifted.collect()
    }

    /// Every form with `support` coefficients ±1, or none if there are more than `most`.
    fn listed(&self, support: usize, most: usize) -> Vec<Form> {
        let signed = self.varying.iter().copied().combinations(support).cartesian_product(0..1_u32 << (support - 1));
        let forms = signed.take(most + 1).map(|(variables, signs)| {
            Form::from_terms(variables.into_iter().zip((0..).map(|place| 1 - 2 * i64::from(signs << 1 >> place & 1))))
        });
        Some(forms.collect_vec()).filter(|forms| forms.len() <= most).unwrap_or_default()
    }

    /// A modulus counts in steps of the form: where it is always even, its parity is its residue mod 4.
    fn residues(&self, forms: impl Iterator<Item = Form>, moduli: &[u8]) -> Vec<Measure> {
        let residue = |(form, &modulus): (Form, &u8)| {
            let step = self.spacings.step(&form);
            let scale = if gcd(step, modulus.into()) > 1 { u8::try_from(step).ok()? } else { 1 };
            Some(Measure { form, modulus: Some(modulus.checked_mul(scale)?.into()) })
        };
        forms.cartesian_product(moduli).filter_map(residue).collect()
    }
}
