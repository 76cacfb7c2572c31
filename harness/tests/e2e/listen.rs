//! `judge listen`, with this test in the part of the browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::{Background, Fixture, eventually};

const JSON: &str = "Host: localhost\r\nContent-Type: application/json\r\n";

struct Listener {
    judge: Background,
    address: String,
}

impl Listener {
    fn start(project: &Fixture, args: &[&str]) -> Self {
        let judge = project.start(project.command(&[&["listen", "--port", "0"], args].concat()));
        eventually("listening", || judge.log().contains("Ctrl-C"));
        let address = judge.log().strip_prefix("listening on ").unwrap().split(';').next().unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        Self { judge, address }
    }

    /// The status of the reply.
    fn send(&self, request: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert!(!reply.to_lowercase().contains("access-control"), "{reply}");
        reply.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, headers: &str, body: &str) -> u16 {
        self.send(&format!("POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()))
    }

    fn click(&self, problem: &Value) {
        let status = self.post(&format!("{JSON}Origin: chrome-extension://abc\r\n"), &problem.to_string());
        assert_eq!(status, 200, "{}", self.judge.log());
    }
}

fn problem(name: &str, page: u32) -> Value {
    json!({
        "name": name, "group": "A contest", "url": format!("https://example.com/{page}"), "interactive": false,
        "memoryLimit": 512, "timeLimit": 1500, "testType": "single",
        "tests": [{ "input": "1\n", "output": "1\n" }, { "input": "2 3\n", "output": "2 3\n" }],
    })
}

#[test]
fn a_click_makes_a_puzzle_and_keeps_the_comments() {
    let project = Fixture::new("# Mine.\n[defaults]\ntime_limit   = 3 # generous\n");
    project.file("templates/solution.sh", "cat\n");
    let before = project.read("judge.toml");
    let mut listener = Listener::start(&project, &[]);
    listener.click(&problem("A. Echo Chamber", 1));
    assert!(listener.judge.log().contains("2 samples; solve it in solutions/a-echo-chamber/main.sh"));
    listener.judge.interrupt();

    let table = "\n[puzzle.a-echo-chamber]\n# https://example.com/1\ntitle = \"A. Echo Chamber\"\n\
                 time_limit = \"1500ms\"\nmemory_limit = \"512MiB\"\ndefine = [\"ONLINE_JUDGE\"]\n";
    assert_eq!(project.read("judge.toml"), before + table);
    project.run("").exits(0).gives_cases("main.sh", "sample-1=AC sample-2=AC").says("1.5 s · 512 MiB");
}

#[test]
fn no_click_replaces_a_file() {
    let project = Fixture::new("");
    let listener = Listener::start(&project, &["--language", "py"]);
    listener.click(&problem("A", 1));
    project.file("solutions/a/main.py", "work").file("cases/a/sample-1.out", "mended");
    let config = project.read("judge.toml");
    listener.click(&problem("A", 1));
    assert_eq!(project.read("judge.toml"), config);
    listener.click(&problem("A", 2));
    assert_eq!(project.files("solutions"), ["a-2/main.py", "a/main.py"]);
    assert_eq!([project.read("solutions/a/main.py"), project.read("cases/a/sample-1.out")], ["work", "mended"]);

    Listener::start(&project, &["--language", "py", "--overwrite"]).click(&problem("A", 1));
    assert_eq!([project.read("solutions/a/main.py"), project.read("cases/a/sample-1.out")], ["work", "1\n"]);
}

#[test]
fn a_kept_input_never_gets_the_answer_of_a_sample() {
    let project = Fixture::new("");
    let listener = Listener::start(&project, &["--language", "py"]);
    listener.click(&problem("A", 1));
    project.file("cases/a/sample-1.in", "mine");
    std::fs::remove_file(project.path("cases/a/sample-1.out")).unwrap();
    listener.click(&problem("A", 1));
    assert_eq!(project.files("cases/a"), ["sample-1.in", "sample-2.in", "sample-2.out"]);
    let log = listener.judge.log();
    assert!(log.contains("kept cases/a/sample-1.in, ") && log.contains("--overwrite would replace them"), "{log}");
}

#[test]
fn no_name_leaves_the_project_or_breaks_the_configuration() {
    let project = Fixture::new("");
    let listener = Listener::start(&project, &[]);
    for name in ["../../up", "/root\\path", "..", "卡片 换位", "x\"]\n[defaults]\u{1b}\0", &"w".repeat(999)] {
        listener.click(&problem(name, 1));
    }
    let long = "w".repeat(50);
    let expected = ["problem", "root-path", "up", &long, "x-defaults", "卡片-换位"];
    assert_eq!(project.files("solutions"), expected.map(|name| format!("{name}/main.rs")));
    project.judge("list").exits(0).never_says("warning");
}

#[test]
fn an_interactive_problem_gets_no_samples_and_a_zero_is_no_limit() {
    let project = Fixture::new("");
    let mut guess = problem("Guess", 1);
    (guess["interactive"], guess["timeLimit"], guess["memoryLimit"]) = (json!(true), json!(0), json!(null));
    Listener::start(&project, &[]).click(&guess);
    assert_eq!(project.files(""), ["judge.toml", "solutions/guess/main.rs"]);
    assert!(project.read("judge.toml").ends_with("title = \"Guess\"\ndefine = [\"ONLINE_JUDGE\"]\n"));
}

#[test]
fn web_pages_and_bad_requests_are_refused() {
    let project = Fixture::new("");
    let listener = Listener::start(&project, &[]);
    let body = problem("A", 1).to_string();
    for origin in ["https://example.com", "http://localhost:8000", "null"] {
        assert_eq!(listener.post(&format!("{JSON}Origin: {origin}\r\n"), &body), 403);
    }
    assert_eq!(listener.post("Host: example.com\r\nContent-Type: application/json\r\n", &body), 403);
    assert_eq!(listener.post("Host: localhost\r\nContent-Type: text/plain\r\n", &body), 415);
    assert_eq!(listener.send("OPTIONS / HTTP/1.1\r\nHost: localhost\r\n\r\n"), 405);
    assert_eq!(listener.send(&format!("POST / HTTP/1.1\r\n{JSON}Content-Length: 16777217\r\n\r\n")), 413);
    assert_eq!(listener.send(&format!("POST / HTTP/1.1\r\n{JSON}\r\n")), 411);
    assert_eq!(listener.post(JSON, "{\"name\": 1}"), 400);
    assert_eq!(listener.send("\0\0\0"), 400);
    assert_eq!(project.files(""), ["judge.toml"]);
    listener.click(&problem("A", 1));

    let port = listener.address.rsplit(':').next().unwrap();
    project.judge(&format!("listen --port {port}")).exits(2).says("choose another with --port");
}

#[test]
fn named_files_and_the_online_judge_are_set_for_the_new_puzzle() {
    let project = Fixture::new("[defaults]\ndefine = ['MINE']");
    let mut named = problem("Fence", 1);
    named["input"] = json!({ "type": "file", "fileName": "fence.in" });
    named["output"] = json!({ "type": "file", "fileName": "fence.out" });
    named["tests"] = json!([{ "input": "1\n", "output": "1\n" }]);
    let listener = Listener::start(&project, &["--language", "sh"]);
    listener.click(&named);
    project.file("solutions/fence/main.sh", "[ $ONLINE_JUDGE$MINE = 11 ] && cp fence.in fence.out").run("").exits(0);
    named["output"]["fileName"] = "../x".into();
    assert_eq!(listener.post(JSON, &named.to_string()), 400);
}

#[test]
fn problems_can_be_filed_under_their_contest() {
    let mut problem = problem("A. Sum", 1);
    problem["group"] = "Site - Round 9 (Div. 2)".into();
    let project = Fixture::new("");
    let listener = Listener::start(&project, &["--by-contest"]);
    listener.click(&problem);
    listener.click(&problem);
    assert_eq!(project.files("solutions"), ["round-9-div-2/a-sum/main.rs"]);
    project.judge("list").says("round-9-div-2/a-sum  ").says("1.5 s").never_says("warning");

    let project = Fixture::new("[[layout]]\nsolutions = '{contest}/{puzzle}.py'\ncases = '{contest}/tests/{puzzle}'");
    Listener::start(&project, &[]).click(&problem);
    assert_eq!(project.files("round-9-div-2")[..2], ["a-sum.py", "tests/a-sum/sample-1.in"]);
}

#[test]
fn a_hacker_cup_solution_uses_the_streams() {
    let project = Fixture::new("");
    let mut problem = problem("A", 1);
    problem["input"] = json!({ "type": "regex", "pattern": "sum_.*input[.]txt" });
    problem["output"] = json!({ "type": "file", "fileName": "sum_output.txt" });
    Listener::start(&project, &["--language", "sh"]).click(&problem);
    project.file("solutions/a/main.sh", "cat").run("").exits(0);
}

#[test]
fn headers_are_limited_only_by_their_size() {
    let project = Fixture::new("");
    let (listener, body) = (Listener::start(&project, &[]), problem("A", 1).to_string());
    assert_eq!(listener.post(&format!("{JSON}{}", "X: y\r\n".repeat(200)), &body), 200);
    assert_eq!(listener.post(&format!("{JSON}X: {}\r\n", "y".repeat(17_000)), &body), 431);
}
