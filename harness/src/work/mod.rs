//! Whole jobs: many programs on many cases.

pub mod baseline;
pub mod bench;
pub mod bless;
pub mod consensus;
mod crew;
mod history;
mod inference;
pub mod merge;
mod prepare;
pub mod recall;
pub mod run;
mod schedule;
mod statistics;
pub mod stress;

use std::sync::Arc;

use crate::build::Builder;
use crate::cache::Cache;
use crate::discover::{Places, Project};
use crate::judging::plan::Overrides;
use crate::model::error::Result;
use crate::model::puzzle::Puzzle;
use crate::process::sandbox::Policy;
use crate::sys::Host;
use crew::Crew;

/// Hears how the work is going.
pub trait Progress: Send + Sync {
    fn begin(&self, activity: &str, steps: Option<usize>);
    fn step(&self, failed: bool);
}

/// What every job needs: workers, a builder, and somewhere to remember things.
pub struct Workshop {
    pub places: Places,
    pub cache: Cache,
    pub host: Arc<Host>,
    crew: Crew,
    builder: Builder,
    progress: Arc<dyn Progress>,
}

impl Workshop {
    /// Also returns the project's puzzles, with the overrides applied, and warnings.
    pub fn open(
        host: &Arc<Host>,
        project: Project,
        overrides: &Overrides,
        jobs: usize,
        progress: Arc<dyn Progress>,
    ) -> Result<(Self, Vec<Puzzle>, Vec<String>)> {
        let Project { places, languages, mut puzzles, mut warnings } = project;
        puzzles.iter_mut().for_each(|puzzle| overrides.apply(puzzle));
        let cache = match Cache::open() {
            Ok(cache) => cache,
            Err(error) => {
                warnings.push(format!("nothing is cached: {error}"));
                Cache { root: host.new_folder()? }
            }
        };
        let policy =
            puzzles.iter().any(|puzzle| puzzle.sandbox).then(|| Policy::new(&places.root, &puzzles, host.scratch()));
        let builder = Builder::new(places.clone(), languages, cache.clone(), policy);
        Ok((
            Self { places, cache, host: Arc::clone(host), crew: Crew::new(host, jobs), builder, progress },
            puzzles,
            warnings,
        ))
    }
}
