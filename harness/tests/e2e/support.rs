//! A throwaway project, and the judge run on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

/// Lets a fixture's solution be a line of shell, which needs no compiling.
pub const SHELL: &str = "[language.shell]\nextensions = [\"sh\"]\nrun = [\"sh\", \"{source}\"]\n";

/// The variable that names the temporary folder.
pub const TEMPORARY: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

const C_HEADERS: &str = "#define _GNU_SOURCE\n#include <fcntl.h>\n#include <signal.h>\n#include <stdio.h>\n\
                         #include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n\
                         static void burn(double s) { while (clock() < s * CLOCKS_PER_SEC) for (volatile int i = 0; i < 99999; i++); }\n\
                         static void touch(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }\n";

const UNIX_HEADERS: &str = if cfg!(unix) { "#include <sys/resource.h>\n#include <sys/wait.h>\n" } else { "" };

/// A C program with this body. It may call `burn(seconds)` and `touch(mib)`.
pub fn c(body: &str) -> String {
    format!("{C_HEADERS}{UNIX_HEADERS}int main(int argc, char **argv) {{ {body} }}\n")
}

/// Whether the tools are installed. A test without them says that it was skipped; in CI on Linux it fails.
pub fn has(tools: &[&str]) -> bool {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".bat"] } else { &[""] };
    let is_installed = |tool: &str| {
        let tool = if tool == "python3" { PYTHON } else { tool };
        folders.iter().any(|folder| endings.iter().any(|ending| folder.join(format!("{tool}{ending}")).is_file()))
    };
    let missing: Vec<_> = tools.iter().filter(|tool| !is_installed(tool)).collect();
    missing.is_empty() || skip(&format!("{missing:?} not installed"))
}

pub fn skip(reason: &str) -> bool {
    use std::io::Write;
    // Only on Linux does CI install every tool.
    let must_run = cfg!(target_os = "linux") && std::env::var_os("CI").is_some_and(|value| !value.is_empty());
    assert!(!must_run, "CI must run every test, but: {reason}");
    // Straight to stderr, past the test runner's capture.
    _ = writeln!(std::io::stderr(), "skipped {}: {reason}", std::thread::current().name().unwrap_or_default());
    false
}

/// As the judge shows a path, and as a shell takes it.
pub fn shown(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A second name for a file or a folder. Windows lets few users make links, so there it is a copy.
pub fn link_or_copy(target: impl AsRef<Path>, link: impl AsRef<Path>) {
    #[cfg(unix)]
    std::os::unix::fs::symlink(target, link).unwrap();
    #[cfg(windows)]
    {
        let target = link.as_ref().with_file_name("").join(target);
        for entry in walkdir::WalkDir::new(&target).into_iter().map(Result::unwrap) {
            let copy = PathBuf::from_iter(link.as_ref().iter().chain(entry.path().strip_prefix(&target).unwrap()));
            if entry.file_type().is_dir() { fs::create_dir(copy) } else { fs::copy(entry.path(), copy).map(drop) }
                .unwrap();
        }
    }
}

/// Waits for something that must come to pass. The bound is only against hanging.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Holds `project/`, and beside it the judge's `cache/` and `tmp/`.
pub struct Fixture {
    folder: PathBuf,
    _owner: TempDir,
}

impl Fixture {
    /// An empty folder, which is not yet a project.
    pub fn empty() -> Self {
        let owner = tempfile::tempdir().unwrap();
        let real = owner.path().canonicalize().unwrap();
        let folder = real.to_str().and_then(|real| real.strip_prefix(r"\\?\")).map_or(real.clone(), PathBuf::from);
        let fixture = Self { folder, _owner: owner };
        for name in ["project", "tmp"] {
            fs::create_dir(fixture.outside(name)).unwrap();
        }
        fixture
    }

    /// A project whose judge.toml has `config`, and shell as a language.
    pub fn new(config: &str) -> Self {
        let fixture = Self::empty();
        fixture.config(config);
        fixture
    }

    pub fn config(&self, config: &str) -> &Self {
        self.file("judge.toml", format!("{config}\n{SHELL}"))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join("project").join(name)
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn file(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// A solution of the puzzle `p`.
    pub fn solution(&self, name: &str, source: impl AsRef<[u8]>) -> &Self {
        self.file(format!("solutions/p/{name}"), source)
    }

    /// A case of the puzzle `p`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.file(format!("cases/p/{name}.in"), input).file(format!("cases/p/{name}.out"), answer)
    }

    /// The files below a folder of the project, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        let entries =
            walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|entry| !entry.file_type().is_dir());
        let mut names: Vec<_> = entries.map(|entry| shown(entry.path().strip_prefix(&folder).unwrap())).collect();
        names.sort();
        names
    }

    /// `program`, started in the project, with the judge's variables set and no others of note.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null());
        command.env("JUDGE_CACHE_DIR", self.outside("cache")).env(TEMPORARY, self.outside("tmp"));
        for name in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "NO_COLOR",
            "CLICOLOR",
            "CLICOLOR_FORCE",
            "COLUMNS",
            "JUDGE_PLATFORM",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_judge"));
        command.args(args);
        command
    }

    /// Runs any command of the judge's. `args` is split at spaces.
    pub fn judge(&self, args: &str) -> Outcome {
        self.finish(&mut self.command(&args.split_whitespace().collect::<Vec<_>>()))
    }

    /// Runs a command that makes a report, and reads that too.
    pub fn run(&self, args: &str) -> Outcome {
        self.run_with(args, |command| command)
    }

    pub fn run_with(&self, args: &str, change: impl FnOnce(&mut Command) -> &mut Command) -> Outcome {
        let report = tempfile::NamedTempFile::new_in(&self.folder).unwrap().into_temp_path();
        let mut command = self.command(&args.split_whitespace().collect::<Vec<_>>());
        let outcome = self.finish(change(&mut command).arg("--json").arg(&report));
        Outcome { json: serde_json::from_slice(&fs::read(&report).unwrap()).unwrap_or_default(), ..outcome }
    }

    pub fn finish(&self, command: &mut Command) -> Outcome {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("the judge prints only text");
        let outcome = Outcome {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
            json: Value::Null,
        };
        assert!(!outcome.stderr.contains("panicked at harness"), "{outcome}");
        outcome
    }

    /// Starts the judge with both its streams going to a log.
    pub fn start(&self, mut command: Command) -> Background {
        let (file, log) = tempfile::NamedTempFile::new_in(&self.folder).unwrap().keep().unwrap();
        Background { child: command.stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap(), log }
    }
}

/// A judge that is still running. It is killed if the test ends first.
pub struct Background {
    child: Child,
    log: PathBuf,
}

impl Background {
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    /// Sends a signal, and returns the exit code.
    #[cfg(unix)]
    pub fn stop(&mut self, signal: Signal) -> Option<i32> {
        self.signal(signal);
        self.wait()
    }

    /// As Ctrl-C does. On Windows that would reach the tests too, so there it is killed.
    pub fn interrupt(&mut self) {
        #[cfg(unix)]
        assert_eq!(self.stop(Signal::INT), Some(130));
        #[cfg(windows)]
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn wait(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub json: Value,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "exit code {:?}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "missing {text:?} in\n{self}");
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "unwanted {text:?} in\n{self}");
        self
    }

    /// All the solutions, as `a.c=AC b.c=WA`.
    #[track_caller]
    pub fn gives(self, verdicts: &str) -> Self {
        assert_eq!(pairs(&self.json["solutions"], "solution"), verdicts, "{self}");
        self
    }

    /// All of one solution's cases, as `1=AC 2=WA`.
    #[track_caller]
    pub fn gives_cases(self, solution: &str, verdicts: &str) -> Self {
        assert_eq!(pairs(&self.solution(solution)["cases"], "case"), verdicts, "{self}");
        self
    }

    /// All the solutions, as `a.c=100 b.c=null`.
    #[track_caller]
    pub fn scores(self, scores: &str) -> Self {
        let pair = |solution: &Value| format!("{}={}", solution["solution"].as_str().unwrap(), solution["score"]);
        let solutions = self.json["solutions"].as_array().into_iter().flatten();
        assert_eq!(Vec::from_iter(solutions.map(pair)).join(" "), scores, "{self}");
        self
    }

    #[track_caller]
    pub fn solution(&self, name: &str) -> &Value {
        let mut solutions = self.json["solutions"].as_array().into_iter().flatten();
        solutions.find(|solution| solution["solution"] == name).unwrap_or_else(|| panic!("no {name} in\n{self}"))
    }

    /// A figure of one of a solution's cases.
    #[track_caller]
    pub fn figure(&self, solution: &str, case: usize, name: &str) -> f64 {
        self.solution(solution)["cases"][case][name].as_f64().unwrap()
    }

    /// Stdout without what varies from run to run: measurements, and so the widths of tables.
    pub fn steady(&self) -> String {
        let is_figure = |word: &str| word.parse::<f64>().is_ok();
        let steady_line = |line: &str| {
            let words: Vec<_> = line.split_whitespace().collect();
            let measured = words.windows(2).position(|pair| is_figure(pair[0]) && ["ms", "s"].contains(&pair[1]));
            match measured {
                _ if words.starts_with(&["solution", "verdict"]) => format!("  {}", words.join(" ")),
                Some(at) if line.ends_with("MiB") && line.starts_with("  ") => {
                    format!("  {} [figures]", words[..at].join(" "))
                }
                Some(at) if at > 0 && words[at - 1] == "in" => format!("{} [time]", words[..at].join(" ")),
                _ if line.starts_with("  ") && words.len() == 3 && words[2].starts_with("0/") => {
                    format!("  {}", words.join(" "))
                }
                _ => line.to_owned(),
            }
        };
        self.stdout.lines().map(steady_line).collect::<Vec<_>>().join("\n")
    }
}

fn pairs(items: &Value, name: &str) -> String {
    let pair = |item: &Value| format!("{}={}", item[name].as_str().unwrap(), item["verdict"].as_str().unwrap());
    items.as_array().into_iter().flatten().map(pair).collect::<Vec<_>>().join(" ")
}
