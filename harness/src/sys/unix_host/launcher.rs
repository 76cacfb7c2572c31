//! The launcher: runs one program at a time for a worker, and reports on each.

use std::io;
use std::os::fd::AsRawFd;

use rustix::io::{FdFlags, fcntl_setfd};

use super::{choice, supervisor};
use crate::sys::message::{Event, Request};
use crate::sys::unix::channel::Channel;
use crate::sys::unix::exec::Exec;
use crate::sys::unix::wire;

/// A decoded request. It is kept because most requests repeat the previous one.
struct Prepared {
    frame: Vec<u8>,
    request: Request,
    exec: io::Result<Exec>,
}

pub fn serve(mut channel: Channel, filtered: bool) {
    let mut platform =
        fcntl_setfd(&channel, FdFlags::CLOEXEC).map_err(io::Error::from).and_then(|()| choice::platform(filtered));
    platform.iter().for_each(|platform| platform.prepare_to_launch());
    let mut last: Option<Prepared> = None;
    while let Ok(frame) = channel.wait_for_frame() {
        let Prepared { request, exec, .. } = match &mut last {
            Some(last) if last.frame == frame => last,
            // This stop was meant for a program that had just ended.
            _ if frame == wire::STOP => continue,
            _ => {
                let request = wire::decode(&frame);
                last.insert(Prepared { frame, exec: Exec::new(&request), request })
            }
        };
        // Keeping the pipes open until the report is sent saves the judge one wake-up.
        let mut stdio = channel.take_descriptors();
        let event = match (&mut platform, exec, &stdio[..]) {
            (Ok(platform), Ok(exec), [input, output, errors]) => {
                exec.stdio = [input, output, errors].map(AsRawFd::as_raw_fd);
                supervisor::run(&mut channel, platform.as_mut(), request, exec, &mut stdio)
                    .map_or_else(|error| Event::Failed(error.to_string()), Event::Ended)
            }
            (Err(error), ..) | (_, Err(error), _) => Event::Failed(error.to_string()),
            // The kernel drops descriptors that do not fit the receiver's limit.
            _ => Event::Failed(io::Error::from_raw_os_error(libc::EMFILE).to_string()),
        };
        _ = channel.send(&wire::encode(&event), &[]);
    }
}
