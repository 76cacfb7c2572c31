//! The workers. Each blocks on one running program, so their number is the number of jobs.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::judging::{Turns, Worker};
use crate::process::Host;

pub struct Workers {
    host: Arc<Host>,
    workers: Vec<Mutex<Worker>>,
    /// All the workers but the calling thread. Without it, that thread does everything.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub fn new(host: &Arc<Host>, jobs: usize) -> Self {
        let turns = Arc::new(Turns::default());
        Self {
            host: Arc::clone(host),
            workers: (0..jobs).map(|_| Mutex::new(Worker::new(host, &turns))).collect(),
            pool: OnceLock::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.workers.len()
    }

    /// Their launchers can then end while the report is being written.
    pub fn dismiss(&self) {
        self.workers.iter().for_each(|worker| worker.lock().expect("a worker does not panic").dismiss_launchers());
    }

    /// Works with nothing else running.
    pub fn alone<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        work(&mut self.workers[0].lock().expect("a worker does not panic"))
    }

    /// Hands out `0..count` one at a time, in order, until one breaks or the work is cancelled.
    pub fn share(&self, count: usize, work: impl Fn(&mut Worker, usize) -> ControlFlow<()> + Sync) {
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
        let helpers = &self.workers[1..self.workers.len().min(count.max(1))];
        let make_pool = || ThreadPoolBuilder::new().num_threads(self.workers.len() - 1).build().ok();
        let pool = if helpers.is_empty() { None } else { self.pool.get_or_init(make_pool).as_ref() };
        match pool {
            None => serve(&self.workers[0]),
            Some(pool) => pool.in_place_scope(|scope| {
                helpers.iter().for_each(|worker| scope.spawn(|_| serve(worker)));
                serve(&self.workers[0]);
            }),
        }
    }

    pub fn map<T: Sync, U: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&mut Worker, &T) -> U + Sync,
    ) -> Result<Vec<U>> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        self.share(items.len(), |worker, index| {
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
        self.share(count, |worker, index| {
            let Some(value) = look(worker, index) else { return ControlFlow::Continue(()) };
            found.lock().expect("pushing does not panic").push((index, value));
            ControlFlow::Break(())
        });
        found.into_inner().expect("pushing does not panic").into_iter().min_by_key(|(index, _)| *index)
    }
}
