//! Where `show` draws its slice: the axes that the user names, and the position that the slice goes through.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::formula::Outlined;
use nimstrata_notation::text::{excerpt, integer, one_of};

use crate::model::Discovery;

/// The position and the axes. `discovery` holds only the subfamilies that the user chose.
pub fn place_of_slice(
    discovery: &Discovery,
    names: &str,
    settings: &[String],
    start: Option<u64>,
) -> Result<(Vec<i64>, Option<[usize; 2]>), InputError> {
    let mut through = default_position(discovery);
    if let Some(vertex) = start {
        through[0] = vertex as i64;
    }
    for setting in settings {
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
    Ok((through, (!names.is_empty()).then(|| axes(discovery, names)).transpose()?))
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
