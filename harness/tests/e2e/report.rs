//! The terminal report.

use std::process::Stdio;

use unicode_width::UnicodeWidthStr;

use crate::support::Fixture;

fn one_wrong() -> Fixture {
    let project = Fixture::new("");
    project
        .solution("bfs.sh", "printf '12\\n17\\n'")
        .solution("dfs.sh", "printf '12\\n12\\n'; echo best so far: 12 >&2");
    project.case("two-boards", "A B\n***\n* A\n**B\n", "12\n17\n");
    project
}

#[test]
fn a_failure_says_everything_in_one_place() {
    insta::assert_snapshot!(one_wrong().run("").exits(1).steady());
}

#[test]
fn quiet_leaves_out_the_tables_and_verbose_adds_one() {
    let project = one_wrong();
    project.run("-q").says("first difference at line 2").never_says("slowest");
    assert_eq!(project.run("-q p/bfs").steady(), "1 solution passed · 1 run in [time]");
    let verbose = project.run("-v").stdout;
    assert!(verbose.lines().any(|line| line.split_whitespace().eq(["case", "bfs.sh", "dfs.sh"])), "{verbose}");
}

#[test]
fn a_hundred_failures_stay_readable() {
    let project = Fixture::new("");
    project.solution("a.sh", "read n; [ $n = 70 ] && exit 1; echo 0");
    (1..=100).for_each(|n| _ = project.case(&n.to_string(), format!("{n}\n"), n.to_string()));
    let outcome = project.run("");
    insta::assert_snapshot!(outcome.steady());
    assert_eq!(outcome.solution("a.sh")["cases"][99]["mismatch"]["expected"], "100");
}

#[test]
fn columns_line_up_with_chinese_text_and_fit_the_width() {
    let project = Fixture::new("");
    project.solution("广度优先搜索.sh", "cat").solution("dfs.sh", "cat");
    project.case(
        "一个名字非常非常长的用例",
        format!("卡片\nab\n{} 错\n", "换位".repeat(40)),
        format!("卡片\nab\n{} 对\n", "换位".repeat(40)),
    );
    for width in [40, 60, 100] {
        let outcome = project.run_with("-v", |command| command.env("COLUMNS", width.to_string())).says("对").says("错");
        let lines = || outcome.stdout.lines().filter(|line| !line.contains(" judge "));
        assert!(lines().all(|line| line.width() <= width), "{outcome}");
        for marks in [&["│", "≠"][..], &["0/1"]] {
            let mut columns: Vec<_> = lines()
                .filter_map(|line| marks.iter().find_map(|mark| Some(line.split_once(mark)?.0.width())))
                .collect();
            columns.dedup();
            assert_eq!(columns.len(), 1, "{outcome}");
        }
    }
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let project = one_wrong();
    project.run("").never_says("\x1b");
    project.run("--color always").says("\x1b[4m\x1b[32m17\x1b[0m");
    project.run_with("", |command| command.env("CLICOLOR_FORCE", "1")).says("\x1b");
    project.run_with("", |command| command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")).never_says("\x1b");
}

#[test]
fn json_on_stdout_is_all_that_stdout_holds() {
    let outcome = one_wrong().judge("--json -").exits(1);
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((&report["ok"], &report["solutions"][1]["cases"][0]["mismatch"]["line"]), (&false.into(), &2.into()));
}

#[test]
fn a_reader_that_leaves_causes_no_panic_and_no_other_exit_code() {
    let project = one_wrong();
    for (args, code) in [(&["run"][..], 1), (&["list"], 0), (&["completions", "bash"], 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(project.finish(project.command(args).stdout(Stdio::from(writer))).exits(code).stderr, "");
    }
}

#[test]
fn fail_fast_skips_what_has_not_started() {
    let project = Fixture::new("");
    project.solution("a.sh", "cat").solution("b.sh", "cat").case("1", "1", "1").case("2", "2", "0").case("3", "3", "3");
    project.run("--fail-fast -j1").exits(1).gives("a.sh=WA b.sh=SKIP").gives_cases("a.sh", "1=AC 2=WA 3=SKIP");
}
