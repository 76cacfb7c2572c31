//! The parts of problem.xml that the judge reads.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Problem {
    #[serde(default)]
    pub names: Names,
    pub judging: Judging,
    #[serde(default)]
    pub files: Files,
    #[serde(default)]
    pub assets: Assets,
}

#[derive(Default, Deserialize)]
pub struct Names {
    #[serde(default)]
    pub name: Vec<Name>,
}

#[derive(Deserialize)]
pub struct Name {
    #[serde(rename = "@value")]
    pub value: String,
}

#[derive(Deserialize)]
pub struct Judging {
    #[serde(rename = "@input-file", default)]
    pub input_file: String,
    #[serde(rename = "@output-file", default)]
    pub output_file: String,
    #[serde(rename = "@run-count")]
    pub run_count: Option<u32>,
    #[serde(rename = "@treat-points-from-checker-as-percent", default)]
    pub points_are_percent: bool,
    pub testset: Vec<Testset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Testset {
    #[serde(rename = "@name", default)]
    pub name: String,
    pub time_limit: u64,
    pub memory_limit: u64,
    pub test_count: Option<usize>,
    pub input_path_pattern: String,
    pub answer_path_pattern: Option<String>,
    #[serde(default)]
    pub tests: Tests,
    #[serde(default)]
    pub groups: Groups,
}

#[derive(Default, Deserialize)]
pub struct Tests {
    #[serde(default)]
    pub test: Vec<Test>,
}

#[derive(Deserialize)]
pub struct Test {
    #[serde(rename = "@points")]
    pub points: Option<f64>,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@cmd")]
    pub command: Option<String>,
    #[serde(rename = "@from-file")]
    pub from_file: Option<String>,
    /// In a validator's own tests.
    #[serde(rename = "@verdict")]
    pub verdict: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct Groups {
    #[serde(default)]
    pub group: Vec<Group>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Group {
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
    #[serde(rename = "@points-policy", default)]
    pub policy: PointsPolicy,
    #[serde(default)]
    pub dependencies: Dependencies,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PointsPolicy {
    #[default]
    EachTest,
    CompleteGroup,
}

#[derive(Clone, Default, Deserialize)]
pub struct Dependencies {
    #[serde(default)]
    pub dependency: Vec<Dependency>,
}

#[derive(Clone, Deserialize)]
pub struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Default, Deserialize)]
pub struct Files {
    #[serde(default)]
    pub resources: Resources,
    #[serde(default)]
    pub executables: Executables,
}

#[derive(Default, Deserialize)]
pub struct Executables {
    #[serde(default)]
    pub executable: Vec<Program>,
}

#[derive(Default, Deserialize)]
pub struct Validators {
    #[serde(default)]
    pub validator: Vec<Program>,
}

/// The tests of a validator or a checker.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct OwnTests {
    #[serde(default)]
    pub input_path_pattern: String,
    pub output_path_pattern: Option<String>,
    pub answer_path_pattern: Option<String>,
    #[serde(default)]
    pub tests: Tests,
}

#[derive(Default, Deserialize)]
pub struct Resources {
    #[serde(default)]
    pub file: Vec<Resource>,
}

#[derive(Deserialize)]
pub struct Resource {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@for-types")]
    pub for_types: Option<String>,
    pub assets: Option<Users>,
}

#[derive(Deserialize)]
pub struct Users {
    #[serde(default)]
    pub asset: Vec<User>,
}

#[derive(Deserialize)]
pub struct User {
    #[serde(rename = "@name")]
    pub name: String,
}

#[derive(Default, Deserialize)]
pub struct Assets {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    #[serde(default)]
    pub validators: Validators,
    #[serde(default)]
    pub solutions: Solutions,
}

#[derive(Default, Deserialize)]
pub struct Solutions {
    #[serde(default)]
    pub solution: Vec<Program>,
}

#[derive(Deserialize)]
pub struct Program {
    #[serde(rename = "@tag", default)]
    pub tag: String,
    pub source: File,
    pub testset: Option<OwnTests>,
    #[serde(rename = "extra-tags", default)]
    pub extra_tags: ExtraTags,
}

#[derive(Default, Deserialize)]
pub struct ExtraTags {
    #[serde(rename = "extra-tag", default)]
    pub all: Vec<ExtraTag>,
}

#[derive(Deserialize)]
pub struct ExtraTag {
    #[serde(rename = "@tag")]
    pub tag: String,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@testset")]
    pub testset: Option<String>,
}

#[derive(Deserialize)]
pub struct File {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@type", default)]
    pub kind: String,
}
