//! The options with which `show` draws a slice.

use std::path::Path;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::formula::Outlined;
use nimstrata_notation::text::{excerpt, integer, one_of};

use crate::model::Discovery;
use crate::report::{self, exhibits};
use crate::store::Tables;

#[derive(Debug, clap::Args)]
pub struct SliceArgs {
    /// Draw the true outcomes over two variables, such as n2,n12 [default: the most varied pair]
    #[arg(long, value_name = "X,Y", num_args = 0..=1, default_missing_value = "")]
    slice: Option<String>,
    /// Set another count of the slice, such as n6=2 [default: those of the smallest miss, or the least ones]
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    at: Vec<String>,
}

impl SliceArgs {
    /// The picture, if one was asked for. `discovery` holds only the subfamilies that the user chose.
    pub fn draw(&self, root: &Path, discovery: &Discovery, start: Option<u64>) -> Result<Option<String>, InputError> {
        if self.slice.is_none() && self.at.is_empty() {
            return Ok(None);
        }
        let axes = self.slice.as_deref().filter(|names| !names.is_empty()).map(|names| axes(discovery, names));
        let mut through = default_position(discovery);
        if let Some(vertex) = start {
            through[0] = vertex as i64;
        }
        for setting in &self.at {
            let malformed =
                || InputError::new(format!("`{}` does not set a count", excerpt(setting))).with_help("write --at n6=2");
            let (name, value) = setting.split_once('=').ok_or_else(malformed)?;
            let value = integer(value.trim()).and_then(|value| i64::try_from(value).ok());
            through[variable(discovery, name)?] =
                value.filter(|&value| value >= 0 || discovery.subject.is_none()).ok_or_else(malformed)?;
        }
        let counts = through.iter().map(|count| count.unsigned_abs()).collect_vec();
        if !discovery.findings.iter().any(|finding| discovery.split.contains(&finding.scope, &counts)) {
            return Err(InputError::new("--at leaves the subfamilies of --parity").with_help("leave --parity out"));
        }
        let axes = axes.transpose()?;
        let sample = exhibits::sample(root, discovery, &Tables::in_memory(), &Budget::unlimited());
        let sample = sample.ok_or_else(|| InputError::new("this run has no table at hand to draw a slice of"))?;
        Ok(Some(report::slice(discovery, &sample, &through, axes)))
    }
}

/// The smallest miss, or else the least position of the subfamily with the longest description.
fn default_position(discovery: &Discovery) -> Vec<i64> {
    let miss = discovery.findings.iter().find_map(|finding| finding.evidence.misses.first());
    let miss = miss.and_then(|miss| miss.position.iter().map(|&count| i64::try_from(count).ok()).collect());
    let longest = discovery
        .findings
        .iter()
        .rev()
        .max_by_key(|finding| finding.formula.as_ref().map(|formula| formula.atom_count()));
    let scope = longest.map_or_else(|| discovery.split.whole(), |finding| finding.scope.clone());
    miss.unwrap_or_else(|| scope.residues.iter().map(|residue| residue.map_or(0, i64::from)).collect())
}

fn axes(discovery: &Discovery, names: &str) -> Result<[usize; 2], InputError> {
    let variables: Vec<_> =
        names.split([',', ' ']).filter(|name| !name.is_empty()).map(|name| variable(discovery, name)).try_collect()?;
    match variables[..] {
        [across, up] if across != up => Ok([across, up]),
        _ => Err(InputError::new("--slice needs two different variables").with_help("write --slice n2,n6")),
    }
}

fn variable(discovery: &Discovery, name: &str) -> Result<usize, InputError> {
    discovery.variables.iter().position(|known| known.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        InputError::new(format!("`{}` is not a variable of this run", excerpt(name)))
            .with_help(format!("use {}", one_of(&discovery.variables)))
    })
}
