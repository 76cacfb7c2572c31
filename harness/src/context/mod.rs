//! What the commands share.

mod console;
pub mod destination;
mod errors;
pub mod one_puzzle;
pub mod options;
pub mod publish;
pub mod summaries;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use crate::cache::{self, Cache};
use crate::cases::check_writable;
use crate::cli::args::Common;
use crate::commands::test::loose_solution;
use crate::engine::Engine;
use crate::engine::plan::{Overrides, Plan, Selection, selects_in};
use crate::engine::run::Advice;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::process::{self, Host};
use crate::project::{Kind, Project};
use crate::puzzle::{Case, Puzzle};
use crate::text::escape::{self, shell_word};
use crate::text::names::some_of;
use crate::text::units::{milliseconds, show_size, show_time};
use console::Console;
use options::{Judging, OneSolution};

/// Where the cases of a file that is no puzzle's are, unless `--cases` names another folder.
const LOOSE_CASES: &str = "test";

pub struct Context {
    pub console: Arc<Console>,
    pub common: Common,
    pub started: Instant,
    host: OnceLock<Arc<Host>>,
    /// The project's folder and its cache size. Set once a project has been read, since it may have used the cache.
    cache_share: Cell<Option<(PathBuf, u64)>>,
}

impl Context {
    pub fn new(common: Common) -> Self {
        Self {
            console: Arc::new(Console::new(&common)),
            common,
            started: Instant::now(),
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

    /// For when the work is done, and its builds are no longer needed.
    pub fn trim_cache(&self) {
        if let (Some((project, max_size)), Ok(mut cache)) = (self.cache_share.take(), Cache::locate()) {
            cache.max_size = max_size;
            // A cache that cannot be written has had its warning.
            _ = cache.trim(&project);
        }
    }

    pub fn elapsed_ms(&self) -> f64 {
        milliseconds(self.started.elapsed())
    }

    pub fn places(&self) -> Result<Places> {
        Places::find(self.common.directory.as_deref())
    }

    /// For the commands that write, which they never do into a package.
    pub fn project_places(&self) -> Result<Places> {
        let places = self.places()?;
        if places.is_project() {
            Ok(places)
        } else {
            let cause = "this command writes files, so it works only in a project, not in a problem package or a zip";
            Err(Error::invalid(&places.as_known(&places.root), cause))
        }
    }

    pub fn select(&self, project: Project, judging: &Judging, selectors: &[String]) -> Result<Selection> {
        let max_size = project.config.cache_size.unwrap_or(cache::USUAL_SIZE);
        self.cache_share.set(Some((project.places.as_known(project.base()), max_size)));
        Selection::of(project, selectors, &judging.overrides(), |warnings| self.console.warn(warnings))
    }

    pub fn open(
        &self,
        judging: &Judging,
        selectors: &[String],
        read: impl FnOnce() -> Result<Project>,
    ) -> Result<(Engine, Selection)> {
        let host = self.host()?;
        let mut selection = self.select(read()?, judging, selectors)?;
        let jobs = self.common.jobs.unwrap_or_else(process::cores);
        Ok((Engine::new(host, &mut selection.project, jobs, self.console.clone())?, selection))
    }

    /// The runnable part of a selection. It is an error for there to be none.
    pub fn plan(
        &self,
        judging: &Judging,
        selectors: &[String],
        cases: &[String],
        read: impl FnOnce() -> Result<Project>,
    ) -> Result<(Engine, Plan)> {
        let (engine, selection) = self.open(judging, selectors, read)?;
        Ok((engine, self.plan_runnable(selection, cases)?))
    }

    pub fn plan_runnable(&self, selection: Selection, cases: &[String]) -> Result<Plan> {
        let mut plan = self.plan_all(selection, cases)?;
        let has_named_solution_without_cases =
            plan.puzzles.iter().any(|selected| selected.has_named_solution && selected.puzzle.cases.is_empty());
        plan.keep_runnable();
        if has_named_solution_without_cases && !plan.puzzles.is_empty() {
            self.console.warn(&plan.warnings);
            return Err(Error::message(
                "a solution that you named has no cases; add a case, or leave the solution out",
            ));
        } else if plan.puzzles.is_empty() {
            self.console.warn(&plan.warnings);
            return Err(Error::message(
                "there is nothing to run: a puzzle needs a solution and a case, such as solutions/NAME/main.rs and cases/NAME/1.in",
            ));
        }
        Ok(plan)
    }

    /// A plan of one puzzle, with just the selected solution and `cases`. A file that is no puzzle's is taken as `judge test` takes it.
    pub fn one_solution(&self, one: &OneSolution, judging: &Judging, cases: &[String]) -> Result<(Engine, Plan)> {
        self.plan_one_solution(one, judging, cases, !cases.is_empty())
    }

    /// As [`Self::one_solution`]. A file that is no puzzle's has the cases in `test`, if that folder exists.
    pub fn one_solution_with_all_cases(&self, one: &OneSolution, judging: &Judging) -> Result<(Engine, Plan)> {
        let has_cases = Places::at(self.common.directory.as_deref())?.root.join(LOOSE_CASES).is_dir();
        self.plan_one_solution(one, judging, &[], has_cases)
    }

    fn plan_one_solution(
        &self,
        OneSolution { selector, folder }: &OneSolution,
        judging: &Judging,
        cases: &[String],
        reads_loose_cases: bool,
    ) -> Result<(Engine, Plan)> {
        self.host()?;
        let loose = || {
            let places = Places::at(self.common.directory.as_deref())?;
            let folder = folder.as_deref().or(reads_loose_cases.then_some(Path::new(LOOSE_CASES)));
            Project::loose(places.clone(), loose_solution(&places, selector.as_ref())?, folder)
        };
        let is_file = Path::new(selector).is_file();
        let is_loose = |project: &Project| is_file && !selects_in(project, selector);
        let project = match self.places() {
            _ if folder.is_some() => loose()?,
            Err(_) if is_file => loose()?,
            places => Some(Project::read(places?)?).filter(|project| !is_loose(project)).map_or_else(loose, Ok)?,
        };
        let selectors = if project.kind == Kind::Loose { &[] } else { std::slice::from_ref(selector) };
        let (engine, selection) = self.open(judging, selectors, || Ok(project))?;
        let mut plan = self.plan_all(selection, cases)?;
        plan.puzzles.retain(|selected| !selected.puzzle.solutions.is_empty());
        let puzzles = plan.puzzles.iter().map(|selected| &selected.puzzle);
        let labels =
            Vec::from_iter(puzzles.flat_map(|puzzle| puzzle.solutions.iter().map(|solution| puzzle.label(solution))));
        match labels.len() {
            1 => Ok((engine, plan)),
            0 => Err(Error::message(format!("`{selector}` selects no solution"))),
            _ => Err(Error::message(format!(
                "`{selector}` selects several solutions; name one of {}",
                some_of(labels.into_iter())
            ))),
        }
    }

    /// Runnable or not. If no case matches, the warnings so far are shown, since they may say why.
    pub fn plan_all(&self, selection: Selection, cases: &[String]) -> Result<Plan> {
        let mut plan = Plan::default();
        match plan.select(selection, cases) {
            Ok(()) => Ok(plan),
            Err(error) => {
                self.console.warn(&plan.warnings);
                Err(error)
            }
        }
    }

    /// `judge COMMAND`, for the same folder as this run.
    pub fn command(&self, command: &str) -> String {
        let folder = self.common.directory.as_ref().map(|folder| format!(" -C {}", shell_word(&escape::path(folder))));
        format!("judge {command}{}", folder.unwrap_or_default())
    }

    pub fn advice(&self, judging: &Judging, places: &Places) -> ProjectAdvice {
        ProjectAdvice {
            run: self.command("run"),
            exec: self.command("exec"),
            bless: self.command("bless"),
            flags: judging.flags(),
            places: places.clone(),
        }
    }
}

impl Judging {
    pub fn overrides(&self) -> Overrides {
        let Self {
            time_limit,
            memory_limit,
            compare,
            tolerance,
            ignore_case,
            defines,
            input_file,
            output_file,
            sandbox,
            debug,
        } = self.clone();
        Overrides {
            time_limit,
            memory_limit,
            compare,
            tolerance,
            ignore_case,
            defines,
            input_file,
            output_file,
            sandbox,
            debug,
        }
    }

    /// The options as they could be typed again, each after a space.
    pub fn flags(&self) -> String {
        let exact_size = |bytes: u64| {
            Some(show_size(bytes)).filter(|size| !size.contains(['.', ','])).unwrap_or(format!("{bytes}B"))
        };
        let flags = [
            self.time_limit.map(|time| format!(" --time-limit {}", show_time(time).replace(' ', ""))),
            self.memory_limit.map(|size| format!(" --memory-limit {}", exact_size(size).replace(' ', ""))),
            self.compare.map(|spacing| format!(" --compare {spacing:?}").to_lowercase()),
            self.tolerance.map(|error| format!(" --tolerance {error:e}")),
            self.ignore_case.then(|| " --ignore-case".to_owned()),
            Some(self.defines.iter().map(|define| format!(" --define {}", shell_word(&define.to_string()))).collect()),
            self.input_file.as_ref().map(|name| format!(" --input-file={}", shell_word(name))),
            self.output_file.as_ref().map(|name| format!(" --output-file={}", shell_word(name))),
            self.sandbox.then(|| " --sandbox".to_owned()),
            self.debug.then(|| " --debug".to_owned()),
        ];
        flags.into_iter().flatten().collect()
    }
}

pub struct ProjectAdvice {
    run: String,
    exec: String,
    bless: String,
    flags: String,
    places: Places,
}

impl Advice for ProjectAdvice {
    fn again(&self, selector: &str) -> String {
        format!("{} {}{}", self.run, shell_word(selector), self.flags)
    }

    fn exec(&self, selector: &str) -> String {
        format!("{} {}{}", self.exec, shell_word(selector), self.flags)
    }

    fn write_answer(&self, puzzle: &Puzzle, case: &Case) -> String {
        if !self.places.is_project() {
            "the package lacks it".to_owned()
        } else if check_writable(case, &self.places).is_err() {
            "the file that it came in lacks it".to_owned()
        } else {
            format!("to write one: {} {}", self.bless, shell_word(&puzzle.name))
        }
    }
}
