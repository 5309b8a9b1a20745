//! `report`: write a run's reports again from what its folder holds now.

use std::path::PathBuf;

use nimstrata_core::budget::Budget;

use super::{Exit, Failure, Progress, ending, print, read_run};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The run folder
    #[arg(value_name = "RUN")]
    root: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let run = read_run(&self.root)?;
        let progress = Progress::new();
        let html = ending::write_report(&self.root, &run, false, &Budget::unlimited(), &|event| progress.show(event))?;
        drop(progress);
        print(&format!("{}\n{}\n{}", run.discovery.title, html.with_extension("md").display(), html.display()))?;
        Ok(Exit::Success)
    }
}
