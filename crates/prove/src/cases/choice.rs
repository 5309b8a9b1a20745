//! Chooses the propositions that all cases share: a window of thresholds for each form, and some parities.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_check::obligation::{Condition, Meaning, Obligation, meaning};
use nimstrata_check::tracked_forms::support;
use nimstrata_check::{Poller, TrackedForm};
use nimstrata_core::formula::Linear;

use super::parity::{self, Support};
use crate::query::{leaves, place};
use crate::verdict::Undecided;

/// No coefficient or threshold is larger, so that the weights of identities stay within the checker's limits.
const LARGEST: i32 = 1 << 10;
const MOST_THRESHOLDS: i32 = 64;
const MOST_FORMS: usize = 256;

/// The variables come first among the forms, and among the parities.
pub fn propositions(
    obligation: &Obligation,
    poller: &mut Poller,
) -> Result<(Vec<TrackedForm>, Vec<Support>), Undecided> {
    let mut forms = (0..obligation.naturals).map(Linear::variable).collect_vec();
    let mut parities = (0..obligation.naturals).map(|variable| vec![variable]).collect_vec();
    let mut threshold = |inequality: Linear| {
        let (form, bound, _) = inequality.threshold();
        form.terms().try_for_each(|(_, coefficient)| small(coefficient).map(drop))?;
        let index = Some(place(&mut forms, form)).filter(|&index| index < MOST_FORMS);
        Ok::<_, Undecided>((index.ok_or(Undecided::TooLarge)?, small(&bound)?))
    };
    let (mut asked, mut needed, mut images) = (Vec::new(), Vec::new(), Vec::new());
    for atom in obligation.region.atoms() {
        match meaning((&atom.form).into(), atom.test) {
            Meaning::Bounds(all) => {
                all.into_iter().try_for_each(|each| threshold(each).map(|each| asked.push(each)))?
            }
            Meaning::Multiple(sum, 2) => _ = place(&mut parities, Vec::from_iter(support(&sum))),
            Meaning::Multiple(..) => return Err(Undecided::TooLarge),
        }
    }
    for leaf in leaves(&obligation.condition) {
        match leaf {
            Condition::NonNegative(number) if number.is_constant() => {}
            Condition::NonNegative(inequality) => needed.push(threshold(inequality.clone())?),
            Condition::Region(image, _) => images.push(image),
            _ => return Err(Undecided::TooLarge),
        }
    }
    let images = images.into_iter().unique().collect_vec();
    for (index, window) in asked.into_iter().into_grouping_map().minmax() {
        poller.tick(4 * images.len())?;
        let growths = images.iter().map(|image| {
            image.iter().map(|(&variable, value)| forms[index].coefficient(variable) * &value.constant).sum::<IBig>()
        });
        if let Some(((least, most), (fall, rise))) = window.into_option().zip(growths.minmax().into_option()) {
            needed.extend([(index, least - small(&rise)?), (index, most - small(&fall)?)]);
        }
    }
    let opposing = forms.iter().filter(|form| !is_count(form)).map(|form| Vec::from_iter(support(form)));
    parity::connect(&mut parities, opposing, poller)?;
    let windows = needed.into_iter().into_grouping_map().minmax();
    let scale = |(index, form): (usize, Linear)| {
        let (least, most) = windows.get(&index).and_then(|window| window.into_option()).unwrap_or((1, 1));
        let (least, most) = if is_count(&form) { (1, most.max(1)) } else { (least, most) };
        if most - least < MOST_THRESHOLDS { Ok(TrackedForm { form, least, most }) } else { Err(Undecided::TooLarge) }
    };
    Ok((forms.into_iter().enumerate().map(scale).try_collect()?, parities))
}

pub fn is_count(form: &Linear) -> bool {
    form.terms().all(|(_, coefficient)| *coefficient > IBig::ZERO)
}

fn small(number: &IBig) -> Result<i32, Undecided> {
    i32::try_from(number).ok().filter(|number| (-LARGEST..=LARGEST).contains(number)).ok_or(Undecided::TooLarge)
}
