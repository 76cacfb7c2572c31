//! How long the slow runs took last time, so that they can be started first.

use std::collections::HashMap;

use crate::cache::{Cache, CacheRecord};
use crate::report::SolutionReport;

/// The order of faster runs hardly changes the total time.
const SLOW_MS: f64 = 10.0;

pub struct History {
    record: CacheRecord,
    /// Milliseconds, by solution and then by case.
    pub times: HashMap<String, HashMap<String, u32>>,
}

impl History {
    pub fn load(cache: &Cache, root: &std::path::Path) -> Self {
        let record = cache.record("times", root);
        Self { times: record.load().unwrap_or_default(), record }
    }

    pub fn update(mut self, solutions: &[SolutionReport]) {
        let before = self.times.clone();
        for solution in solutions {
            let times = self.times.entry(solution.label()).or_default();
            for result in solution.cases.iter().filter(|result| result.ran) {
                if result.own_ms() >= SLOW_MS {
                    times.insert(result.case.clone(), result.own_ms() as u32);
                } else {
                    times.remove(&result.case);
                }
            }
        }
        self.times.retain(|_, times| !times.is_empty());
        if self.times != before {
            self.record.save(&self.times);
        }
    }
}
