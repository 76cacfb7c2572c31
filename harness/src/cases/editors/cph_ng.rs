//! CPH-NG, an extension for VS Code. Its file is gzipped JSON, whose keys have had several names.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::Value;

use super::{CPH_NG_FOLDER, Problem, SIZE_LIMIT, parse, test};
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::text::{escape, show_size};

pub fn read(path: &Path) -> Result<Problem> {
    let (mut text, (packed, _)) = (String::new(), files::open_regular(path)?);
    GzDecoder::new(packed).take(SIZE_LIMIT + 1).read_to_string(&mut text).file("unpack", path)?;
    if text.len() as u64 > SIZE_LIMIT {
        return Err(Error::invalid(path, format!("it unpacks to more than the limit of {}", show_size(SIZE_LIMIT))));
    }
    let file: Value = parse(&text, path, "CPH-NG")?;
    let tests = match (any_of(&file, &["testcases", "tcs", "testCases"]), any_of(&file, &["testcaseOrder", "tcOrder"]))
    {
        (Value::Array(tests), _) => Vec::from_iter(tests),
        (Value::Object(tests), Value::Array(order)) => order.iter().filter_map(|id| tests.get(id.as_str()?)).collect(),
        _ => return Err(Error::invalid(path, "it is not a file of CPH-NG: it has no list of tests")),
    };
    let source = file["src"]["path"].as_str().or(file["srcPath"].as_str()).unwrap_or_default();
    let text_of = |test: &Value, keys: &[&str], is_file: &str| {
        let text = any_of(test, keys);
        let is_file = text["useFile"] == true || text["path"].is_string() || test[is_file] == true;
        let written = text.as_str().or(any_of(text, &["path", "data"]).as_str()).unwrap_or_default();
        if is_file { read_linked(written, source, path) } else { Ok(written.to_owned()) }
    };
    let case =
        |one| Ok(test(text_of(one, &["stdin", "input"], "inputFile")?, text_of(one, &["answer"], "answerFile")?));
    Ok(Problem {
        title: None,
        tests: tests.into_iter().filter(|test| test["isDisabled"] != true).map(case).collect::<Result<_>>()?,
        time_ms: file["overrides"]["timeLimitMs"].as_f64().or(file["timeLimit"].as_f64()),
        memory_mib: file["overrides"]["memoryLimitMb"].as_f64().or(file["memoryLimit"].as_f64()),
        needs_checker: !file["checker"].is_null() || file["isSpecialJudge"] == true,
        needs_interactor: !file["interactor"].is_null(),
    })
}

fn any_of<'a>(map: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().find_map(|key| map.get(key)).unwrap_or(&Value::Null)
}

/// A long text is in a file of its own. `written` and `source` are paths on the author's machine, so the file is
/// looked for at the same place relative to the source. It must be in the workspace, since a report shows its text.
fn read_linked(written: &str, source: &str, path: &Path) -> Result<String> {
    let [names, mut source] = [written, source].map(|path| Vec::from_iter(path.split(['/', '\\'])));
    source.pop();
    let shared = names.iter().zip(&source).take_while(|(one, other)| one == other).count();
    let hidden = path.ancestors().find(|folder| folder.ends_with(CPH_NG_FOLDER)).unwrap_or(path);
    let workspace = hidden.parent().unwrap_or(hidden);
    let folder = workspace.join(files::below(path, hidden)).with_file_name("");
    let way = std::iter::repeat_n("..", source.len() - shared).chain(names[shared..].iter().copied());
    let linked = files::normalized(&folder.join(PathBuf::from_iter(way)));
    if !linked.starts_with(workspace) || !linked.is_file() {
        let cause = format!("one of its tests is in {}, which is not in this folder", escape::line(written));
        return Err(Error::invalid(path, cause));
    }
    files::read_string(&linked, SIZE_LIMIT)
}
