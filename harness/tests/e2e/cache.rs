//! The cache's size.

use crate::support::{Fixture, eventually};

/// Each build is 100 KiB, and each compile adds its solution's name to a log.
fn project(max_size: &str, script: &str) -> Fixture {
    let project = Fixture::empty();
    let build =
        format!("echo $0 >> {:?}; (cat $0; head -c 102400 /dev/zero | tr '\\0' '#') > $1", project.outside("log"));
    let language = format!(
        "[language.big]\nextensions = ['big']\ncompile = ['sh', '-c', {build:?}, '{{source}}', '{{binary}}']\nrun = ['sh', '{{binary}}']"
    );
    project
        .config(&format!("[cache]\nmax_size = '{max_size}'\n[defaults]\ntime_limit = 30\n{language}"))
        .case("1", "", "");
    ["a", "b", "c"].iter().for_each(|name| _ = project.solution(&format!("{name}.big"), format!("{script}\n")));
    project
}

fn size(project: &Fixture) -> u64 {
    project.files("../cache").iter().map(|name| project.outside("cache").join(name).metadata().unwrap().len()).sum()
}

fn built(project: &Fixture) -> String {
    project.read("../log").replace("solutions/p/", "").replace(".big\n", "")
}

#[test]
#[cfg(target_os = "linux")]
fn what_was_used_least_lately_goes_first() {
    let project = project("290k", "");
    for name in ["a", "b", "a", "c", "a", "c", "b"] {
        project.judge(&format!("p/{name}")).exits(0);
        assert!(size(&project) <= 290 << 10);
    }
    assert_eq!(built(&project), "abcb");
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_that_needs_more_than_the_limit_still_passes_and_a_lower_limit_takes_effect() {
    let project = project("1G", "");
    project.run("").exits(0);
    assert!(size(&project) > 300 << 10);
    project
        .file("judge.toml", project.read("judge.toml").replace("1G", "50k"))
        .run("")
        .gives("a.big=AC b.big=AC c.big=AC");
    assert!(size(&project) <= 50 << 10);
    project.file("judge.toml", "[cache]\nmax_size = 'much'").judge("").exits(2).says("`much` is not a size");
}

#[test]
#[cfg(unix)]
fn what_a_running_judge_needs_stays() {
    let project = project("1k", "");
    let [started, gate] = ["started", "gate"].map(|name| project.outside(name));
    let waiting = format!("touch {started:?}; for i in $(seq 400); do [ -e {gate:?} ] && break; sleep 0.05; done\n");
    project.solution("a.big", waiting).case("2", "", "");
    let mut first = project.start(project.command(&["p/a", "-j1"]));
    eventually("the first case", || started.exists());
    project.judge("p/b").exits(0);
    project.file("../gate", "");
    assert_eq!(first.wait(), Some(0), "{}", first.log());
}

#[test]
#[cfg(target_os = "linux")]
fn one_projects_size_drops_nothing_of_anothers() {
    let (large, small) = (project("1G", ""), project("1k", ""));
    large.run("-j1").exits(0);
    for _ in 0..2 {
        small.run_with("p/a", |command| command.env("JUDGE_CACHE_DIR", large.outside("cache"))).exits(0);
    }
    large.run("").exits(0);
    assert_eq!((built(&large).len(), built(&small).as_str()), (3, "aa"));
}

#[test]
#[cfg(target_os = "linux")]
fn what_nobody_has_used_for_a_month_is_dropped() {
    let project = project("1G", "");
    let old = project.file("../cache/judge-builds/old/program", "").outside("cache/judge-builds/old");
    let recent = project.file("../cache/judge-builds/recent/program", "").outside("cache/judge-builds/recent");
    std::fs::File::open(&old).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    project.run("p/a").exits(0);
    assert!(!old.exists() && recent.exists());
}

#[test]
#[cfg(unix)]
fn only_its_owner_can_read_it_even_if_it_was_open_before() {
    use std::os::unix::fs::PermissionsExt;
    let project = project("1G", "");
    let earlier = project.file("../cache/judge-archives/old/1.out", "").outside("cache/judge-archives");
    std::fs::set_permissions(earlier, PermissionsExt::from_mode(0o755)).unwrap();
    project.run("p/a").exits(0);
    for entry in project.outside("cache").read_dir().unwrap().map(Result::unwrap) {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
}
