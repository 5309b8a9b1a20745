//! Lets identities between forms propagate bounds as they do in the checker, and explains those bounds on demand
//! (lazy clause generation, of Ohrimenko, Stuckey and Codish).

use nimstrata_check::Poller;
use nimstrata_check::gates::{FALSE, Literal, TRUE};
use nimstrata_check::identities::Identities;
use nimstrata_core::formula::Linear;

use crate::learner::{Learner, Propagation, Reason, Theory, Trail};
use crate::verdict::Undecided;

#[derive(Clone)]
pub struct Bounds<'a> {
    pub identities: Identities<'a>,
    /// The identities as the certificate lists them.
    pub combinations: Vec<Linear>,
    pub forced: Vec<Literal>,
}

/// Adds the identity between a combination of forms and the same combination written in variables.
pub fn add_identity(learner: &mut Learner<Bounds>, combination: Linear, poller: &mut Poller) -> Result<(), Undecided> {
    learner.backtrack(0);
    learner.theory.identities.add(&combination, poller)?;
    learner.theory.combinations.push(combination);
    learner.propagate_at_root();
    Ok(())
}

impl Theory for Bounds<'_> {
    #[inline]
    fn assume(&mut self, literal: Literal) {
        self.identities.notice(literal);
    }

    fn mark(&self) -> usize {
        self.identities.mark()
    }

    fn undo(&mut self, mark: usize) {
        self.identities.forget_since(mark);
    }

    #[inline]
    fn propagate(&mut self, trail: &mut Trail) -> Propagation {
        let Some(rule) = self.identities.weigh_next(&mut self.forced) else { return Propagation::Idle };
        for literal in self.forced.drain(..) {
            match trail.value(literal) {
                Some(false) => return Propagation::Conflict(rule as u32),
                Some(true) => {}
                None => trail.assign(literal, Reason::Theory(rule as u32)),
            }
        }
        Propagation::Applied
    }

    /// The causes are as weak as they can be.
    fn explain(&self, trail: &Trail, rule: u32, forced: Option<Literal>, causes: &mut Vec<Literal>) {
        let Identities { scales, sums, ceilings, .. } = &self.identities;
        let before = forced.map_or(u32::MAX, |forced| trail.of(forced).place);
        let denied = forced.and_then(|forced| scales.ceiling(forced ^ 1));
        let (terms, first, mut slack) = (&sums[rule as usize], causes.len(), -1);
        for &(side, weight) in terms {
            let (mut cause, mut most) = (TRUE, ceilings[side].unwrap_or_default());
            match denied {
                Some((own, ceiling)) if own == side => most = ceiling,
                _ => loop {
                    cause = scales.implied_by(side, most);
                    if trail.holds(cause) && trail.of(cause).place < before {
                        break;
                    }
                    most += 1;
                },
            }
            slack -= weight * most;
            causes.push(cause);
        }
        for (cause, &(side, weight)) in causes[first..].iter_mut().zip(terms).rev() {
            while slack >= weight && *cause > FALSE && trail.of(*cause).level > 0 {
                let Some((_, most)) = scales.ceiling(*cause) else { break };
                let weaker = scales.implied_by(side, most + 1);
                if weaker == TRUE && !scales.is_never_positive(side) {
                    break;
                }
                (*cause, slack) = (weaker, slack - weight);
            }
        }
    }
}
