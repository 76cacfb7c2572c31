//! Times commands in turn, so that a noisy machine slows them all alike.

use std::cell::Cell;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

/// The peers are too slow to run in every round.
const ROUNDS_FOR_THE_SLOW: usize = 3;

#[derive(Clone, Default)]
pub struct Entrant {
    pub name: &'static str,
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub folder: PathBuf,
    pub environment: Vec<(&'static str, PathBuf)>,
    pub exit_code: i32,
    pub is_slow: bool,
    /// A source that is changed before each run.
    pub saves: Option<PathBuf>,
    /// A cache that is removed before each run.
    pub empties: Option<PathBuf>,
    pub peak_kib: Cell<u64>,
}

impl Entrant {
    pub fn with_program(self, program: PathBuf) -> Self {
        Self { program, ..self }
    }

    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn failing(self) -> Self {
        Self { exit_code: 1, ..self }
    }

    pub fn peak_kib(&self) -> u64 {
        self.peak_kib.get()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // Cargo's library path would slow every program that is linked dynamically.
        command
            .args(&self.args)
            .current_dir(&self.folder)
            .env_remove("LD_LIBRARY_PATH")
            .envs(self.environment.iter().cloned())
            .stdin(Stdio::null());
        command
    }

    pub fn if_it_works(self) -> Option<Self> {
        match self.command().output() {
            Ok(output) if output.status.code() == Some(self.exit_code) => return Some(self),
            Ok(output) => println!(
                "skipping {}: {}",
                self.name,
                String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or("it failed")
            ),
            Err(_) => println!("skipping {}: `{}` is not installed", self.name, self.program.display()),
        }
        None
    }

    /// The seconds that one run takes.
    pub fn run(&self) -> f64 {
        if let Some(source) = &self.saves {
            std::fs::write(source, std::fs::read_to_string(source).unwrap() + "\n").unwrap();
        }
        self.empties.iter().for_each(|cache| _ = std::fs::remove_dir_all(cache));
        let started = Instant::now();
        let child = self.command().stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(|child| child.id()).unwrap();
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both places outlive the call.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(child as i32, &mut status, 0, &mut usage);
            usage
        };
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!(status, self.exit_code << 8, "{} gave the wrong result", self.name);
        self.peak_kib.set(self.peak_kib.get().max(usage.ru_maxrss as u64));
        seconds
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints a table, and returns each entrant's median. A ratio is the median, over the rounds, of
/// the time against the first entrant's in the same round.
pub fn race(title: &str, rounds: usize, entrants: &[Entrant]) -> Vec<f64> {
    println!("\n{title}");
    // A warm-up, except for the peers, which have had one, and for work so long that it has one round.
    entrants.iter().filter(|entrant| !entrant.is_slow && rounds > 1).for_each(|entrant| _ = entrant.run());
    entrants.iter().for_each(|entrant| entrant.peak_kib.set(0));
    let mut times = vec![Vec::new(); entrants.len()];
    for round in 0..rounds {
        for at in (0..entrants.len()).map(|turn| (turn + round) % entrants.len()) {
            if !entrants[at].is_slow || round < ROUNDS_FOR_THE_SLOW {
                times[at].push(entrants[at].run());
            }
        }
    }
    let row = |(entrant, own): (&Entrant, &Vec<f64>)| {
        let (seconds, ratio) =
            (median(own.clone()), median(own.iter().zip(&times[0]).map(|(own, first)| own / first).collect()));
        println!(
            "  {:<20}{:>10.1} ms{ratio:>9.2}×{:>8.1} MiB",
            entrant.name,
            seconds * 1e3,
            entrant.peak_kib() as f64 / 1024.0
        );
        seconds
    };
    entrants.iter().zip(&times).map(row).collect()
}
