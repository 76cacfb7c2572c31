//! Follows docs/tutorial.md as a reader would, and checks that the judge prints what the page shows.
//!
//! A `console` block holds commands and their output. Any other block belongs to the file that the line above it names:
//! a `diff` is an edit of that file, and anything else is its whole text.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex_lite::Regex;
use tempfile::TempDir;

struct Reader {
    folder: PathBuf,
    home: TempDir,
}

impl Reader {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("gitconfig"), "[user]\nname = test\nemail = test@example.invalid\n").unwrap();
        Self { folder: home.path().to_owned(), home }
    }

    fn save(&self, name: &str, text: &str) {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn edit(&self, name: &str, diff: &str) {
        let without = |sign: char| -> String {
            diff.split_inclusive('\n').filter(|line| !line.starts_with(sign)).map(|line| &line[1..]).collect()
        };
        let (text, before) = (fs::read_to_string(self.folder.join(name)).unwrap(), without('+'));
        assert_eq!(text.matches(&before).count(), 1, "{name} must have exactly one place for\n{diff}");
        self.save(name, &text.replace(&before, &without('-')));
    }

    /// The command must print the `shown` lines in that order, and must fail only if they show a failure.
    fn run(&mut self, command: &str, shown: &[&str]) {
        let words = shlex::split(command).unwrap();
        let program = match words[0].as_str() {
            "cd" => return self.folder.push(&words[1]),
            "judge" => env!("CARGO_BIN_EXE_judge"),
            other => other,
        };
        let output = Command::new(program)
            .args(&words[1..])
            .current_dir(&self.folder)
            .env("JUDGE_CACHE_DIR", self.home.path().join("cache"))
            .env("GIT_CONFIG_GLOBAL", self.home.path().join("gitconfig"))
            .envs([("NO_COLOR", "1"), ("COLUMNS", "120"), ("GITHUB_ACTIONS", "false")])
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let mut lines = printed.lines().map(without_measurements);
        for line in shown {
            assert!(lines.any(|own| own == without_measurements(line)), "`{command}` lacks\n{line}\nin\n{printed}");
        }
        let shows_failure = shown.iter().any(|line| line.starts_with("WA") || line.contains("fail"))
            && !shown.iter().any(|line| line.starts_with("no failure"));
        assert_eq!(output.status.code(), Some(shows_failure.into()), "`{command}` printed\n{printed}");
    }
}

/// The words of a line, up to its first measured time or ratio.
fn without_measurements(line: &str) -> Vec<&str> {
    let measurement = Regex::new(r"\d+\.\d+( s|×)|[\d.]+ ms").unwrap();
    measurement.split(line).next().unwrap().split_whitespace().collect()
}

#[test]
fn the_tutorial_works_as_it_is_written() {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/tutorial.md")).unwrap();
    let mut reader = Reader::new();
    let parts = Vec::from_iter(page.split("```"));
    for pair in parts.chunks_exact(2) {
        let (kind, block) = pair[1].split_once('\n').unwrap();
        let file = || pair[0].trim_end().lines().last().unwrap().strip_suffix("`:").expect("a file's name")[1..].trim();
        match kind {
            "console" => {
                for step in format!("\n{block}").split("\n$ ").skip(1) {
                    let lines = Vec::from_iter(step.lines());
                    reader.run(lines[0], &lines[1..]);
                }
            }
            "diff" => reader.edit(file(), block),
            _ => reader.save(file(), block),
        }
    }
    reader.run("judge --against HEAD", &[]);
}
