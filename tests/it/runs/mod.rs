//! Run folders, and the commands that work on them.

mod claims;
mod discover;
mod edits;
mod overnight;
mod own_data;
mod reports;
mod rerun;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// `1^n.2^m`, as Li and Chen state it.
const ONES_AND_TWOS: &str = "(n1 even and n2 even and n2 >= 2) or (n1 odd and n2 = 0)";

/// A scratch folder that commands run in.
struct Desk(tempfile::TempDir);

struct Output {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Words are split at spaces, except between single quotes.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nimstrata"));
        for (index, piece) in line.split('\'').enumerate() {
            command.args(if index % 2 == 0 { piece.split_whitespace().collect() } else { vec![piece] });
        }
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    fn spawn(&self, line: &str) -> Child {
        self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    fn run(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { code: output.status.code(), out, err }
    }

    #[track_caller]
    fn expect(&self, code: i32, line: &str) -> Output {
        let output = self.run(line);
        assert_eq!(output.code, Some(code), "{line}\n{}\n{}", output.out, output.err);
        output
    }

    /// The number of subfamilies of the run with this status.
    #[track_caller]
    fn count(&self, run: &str, status: &str) -> u64 {
        let json: serde_json::Value =
            serde_json::from_str(&self.expect(0, &format!("status {run} --json")).out).unwrap();
        json["subfamilies"][status].as_u64().unwrap()
    }

    /// The region files of a run, by name.
    fn regions(&self, run: &str) -> BTreeMap<String, String> {
        let files = files_under(&self.path(run).join("regions")).into_iter();
        files.map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), read(&path))).collect()
    }

    /// Rewrites a file, which `change` must alter.
    #[track_caller]
    fn edit(&self, name: &str, change: impl FnOnce(&str) -> String) -> String {
        let before = read(&self.path(name));
        let after = change(&before);
        assert_ne!(before, after);
        std::fs::write(self.path(name), &after).unwrap();
        after
    }
}

impl Output {
    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.out.contains(words), "no `{words}` in\n{}", self.out);
        self
    }

    #[track_caller]
    fn complains(self, words: &str) -> Self {
        assert!(self.err.contains(words), "no `{words}` in\n{}", self.err);
        self
    }
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// A region file's text with another description.
fn described_as(text: &str, formula: &str) -> String {
    format!("{}P when:\n{formula}\n", text.split_once("P when:").unwrap().0)
}
