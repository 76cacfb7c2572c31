//! The mutants that pass every case. An input that catches one of them may catch others too.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::copies::BuiltCopy;
use super::counterexamples::{Counterexample, Finder};
use super::cover;
use super::extra_cases::{ExtraCase, distinct};
use crate::error::Result;
use crate::scoring::Verdict;

/// One long input may replace several short ones, so this many inputs that were not shrunk are tried too.
const LONG_CANDIDATES: usize = 12;

pub struct Survivor {
    pub copy: BuiltCopy,
    pub failure: Option<Counterexample>,
}

/// An input to save, and the indices of the survivors that it catches.
pub struct Addition {
    pub extra: Arc<ExtraCase>,
    pub catches: Vec<usize>,
}

fn failures(survivors: &[Survivor]) -> impl Iterator<Item = Arc<ExtraCase>> {
    survivors.iter().filter_map(|survivor| Some(Arc::clone(&survivor.failure.as_ref()?.extra)))
}

/// Tries each survivor that has no failure on the others' inputs: shrinking makes inputs that no generator would.
pub fn share_failures(finder: &Finder, survivors: &mut [Survivor]) -> Result<()> {
    let extras = distinct(failures(survivors));
    let found = finder.engine.workers.map(survivors, |worker, Survivor { copy, failure }| {
        for extra in extras.iter().take_while(|_| failure.is_none() && !finder.bounds.is_over()) {
            if finder.quick_verdict(worker, &copy.program, extra)?.is_some()
                && let Some(failure) = finder.full_run(worker, &copy.program, extra)?
            {
                return Ok(Some(failure));
            }
        }
        Result::Ok(failure.clone())
    })?;
    for (survivor, failure) in survivors.iter_mut().zip(found) {
        survivor.failure = failure?;
    }
    Ok(())
}

/// The fewest inputs that catch every survivor that has a failure.
pub fn fewest_additions(finder: &Finder, survivors: &[Survivor]) -> Result<Vec<Addition>> {
    let (workers, progress) = (&finder.engine.workers, &finder.engine.progress);
    let missed = Vec::from_iter(survivors.iter().enumerate().filter_map(|(index, Survivor { copy, failure })| {
        failure.as_ref().map(|failure| (index, &*copy.program, failure))
    }));
    let long = finder.extras.iter().rev().step_by(finder.extras.len().div_ceil(LONG_CANDIDATES).max(1));
    let candidates = distinct(failures(survivors).chain(long.cloned()));
    progress.begin("choosing cases", Some(candidates.len()));
    let caught = workers.map(&candidates, |worker, extra| {
        progress.step(false);
        let mut caught = BTreeSet::new();
        for (at, (_, mutant, failure)) in missed.iter().enumerate() {
            let counts = |verdict| verdict != Verdict::Tle || failure.judgement.verdict() == Verdict::Tle;
            let is_its_own = failure.extra.input.bytes == extra.input.bytes;
            if is_its_own
                || !finder.bounds.is_over() && finder.quick_verdict(worker, mutant, extra)?.is_some_and(counts)
            {
                caught.insert(at);
            }
        }
        if !caught.is_empty() && !finder.is_confirmed(worker, extra) {
            caught.clear();
        }
        Ok(caught)
    })?;
    let caught = caught.into_iter().collect::<Result<Vec<_>>>()?;

    let mut taken = BTreeSet::new();
    let share_of = |index: usize| (index, Vec::from_iter(caught[index].iter().copied().filter(|&at| taken.insert(at))));
    let shares = Vec::from_iter(cover::fewest(&caught).into_iter().map(share_of));
    let additions = workers.map(&shares, |worker, (index, share)| {
        let mutants = Vec::from_iter(share.iter().map(|&at| (missed[at].1, missed[at].2.judgement.verdict())));
        let extra = finder.shrunk(worker, &candidates[*index], &mutants);
        let mut additions = vec![Addition { extra: Arc::clone(&extra), catches: Vec::new() }];
        for &(survivor, mutant, failure) in share.iter().map(|&at| &missed[at]) {
            // A mutant that was only cut off may still finish within the time limit.
            match finder.full_run(worker, mutant, &extra)? {
                Some(_) => additions[0].catches.push(survivor),
                None => additions.push(Addition { extra: Arc::clone(&failure.extra), catches: vec![survivor] }),
            }
        }
        additions.retain(|addition| !addition.catches.is_empty() && finder.is_confirmed(worker, &addition.extra));
        Ok(additions)
    })?;
    Ok(additions.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
