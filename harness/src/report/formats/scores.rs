//! The tables of a scored puzzle, shared by all the formats.

use crate::report::{CaseResult, GroupReport, PuzzleReport, SolutionReport};
use crate::scoring::{Objective, Score, Scoring, Verdict};
use crate::text::some_of;

const UNKNOWN: &str = "–";

/// How a cell is coloured.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Full,
    Part,
    Nothing,
}

pub struct ScoreTable {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<(String, Tone)>>,
}

pub struct Scores<'a> {
    scoring: &'a Scoring,
    solutions: &'a [&'a SolutionReport],
    /// The best score on each case. Empty if the puzzle has a full score.
    bests: Vec<Option<Score>>,
}

impl<'a> Scores<'a> {
    /// `None` for a puzzle without scores.
    pub fn of(puzzle: &'a PuzzleReport, solutions: &'a [&'a SolutionReport]) -> Option<Self> {
        let scoring = puzzle.scoring.as_deref()?;
        let cases = if scoring.is_open_ended() { solutions.first()?.cases.len() } else { 0 };
        let best_on = |case: usize| {
            let scores = solutions.iter().filter_map(|solution| accepted_score(solution.cases.get(case)?));
            scores.reduce(|best, score| if scoring.objective.prefers(score, best) { score } else { best })
        };
        Some(Self { scoring, solutions, bests: (0..cases).map(best_on).collect() })
    }

    /// A table of scores by group, a table that compares the solutions, or both.
    pub fn tables(&self) -> Vec<ScoreTable> {
        let groups = self.groups_shown();
        let by_group = (!self.scoring.is_open_ended() || !groups.is_empty()).then(|| self.by_group(&groups));
        by_group.into_iter().chain(self.scoring.is_open_ended().then(|| self.comparison())).collect()
    }

    /// The indexes of the groups that directly contain cases, except the last group, which is the whole puzzle.
    fn groups_shown(&self) -> Vec<usize> {
        let groups = &self.scoring.groups;
        Vec::from_iter((0..groups.len().saturating_sub(1)).filter(|&index| groups[index].cases().next().is_some()))
    }

    fn by_group(&self, shown: &[usize]) -> ScoreTable {
        let groups = &self.scoring.groups;
        let names = shown.iter().map(|&index| short_name(&groups[index].name));
        let headings = ["solution"].into_iter().chain(names).chain(["score"]).map(str::to_owned).collect();
        let row = |solution: &&SolutionReport| {
            let cells = shown.iter().map(|&index| solution.groups.get(index).map_or(plain(UNKNOWN), group_cell));
            let total = (text_of(solution.score), tone_of(solution.score, solution.max_score));
            [plain(&solution.solution)].into_iter().chain(cells).chain([total]).collect()
        };
        let mut rows = Vec::from_iter(self.solutions.iter().map(row));
        if !self.scoring.is_open_ended() {
            let fulls = shown.iter().map(|&index| &groups[index]).chain(self.scoring.whole());
            let fulls = fulls.map(|group| plain(text_of(group.max_score.map(Score))));
            rows.push([plain("out of")].into_iter().chain(fulls).collect());
        }
        ScoreTable { headings, rows }
    }

    fn comparison(&self) -> ScoreTable {
        let has_rivals = self.solutions.len() > 1;
        let row = |(index, solution): (usize, &&SolutionReport)| {
            let scores =
                Vec::from_iter(solution.cases.iter().filter(|result| self.counts(result)).map(|result| result.score));
            let sum = scores.iter().try_fold(0.0, |sum, score| Some(sum + (*score)?.0));
            let total = if self.scoring.is_plain_sum() { sum.map(Score) } else { solution.score };
            let mean = sum.filter(|_| !scores.is_empty()).map(|sum| Score(sum / scores.len() as f64));
            let mut cells = vec![solution.solution.clone(), text_of(total), text_of(mean)];
            if has_rivals {
                let shares = (0..self.bests.len())
                    .filter(|&case| self.bests[case].is_some())
                    .map(|case| self.relative(solution, case));
                let shares = Option::<Vec<_>>::from_iter(shares).filter(|shares| !shares.is_empty());
                let percent = |shares: Vec<f64>| {
                    format!("{:.2}%", (1e4 * shares.iter().sum::<f64>() / shares.len() as f64).floor() / 100.0)
                };
                cells.extend([shares.map_or(UNKNOWN.to_owned(), percent), self.wins(index).len().to_string()]);
            }
            cells.into_iter().map(plain).collect()
        };
        let headings = ["solution", "total", "mean", "of the best", "wins"].map(str::to_owned);
        ScoreTable {
            headings: headings[..if has_rivals { 5 } else { 3 }].to_vec(),
            rows: self.solutions.iter().enumerate().map(row).collect(),
        }
    }

    /// A sample without a score is left out of the mean.
    fn counts(&self, result: &CaseResult) -> bool {
        result.score.is_some() || self.scoring.is_plain_sum() || !result.case.starts_with("sample/")
    }

    /// The scores on the first `most` cases, if the puzzle has no full score.
    pub fn by_case(&self, most: usize) -> Option<ScoreTable> {
        let names = self.solutions.iter().map(|solution| solution.solution.as_str());
        let row = |case: usize| {
            let is_best = |result: &CaseResult| self.solutions.len() > 1 && result.score == self.bests[case];
            let results = self.solutions.iter().filter_map(|solution| solution.cases.get(case));
            let cells = results.map(|result| match result.verdict {
                Verdict::Ac => (text_of(result.score), if is_best(result) { Tone::Full } else { Tone::Plain }),
                verdict => (verdict.to_string(), Tone::Nothing),
            });
            [plain(&self.solutions[0].cases[case].case)].into_iter().chain(cells).collect()
        };
        let rows = Vec::from_iter((0..self.bests.len().min(most)).map(row));
        (!rows.is_empty())
            .then(|| ScoreTable { headings: ["case"].into_iter().chain(names).map(str::to_owned).collect(), rows })
    }

    pub fn cases(&self) -> usize {
        self.bests.len()
    }

    /// A score relative to the best: from 0 for a failure to 1. `None` if a ratio has no meaning, as with negative
    /// scores.
    pub fn relative(&self, solution: &SolutionReport, case: usize) -> Option<f64> {
        let Score(best) = (*self.bests.get(case)?)?;
        let Some(Score(own)) = accepted_score(solution.cases.get(case)?) else { return Some(0.0) };
        let (lower, higher) = (own.min(best), own.max(best));
        (lower >= 0.0).then(|| if lower == higher { 1.0 } else { lower / higher })
    }

    /// The cases on which this solution is better than all the others.
    fn wins(&self, solution: usize) -> Vec<&str> {
        let is_best = |solution: &SolutionReport, case: usize| {
            let own = solution.cases.get(case).and_then(accepted_score);
            own.zip(self.bests[case]).is_some_and(|(own, best)| !self.scoring.objective.prefers(best, own))
        };
        let is_won = |case: &usize| {
            self.solutions.iter().enumerate().all(|(index, other)| is_best(other, *case) == (index == solution))
        };
        (0..self.bests.len()).filter(is_won).map(|case| self.solutions[solution].cases[case].case.as_str()).collect()
    }

    /// What the tables do not show.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (index, solution) in self.solutions.iter().enumerate() {
            let name = &solution.solution;
            let wins = if self.solutions.len() > 1 { self.wins(index) } else { Vec::new() };
            if !wins.is_empty() {
                notes.push(format!("{name} wins on {}", some_of(wins.into_iter().map(str::to_owned))));
            }
            let remarks = Vec::from_iter(
                solution.groups.iter().filter_map(|group| Some((short_name(&group.group), group.message.as_ref()?))),
            );
            for alike in remarks.chunk_by(|a, b| a.1 == b.1) {
                let groups = some_of(alike.iter().map(|(group, _)| (*group).to_owned()));
                notes.push(format!("{name} gets nothing for {groups}: {}", alike[0].1));
            }
        }
        notes
    }
}

/// The full score or the objective, for a puzzle's heading.
pub fn goal(scoring: &Scoring) -> String {
    match (scoring.whole().and_then(|whole| whole.max_score), scoring.objective) {
        (Some(points), _) => format!("{} point{}", Score(points), if points == 1.0 { "" } else { "s" }),
        (None, Objective::Max) => "higher is better".to_owned(),
        (None, Objective::Min) => "lower is better".to_owned(),
    }
}

pub fn accepted_score(result: &CaseResult) -> Option<Score> {
    result.score.filter(|_| result.verdict == Verdict::Ac)
}

fn short_name(group: &str) -> &str {
    group.strip_prefix("secret/").unwrap_or(group)
}

fn plain(text: impl Into<String>) -> (String, Tone) {
    (text.into(), Tone::Plain)
}

fn text_of(score: Option<Score>) -> String {
    score.map_or(UNKNOWN.to_owned(), |score| score.to_string())
}

fn tone_of(score: Option<Score>, full: Option<Score>) -> Tone {
    match score.zip(full) {
        None => Tone::Plain,
        Some((score, full)) if !full.is_above(score) => Tone::Full,
        Some((score, _)) if score.0 > 0.0 => Tone::Part,
        Some(_) => Tone::Nothing,
    }
}

fn group_cell(GroupReport { verdict, score, max_score, .. }: &GroupReport) -> (String, Tone) {
    match (verdict, score) {
        (Verdict::Ac, _) => (text_of(*score), tone_of(*score, *max_score)),
        (Verdict::Skip, None) => plain(UNKNOWN),
        (_, None) => (verdict.to_string(), Tone::Nothing),
        (_, Some(score)) => (format!("{verdict} {score}"), if score.0 > 0.0 { Tone::Part } else { Tone::Nothing }),
    }
}
