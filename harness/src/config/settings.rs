//! The keys of `[defaults]` and `[puzzle.NAME]`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::generate::GenerateTable;
use super::groups::{self, GroupTable};
use super::helper::HelperSettings;
use super::{ConfigError, expect};
use crate::compare::{Spacing, Tolerance};
use crate::files::Decoding;
use crate::puzzle::{
    Case, CaseNames, Define, Grader, Helper, Protocol, PuzzleDraft, Rules, Source, Validator, parse_file_name,
};
use crate::scoring::Objective;
use crate::text::{escape, parse_size, parse_time, parse_tolerance};

const MAX_PASSES: usize = 1000;

#[derive(Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [puzzle.NAME]")]
pub struct Settings {
    time_limit: Option<Time>,
    memory_limit: Option<Size>,
    output_limit: Option<Size>,
    compile_time_limit: Option<Time>,
    checker_time_limit: Option<Time>,
    compare: Option<Spanned<Spacing>>,
    tolerance: Option<Spanned<ToleranceValue>>,
    ignore_case: Option<Spanned<bool>>,
    input: Option<Decoding>,
    input_file: Option<FileName>,
    output_file: Option<FileName>,
    named_files: Option<FileUse>,
    skip_unstarted: Option<bool>,
    pub(super) case_names: Option<CaseNames>,
    define: Option<Vec<Define>>,
    sandbox: Option<bool>,
    title: Option<Spanned<String>>,
    expect: Option<Spanned<BTreeMap<Spanned<String>, Spanned<Value>>>>,
    reference: Option<Spanned<String>>,
    generator: Option<Spanned<String>>,
    validator: Option<Spanned<String>>,
    checker: Option<Spanned<HelperSettings>>,
    interactor: Option<Spanned<HelperSettings>>,
    grader: Option<Spanned<String>>,
    passes: Option<Spanned<usize>>,
    objective: Option<Spanned<Objective>>,
    group: Option<Spanned<Vec<GroupTable>>>,
    generate: Option<Spanned<Vec<GenerateTable>>>,
}

/// Declares a value that may be written as a number or as text.
macro_rules! quantity {
    ($name:ident($type:ty), $parse:ident) => {
        #[derive(Clone, Copy, PartialEq, Deserialize)]
        #[serde(try_from = "Value")]
        pub struct $name(pub $type);

        impl TryFrom<Value> for $name {
            type Error = String;

            fn try_from(value: Value) -> Result<Self, String> {
                $parse(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)).map(Self)
            }
        }
    };
}

quantity!(Time(Duration), parse_time);
quantity!(Size(u64), parse_size);
quantity!(ToleranceValue(f64), parse_tolerance);

#[derive(Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct FileName(String);

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        parse_file_name(&name).map(Self)
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum FileUse {
    Required,
    Optional,
}

pub(super) fn set<T>(target: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *target = value;
    }
}

fn plain<T: Clone>(value: &Option<Spanned<T>>) -> Option<T> {
    value.clone().map(Spanned::into_inner)
}

fn span<T>(value: &Option<Spanned<T>>) -> Option<Range<usize>> {
    value.as_ref().map(Spanned::span)
}

pub fn is_key(name: &str) -> bool {
    let table = toml::Table::from_iter([(name.to_owned(), Value::Boolean(true))]);
    !Settings::deserialize(table).is_err_and(|error| error.message().starts_with("unknown field"))
}

impl Settings {
    pub(super) fn check_as_defaults(&self) -> Result<(), ConfigError> {
        let spans =
            [span(&self.title), span(&self.expect), span(&self.reference), span(&self.group), span(&self.generate)];
        match spans.into_iter().flatten().next() {
            Some(span) => Err(ConfigError::new(span, "this is about one puzzle, so it cannot be a default")
                .help("move it under [puzzle.NAME]")),
            None => Ok(()),
        }
    }

    /// Applies the keys that are plain values, and so cannot fail.
    pub(super) fn apply_values(&self, puzzle: &mut PuzzleDraft) {
        let Rules { limits, helper_limits, comparison, file_names, .. } = &mut puzzle.rules;
        set(&mut limits.time, self.time_limit.map(|time| time.0));
        set(&mut limits.memory, self.memory_limit.map(|size| size.0));
        set(&mut limits.output, self.output_limit.map(|size| Some(size.0)));
        set(&mut helper_limits.compile_time, self.compile_time_limit.map(|time| time.0));
        set(&mut helper_limits.run.time, self.checker_time_limit.map(|time| time.0));
        set(&mut comparison.spacing, plain(&self.compare));
        set(&mut comparison.tolerance, plain(&self.tolerance).map(|tolerance| Some(Tolerance::either(tolerance.0))));
        set(&mut comparison.ignore_case, plain(&self.ignore_case));
        set(&mut file_names.input, self.input_file.clone().map(|name| name.0));
        set(&mut file_names.output, self.output_file.clone().map(|name| name.0));
        set(&mut puzzle.rules.are_files_optional, self.named_files.map(|usage| usage == FileUse::Optional));
        set(&mut puzzle.rules.decoding, self.input);
        set(&mut puzzle.rules.defines, self.define.clone());
        set(&mut puzzle.rules.sandbox, self.sandbox);
        set(&mut puzzle.case_folder.names, self.case_names.clone().map(Some));
        let title = plain(&self.title).map(|title| escape::prose(&title));
        set(&mut puzzle.title, title.map(|title| (!title.is_empty()).then_some(title)));
    }

    pub(super) fn has_only_a_title(&self) -> bool {
        self.title.is_some() && *self == Self { title: self.title.clone(), ..Self::default() }
    }

    pub(super) fn generate_tables(&self) -> impl Iterator<Item = &GenerateTable> {
        self.generate.iter().flat_map(Spanned::get_ref)
    }

    /// A package comes from someone else, so its own judge.toml cannot turn off the sandbox of its contest.
    pub(super) fn apply_to_package(&self, puzzle: &mut PuzzleDraft, root: &Path) -> Result<(), ConfigError> {
        puzzle.rules.sandbox |= self.sandbox == Some(true);
        self.apply_for_stress(puzzle, root)
    }

    fn apply_for_stress(&self, puzzle: &mut PuzzleDraft, root: &Path) -> Result<(), ConfigError> {
        if let Some(path) = &self.generator {
            puzzle.authoring.generator = Some(source(path, root)?);
        }
        if let Some(reference) = &self.reference {
            puzzle.authoring.reference =
                solution_called(reference, puzzle)?.map(|index| puzzle.solutions[index].name.clone());
        }
        Ok(())
    }

    pub(super) fn apply(&self, puzzle: &mut PuzzleDraft, root: &Path) -> Result<(), ConfigError> {
        self.apply_values(puzzle);
        puzzle
            .solutions
            .iter_mut()
            .for_each(|solution| set(&mut solution.is_skipped_if_unstarted, self.skip_unstarted));
        self.apply_for_stress(puzzle, root)?;
        if let Some(path) = &self.validator {
            puzzle.rules.validators = vec![Validator::of_project(source(path, root)?)];
        }
        if let Some(checker) = &self.checker {
            puzzle.rules.checkers = vec![helper(checker, root)?];
        }
        if let Some(interactor) = &self.interactor {
            if [Protocol::Cms, Protocol::Atcoder].contains(&interactor.get_ref().protocol) {
                return Err(ConfigError::new(
                    interactor.span(),
                    "an interactor's protocol is \"testlib\" or \"kattis\"",
                ));
            }
            puzzle.rules.interactor = Some(helper(interactor, root)?);
        }
        if let Some(path) = &self.grader {
            let short_name = puzzle.name.rsplit('/').next().unwrap_or_default().to_owned();
            let grader = Some(Arc::new(Grader::At { path: source(path, root)?.path, puzzle: short_name }));
            puzzle.solutions.iter_mut().for_each(|solution| solution.source.grader = grader.clone());
            puzzle.rules.external_source.grader = grader;
        }
        set(&mut puzzle.rules.passes, plain(&self.passes).map(|passes| (passes > 1).then_some(passes)));
        set(&mut puzzle.rules.objective, plain(&self.objective).map(Some));
        set(&mut puzzle.subtasks, self.group.as_ref().map(|tables| groups::subtasks(tables.get_ref())).transpose()?);
        if let Some(tables) = &self.generate {
            puzzle.generated_cases = generated_cases(tables, puzzle)?;
        }
        for (name, expected) in self.expect.iter().flat_map(Spanned::get_ref) {
            let rule = expect::rule(expected, puzzle.rules.objective.is_some() || !puzzle.subtasks.is_empty())?;
            if let Some(index) = solution_called(name, puzzle)? {
                puzzle.solutions[index].expect.extend(rule);
            }
        }
        Ok(())
    }

    /// Fails if this table says how to compare outputs, and the puzzle does not compare them.
    pub(super) fn check_comparison_is_used(&self, puzzle: &PuzzleDraft) -> Result<(), ConfigError> {
        let spans = [span(&self.compare), span(&self.tolerance), span(&self.ignore_case)];
        match spans.into_iter().flatten().next().zip(puzzle.rules.judging_program()) {
            Some((span, check)) => {
                let name = &puzzle.name;
                Err(ConfigError::new(span, format!("this has no effect, since {name} is judged by its {check}"))
                    .help(format!("remove it, and let the {check} decide what is allowed")))
            }
            None => Ok(()),
        }
    }

    /// Checks the keys that depend on other keys. Every table must have been applied to the puzzle.
    pub(super) fn check_against(&self, puzzle: &PuzzleDraft) -> Result<(), ConfigError> {
        let protocols =
            Vec::from_iter(puzzle.rules.checkers.iter().chain(&puzzle.rules.interactor).map(|helper| helper.protocol));
        if self.checker.is_some() || self.interactor.is_some() {
            self.check_comparison_is_used(puzzle)?;
        }
        if let Some(interactor) = &self.interactor
            && puzzle.rules.interactor.as_ref().is_some_and(|used| used.protocol == Protocol::Kattis)
            && !puzzle.rules.checkers.is_empty()
        {
            let message = "a Kattis interactor gives the verdict itself, so it takes no checker";
            return Err(ConfigError::new(interactor.span(), message));
        }
        if let Some(passes) = &self.passes {
            if !(1..=MAX_PASSES).contains(passes.get_ref()) {
                return Err(ConfigError::new(passes.span(), format!("`passes` is a number from 1 to {MAX_PASSES}")));
            } else if puzzle.rules.passes.is_some() && protocols != [Protocol::Kattis] {
                let message = "several passes need a checker or an interactor to write the next input";
                return Err(ConfigError::new(passes.span(), message).help("give one, with protocol = \"kattis\""));
            }
        }
        if let Some(objective) = &self.objective {
            if protocols.is_empty() {
                let message = "an objective needs a checker or an interactor to give the score";
                return Err(ConfigError::new(objective.span(), message));
            } else if !puzzle.subtasks.is_empty() {
                return Err(ConfigError::new(
                    objective.span(),
                    "a puzzle has either groups with points or an objective",
                ));
            }
        }
        match &self.checker {
            Some(checker) if protocols.contains(&Protocol::Atcoder) && puzzle.rules.objective.is_none() => {
                Err(ConfigError::new(checker.span(), "an atcoder checker only gives a score")
                    .help("set objective = \"max\" or \"min\""))
            }
            _ => Ok(()),
        }
    }
}

fn generated_cases(tables: &Spanned<Vec<GenerateTable>>, puzzle: &PuzzleDraft) -> Result<Vec<Case>, ConfigError> {
    if puzzle.rules.needs_answers() && puzzle.authoring.reference.is_none() && !puzzle.solutions.is_empty() {
        return Err(ConfigError::new(tables.span(), "generated cases need a solution to answer them")
            .help("set `reference` under [puzzle.NAME]"));
    }
    Ok(tables.get_ref().iter().map(|table| table.cases()).collect::<Result<Vec<_>, _>>()?.concat())
}

fn helper(settings: &Spanned<HelperSettings>, root: &Path) -> Result<Helper, ConfigError> {
    let HelperSettings { source: path, protocol } = settings.get_ref();
    Ok(Helper { source: source(&Spanned::new(settings.span(), path.clone()), root)?, protocol: *protocol })
}

fn source(path: &Spanned<String>, root: &Path) -> Result<Source, ConfigError> {
    let full = root.join(path.get_ref().replace('\\', "/"));
    if full.exists() {
        Ok(Source::at(full))
    } else {
        Err(ConfigError::new(path.span(), format!("`{path}` does not exist")).help("paths are relative to judge.toml"))
    }
}

/// The solution's index. `None` if the puzzle has no solutions yet, which gets its own warning.
fn solution_called(name: &Spanned<String>, puzzle: &PuzzleDraft) -> Result<Option<usize>, ConfigError> {
    let called: Vec<_> =
        (0..puzzle.solutions.len()).filter(|&index| puzzle.solutions[index].is_called(name.get_ref())).collect();
    let names = puzzle.solutions.iter().map(|solution| solution.name.as_str());
    match called[..] {
        [index] => Ok(Some(index)),
        [] if puzzle.solutions.is_empty() => Ok(None),
        [] => Err(ConfigError::new(name.span(), format!("{} has no solution `{name}`", puzzle.name))
            .suggest(name.get_ref(), names)),
        [first, second, ..] => {
            let [first, second] = [first, second].map(|index| &puzzle.solutions[index].name);
            Err(ConfigError::new(name.span(), format!("`{name}` could be {first} or {second}"))
                .help("give the file's ending too, in quotes"))
        }
    }
}
