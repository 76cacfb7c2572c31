//! Earlier results, for reuse when nothing that they depend on has changed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use crate::cache::fingerprint::Fingerprint;
use crate::cache::{Cache, Record};
use crate::judging::Judgement;
use crate::scoring::Verdict;

pub struct EarlierResults {
    /// By the solution's label.
    solutions: Mutex<HashMap<String, OfSolution>>,
    /// Results that outlive the process are kept here, and only accepted ones are.
    record: Option<Record>,
}

#[derive(Default, Serialize, Deserialize)]
struct OfSolution {
    fingerprint: Fingerprint,
    cases: HashMap<String, OfCase>,
}

#[derive(Serialize, Deserialize)]
struct OfCase {
    /// That of the case when it was judged. `None` once the judgement is out of date.
    digest: Option<String>,
    judgement: Judgement,
}

impl EarlierResults {
    pub fn from_cache(cache: &Cache, root: &Path) -> Self {
        let record = cache.record("accepted", root);
        Self { solutions: Mutex::new(record.load().unwrap_or_default()), record: Some(record) }
    }

    /// Remembers failures too.
    pub fn in_memory() -> Self {
        Self { solutions: Mutex::default(), record: None }
    }

    fn solutions(&self) -> MutexGuard<'_, HashMap<String, OfSolution>> {
        self.solutions.lock().expect("remembering does not panic")
    }

    /// Before a solution's cases are judged: outdates its results, unless they still hold for what it is `now`.
    pub(super) fn begin(&self, label: &str, now: &Fingerprint) {
        let mut solutions = self.solutions();
        let known = solutions.entry(label.to_owned()).or_default();
        if !(now.is_whole() && known.fingerprint.key() == now.key() && known.fingerprint.still_holds()) {
            known.fingerprint = Fingerprint::default();
            known.cases.values_mut().for_each(|case| case.digest = None);
        }
    }

    /// Afterwards. `now` has what this run read, and is given what the runs behind the reused results did.
    pub(super) fn end(&self, label: &str, now: &mut Fingerprint) {
        if let Some(known) = self.solutions().get_mut(label) {
            now.include_files(&known.fingerprint);
            known.fingerprint = now.clone();
        }
    }

    pub(super) fn get(&self, label: &str, case: &str, digest: &str) -> Option<Judgement> {
        let solutions = self.solutions();
        let known = solutions.get(label)?.cases.get(case)?;
        let is_current = known.digest.as_deref() == Some(digest) && known.judgement.verdict() != Verdict::Je;
        is_current.then(|| Judgement { reused: true, ..known.judgement.clone() })
    }

    pub(super) fn has_failed(&self, label: &str, case: &str) -> bool {
        let solutions = self.solutions();
        solutions
            .get(label)
            .and_then(|known| known.cases.get(case))
            .is_some_and(|case| case.judgement.verdict().is_failure())
    }

    pub(super) fn put(&self, label: &str, case: &str, digest: String, judgement: &Judgement) {
        let mut solutions = self.solutions();
        let cases = &mut solutions.entry(label.to_owned()).or_default().cases;
        if self.record.is_none() || judgement.verdict() == Verdict::Ac {
            cases.insert(case.to_owned(), OfCase { digest: Some(digest), judgement: judgement.clone() });
        } else {
            cases.remove(case);
        }
    }

    pub fn save(&self) {
        let Some(record) = &self.record else { return };
        let mut solutions = self.solutions();
        for known in solutions.values_mut() {
            known.cases.retain(|_, case| case.digest.is_some());
        }
        solutions.retain(|_, known| known.fingerprint.is_whole() && !known.cases.is_empty());
        record.save(&*solutions);
    }
}
