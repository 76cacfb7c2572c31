//! Length-prefixed frames, and descriptors with them, over a socket.

use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};

const DESCRIPTOR_SPACE: usize = rustix::cmsg_space!(ScmRights(3));
const HEADER: usize = size_of::<u32>();

pub struct Channel {
    socket: UnixStream,
    received: Vec<u8>,
    descriptors: Vec<OwnedFd>,
}

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self { socket, received: Vec::new(), descriptors: Vec::new() }
    }

    pub fn send(&self, frame: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
        let bytes = [&(frame.len() as u32).to_ne_bytes(), frame].concat();
        let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            ancillary.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        let sent =
            retry_on_intr(|| sendmsg(&self.socket, &[IoSlice::new(&bytes)], &mut ancillary, SendFlags::empty()))?;
        (&self.socket).write_all(&bytes[sent..])
    }

    /// Waits for more bytes. Fails if the other side has closed the socket.
    pub fn receive(&mut self) -> io::Result<()> {
        let mut bytes = [0; 2048];
        let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
        let mut ancillary = RecvAncillaryBuffer::new(&mut space);
        let buffers = &mut [IoSliceMut::new(&mut bytes)];
        let length = retry_on_intr(|| recvmsg(&self.socket, buffers, &mut ancillary, RecvFlags::empty()))?.bytes;
        for message in ancillary.drain() {
            if let RecvAncillaryMessage::ScmRights(descriptors) = message {
                self.descriptors.extend(descriptors);
            }
        }
        self.received.extend_from_slice(&bytes[..length]);
        if length == 0 { Err(io::Error::other("the launcher has died")) } else { Ok(()) }
    }

    /// The next frame, if all of it has been received.
    pub fn next_frame(&mut self) -> Option<Vec<u8>> {
        let length = u32::from_ne_bytes(*self.received.first_chunk()?) as usize;
        let frame = self.received.get(HEADER..HEADER + length)?.to_vec();
        self.received.drain(..HEADER + length);
        Some(frame)
    }

    pub fn wait_for_frame(&mut self) -> io::Result<Vec<u8>> {
        loop {
            match self.next_frame() {
                Some(frame) => return Ok(frame),
                None => self.receive()?,
            }
        }
    }

    pub fn take_descriptors(&mut self) -> Vec<OwnedFd> {
        std::mem::take(&mut self.descriptors)
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
