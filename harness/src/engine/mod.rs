//! Whole jobs: many programs on many cases.

pub mod earlier;
mod generate;
mod history;
pub mod inference;
pub mod plan;
pub mod prepare;
pub mod run;
pub mod schedule;
mod twins;
mod workers;

use std::sync::{Arc, Mutex};

use crate::build::Builder;
use crate::cache::Cache;
use crate::cache::fingerprint::Scope;
use crate::error::Result;
use crate::judging::Judgement;
use crate::places::Places;
use crate::process::Host;
use crate::process::sandbox::Policy;
use crate::project::Project;
use crate::puzzle::{Case, Puzzle};
use crate::report::{CaseResult, Evidence};
use workers::Workers;

/// Hears how the work is going.
pub trait Progress: Send + Sync {
    fn begin(&self, activity: &str, steps: Option<usize>);
    fn step(&self, failed: bool);
}

/// What every job needs: workers, a builder, and somewhere to remember things.
pub struct Engine {
    pub places: Places,
    pub cache: Cache,
    pub host: Arc<Host>,
    pub workers: Workers,
    pub builder: Builder,
    pub progress: Arc<dyn Progress>,
    warnings: Mutex<Vec<String>>,
}

impl Engine {
    /// Adds to the project's warnings if there is no cache.
    pub fn new(host: &Arc<Host>, project: &mut Project, jobs: usize, progress: Arc<dyn Progress>) -> Result<Self> {
        let root = project.base().to_owned();
        let Project { places, languages, puzzles, warnings, kind, config } = project;
        let mut cache = match Cache::open() {
            Ok(cache) => cache,
            Err(error) => {
                warnings.push(format!("nothing is cached: {error}"));
                Cache::at(host.new_folder()?)
            }
        };
        cache.max_size = config.cache_size.unwrap_or(cache.max_size);
        let policy = puzzles.iter().any(|puzzle| puzzle.sandbox).then(|| sandbox_policy(host, places, puzzles));
        let derived = cache.derived_sections().into_iter().chain([host.scratch().to_owned()]).collect();
        let builder = Builder::new(Scope { root, derived }, languages.clone(), cache.clone(), policy, *kind);
        let workers = Workers::new(host, jobs);
        Ok(Self {
            places: places.clone(),
            cache,
            host: Arc::clone(host),
            workers,
            builder,
            progress,
            warnings: Mutex::default(),
        })
    }

    /// For programs that are to be confined though their puzzle does not ask for that.
    pub fn allow_sandbox(&mut self, project: &Project) {
        self.builder.policy.get_or_insert_with(|| sandbox_policy(&self.host, &project.places, &project.puzzles));
    }

    pub fn dismiss_workers(&self) {
        self.workers.dismiss();
    }

    pub fn scope(&self) -> &Scope {
        &self.builder.scope
    }

    /// What building has given cause to warn of since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut warnings = std::mem::take(&mut *self.warnings.lock().expect("storing does not panic"));
        warnings.extend(self.builder.take_warning());
        warnings
    }

    pub fn warn(&self, warning: String) {
        let mut warnings = self.warnings.lock().expect("storing does not panic");
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// A judgement as a report has it: with where its case is, and with short paths in what else is said.
    pub fn result(&self, judgement: Judgement, case: &Case) -> CaseResult {
        let mut result = judgement.into_result(&case.name);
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

fn sandbox_policy(host: &Host, places: &Places, puzzles: &[Puzzle]) -> Policy {
    let archives = Vec::from_iter(places.archives.all().into_iter().map(|(_, archive)| archive));
    Policy::new(&places.root, puzzles, &archives, host.scratch())
}
