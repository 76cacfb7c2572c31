//! The tuned path: `vfork`-style spawning, a subreaper, `/proc`, Landlock and seccomp.

mod bpf;
mod fallbacks;
mod footprint;
mod forks;
mod held;
mod landlock;
mod lookups;
mod procfs;
mod sampler;
mod spawn;
mod syscalls;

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
use bpf::BypassKey;
use footprint::MappedCode;
use forks::Forks;
use held::Listener;
use landlock::Version;
use lookups::Tracer;
use sampler::TreeSampler;
use spawn::{ChildSetup, OwnFilter};

const TICK: Duration = Duration::from_millis(10);

/// Sampling slows down rather than take more than one part in this many of a core.
const SAMPLING_SHARE: u32 = 20;

pub struct Linux {
    child_events: OwnedFd,
    rulesets: landlock::Rulesets,
    key: BypassKey,
    /// The listener of the launcher's own filter, which its programs inherit, or else of the running program's filter.
    listener: Option<Listener>,
    is_filtered: bool,
    child_stack: Vec<u128>,
    code: MappedCode,
    run: RunState,
}

struct RunState {
    sampler: TreeSampler,
    tick: Duration,
    forks: Forks,
    tracer: Option<Tracer>,
}

impl RunState {
    fn new(budget: Budget) -> Self {
        Self {
            sampler: TreeSampler::new(budget),
            tick: TICK,
            forks: Forks::new(budget.processes as usize),
            tracer: None,
        }
    }
}

pub fn check_sandbox() -> Result<(), String> {
    syscalls::check()?;
    landlock::check()
}

fn filter(key: BypassKey, confines: bool, traces: bool) -> io::Result<bpf::Code> {
    let mut rules = if confines { held::hold_all_handlers() } else { held::hold_sigchld_handlers() };
    if confines {
        rules.extend(syscalls::rules(key));
        rules.extend(fallbacks::rules(Version::in_use()));
    }
    if traces {
        rules.extend(lookups::rules(key));
    }
    bpf::filter(if confines { bpf::kill() } else { bpf::hold() }, rules)
}

impl Linux {
    pub fn new(is_filtered: bool) -> io::Result<Self> {
        // Whatever a program leaves behind becomes our child, even from a session of its own.
        set_child_subreaper(Some(getpid()))?;
        // Another name keeps `pkill -9 judge` from killing the processes that clean up after the judge.
        rustix::thread::set_name(c"launcher")?;
        // SAFETY: the set is valid, and the new descriptor is ours alone.
        let child_events = unsafe {
            OwnedFd::from_raw_fd(checked(libc::signalfd(-1, &only_sigchld(), libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?)
        };
        let (key, mut listener) = (BypassKey::new(), None);
        // If the filter holds signal calls, the launcher's own would block forever. Each program then gets its own
        // filter.
        let is_filtered = is_filtered && Version::in_use().guards_signals();
        if is_filtered {
            syscalls::drop_capabilities()?;
            listener = Some(Listener::new(bpf::install(&filter(key, true, false)?, true)?));
        }
        Ok(Self {
            child_events,
            rulesets: landlock::Rulesets::default(),
            key,
            listener,
            is_filtered,
            child_stack: Vec::with_capacity(4096),
            code: MappedCode::find(),
            run: RunState::new(Budget::default()),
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
        self.code.split_mappings();
    }

    fn spawn(&mut self, request: &Request, exec: &Exec) -> io::Result<Pid> {
        self.run = RunState::new(request.budget);
        let ruleset =
            request.readable.as_ref().map(|readable| self.rulesets.get(readable, &request.writable)).transpose()?;
        self.code.keep_small();
        let setup = ChildSetup { exec, key: self.key, ruleset, filter: None };
        let confines = request.filtered;
        if self.is_filtered || !confines && (!request.traced || bpf::ARCHITECTURE.is_none()) {
            return setup.spawn(self.child_stack.spare_capacity_mut());
        }

        let code = filter(self.key, confines, request.traced)?;
        let (ours, theirs) = UnixStream::pair()?;
        // If the kernel cannot hold calls through signals, the program runs untraced, unless the sandbox filters it
        // anyway.
        let ignores_signals = !confines || Version::in_use().can_hold_through_signals();
        let filter = Some(OwnFilter { code: &code, confines, ignores_signals, handover: theirs.as_fd() });
        let program = ChildSetup { filter, ..setup }.spawn(self.child_stack.spare_capacity_mut())?;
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

    fn busy_thread(&self, program: Pid) -> Pid {
        let running = procfs::thread_statuses(program).filter(|thread| thread.state == b'R');
        running.max_by_key(|thread| thread.own_cpu).map_or(program, |thread| thread.id)
    }

    fn held_calls(&self) -> Option<BorrowedFd<'_>> {
        self.listener.as_ref().map(AsFd::as_fd)
    }

    fn release_call(&mut self) -> Option<Event> {
        let listener = self.listener.as_ref()?;
        let Some(call) = listener.receive() else {
            self.listener.take_if(|listener| listener.is_unused());
            return None;
        };
        let (mut outcome, mut event) = (Ok(()), None);
        if call.number == Some(libc::SYS_rt_sigaction) {
            call.make_handler_restart();
        } else if call.number.is_some_and(syscalls::is_fork) {
            outcome = self.run.forks.admit(&call);
        } else if let Some(admission) = fallbacks::admit(&call) {
            outcome = admission;
        } else if let Some(tracer) = &mut self.run.tracer {
            event = tracer.note(&call);
        }
        listener.release(&call, outcome);
        event
    }

    fn end_run(&mut self) -> Option<Event> {
        if !self.is_filtered {
            self.listener = None;
        }
        self.run.tracer.take().map(Tracer::finish)
    }
}
