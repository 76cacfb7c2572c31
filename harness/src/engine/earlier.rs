//! Earlier results, for reuse when nothing that they depend on has changed.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use super::seen_failures;
use crate::cache::{Cache, CacheRecord, Fingerprints, Scope};
use crate::judging::Judgement;
use crate::scoring::Verdict;

/// By default the results last only as long as this process, and include failures.
#[derive(Default)]
pub struct EarlierResults {
    by_label: Mutex<HashMap<String, SolutionResults>>,
    /// Set if the results must outlive this process. Only accepted results are kept then.
    cache: Option<Cache>,
}

#[derive(Default, Serialize, Deserialize)]
struct SolutionResults {
    fingerprints: Fingerprints,
    cases: HashMap<String, EarlierResult>,
    #[serde(skip)]
    has_new_results: bool,
}

#[derive(Serialize, Deserialize)]
struct EarlierResult {
    /// The case's digest when it was judged. `None` once the judgement is out of date.
    digest: Option<String>,
    judgement: Judgement,
}

impl EarlierResults {
    pub fn in_cache(cache: &Cache) -> Self {
        Self { cache: Some(cache.clone()), ..Self::default() }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, SolutionResults>> {
        self.by_label.lock().expect("remembering does not panic")
    }

    /// The record's name does not depend on the project's path, so any copy of the project finds it.
    fn record(&self, label: &str, now: &Fingerprints) -> Option<CacheRecord> {
        Some(self.cache.as_ref()?.record("accepted", (label, now.key())))
    }

    /// Called before a solution is judged. Marks its results as out of date, unless its fingerprints still hold.
    pub(super) fn begin(&self, label: &str, now: &Fingerprints, scope: &Scope) {
        let stored = self.record(label, now).and_then(|record| record.load());
        let mut known = stored.or_else(|| self.lock().remove(label)).unwrap_or_default();
        let checked = match std::mem::take(&mut known.fingerprints) {
            _ if !now.is_complete() => Err("the judge does not know all the files that it reads".to_owned()),
            then if then.key() != now.key() => {
                Err("there is none for this build, these helpers and settings".to_owned())
            }
            then => then.checked_in(scope),
        };
        match checked {
            Ok(checked) => known.fingerprints = checked,
            Err(why) => {
                log::debug!("{label}: an earlier result is not reused, because {why}");
                known.cases.values_mut().for_each(|case| case.digest = None);
            }
        }
        if let Some(cache) = &self.cache {
            let failed = seen_failures::load(cache, label, &known.fingerprints, &scope.root);
            let has_failed = |result: &EarlierResult| result.digest.as_ref().is_some_and(|case| failed.contains(case));
            for (case, _) in known.cases.extract_if(|_, result| has_failed(result)) {
                log::debug!("the result of {label} on {case} is not reused: the same program has also failed there");
            }
        }
        self.lock().insert(label.to_owned(), known);
    }

    /// Called after a solution is judged. Adds the files that the reused runs had read to `now`, and stores it.
    pub(super) fn end(&self, label: &str, now: &mut Fingerprints) {
        let mut by_label = self.lock();
        let Some(known) = by_label.get_mut(label) else { return };
        now.program.include_files(&known.fingerprints.program);
        now.rules.include_files(&known.fingerprints.rules);
        known.fingerprints = now.clone();
        let Some(record) = self.record(label, now).filter(|_| now.is_complete()) else { return };
        known.cases.retain(|_, case| case.digest.is_some());
        if known.has_new_results { record.save(known) } else { record.keep() }
    }

    /// A judgement counts only if it comes from at least this many `runs`.
    pub(super) fn get(&self, label: &str, case: &str, digest: &str, runs: u32) -> Option<Judgement> {
        let by_label = self.lock();
        let EarlierResult { digest: then, judgement } = by_label.get(label)?.cases.get(case)?;
        let holds =
            then.as_deref() == Some(digest) && judgement.verdict() != Verdict::Je && judgement.runs.max(1) >= runs;
        holds.then(|| Judgement { reused: true, ..judgement.clone() })
    }

    pub(super) fn has_failed(&self, label: &str, case: &str) -> bool {
        let by_label = self.lock();
        let known = by_label.get(label).and_then(|known| known.cases.get(case));
        known.is_some_and(|case| case.judgement.verdict().is_failure())
    }

    pub(super) fn put(&self, label: &str, case: &str, digest: String, judgement: &Judgement) {
        let mut by_label = self.lock();
        let known = by_label.entry(label.to_owned()).or_default();
        if self.cache.is_none() || judgement.verdict() == Verdict::Ac {
            known.cases.insert(case.to_owned(), EarlierResult { digest: Some(digest), judgement: judgement.clone() });
            known.has_new_results = true;
        } else {
            known.has_new_results |= known.cases.remove(case).is_some();
        }
    }
}
