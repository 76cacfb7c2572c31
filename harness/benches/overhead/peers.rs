//! online-judge-tools and BAPCtools, set to the same work.

use std::fs;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::race::Entrant;
use crate::workload::Workload;

/// Those that are installed, warmed up.
pub fn all(work: &Workload) -> Vec<Entrant> {
    let peers = [online_judge_tools(work), bapctools(work)];
    peers.into_iter().filter_map(|peer| Entrant { is_slow: true, ..peer }.if_it_works()).collect()
}

fn online_judge_tools(work: &Workload) -> Entrant {
    // A fresh answer in its cache keeps it from asking the network for updates.
    let fresh = serde_json::json!({ "time": SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs(), "version": "0.0.0" });
    work.write(
        "cache/online-judge-tools/pypi.json",
        &serde_json::json!({ "online-judge-tools": fresh, "online-judge-api-client": fresh }).to_string(),
    );
    work.entrant("online-judge-tools", "oj".into())
        .with_args(["test", "-j2", "-d", "cases/p", "-t", "10", "-c"])
        .with_args(work.programs().first())
}

/// It takes only a package, and builds the solution itself.
fn bapctools(work: &Workload) -> Entrant {
    // It remembers each package's id, and fails on seeing one twice.
    let id = xxhash_rust::xxh3::xxh3_64(work.path("").as_os_str().as_encoded_bytes()) >> 16;
    let limits = "limits:\n  time_limit: 10\n  output: 256\n";
    let manifest =
        format!("problem_format_version: 2025-09\nname: P\nuuid: 00000000-0000-4000-8000-{id:012x}\n{limits}");
    work.write("package/problem.yaml", &manifest);
    work.write("package/statement/problem.en.tex", "\\problemname{P}\n");
    work.write("package/submissions/accepted/a.c", &fs::read_to_string(work.path("solutions/p/a.c")).unwrap());
    fs::create_dir_all(work.path("package/data/secret")).unwrap();
    for case in 0..work.cases {
        for (ours, theirs) in [("in", "in"), ("out", "ans")] {
            fs::hard_link(
                work.path(&format!("cases/p/{case}.{ours}")),
                work.path(&format!("package/data/secret/{case}.{theirs}")),
            )
            .unwrap();
        }
    }
    let mut entrant = work.entrant("BAPCtools", "bt".into()).with_args([
        "run",
        "-j2",
        "--no-bar",
        "--no-generate",
        "--no-test-case-sanity-checks",
    ]);
    entrant.environment.push(("TMPDIR", work.path("cache")));
    Entrant { folder: work.path("package"), ..entrant }
}
