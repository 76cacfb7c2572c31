//! What the commands share.

mod advice;
mod command;
mod console;
mod destination;
mod errors;
pub mod one_puzzle;
mod opening;
mod options;
mod publish;
mod run;
mod summaries;
mod why;

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use crate::cache::{self, Cache};
use crate::engine::{Engine, JudgingOptions, Plan, Selection};
use crate::error::{Error, Result};
use crate::places::{Kind, Places};
use crate::process::{self, Host};
use crate::project::{Project, locate};
use crate::text::{escape, milliseconds, shell_word};
use console::Console;

pub use advice::ProjectAdvice;
pub use command::{Command, Group, Status, parse_args};
pub use destination::Destination;
pub use one_puzzle::plan_with_trusted;
pub use options::{
    Cases, Common, Generating, Overwrite, Reference, Reports, RunOptions, Selectors, Stopping, SummaryFiles, number_in,
    split,
};
pub use publish::Publisher;
pub use run::judge;
pub use summaries::Summaries;
pub use why::{Question, explain};

pub struct Context {
    pub console: Arc<Console>,
    pub common: Common,
    pub started: Instant,
    /// The definition of the whole command line.
    pub command_line: fn() -> clap::Command,
    host: OnceLock<Arc<Host>>,
    /// The project's folder and its cache size limit. Set once a project is read, since it may then use the cache.
    cache_share: Cell<Option<(PathBuf, u64)>>,
}

impl Context {
    pub fn new(common: Common, command_line: fn() -> clap::Command) -> Self {
        Self {
            console: Arc::new(Console::new(&common)),
            common,
            started: Instant::now(),
            command_line,
            host: OnceLock::new(),
            cache_share: Cell::new(None),
        }
    }

    /// The first call must come before the project is read, while this process is still small.
    pub fn host(&self) -> Result<&Arc<Host>> {
        match self.host.get() {
            Some(host) => Ok(host),
            None => Host::start().map(|host| self.host.get_or_init(|| Arc::new(host))),
        }
    }

    pub fn signal_exit_code(&self) -> Option<u8> {
        self.host.get()?.cancel.exit_code()
    }

    /// Call this only when the builds are no longer needed.
    pub fn trim_cache(&self) {
        if let (Some((project, max_size)), Ok(mut cache)) = (self.cache_share.take(), Cache::locate()) {
            cache.max_size = max_size;
            // If the cache cannot be written, the user has already been warned.
            _ = cache.trim(&project);
        }
    }

    pub fn elapsed_ms(&self) -> f64 {
        milliseconds(self.started.elapsed())
    }

    pub fn places(&self) -> Result<Places> {
        locate::nearest(self.common.directory.as_deref())
    }

    /// The project for a command that writes files.
    pub fn project_places(&self) -> Result<Places> {
        self.places().and_then(|places| check_is_writable(&places).map(|()| places))
    }

    pub fn select(&self, project: Project, judging: &JudgingOptions, selectors: &[String]) -> Result<Selection> {
        let max_size = project.config.cache_size.unwrap_or(cache::USUAL_SIZE);
        self.cache_share.set(Some((project.places.original_path(project.base()), max_size)));
        // Loose files are all that their project holds.
        let selectors = if project.places.kind == Kind::Loose { &[] } else { selectors };
        Selection::of(project, selectors, judging, |warnings| self.console.warn(warnings))
    }

    pub fn open_with(
        &self,
        judging: &JudgingOptions,
        selectors: &[String],
        read: impl FnOnce() -> Result<Project>,
    ) -> Result<(Engine, Selection)> {
        let host = self.host()?;
        let mut selection = self.select(read()?, judging, selectors)?;
        let jobs = self.common.jobs.unwrap_or_else(process::cores);
        Ok((Engine::new(host, &mut selection, jobs, self.console.clone())?, selection))
    }

    pub fn plan(&self, judging: &JudgingOptions, selectors: &Selectors) -> Result<(Engine, Plan)> {
        let (engine, selection) = self.open(judging, &selectors.names)?;
        Ok((engine, self.plan_runnable(selection, &selectors.cases.globs)?))
    }

    /// Keeps only the puzzles that have something to run, and fails if there are none.
    pub fn plan_runnable(&self, selection: Selection, cases: &[String]) -> Result<Plan> {
        let mut plan = self.plan_all(selection, cases)?;
        let has_named_solution_without_cases =
            plan.puzzles.iter().any(|selected| selected.has_named_solution && selected.puzzle.cases.is_empty());
        plan.keep_runnable();
        let cause = if plan.puzzles.is_empty() {
            "there is nothing to run: a puzzle needs a solution and a case, such as solutions/NAME/main.rs and cases/NAME/1.in"
        } else if has_named_solution_without_cases {
            "a solution that you named has no cases; add a case, or leave the solution out"
        } else {
            return Ok(plan);
        };
        self.console.warn(&plan.warnings);
        Err(Error::message(cause))
    }

    /// Keeps even the puzzles that have nothing to run. On failure the warnings are shown, since they may say why.
    pub fn plan_all(&self, selection: Selection, cases: &[String]) -> Result<Plan> {
        let mut plan = Plan::default();
        plan.select(selection, cases).inspect_err(|_| self.console.warn(&plan.warnings))?;
        Ok(plan)
    }

    /// The text `judge COMMAND`, with this run's `-C` option.
    pub fn command(&self, command: &str) -> String {
        let folder = self.common.directory.as_ref().map(|folder| format!(" -C {}", shell_word(&escape::path(folder))));
        format!("judge {command}{}", folder.unwrap_or_default())
    }
}

/// Fails in a package, since the judge never changes one.
pub fn check_is_writable(places: &Places) -> Result<()> {
    let cause = "this command writes files, so it works only in a project, not in a problem package or a zip";
    if places.is_writable() { Ok(()) } else { Err(Error::invalid(&places.original_path(&places.root), cause)) }
}
