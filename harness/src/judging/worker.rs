//! The runners that belong to one worker thread.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::turns::Turns;
use crate::error::Result;
use crate::process::{Execution, Host, Job, Runner};

pub struct Worker {
    // There are two runners, because a solution and its interactor run at the same time.
    pub solution: Runner,
    pub helper: Runner,
    turns: Arc<Turns>,
}

impl Worker {
    pub fn new(host: &Arc<Host>, turns: &Arc<Turns>) -> Self {
        Self { solution: Runner::new(host), helper: Runner::new(host), turns: Arc::clone(turns) }
    }

    pub fn is_cancelled(&self) -> bool {
        self.helper.host.cancel.is_set()
    }

    /// Lets the launchers end. New ones start if the worker is used again.
    pub fn dismiss_launchers(&mut self) {
        *self = Self::new(&self.helper.host, &self.turns);
    }

    /// Returns the result of `work`, and whether another worker ran anything at the same time.
    pub(super) fn beside_others<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        Arc::clone(&self.turns).shared(|| work(self))
    }

    pub(super) fn alone<T>(&mut self, rank: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        Arc::clone(&self.turns).alone(rank, || work(self))
    }

    /// Runs a validator or a generator, and keeps at most `keep` bytes of its output. `set_up` is given its working
    /// folder, and returns its input.
    pub fn run_helper<'a>(
        &mut self,
        job: &Job,
        keep: u64,
        set_up: impl Fn(&Path) -> Result<Box<dyn Read + 'a>>,
    ) -> Result<(Execution, Vec<u8>)> {
        let attempt = |worker: &mut Self| {
            let folder = worker.helper.folder_for(job.command)?;
            let mut input = set_up(folder.path())?;
            folder.capture(job, &mut input, keep)
        };
        match self.beside_others(attempt) {
            (Ok((execution, _)), true) if execution.exit_code().is_err_and(|end| end.could_be_crowding()) => {
                log::debug!("a helper is run again alone: it exceeded a limit while other programs ran");
                self.alone(0, attempt)
            }
            (first, _) => first,
        }
    }
}
