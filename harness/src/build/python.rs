//! Python looks for modules beside a script first, so a solution named `heapq.py` would replace that
//! module in its neighbours. Where there is such a name, the script's folder is searched last instead.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::config::Language;
use crate::error::Result;
use crate::files::{self, Existing};
use crate::process::{Command, Host};

/// The standard library, and what judges commonly install.
const MODULES: &str = "abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 calendar cmath \
    cmd code codecs codeop collections colorsys compileall concurrent configparser contextlib contextvars copy \
    copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis doctest email encodings enum errno \
    faulthandler fcntl filecmp fileinput fnmatch fractions functools gc genericpath getopt getpass gettext glob \
    graphlib grp gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools json keyword linecache \
    locale logging lzma mailbox marshal math mimetypes mmap multiprocessing ntpath numbers opcode operator optparse \
    os pathlib pdb pickle pkgutil platform posixpath pprint profile pstats pty pwd pydoc queue random re reprlib \
    resource runpy sched secrets select selectors shelve shlex shutil signal site socket sqlite3 ssl stat statistics \
    string struct subprocess symtable sysconfig tarfile tempfile termios textwrap threading time timeit token \
    tokenize trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uuid warnings wave \
    weakref xml zipfile zlib zoneinfo \
    atcoder bitarray gmpy2 more_itertools mpmath networkx numba numpy pandas scipy sortedcontainers sympy";

/// Python imports `sitecustomize` before it puts the script's folder first. An entry with no importer is skipped.
const START_UP: &str = "import os, sys; folder = os.environ['JUDGE_SCRIPT_FOLDER']; \
    sys.path_importer_cache[folder] = None; sys.path.append(os.path.join(folder, ''))\n";

/// The folder that Python would search first for this script, if a file in it would hide a module.
pub fn folder_that_hides_a_module(script: &Path, language: &Language) -> Option<PathBuf> {
    if !language.extensions.iter().any(|ending| ending == "py") || !script.is_file() {
        return None;
    }
    let folder = files::real(script).ok()?.parent()?.to_owned();
    let hides = |path: &PathBuf| {
        files::ending(path) == "py" && MODULES.split(' ').any(|module| path.file_stem() == Some(module.as_ref()))
    };
    files::entries(&folder).ok()?.iter().any(hides).then_some(folder)
}

/// Makes the command search `folder` last.
pub fn search_last(folder: &Path, command: &mut Command, host: &Host) -> Result<()> {
    const PATH: &str = "PYTHONPATH=";
    let start_up = host.new_folder()?;
    files::write(&start_up.join("sitecustomize.py"), START_UP, Existing::Keep)?;
    let configured = command.environment.iter().position(|entry| entry.as_encoded_bytes().starts_with(PATH.as_bytes()));
    let mut path = configured.map(|at| command.environment.remove(at)).unwrap_or_else(|| {
        let inherited = std::env::var_os("PYTHONPATH").filter(|_| command.readable.is_none());
        OsString::from_iter([PATH.into(), inherited.unwrap_or_default()])
    });
    let separator = if cfg!(windows) { ";" } else { ":" };
    path.extend([if path == PATH { "" } else { separator }.as_ref(), start_up.as_os_str()]);
    command.environment.extend([path, OsString::from_iter(["JUDGE_SCRIPT_FOLDER=".as_ref(), folder.as_os_str()])]);
    command.readable.iter_mut().for_each(|readable| readable.push(start_up.clone()));
    Ok(())
}
