//! The commands that a report suggests, as the user would type them.

use std::path::Path;

use super::Context;
use crate::cases::check_writable;
use crate::engine::{Advice, JudgingOptions};
use crate::places::Places;
use crate::puzzle::{Case, Puzzle};
use crate::text::{escape, shell_word};

pub struct ProjectAdvice {
    run: String,
    exec: String,
    why: String,
    bless: String,
    flags: String,
    places: Places,
}

impl Context {
    pub fn advice(&self, judging: &JudgingOptions, places: &Places) -> ProjectAdvice {
        let [run, exec, why, bless] = ["run", "exec", "why", "bless"].map(|name| self.command(name));
        ProjectAdvice { run, exec, why, bless, flags: judging.flags(), places: places.clone() }
    }

    /// The command that saves a case from the cache among the puzzle's own.
    pub fn add_command(&self, puzzle: &Puzzle, case: &Case) -> String {
        let option = |name, path: &Path| format!(" --{name} {}", shell_word(&escape::path(path)));
        let answer = case.answer.as_ref().map(|answer| option("answer", answer)).unwrap_or_default();
        format!(
            "{} {} {}{}{answer}",
            self.command("add"),
            shell_word(&puzzle.name),
            case.name,
            option("input", &case.input)
        )
    }
}

impl Advice for ProjectAdvice {
    fn again(&self, selector: &str) -> String {
        format!("{} {}{}", self.run, shell_word(selector), self.flags)
    }

    fn exec(&self, selector: &str) -> String {
        format!("{} {}{}", self.exec, shell_word(selector), self.flags)
    }

    fn why(&self, selector: &str) -> String {
        format!("{} {}{}", self.why, shell_word(selector), self.flags)
    }

    fn write_answer(&self, puzzle: &Puzzle, case: &Case) -> String {
        if !self.places.is_project() {
            "the package does not include one".to_owned()
        } else if check_writable(case, &self.places).is_err() {
            "the file that holds the case does not include one".to_owned()
        } else {
            format!("to write one: {} {}", self.bless, shell_word(&puzzle.name))
        }
    }
}
