//! The obligations of a heap game, and of what follows from a theorem.
//!
//! If play ends, a region is the set of P-positions exactly when it is right at positions with no move, no move leads
//! from the region into it, and from every other position some move does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::{Form, Formula, Linear};
use nimstrata_core::game::Convention;

use super::Rejection;
use super::heaps::Options;
use super::obligation::Condition::{self, All, Any, NonNegative, Region};
use super::obligation::{Image, Obligation};

/// A heap, as the numbers of the images of its options.
type Member = BTreeSet<usize>;

/// A region over the totals of variables that all its atoms treat alike.
pub struct Merged {
    pub region: Formula,
    /// For each variable, the total that it is part of.
    pub class_of: Vec<usize>,
    pub classes: usize,
}

impl Merged {
    pub fn new(formula: &Formula, variables: usize) -> Self {
        let mut columns = vec![Vec::new(); variables];
        for (row, atom) in formula.atoms().enumerate() {
            atom.form.terms().iter().for_each(|&(variable, coefficient)| columns[variable].push((row, coefficient)));
        }
        let (mut numbers, mut firsts, mut class_of) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (variable, column) in columns.iter().enumerate() {
            class_of.push(*numbers.entry(column).or_insert_with(|| {
                firsts.push(variable);
                firsts.len() - 1
            }));
        }
        let region = formula.map_atoms(|builder, atom| {
            builder.atom(Form::from_coefficients(firsts.iter().map(|&first| atom.form.coefficient(first))), atom.test)
        });
        Self { region, class_of, classes: firsts.len() }
    }

    /// The image of a position from which the heaps `taken` are removed, and to which the heaps `added` are added.
    pub fn image(&self, taken: &[usize], added: &[usize]) -> Image {
        let mut image = Image::new();
        for (heaps, change) in [(taken, -1), (added, 1)] {
            for class in heaps.iter().map(|&heap| self.class_of[heap]) {
                image.entry(class).or_insert_with(|| Linear::variable(class)).constant += change;
            }
        }
        image
    }

    fn obligation(&self, condition: Condition) -> Obligation {
        Obligation { naturals: self.classes, variables: self.classes, region: self.region.clone(), condition }
    }

    /// The region holds nowhere.
    pub fn emptiness(&self) -> Obligation {
        self.obligation(Region(Arc::default(), true))
    }

    /// Beside any position of the first `beside` variables, the heaps `from` and the heaps `to` have the same outcome.
    pub fn reduction(&self, from: &[usize], to: &[usize], beside: usize) -> Obligation {
        let absent = (0..self.classes).filter(|class| !self.class_of[..beside].contains(class));
        let absent = absent.map(|class| NonNegative(Linear::variable(class).times(-1)));
        let differ = |holds: bool| {
            All(vec![Region(self.image(&[], from).into(), holds), Region(self.image(&[], to).into(), !holds)])
        };
        self.obligation(All(absent.chain([Any(vec![differ(true), differ(false)])]).collect()))
    }

    /// The distinct images of all options, in order, and the distinct members of each class.
    fn members(
        &self,
        heaps: &BTreeSet<(usize, Options)>,
        budget: &Budget,
    ) -> Result<(Vec<Image>, Vec<BTreeSet<Member>>), Stop> {
        // An image depends only on classes, so a long family has few, and each is made once.
        let classes =
            |heap: &usize, left: &[usize]| [heap].into_iter().chain(left).map(|&it| self.class_of[it]).collect_vec();
        let mut made = HashMap::new();
        for (heap, options) in heaps {
            budget.check()?;
            for left in options {
                made.entry(classes(heap, left)).or_insert_with(|| self.image(&[*heap], left));
            }
        }
        let (mut images, mut numbers) = (Vec::new(), HashMap::new());
        for (classes, image) in made.into_iter().sorted_by(|a, b| a.1.cmp(&b.1)) {
            images.extend((images.last() != Some(&image)).then_some(image));
            numbers.insert(classes, images.len() - 1);
        }
        let mut members = vec![BTreeSet::new(); self.classes];
        for (heap, options) in heaps {
            budget.check()?;
            members[self.class_of[*heap]].insert(options.iter().map(|left| numbers[&classes(heap, left)]).collect());
        }
        Ok((images, members))
    }

    /// The two obligations of a heap game. A class that is not empty may consist of any of its heaps.
    pub fn heap_step(
        &self,
        heaps: &BTreeSet<(usize, Options)>,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Vec<Obligation>, Rejection> {
        let (images, members) = self.members(heaps, budget)?;
        let images = images.into_iter().map(Arc::new).collect_vec();
        let (mut wrongly_p, mut can_be_stuck) = (Vec::new(), Vec::new());
        let (mut wrongly_n, mut can_move) = (vec![Region(Arc::default(), false)], Vec::new());
        let loses = |options: &Member| All(options.iter().map(|&image| Region(images[image].clone(), false)).collect());
        for (class, members) in members.iter().enumerate() {
            budget.check()?;
            let present = Linear::variable(class).plus(-1);
            let (absent, present) = (NonNegative(present.negation()), NonNegative(present));
            let options: BTreeSet<_> = members.iter().flatten().collect();
            let wins = Any(options.into_iter().map(|&image| Region(images[image].clone(), true)).collect());
            wrongly_p.push(All(vec![present.clone(), wins]));
            if members.iter().all(|options| !options.is_empty()) {
                can_be_stuck.push(absent.clone());
            }
            wrongly_n.push(Any(vec![absent, All(vec![present.clone(), Any(members.iter().map(loses).collect())])]));
            let movable = members.iter().filter(|options| !options.is_empty());
            can_move.push(All(vec![present, Any(movable.map(loses).collect())]));
        }
        if convention == Convention::Misere {
            wrongly_p.push(All(can_be_stuck));
            wrongly_n.push(Any(can_move));
        }
        Ok(vec![
            self.obligation(All(vec![Region(Arc::default(), true), Any(wrongly_p)])),
            self.obligation(All(wrongly_n)),
        ])
    }
}
