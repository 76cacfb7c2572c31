//! Selects, builds and runs many programs on many cases.

mod build_list;
mod counting;
mod earlier;
mod entrant;
mod generate;
mod history;
mod identical_cases;
mod inference;
mod plan;
mod policy;
mod prepare;
mod run;
pub mod schedule;
mod seen_failures;
mod workers;
mod wrong_tests;

use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::build::Builder;
use crate::cache::{Cache, Scope};
use crate::error::{Result, Warnings};
use crate::judging::{Evidence, Judgement};
use crate::places::Places;
use crate::process::Host;
use crate::project::Project;
use crate::puzzle::Case;
use crate::report::CaseResult;
use workers::Workers;

pub use build_list::BuildList;
pub use counting::Counter;
pub use earlier::EarlierResults;
pub use entrant::Entrant;
pub use inference::infer_time_limits;
pub use plan::{
    JudgingOptions, Plan, SelectedPuzzle, Selection, case_digest, puzzle_around, puzzle_starting_with, puzzles_selected,
};
pub use policy::{Policy, Tracing, Validation};
pub use prepare::{BuiltPuzzle, BuiltSolution, CompileError, NotRun};
pub use run::{AFTER_FAIL_FAST, Advice, BuiltPlan, Judged};
pub use schedule::{ScheduleOptions, SolutionRun};

/// Receives progress updates.
pub trait Progress: Send + Sync {
    fn begin(&self, activity: &str, steps: Option<usize>);
    fn step(&self, failed: bool);
}

/// What every command needs to run programs: workers, a builder and the cache.
pub struct Engine {
    pub places: Places,
    pub cache: Cache,
    pub host: Arc<Host>,
    pub workers: Workers,
    pub builder: Builder,
    pub progress: Arc<dyn Progress>,
    /// How a plain run builds and judges, with the command line's `--debug`.
    pub policy: Policy,
    warnings: Mutex<Warnings>,
}

impl Engine {
    /// Adds to the project's warnings if there is no cache.
    pub fn new(host: &Arc<Host>, selection: &mut Selection, jobs: usize, progress: Arc<dyn Progress>) -> Result<Self> {
        let read_policy =
            selection.puzzles.iter().any(|puzzle| puzzle.rules.sandbox).then(|| selection.read_policy(host));
        let root = selection.project.base().to_owned();
        let Project { places, languages, warnings, config, .. } = &mut selection.project;
        let mut cache = Cache::open().or_else(|error| {
            warnings.push(format!("nothing is cached: {error}"));
            host.new_folder().map(Cache::at)
        })?;
        cache.max_size = config.cache_size.unwrap_or(cache.max_size);
        let derived = cache.derived_sections().into_iter().chain([host.scratch().to_owned()]).collect();
        let builder = Builder::new(
            Scope { root, derived, copy: None },
            languages.clone(),
            cache.clone(),
            read_policy,
            places.kind,
        );
        Ok(Self {
            places: places.clone(),
            cache,
            host: Arc::clone(host),
            workers: Workers::new(host, jobs),
            builder,
            progress,
            policy: Policy { debug: selection.is_debug, ..Policy::default() },
            warnings: Mutex::default(),
        })
    }

    /// An engine for the same project in a temporary `copy` of the repository. It uses the same tools.
    pub fn for_copy(&self, selection: &mut Selection, copy: &Path) -> Result<Self> {
        let mut engine = Self::new(&self.host, selection, self.workers.count(), Arc::clone(&self.progress))?;
        let builder = &mut engine.builder;
        (builder.scope.copy, builder.tool_folder) = (Some(copy.to_owned()), self.builder.tool_folder.clone());
        if let Some((policy, present)) = builder.policy.as_mut().zip(self.builder.policy.as_ref()) {
            policy.hide_secrets_of(present);
        }
        Ok(engine)
    }

    pub fn dismiss_workers(&self) {
        self.workers.dismiss();
    }

    pub fn scope(&self) -> &Scope {
        &self.builder.scope
    }

    /// The warnings that have come up since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.lock().expect("storing does not panic");
        warnings.extend(self.builder.take_warning());
        warnings.take()
    }

    pub fn warn(&self, warning: String) {
        self.warnings.lock().expect("storing does not panic").push(warning);
    }

    /// Turns a judgement into a report's result. Adds the case's path, and shortens the paths in its messages.
    pub fn result(&self, judgement: Judgement, case: &Case) -> CaseResult {
        let mut result = CaseResult::of(judgement, &case.name);
        let mut texts = Vec::from_iter(&mut result.message);
        if let Some(Evidence { path, stderr, crash, .. }) = result.evidence.as_deref_mut() {
            *path = self.places.show(&case.input);
            texts.extend(stderr.iter_mut().chain(crash));
        }
        for text in texts {
            *text = self.places.shorten(text);
        }
        result
    }
}
