//! Verdicts, groups and scores. judge.toml and every package format are converted to this one model.

mod expectation;
mod grading;
mod points;
mod score;
mod skipping;
#[cfg(test)]
mod tests;
mod verdict;

use serde::{Deserialize, Serialize};

pub use expectation::{ExpectRule, Expectation};
pub use grading::{Grade, GraderResults, Grades};
pub use points::{CheckerScore, Credit, PointsRule};
pub use score::{Objective, Score};
pub use verdict::Verdict;

/// How a puzzle's score is computed from the results of its cases.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scoring {
    pub objective: Objective,
    /// A group refers only to earlier groups, by index. The last group is the whole puzzle.
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    /// The indexes of the groups that this one depends on. Unless all their cases are accepted, this group scores 0.
    pub needs: Vec<usize>,
    pub aggregation: Aggregation,
    /// The aggregated score of the members is multiplied by this.
    pub factor: f64,
    pub ending: StopRule,
    pub verdict_rule: VerdictRule,
    /// One accepted member is enough for AC.
    pub accepts_any: bool,
    /// Only the last member that is reached counts. Kattis uses this to ignore the samples.
    pub counts_only_last: bool,
    /// If set, the package's own grader is run with these arguments, and replaces the rules above.
    pub grader_args: Option<Vec<String>>,
    pub max_score: Option<f64>,
    /// The lowest and highest allowed score. A score outside this range is JE.
    pub range: [Option<f64>; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Member {
    Case(String),
    Group(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Aggregation {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// The score is 1 if every member is accepted, and 0 otherwise.
    AllOrNothing,
}

/// When a group stops, so that its later members do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum StopRule {
    #[default]
    Never,
    AtRejection,
    /// The group stops at a rejection that scores 0.
    AtZero,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

/// The result of one case, as scoring sees it. A case that has not been judged is SKIP.
#[derive(Clone, Copy)]
pub struct CaseGrade<'a> {
    pub case: &'a str,
    pub grade: Grade,
    /// The checker's message.
    pub message: Option<&'a str>,
}

impl Scoring {
    /// Returns a member by which a later group can refer to this one.
    pub fn add(&mut self, group: Group) -> Member {
        self.groups.push(group);
        Member::Group(self.groups.len() - 1)
    }

    pub fn whole(&self) -> Option<&Group> {
        self.groups.last()
    }

    /// Whether there is no full score, so that solutions can only be compared with each other.
    pub fn is_open_ended(&self) -> bool {
        self.whole().is_some_and(|whole| whole.max_score.is_none())
    }

    /// Whether the score is simply the sum of the cases' scores.
    pub fn is_plain_sum(&self) -> bool {
        matches!(&self.groups[..], [whole] if whole.aggregation == Aggregation::Sum && whole.ending == StopRule::Never)
    }

    /// The best possible score, if the puzzle states one.
    pub fn best(&self) -> Option<f64> {
        self.whole()?.range[usize::from(self.objective == Objective::Max)]
    }

    pub fn has_custom_grader(&self) -> bool {
        self.groups.iter().any(|group| group.grader_args.is_some())
    }
}

impl Group {
    /// A group that stops as soon as its score can no longer change.
    pub fn new(name: impl Into<String>, members: Vec<Member>, aggregation: Aggregation) -> Self {
        let ending = match aggregation {
            Aggregation::AllOrNothing => StopRule::AtRejection,
            Aggregation::Min => StopRule::AtZero,
            Aggregation::Sum | Aggregation::Mean | Aggregation::Max => StopRule::Never,
        };
        Self { name: name.into(), members, aggregation, factor: 1.0, ending, ..Self::default() }
    }

    /// Sets the group's points. The aggregated score of its members must be from 0 to 1.
    pub fn with_points(self, points: f64) -> Self {
        Self { factor: points, max_score: Some(points), ..self }
    }

    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(name) => Some(name.as_str()),
            Member::Group(_) => None,
        })
    }

    fn ends_at(&self, Grade { verdict, score }: Grade) -> bool {
        Verdict::REJECTIONS.contains(&verdict)
            && match self.ending {
                StopRule::Never => false,
                StopRule::AtRejection => true,
                StopRule::AtZero => score.is_none_or(|score| score <= 0.0),
            }
    }
}

impl Aggregation {
    /// Returns `None` if there are no scores.
    pub fn of(self, scores: &[f64]) -> Option<f64> {
        let scores = scores.iter().copied();
        match self {
            Self::Sum => scores.reduce(|sum, score| sum + score),
            Self::Mean => Some(scores.clone().reduce(|sum, score| sum + score)? / scores.len() as f64),
            Self::Min | Self::AllOrNothing => scores.reduce(f64::min),
            Self::Max => scores.reduce(f64::max),
        }
    }
}

/// Sorts groups so that each comes after the groups that it needs, and otherwise keeps their order. Returns each
/// group's old index, with the new indexes of its needs. The error is the index of a group in a cycle.
pub fn dependency_order(needs: &[Vec<usize>]) -> Result<Vec<(usize, Vec<usize>)>, usize> {
    let (mut order, mut new_indexes) = (Vec::new(), vec![None; needs.len()]);
    for first in 0..needs.len() {
        let mut path = vec![first];
        while let Some(&group) = path.last().filter(|_| new_indexes[first].is_none()) {
            match needs[group].iter().find(|&&needed| new_indexes[needed].is_none()) {
                Some(needed) if path.contains(needed) => return Err(*needed),
                Some(&needed) => path.push(needed),
                None => {
                    new_indexes[group] = Some(order.len());
                    order.push((group, needs[group].iter().filter_map(|&needed| new_indexes[needed]).collect()));
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}
