//! Computes each group's verdict and score from the cases' results. Members after a group stops do not count, so it
//! makes no difference whether they were run.

use std::collections::HashMap;

use super::{Aggregation, CaseGrade, Group, Member, Score, Scoring, Verdict, VerdictRule};

const WORST_FIRST: [Verdict; 6] = [Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ole, Verdict::Wa, Verdict::Skip];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: Option<f64>,
}

impl Grade {
    pub const UNKNOWN: Self = Self { verdict: Verdict::Skip, score: None };

    /// The grade of a group that needs a group that failed.
    const BLOCKED: Self = Self { verdict: Verdict::Skip, score: Some(0.0) };

    fn is_known(self) -> bool {
        self != Self::UNKNOWN && ![Verdict::Je, Verdict::NoAns].contains(&self.verdict)
    }
}

/// A package's own grader. It computes a group's grade from its arguments and the members' grades.
pub type CustomGrader<'a> = &'a mut dyn FnMut(&[String], &[Grade]) -> Result<Grade, String>;

/// The saved results of a custom grader, so that a report can be settled again without running the grader.
#[derive(Clone, Debug, Default)]
pub struct GraderResults(HashMap<String, Result<Grade, String>>);

impl GraderResults {
    pub fn add(&mut self, args: &[String], members: &[Grade], result: Result<Grade, String>) {
        self.0.insert(format!("{args:?} {members:?}"), result);
    }

    pub fn get(&self, args: &[String], members: &[Grade]) -> Result<Grade, String> {
        self.0.get(&format!("{args:?} {members:?}")).cloned().unwrap_or(Ok(Grade::UNKNOWN))
    }
}

/// The grades of one solution.
#[derive(Default)]
pub struct Grades {
    pub of_groups: Vec<Grade>,
    /// For a group's index, why the group adds no points, whatever the results of its cases.
    pub remarks: HashMap<usize, String>,
    /// Why a group is JE though none of its cases is.
    pub fault: Option<String>,
}

impl Grades {
    pub fn of_whole(&self) -> Grade {
        self.of_groups.last().copied().unwrap_or(Grade::UNKNOWN)
    }
}

pub(super) struct GradesByCase<'a>(HashMap<&'a str, Grade>);

impl<'a> GradesByCase<'a> {
    pub fn new(results: &[CaseGrade<'a>]) -> Self {
        Self(results.iter().map(|result| (result.case, result.grade)).collect())
    }

    pub fn grade(&self, case: &str) -> Grade {
        self.0.get(case).copied().unwrap_or(Grade::UNKNOWN)
    }
}

/// Whether all of a group's cases and needs are accepted. The minimum over those parts decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Passing {
    No,
    Unknown,
    Yes,
}

impl Scoring {
    pub fn grade(&self, results: &[CaseGrade], custom_grader: CustomGrader) -> Grades {
        let cases = GradesByCase::new(results);
        let (passing, mut grades) = (self.passing(&cases), Grades::default());
        for (index, group) in self.groups.iter().enumerate() {
            let grade = match group.worst_need(&passing) {
                Some((Passing::No, needed)) => {
                    grades.remarks.insert(index, format!("{} did not pass in full", self.groups[needed].name));
                    Grade::BLOCKED
                }
                need => {
                    let members = self.counted_members(group, &cases, &mut grades);
                    let grade = group.grade(&members, custom_grader).unwrap_or_else(|fault| {
                        grades.fault.get_or_insert(fault);
                        Grade { verdict: Verdict::Je, score: None }
                    });
                    match need {
                        Some((Passing::Unknown, _)) if grade.verdict == Verdict::Je => grade,
                        Some((Passing::Unknown, _)) => Grade::UNKNOWN,
                        _ => grade,
                    }
                }
            };
            grades.of_groups.push(grade);
        }
        grades
    }

    fn counted_members(&self, group: &Group, cases: &GradesByCase, grades: &mut Grades) -> Vec<Grade> {
        let (mut counted, mut last) = (Vec::new(), None);
        for member in &group.members {
            let (name, grade) = match *member {
                Member::Case(ref name) => (name, cases.grade(name)),
                Member::Group(inner) if inner < grades.of_groups.len() => {
                    (&self.groups[inner].name, grades.of_groups[inner])
                }
                Member::Group(_) => (&group.name, Grade::UNKNOWN),
            };
            match (last, member) {
                (None, _) => {
                    counted.push(grade);
                    last = group.ends_at(grade).then_some(name);
                }
                (Some(last), &Member::Group(inner)) => {
                    grades.remarks.entry(inner).or_insert_with(|| format!("nothing counts after {last} is rejected"));
                }
                (Some(_), Member::Case(_)) => {}
            }
        }
        counted
    }

    pub(super) fn passing(&self, cases: &GradesByCase) -> Vec<Passing> {
        let mut passing: Vec<Passing> = Vec::new();
        for group in &self.groups {
            let of_member = |member: &Member| match member {
                Member::Group(inner) => passing.get(*inner).copied().unwrap_or(Passing::Unknown),
                Member::Case(name) => match cases.grade(name).verdict {
                    Verdict::Ac => Passing::Yes,
                    verdict if Verdict::REJECTIONS.contains(&verdict) => Passing::No,
                    _ => Passing::Unknown,
                },
            };
            let parts = group.members.iter().map(of_member).chain(group.worst_need(&passing).map(|(worst, _)| worst));
            passing.push(parts.min().unwrap_or(Passing::Unknown));
        }
        passing
    }
}

impl Group {
    /// The worst state among the groups that this one needs, and the index of the group in that state.
    pub(super) fn worst_need(&self, passing: &[Passing]) -> Option<(Passing, usize)> {
        self.needs.iter().filter_map(|&needed| Some((*passing.get(needed)?, needed))).min()
    }

    fn grade(&self, members: &[Grade], custom_grader: CustomGrader) -> Result<Grade, String> {
        if members.is_empty() {
            return Err(format!("{} has no cases", self.title()));
        }
        let unknown = members.iter().filter(|member| !member.is_known());
        if let Some(member) = unknown.min_by_key(|member| (member.verdict != Verdict::Je, member.verdict)) {
            return Ok(Grade { verdict: member.verdict, score: None });
        }
        let grade = match &self.grader_args {
            Some(args) => custom_grader(args, members).map_err(|fault| format!("on {}, {fault}", self.title()))?,
            None if self.counts_only_last => self.by_rules(&members[members.len() - 1..]),
            None => self.by_rules(members),
        };
        let [least, most] = [self.range[0].unwrap_or(f64::NEG_INFINITY), self.range[1].unwrap_or(f64::INFINITY)];
        match grade.score.map(Score) {
            Some(score) if !score.0.is_finite() || Score(least).is_above(score) || score.is_above(Score(most)) => {
                Err(format!("{} scores {score}, which is not from {least} to {most}", self.title()))
            }
            _ => Ok(grade),
        }
    }

    fn by_rules(&self, members: &[Grade]) -> Grade {
        let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
        let first_error = members.iter().map(|member| member.verdict).find(|&verdict| verdict != Verdict::Ac);
        let error = match self.verdict_rule {
            _ if self.accepts_any && has(&Verdict::Ac) => None,
            VerdictRule::AlwaysAccept => None,
            VerdictRule::FirstError => first_error,
            VerdictRule::WorstError => WORST_FIRST.into_iter().find(has),
        };
        let score = match self.aggregation {
            Aggregation::AllOrNothing => Some(f64::from(u8::from(first_error.is_none()))),
            aggregation => Option::<Vec<_>>::from_iter(members.iter().map(|member| member.score))
                .and_then(|all| aggregation.of(&all)),
        };
        Grade { verdict: error.unwrap_or(Verdict::Ac), score: score.map(|score| score * self.factor) }
    }

    pub fn title(&self) -> String {
        if self.name.is_empty() { "the puzzle".to_owned() } else { format!("the group {}", self.name) }
    }
}
