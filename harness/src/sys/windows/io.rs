//! Pipes, and waiting for several things at once.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, BorrowedHandle};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::HANDLE;

use super::handle::{Source, first_signalled};
use super::line_ends::LineEnds;
use super::overlapped::{Direction, PipeEnd, PipeProbe, Progress};

/// What a program can have as its stdin, stdout or stderr.
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    pub(super) handle: BorrowedHandle<'a>,
    /// Set if the judge reads this stream.
    pub(super) probe: Option<&'a PipeProbe>,
}

pub trait AsStream {
    fn as_stream(&self) -> Stream<'_>;
}

impl<T: AsHandle> AsStream for T {
    fn as_stream(&self) -> Stream<'_> {
        Stream { handle: self.as_handle(), probe: None }
    }
}

/// The program's end of a pipe that the judge reads.
pub struct Output(File, PipeProbe);

impl AsStream for Output {
    fn as_stream(&self) -> Stream<'_> {
        Stream { handle: self.0.as_handle(), probe: Some(&self.1) }
    }
}

/// Returns the judge's end, which reads, and the program's end. In text, CRLF is read as LF.
pub fn output_pipe(is_text: bool) -> io::Result<(Pipe, Output)> {
    let (end, theirs) = PipeEnd::new(Direction::FromProgram)?;
    let theirs = Output(theirs, end.probe());
    Ok((Pipe::new(end, Direction::FromProgram, is_text.then(LineEnds::default)), theirs))
}

/// Returns the judge's end, which writes and never blocks, and the program's end.
pub fn input_pipe() -> io::Result<(Pipe, File)> {
    let (end, theirs) = PipeEnd::new(Direction::ToProgram)?;
    Ok((Pipe::new(end, Direction::ToProgram, None), theirs))
}

/// The judge's end of a pipe.
pub struct Pipe {
    direction: Direction,
    inner: RefCell<Inner>,
}

struct Inner {
    end: PipeEnd,
    line_ends: Option<LineEnds>,
    arrived: Vec<u8>,
    /// How many bytes of `arrived` have been read.
    taken: usize,
    is_closed: bool,
    blocks: bool,
}

impl Pipe {
    fn new(end: PipeEnd, direction: Direction, line_ends: Option<LineEnds>) -> Self {
        let inner = Inner { end, line_ends, arrived: Vec::new(), taken: 0, is_closed: false, blocks: true };
        Self { direction, inner: RefCell::new(inner) }
    }

    pub fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut inner = self.inner.borrow_mut();
        while !inner.fill()? {
            let progress = if inner.blocks { inner.end.complete()? } else { inner.cancel_and_drain()? };
            inner.take_in(progress);
        }
        let length = io::Read::read(&mut &inner.arrived[inner.taken..], buffer)?;
        inner.taken += length;
        Ok(length)
    }

    /// Writes what fits. `None` means that the reader has gone.
    ///
    /// Bytes count as written only once they are in the pipe, so the caller must offer the rest again.
    pub fn write(&self, bytes: &[u8]) -> io::Result<Option<usize>> {
        Ok(match self.inner.borrow_mut().end.write(bytes)? {
            Progress::Pending => Some(0),
            Progress::Moved(length) => Some(length),
            Progress::Closed => None,
        })
    }

    /// After this call, an empty pipe counts as closed.
    pub fn never_block(&self) -> io::Result<()> {
        self.inner.borrow_mut().blocks = false;
        Ok(())
    }

    /// A pipe's size is fixed here.
    pub fn widen(&self) {}
}

impl Inner {
    /// Whether a read would return at once. If not, a transfer is going on.
    fn fill(&mut self) -> io::Result<bool> {
        while self.taken == self.arrived.len() && !self.is_closed {
            match self.end.read()? {
                Progress::Pending => return Ok(false),
                progress => self.take_in(progress),
            }
        }
        Ok(true)
    }

    /// A pending read may already have its bytes. Only cancelling it shows that for sure.
    fn cancel_and_drain(&mut self) -> io::Result<Progress> {
        Ok(match self.end.cancel()? {
            Progress::Moved(0) if !self.end.probe().has_unread_bytes() => Progress::Closed,
            progress => progress,
        })
    }

    fn take_in(&mut self, progress: Progress) {
        self.arrived.clear();
        self.taken = 0;
        match (progress, &mut self.line_ends) {
            (Progress::Pending, _) => {}
            (Progress::Moved(length), Some(ends)) => ends.push(self.end.received(length), &mut self.arrived),
            (Progress::Moved(length), None) => self.arrived.extend_from_slice(self.end.received(length)),
            (Progress::Closed, ends) => {
                ends.iter_mut().for_each(|ends| ends.finish(&mut self.arrived));
                self.is_closed = true;
            }
        }
    }
}

impl Source for Pipe {
    fn is_ready(&self) -> io::Result<bool> {
        let mut inner = self.inner.borrow_mut();
        if self.direction == Direction::FromProgram { inner.fill() } else { Ok(!inner.end.is_pending()) }
    }

    fn handle(&self) -> HANDLE {
        self.inner.borrow().end.handle()
    }
}

#[derive(Clone, Copy)]
pub enum Interest<'a> {
    In(&'a dyn Source),
    Nothing,
}

impl<'a> Interest<'a> {
    pub fn reading(source: Option<&'a impl Source>) -> Self {
        source.map_or(Self::Nothing, |source| Self::In(source))
    }

    pub fn writing(pipe: Option<&'a Pipe>) -> Self {
        Self::reading(pipe)
    }

    fn source(self) -> Option<&'a dyn Source> {
        match self {
            Self::In(source) => Some(source),
            Self::Nothing => None,
        }
    }
}

/// Waits until something is ready, and returns which. After the timeout, all are false.
pub fn wait_for<const N: usize>(interests: [Interest; N], timeout: Option<Duration>) -> io::Result<[bool; N]> {
    let (sources, started) = (interests.map(Interest::source), Instant::now());
    loop {
        let mut ready = [false; N];
        for (ready, source) in ready.iter_mut().zip(sources) {
            *ready = source.map_or(Ok(false), Source::is_ready)?;
        }
        let handles = Vec::from_iter(sources.into_iter().flatten().map(Source::handle));
        let left = timeout.map(|time| time.saturating_sub(started.elapsed()));
        if ready.contains(&true) || first_signalled(&handles, left)?.is_none() {
            return Ok(ready);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use super::*;

    #[test]
    fn an_empty_write_is_not_the_end_and_a_writer_that_stays_does_not_hold_up_the_last_read() {
        let (ours, Output(mut theirs, _)) = output_pipe(true).unwrap();
        assert_eq!(theirs.write(b"").unwrap(), 0);
        assert_eq!(wait_for([Interest::reading(Some(&ours))], Some(Duration::ZERO)).unwrap(), [false]);
        theirs.write_all(b"a\r").and_then(|()| theirs.write_all(b"\nb\r")).unwrap();
        ours.never_block().unwrap();
        let (mut text, mut buffer) = (Vec::new(), [0; 2]);
        while let length @ 1.. = ours.read(&mut buffer).unwrap() {
            text.extend_from_slice(&buffer[..length]);
        }
        assert_eq!(text, b"a\nb\r");
    }

    #[test]
    fn all_that_counted_as_written_arrives_after_the_pipe_is_closed() {
        let (ours, mut theirs) = input_pipe().unwrap();
        let said = Vec::from_iter((0..1_000_000u32).map(|number| (number % 251) as u8));
        let listener = std::thread::spawn(move || {
            let mut heard = Vec::new();
            theirs.read_to_end(&mut heard).map(|_| heard)
        });
        let mut rest = &said[..];
        while !rest.is_empty() {
            wait_for([Interest::writing(Some(&ours))], None).unwrap();
            rest = &rest[ours.write(rest).unwrap().unwrap()..];
        }
        drop(ours);
        assert!(listener.join().unwrap().unwrap() == said);
    }
}
