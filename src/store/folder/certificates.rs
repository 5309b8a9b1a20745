//! The files in `certificates/`. Nothing in them counts until the checker has accepted it in this process.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard, PoisonError};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use hashbrown::HashSet;
use nimstrata_check::{Certificate, Corollary, Rejection, Theorem};
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Pattern;

use super::{CERTIFICATES, Damage, Folder, regions};
use crate::model::{Discovery, Proof, RunError, Update};
use crate::store::disk;

const EXTENSION: &str = "json.gz";

/// What the checker has accepted so far, so that each certificate is checked once.
#[derive(Default)]
pub struct Checked {
    /// The bytes of the theorem's file, and what they prove.
    proof: Option<(Vec<u8>, Arc<Proof>)>,
    /// The descriptions that follow from that theorem.
    corollaries: HashSet<(Pattern, Formula)>,
}

/// Why a description is not proved.
#[derive(Clone, Debug)]
pub enum Uncertified {
    NoCertificate,
    /// There is a certificate for these subfamilies, but not for this description of them.
    Rejected(Rejection),
    Damaged(Damage),
    Stopped(Stop),
}

impl Folder {
    /// Saves the certificate in `update`, if it holds one. Only the highest theorem is kept.
    pub(super) fn save_certificate(&self, frame: &Discovery, update: &Update) -> Result<(), RunError> {
        if let Update::Theorem(proof) = update {
            let bytes = pack(&proof.certificate.to_text());
            disk::write_atomically(&self.theorem_path(), &bytes)?;
            *self.checked() = Checked { proof: Some((bytes, Arc::clone(proof))), ..Checked::default() };
        } else if let Update::Corollary { scope, formula, is_edit, certificate } = update {
            disk::write_atomically(&self.corollary_path(frame, scope, *is_edit), &pack(&certificate.to_text()))?;
            self.checked().corollaries.insert((scope.clone(), formula.clone()));
        }
        Ok(())
    }

    pub(super) fn theorem_path(&self) -> PathBuf {
        self.root.join(CERTIFICATES).join(format!("theorem.{EXTENSION}"))
    }

    /// What the bytes of the theorem's file prove about the run's game.
    pub(super) fn check_theorem(&self, bytes: &[u8], budget: &Budget) -> Result<Arc<Proof>, Uncertified> {
        if let Some((_, proof)) = self.checked().proof.as_ref().filter(|(known, _)| known == bytes) {
            return Ok(Arc::clone(proof));
        }
        let path = self.theorem_path();
        let game = self.topic.game().ok_or_else(|| damaged(&path, "a table has no rules to prove anything from"))?;
        let text = unpack(&path, bytes, budget)?;
        let certificate = Certificate::from_text(&text).map_err(|error| damaged(&path, error))?;
        let proof = Proof::check(game, certificate, budget).map(Arc::new).map_err(|rejection| match rejection {
            Rejection::Stopped(stop) => Uncertified::Stopped(stop),
            other => damaged(&path, format!("the checker rejects it: {other}")),
        })?;
        *self.checked() = Checked { proof: Some((bytes.to_vec(), Arc::clone(&proof))), ..Checked::default() };
        Ok(proof)
    }

    /// Succeeds if the checker accepts a saved proof that `formula` describes `scope`, given `theorem`.
    pub(super) fn check_corollary(
        &self,
        theorem: &Theorem,
        frame: &Discovery,
        (scope, formula): (&Pattern, &Formula),
        budget: &Budget,
    ) -> Result<(), Uncertified> {
        let key = (scope.clone(), formula.clone());
        if self.checked().corollaries.contains(&key) {
            return Ok(());
        }
        let claim = frame.claim(scope, formula).ok_or(Uncertified::NoCertificate)?;
        let mut reason = Uncertified::NoCertificate;
        for path in [false, true].map(|is_edit| self.corollary_path(frame, scope, is_edit)) {
            let Some(bytes) = disk::read_if_present(&path).map_err(|error| damaged(&path, error))? else { continue };
            let corollary = Corollary::from_text(&unpack(&path, &bytes, budget)?);
            match theorem.check_corollary(&claim, &corollary.map_err(|error| damaged(&path, error))?, budget) {
                Ok(_) => {
                    self.checked().corollaries.insert(key);
                    return Ok(());
                }
                Err(Rejection::Stopped(stop)) => return Err(Uncertified::Stopped(stop)),
                Err(rejection) => reason = Uncertified::Rejected(rejection),
            }
        }
        Err(reason)
    }

    /// An edit has a file of its own, so that undoing it brings back the run's description with its proof.
    fn corollary_path(&self, frame: &Discovery, scope: &Pattern, is_edit: bool) -> PathBuf {
        let (stem, edit) = (regions::stem(&frame.split, scope), if is_edit { "-edited" } else { "" });
        self.root.join(CERTIFICATES).join(format!("corollary-{stem}{edit}.{EXTENSION}"))
    }

    fn checked(&self) -> MutexGuard<'_, Checked> {
        self.checked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn damaged(path: &Path, reason: impl ToString) -> Uncertified {
    Uncertified::Damaged(Damage::new(path, reason))
}

fn pack(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}

fn unpack(path: &Path, bytes: &[u8], budget: &Budget) -> Result<String, Uncertified> {
    let room = budget.memory_left().map_or(u64::MAX, |left| left / 2);
    let mut text = Vec::new();
    GzDecoder::new(bytes).take(room).read_to_end(&mut text).map_err(|error| damaged(path, error))?;
    if text.len() as u64 == room {
        return Err(Uncertified::Stopped(Stop::Memory));
    }
    String::from_utf8(text).map_err(|error| damaged(path, error))
}
