//! Writes the answers that the reference gives, or on which the solutions agree.

use std::path::PathBuf;

use super::Workshop;
use super::consensus::{Broken, Panel};
use crate::discover::cases::answer_path;
use crate::files::{self, Existing};
use crate::judging::{Station, Trial, is_near_miss};
use crate::model::error::{Error, Result};
use crate::model::expectation::Rule;
use crate::model::puzzle::{Case, Puzzle};
use crate::model::report::CaseResult;
use crate::model::verdict::Verdict;

pub enum Blessing {
    Written {
        path: PathBuf,
        by: String,
    },
    /// A solution failed, or differs from the one named in `against`.
    Refused {
        solution: String,
        against: Option<String>,
        result: Box<CaseResult>,
    },
    Failed(Error),
}

/// With [`Existing::Replace`], cases that have an answer get a new one too.
pub fn bless(workshop: &Workshop, mut puzzle: Puzzle, existing: Existing) -> Result<Result<Vec<Blessing>, Broken>> {
    puzzle.cases.retain(|case| case.answer.is_none() || existing == Existing::Replace);
    if puzzle.cases.is_empty() || puzzle.interactor.is_some() {
        return Ok(Ok(Vec::new()));
    }
    let expected_to_pass = |rules: &[Rule]| {
        rules.iter().all(|rule| rule.required.contains(&Verdict::Ac) && !rule.permitted.contains(&Verdict::Wa))
    };
    puzzle.solutions.retain(|solution| {
        puzzle.reference.as_ref().map_or(expected_to_pass(&solution.expect), |reference| solution.name == *reference)
    });
    if puzzle.solutions.is_empty() {
        return Err(Error::message(format!(
            "{} has no solution that is expected to pass, so there is none to give answers",
            puzzle.name
        )));
    }
    let panel = match Panel::convene(workshop, &puzzle)? {
        Ok(panel) => panel,
        Err(broken) => return Ok(Err(broken)),
    };
    workshop.progress.begin("finding answers", Some(puzzle.cases.len()));
    let attempt = |station: &mut Station, case: &Case| {
        bless_case(workshop, &panel, station, case, existing).unwrap_or_else(Blessing::Failed)
    };
    let mut blessings = workshop.crew.map(&puzzle.cases, |station, case| {
        let blessing = attempt(station, case);
        workshop.progress.step(false);
        blessing
    })?;
    for (blessing, case) in blessings.iter_mut().zip(&puzzle.cases) {
        if matches!(blessing, Blessing::Refused { result, .. } if is_near_miss(result, &puzzle.limits)) {
            *blessing = workshop.crew.alone(|station| attempt(station, case));
        }
    }
    Ok(Ok(blessings))
}

fn bless_case(
    workshop: &Workshop,
    panel: &Panel,
    station: &mut Station,
    case: &Case,
    existing: Existing,
) -> Result<Blessing> {
    let trial = Trial::of(case);
    if let Some(objection) = panel.kit.objection(station, trial.input)? {
        return Err(Error::invalid(&case.input, format!("it is not a valid input: {objection}")));
    }
    let poll = panel.poll(station, &trial, &Vec::from_iter(0..panel.members.len()))?;
    match (panel.surprise(&poll).or(poll.failures.first().filter(|_| poll.leader.is_none())), &poll.leader) {
        (Some((member, result)), leader) => Ok(Blessing::Refused {
            solution: panel.name(*member).to_owned(),
            against: leader
                .as_ref()
                .filter(|_| result.verdict == Verdict::Wa)
                .map(|(leader, _)| panel.name(*leader).to_owned()),
            result: Box::new(workshop.locate(result.clone(), case)),
        }),
        (None, Some((leader, answer))) => {
            let path = case.answer.clone().unwrap_or_else(|| answer_path(&case.input));
            files::write(&path, answer, existing)?;
            let by = if poll.votes > 1 {
                format!("{} solutions that agree", poll.votes)
            } else {
                panel.name(*leader).to_owned()
            };
            Ok(Blessing::Written { path, by })
        }
        (None, None) => Err(Error::invalid(&case.input, "no solution gave an answer")),
    }
}
