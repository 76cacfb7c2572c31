//! JUnit, Markdown, GitHub annotations and the web page.

use quick_xml::events::Event;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Fixture, Outcome, has};

const HOSTILE_NAME: &str = "<img src=x>&\"'|*`##[error]";
const HOSTILE_OUTPUT: &[u8] =
    b"<script>alert(1)</script>]]>\n::error::forged\n```\n##[group]forged\n\x1b[31m\0\xff %0A\n";

/// A solution that passes, one that fails one of two cases, and one that is meant to.
fn project() -> Fixture {
    let project = Fixture::new("[puzzle.p]\nexpect = { meant = \"WA\" }");
    project.case("1", "1\n", "1\n").case("2", "2\n", "2\n");
    project.solution("right.sh", "cat").solution("wrong.sh", "echo 1").solution("meant.sh", "echo 1");
    project
}

fn hostile() -> Fixture {
    let project = Fixture::new("");
    project.case(HOSTILE_NAME, HOSTILE_OUTPUT, "plain\n").case("x\n::warning::forged", "", "");
    project.solution("a,b.sh", "tee /dev/stderr");
    project
}

fn on_github(project: &Fixture, args: &[&str]) -> Outcome {
    project.finish(project.command(args).env("GITHUB_ACTIONS", "true"))
}

#[derive(Deserialize)]
struct Suites {
    testsuite: Vec<Suite>,
}

#[derive(Deserialize)]
struct Suite {
    testcase: Vec<TestCase>,
}

#[derive(Deserialize)]
struct TestCase {
    #[serde(rename = "@name")]
    name: String,
    failure: Option<String>,
}

/// The elements that open, each with its attributes other than times.
fn outline(xml: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    while !matches!(reader.read_event().unwrap(), Event::Eof) {}
    let opening = xml.lines().map(str::trim).filter(|line| line.starts_with('<') && !line.starts_with("</")).skip(1);
    opening.map(|line| line[1..].split('>').next().unwrap().split(" time=").next().unwrap().replace('"', "")).collect()
}

#[test]
fn junit_has_a_suite_for_each_solution() {
    let project = project();
    project.solution("broken.c", "int main( {");
    assert_eq!(
        outline(&project.judge("--junit -").exits(1).stdout),
        [
            "testsuites name=judge tests=7 failures=2 errors=0",
            "testsuite name=p/broken.c tests=1 failures=1 errors=0 skipped=0",
            "testcase name=(build) classname=p.broken_c",
            "failure message=CE p/broken.c does not compile type=CE",
            "testsuite name=p/meant.sh tests=2 failures=0 errors=0 skipped=0",
            "testcase name=1 classname=p.meant_sh",
            "testcase name=2 classname=p.meant_sh",
            "testsuite name=p/right.sh tests=2 failures=0 errors=0 skipped=0",
            "testcase name=1 classname=p.right_sh",
            "testcase name=2 classname=p.right_sh",
            "testsuite name=p/wrong.sh tests=2 failures=1 errors=0 skipped=0",
            "testcase name=1 classname=p.wrong_sh",
            "testcase name=2 classname=p.wrong_sh",
            "failure message=WA p/wrong.sh on cases/p/2.in, first difference at line 1 type=WA",
        ]
    );
}

#[test]
fn junit_tells_errors_skips_and_unmet_expectations_apart() {
    let project = project();
    let junit = |args: &str| project.judge(&format!("--junit - -j 1 {args}")).stdout;
    project.solution("meant.sh", "cat").solution("wrong.sh", "echo 2");
    assert!(junit("p/meant").contains("<testcase name=\"(expected verdict)\""));
    assert!(junit("p/wrong --fail-fast").contains("failures=\"1\" errors=\"0\" skipped=\"1\""));
    project.config("[puzzle.p]\nvalidator = \"no.sh\"").file("no.sh", "exit 1");
    assert!(junit("p/right").contains("failures=\"0\" errors=\"2\" skipped=\"0\""));
}

#[test]
#[cfg(unix)]
fn hostile_text_stays_text_in_junit() {
    let xml = hostile().judge("--junit -").exits(1).stdout;
    assert!(!xml.contains(|c: char| c.is_control() && c != '\n'), "{xml}");
    let suites: Suites = quick_xml::de::from_str(&xml).unwrap();
    let test = &suites.testsuite[0].testcase[0];
    assert_eq!(test.name, HOSTILE_NAME);
    assert!(test.failure.as_ref().unwrap().contains("<script>alert(1)</script>]]>"));
}

#[test]
fn markdown_has_the_table_and_the_failures() {
    let markdown = project().judge("--markdown -").exits(1).stdout;
    assert!(markdown.starts_with("## ❌ 1 of 3 solutions failed · 6 runs in "), "{markdown}");
    for part in [
        "### p\n\n2 cases · 2 s · 256 MiB\n\n| solution | verdict | passed | slowest | total | memory |\n",
        "| meant.sh | ✅ WA (expected) | 1/2 |",
        "| right.sh | ✅ AC | 2/2 |",
        "| wrong.sh | ❌ WA | 1/2 |",
        "```text\nWA  p/wrong.sh on cases/p/2.in, first difference at line 1\n",
        "  again:  judge run p/wrong --case 2\n  why:    judge why p/wrong --case 2\n```\n",
    ] {
        assert!(markdown.contains(part), "missing {part:?} in\n{markdown}");
    }
}

#[test]
#[cfg(unix)]
fn hostile_text_stays_text_in_markdown() {
    let markdown = hostile().judge("--markdown - --case <*").exits(1).stdout;
    let [prose, quoted, end] = markdown.split("\n````").collect::<Vec<_>>()[..] else { panic!("{markdown}") };
    assert!(prose.contains(r#"&#60;img src=x&#62;&#38;"'\|\*&#96;&#35;&#35;\[error\] |"#), "{prose}");
    let tags = [prose, end]
        .concat()
        .split('<')
        .skip(1)
        .all(|tag| tag.starts_with("a name=\"judge-") || tag.starts_with("/a>"));
    assert!(tags && quoted.contains("<script>"), "{markdown}");
}

#[test]
fn markdown_fits_in_a_comment() {
    let project = project();
    let mut report = project.run("p/wrong --shard 1/1").json;
    let copy = |number: usize| {
        let mut solution = report["solutions"][0].clone();
        solution["solution"] = json!(format!("wrong-{number}.sh"));
        solution
    };
    report["solutions"] = (0..500).map(copy).collect();
    let markdown = project.file("1.json", report.to_string()).judge("merge 1.json --markdown -").exits(1).stdout;
    assert!(markdown.len() < 65_536 && markdown.contains("wrong-499.sh") && markdown.ends_with("have it all.\n"));
    assert_eq!(markdown.matches("```").count() % 2, 0);
}

#[test]
fn annotations_point_at_the_failing_solution() {
    let project = project();
    project.solution("broken.c", "int main() {\n\n  return missing;\n}\n").judge("").never_says("::error");
    let stdout = on_github(&project, &[]).exits(1).stdout;
    let commands = stdout.lines().filter_map(|line| line.strip_prefix("::")?.split("::").next());
    assert_eq!(
        commands.collect::<Vec<_>>(),
        [
            "error file=solutions/p/broken.c,line=3,title=CE p/broken.c",
            "error file=solutions/p/wrong.sh,line=1,title=WA p/wrong.sh"
        ]
    );
    let mut in_a_folder = project.command(&["p/wrong"]);
    in_a_folder.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", project.outside(""));
    project.finish(&mut in_a_folder).says("::error file=project/solutions/p/wrong.sh,");
}

#[test]
#[cfg(unix)]
fn no_program_or_name_can_give_a_workflow_command() {
    let project = hostile();
    for args in ["-v", "--color=always", "--json=-", "--junit=-", "--markdown=-", "--html=-"] {
        let outcome = on_github(&project, &[args]).exits(1);
        let lines = outcome.stdout.lines().chain(outcome.stderr.lines());
        let commands: Vec<_> =
            lines.filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect();
        assert_eq!(commands.len(), 1, "{outcome}");
        assert!(commands[0].starts_with("::error file=solutions/p/a%2Cb.sh,line=1,title=WA p/a%2Cb.sh::"));
        assert!(commands[0].contains("%250A"), "{outcome}");
    }
    let report: Value = serde_json::from_str(&on_github(&project, &["--json=-"]).stdout).unwrap();
    assert_eq!(report["solutions"][0]["cases"][0]["case"], HOSTILE_NAME);
}

#[test]
fn each_report_needs_its_own_place() {
    let project = project();
    project.judge("--junit - --html -").exits(2).says("two reports cannot both go to `-`");
    project.judge("--junit judge.toml/j.xml --html new/h.html").exits(2).says("judge.toml");
    assert!(project.read("new/h.html").ends_with("</html>\n"));
}

#[test]
fn many_failures_of_one_solution_share_a_fold() {
    let project = project();
    (3..=25).for_each(|number| _ = project.case(&number.to_string(), "", "0\n"));
    let page = project.judge("p/wrong --html -").exits(1).stdout;
    assert!(page.contains("<summary>p/wrong.sh fails 14 more cases</summary>"));
    assert_eq!((page.matches("<details open>").count(), page.matches("first difference").count()), (3, 24));
}

/// What `script` returns in Chromium, given `page`: the report's document, in a frame as wide as a phone.
fn in_browser(project: &Fixture, script: &str) -> Value {
    let report = project.judge("--html -").exits(1).stdout.replace('&', "&amp;").replace('\'', "&#39;");
    project.file(
        "probe.html",
        format!(
            "<meta charset=utf-8><iframe srcdoc='{report}' width=360 height=700></iframe><script>onload = () => {{ \
             const page = frames[0].document, all = query => [...page.querySelectorAll(query)]; \
             const shown = query => all(query).filter(node => node.checkVisibility()).map(node => node.textContent); \
             document.body.textContent = '@@' + JSON.stringify((() => {{ {script} }})()) + '@@'; }}</script>"
        ),
    );
    let open = |sandboxed: bool| {
        let mut browser = project.program("chromium");
        browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
        browser.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
        browser.args((!sandboxed).then_some("--no-sandbox"));
        browser.arg(format!("--user-data-dir={}", project.outside("browser").display()));
        project.finish(browser.arg(format!("file://{}", project.path("probe.html").display())))
    };
    // Chromium has no sandbox for root, or where user namespaces are turned off. The page is our own.
    #[cfg(unix)]
    let is_root = rustix::process::geteuid().is_root();
    #[cfg(windows)]
    let is_root = false;
    let outcome = match open(!is_root) {
        refused if refused.code != Some(0) && refused.stderr.contains("sandbox") => open(false).exits(0),
        outcome => outcome.exits(0),
    };
    let found = outcome.stdout.split("@@").nth(1).unwrap_or_else(|| panic!("{outcome}"));
    serde_json::from_str(&found.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).unwrap()
}

#[test]
fn the_page_works_in_a_browser() {
    if !has(&["chromium"]) {
        return;
    }
    let project = project();
    project
        .case(HOSTILE_NAME, HOSTILE_OUTPUT, "1\n")
        .solution("right.sh", "read n; [ \"$n\" = 2 ] && echo 2 || echo 1");
    project.solution("wrong.sh", "cat");
    let seen = in_browser(
        &project,
        "const seen = { cases: shown('.grid tbody th'), verdicts: shown('.grid td b').join(' '), \
           dots: all('circle').length, limit: shown('text.limit'), \
           firstDiff: all('.differs td').slice(0, 4).map(node => node.textContent), \
           linksLead: all('a').map(link => page.getElementById(link.hash.slice(1)) != null), \
           foreign: all('script, img, link, [src]').length, \
           fits: page.documentElement.scrollWidth <= page.documentElement.clientWidth }; \
         page.querySelector('label').click(); \
         return { ...seen, filtered: shown('tbody th, .grid td b') };",
    );
    assert_eq!(
        seen,
        json!({
            "cases": ["1", "2", HOSTILE_NAME], "verdicts": "AC AC AC WA AC AC AC AC WA", "dots": 9,
            "limit": ["limit 2 s"], "firstDiff": ["1", "1", "1", "<script>alert(1)</script>]]>"],
            "linksLead": [true], "foreign": 0, "fits": true, "filtered": ["wrong.sh", HOSTILE_NAME, "WA"],
        })
    );
}
