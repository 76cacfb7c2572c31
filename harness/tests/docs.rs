//! Checks that the manual agrees with the product.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn read(path: impl AsRef<Path>) -> String {
    let path = repository().join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn pages() -> Vec<PathBuf> {
    let paths = WalkDir::new(repository().join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

fn judge(args: &[&str]) -> (Option<i32>, String) {
    let cache = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
    let output = command.args(args).arg("--color=never").env("JUDGE_CACHE_DIR", cache.path()).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn long_options(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|word| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)))
}

/// The code blocks that are introduced as "`PATH`:", with their paths.
fn files_on(page: &str) -> Vec<(&str, &str)> {
    let parts: Vec<_> = page.split("```").collect();
    let files = parts.chunks_exact(2).filter_map(|pair| {
        let path = pair[0].trim_end().lines().last()?.strip_prefix('`')?.strip_suffix("`:")?;
        Some((path, pair[1].split_once('\n')?.1))
    });
    files.collect()
}

#[test]
fn the_interactive_example_accepts_its_solution_and_rejects_a_wrong_one() {
    let project = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = project.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let run = || judge(&["-C", project.path().to_str().unwrap()]);
    let page = read("docs/solving/checkers.md");
    let files = files_on(&page);
    assert_eq!(files.len(), 4);
    files.iter().for_each(|(name, text)| write(name, text));
    let (code, report) = run();
    assert!(code == Some(0) && report.contains("1 solution passed"), "{report}");

    let (name, solution) = files.iter().find(|(name, _)| name.starts_with("solutions/")).unwrap();
    write(name, &solution.replace("(low + high) // 2", "min(low, high)"));
    let (code, report) = run();
    assert!(code == Some(1) && report.contains("742 was not guessed"), "{report}");
}

#[test]
fn the_scored_example_is_as_its_page_shows_it() {
    let page = read("docs/setting/scores.md");
    assert!(page.contains(&read("examples/divisors/judge.toml")));
    let (code, report) = judge(&["-C", repository().join("examples/divisors").to_str().unwrap()]);
    let shown = page.split("```text\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert!(code == Some(0) && report.contains(shown), "{report}");
}

#[test]
fn every_command_and_long_option_is_documented() {
    let manual: String = pages().iter().map(read).collect();
    let documented: Vec<_> = long_options(&manual).collect();
    let overview = Command::new(env!("CARGO_BIN_EXE_judge")).arg("--help").env_remove("CLICOLOR_FORCE").output();
    let overview = String::from_utf8(overview.unwrap().stdout).unwrap();
    let listed = overview.lines().take_while(|line| *line != "Options:").filter(|line| line.starts_with("  "));
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"run"), "{overview}");

    let mut help = overview.clone();
    for command in commands {
        assert!(
            read("docs/reference/commands.md").contains(&format!("| `{command}")),
            "{command} is not in commands.md"
        );
        let (code, text) = judge(&[command, "--help"]);
        assert!(code == Some(0) && text.contains("Example"), "{text}");
        help += &text;
    }
    let missing: Vec<_> = long_options(&help).filter(|option| !documented.contains(option)).collect();
    assert!(missing.is_empty(), "not in docs/: {missing:?}");
}

#[test]
fn every_report_field_is_documented() {
    let files = [
        "report/mod",
        "report/change",
        "compare/mismatch",
        "judging/evidence",
        "sys/machine",
        "commands/bench/report",
        "commands/bench/growth/report",
        "commands/verify/finding",
        "commands/mutate/report",
    ];
    let models = files.map(|name| read(format!("harness/src/{name}.rs")));
    let (source, page) = (models.concat(), read("docs/reference/reports.md"));
    let source = source.replace("#[serde(skip)]\n    pub ", "").replace("#[serde(flatten)]\n    pub ", "");
    let declared = source.lines().filter_map(|line| Some(line.strip_prefix("    pub ")?.split_once(':')?.0));
    let fields: Vec<_> = declared.filter(|name| !name.contains(' ')).collect();
    assert!(fields.contains(&"cpu_ms"));
    let missing: Vec<_> = fields.iter().filter(|field| !page.contains(&format!("`{field}`"))).collect();
    assert!(missing.is_empty(), "not in reports.md: {missing:?}");
}

#[test]
fn the_pages_for_solvers_never_lead_to_those_for_setters() {
    let is_for_solvers = |page: &PathBuf| page.parent().unwrap().ends_with("solving") || page.ends_with("tutorial.md");
    let for_solvers = Vec::from_iter(pages().into_iter().filter(is_for_solvers));
    assert!(for_solvers.len() > 1);
    assert_eq!(for_solvers.iter().find(|page| read(page).contains("setting/")), None);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = read("README.md");
    let link = |page: &PathBuf| format!("]({})", page.strip_prefix(repository()).unwrap().display()).replace('\\', "/");
    assert_eq!(pages().iter().map(link).find(|link| !readme.contains(link)), None);
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(["README.md", "CHANGELOG.md"].map(|name| repository().join(name))) {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let has_heading = || read(&target).lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !target.exists() || !heading.is_empty() && !has_heading() {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
