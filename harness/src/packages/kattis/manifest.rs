//! Reads and checks problem.yaml.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::budget::MemoryBudget;
use crate::config::yaml;
use crate::error::{Error, Result};
use crate::puzzle::{Constants, LONGEST_NAME, Limits, Margins, PuzzleDraft, TimeLimitInference};
use crate::scoring::Objective;
use crate::text::{GIB, KIB, MIB, escape, nearest};

const KINDS: [&str; 8] =
    ["pass-fail", "scoring", "multi-pass", "interactive", "submit-answer", "default", "custom", "score"];

/// The keys that affect verdicts. Other keys are ignored, unless they look like a misspelling of one of these.
const KEYS: [&str; 8] =
    ["problem_format_version", "type", "limits", "validation", "validator_flags", "constants", "grading", "scoring"];
#[rustfmt::skip]
const LIMIT_KEYS: [&str; 14] = [
    "time_limit", "time_multiplier", "time_multipliers", "time_resolution", "time_safety_margin", "memory", "output", "code",
    "compilation_time", "compilation_memory", "validation_time", "validation_memory", "validation_output", "validation_passes",
];

pub struct KattisManifest {
    pub legacy: bool,
    /// The words of `type` and `validation`.
    kinds: Vec<String>,
    pub validator_flags: Vec<String>,
    pub code_limit: Option<u64>,
    /// Empty if all languages are allowed.
    pub languages: Vec<String>,
    pub objective: Objective,
    /// Settings that override each group's own, as in problemtools.
    pub grading: Value,
    pub constants: Arc<Constants>,
    pub budget: MemoryBudget,
}

impl KattisManifest {
    /// Also gives the puzzle its title and its limits.
    pub fn read(path: &Path, puzzle: &mut PuzzleDraft) -> Result<Self> {
        let settings = yaml::read(path, &Constants::default())?;
        Self::interpret(&settings, puzzle).map_err(|cause| Error::invalid(path, cause))
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|word| word == kind)
    }

    fn interpret(top: &Value, puzzle: &mut PuzzleDraft) -> Result<Self, String> {
        let legacy = match yaml::words(&top["problem_format_version"]).unwrap_or_default().concat().as_str() {
            "" | "legacy" | "legacy-icpc" => true,
            "2025-09" | "2025-09-draft" | "2023-07-draft" | "2023-07" => false,
            other => return Err(format!("format version `{other}` is not supported; legacy and 2025-09 are")),
        };
        let limits = &top["limits"];
        check_spelling(top, &KEYS)?;
        check_limit_keys(top)?;
        let kinds: Vec<_> = ["type", "validation"].iter().filter_map(|key| yaml::words(&top[key])).flatten().collect();
        if let Some(unknown) = kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
            return Err(format!("`{unknown}` is not a known type of problem or validation"));
        }

        let seconds = |key| Ok::<_, String>(positive(limits, key)?.map(Duration::from_secs_f64));
        let bytes = |key| Ok::<_, String>(positive(limits, key)?.map(|mib| (mib * MIB as f64) as u64));
        let default = Margins::default();
        let (multiplier, margins) = if legacy {
            let multiplier = positive(limits, "time_multiplier")?.unwrap_or(5.0);
            let slow_factor = positive(limits, "time_safety_margin")?.unwrap_or(2.0);
            (multiplier, Margins { correct_factor: default.correct_factor.min(multiplier), slow_factor })
        } else {
            let multiplier = positive(&limits["time_multipliers"], "ac_to_time_limit")?.unwrap_or(2.0);
            let slow_factor =
                positive(&limits["time_multipliers"], "time_limit_to_tle")?.unwrap_or(default.slow_factor);
            (multiplier, Margins { correct_factor: multiplier, slow_factor })
        };
        let (time, resolution) =
            (seconds("time_limit")?, seconds("time_resolution")?.unwrap_or(Duration::from_secs(1)));
        let helper_limits = &mut puzzle.rules.helper_limits;
        helper_limits.run.time = seconds("validation_time")?.unwrap_or(Duration::from_secs(60));
        helper_limits.run.memory = helper_limits.run.memory.max(bytes("validation_memory")?.unwrap_or(0));
        helper_limits.compile_time = seconds("compilation_time")?.unwrap_or(helper_limits.compile_time);

        let grading = top.get("grading").unwrap_or(&top["scoring"]).clone();
        let objective = match yaml::words(&grading["objective"]).unwrap_or_default().join(" ").as_str() {
            "" | "max" => Objective::Max,
            "min" => Objective::Min,
            other => return Err(format!("`objective` is max or min, not `{other}`")),
        };
        let passes = positive(limits, "validation_passes")?.unwrap_or(2.0);
        if passes < 2.0 || passes.fract() != 0.0 {
            return Err(format!("`validation_passes` must be a whole number that is at least 2, not {passes}"));
        }

        let name = &top["name"];
        let title = name.as_str().or(name["en"].as_str()).or_else(|| yaml::entries(name).next()?.1.as_str());
        let code_limit = positive(limits, "code")?.map(|kib| (kib * KIB as f64) as u64);
        puzzle.title = title.map(escape::prose);
        puzzle.authoring.margins = margins;
        puzzle.inference = time.is_none().then_some(TimeLimitInference { multiplier, resolution });
        puzzle.rules.passes = kinds.iter().any(|kind| kind == "multi-pass").then_some(passes as usize);
        puzzle.rules.limits = Limits {
            time: time.unwrap_or(resolution),
            memory: bytes("memory")?.unwrap_or(2 * GIB),
            output: bytes("output")?,
            counts_stderr: !legacy,
            counts_sleep: false,
        };
        Ok(Self {
            legacy,
            kinds,
            code_limit,
            languages: yaml::words(&top["languages"]).filter(|languages| languages != &["all"]).unwrap_or_default(),
            objective,
            grading,
            validator_flags: yaml::words(&top["validator_flags"]).unwrap_or_default(),
            constants: Arc::new(constants(&top["constants"])?),
            budget: MemoryBudget::default(),
        })
    }
}

/// A limit that is in the wrong place, or under a name that other formats use, would have no effect.
fn check_limit_keys(top: &Value) -> Result<(), String> {
    let limit_like = |key: &str| {
        let bare = |key: &str| key.replace("limit", "").replace('_', "");
        LIMIT_KEYS.into_iter().find(|known| bare(known) == bare(key))
    };
    let limits = &top["limits"];
    if !limits.is_object() && !limits.is_null() {
        return Err(format!("`limits` must be a map of keys to values, not {limits}"));
    }
    let misnamed = yaml::entries(limits).filter(|(key, _)| !LIMIT_KEYS.contains(&key.as_str()));
    if let Some((key, meant)) = yaml::entries(top).chain(misnamed).find_map(|(key, _)| Some((key, limit_like(key)?))) {
        return Err(format!("`{key}` has no effect here; write it as `{meant}` under `limits`"));
    }
    check_spelling(limits, &LIMIT_KEYS)?;
    check_spelling(&limits["time_multipliers"], &["ac_to_time_limit", "time_limit_to_tle"])
}

pub fn check_spelling(map: &Value, keys: &[&str]) -> Result<(), String> {
    let is_close = |key: &str, meant: &str| strsim::damerau_levenshtein(key, meant) <= 2;
    for (key, _) in yaml::entries(map).filter(|(key, _)| !keys.contains(&key.as_str())) {
        if let Some(meant) = nearest(key, keys.iter().copied()).filter(|meant| is_close(key, meant)) {
            return Err(format!("unknown key `{key}`; did you mean `{meant}`?"));
        }
    }
    Ok(())
}

fn positive(map: &Value, key: &str) -> Result<Option<f64>, String> {
    let value = &map[key];
    let number = yaml::scalar(value).parse().ok().filter(|number| (1e-3..=1e6).contains(number));
    if number.is_some() || value.is_null() {
        Ok(number)
    } else {
        Err(format!("`{key}` must be a number from 0.001 to 1,000,000, not {value}"))
    }
}

/// Each `name` and `name.variant`, with its value.
fn constants(map: &Value) -> Result<Constants, String> {
    let mut constants = Constants::default();
    let mut define = |name: String, value: &Value| {
        if name.len() > LONGEST_NAME {
            return Err(format!("a constant's name is longer than the limit of {LONGEST_NAME} bytes"));
        }
        constants.0.insert(name, yaml::scalar(value));
        Ok(())
    };
    for (name, constant) in yaml::entries(map) {
        let value = constant.get("value").unwrap_or(constant);
        define(name.clone(), value)?;
        define(format!("{name}.value"), value)?;
        yaml::entries(constant).try_for_each(|(variant, value)| define(format!("{name}.{variant}"), value))?;
    }
    Ok(constants)
}
