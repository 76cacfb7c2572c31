//! What users stored with a release still opens. The files in `tests/released` were written by that release.

use std::path::Path;

use serde_json::Value;

use crate::support::Fixture;

/// The changes, without the failures that the stored report has too.
fn changes(outcome: &crate::support::Outcome) -> Vec<String> {
    crate::baseline::changes(outcome).into_iter().filter(|change| !change.starts_with("still_failing")).collect()
}

/// The project that the reports of 0863c21 are about.
const FILES_OF_0863C21: [(&str, &str); 23] = [
    ("tools/generator.sh", "echo $2"),
    ("tools/validator.sh", "read n; [ $n -gt 0 ]"),
    ("tools/checker.sh", "cmp -s $2 $3 && echo 1 || { echo differs >&2; echo 0; }"),
    ("tools/interactor.sh", "read n < $1; echo $n; read reply; [ $reply = $n ] && exit 42; exit 43"),
    ("solutions/echo/right.sh", "cat"),
    ("solutions/echo/off.sh", "tr 2 7"),
    ("solutions/echo/crash.sh", "echo lost >&2; exit 3"),
    ("solutions/echo/near.copied", "read n; echo $n.$ZERO${ZERO}01"),
    ("solutions/echo/full.copied", "read n; [ $n != 3 ] && echo $n || { echo no room left >&2; exit 1; }"),
    ("solutions/echo/unfinished.copied", "broken"),
    ("solutions/checked/right.sh", "cat"),
    ("solutions/checked/wrong.sh", "echo 0"),
    ("solutions/talk/right.sh", "read n; echo $n"),
    ("solutions/talk/wrong.sh", "read n; echo 0"),
    ("cases/echo/1.in", "1\n"),
    ("cases/echo/1.out", "1\n"),
    ("cases/echo/in/2.txt", "2\n"),
    ("cases/echo/out/2.txt", "2\n"),
    ("cases/echo/large/3.in", "3\n"),
    ("cases/echo/large/3.ans", "3\n"),
    ("cases/checked/01", "5\n"),
    ("cases/checked/01.a", "5\n"),
    ("cases/talk/1.in", "9\n"),
];

/// The project that the reports of 37a6cb3 are about.
const FILES_OF_37A6CB3: [(&str, &str); 24] = [
    ("tools/generator.sh", "echo $1$2"),
    ("tools/score.sh", "read n < $2; echo Score = $n"),
    ("tools/relay.sh", "read n; [ $n = 1 ] && echo 2 > $3/nextpass.in; [ $n -le 2 ] && exit 42; exit 43"),
    ("tools/grader.sh", ". \"$(dirname \"$0\")/solution.sh\"; read n; solve $n"),
    ("contests/round/files/a.sh", "tr a-z A-Z < files.in > files.out; echo $N >> files.out"),
    ("contests/round/files/gen.sh", "exit 1"),
    ("contests/round/files/test/1.q", "yes\n"),
    ("contests/round/files/test/1.r", "yes\n5\n"),
    ("solutions/groups/right.sh", "cat"),
    ("solutions/groups/part.sh", "head -c 1"),
    ("solutions/groups/most.sh", "tr 7 8"),
    ("solutions/best/low.sh", "echo 3"),
    ("solutions/best/high.sh", "echo 8"),
    ("solutions/twice/right.sh", "cat"),
    ("solutions/twice/wrong.sh", "tr 2 3"),
    ("solutions/function/a.sh", "solve() { echo $1; }"),
    ("cases/groups/small/1.in", "1\n"),
    ("cases/groups/small/1.out", "1\n"),
    ("cases/groups/large/1.in", "20\n"),
    ("cases/groups/large/1.out", "20\n"),
    ("cases/best/1.in", "1\n"),
    ("cases/twice/1.in", "1\n"),
    ("cases/function/1.in", "6\n"),
    ("cases/function/1.out", "6\n"),
];

fn stored_project() -> Fixture {
    project_of("0863c21", &FILES_OF_0863C21)
}

fn project_of(release: &str, files: &[(&str, &str)]) -> Fixture {
    let project = Fixture::empty();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(release).read_dir().unwrap() {
        let entry = entry.unwrap();
        project.file(entry.file_name(), std::fs::read(entry.path()).unwrap());
    }
    for (name, content) in files {
        project.file(name, content);
    }
    project
}

fn stored(project: &Fixture, name: &str) -> Value {
    serde_json::from_str(&project.read(name)).unwrap()
}

/// Fails unless `now` has each field of `then` with the same value, but for those that are `varying`.
#[track_caller]
fn assert_keeps(then: &Value, now: &Value, varying: &[&str], place: &str) {
    match (then, now) {
        (Value::Object(fields), _) => {
            for (name, value) in fields.iter().filter(|(name, _)| !varying.contains(&name.as_str())) {
                assert_keeps(value, &now[name], varying, &format!("{place}.{name}"));
            }
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            for (index, (then, now)) in then.iter().zip(now).enumerate() {
                assert_keeps(then, now, varying, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(then, now, "{place}"),
    }
}

#[test]
fn a_judge_toml_with_every_key_gives_the_report_that_it_gave() {
    let project = stored_project();
    let measured = ["elapsed_ms", "machine", "cpu_ms", "wall_ms", "idle_ms", "memory_kib"];
    assert_keeps(&stored(&project, "report.json"), &project.run("").exits(1).json, &measured, "report");
    project.judge("stress echo/off --runs 3").exits(0);
}

#[test]
fn a_stored_report_is_still_a_baseline() {
    let project = stored_project();
    let against = |report: &str| changes(&project.run(&format!("--baseline {report} --slowdown-floor 60s")).exits(1));
    for report in ["report.json", "merged.json", "bench.json"] {
        assert_eq!(against(report), [""; 0], "{report}");
    }
    project.file("solutions/talk/right.sh", "read n; echo 1").file("solutions/checked/wrong.sh", "cat");
    assert_eq!(against("report.json"), ["newly_failing right.sh 1", "fixed wrong.sh 01"]);
}

#[test]
fn stored_shards_merge_as_they_did() {
    let project = stored_project();
    let merged = project.run("merge shard-2.json shard-1.json").exits(1);
    assert_keeps(&stored(&project, "merged.json"), &merged.json, &[], "merged");
    assert!(merged.stdout.contains("19 runs"), "{merged}");
}

#[test]
fn layouts_scores_and_generated_cases_give_the_reports_that_they_gave() {
    let project = project_of("37a6cb3", &FILES_OF_37A6CB3);
    // The path of a generated case is in the cache.
    let varying = ["elapsed_ms", "machine", "cpu_ms", "wall_ms", "idle_ms", "memory_kib", "path"];
    assert_keeps(&stored(&project, "report.json"), &project.run("").exits(1).json, &varying, "report");

    let merged = project.run("merge shard-2.json shard-1.json").exits(1);
    assert_keeps(&stored(&project, "merged.json"), &merged.json, &[], "merged");

    let against = |report: &str| project.run(&format!("--baseline {report} --slowdown-floor 60s")).exits(1);
    for report in ["report.json", "merged.json", "bench.json"] {
        assert_eq!(changes(&against(report)), [""; 0], "{report}");
    }
    project.run("--baseline growth.json").exits(2).says("a partial report");
    project.file("solutions/best/low.sh", "echo 4");
    against("report.json").says("worse").says("3 → 4");
}
