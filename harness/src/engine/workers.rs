//! The worker threads. Each waits for one running program, so there is one for each job.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use crate::error::{Error, Result};
use crate::judging::{Turns, Worker};
use crate::process::Host;

pub struct Workers {
    host: Arc<Host>,
    workers: Vec<Mutex<Worker>>,
}

impl Workers {
    pub fn new(host: &Arc<Host>, jobs: usize) -> Self {
        let turns = Arc::new(Turns::default());
        Self { host: Arc::clone(host), workers: (0..jobs).map(|_| Mutex::new(Worker::new(host, &turns))).collect() }
    }

    pub fn count(&self) -> usize {
        self.workers.len()
    }

    /// Lets the workers' launchers exit while the report is being written.
    pub fn dismiss(&self) {
        self.workers.iter().for_each(|worker| worker.lock().expect("a worker does not panic").dismiss_launchers());
    }

    /// Does the work on this thread, with nothing else running.
    pub fn alone<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        work(&mut self.workers[0].lock().expect("a worker does not panic"))
    }

    /// Gives the numbers `0..count` to the workers in order, until `work` returns `Break` or is cancelled.
    pub fn share(&self, count: usize, work: &(dyn Fn(&mut Worker, usize) -> ControlFlow<()> + Sync)) {
        let next = AtomicUsize::new(0);
        let serve = |worker: &Mutex<Worker>| {
            let mut worker = worker.lock().expect("a worker does not panic");
            let take = || next.fetch_update(Relaxed, Relaxed, |index| (index < count).then(|| index + 1)).ok();
            while !self.host.cancel.is_set()
                && let Some(index) = take()
            {
                if work(&mut worker, index).is_break() {
                    next.store(count, Relaxed);
                }
            }
        };
        thread::scope(|scope| {
            for worker in self.workers.iter().take(count).skip(1) {
                // If a thread cannot be started, the others do its share.
                _ = thread::Builder::new().spawn_scoped(scope, || serve(worker));
            }
            serve(&self.workers[0]);
        });
    }

    pub fn map<T: Sync, U: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&mut Worker, &T) -> U + Sync,
    ) -> Result<Vec<U>> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        self.share(items.len(), &|worker, index| {
            _ = results[index].set(work(worker, &items[index]));
            ControlFlow::Continue(())
        });
        if self.host.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        results.into_iter().map(OnceLock::into_inner).collect::<Option<_>>().ok_or(Error::Cancelled)
    }

    /// The least index for which `look` finds something, whatever the number of workers.
    pub fn find_first<T: Send>(
        &self,
        count: usize,
        look: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
    ) -> Option<(usize, T)> {
        let found = Mutex::new(Vec::new());
        self.share(count, &|worker, index| {
            let Some(value) = look(worker, index) else { return ControlFlow::Continue(()) };
            found.lock().expect("pushing does not panic").push((index, value));
            ControlFlow::Break(())
        });
        found.into_inner().expect("pushing does not panic").into_iter().min_by_key(|(index, _)| *index)
    }
}
