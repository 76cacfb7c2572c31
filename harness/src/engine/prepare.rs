//! Builds the programs that some puzzles need, in parallel, and each only once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::identical_cases::IdenticalCases;
use super::plan::puzzle_terms;
use super::{BuildList, Engine, Policy};
use crate::build::{Build, BuildError, BuildRequest, Program};
use crate::cache::{Fingerprint, Fingerprints, Scope};
use crate::error::Result;
use crate::judging::{Evaluator, HelperProgram, Helpers, ValidatorProgram};
use crate::process::sandbox;
use crate::puzzle::{Puzzle, Solution, Source};
use crate::report::formats::Page;
use crate::scoring::Verdict;

pub struct BuiltPuzzle<'a> {
    pub evaluator: Evaluator<'a>,
    pub solutions: Vec<BuiltSolution<'a>>,
    pub identical_cases: IdenticalCases,
    /// The solutions were built with run-time checks.
    debug: bool,
    /// Why the helpers could not be built.
    pub helper_fault: Option<String>,
    helper_builds: Vec<Arc<Build>>,
}

pub struct BuiltHelper {
    pub program: Result<Arc<Program>, String>,
    pub build: Arc<Build>,
}

pub struct BuiltSolution<'a> {
    pub solution: &'a Solution,
    pub program: Result<Arc<Program>, NotRun>,
    /// `None` if no build was tried.
    build: Option<Arc<Build>>,
}

/// The verdict that all of a solution's cases get without being run, and why.
pub struct NotRun {
    pub verdict: Verdict,
    pub cause: String,
}

impl BuiltPuzzle<'_> {
    /// The fingerprints of each solution.
    pub fn fingerprints(&self, scope: &Scope) -> Vec<Fingerprints> {
        let rules = self.fingerprint_of_rules(scope);
        self.solutions
            .iter()
            .map(|solution| Fingerprints { program: solution.fingerprint(scope), rules: rules.clone() })
            .collect()
    }

    pub fn fingerprint_of_rules(&self, scope: &Scope) -> Fingerprint {
        let mut rules = self.fingerprint_of_helpers(scope);
        rules.add_terms((puzzle_terms(self.evaluator.puzzle), self.evaluator.limits, self.debug));
        rules
    }

    pub fn fingerprint_of_helpers(&self, scope: &Scope) -> Fingerprint {
        let mut all = Fingerprint::default();
        self.helper_builds.iter().for_each(|build| all.include(&build.fingerprint(scope)));
        all
    }

    pub fn key_of_helpers(&self) -> Vec<String> {
        self.helper_builds.iter().map(|build| build.key()).collect()
    }
}

impl BuiltSolution<'_> {
    /// The fingerprint of the program alone, without the helpers and the rules.
    pub fn fingerprint(&self, scope: &Scope) -> Fingerprint {
        self.build.as_ref().map(|build| build.fingerprint(scope)).unwrap_or_default()
    }

    /// A digest of the sources, commands and flags, which is the same on any machine.
    pub fn terms(&self) -> Option<String> {
        self.build.as_ref().map(|build| build.terms().to_owned())
    }

    pub fn key(&self) -> Option<String> {
        self.build.as_ref().map(|build| build.key())
    }
}

impl Engine {
    /// Builds the puzzle's helpers and these solutions.
    pub fn prepare<'p>(
        &self,
        puzzle: &'p Puzzle,
        solutions: impl IntoIterator<Item = &'p Solution>,
        policy: Policy,
    ) -> Result<BuiltPuzzle<'p>> {
        Ok(self.prepare_all(&[BuildList::new(puzzle, solutions, policy)], &[])?.0.remove(0))
    }

    /// Builds several puzzles' programs, and some generators, side by side.
    pub fn prepare_all<'p>(
        &self,
        lists: &[BuildList<'p>],
        generators: &[BuildRequest<'p>],
    ) -> Result<(Vec<BuiltPuzzle<'p>>, Vec<BuiltHelper>)> {
        let builds = self.build_all(lists.iter().flat_map(BuildList::requests).chain(generators.to_vec()).collect())?;
        let generator = |request| BuiltHelper {
            program: self.helper("generator", request, &builds),
            build: Arc::clone(&builds[request]),
        };
        let puzzles = lists.iter().map(|list| self.assemble(list, &builds)).collect();
        Ok((puzzles, generators.iter().map(generator).collect()))
    }

    pub fn build_generators<'p>(
        &self,
        puzzle: &'p Puzzle,
        sources: impl Iterator<Item = &'p Source>,
    ) -> Result<Vec<BuiltHelper>> {
        let requests = Vec::from_iter(sources.map(|source| self.policy.helper_request(puzzle, source)));
        Ok(self.prepare_all(&[], &requests)?.1)
    }

    fn build_all<'p>(&self, mut requests: Vec<BuildRequest<'p>>) -> Result<Builds<'p>> {
        let mut seen = HashSet::new();
        requests.retain(|request| seen.insert(request.clone()));
        if requests.iter().any(|request| request.sandbox) {
            sandbox::require()?;
        }
        self.builder.expect(&requests, self.workers.count());
        self.progress.begin("building", Some(requests.len()));
        let builds = self.workers.map(&requests, |worker, request| {
            let build = Arc::new(self.builder.build(&mut worker.solution, request));
            self.progress.step(false);
            build
        })?;
        Ok(requests.into_iter().zip(builds).collect())
    }

    fn helper(&self, role: &str, request: &BuildRequest, builds: &Builds) -> Result<Arc<Program>, String> {
        builds[request].program.clone().map_err(|error| {
            let path = self.places.show(&request.source.path);
            match error {
                BuildError::Compile(message) => format!("the {role} {path} does not compile:\n{message}"),
                BuildError::NotInstalled(cause) | BuildError::Judge(cause) => {
                    format!("the {role} {path} could not be built: {cause}")
                }
            }
        })
    }

    fn helpers(&self, list: &BuildList, builds: &Builds) -> Result<Helpers, String> {
        let program = |role, source| self.helper(role, &list.helper_request(source), builds);
        let with_protocol =
            |role, source, protocol| program(role, source).map(|program| HelperProgram { program, protocol });
        let mut helpers = Helpers::default();
        for checker in list.checkers() {
            helpers.checkers.push(with_protocol("checker", &checker.source, checker.protocol)?);
        }
        if let Some(interactor) = list.interactor() {
            helpers.interactor = Some(with_protocol("interactor", &interactor.source, interactor.protocol)?);
        }
        for validator in list.validators() {
            let source = &validator.source;
            match &builds[&list.helper_request(source)].program {
                // A package's validator may be in a language that is not installed.
                Err(BuildError::NotInstalled(cause)) if validator.optional => {
                    self.warn(format!("the validator {} is not run: {cause}", self.places.show(&source.path)));
                    helpers.lacks_a_validator = true;
                }
                _ => {
                    let program = program("validator", source)?;
                    helpers.validators.push(ValidatorProgram { program, settings: validator.clone() });
                }
            }
        }
        helpers.group_grader = list.group_grader().map(|grader| program("grader", grader)).transpose()?;
        Ok(helpers)
    }

    fn assemble<'p>(&self, list: &BuildList<'p>, builds: &Builds) -> BuiltPuzzle<'p> {
        let BuildList { puzzle, policy, .. } = *list;
        let helpers = if list.unsupported().is_some() { Ok(Helpers::default()) } else { self.helpers(list, builds) };
        let built = |solution: &'p Solution| {
            let not_run = |verdict, cause: &String| Err(NotRun { verdict, cause: cause.clone() });
            if let Some(cause) = list.unsupported().or(solution.fault.as_ref()) {
                return BuiltSolution { solution, program: not_run(Verdict::Je, cause), build: None };
            } else if let Some(reason) = &solution.skip {
                return BuiltSolution { solution, program: not_run(Verdict::Skip, reason), build: None };
            }
            let build = &builds[&policy.solution_request(puzzle, solution)];
            let program = match (&build.program, &helpers) {
                (Err(BuildError::NotInstalled(cause)), _) if solution.optional => not_run(Verdict::Skip, cause),
                (_, Err(cause)) => not_run(Verdict::Je, cause),
                (Err(BuildError::Compile(message)), _) => not_run(Verdict::Ce, message),
                (Err(BuildError::NotInstalled(cause) | BuildError::Judge(cause)), _) => not_run(Verdict::Je, cause),
                (Ok(program), _) => Ok(Arc::clone(program)),
            };
            BuiltSolution { solution, program, build: Some(Arc::clone(build)) }
        };
        let helper_builds = list.helper_sources().filter_map(|source| builds.get(&list.helper_request(source)));
        let limits = (policy.limits)(puzzle);
        BuiltPuzzle {
            solutions: list.solutions.iter().copied().map(built).collect(),
            debug: policy.debug,
            identical_cases: IdenticalCases::among(&puzzle.cases),
            helper_fault: helpers.as_ref().err().cloned(),
            helper_builds: helper_builds.cloned().collect(),
            // If the helpers could not be built, no solution is run, so none is needed.
            evaluator: Evaluator::new(puzzle, helpers.unwrap_or_default(), limits, policy.has_raised_limit),
        }
    }
}

type Builds<'a> = HashMap<BuildRequest<'a>, Arc<Build>>;

pub struct CompileError {
    pub label: String,
    pub message: String,
}

impl CompileError {
    pub fn show(&self, page: &mut Page) {
        page.headline(Verdict::Ce, &format!("{} does not compile", self.label));
        page.compiler_error(&self.message);
    }
}
