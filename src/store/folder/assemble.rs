//! Lays the user's edited region files over the findings in the journal.

use std::path::PathBuf;

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Pattern;

use super::regions::{self, Region, Touch};
use super::{Entry, Part, Record};
use crate::model::Discovery;
use crate::model::partition::{self, Partition, intersection};
use crate::store::disk;

/// The region files, each compared with what the journal says was written. Two edits may not overlap.
pub fn read_regions(files: &[(PathBuf, Vec<u8>)], entries: &[Entry], frame: &Discovery) -> Vec<Region> {
    let written = entries.iter().filter_map(|entry| match entry {
        Entry::Written { name, text } => Some((name.as_str(), text.as_str())),
        _ => None,
    });
    let written = written.into_group_map();
    let mut regions = Vec::new();
    let mut edited: Partition<String> = Partition::new(&frame.split);
    for (path, bytes) in files {
        let texts = written.get(disk::file_name(path).as_str()).map_or(&[][..], Vec::as_slice);
        let mut region = Region::new(path.clone(), bytes, texts, frame);
        if region.touch == Touch::Edited {
            match region.scopes().iter().find_map(|scope| Some(edited.overlapping(scope).next()?.1.clone())) {
                Some(other) => region.contents = Err(InputError::new(format!("it overlaps {other}, also edited"))),
                None => region.scopes().iter().for_each(|scope| edited.insert(scope.clone(), region.name())),
            }
        }
        regions.push(region);
    }
    regions
}

/// The parts of the run before any certificate is looked at, and the records that they come from.
pub fn assemble(entries: &[Entry], regions: &[Region], frame: &Discovery) -> (Vec<Part>, Vec<Entry>) {
    let (mut found, mut edits) = (Partition::new(&frame.split), Partition::new(&frame.split));
    for (index, entry) in entries.iter().enumerate() {
        let (layer, record) = match entry {
            Entry::Finding(record) => (&mut found, record),
            Entry::Edit(record) => (&mut edits, record),
            _ => continue,
        };
        if partition::fits(&frame.split, &record.scope) {
            layer.insert(record.scope.clone(), (index, record));
        }
    }
    let live = found.iter().chain(edits.iter()).map(|(_, &(index, _))| index).sorted().dedup();
    let live = live.map(|index| entries[index].clone()).collect();
    let [found, edits] = [found, edits].map(|layer| recorded_parts(&layer, frame));

    let mut parts = found.clone();
    for region in regions.iter().filter(|region| region.touch != Touch::Untouched && region.contents.is_err()) {
        let before = region.written.as_ref().and_then(|text| regions::parse_in(frame, text).ok());
        for scope in before.iter().flat_map(|before| &before.scopes) {
            parts.insert(scope.clone(), Part::pending(scope, None, format!("{} cannot be read.", region.name())));
        }
    }
    for region in regions.iter().filter(|region| region.touch == Touch::Edited) {
        let Ok(contents) = &region.contents else { continue };
        for scope in &contents.scopes {
            let mut insert = |scope, part| parts.insert(scope, Part { edited_in: Some(region.path.clone()), ..part });
            let unchecked = format!("{} was edited, and has not been checked since.", region.name());
            insert(scope.clone(), Part::pending(scope, Some(contents.formula.clone()), unchecked));
            // Whatever is on record for this very formula still holds for it.
            for (known, part) in found.overlapping(scope).chain(edits.overlapping(scope)) {
                let same =
                    intersection(known, scope).filter(|_| part.finding.formula.as_ref() == Some(&contents.formula));
                same.into_iter().for_each(|scope| insert(scope, part.clone()));
            }
        }
    }
    for gap in parts.gaps(&frame.split.whole()) {
        parts.insert(gap.clone(), Part::pending(&gap, None, "Not reached yet.".to_owned()));
    }
    let narrowed = |(scope, part): (&Pattern, &Part)| {
        let mut part = part.clone();
        part.finding.scope = scope.clone();
        part.finding.evidence.misses.retain(|miss| frame.split.contains(scope, &miss.position));
        part
    };
    (parts.iter().map(narrowed).collect(), live)
}

fn recorded_parts(layer: &Partition<(usize, &Record)>, frame: &Discovery) -> Partition<Part> {
    let mut parts = Partition::new(&frame.split);
    for (scope, (_, record)) in layer.iter() {
        if let Ok(finding) = record.finding(&frame.variables) {
            parts.insert(scope.clone(), Part::new(finding));
        }
    }
    parts
}
