//! What a Rust file takes from the nearest Cargo.toml.

use crate::sandbox;
use crate::support::Fixture;

fn package(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\n{rest}")
}

/// A project with the crate `tools` in it, whose `V` is 1.
fn with_tools() -> Fixture {
    let project = Fixture::new("");
    project
        .file("tools/Cargo.toml", package("tools", ""))
        .file("tools/src/lib.rs", "pub const V: i32 = 1;")
        .case("1", "", "1");
    project
}

#[test]
fn the_edition_is_that_of_the_nearest_manifest() {
    // `gen` became a keyword in 2024, and `async` in 2018.
    let project = Fixture::new("");
    project
        .case("1", "", "")
        .solution("gen.rs", "fn main() { let gen = 1; }")
        .solution("new.rs", "fn main() { async {}; }");
    project.run("").gives("gen.rs=AC new.rs=AC");
    project.file("../Cargo.toml", package("outer", "edition = '2024'")).run("").gives("gen.rs=AC new.rs=AC");
    project.file("Cargo.toml", "[workspace.package]\nedition = '2024'").run("").gives("gen.rs=AC new.rs=AC");
    project.file("solutions/Cargo.toml", package("s", "edition.workspace = true")).run("").gives("gen.rs=CE new.rs=AC");
    project.run("test solutions/p/gen.rs --cases cases/p").gives("gen.rs=CE");
    project.file("solutions/p/Cargo.toml", package("p", "edition = '2015'")).run("").gives("gen.rs=AC new.rs=CE");
    project.file("solutions/p/Cargo.toml", "[package").run("").exits(2).says("solutions/p/Cargo.toml: ");
}

#[test]
fn a_loose_file_has_its_packages_crates_and_library() {
    let project = with_tools();
    project
        .file("abc/Cargo.toml", package("my-abc", "edition = '2021'\n[dependencies]\ntools = { path = '../tools' }"));
    project.file("abc/src/lib.rs", "pub fn one() -> i32 { tools::V }");
    project.file("abc/src/bin/a.rs", "fn main() { print!(\"{}\", my_abc::one() * tools::V) }");
    let in_bin = |args: &str| project.run_with(args, |command| command.current_dir(project.path("abc/src/bin")));
    in_bin("test a.rs --cases ../../../cases/p").gives("a.rs=AC");
    project.file("abc/src/lib.rs", "pub fn one() -> i32 { 2 }");
    in_bin("test a.rs --cases ../../../cases/p").gives("a.rs=WA");
    assert_eq!(project.files("abc"), ["Cargo.toml", "src/bin/a.rs", "src/lib.rs"]);
}

#[test]
fn crates_are_built_only_for_a_file_that_needs_them() {
    let project = with_tools();
    project.file("solutions/Cargo.toml", package("s", "[dependencies]\ntools = { path = '../tools' }"));
    project.solution("plain.rs", "fn main() { print!(\"1\") }").run("").exits(0);
    assert!(project.files("../cache/judge-crates").is_empty());
    project
        .solution("_m.rs", "pub use tools::V;")
        .solution("through.rs", "mod _m; fn main() { print!(\"{}\", _m::V) }");
    project.solution("typo.rs", "use nothing::V; fn main() {}").run("").gives("plain.rs=AC through.rs=AC typo.rs=CE");
}

#[test]
fn the_sandbox_runs_no_build_script_that_came_with_a_solution() {
    if !sandbox::is_available() {
        return;
    }
    let project = with_tools();
    project.file("solutions/p/Cargo.toml", package("p", "[dependencies]\ntools = { path = '../../tools' }"));
    project.solution("a.rs", "fn main() { print!(\"{}\", tools::V) }").run("--sandbox").gives("a.rs=AC");
    let mark = project.outside("mark");
    project.file("tools/build.rs", format!("fn main() {{ std::fs::write({mark:?}, \"\").unwrap() }}"));
    project.run("--sandbox").gives("a.rs=JE").says("`tools` has a build script");
    assert!(!mark.exists());
    project.run("").gives("a.rs=AC");
    assert!(mark.exists());
}

#[test]
fn a_packages_submission_takes_nothing_from_a_manifest_above_it() {
    let folder = Fixture::empty();
    folder.file("Cargo.toml", package("s", "edition = '2024'")).file("p/problem.yaml", "");
    folder.file("p/data/secret/1.in", "").file("p/data/secret/1.ans", "");
    folder.file("p/submissions/accepted/a.rs", "fn main() { let gen = 1; }").run("-C p").gives("accepted/a.rs=AC");
}

#[test]
fn default_features_and_a_targets_own_dependencies_count() {
    let project = with_tools();
    let tables = "[target.'cfg(unix)'.dependencies]\ntools = { path = '../tools', optional = true }\n\
                  [features]\ndefault = ['fast']\nfast = ['dep:tools']\nother = []";
    project.file("solutions/Cargo.toml", package("s", tables));
    let source = r#"fn main() { if cfg!(all(feature = "fast", not(feature = "other"))) { print!("{}", tools::V) } }"#;
    project.solution("a.rs", source).run("").gives("a.rs=AC");
}
