//! Earlier results, for reuse when nothing that they depend on has changed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use crate::build::Program;
use crate::cache::{Cache, Record};
use crate::files::Fingerprint;
use crate::judging::Kit;
use crate::model::puzzle::Case;
use crate::model::report::CaseResult;
use crate::model::verdict::Verdict;

/// For each solution and case, the last result and the key that it holds for.
type Slots = HashMap<String, (String, CaseResult)>;

pub struct Recall {
    slots: Mutex<Slots>,
    /// Results that outlive the process are kept here, and only accepted ones are.
    record: Option<Record>,
}

impl Recall {
    pub fn from_cache(cache: &Cache, root: &Path) -> Self {
        let record = cache.record("accepted", root);
        Self { slots: Mutex::new(record.load().unwrap_or_default()), record: Some(record) }
    }

    /// Remembers failures too.
    pub fn in_memory() -> Self {
        Self { slots: Mutex::default(), record: None }
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().expect("remembering does not panic")
    }

    pub(super) fn get(&self, slot: &str, key: &str) -> Option<CaseResult> {
        let slots = self.slots();
        let (_, result) = slots.get(slot).filter(|(known, result)| known == key && result.verdict != Verdict::Je)?;
        Some(CaseResult { reused: true, ..result.clone() })
    }

    pub(super) fn failed_before(&self, slot: &str) -> bool {
        self.slots().get(slot).is_some_and(|(_, result)| result.verdict.is_failure())
    }

    pub(super) fn put(&self, slot: String, key: String, result: &CaseResult) {
        if self.record.is_none() || result.verdict == Verdict::Ac {
            self.slots().insert(slot, (key, result.clone()));
        } else {
            self.slots().remove(&slot);
        }
    }

    pub fn save(&self) {
        self.record.iter().for_each(|record| record.save(&*self.slots()));
    }
}

/// Covers all that a result depends on. `None` if that cannot be known.
pub(super) fn key(kit: &Kit, program: &Program, case: &Case) -> Option<String> {
    let mut key = Fingerprint::default();
    key.add(env!("CARGO_PKG_VERSION")).add(&program.fingerprint).add(kit.puzzle.terms()).add(case.terms());
    for path in program.live_files.as_ref()? {
        key.add_path(path).ok()?;
    }
    for helper in kit.helpers() {
        key.add(&helper.fingerprint);
    }
    for path in
        [&case.input].into_iter().chain(&case.answer).chain(case.options.iter().flat_map(|options| &options.files))
    {
        key.add_path(path).ok()?;
    }
    Some(key.finish())
}
