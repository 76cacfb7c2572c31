//! The parts of problem.xml that the judge reads.

use std::ops::Deref;

use serde::Deserialize;

/// An element that only wraps a list, as `<tests>` wraps each `<test>`.
#[derive(Clone, Deserialize)]
pub struct List<T> {
    #[serde(default = "Vec::new", rename = "test", alias = "name", alias = "group", alias = "dependency")]
    #[serde(alias = "executable", alias = "validator", alias = "solution", alias = "extra-tag")]
    #[serde(alias = "file", alias = "asset")]
    items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

#[derive(Deserialize)]
pub struct Problem {
    #[serde(default)]
    pub names: List<Name>,
    pub judging: Judging,
    #[serde(default)]
    pub files: Files,
    #[serde(default)]
    pub assets: Assets,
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
    pub tests: List<Test>,
    #[serde(default)]
    pub groups: List<Group>,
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
    /// Only the tests of a validator or a checker have a verdict.
    #[serde(rename = "@verdict")]
    pub verdict: Option<String>,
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
    pub dependencies: List<Dependency>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PointsPolicy {
    #[default]
    EachTest,
    CompleteGroup,
}

#[derive(Clone, Deserialize)]
pub struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Files {
    pub resources: List<Resource>,
    pub executables: List<Program>,
}

/// The tests of a validator or a checker.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct HelperTests {
    pub input_path_pattern: String,
    pub output_path_pattern: Option<String>,
    pub answer_path_pattern: Option<String>,
    pub tests: List<Test>,
}

#[derive(Deserialize)]
pub struct Resource {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@for-types")]
    pub for_types: Option<String>,
    pub assets: Option<List<Asset>>,
}

#[derive(Deserialize)]
pub struct Asset {
    #[serde(rename = "@name")]
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Assets {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub validators: List<Program>,
    pub solutions: List<Program>,
}

#[derive(Deserialize)]
pub struct Program {
    #[serde(rename = "@tag", default)]
    pub tag: String,
    pub source: SourceFile,
    pub testset: Option<HelperTests>,
    #[serde(rename = "extra-tags", default)]
    pub extra_tags: List<ExtraTag>,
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
pub struct SourceFile {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@type", default)]
    pub kind: String,
}
