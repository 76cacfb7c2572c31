//! The one model of groups and scores, which judge.toml and every package format map onto.

mod expectation;
mod grading;
mod points;
mod score;
mod skipping;
#[cfg(test)]
mod tests;
mod verdict;

use serde::{Deserialize, Serialize};

pub use expectation::{Expectation, Rule};
pub use grading::{Grade, GraderResults, Grades};
pub use points::{CheckerScore, Credit, PointsRule};
pub use score::{Objective, Score};
pub use verdict::Verdict;

/// How the results of a puzzle's cases come to a score.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scoring {
    pub objective: Objective,
    /// Each refers only to those before it. The last is the whole puzzle.
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    /// Groups whose every case must be accepted, or this one scores 0.
    pub needs: Vec<usize>,
    pub aggregation: Aggregation,
    /// Multiplies what the members come to.
    pub factor: f64,
    pub ending: Ending,
    pub verdict_rule: VerdictRule,
    /// One accepted member is enough for AC.
    pub accepts_any: bool,
    /// Only the last member that is reached counts, so that samples do not.
    pub counts_only_last: bool,
    /// With these, the package's own grader takes the place of the rules above.
    pub grader_args: Option<Vec<String>>,
    pub max_score: Option<f64>,
    /// A score outside these is JE.
    pub range: [Option<f64>; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Member {
    Case(String),
    Group(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aggregation {
    Sum,
    Mean,
    Min,
    Max,
    /// 1 if every member is accepted, and else 0.
    AllOrNothing,
}

/// After which member the rest no longer count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Never,
    AtRejection,
    /// At a rejection that scores nothing.
    AtZero,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum VerdictRule {
    FirstError,
    WorstError,
    AlwaysAccept,
}

/// What scoring needs to know of a case. One that has not been judged is SKIP.
#[derive(Clone, Copy)]
pub struct CaseGrade<'a> {
    pub case: &'a str,
    pub grade: Grade,
    /// The checker's message.
    pub message: Option<&'a str>,
}

impl Scoring {
    /// Returns the group as a member of a later one.
    pub fn add(&mut self, group: Group) -> Member {
        self.groups.push(group);
        Member::Group(self.groups.len() - 1)
    }

    pub fn whole(&self) -> Option<&Group> {
        self.groups.last()
    }

    /// There is no full score, so solutions can only be compared with each other.
    pub fn is_open_ended(&self) -> bool {
        self.whole().is_some_and(|whole| whole.max_score.is_none())
    }

    /// The score is the sum of the cases' own.
    pub fn is_plain_sum(&self) -> bool {
        matches!(&self.groups[..], [whole] if whole.aggregation == Aggregation::Sum && whole.ending == Ending::Never)
    }

    /// The score that cannot be bettered, where one is stated.
    pub fn best(&self) -> Option<f64> {
        self.whole()?.range[usize::from(self.objective == Objective::Max)]
    }

    pub fn has_custom_grader(&self) -> bool {
        self.groups.iter().any(|group| group.grader_args.is_some())
    }
}

impl Group {
    /// It ends as soon as its score is settled.
    pub fn new(name: impl Into<String>, members: Vec<Member>, aggregation: Aggregation) -> Self {
        let ending = match aggregation {
            Aggregation::AllOrNothing => Ending::AtRejection,
            Aggregation::Min => Ending::AtZero,
            Aggregation::Sum | Aggregation::Mean | Aggregation::Max => Ending::Never,
        };
        Self {
            name: name.into(),
            members,
            needs: Vec::new(),
            aggregation,
            factor: 1.0,
            ending,
            verdict_rule: VerdictRule::FirstError,
            accepts_any: false,
            counts_only_last: false,
            grader_args: None,
            max_score: None,
            range: [None, None],
        }
    }

    /// For members that come to a share from 0 to 1.
    pub fn sharing(self, points: f64) -> Self {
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
                Ending::Never => false,
                Ending::AtRejection => true,
                Ending::AtZero => score.is_none_or(|score| score <= 0.0),
            }
    }
}

impl Aggregation {
    /// `None` for no scores.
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

/// The places of some groups, with each after those that it needs and otherwise in order. Each comes with the new
/// places of its needs. The error is one that needs itself, directly or through others.
pub fn in_order_of_need(needs: &[Vec<usize>]) -> Result<Vec<(usize, Vec<usize>)>, usize> {
    let (mut order, mut new_places) = (Vec::new(), vec![None; needs.len()]);
    for first in 0..needs.len() {
        let mut path = vec![first];
        while let Some(&group) = path.last().filter(|_| new_places[first].is_none()) {
            match needs[group].iter().find(|&&needed| new_places[needed].is_none()) {
                Some(needed) if path.contains(needed) => return Err(*needed),
                Some(&needed) => path.push(needed),
                None => {
                    new_places[group] = Some(order.len());
                    order.push((group, needs[group].iter().filter_map(|&needed| new_places[needed]).collect()));
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}
