//! Scores in the legacy format, where a grader computes each group's result from its members' results.

use serde_json::{Map, Value};

use super::groups::{GroupEntry, GroupFolder};
use super::manifest::KattisManifest;
use crate::config::yaml;
use crate::error::Result;
use crate::puzzle::Case;
use crate::scoring::{Aggregation, Group, Member, Objective, PointsRule, Scoring, StopRule, VerdictRule};

pub const KEYS: [&str; 6] = ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];

type Settings = Map<String, Value>;

struct LegacyGroupReader<'a> {
    scoring: Scoring,
    cases: &'a mut [Case],
    manifest: &'a KattisManifest,
}

pub fn read(data: &GroupFolder, cases: &mut [Case], manifest: &KattisManifest) -> Result<Scoring> {
    let scoring = Scoring { objective: manifest.objective, groups: Vec::new() };
    let mut reader = LegacyGroupReader { scoring, cases, manifest };
    reader.add(data, &Settings::new())?;
    Ok(reader.scoring)
}

impl LegacyGroupReader<'_> {
    fn add(&mut self, folder: &GroupFolder, inherited: &Settings) -> Result<Member> {
        let mut settings = inherited.clone();
        let own = folder.settings.iter().chain(yaml::entries(&self.manifest.grading));
        settings.extend(
            own.filter(|(key, _)| KEYS.contains(&key.as_str())).map(|(key, value)| (key.clone(), value.clone())),
        );
        let points_rule = self.points_rule(&settings).map_err(|cause| folder.invalid(cause))?;
        let mut group = rules(folder, &settings).map_err(|cause| folder.invalid(cause))?;

        let mut max_scores = Vec::new();
        for entry in &folder.entries {
            match entry {
                GroupEntry::Case(index) => {
                    self.cases[*index].set_points_rule(points_rule);
                    group.members.push(Member::Case(self.cases[*index].name.clone()));
                    max_scores.push(points_rule.of_accepted().ok().flatten());
                }
                GroupEntry::Folder(inner) => {
                    group.members.push(self.add(inner, &settings)?);
                    max_scores.push(self.scoring.whole().and_then(|inner| inner.max_score));
                }
            }
        }
        if group.counts_only_last {
            max_scores.drain(..max_scores.len().saturating_sub(1));
        }
        // An inherited range is only a bound, not the group's full score.
        let stated = group.range[1].filter(|_| folder.settings.contains_key("range") || folder.name.is_empty());
        let added_up = Option::<Vec<_>>::from_iter(max_scores).filter(|_| group.grader_args.is_none());
        if self.scoring.objective == Objective::Max {
            group.max_score = stated.or_else(|| group.aggregation.of(&added_up?)).or(group.range[1]);
        }
        Ok(self.scoring.add(group))
    }

    fn points_rule(&self, settings: &Settings) -> Result<PointsRule, String> {
        let score = |key: &str, default: f64| {
            let Some(value) = settings.get(key) else { return Ok(default) };
            yaml::number(value).ok_or_else(|| format!("`{key}` must be a number, not {value}"))
        };
        let (accepted, rejected) = (Some(score("accept_score", 1.0)?), Some(score("reject_score", 0.0)?));
        Ok(if self.manifest.is("score") {
            PointsRule::Unbounded { least: f64::NEG_INFINITY, usual: None, rejected }
        } else if self.manifest.legacy {
            PointsRule::Fixed { accepted, rejected }
        } else {
            PointsRule::Unbounded { least: f64::NEG_INFINITY, usual: accepted, rejected }
        })
    }
}

/// Returns the group without its members.
fn rules(folder: &GroupFolder, settings: &Settings) -> Result<Group, String> {
    let words = |key: &str| settings.get(key).and_then(yaml::words).unwrap_or_default();
    let mut group =
        Group { verdict_rule: VerdictRule::WorstError, ..Group::new(&folder.name, Vec::new(), Aggregation::Sum) };
    group.ending = match words("on_reject").join(" ").as_str() {
        // `first_error`, `grade` and `worst_error` are from older versions of problem.yaml.
        "" | "break" | "first_error" => StopRule::AtRejection,
        "continue" | "grade" | "worst_error" => StopRule::Never,
        other => return Err(format!("`on_reject` is break or continue, not `{other}`")),
    };
    group.range = range(&words("range"))?;
    match words("grading").join(" ").as_str() {
        "" | "default" => words("grader_flags").iter().try_for_each(|flag| apply_flag(flag, &mut group))?,
        "custom" => group.grader_args = Some(words("grader_flags")),
        other => return Err(format!("`grading` is default or custom, not `{other}`")),
    }
    Ok(group)
}

fn apply_flag(flag: &str, group: &mut Group) -> Result<(), String> {
    match flag {
        "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstError,
        "first_error" => group.verdict_rule = VerdictRule::FirstError,
        "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccept,
        "sum" => group.aggregation = Aggregation::Sum,
        "avg" => group.aggregation = Aggregation::Mean,
        "min" => group.aggregation = Aggregation::Min,
        "max" => group.aggregation = Aggregation::Max,
        "accept_if_any_accepted" => group.accepts_any = true,
        "ignore_sample" => group.counts_only_last = group.name.is_empty(),
        _ => return Err(format!("the default grader has no flag `{flag}`")),
    }
    Ok(())
}

fn range(words: &[String]) -> Result<[Option<f64>; 2], String> {
    match Vec::from_iter(words.iter().map(|word| word.parse::<f64>()))[..] {
        [] => Ok([None, None]),
        [Ok(least), Ok(most)] if least <= most => Ok([least, most].map(|end| end.is_finite().then_some(end))),
        _ => Err(format!("`range` is two numbers with the lower first, not `{}`", words.join(" "))),
    }
}
