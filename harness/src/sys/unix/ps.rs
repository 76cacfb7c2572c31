//! Samples from `ps`, for a Unix whose own calls the judge does not know.

use std::io;
use std::process::Command;
use std::time::Duration;

use rustix::process::Pid;

use super::plain::Sampler;
use crate::sys::message::Activity;
use crate::sys::meter::Sample;

pub const SAMPLER: Sampler = Sampler { sample_group, tick: Duration::from_millis(50) };

/// Linux's `ps` cuts the column short unless it is given a width.
const WAIT_CHANNEL: &str = if cfg!(target_os = "linux") { "wchan:32=" } else { "wchan=" };

fn sample_group(group: Pid) -> io::Result<(Sample, Activity)> {
    let columns = ["pgid=", "rss=", "state=", "time=", WAIT_CHANNEL].into_iter().flat_map(|column| ["-o", column]);
    let listing = Command::new("ps").arg("-A").args(columns).output();
    let listing =
        listing.map_err(|error| io::Error::other(format!("`ps` is needed to enforce its limits: {error}")))?;
    Ok(sum_group(&String::from_utf8_lossy(&listing.stdout), &group.to_string()))
}

/// Also returns why the group is asleep, which not every `ps` shows.
fn sum_group(listing: &str, group: &str) -> (Sample, Activity) {
    let (mut sample, mut reason) = (Sample::default(), Activity::Asleep);
    for line in listing.lines() {
        if let [pgid, kib, state, time, ref asleep_in @ ..] = line.split_whitespace().collect::<Vec<_>>()[..]
            && pgid == group
        {
            let seconds = time.split(':').fold(0.0, |total, part| total * 60.0 + part.parse().unwrap_or(0.0));
            sample.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
            sample.memory += kib.parse().unwrap_or(0) * 1024;
            sample.runnable |= state.starts_with('R');
            let is_in = |places: [&str; 2]| asleep_in.iter().any(|place| places.iter().any(|end| place.ends_with(end)));
            if is_in(["pipe_read", "piperd"]) {
                reason = Activity::AwaitingInput;
            } else if is_in(["nanosleep", "nanslp"]) && reason == Activity::Asleep {
                reason = Activity::Pausing;
            }
        }
    }
    (sample, reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_styles_of_ps_are_summed() {
        let listing = "  7 100 S 00:01:02 do_wait\n 70 999 S 00:00:09 piperd\n  7  24 R+ 0:00.50\n";
        let (sample, reason) = sum_group(listing, "7");
        assert_eq!((sample.cpu, sample.memory, sample.runnable), (Duration::from_millis(62_500), 124 * 1024, true));
        assert_eq!([reason, sum_group(listing, "70").1], [Activity::Asleep, Activity::AwaitingInput]);
    }
}
