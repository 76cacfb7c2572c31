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

/// What the log calls the program.
pub fn name_of(Compilation { builder, request, sources, .. }: &Compilation) -> String {
    let path = escape::path(files::below(&request.source.path, &builder.scope.root));
    if sources.form == Form::Generated { format!("the file generated for {path}") } else { path }
}

pub fn note_build(compilation: &Compilation, fingerprint: &Fingerprint, why_not_cached: Option<String>) {
    if let Some(why) = &why_not_cached {
        log::debug!("{}: not cached, because {why}", name_of(compilation));
    }
    record(compilation).save(&LastBuild { key_parts: fingerprint.named_parts.clone(), why_not_cached });
}

/// Why the cache has no entry for this key.
pub fn why_new(compilation: &Compilation, fingerprint: &Fingerprint) -> String {
    let Some(last) = record(compilation).load::<LastBuild>() else {
        return "it was never built, or the cache was emptied".to_owned();
    };
    let mut reasons = differences(&last.key_parts, &fingerprint.named_parts);
    reasons.extend(last.why_not_cached.map(|why| format!("its last build was not cached ({why})")));
    if reasons.is_empty() { "its last build is no longer in the cache".to_owned() } else { reasons.join(", ") }
}

fn record(compilation: &Compilation) -> CacheRecord {
    let Compilation { builder, request, .. } = compilation;
    // A debug build is compared with the last debug build, and a plain one with the last plain one.
    builder.cache.record("last-build", (&builder.scope.root, name_of(compilation), request.debug, request.variant))
}
