//! Finding compilers and interpreters, and telling when one has changed.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{BuildError, Builder};
use crate::cache::{Fingerprint, Scope};
use crate::config::Compiler;
use crate::files::{self, stamp};
use crate::process::{Command, Job, Runner};
use crate::puzzle::HelperLimits;
use crate::text::{KIB, escape};

/// The commands that may start each Python on Windows, in the order to try them. A virtual environment has only `python`.
const PYTHONS_ON_WINDOWS: [(&str, &[&[&str]]); 2] = [
    ("python3", &[&["python"], &["python3"], &["py", "-3"]]),
    ("python2", &[&["python2"], &["py", "-2"], &["python"]]),
];

/// Prints in UTF-8, whatever the code page.
const PRINT_OWN_PATH: &str = "import os, sys; path = sys.executable; \
    path = path.decode('mbcs') if isinstance(path, bytes) else path; os.write(1, path.encode('utf-8'))";

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    /// Set only for a wrapper, whose file can stay the same while the compiler behind it changes.
    pub version: Option<String>,
}

impl Builder {
    /// `None` for a command that is empty, or that starts with a placeholder.
    pub fn find_tool(
        &self,
        runner: &mut Runner,
        words: &[String],
        purpose: &str,
        fingerprint: &mut Fingerprint,
    ) -> Result<Option<Tool>, BuildError> {
        let Some(name) = words.first().filter(|name| !name.contains('{')) else { return Ok(None) };
        let tool = self.tool_named(runner, name, purpose)?;
        fingerprint.add_named_local(format!("the path of `{name}`"), files::below(&tool.path, &self.scope.root));
        fingerprint.add_named_local(format!("the version of `{name}`"), &tool.version);
        fingerprint.add_file(&tool.path, &self.scope);
        Ok(Some(tool))
    }

    pub(super) fn tool_named(&self, runner: &mut Runner, name: &str, purpose: &str) -> Result<Tool, BuildError> {
        self.tools.get(name.to_owned(), || self.search_for_tool(runner, name, purpose))
    }

    fn search_for_tool(&self, runner: &mut Runner, name: &str, purpose: &str) -> Result<Tool, BuildError> {
        let missing = || {
            BuildError::NotInstalled(format!(
                "{purpose} needs `{}`, which is not installed or not on PATH",
                escape::line(name)
            ))
        };
        if cfg!(windows)
            && let Some((_, commands)) = PYTHONS_ON_WINDOWS.iter().find(|(usual, _)| *usual == name)
        {
            let path = self.first_python(runner, name, commands)?.ok_or_else(|| {
                let names = Vec::from_iter(commands.iter().map(|command| format!("`{}`", command.join(" "))));
                BuildError::NotInstalled(format!(
                    "{purpose} needs one of {}, but none on PATH starts it",
                    names.join(", ")
                ))
            })?;
            return Ok(Tool { path, version: None });
        }
        let mut path = self.on_path(name).ok_or_else(missing)?;
        let mut version = None;
        // Version managers put a proxy on PATH. It would hide a change of version, add its own
        // time to each run, and fail in the sandbox.
        if name == "rustc" && is_rustup(&path) {
            path = self.behind_rustup(runner, &path)?.ok_or_else(missing)?;
        } else if (name.starts_with("python") || name.starts_with("pypy"))
            && path.parent().is_some_and(|folder| folder.ends_with("shims"))
        {
            path = self.behind_shim(runner, &path)?.ok_or_else(missing)?;
        } else if Compiler::of(&[name.to_owned()]) != Compiler::Other && is_wrapper(&path) {
            version = self.ask(runner, &command_of(&path, &["--version"]))?;
        }
        Ok(Tool { path, version })
    }

    pub(super) fn on_path(&self, name: &str) -> Option<PathBuf> {
        files::on_path(name, &self.scope.root)
    }

    /// Each command is asked for its real path: `py` is only a launcher, and Windows comes with a `python` that opens its Store.
    fn first_python(
        &self,
        runner: &mut Runner,
        name: &str,
        commands: &[&[&str]],
    ) -> Result<Option<PathBuf>, BuildError> {
        let version = name.trim_start_matches("python");
        let script = format!("{PRINT_OWN_PATH}; assert sys.version_info[0] == {version}");
        for command in commands {
            let Some(program) = self.on_path(command[0]) else { continue };
            let args = [&command[1..], &["-E", "-S", "-c", &script]].concat();
            match self.ask(runner, &command_of(&program, &args)) {
                Ok(Some(path)) if Path::new(&path).is_file() => return Ok(Some(path.into())),
                Err(error) if runner.host.cancel.is_set() => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Asking rustup takes longer than judging a case, so its answer is kept for as long as
    /// its settings and toolchains stay the same.
    fn behind_rustup(&self, runner: &mut Runner, proxy: &Path) -> Result<Option<PathBuf>, BuildError> {
        let root = &self.tool_folder;
        let usual_home = || Some(files::home()?.join(".rustup"));
        let home = env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(usual_home).unwrap_or_default();
        let pins_in = |folder: &Path| ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name));
        let settings = root.ancestors().flat_map(pins_in).chain([home.join("settings.toml"), home.join("toolchains")]);
        let stamps = Vec::from_iter(settings.map(|path| stamp(&path)));
        let record = self.cache.record("rustc", (proxy, root, env::var_os("RUSTUP_TOOLCHAIN"), stamps));
        if let Some(known) = record.load::<PathBuf>().filter(|path| path.is_file()) {
            return Ok(Some(known));
        }
        let rustc = self
            .ask(runner, &command_of(proxy, &["--print", "sysroot"]))?
            .map(|sysroot| Path::new(&sysroot).join("bin").join(format!("rustc{EXE_SUFFIX}")));
        Ok(rustc.inspect(|rustc| record.save(rustc)))
    }

    /// A shim takes longer than most programs. Its answer is kept while all that it looked at stays the same.
    fn behind_shim(&self, runner: &mut Runner, shim: &Path) -> Result<Option<PathBuf>, BuildError> {
        let is_for_shims = |name: &OsString| {
            ["PYENV", "ASDF", "MISE"].iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        };
        let mut variables = Vec::from_iter(env::vars_os().filter(|(name, _)| is_for_shims(name)));
        variables.sort_unstable();
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_local((shim, &self.tool_folder, variables, env::var_os("PATH")));
        let scope = Scope { root: self.tool_folder.clone(), ..self.scope.clone() };
        fingerprint.add_variables("", &scope);
        let record = self.cache.record("shim", fingerprint.key());
        if let Some((known, then)) = record.load::<(PathBuf, Fingerprint)>()
            && then.if_it_holds_in(&scope).is_some()
        {
            return Ok(Some(known));
        }
        let command = command_of(shim, &["-I", "-S", "-c", "import sys; print(sys.executable)"]).traced();
        let found = self.ask(runner, &command)?.map(PathBuf::from);
        if command.trace.is_some_and(|trace| fingerprint.add_trace(&trace, &scope)) {
            found.iter().for_each(|path| record.save(&(path, &fingerprint)));
        }
        Ok(found)
    }

    /// What the tool prints, if it succeeds.
    fn ask(&self, runner: &mut Runner, command: &Command) -> Result<Option<String>, BuildError> {
        let job = Job::for_tool(command, HelperLimits::default().run, &self.tool_folder);
        let (execution, output) = runner.folder()?.capture(&job, &mut std::io::empty(), 4 * KIB)?;
        Ok(execution.succeeded().then(|| String::from_utf8_lossy(&output).trim().to_owned()))
    }
}

pub fn command_of(tool: &Path, args: &[&str]) -> Command {
    Command { argv: [tool.into()].into_iter().chain(args.iter().map(OsString::from)).collect(), ..Command::default() }
}

/// The proxy is a link to rustup, or on Windows perhaps a copy.
fn is_rustup(rustc: &Path) -> bool {
    let rustup = stamp(&rustc.with_file_name(format!("rustup{EXE_SUFFIX}")));
    if cfg!(windows) { rustup.is_some() } else { stamp(rustc) == rustup }
}

/// A wrapper is a script, a compiler cache, a package manager's proxy on Windows, or on macOS any compiler.
fn is_wrapper(path: &Path) -> bool {
    let mut start = [0; 2];
    let is_script = fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!";
    let is_proxy = || files::ending(path) != "exe" || !path.with_file_name("..").join("lib").join("gcc").is_dir();
    is_script
        || cfg!(windows) && is_proxy()
        || cfg!(target_os = "macos")
        || files::real(path).is_ok_and(|real| real.ends_with("ccache"))
}
