//! Polygon packages that lack their generated tests, and the types of Polygon's programs.

use crate::support::{Fixture, has};

/// The task is to double a number. `solutions` are pairs of a tag and a file, with its type.
fn package(solutions: &[(&str, &str, &str)]) -> Option<Fixture> {
    has(&["python3"]).then(|| {
        let source = |path: &str| format!("<source path='{path}' type='python.3'/>");
        let listed = String::from_iter(solutions.iter().map(|(tag, path, kind)| {
            format!("<solution tag='{tag}'><source path='{path}' type='{kind}'/></solution>")
        }));
        let manifest = format!(
            "<problem><judging input-file='' output-file=''><testset name='tests'><time-limit>4000</time-limit>
             <memory-limit>268435456</memory-limit><test-count>3</test-count>
             <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
             <tests><test method='manual'/><test method='generated' cmd='gen 5'/><test method='generated' cmd='gen 20'/></tests>
             </testset></judging><files><executables><executable>{}</executable></executables></files>
             <assets><checker type='testlib'>{}</checker><validators><validator>{}</validator></validators>
             <solutions><solution tag='main'>{}</solution>{listed}</solutions></assets></problem>",
            source("files/gen.py"),
            source("files/check.py"),
            source("files/valid.py"),
            source("main.py")
        );
        let package = Fixture::empty();
        package.file("problem.xml", manifest).file("tests/01", "1\n").file("main.py", "print(2 * int(input()))");
        package.file("files/gen.py", "import sys; print(sys.argv[1])").file("files/valid.py", "assert int(input()) < 99");
        package.file("files/check.py", "import sys; exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())");
        package
    })
}

#[test]
fn missing_tests_are_generated_validated_and_answered() {
    let Some(package) = package(&[("wrong-answer", "small.py", "python.3")]) else { return };
    let before = package.file("small.py", "print(2 * int(input()) % 20)").files("");
    package.run("").exits(0).gives_cases("small.py", "01=AC 02=AC 03=WA");
    package.run("verify").exits(0).says("03 alone");
    assert_eq!(package.files(""), before);
    package
        .file("files/valid.py", "assert int(input()) < 9")
        .run("main")
        .exits(2)
        .gives_cases("main.py", "01=AC 02=AC 03=JE");
}

#[test]
fn a_type_chooses_the_standard_and_defines_online_judge() {
    let solutions = [("accepted", "old.cpp", "cpp.g++11"), ("failed", "crash.py", "python.3")];
    let Some(package) = package(&solutions).filter(|_| has(&["c++"])) else { return };
    let old = "#include <cstdio>\n#if defined ONLINE_JUDGE && __cplusplus == 201103\n\
               int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n#endif";
    package
        .file("old.cpp", old)
        .file("crash.py", "exit(1)")
        .run("")
        .exits(0)
        .gives("main.py=AC old.cpp=AC crash.py=RE");
}

#[test]
fn a_further_testset_is_judged_too_and_an_unlisted_test_is_an_error() {
    let Some(package) = package(&[]) else { return };
    let manifest = package.read("problem.xml");
    let with_pretests = |time: u32| {
        let testset = format!(
            "<testset name='pre'><time-limit>{time}</time-limit><memory-limit>268435456</memory-limit>
             <test-count>1</test-count><input-path-pattern>pre/%d</input-path-pattern>
             <answer-path-pattern>pre/%d.a</answer-path-pattern></testset></judging>"
        );
        package.file("problem.xml", manifest.replace("</judging>", &testset)).run("")
    };
    package.file("pre/1", "1\n").file("pre/1.a", "3\n");
    with_pretests(4000).exits(1).gives_cases("main.py", "01=AC 02=AC 03=AC pre/1=WA");
    with_pretests(1000).exits(2).says("the testset `pre` has limits or tags of its own");
    package
        .file("problem.xml", &manifest)
        .file("tests/04", "1\n")
        .run("")
        .exits(2)
        .says("tests/04: it holds test data");
}
