//! Reduces a box of points to one point of each class that the periods and thresholds of its cones tell apart.
//!
//! The columns of the classes cannot say anything past the last threshold. So however the description is shortened on
//! them, it cannot take the edge of the box for an edge of the region.

use std::ops::RangeInclusive;

use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Form;
use num_integer::Integer;

use super::cone::Cone;
use super::grid::Grid;
use crate::Points;
use crate::measure::{Column, Measure};
use crate::points::value;

/// One point of each class, and the measures that are constant on every class.
pub struct Classes {
    pub points: Points,
    /// Those that the cones are made of come first.
    pub columns: Vec<Column>,
}

impl Classes {
    /// The classes of `points` under the values of `forms` within their thresholds, and under their residues.
    pub fn new(points: &Points, grid: &Grid, cones: &[Cone], forms: &[Form], budget: &Budget) -> Result<Self, Stop> {
        let windows = forms.iter().filter_map(|form| Some((form, window(form, grid, cones)?))).collect_vec();
        let residues = forms.iter().flat_map(|form| {
            let spacings = cones.iter().map(|cone| cone.spacing(form)).unique();
            let divisors = spacings.flat_map(|spacing| (2..=spacing).filter(move |divisor| spacing % divisor == 0));
            let moduli = divisors.filter_map(|divisor| divisor.try_into().ok()).sorted().dedup();
            moduli.map(|modulus| Measure { form: form.clone(), modulus: Some(modulus) })
        });
        let residues = residues.collect_vec();
        // Past 2^31 the entries themselves are the residues.
        let moduli = residues.iter().filter_map(|measure| measure.modulus);
        let period = moduli.fold(1, |all: i64, modulus| all.lcm(&modulus.into()).min(1 << 31));

        let (mut seen, mut class) = (HashSet::new(), Vec::new());
        let mut firsts = Points::new(points.variables());
        for (index, (point, is_p)) in points.iter().enumerate() {
            if index % 1_024 == 0 {
                budget.spend(1_024)?;
            }
            class.clear();
            class.extend(windows.iter().map(|(form, window)| clamp(value(form, point), window)));
            class.extend(point.iter().map(|entry| entry.rem_euclid(period)).chain([is_p.into()]));
            if !seen.contains(&class) {
                seen.insert(class.clone());
                firsts.push(point, is_p);
            }
        }
        let own: HashSet<Measure> = cones.iter().flat_map(Cone::measures).collect();
        let values = windows.into_iter().map(|(form, window)| (Measure::from(form.clone()), window));
        let measures = values.chain(residues.into_iter().map(|measure| (measure, i64::MIN..=i64::MAX)));
        let mut columns = Vec::new();
        for (measure, window) in measures.sorted_by_key(|(measure, _)| !own.contains(measure)) {
            budget.spend(firsts.len() as u64 / 10)?;
            let values = measure.values(&firsts).into_iter().map(|value| clamp(value, &window)).collect_vec();
            let has_ends = [*window.start() == i64::MIN, *window.end() == i64::MAX];
            columns.extend(Column::new(&measure, &values, 0, 1).map(|column| column.with_ends(has_ends)));
        }
        Ok(Self { points: firsts, columns })
    }
}

/// The values of `form` from just below the least threshold that a cone puts on it to just above the greatest. A
/// variable keeps all its small values, and one that is a list of cases keeps the large ones too.
fn window(form: &Form, grid: &Grid, cones: &[Cone]) -> Option<RangeInclusive<i64>> {
    let (least, greatest) = cones.iter().flat_map(|cone| cone.limits(form)).flatten().minmax().into_option()?;
    Some(match form.terms() {
        [(variable, _)] if grid.unbounded.contains(variable) => i64::MIN..=greatest + 1,
        [_] => i64::MIN..=i64::MAX,
        _ => least - 1..=greatest + 1,
    })
}

fn clamp(value: i64, window: &RangeInclusive<i64>) -> i64 {
    value.clamp(*window.start(), *window.end())
}
