//! The scores of Kattis and Polygon packages.

use crate::support::Fixture;

const CURRENT: &str = "problem_format_version: 2025-09";

/// Each case's input and answer are its name.
fn kattis(manifest: &str, settings: &[(&str, &str)]) -> Fixture {
    let package = Fixture::new("");
    package.file("problem.yaml", format!("type: scoring\nlimits: {{ time_limit: 5 }}\n{manifest}"));
    for name in ["sample/1", "secret/a/1", "secret/a/2", "secret/a/3", "secret/b/1", "secret/b/2"] {
        package.file(format!("data/{name}.in"), name).file(format!("data/{name}.ans"), name);
    }
    let file = if manifest.contains(CURRENT) { "test_group.yaml" } else { "testdata.yaml" };
    settings.iter().for_each(|(folder, text)| _ = package.file(format!("data/{folder}/{file}"), text));
    package
}

/// It fails the cases that match the shell pattern.
fn failing(pattern: &str) -> String {
    format!("n=$(cat); case $n in {pattern}) echo no;; *) echo $n;; esac")
}

fn subtasks() -> Fixture {
    let group = |points| format!("on_reject: break\ngrader_flags: min\naccept_score: {points}");
    kattis(
        "",
        &[
            (".", "range: 0 100\non_reject: continue\ngrader_flags: ignore_sample"),
            ("secret", "grader_flags: first_error accept_if_any_accepted"),
            ("secret/a", &group(30)),
            ("secret/b", &group(70)),
        ],
    )
}

#[test]
fn a_legacy_label_is_held_to_what_the_groups_come_to() {
    for (folder, pattern, score, cause) in [
        ("accepted", "none", 100, ""),
        ("accepted", "sample/1", 100, "WA"),
        ("accepted", "*2", 0, "WA"),
        ("partially_accepted", "*a/2", 70, ""),
        ("partially_accepted", "none", 100, "expected less than the full score"),
        ("partially_accepted", "*2", 0, "overall verdict AC, but it is WA"),
        ("wrong_answer", "*2", 0, ""),
        ("wrong_answer", "*b/2", 30, "overall verdict WA, but it is AC"),
    ] {
        let outcome = subtasks().file(format!("submissions/{folder}/a.sh"), failing(pattern)).run("");
        outcome.exits(i32::from(!cause.is_empty())).says(cause).scores(&format!("{folder}/a.sh={score}"));
    }
}

#[test]
fn an_accepted_submission_may_not_fail_a_case_even_if_its_groups_come_to_ac() {
    let outcome = subtasks().file("submissions/accepted/a.sh", failing("*b/2")).run("");
    outcome.exits(1).scores("accepted/a.sh=30").gives("accepted/a.sh=WA");
}

#[test]
fn legacy_settings_are_inherited_singly_and_a_break_ends_the_count() {
    for (settings, score) in [
        ("", "2"),
        ("on_reject: continue", "5"),
        ("on_reject: continue\nreject_score: -1\naccept_score: 2", "9"),
        ("on_reject: continue\ngrader_flags: min avg", "0.916666667"),
        ("on_reject: continue\ngrader_flags: max", "1"),
    ] {
        let outcome = kattis("", &[(".", settings)]).file("submissions/other/a.sh", failing("*a/2")).run("");
        assert_eq!(
            outcome.exits(0).scores(&format!("other/a.sh={score}")).solution("other/a.sh")["cases"][5]["verdict"],
            "AC"
        );
    }
}

#[test]
fn a_legacy_validators_score_counts_and_is_held_to_the_range() {
    let package = kattis("validation: custom score", &[(".", "range: 0 100")]);
    package.file("submissions/accepted/a.sh", "");
    let scoring = |script: &str| package.file("output_validators/v.sh", format!("{script}; exit 42")).run("");
    scoring("echo 1.5 > $3/score.txt").exits(0).says("labelled as accepted, but scores 9 of 100");
    scoring("echo 17 > $3/score.txt").exits(2).says("the puzzle scores 102, which is not from 0 to 100");
    scoring("echo 0 > $3/score.txt; exit 43").exits(1).gives("accepted/a.sh=WA");
    scoring("true").exits(2).says("gave it no score");
    package.file("problem.yaml", "type: scoring\nvalidation: custom");
    scoring("echo 1 > $3/score.txt").exits(2).says("allows no score for this case");
}

#[test]
fn a_custom_grader_is_given_the_results_and_its_flags() {
    let package = kattis("", &[("secret/a", "grading: custom\ngrader_flags: 40\non_reject: continue")]);
    package.file("submissions/partially_accepted/a.sh", failing("*a/2"));
    package.judge("").exits(2).says("exactly one program");
    package.file("graders/g.sh", "[ \"$(xargs)\" = 'AC 1.0 WA 0.0 AC 1.0' ] && echo AC $1");
    package.run("").exits(0).scores("partially_accepted/a.sh=43");
    package.judge("--shard 1/2").exits(2).says("has a custom grader");
    for (grader, cause) in
        [("echo AC", "printed `AC`, not a verdict and a score"), ("echo AC 1; exit 3", "exit code 3")]
    {
        package.file("graders/g.sh", grader).run("").exits(2).gives("partially_accepted/a.sh=JE").says(cause);
    }
}

#[test]
fn groups_of_2025_09_are_aggregated_and_may_require_others() {
    for (a, b, pattern, score) in [
        ("", "", "*a/2", "60"),
        ("score_aggregation: sum", "", "*a/2", "86.666666667"),
        ("score_aggregation: sum", "score_aggregation: min", "none", "100"),
        ("", "require_pass: secret/a", "*a/3", "0"),
        ("require_pass: [sample]", "", "sample/1", "60"),
    ] {
        let package = kattis(
            CURRENT,
            &[("secret/a", &format!("max_score: 40\n{a}")), ("secret/b", &format!("max_score: 60\n{b}"))],
        );
        package
            .file("submissions/other/a.sh", failing(pattern))
            .run("")
            .exits(0)
            .scores(&format!("other/a.sh={score}"));
    }
    for (a, cause) in [
        ("score_aggregation: sum", "needs a `max_score`"),
        ("max_score: 1\nrequire_pass: secret/b", "not an earlier group"),
        ("max_score: 41", "the group secret scores 101"),
    ] {
        let package = kattis(CURRENT, &[("secret/a", a), ("secret/b", "max_score: 60")]);
        package.file("submissions/accepted/a.sh", "cat").judge("").exits(2).says(cause);
    }
}

#[test]
fn a_partial_score_of_2025_09_is_accepted_and_held_to_submissions_yaml() {
    let sum = "max_score: 40\nscore_aggregation: sum";
    let package = kattis(CURRENT, &[("secret/a", "max_score: 60\nscore_aggregation: min"), ("secret/b", sum)]);
    package
        .file("output_validator/v.sh", "echo 0.5 > $3/score_multiplier.txt; exit 42")
        .file("submissions/other/a.sh", "");
    for (expected, cause) in [
        ("score: 50", ""),
        ("{ score: [0, 50], secret/a: { score: 30 } }", ""),
        ("score: [51, 100]", "expected a score of 51 to 100, but it scores 50"),
        ("secret/b: { score: 40 }", "of 40 on secret/b, but it scores 20"),
    ] {
        let outcome = package.file("submissions/submissions.yaml", format!("other:\n  {expected}")).run("");
        outcome.exits(i32::from(!cause.is_empty())).says(cause).gives("other/a.sh=AC");
    }
    package.file("output_validator/v.sh", "echo 21 > $3/score.txt; exit 42").run("").exits(2).says("not from 0 to 20");
    package
        .file("data/secret/b/test_group.yaml", "max_score: 40")
        .run("")
        .exits(2)
        .says("allows no score for this case");
}

#[test]
fn a_requirement_on_a_group_is_run_for_even_when_no_score_is() {
    let package =
        kattis(CURRENT, &[("secret/a", "max_score: 40"), ("secret/b", "max_score: 60\nrequire_pass: secret/a")]);
    package.file("submissions/submissions.yaml", "other: { secret/b: { required: [WA] } }");
    package.file("submissions/other/a.sh", failing("*a/1|*b/2")).run("").exits(0).scores("other/a.sh=0");
    package
        .file("submissions/other/a.sh", failing("*a/1"))
        .run("")
        .exits(1)
        .says("expected WA on some case of secret/b");
}

fn polygon(judging: &str, solution: &str) -> Fixture {
    let tests = "<test points='5'/><test group='a' points='10'/><test group='a' points='15'/><test group='b'/><test group='b'/>";
    let groups = "<group name='b' points='70' points-policy='complete-group'><dependencies><dependency group='a'/></dependencies></group>\
                  <group name='a' points-policy='each-test'/>";
    let package = Fixture::new("");
    package.file("problem.xml", format!(
        "<problem><judging {judging}><testset name='tests'><time-limit>5000</time-limit><memory-limit>268435456</memory-limit>\
         <input-path-pattern>t/%d</input-path-pattern><answer-path-pattern>t/%d.a</answer-path-pattern><tests>{tests}</tests>\
         <groups>{groups}</groups></testset></judging><assets><checker><source path='check.sh'/></checker>\
         <solutions><solution {solution}<source path='a.sh'/></solution></solutions></assets></problem>"
    ));
    (1..=5).for_each(|test| {
        _ = package.file(format!("t/{test}"), test.to_string()).file(format!("t/{test}.a"), test.to_string())
    });
    package.file("check.sh", "[ $(cat $2) = $(cat $3) ]");
    package
}

#[test]
fn polygon_has_points_policies_and_dependencies() {
    let package = polygon("", "tag='rejected'>");
    for (pattern, score) in [("1", 95), ("2", 20), ("5", 30)] {
        package.file("a.sh", failing(pattern)).run("").exits(0).scores(&format!("a.sh={score}"));
    }
    let partial = "[ $(cat $1) != 2 ] || { echo points 4 >&2; exit 7; }";
    package.file("check.sh", partial).run("").scores("a.sh=24").gives_cases("a.sh", "1=AC 2=WA 3=AC 4=SKIP 5=SKIP");
    let in_percent = polygon("treat-points-from-checker-as-percent='true'", "tag='main'>");
    in_percent.file("a.sh", "").file("check.sh", partial).run("").exits(1).scores("a.sh=20.4");
}

#[test]
fn a_polygon_tag_may_be_for_one_group() {
    let package = polygon("", "tag='accepted'><extra-tags><extra-tag group='b' tag='wrong-answer'/></extra-tags>");
    for (pattern, code) in [("5", 0), ("none", 1), ("[15]", 1)] {
        package.file("a.sh", failing(pattern)).run("").exits(code);
    }
}
