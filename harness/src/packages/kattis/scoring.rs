//! Scores in the 2025-09 format, where `secret` and each of its groups has a maximum score and an aggregation.

use serde_json::Value;

use super::groups::{GroupEntry, GroupFolder};
use crate::config::yaml;
use crate::error::Result;
use crate::puzzle::Case;
use crate::scoring::{Aggregation, Group, Member, PointsRule, Scoring};

/// Drafts of the format had the other keys inside `scoring`.
pub const KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];

const SAMPLE: &str = "sample";
const SECRET: &str = "secret";
const DEFAULT_MAX_SCORE: f64 = 100.0;

pub fn read(data: &GroupFolder, cases: &mut [Case]) -> Result<Scoring> {
    let mut scoring = Scoring::default();
    let mut members = Vec::new();
    for folder in data.folders() {
        members.push(add_group(&mut scoring, cases, folder, None)?);
    }
    let last = scoring.whole().filter(|last| last.name == SECRET);
    let (max_score, range) = last.map_or((Some(0.0), [None, None]), |secret| (secret.max_score, secret.range));
    scoring.add(Group { max_score, range, ..Group::new("", members, Aggregation::Sum) });
    Ok(scoring)
}

fn add_group(
    scoring: &mut Scoring,
    cases: &mut [Case],
    folder: &GroupFolder,
    parent: Option<&Group>,
) -> Result<Member> {
    let mut group = rules(folder, parent, &scoring.groups).map_err(|cause| folder.invalid(cause))?;
    let points_rule = points_rule(folder, &group);
    let mut members = Vec::new();
    for entry in &folder.entries {
        match entry {
            // Groups do not nest: any other folder only keeps cases together.
            GroupEntry::Folder(inner) if folder.name == SECRET && is_grouped(folder) => {
                members.push(add_group(scoring, cases, inner, Some(&group))?)
            }
            _ => {
                for index in cases_of(entry) {
                    cases[index].set_points_rule(points_rule);
                    members.push(Member::Case(cases[index].name.clone()));
                }
            }
        }
    }
    group.members = members;
    Ok(scoring.add(group))
}

/// Returns the group without its members.
fn rules(folder: &GroupFolder, parent: Option<&Group>, earlier_groups: &[Group]) -> Result<Group, String> {
    if folder.name == SAMPLE {
        return Ok(Group::new(SAMPLE, Vec::new(), Aggregation::AllOrNothing).with_points(0.0));
    } else if parent.is_none() && is_grouped(folder) && folder.folders().count() < folder.entries.len() {
        return Err("secret must hold either cases or groups, not both".to_owned());
    } else if let Some(inner) = folder.folders().find(|inner| parent.is_some() && has_keys(inner)) {
        return Err(format!("groups do not nest, so {} cannot have a score of its own", inner.name));
    }
    let aggregation = match setting(folder, "score_aggregation", "aggregation").map(yaml::scalar).as_deref() {
        None if parent.is_none() => Aggregation::Sum,
        None | Some("pass-fail") => Aggregation::AllOrNothing,
        Some("sum") => Aggregation::Sum,
        Some("min") => Aggregation::Min,
        Some(other) => return Err(format!("`score_aggregation` is pass-fail, sum or min, not `{other}`")),
    };
    let max_score = match setting(folder, "max_score", "score") {
        None => parent.is_none().then_some(DEFAULT_MAX_SCORE),
        Some(value) if value == "unbounded" => None,
        Some(value) if yaml::number(value).is_some_and(|most| most >= 0.0) => yaml::number(value),
        Some(value) => return Err(format!("`max_score` must be 0 or more, or unbounded, not {value}")),
    };
    let mut group =
        Group { max_score, range: [Some(0.0), max_score], ..Group::new(&folder.name, Vec::new(), aggregation) };
    match (max_score, aggregation) {
        (None, Aggregation::AllOrNothing) => return Err("a pass-fail group needs a `max_score`".to_owned()),
        (None, _) if parent.is_some_and(|secret| secret.max_score.is_some()) => {
            return Err("the group needs a `max_score`, since secret has one".to_owned());
        }
        (Some(points), Aggregation::AllOrNothing) => group.factor = points,
        _ => {}
    }
    group.needs = parent.map(|secret| secret.needs.clone()).unwrap_or_default();
    for name in setting(folder, "require_pass", "require_pass").and_then(yaml::words).unwrap_or_default() {
        match earlier_groups.iter().position(|earlier| earlier.name == name) {
            Some(needed) => group.needs.push(needed),
            // There are no samples, so none can fail.
            None if name == SAMPLE => {}
            None => return Err(format!("`require_pass` names `{name}`, which is not an earlier group with cases")),
        }
    }
    Ok(group)
}

fn setting<'a>(folder: &'a GroupFolder, key: &str, key_in_drafts: &str) -> Option<&'a Value> {
    folder.settings.get(key).or_else(|| folder.settings.get("scoring")?.get(key_in_drafts))
}

fn has_keys(folder: &GroupFolder) -> bool {
    KEYS.iter().any(|key| folder.settings.contains_key(*key))
}

fn is_grouped(secret: &GroupFolder) -> bool {
    secret.folders().any(|folder| folder.origin.exists())
}

fn cases_of(entry: &GroupEntry) -> Vec<usize> {
    match entry {
        GroupEntry::Case(index) => vec![*index],
        GroupEntry::Folder(folder) => folder.entries.iter().flat_map(cases_of).collect(),
    }
}

fn points_rule(folder: &GroupFolder, group: &Group) -> PointsRule {
    let for_validator = folder.settings.get("static_validation_score").and_then(yaml::number).unwrap_or(0.0);
    let most = match (group.aggregation, group.max_score) {
        _ if group.name == SAMPLE => return PointsRule::Nothing,
        (Aggregation::AllOrNothing, _) => return PointsRule::PASS_OR_FAIL,
        (_, None) => return PointsRule::Unbounded { least: 0.0, usual: None, rejected: Some(0.0) },
        (Aggregation::Sum, Some(most)) => {
            (most - for_validator) / folder.entries.iter().flat_map(cases_of).count() as f64
        }
        (_, Some(most)) => most,
    };
    PointsRule::UpTo { most, points_are_percent: false, accepts_partial: true }
}
