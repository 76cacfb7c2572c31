//! Running a compiler, and telling whose fault it is when that fails.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::crates::Crates;
use super::dependencies::Dependencies;
use super::sources::{STAGE, Sources};
use super::store::BINARY;
use super::tools::Tool;
use super::{Builder, Failure, Order};
use crate::config::language::Family;
use crate::model::error::{Context, Error};
use crate::model::escape;
use crate::model::puzzle::{Limits, Recipe};
use crate::model::units::{GIB, KIB, count};
use crate::process::{Breach, Job, Runner, Wiring};
use crate::sys;

const MEMORY_LIMIT: u64 = 4 * GIB;
const BYTES_KEPT: u64 = 256 * KIB;
const LINES_SHOWN: usize = 40;
const LONGEST_LINE: usize = 400;

/// Signs that the machine, not the source, made a compiler fail.
const MACHINE_FAULTS: [&str; 10] = [
    "Killed signal terminated program",
    "No space left on device",
    "Disk quota exceeded",
    "Too many open files",
    "Resource temporarily unavailable",
    "Read-only file system",
    "Input/output error",
    "error: linker `",
    "fatal error: cannot execute",
    "error while loading shared libraries",
];

/// Signs that it was linking that failed.
const LINK_FAULTS: [&str; 4] = ["linking with", "ld returned", "linker command failed", "-static"];

pub struct Compilation<'a> {
    pub builder: &'a Builder,
    pub order: &'a Order<'a>,
    pub sources: &'a Sources,
    pub compiler: Option<&'a Tool>,
    pub crates: Option<&'a Crates>,
}

impl Compilation<'_> {
    /// The folder with the result, which lasts until the runner is next used, and what the result
    /// depends on, if that is known for sure.
    pub fn run(&self, runner: &mut Runner) -> Result<(PathBuf, Option<Dependencies>), Failure> {
        let language = &self.sources.language;
        if self.order.debug {
            return self.attempt(runner, &language.debug);
        }
        match self.attempt(runner, &language.static_flags) {
            Err(Failure::Compile(message))
                if !language.static_flags.is_empty() && LINK_FAULTS.iter().any(|sign| message.contains(sign)) =>
            {
                self.attempt(runner, &[])
            }
            outcome => outcome,
        }
    }

    fn attempt(&self, runner: &mut Runner, flags: &[String]) -> Result<(PathBuf, Option<Dependencies>), Failure> {
        let Self { builder, order, sources, .. } = *self;
        let root = &builder.places.root;
        // A compiler runs none of the code that it is given, and may need many processes. A script is code.
        let is_script = order.source.recipe == Recipe::Scripts;
        let stage = runner.stage(order.sandbox && is_script)?;
        let (output, makefile) = (stage.folder().join("output"), stage.folder().join("dependencies"));
        fs::create_dir(&output).file("make", &output)?;
        let copies = output.join(STAGE);
        if sources.is_staged() {
            sources.write_stage(&copies)?;
        }
        if sources.language.compile.is_empty() {
            return Ok((output, Some(Dependencies::default())));
        }

        let files = sources.compiled(root);
        let mut argv = builder.expand(&sources.language.compile, self.compiler, sources, &files, &output);
        argv.extend(flags.iter().map(OsString::from));
        argv.extend(self.crates.into_iter().flat_map(Crates::flags));
        let listing = listing_flags(Family::of(&sources.language.compile), &makefile);
        argv.extend(listing.iter().cloned());
        let own = || {
            let crates = self.crates.iter().flat_map(|crates| crates.folders.clone());
            builder
                .readable_sources(sources)
                .into_iter()
                .chain(crates)
                .chain(builder.named_files(&sources.language.compile))
                .collect()
        };
        let command = builder.command(order, argv, &sources.language, own);
        let limits = Limits { time: order.time_limit, memory: MEMORY_LIMIT, output: Some(GIB) };
        let job = Job {
            wiring: Wiring::Merged,
            ..Job::for_tool(&command, limits, if sources.is_staged() { &copies } else { root })
        };

        let started = SystemTime::now();
        let (execution, messages) = stage.capture(&job, &mut std::io::empty(), BYTES_KEPT)?;
        check(execution.outcome(), &messages)?;
        if is_script {
            make_all_executable(&copies)?;
        }
        if sources.language.run.first().is_some_and(|word| word == "{binary}") && !output.join(BINARY).is_file() {
            return Err(Failure::Judge(format!(
                "the {} compile command succeeded but made no {{binary}}",
                sources.language.name
            )));
        }
        let dependencies = if listing.is_empty() {
            Some(Dependencies::default())
        } else {
            fs::read_to_string(&makefile)
                .ok()
                .and_then(|makefile| Dependencies::from_makefile(&makefile, &files, root, sources.is_staged()))
        };
        Ok((
            output,
            dependencies.filter(|dependencies| !dependencies.changed_since(started, root) && sources.are_unchanged()),
        ))
    }
}

/// `chmod` does nothing in the sandbox. A link that leads out is removed, or copying the build would follow it.
fn make_all_executable(folder: &Path) -> Result<(), Error> {
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry.file("list", folder)?.into_path();
        let leads_out = || !path.canonicalize().is_ok_and(|target| target.starts_with(folder));
        if path.is_symlink() && leads_out() { fs::remove_file(&path) } else { sys::make_executable(&path) }
            .file("write", &path)?;
    }
    Ok(())
}

/// Makes the compiler write down the files that it reads.
fn listing_flags(family: Family, makefile: &Path) -> Vec<OsString> {
    match family {
        Family::Gcc => vec!["-MD".into(), "-MP".into(), "-MF".into(), makefile.into()],
        Family::Rustc => vec![OsString::from_iter(["--emit=link,dep-info=".as_ref(), makefile.as_os_str()])],
        Family::Other => Vec::new(),
    }
}

fn check(outcome: Result<i32, Breach>, messages: &[u8]) -> Result<(), Failure> {
    let messages = escape::block(messages);
    // A compiler quotes the source after a bar, and the source can say anything.
    let own_words = || messages.lines().map(|line| line.split(" | ").next().unwrap_or(line));
    let with = |headline: String| format!("{headline}\n{}", shorten(&messages)).trim().to_owned();
    match outcome {
        Ok(0) => Ok(()),
        _ if own_words().any(|line| MACHINE_FAULTS.iter().any(|sign| line.contains(sign))) => {
            Err(Failure::Judge(with("the compiler could not do its work:".to_owned())))
        }
        Ok(code @ (126 | 127)) => {
            Err(Failure::Judge(with(format!("the compile command could not be run (exit code {code}):"))))
        }
        Ok(code) if messages.is_empty() => {
            Err(Failure::Compile(format!("the compiler exited with code {code} and no message")))
        }
        Ok(_) => Err(Failure::Compile(shorten(&messages))),
        Err(breach @ (Breach::Signal(_) | Breach::FileSize)) => {
            Err(Failure::Judge(with(format!("the compiler {breach}"))))
        }
        Err(breach) => Err(Failure::Compile(with(format!("the compiler {breach}")))),
    }
}

/// The first messages are the ones to fix.
pub fn shorten(messages: &str) -> String {
    let clip = |line: &str| {
        line.char_indices().nth(LONGEST_LINE).map_or_else(|| line.to_owned(), |(at, _)| format!("{}…", &line[..at]))
    };
    let mut lines: Vec<_> = messages.lines().take(LINES_SHOWN).map(clip).collect();
    match messages.lines().count() - lines.len() {
        0 => {}
        more => lines.push(format!("… and at least {}", count(more, "more line"))),
    }
    lines.join("\n")
}
