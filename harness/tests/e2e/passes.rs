//! Several passes on one case.

use crate::support::Fixture;

/// Has the solution encode its input, and then decode that. `$said` is what the solution said.
const RELAY: &str = r#"if [ ! -e $3/secret ]; then cp $1 $3/secret; echo "decode $said" > $3/nextpass.in; exit 42; fi
[ "encode $said" = "$(cat $3/secret)" ] && exit 42; echo "got $said" > $3/judgemessage.txt; exit 43"#;

const ROTATES: &str = "read _ word; echo $word | tr a-z n-za-m";

fn relaying(role: &str, passes: usize, script: &str) -> Fixture {
    let project = Fixture::new(&format!(
        "[puzzle.p]\npasses = {passes}\n{role} = {{ source = 'relay.sh', protocol = 'kattis' }}"
    ));
    let start = if role == "interactor" { "cat $1; read said" } else { "read said" };
    project
        .file("relay.sh", format!("{start}\n{script}"))
        .file("cases/p/1.in", "encode abc\n")
        .solution("right.sh", ROTATES);
    project
}

#[test]
fn a_solution_gets_only_what_the_checker_or_the_interactor_hands_on() {
    for role in ["checker", "interactor"] {
        let project = relaying(role, 2, RELAY);
        let keeps_a_note = "read task word; if [ $task = encode ]; then echo $word | tee note > $TMPDIR/.note; echo x; \
                            else cat note .note 2> /dev/null; echo nothing; fi";
        project.solution("notes.sh", keeps_a_note).solution("crashes.sh", "read task _; echo x; [ $task = encode ]");
        let outcome = project.run("").exits(1).says("2 passes").says("in pass 2: got nothing");
        assert_eq!(outcome.solution("right.sh")["verdict"], "AC");
        assert_ne!(outcome.solution("crashes.sh")["verdict"], "AC");
        assert_eq!(outcome.solution("notes.sh")["cases"][0]["evidence"]["input"], "decode x");
    }
}

#[test]
fn the_next_input_is_not_decoded() {
    let script = "[ -e $3/once ] && { [ $said = 6 ] && exit 42; exit 43; }; touch $3/once; printf '\\357\\273\\277a\\r\\n' > $3/nextpass.in; exit 42";
    relaying("checker", 2, script).solution("right.sh", "wc -c").run("").exits(0);
}

#[test]
#[cfg(unix)]
fn a_checker_that_breaks_the_rules_of_passes_is_je() {
    for (passes, script, cause) in [
        (3, "echo x > $3/nextpass.in; exit 42", "more than the limit of 3 passes"),
        (2, "echo x > $3/nextpass.in; exit 43", "rejected the output, but wrote nextpass.in"),
        (2, "ln -s /etc/passwd $3/nextpass.in; exit 42", "not a regular file"),
        (1, RELAY, "has only one pass"),
    ] {
        relaying("checker", passes, script).file("cases/p/1.out", "").run("").exits(2).says(cause);
    }
    let project = Fixture::new("[puzzle.p]\npasses = 2");
    project.solution("a.sh", "").case("1", "", "").judge("").exits(2).says("protocol = \"kattis\"");
}

#[test]
fn stress_and_exec_run_every_pass() {
    let project = relaying("checker", 2, RELAY);
    project.judge("exec p/right --case 1").exits(0).says("nop\nabc\n");
    project.file("judge.toml", project.read("judge.toml").replace("passes", "generator = 'make.sh'\npasses"));
    project.file("make.sh", "echo encode $(echo $1 | tr 0-9 a-j)").judge("stress p --runs 3").exits(0);
    project.solution("once.sh", "echo x").judge("stress p --runs 3").exits(1).says("in pass 2");
}

#[test]
fn a_kattis_package_has_passes_by_its_type() {
    let package = Fixture::new("");
    package
        .file("problem.yaml", "problem_format_version: 2025-09\ntype: multi-pass\nlimits: { time_limit: 5 }")
        .file("output_validator/relay.sh", format!("read said\n{RELAY}"))
        .file("data/secret/1.in", "encode abc\n")
        .file("data/secret/1.ans", "")
        .file("submissions/accepted/a.sh", ROTATES)
        .file("submissions/wrong_answer/b.sh", "echo x");
    package.run("").exits(0).gives("accepted/a.sh=AC wrong_answer/b.sh=WA");
}
