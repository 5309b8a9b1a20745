//! Embeds the catalogue: the certificate of every run under regions/ that has a theorem, and apart from it the statement.
//!
//! `outcome` reads only the statement. A test checks each certificate, and compares what it proves with that.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

const MANIFEST: &str = "run.toml";
const CERTIFICATE: &str = "certificates/theorem.json.gz";

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("regions");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // Cargo would rebuild every time if it were told to watch a folder that does not exist.
    println!("cargo::rerun-if-changed={}", if root.exists() { "regions" } else { "build.rs" });
    let mut entries = Vec::new();
    let folders = root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for run in folders.filter(|folder| folder.join(CERTIFICATE).is_file()) {
        let certificate = io::read_to_string(GzDecoder::new(fs::File::open(run.join(CERTIFICATE))?))?;
        let before = |key: &str| {
            let parts = certificate.split_once(&format!(",\"{key}\":"));
            parts.map(|parts| parts.0).ok_or_else(|| format!("the certificate of {} has no {key}", run.display()))
        };
        let (scope, statement) = (format!("{}}}", before("region")?), format!("{},\"proofs\":[]}}", before("proofs")?));
        let (name, manifest) = (run.strip_prefix(&root)?, fs::read_to_string(run.join(MANIFEST))?);
        let path = out.join(name);
        let mut packed = GzEncoder::new(fs::File::create(&path)?, Compression::default());
        packed.write_all(statement.as_bytes())?;
        packed.finish()?;
        let texts = format!("name: {name:?}, manifest: {manifest:?}, scope: {scope:?}");
        let files =
            format!("statement: include_bytes!({path:?}), certificate: include_bytes!({:?})", run.join(CERTIFICATE));
        entries.push((statement.len(), format!("Entry {{ {texts}, {files} }},\n")));
    }
    // Smallest first: of the theorems that cover a position, that one is the quickest to read.
    entries.sort();
    let entries: String = entries.into_iter().map(|(_, entry)| entry).collect();
    Ok(fs::write(out.join("catalogue.rs"), format!("&[\n{entries}]\n"))?)
}
