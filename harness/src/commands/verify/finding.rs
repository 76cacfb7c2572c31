//! The result of `verify`. Its JSON form is public.

use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Verification {
    pub version: u32,
    pub ok: bool,
    pub elapsed_ms: f64,
    pub warnings: Vec<String>,
    /// The names of the puzzles that were checked.
    pub puzzles: Vec<String>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub puzzle: String,
    pub level: Level,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Note,
}

impl Level {
    /// The finding's puzzle is filled in later.
    pub fn finding(self, message: impl Into<String>) -> Finding {
        Finding { puzzle: String::new(), level: self, message: message.into(), case: None, solution: None }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

impl Finding {
    pub fn on_case(self, case: &str) -> Self {
        Self { case: Some(case.to_owned()), ..self }
    }

    pub fn of_solution(self, solution: &str) -> Self {
        Self { solution: Some(solution.to_owned()), ..self }
    }
}
