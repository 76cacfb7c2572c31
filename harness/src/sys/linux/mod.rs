//! The tuned path: `vfork`-style spawning, a subreaper, `/proc`, Landlock and seccomp.

mod bpf;
mod footprint;
mod landlock;
mod procfs;

mod held;
mod sampler;

mod fallbacks;
mod forks;
mod lookups;
mod syscalls;

mod spawn;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::process::{Pid, getpid, set_child_subreaper};

use crate::sys::message::{Activity, Budget, Event, Request};
use crate::sys::meter::Sample;
use crate::sys::unix::channel::Channel;
use crate::sys::unix::exec::Exec;
use crate::sys::unix::io::checked;
use crate::sys::unix::platform::{Platform, Reaped};
use crate::sys::unix::signals::only_sigchld;
use bpf::Pass;
use footprint::Code;
use forks::Forks;
use held::Listener;
use landlock::Version;
use lookups::Tracer;
use sampler::Sampler;
use spawn::{Birth, OwnFilter};

const TICK: Duration = Duration::from_millis(10);

/// Sampling slows down rather than take more than one part in this many of a core.
const SAMPLING_SHARE: u32 = 20;

pub struct Linux {
    child_events: OwnedFd,
    rulesets: landlock::Rulesets,
    pass: Pass,
    /// Of the launcher's own filter, which its programs inherit, or else of the running program's.
    listener: Option<Listener>,
    is_filtered: bool,
    child_stack: Vec<u128>,
    code: Code,
    run: Run,
}

/// What starts afresh with each program.
struct Run {
    sampler: Sampler,
    tick: Duration,
    forks: Forks,
    tracer: Option<Tracer>,
}

impl Run {
    fn new(budget: Budget) -> Self {
        Self { sampler: Sampler::new(budget), tick: TICK, forks: Forks::new(budget.processes as usize), tracer: None }
    }
}

pub fn check_sandbox() -> Result<(), String> {
    syscalls::check()?;
    landlock::check()
}

fn filter(pass: Pass, confines: bool, traces: bool) -> io::Result<bpf::Code> {
    let mut rules = if confines { held::hold_all_handlers() } else { held::hold_sigchld_handlers() };
    if confines {
        rules.extend(syscalls::rules(pass));
        rules.extend(fallbacks::rules(Version::in_use()));
    }
    if traces {
        rules.extend(lookups::rules(pass));
    }
    bpf::filter(if confines { bpf::kill() } else { bpf::hold() }, rules)
}

impl Linux {
    pub fn new(is_filtered: bool) -> io::Result<Self> {
        // Whatever a program leaves behind becomes our child, even from a session of its own.
        set_child_subreaper(Some(getpid()))?;
        // So that `pkill -9 judge` leaves those who clean up after it.
        rustix::thread::set_name(c"launcher")?;
        // SAFETY: the set is valid, and the new descriptor is ours alone.
        let child_events = unsafe {
            OwnedFd::from_raw_fd(checked(libc::signalfd(-1, &only_sigchld(), libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?)
        };
        let (pass, mut listener) = (Pass::new(), None);
        // Where signals are held, the launcher's own would wait for ever, so each program gets a filter to itself.
        let is_filtered = is_filtered && Version::in_use().guards_signals();
        if is_filtered {
            syscalls::drop_capabilities()?;
            listener = Some(Listener::new(bpf::install(&filter(pass, true, false)?, true)?));
        }
        Ok(Self {
            child_events,
            rulesets: landlock::Rulesets::default(),
            pass,
            listener,
            is_filtered,
            child_stack: Vec::with_capacity(4096),
            code: Code::find(),
            run: Run::new(Budget::default()),
        })
    }
}

impl Platform for Linux {
    fn child_events(&self) -> BorrowedFd<'_> {
        self.child_events.as_fd()
    }

    fn acknowledge_child_events(&self) {
        _ = rustix::io::read(&self.child_events, &mut [0; size_of::<libc::signalfd_siginfo>()]);
    }

    fn prepare_to_launch(&self) {
        self.code.cut_up();
    }

    fn spawn(&mut self, request: &Request, exec: &Exec) -> io::Result<Pid> {
        self.run = Run::new(request.budget);
        let ruleset =
            request.readable.as_ref().map(|readable| self.rulesets.get(readable, &request.writable)).transpose()?;
        self.code.keep_small();
        let birth = Birth { exec, pass: self.pass, ruleset, filter: None };
        let confines = request.filtered;
        if self.is_filtered || !confines && (!request.traced || bpf::ARCHITECTURE.is_none()) {
            return birth.spawn(self.child_stack.spare_capacity_mut());
        }

        let code = filter(self.pass, confines, request.traced)?;
        let (ours, theirs) = UnixStream::pair()?;
        // A kernel that has no patience leaves a program untraced, unless it is filtered anyway.
        let is_patient = !confines || Version::in_use().has_patient_calls();
        let filter = Some(OwnFilter { code: &code, confines, is_patient, handover: theirs.as_fd() });
        let program = Birth { filter, ..birth }.spawn(self.child_stack.spare_capacity_mut())?;
        drop(theirs);
        let mut handover = Channel::new(ours);
        _ = handover.receive();
        self.listener = handover.take_descriptors().pop().map(Listener::new);
        self.run.tracer = (request.traced && self.listener.is_some()).then(Tracer::default);
        Ok(program)
    }

    fn sample(&mut self, _: Pid, reaped: Reaped, interval: Duration) -> io::Result<Sample> {
        let started = Instant::now();
        let sample = self.run.sampler.sample(reaped, interval);
        self.run.tick = (started.elapsed() * SAMPLING_SHARE).clamp(TICK, 5 * TICK);
        Ok(sample)
    }

    fn reason_for_sleep(&self, input: u64) -> Activity {
        procfs::reason_for_sleep(input)
    }

    fn tick(&self) -> Duration {
        self.run.tick
    }

    fn children(&self) -> Vec<Pid> {
        procfs::children(getpid())
    }

    fn held_calls(&self) -> Option<BorrowedFd<'_>> {
        self.listener.as_ref().map(AsFd::as_fd)
    }

    fn release_call(&mut self) -> Option<Event> {
        let listener = self.listener.as_ref()?;
        let Some(call) = listener.receive() else {
            self.listener.take_if(|listener| listener.is_deserted());
            return None;
        };
        let (mut outcome, mut news) = (Ok(()), None);
        if call.number == Some(libc::SYS_rt_sigaction) {
            call.make_handler_restart();
        } else if call.number.is_some_and(syscalls::is_fork) {
            outcome = self.run.forks.admit(&call);
        } else if let Some(admission) = fallbacks::admit(&call) {
            outcome = admission;
        } else if let Some(tracer) = &mut self.run.tracer {
            news = tracer.note(&call);
        }
        listener.release(&call, outcome);
        news
    }

    fn end_run(&mut self) -> Option<Event> {
        if !self.is_filtered {
            self.listener = None;
        }
        self.run.tracer.take().map(Tracer::finish)
    }
}
