//! Judges a multi-pass case: the solution runs several times, and the checker writes the input for each later pass.

use super::protocol::{NEXT_PASS, open_written};
use super::trial::{Data, Trial};
use super::{Judgement, Outcome, Worker};
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::process::Usage;

/// Each pass starts in an empty folder, and gets the full limits.
pub fn judge(
    worker: &mut Worker,
    trial: &Trial,
    most: usize,
    one_pass: impl Fn(&mut Worker, &Trial) -> Result<Judgement>,
) -> Result<Judgement> {
    let between = tempfile::tempdir_in(worker.helper.host.scratch()).system("make a folder for the passes")?;
    let [feedback, next_input] = ["feedback", "input"].map(|name| between.path().join(name));
    let (mut input, mut usage) = (trial.input, None);
    for pass in 1..=most {
        let judgement = one_pass(worker, &Trial { input, kept_feedback: Some(&feedback), ..*trial })?;
        if judgement.outcome != Outcome::Accepted {
            return Ok(Judgement { pass: Some(pass), ..judgement });
        }
        usage = usage.into_iter().chain(judgement.usage).reduce(worst_usage);
        let next = feedback.join(NEXT_PASS);
        if next.symlink_metadata().is_err() {
            return Ok(Judgement { usage, ..judgement });
        }
        open_written(&next)
            .ok_or_else(|| Error::message(format!("the checker's {NEXT_PASS} is not a regular file")))?;
        files::rename(&next, &next_input).file("move", &next)?;
        input = Data::Verbatim(&next_input);
    }
    Err(Error::message(format!("the checker asks for more than the limit of {most} passes")))
}

/// The slower pass's times, with the higher memory peak.
fn worst_usage(first: Usage, second: Usage) -> Usage {
    Usage { memory: first.memory.max(second.memory), ..if first.cpu > second.cpu { first } else { second } }
}
