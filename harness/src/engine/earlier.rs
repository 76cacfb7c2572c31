//! Earlier results, for reuse when nothing that they depend on has changed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, CacheRecord, Fingerprint};
use crate::judging::Judgement;
use crate::scoring::Verdict;

/// By default the results last only as long as this process, and include failures.
#[derive(Default)]
pub struct EarlierResults {
    by_label: Mutex<HashMap<String, SolutionResults>>,
    /// The cache entry, if the results must outlive this process. Only accepted results are kept then.
    record: Option<CacheRecord>,
}

#[derive(Default, Serialize, Deserialize)]
struct SolutionResults {
    fingerprint: Fingerprint,
    cases: HashMap<String, EarlierResult>,
}

#[derive(Serialize, Deserialize)]
struct EarlierResult {
    /// The case's digest when it was judged. `None` once the judgement is out of date.
    digest: Option<String>,
    judgement: Judgement,
}

impl EarlierResults {
    pub fn from_cache(cache: &Cache, root: &Path) -> Self {
        let record = cache.record("accepted", root);
        Self { by_label: Mutex::new(record.load().unwrap_or_default()), record: Some(record) }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, SolutionResults>> {
        self.by_label.lock().expect("remembering does not panic")
    }

    /// Called before a solution is judged. Marks its results as out of date, unless its fingerprint is unchanged.
    pub(super) fn begin(&self, label: &str, now: &Fingerprint) {
        let mut by_label = self.lock();
        let known = by_label.entry(label.to_owned()).or_default();
        let reason = if !now.is_complete() || !known.fingerprint.is_complete() {
            "the judge does not know all the files that it reads"
        } else if known.fingerprint.key() != now.key() {
            if known.cases.is_empty() { "there is none" } else { "its build, its helpers or the settings have changed" }
        } else if !known.fingerprint.still_holds() {
            "a file that it read or looked for has changed"
        } else {
            return;
        };
        log::debug!("no earlier result of {label} is reused: {reason}");
        known.fingerprint = Fingerprint::default();
        known.cases.values_mut().for_each(|case| case.digest = None);
    }

    /// Called after a solution is judged. Adds the files that the reused runs had read to `now`, and stores it.
    pub(super) fn end(&self, label: &str, now: &mut Fingerprint) {
        if let Some(known) = self.lock().get_mut(label) {
            now.include_files(&known.fingerprint);
            known.fingerprint = now.clone();
        }
    }

    pub(super) fn get(&self, label: &str, case: &str, digest: &str) -> Option<Judgement> {
        let by_label = self.lock();
        let EarlierResult { digest: then, judgement } = by_label.get(label)?.cases.get(case)?;
        let holds = then.as_deref() == Some(digest) && judgement.verdict() != Verdict::Je;
        holds.then(|| Judgement { reused: true, ..judgement.clone() })
    }

    pub(super) fn has_failed(&self, label: &str, case: &str) -> bool {
        let by_label = self.lock();
        let known = by_label.get(label).and_then(|known| known.cases.get(case));
        known.is_some_and(|case| case.judgement.verdict().is_failure())
    }

    pub(super) fn put(&self, label: &str, case: &str, digest: String, judgement: &Judgement) {
        let mut by_label = self.lock();
        let cases = &mut by_label.entry(label.to_owned()).or_default().cases;
        if self.record.is_none() || judgement.verdict() == Verdict::Ac {
            cases.insert(case.to_owned(), EarlierResult { digest: Some(digest), judgement: judgement.clone() });
        } else {
            cases.remove(case);
        }
    }

    pub fn save(&self) {
        let Some(record) = &self.record else { return };
        let mut by_label = self.lock();
        for known in by_label.values_mut() {
            known.cases.retain(|_, case| case.digest.is_some());
        }
        by_label.retain(|_, known| known.fingerprint.is_complete() && !known.cases.is_empty());
        record.save(&*by_label);
    }
}
