//! A run's findings in sum: counts by status, and the subfamilies that share a description.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::{Builder, Formula};
use nimstrata_core::game::Pattern;
use nimstrata_notation::formula::{Outlined, Tidy};
use nimstrata_notation::game::Within;

use super::partition::intersection;
use super::status::Tally;
use super::{Discovery, Finding, Status};

/// Findings with one status and one description.
#[derive(Clone, Debug)]
pub struct Group<'a> {
    pub status: Status,
    pub formula: Option<&'a Formula>,
    /// Never empty.
    pub findings: Vec<&'a Finding>,
}

impl Discovery {
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for finding in &self.findings {
            tally.add(finding.status, self.split.count(&finding.scope));
        }
        tally
    }

    /// The status of the least trusted subfamily.
    pub fn least_status(&self) -> Status {
        self.findings.iter().map(|finding| finding.status).min().unwrap_or(Status::Pending)
    }

    /// The findings by status and description, in order of their first subfamily.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups: Vec<Group> = Vec::new();
        let mut places = HashMap::new();
        for finding in &self.findings {
            let (status, formula) = (finding.status, finding.formula.as_ref());
            let place = *places.entry((status, formula)).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Group { status, formula, findings: Vec::new() });
            }
            groups[place].findings.push(finding);
        }
        groups
    }

    /// What is known about the subfamilies of `pattern`, with wider descriptions specialised to them.
    pub fn within(&self, pattern: &Pattern) -> Self {
        let specialised = |finding: &Finding| {
            let scope = intersection(&finding.scope, pattern)?;
            // A user's table may hold negative values, which specialising assumes away.
            Some(if self.subject.is_some() {
                finding.specialised(&self.split, scope)
            } else {
                Finding { scope, ..finding.clone() }
            })
        };
        let findings = self.findings.iter().filter_map(specialised);
        Self { findings: findings.collect(), ..self.clone() }
    }

    /// The same findings of a graph game, with descriptions that hold only while the token is on `vertex`.
    pub fn with_token_at(&self, vertex: u64) -> Self {
        let mut placed = Self { title: format!("{}, token at {vertex}", self.title), ..self.clone() };
        for formula in placed.findings.iter_mut().filter_map(|finding| finding.formula.as_mut()) {
            *formula = formula.with_token_at(vertex).tidy();
        }
        placed
    }

    /// One formula for all subfamilies. It is false on those with neither a description nor an attempt.
    pub fn whole_region(&self) -> Formula {
        let mut builder = Builder::default();
        let mut cases = Vec::new();
        for group in self.groups() {
            let Some(formula) = group.formula else { continue };
            let scopes = group.findings.iter().map(|finding| finding.scope.clone()).collect_vec();
            let parts = [builder.import(&self.split.condition(&scopes)), builder.import(formula)];
            cases.push(builder.and(parts));
        }
        let root = builder.or(cases);
        builder.finish(root)
    }

    /// The comparisons and congruences in all distinct descriptions. A failed attempt is not a description.
    pub fn atoms(&self) -> u64 {
        let described = self.findings.iter().filter(|finding| finding.status != Status::Failed);
        described.filter_map(|finding| finding.formula.as_ref()).unique().map(Formula::atom_count).sum()
    }
}
