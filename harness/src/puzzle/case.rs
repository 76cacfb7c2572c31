//! A case, whose files are either stored or still to be generated.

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
    /// A case that is always JE. It represents a file that could not be used, so that no run passes without that file.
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

    /// A case whose input is still to be generated.
    pub fn generated(name: String, generator_call: GeneratorCall) -> Self {
        let mut case = Self { name, input: generator_call.generator.path.clone(), ..Self::default() };
        case.options_mut().recipe =
            Some(CaseRecipe { generator_call: Some(generator_call), lacks_answer: true, hashes: None });
        case
    }

    /// Marks a case that has a stored input and no answer.
    pub fn take_answer_from_reference(&mut self) {
        self.options_mut().recipe = Some(CaseRecipe { lacks_answer: true, ..CaseRecipe::default() });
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

    pub fn embedded(&self) -> Option<&EmbeddedCase> {
        self.options.as_ref()?.embedded.as_ref()
    }

    /// The case's input, its answer and its folder of files.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.input].into_iter().chain(&self.answer).chain(self.options.iter().flat_map(|options| &options.files))
    }
}

/// Settings that most cases do not have. They are separate so that [`Case`] stays small.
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
    /// The case's text, if one file holds several cases. The case's paths then point to that file.
    pub embedded: Option<EmbeddedCase>,
    pub recipe: Option<CaseRecipe>,
    pub validator_args: Arc<ValidatorArgs>,
}

#[derive(Clone, Debug, Hash, PartialEq)]
pub struct EmbeddedCase {
    pub input: String,
    pub answer: Option<String>,
    /// More outputs that are right too.
    pub other_answers: Vec<String>,
}

/// How a case's files are generated. Until then, a case with a generator has the generator's path as its `input`.
#[derive(Clone, Debug, Default)]
pub struct CaseRecipe {
    pub generator_call: Option<GeneratorCall>,
    /// The reference solution must produce the answer.
    pub lacks_answer: bool,
    /// The SHA-256 digests that the input and the answer must have.
    pub hashes: Option<[String; 2]>,
}

#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub generator: Arc<Source>,
    pub args: Vec<String>,
    /// The file that the generator writes the input to. `None` means stdout.
    pub file: Option<String>,
}

impl GeneratorCall {
    pub fn with_seed(mut self) -> Self {
        self.args.push("{seed}".to_owned());
        self
    }
}

/// The arguments and environment variables that the input validators get for a case.
#[derive(Clone, Debug, Default, Hash)]
pub struct ValidatorArgs {
    pub for_all: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
    pub variables: Vec<(&'static str, String)>,
}

/// A case that tests the validators or the checker, not the solutions.
#[derive(Clone, Debug)]
pub struct HelperTest {
    pub case: Case,
    /// The output to give to the checker. Without an output, the test is for the validators.
    pub output: Option<PathBuf>,
    pub is_valid: bool,
}
