//! Restates a long theorem of a misère heap game in layers: heaps that are alike, normal play, and the exceptions.
//!
//! The exceptions are sorted by their nim-sum, and each kind is pruned with the theorem as the judge. `wording` writes
//! the result down. It is then proved as a corollary, so the theorem itself stays as it was found.

mod wording;

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Atom, Builder, Form, Formula, Test};
use nimstrata_core::game::{Convention, Kind};
use nimstrata_fit::{prune, under_parities};
use nimstrata_notation::formula::Outlined;
use nimstrata_prove::find_point;
use nimstrata_table::GrundySequence;
use rayon::prelude::*;

use self::wording::{DIGITS, Totals};
use crate::model::{Event, Events};

/// A theorem of fewer atoms is read more easily as it is.
const LONG_THEOREM: u64 = 30;

/// What the theorem probably says, in fewer atoms. Each kind of exception may take an equal share of `work`.
pub fn layered(theorem: &Theorem, work: u64, budget: &Budget, events: Events) -> Option<Formula> {
    let (region, heaps) = (theorem.formula(), theorem.family().members());
    if !theorem.game().is_heap_game()
        || theorem.reads_sizes()
        || theorem.game().convention != Convention::Misere
        || region.atom_count() < LONG_THEOREM
    {
        return None;
    }
    events(Event::Phase("shortening the theorem".to_owned()));
    let sorting = budget.with_work(work);
    let digits = grundy_digits(theorem, &sorting).unwrap_or_default();
    let totals = Totals::of(region.atoms().map(|atom| &atom.form).chain(&digits), heaps.len());
    let (in_totals, variables) =
        (region.map_atoms(|builder, atom| builder.atom(totals.merge(&atom.form), atom.test)), totals.count());
    let kind_of = |nim_sum: u64| {
        let context = has_nim_sum(digits.iter().map(|digit| totals.merge(digit)), nim_sum);
        let normal = Formula::constant(nim_sum == 0 && !digits.is_empty());
        let kind = under_parities(&differ(&[], &in_totals, &normal), &context, &sorting)?;
        let example = find_point(&differ(&context, &kind, &Formula::constant(false)), variables, &sorting).ok()?;
        Some(example.map(|_| (nim_sum, context, kind)))
    };
    let kinds: Option<Vec<_>> = (0..1 << digits.len()).into_par_iter().map(kind_of).collect();
    let kinds = kinds?.into_iter().flatten().collect_vec();
    let shorten = |(nim_sum, context, whole): &(u64, Vec<Atom>, Formula)| {
        let share = &budget.with_work(work / kinds.len() as u64);
        let mut judge =
            |short: &Formula| find_point(&differ(context, whole, short), variables, share).ok().map(Vec::from_iter);
        let short = prune(whole, variables, context, &mut judge, share);
        (*nim_sum, short.map_atoms(|builder, atom| builder.atom(totals.spread(&atom.form), atom.test)))
    };
    let exceptions: Vec<_> = kinds.par_iter().with_max_len(1).map(shorten).collect();
    wording::in_layers(heaps, &digits, &exceptions)
        .lower()
        .ok()
        .filter(|short| short.atom_count() < region.atom_count())
}

/// For each binary digit, the number of heaps whose Grundy value has it, if the theorem's variables determine that.
fn grundy_digits(theorem: &Theorem, budget: &Budget) -> Option<Vec<Form>> {
    let Kind::Heap(rules) = &theorem.game().kind else { return None };
    let mut sequence = GrundySequence::new(rules);
    if let Some(classes) = theorem.periodic() {
        let own = sequence.prove_period(budget).ok()?;
        let mut value = |heap: u32| sequence.value(heap.into(), budget).ok();
        for heap in classes.start..classes.start.max(own.start) + own.period {
            (value(heap)? == value(heap + classes.period)?).then_some(())?;
        }
    }
    let values = theorem.family().members().iter().map(|&heap| sequence.value(heap.into(), budget).ok());
    let values: Vec<u32> = values.collect::<Option<_>>()?;
    let count = values.iter().max()?.checked_ilog2()? + 1;
    let digit = |place| Form::sum_of(values.iter().positions(|value| value >> place & 1 == 1));
    (count as usize <= DIGITS.len()).then(|| (0..count).map(digit).collect())
}

/// The parity of each of `digits` in a position with this nim-sum.
fn has_nim_sum(digits: impl Iterator<Item = Form>, nim_sum: u64) -> Vec<Atom> {
    let parity = |(form, place)| Atom { form, test: Test::Congruent { residue: nim_sum >> place & 1, modulus: 2 } };
    digits.zip(0u32..).map(parity).collect()
}

/// That `context` holds, and just one of the two formulas.
fn differ(context: &[Atom], first: &Formula, second: &Formula) -> Formula {
    let mut builder = Builder::default();
    let (first, second) = (builder.import(first), builder.import(second));
    let mut all = context.iter().map(|atom| builder.atom(atom.form.clone(), atom.test)).collect_vec();
    all.push(builder.differ(first, second));
    let root = builder.and(all);
    builder.finish(root)
}
