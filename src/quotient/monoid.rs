//! A finite quotient as a table. An element is the set of the positions that make a sum with it P.

use hashbrown::HashMap;
use nimstrata_check::heap_step::Merged;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;

use super::residuals::Residuals;

/// Elements are numbered breadth first from 0, which is that of the empty position.
pub struct Monoid {
    /// For each element, its product with each class of heaps that the region treats alike.
    products: Vec<Vec<usize>>,
    class_of: Vec<usize>,
    pub is_p: Vec<bool>,
}

impl Monoid {
    /// The quotient of `region`, in which no form may have coefficients of both signs.
    pub fn of(region: &Formula, heaps: usize, budget: &Budget) -> Result<Self, Stop> {
        let Merged { region, class_of, classes } = Merged::new(region, heaps);
        let (mut residuals, root) = Residuals::of(&region, classes, budget)?;
        let mut numbers: HashMap<_, usize> = HashMap::from([(root, 0)]);
        let (mut sets, mut products) = (vec![root], Vec::<Vec<usize>>::new());
        while let Some(&set) = sets.get(products.len()) {
            let product = |class| {
                let shifted = residuals.shifted(set, class)?;
                Ok(*numbers.entry(shifted).or_insert_with(|| {
                    sets.push(shifted);
                    sets.len() - 1
                }))
            };
            products.push((0..classes).map(product).collect::<Result<_, Stop>>()?);
        }
        Ok(Self { products, class_of, is_p: sets.into_iter().map(|set| residuals.has_empty_position(set)).collect() })
    }

    pub fn order(&self) -> usize {
        self.products.len()
    }

    pub fn heaps(&self) -> usize {
        self.class_of.len()
    }

    /// `element` times that of the heap with this index.
    pub fn times(&self, element: usize, heap: usize) -> usize {
        self.products[element][self.class_of[heap]]
    }

    /// `element` times those of all these heaps.
    pub fn times_all(&self, element: usize, heaps: &[usize]) -> usize {
        heaps.iter().fold(element, |product, &heap| self.times(product, heap))
    }
}
