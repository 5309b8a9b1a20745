//! Saves findings as they come, on a thread of its own, so that no worker waits for the disk or for another shard.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::game::Pattern;

use super::folder::{Entry, Folder, Record};
use crate::model::partition::{Partition, intersection};
use crate::model::{Discovery, Event, Events, Finding, RunError};

/// Region files are brought up to date at most this often, and for at most a twentieth of the time.
const PUBLISHING_PAUSE: Duration = Duration::from_secs(1);

pub struct Saver<'a> {
    pub folder: &'a Folder,
    pub frame: &'a Discovery,
    /// The descriptions that stay unless they are refuted or bettered.
    pub standing: Partition<&'a Finding>,
    /// The scopes that are being fitted. Others are only rechecked.
    pub asked: Partition<()>,
    pub events: Events<'a>,
}

/// Standing descriptions, each with the worse one that would have replaced it.
pub type Held = Vec<(Finding, Finding)>;

impl Saver<'_> {
    /// Runs `work`, and saves what it finds. If saving fails, the budget that `work` is given stops it.
    pub fn saving<T>(
        &self,
        budget: &Budget,
        work: impl FnOnce(&Budget, &(dyn Fn(Finding) + Sync)) -> T,
    ) -> Result<(T, Held), RunError> {
        let cannot_save = Arc::new(AtomicBool::new(false));
        let budget = budget.with_interrupt(Arc::clone(&cannot_save));
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|threads| {
            let saving =
                threads.spawn(|| self.save_all(receiver).inspect_err(|_| cannot_save.store(true, Ordering::Relaxed)));
            let result = work(&budget, &move |finding| drop(sender.send(finding)));
            Ok((result, saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?))
        })
    }

    fn save_all(&self, findings: mpsc::Receiver<Finding>) -> Result<Held, RunError> {
        let mut latest: BTreeMap<Pattern, Finding> = BTreeMap::new();
        let mut next_publication = Instant::now();
        let total = self.asked.iter().count() as u64;
        while let Ok(first) = findings.recv() {
            let batch = std::iter::once(first).chain(findings.try_iter()).collect_vec();
            let records = batch.iter().flat_map(|new| std::iter::once(new.clone()).chain(self.better_than(new)));
            let entries = records.map(|finding| Entry::Finding(Record::new(&finding, &self.frame.variables)));
            self.folder.append(&entries.collect_vec())?;
            latest.extend(batch.into_iter().map(|finding| (finding.scope.clone(), finding)));
            let is_done = |scope| latest.get(scope).is_some_and(|finding: &Finding| finding.status.is_settled());
            let done = self.asked.iter().filter(|(scope, ())| is_done(*scope)).count() as u64;
            (self.events)(Event::Count { done, total });
            if Instant::now() >= next_publication {
                let started = Instant::now();
                self.folder.publish()?;
                next_publication = Instant::now() + PUBLISHING_PAUSE.max(20 * started.elapsed());
            }
        }
        let held = latest.values().flat_map(|new| {
            self.better_than(new).map(|old| (Finding { scope: old.scope.clone(), ..new.clone() }, old))
        });
        Ok(held.map(|(new, old)| (old, new)).collect())
    }

    /// The standing descriptions that `new` must not replace, cut down to its scope.
    fn better_than<'a>(&'a self, new: &'a Finding) -> impl Iterator<Item = Finding> {
        // What was not asked for is refitted only once it is refuted.
        let is_refuted = |old: &Finding| {
            new.evidence.refits > old.evidence.refits && self.asked.overlapping(&new.scope).next().is_none()
        };
        let better =
            self.standing.overlapping(&new.scope).filter(move |(_, old)| old.merit() > new.merit() && !is_refuted(old));
        better.filter_map(|(scope, &old)| Some(Finding { scope: intersection(scope, &new.scope)?, ..old.clone() }))
    }
}
