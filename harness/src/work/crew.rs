//! The workers. Each blocks on one running program, so their number is the number of jobs.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::judging::Station;
use crate::model::error::{Error, Result};
use crate::sys::Host;

pub struct Crew {
    host: Arc<Host>,
    stations: Vec<Mutex<Station>>,
    /// All the workers but the calling thread. Without it, that thread does everything.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Crew {
    pub fn new(host: &Arc<Host>, jobs: usize) -> Self {
        Self {
            host: Arc::clone(host),
            stations: (0..jobs).map(|_| Mutex::new(Station::new(host))).collect(),
            pool: OnceLock::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.stations.len()
    }

    /// Works with nothing else running.
    pub fn alone<T>(&self, work: impl FnOnce(&mut Station) -> T) -> T {
        work(&mut self.stations[0].lock().expect("a worker does not panic"))
    }

    /// Hands out `0..count` one at a time, in order, until one breaks or the work is cancelled.
    pub fn share(&self, count: usize, work: impl Fn(&mut Station, usize) -> ControlFlow<()> + Sync) {
        let next = AtomicUsize::new(0);
        let serve = |station: &Mutex<Station>| {
            let mut station = station.lock().expect("a worker does not panic");
            let take = || next.fetch_update(Relaxed, Relaxed, |index| (index < count).then(|| index + 1)).ok();
            while !self.host.cancel.is_set()
                && let Some(index) = take()
            {
                if work(&mut station, index).is_break() {
                    next.store(count, Relaxed);
                }
            }
        };
        let helpers = &self.stations[1..self.size().min(count.max(1))];
        let make_pool = || ThreadPoolBuilder::new().num_threads(self.size() - 1).build().ok();
        match if helpers.is_empty() { &None } else { self.pool.get_or_init(make_pool) } {
            None => serve(&self.stations[0]),
            Some(pool) => pool.in_place_scope(|scope| {
                helpers.iter().for_each(|station| scope.spawn(|_| serve(station)));
                serve(&self.stations[0]);
            }),
        }
    }

    pub fn map<T: Sync, U: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&mut Station, &T) -> U + Sync,
    ) -> Result<Vec<U>> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        self.share(items.len(), |station, index| {
            _ = results[index].set(work(station, &items[index]));
            ControlFlow::Continue(())
        });
        let results: Option<_> = results.into_iter().map(OnceLock::into_inner).collect();
        results.filter(|_| !self.host.cancel.is_set()).ok_or(Error::Cancelled)
    }

    /// The least index for which `look` finds something, whatever the number of workers.
    pub fn find_first<T: Send>(
        &self,
        count: usize,
        look: impl Fn(&mut Station, usize) -> Option<T> + Sync,
    ) -> Option<(usize, T)> {
        let found = Mutex::new(Vec::new());
        self.share(count, |station, index| {
            let Some(value) = look(station, index) else { return ControlFlow::Continue(()) };
            found.lock().expect("pushing does not panic").push((index, value));
            ControlFlow::Break(())
        });
        found.into_inner().expect("pushing does not panic").into_iter().min_by_key(|(index, _)| *index)
    }
}
