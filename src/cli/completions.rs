//! `completions`: print the script with which a shell completes commands and options.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, Failure, print};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The shell to complete in
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "nimstrata", &mut script);
        print(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Success)
    }
}
