//! A case, whether its files are there or are still to be made.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::source::Source;
use crate::compare::Comparison;
use crate::scoring::PointsRule;

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub options: Option<Arc<CaseOptions>>,
}

impl Case {
    /// One that stands for a file which could not be read, so that no run passes without it.
    pub fn faulty(name: String, path: PathBuf, fault: String) -> Self {
        let options = CaseOptions { fault: Some(fault), ..CaseOptions::default() };
        Self { name, input: path, answer: None, options: Some(Arc::new(options)) }
    }

    pub fn set_points_rule(&mut self, points_rule: PointsRule) {
        self.options_mut().points_rule = Some(points_rule);
    }

    pub fn options_mut(&mut self) -> &mut CaseOptions {
        Arc::make_mut(self.options.get_or_insert_default())
    }

    /// One whose input is still to be generated.
    pub fn generated(name: String, generator_call: GeneratorCall) -> Self {
        let mut case = Self { name, input: generator_call.generator.path.clone(), ..Self::default() };
        case.options_mut().recipe =
            Some(CaseRecipe { generator_call: Some(generator_call), lacks_answer: true, hashes: None });
        case
    }

    pub fn recipe(&self) -> Option<&CaseRecipe> {
        self.options.as_ref()?.recipe.as_ref()
    }

    pub fn generator_call(&self) -> Option<&GeneratorCall> {
        self.recipe()?.generator_call.as_ref()
    }

    pub fn fault(&self) -> Option<&String> {
        self.options.as_ref()?.fault.as_ref()
    }

    pub fn embedded(&self) -> Option<&Embedded> {
        self.options.as_ref()?.embedded.as_ref()
    }

    /// Its input, its answer and its folder of files.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.input].into_iter().chain(&self.answer).chain(self.options.iter().flat_map(|options| &options.files))
    }
}

/// What only a few cases have, kept apart so that the rest stay small.
#[derive(Clone, Debug, Default)]
pub struct CaseOptions {
    pub comparison: Option<Comparison>,
    pub points_rule: Option<PointsRule>,
    pub checker_args: Arc<[String]>,
    pub args: Arc<[String]>,
    /// A folder whose files are put in the solution's working folder.
    pub files: Option<PathBuf>,
    /// Why the case cannot be judged.
    pub fault: Option<String>,
    /// Its paths then lead to the file that holds it among others.
    pub embedded: Option<Embedded>,
    pub recipe: Option<CaseRecipe>,
    pub validator_args: Arc<ValidatorArgs>,
}

#[derive(Clone, Debug, Hash)]
pub struct Embedded {
    pub input: String,
    pub answer: Option<String>,
}

/// How a case's files are made. Until they are, its `input` is the generator's path, if it has one.
#[derive(Clone, Debug, Default)]
pub struct CaseRecipe {
    pub generator_call: Option<GeneratorCall>,
    /// The reference is to give it.
    pub lacks_answer: bool,
    /// The SHA-256 digests that its input and its answer must have.
    pub hashes: Option<[String; 2]>,
}

/// One call of a generator.
#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub generator: Arc<Source>,
    pub args: Vec<String>,
    /// The file that it writes the input to, if not to stdout.
    pub file: Option<String>,
}

/// What the input validators are told of a case.
#[derive(Clone, Debug, Default, Hash)]
pub struct ValidatorArgs {
    pub for_all: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
    pub variables: Vec<(&'static str, String)>,
}

/// A case that is there to try the validators or the checker, and not the solutions.
#[derive(Clone, Debug)]
pub struct HelperTest {
    pub case: Case,
    /// For the checker. Without it, the input is for the validators.
    pub output: Option<PathBuf>,
    pub is_valid: bool,
}
