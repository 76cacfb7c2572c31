//! `judge bundle`.

use crate::support::{Fixture, c, shown};

/// The bundle, once it has been seen to print `answer` in a project that has nothing else.
fn bundled(project: &Fixture, name: &str, answer: &str) -> String {
    project.case("1", "", answer).run(&format!("p/{name}")).exits(0);
    let text = project.judge(&format!("bundle p/{name}")).exits(0).stdout;
    let alone = Fixture::new("").case("1", "", answer).solution(name, &text).run("");
    assert_eq!(alone.code, Some(0), "{alone}\n{text}");
    text
}

fn package(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}")
}

#[test]
fn local_headers_are_put_in_as_the_compiler_would_read_them() {
    let project = Fixture::new("[language.c]\ncompile = ['gcc', '-I', 'lib', '{source}', '-o', '{binary}']");
    project.file("lib/math/one.h", "\u{feff}#pragma once\r\n#include \"../guarded.h\"\r\nint one = 1;");
    project.file(
        "lib/guarded.h",
        "// 二\n#ifndef GUARDED\n#define GUARDED\n#include <math/one.h>\nint two = 2;\n#endif\n",
    );
    project.file("lib/late.h", "#pragma once\nint three = 3;\n").solution("_each.h", "total += STEP;\n");
    let source = "#include <stdio.h>\n#ifdef LOCAL\n#include \"debug.h\"\n#include <late.h>\n#endif\n\
                  #include <math/one.h>\n#include \"guarded.h\"\n/*\n#include <late.h>\n*/\n#include <late.h>\n\
                  int main() { int total = one + two + three;\n#define STEP 10\n#include \"_each.h\"\n#include \"_each.h\"\n\
                  #if __has_include(\"_each.h\")\nprintf(\"%d\", total);\n#endif\n}";
    let text = bundled(project.solution("a.c", source), "a.c", "26");
    assert_eq!((text.matches("int two").count(), text.matches("#include <stdio.h>").count()), (1, 1), "{text}");
}

#[test]
fn rust_modules_are_put_in_without_tests_or_what_is_unused() {
    let project = Fixture::new("");
    project.file("solutions/_lib/mod.rs", "pub mod sum;\npub mod spare;\nmod extra;\npub struct Number(pub i32);");
    project.file("solutions/_lib/sum.rs", "mod deep;\npub fn of() -> i32 { deep::N + crate::lib::Number(1).twice() }\n#[cfg(test)]\nmod tests { fn check() {} }");
    project
        .file("solutions/_lib/sum/deep.rs", "pub const N: i32 = include!(\"value.txt\");")
        .file("solutions/_lib/sum/value.txt", "40 // 四十");
    project.file("solutions/_lib/extra.rs", "impl super::Number { pub fn twice(&self) -> i32 { 2 * self.0 } }");
    project.file("solutions/_lib/spare.rs", "pub fn never_called() {}");
    project.solution("a.rs", "#[path = \"../_lib/mod.rs\"]\nmod lib;\nfn main() { print!(\"{}\", lib::sum::of()) }");
    let text = bundled(&project, "a.rs", "42");
    assert!(!text.contains("never_called") && !text.contains("fn check"), "{text}");
}

#[test]
fn path_crates_keep_their_paths_macros_and_features() {
    let project = Fixture::new("");
    project.file("base/Cargo.toml", package("base-kit", "[features]\nbig = []"));
    project.file(
        "base/src/lib.rs",
        "#![deny(missing_docs)]\n//! Docs.\n/// N.\npub const N: i32 = if cfg!(feature = \"big\") { 10 } else { 1 };",
    );
    project.file(
        "tools/Cargo.toml",
        package("tools", "[dependencies]\nbase-kit = { path = '../base', features = ['big'] }"),
    );
    let files = [
        (
            "lib",
            "mod say; mod ext; pub mod graph; pub mod string; pub use graph::Graph; pub use string::Trie;\npub mod prelude { pub use crate::ext::*; }",
        ),
        (
            "say",
            "#[macro_export]\nmacro_rules! say { ($n:expr) => { $crate::put!($crate::graph::more($n)) } }\n#[macro_export]\nmacro_rules! put { ($n:expr) => { print!(\"{}\", $n) } }",
        ),
        (
            "ext",
            "pub trait Double { fn double(self) -> i32; }\nimpl Double for i32 { fn double(self) -> i32 { 2 * self } }",
        ),
        (
            "graph",
            "pub struct Graph;\npub fn more(n: i32) -> i32 { n + (0..::base_kit::N).count() as i32 }\n#[test]\nfn check() {}",
        ),
        ("string", "pub struct Trie;"),
    ];
    files.iter().for_each(|(name, text)| _ = project.file(format!("tools/src/{name}.rs"), text));
    project.file("solutions/Cargo.toml", "[dependencies]\nmine = { package = 'tools', path = '../tools' }");
    let source = "use mine::{prelude::*, say, Graph};\nmod inner { pub fn f() { mine::put!(std::string::String::from(\"crate::\")) } }\n\
                  fn main() { let _ = Graph; say!(3.double()); inner::f() }";
    let text = bundled(project.solution("a.rs", source), "a.rs", "16crate::");
    assert!(["Trie", "fn check", "Docs"].iter().all(|unwanted| !text.contains(unwanted)), "{text}");
    bundled(project.solution("b.rs", "#[macro_use]\nextern crate mine;\nfn main() { say!(1) }"), "b.rs", "11");
}

#[test]
fn a_crate_that_is_not_from_a_path_stays_with_a_note() {
    let project = Fixture::new("");
    project.file("../far/Cargo.toml", package("far", "")).file("../far/src/lib.rs", "pub const N: i32 = 1;");
    let commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
    assert!(project.program("sh").args(["-c", commit]).current_dir(project.outside("far")).status().unwrap().success());
    project.file(
        "solutions/Cargo.toml",
        format!("[dependencies]\nfar = {{ git = 'file://{}' }}", project.outside("far").display()),
    );
    project.solution("a.rs", "fn main() { print!(\"{}\", far::N) }\n");
    let outcome = project.finish(project.command(&["bundle", "p"]).env("CARGO_HOME", project.outside("cargo")));
    assert_eq!(outcome.exits(0).says("the site must have them: far").stdout, project.read("solutions/p/a.rs"));
}

#[test]
fn what_does_not_compile_alone_is_not_printed() {
    let project = Fixture::new("");
    project.solution("_h.h", "int n;").solution("a.c", "%:include \"_h.h\"\nint main() { return n; }");
    project.solution("b.c", "#include \"_h.h\"\nint main() { return m; }").solution("c.sh", "");
    assert_eq!(project.judge("bundle p/a").exits(1).says("bundle.c:1").stdout, "");
    assert_eq!(project.judge("bundle p/b").exits(1).says("solutions/p/b.c:2").stdout, "");
    project.judge("bundle p/c").exits(2).says("only C, C++, Rust and Python can be bundled");
}

#[test]
fn a_module_may_have_a_crates_name_and_a_macro_may_make_methods() {
    let project = Fixture::new("");
    project.file("kit/Cargo.toml", package("kit", ""));
    project.file("kit/src/lib.rs", "mod methods;\npub struct Number(pub i32);");
    project.file(
        "kit/src/methods.rs",
        "macro_rules! twice { ($t:ty) => { impl $t { pub fn twice(&self) -> i32 { 2 * self.0 } } } }\ntwice!(crate::Number);",
    );
    project.file("solutions/Cargo.toml", package("solutions", "[dependencies]\nkit = { path = '../kit' }"));
    let own = "mod own { mod kit { pub const N: i32 = 20; } pub fn n() -> i32 { kit::N + 1 } }";
    project.solution("a.rs", format!("{own}\nfn main() {{ print!(\"{{}}\", kit::Number(own::n()).twice()) }}"));
    bundled(&project, "a.rs", "42");
}

fn compiled_with(flags: &str) -> Fixture {
    Fixture::new(&format!("[language.c]\ncompile = ['gcc', '{{source}}', {flags} '-o', '{{binary}}']"))
}

#[test]
fn a_header_is_put_in_by_whatever_route_the_compiler_found_it() {
    for (flags, variable, include) in [
        ("", "CPATH", "#include <five.h>"),
        ("", "C_INCLUDE_PATH", "#include \"five.h\""),
        ("'-iquote', 'lib',", "", "#include \"five.h\""),
        ("'-isystem{root}/lib',", "", "#include <five.h>"),
        ("'--include-directory=lib',", "", "#include <five.h>"),
        ("'-Wp,-Ilib',", "", "#include <five.h>"),
        ("'@flags.txt',", "", "#include <five.h>"),
        ("'-include', 'lib/five.h', '-include', 'limits.h',", "", "int most = INT_MAX;"),
        ("'-Ilib',", "", "/* Two\nlines. */\n#define NAME(stem) <stem.h>\n#include \\\n NAME(five)"),
        (
            "'-Ilib',",
            "",
            "#ifndef AGAIN\n#define AGAIN\n#include __FILE__\n#define main other\n#endif\n#include <five.h>",
        ),
    ] {
        let project = compiled_with(flags);
        project.file("lib/five.h", "#pragma once\nint five = 5;\n").file("flags.txt", "-O1 -I lib").case("1", "", "5");
        project.solution("a.c", format!("{include}\n#include <stdio.h>\nint main() {{ printf(\"%d\", five); }}\n"));
        let mut command = project.command(&["bundle", "p"]);
        command.envs((!variable.is_empty()).then(|| (variable, project.path("lib"))));
        let text = project.finish(&mut command).exits(0).stdout;
        let alone = Fixture::new("").case("1", "", "5").solution("a.c", &text).run("");
        assert_eq!(alone.code, Some(0), "{flags}{variable}: {alone}\n{text}");
    }
}

#[test]
fn a_bundle_may_not_rely_on_the_users_files_or_variables() {
    let project = compiled_with("'lib/five.c',");
    project.file("lib/five.c", "int five = 5;").case("1", "", "5");
    project.solution("a.c", c("extern int five; printf(\"%d\", five);"));
    assert_eq!(project.judge("bundle p/a").exits(1).says("undefined").stdout, "");

    let whole_path = format!("concat!({:?}, \"/five.c\")", shown(project.path("lib")));
    project.solution("b.rs", format!("fn main() {{ print!(\"{{}}\", &include_str!({whole_path})[11..12]) }}"));
    assert_eq!(project.judge("bundle p/b").exits(1).says("it still reads").says("five.c").stdout, "");

    project.solution("c.rs", "fn main() { print!(env!(\"FIVE\")) }");
    project.finish(project.command(&["bundle", "p/c"]).env("FIVE", "5")).exits(1).says("FIVE");
}

#[test]
fn a_bundle_must_print_what_the_solution_prints() {
    let project = Fixture::new("");
    project.solution("_two.h", "int one;\nint two;\n").case("1", "", "2");
    project.solution(
        "a.c",
        "#include \"_two.h\"\nint printf(const char *, ...); int main() { printf(\"%d\", __LINE__); }",
    );
    assert_eq!(project.judge("bundle p/a").exits(1).says("on cases/p/1.in, the bundle does not print").stdout, "");
    project.solution("b.c", c("return 1;")).judge("bundle p/b").exits(1).says("the solution finishes no case");
    project.solution("c.c", c("puts(\"wrong\");")).judge("bundle p/c").exits(0);
}

#[test]
fn the_hints_about_macros_can_be_followed() {
    let project = compiled_with("'-DFIVE=5',");
    project.solution("a.c", c("printf(\"%d\", FIVE);")).case("1", "", "5");
    project.judge("bundle p/a").exits(1).says("give --define FIVE=5");
    project.judge("bundle p/a --define FIVE=5").exits(0);

    project.solution("b.c", "#ifndef ONLINE_JUDGE\n#include \"absent.h\"\n#endif\nint main() {}");
    project.judge("bundle p/b").exits(1).says("give --define ONLINE_JUDGE");
    project.judge("bundle p/b --define ONLINE_JUDGE").exits(0);
}
