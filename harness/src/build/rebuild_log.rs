//! Why a program is built again, for the debug log.
//!
//! A change to a source, a command or a variable changes the cache key, so the earlier entry is not found.
//! Each build therefore leaves a record of the parts of its key, even if the log is off. A cache hit does not touch it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::compile::Compilation;
use super::sources::Form;
use crate::cache::{CacheRecord, Fingerprint, differences};
use crate::files;
use crate::text::escape;

#[derive(Serialize, Deserialize)]
struct LastBuild {
    key_parts: BTreeMap<String, String>,
    why_not_cached: Option<String>,
}

pub struct RebuildLog<'a>(pub &'a Compilation<'a>);

impl RebuildLog<'_> {
    pub fn reused(&self) {
        log::debug!("{}: reused from the cache", self.program());
    }

    pub fn building_uncached(&self) {
        log::debug!("{}: building outside the cache", self.program());
    }

    /// `why_stale` says what is wrong with the cache's entry for this key, if there is an entry.
    pub fn building(&self, fingerprint: &Fingerprint, why_stale: Option<String>) {
        log::debug!("{}: building, because {}", self.program(), why_stale.unwrap_or_else(|| self.why_new(fingerprint)));
    }

    pub fn finished(&self, fingerprint: &Fingerprint, why_not_cached: Option<String>) {
        if let Some(why) = &why_not_cached {
            log::debug!("{}: not cached, because {why}", self.program());
        }
        self.record().save(&LastBuild { key_parts: fingerprint.named_parts().clone(), why_not_cached });
    }

    fn why_new(&self, fingerprint: &Fingerprint) -> String {
        let Some(last) = self.record().load::<LastBuild>() else {
            return "it was never built at this path, or the cache was emptied".to_owned();
        };
        let mut reasons = differences(&last.key_parts, fingerprint.named_parts());
        reasons.extend(last.why_not_cached.map(|why| format!("its last build was not cached ({why})")));
        if reasons.is_empty() { "its last build is no longer in the cache".to_owned() } else { reasons.join(", ") }
    }

    fn program(&self) -> String {
        let Compilation { builder, request, sources, .. } = self.0;
        let path = escape::path(files::below(&request.source.path, &builder.scope.root));
        if sources.form == Form::Generated { format!("the file generated for {path}") } else { path }
    }

    fn record(&self) -> CacheRecord {
        self.0.builder.cache.record("last-build", (&self.0.builder.scope.root, self.program()))
    }
}
