//! What the mutants that pass every case have in common: the inputs that show one wrong may show others too.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::copies::BuiltCopy;
use super::counterexamples::{Hunt, Proof};
use super::cover;
use super::extra_cases::{Sample, distinct};
use crate::error::Result;
use crate::scoring::Verdict;

/// A long input may do the work of several short ones, so some that were not shrunk are tried too.
const LONG_CANDIDATES: usize = 12;

pub struct Survivor {
    pub copy: BuiltCopy,
    pub proof: Option<Proof>,
}

/// An input to save, and the places of the survivors that it is for.
pub struct Addition {
    pub sample: Arc<Sample>,
    pub catches: Vec<usize>,
}

fn proofs(survivors: &[Survivor]) -> impl Iterator<Item = Arc<Sample>> {
    survivors.iter().filter_map(|survivor| Some(Arc::clone(&survivor.proof.as_ref()?.sample)))
}

/// Shrinking makes inputs that the generator never would, so those that have no proof are tried on the others'.
pub fn share_proofs(hunt: &Hunt, survivors: &mut [Survivor]) -> Result<()> {
    let samples = distinct(proofs(survivors));
    let found = hunt.engine.workers.map(survivors, |worker, Survivor { copy, proof }| {
        for sample in samples.iter().take_while(|_| proof.is_none() && !hunt.bounds.is_over()) {
            if hunt.quick_verdict(worker, &copy.program, sample)?.is_some()
                && let Some(proof) = hunt.prove(worker, &copy.program, sample)?
            {
                return Ok(Some(proof));
            }
        }
        Result::Ok(proof.clone())
    })?;
    survivors.iter_mut().zip(found).try_for_each(|(survivor, proof)| proof.map(|proof| survivor.proof = proof))
}

/// The fewest inputs that catch all those that have a proof.
pub fn fewest_additions(hunt: &Hunt, survivors: &[Survivor]) -> Result<Vec<Addition>> {
    let (workers, progress) = (&hunt.engine.workers, &hunt.engine.progress);
    let missed =
        Vec::from_iter(survivors.iter().enumerate().filter_map(|(place, Survivor { copy, proof })| {
            proof.as_ref().map(|proof| (place, &*copy.program, proof))
        }));
    let long = hunt.samples.iter().rev().step_by(hunt.samples.len().div_ceil(LONG_CANDIDATES).max(1));
    let candidates = distinct(proofs(survivors).chain(long.cloned()));
    progress.begin("choosing cases", Some(candidates.len()));
    let caught = workers.map(&candidates, |worker, sample| {
        progress.step(false);
        let mut caught = BTreeSet::new();
        for (at, (_, mutant, proof)) in missed.iter().enumerate() {
            let counts = |verdict| verdict != Verdict::Tle || proof.judgement.verdict() == Verdict::Tle;
            let is_its_own = proof.sample.input.bytes == sample.input.bytes;
            if is_its_own || !hunt.bounds.is_over() && hunt.quick_verdict(worker, mutant, sample)?.is_some_and(counts) {
                caught.insert(at);
            }
        }
        if !caught.is_empty() && !hunt.is_confirmed(worker, sample) {
            caught.clear();
        }
        Ok(caught)
    })?;
    let caught = caught.into_iter().collect::<Result<Vec<_>>>()?;

    let mut taken = BTreeSet::new();
    let share_of = |place: usize| (place, Vec::from_iter(caught[place].iter().copied().filter(|&at| taken.insert(at))));
    let shares = Vec::from_iter(cover::fewest(&caught).into_iter().map(share_of));
    let additions = workers.map(&shares, |worker, (place, share)| {
        let mutants = Vec::from_iter(share.iter().map(|&at| (missed[at].1, missed[at].2.judgement.verdict())));
        let sample = hunt.shrunk(worker, &candidates[*place], &mutants);
        let mut additions = vec![Addition { sample: Arc::clone(&sample), catches: Vec::new() }];
        for &(survivor, mutant, proof) in share.iter().map(|&at| &missed[at]) {
            // One that was only cut off may yet be in time.
            match hunt.prove(worker, mutant, &sample)? {
                Some(_) => additions[0].catches.push(survivor),
                None => additions.push(Addition { sample: Arc::clone(&proof.sample), catches: vec![survivor] }),
            }
        }
        additions.retain(|addition| !addition.catches.is_empty() && hunt.is_confirmed(worker, &addition.sample));
        Ok(additions)
    })?;
    Ok(additions.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
