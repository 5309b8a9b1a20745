//! Runs the real binary in a scratch folder, and looks at what it prints and leaves there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// A scratch folder that commands run in.
pub struct Desk(tempfile::TempDir);

pub struct Output {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Words are split at spaces, except between single quotes.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nimstrata"));
        for (index, piece) in line.split('\'').enumerate() {
            command.args(if index % 2 == 0 { piece.split_whitespace().collect() } else { vec![piece] });
        }
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap().into()
    }

    /// Runs a command with `input` on its standard input.
    pub fn feed(&self, line: &str, input: impl Into<Vec<u8>>) -> Output {
        std::fs::write(self.path("stdin"), input.into()).unwrap();
        self.command(line).stdin(std::fs::File::open(self.path("stdin")).unwrap()).output().unwrap().into()
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    #[track_caller]
    pub fn expect(&self, code: i32, line: &str) -> Output {
        let output = self.run(line);
        assert_eq!(output.code, Some(code), "{line}\n{}\n{}", output.out, output.err);
        output
    }

    /// The number of subfamilies of the run with this status.
    #[track_caller]
    pub fn count(&self, run: &str, status: &str) -> u64 {
        let json: serde_json::Value =
            serde_json::from_str(&self.expect(0, &format!("status {run} --json")).out).unwrap();
        json["subfamilies"][status].as_u64().unwrap()
    }

    /// The region files of a run, by name.
    pub fn regions(&self, run: &str) -> BTreeMap<String, String> {
        let files = files_under(&self.path(run).join("regions")).into_iter();
        files.map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), read(&path))).collect()
    }

    /// Rewrites a file, which `change` must alter.
    #[track_caller]
    pub fn edit(&self, name: &str, change: impl FnOnce(&str) -> String) -> String {
        let before = read(&self.path(name));
        let after = change(&before);
        assert_ne!(before, after);
        self.write(name, &after);
        after
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }
}

impl Output {
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert_says(&self.out, &[words]);
        self
    }

    #[track_caller]
    pub fn complains(self, words: &str) -> Self {
        assert_says(&self.err, &[words]);
        self
    }
}

pub fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

#[track_caller]
pub fn assert_says(page: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(page.contains(phrase), "no {phrase:?} in\n{page}");
    }
}
