//! The keeper: forks launchers, cleans up after one that dies, and removes the temporary folder.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions, kill_process, setrlimit, setsid, wait};

use super::{choice, launcher};
use crate::sys::message::Event;
use crate::sys::unix::channel::Channel;
use crate::sys::unix::exec::fork;
use crate::sys::unix::files::empty_folder;
use crate::sys::unix::io::{Interest, wait_for};
use crate::sys::unix::{signals, wire};

pub fn run(control: UnixStream, scratch: &Path) -> ! {
    exit_after(|| {
        _ = detach(control.as_raw_fd()).and_then(|()| keep(Channel::new(control)));
        _ = empty_folder(scratch).and_then(|()| fs::remove_dir(scratch));
    })
}

/// A forked process must never return or unwind into the code of the one that it was forked from.
fn exit_after(work: impl FnOnce()) -> ! {
    _ = catch_unwind(AssertUnwindSafe(work));
    // SAFETY: ends the process without running the judge's exit handlers.
    unsafe { libc::_exit(0) }
}

/// Drops everything inherited from the judge's caller, so that no program inherits it.
fn detach(control: RawFd) -> io::Result<()> {
    // Signals sent to the judge's group must not kill the processes that clean up after it.
    signals::block_all();
    setsid()?;
    signals::restore_default_actions();
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    // With this capability, root's programs could raise their hard limits again.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::remove_capability_from_bounding_set(rustix::thread::CapabilitySet::SYS_RESOURCE);
    close_inherited(control);
    let null = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&null)?;
    rustix::stdio::dup2_stdout(&null)?;
    Ok(rustix::stdio::dup2_stderr(&null)?)
}

fn close_inherited(control: RawFd) {
    let listed =
        |entries: fs::ReadDir| entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
    let open: Vec<RawFd> = fs::read_dir("/dev/fd").map_or_else(|_| (0..1024).collect(), listed);
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2 && descriptor != control) {
        // SAFETY: whatever owned it belongs to the judge's code, to which we never return.
        unsafe { libc::close(descriptor) };
    }
}

fn keep(control: Channel) -> io::Result<()> {
    let platform = choice::platform(false)?;
    let mut control = Some(control);
    let mut launchers: Vec<Pid> = Vec::new();
    loop {
        let [asked, child_changed] =
            wait_for([Interest::reading(control.as_ref()), Interest::Read(platform.child_events())], None)?;
        if asked {
            match control.as_mut().and_then(next_launcher_wanted) {
                None => control = None,
                Some((filtered, socket)) => {
                    let channel = Channel::new(socket.into());
                    // SAFETY: the keeper has one thread.
                    match unsafe { fork() } {
                        Ok(Some(launcher)) => launchers.push(launcher),
                        Ok(None) => {
                            drop((control, platform));
                            exit_after(|| launcher::serve(channel, filtered))
                        }
                        Err(error) => {
                            _ = channel
                                .send(&wire::encode(&Event::Failed(format!("cannot start a launcher: {error}"))), &[])
                        }
                    }
                }
            }
        }
        if child_changed {
            platform.acknowledge_child_events();
        }
        let childless = loop {
            match wait(WaitOptions::NOHANG | WaitOptions::UNTRACED) {
                // A program that stops its parent must not hang the judge.
                Ok(Some((child, status))) if status.stopped() => _ = kill_process(child, Signal::CONT),
                Ok(Some((child, _))) => launchers.retain(|&launcher| launcher != child),
                Ok(None) => break false,
                Err(_) => break true,
            }
        };
        if childless && control.is_none() {
            return Ok(());
        }
        if child_changed && !childless {
            for orphan in platform.children().into_iter().filter(|child| !launchers.contains(child)) {
                _ = kill_process(orphan, Signal::KILL);
            }
        }
    }
}

/// A frame with a descriptor always arrives by itself. On the plain path, the keeper confirms it with an empty frame.
fn next_launcher_wanted(control: &mut Channel) -> Option<(bool, OwnedFd)> {
    let frame = control.wait_for_frame().ok()?;
    if !choice::is_tuned() {
        control.send(&[], &[]).ok()?;
    }
    Some((frame == [1], control.take_descriptors().pop()?))
}
