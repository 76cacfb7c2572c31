//! Facts about this computer.

use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, ptr};

use windows_sys::Win32::System::Console::{
    CONSOLE_SCREEN_BUFFER_INFO, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, GetConsoleScreenBufferInfo,
    SetConsoleMode,
};
use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};

use super::files::real_path;
use super::handle::{checked, wide};

/// Empty, because Windows has no sandbox.
pub const SYSTEM_FILES: &[&str] = &[];

fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())
}

/// Where the system keeps its programs, headers and libraries. A C compiler keeps its own wherever it was unpacked.
pub fn installed() -> impl Iterator<Item = &'static Path> {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let of_system = ["SystemRoot", "ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(folder_in);
        let of_user = folder_in("LOCALAPPDATA").map(|folder| folder.join("Programs"));
        let has_compiler = |bin: &PathBuf| {
            bin.ends_with("bin") && ["gcc.exe", "clang.exe"].iter().any(|name| bin.join(name).is_file())
        };
        let searched = env::var_os("PATH").unwrap_or_default();
        let toolchains =
            env::split_paths(&searched).filter(has_compiler).filter_map(|bin| Some(bin.parent()?.to_owned()));
        let is_apart =
            |folder: &PathBuf| home().is_none_or(|home| !home.starts_with(folder)) && folder.parent().is_some();
        // A compiler reports its headers under the path that it was started by, which may go through a link.
        let both_names = |folder: PathBuf| [real_path(&folder).ok(), Some(folder)];
        of_system.chain(of_user).chain(toolchains.filter(is_apart)).flat_map(both_names).flatten().collect()
    });
    FOLDERS.iter().map(PathBuf::as_path)
}

pub fn home() -> Option<PathBuf> {
    env::home_dir()
}

/// Where this user's programs keep their caches.
pub fn user_cache() -> Option<PathBuf> {
    folder_in("LOCALAPPDATA").or_else(|| Some(home()?.join(r"AppData\Local")))
}

/// Programs get no resource limits from whoever started the judge.
pub fn inherited_limits() -> impl std::hash::Hash {}

/// Only tracing needs this, and Windows has no tracing.
pub fn is_kernel_state(_: &Path) -> bool {
    false
}

pub fn cpu_model() -> Option<String> {
    let (key, value) = (wide(r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"), wide("ProcessorNameString"));
    let mut name = [0u16; 256];
    let (mut room, place) = (size_of_val(&name) as u32, name.as_mut_ptr().cast());
    // SAFETY: the call writes at most `room` bytes.
    let error = unsafe {
        RegGetValueW(HKEY_LOCAL_MACHINE, key.as_ptr(), value.as_ptr(), RRF_RT_REG_SZ, ptr::null_mut(), place, &mut room)
    };
    let name = name.split(|&unit| unit == 0).next()?;
    (error == 0).then(|| String::from_utf16_lossy(name).trim().to_owned())
}

/// The columns and rows of stdout.
pub fn terminal_size() -> Option<(usize, usize)> {
    let mut screen = CONSOLE_SCREEN_BUFFER_INFO::default();
    // SAFETY: the record outlives the call, which itself rejects a handle that is not a console's.
    checked(unsafe { GetConsoleScreenBufferInfo(io::stdout().as_raw_handle(), &mut screen) }).ok()?;
    let window = screen.srWindow;
    Some(((window.Right - window.Left + 1).try_into().ok()?, (window.Bottom - window.Top + 1).try_into().ok()?))
}

/// Turns on escape sequences, which a console otherwise shows as text. An old console does not support them.
pub fn terminal_takes_colour() -> bool {
    static TAKES_COLOUR: LazyLock<bool> = LazyLock::new(|| take_colour(io::stdout()) & take_colour(io::stderr()));
    *TAKES_COLOUR
}

fn take_colour(stream: impl AsRawHandle + IsTerminal) -> bool {
    let (handle, mut mode) = (stream.as_raw_handle(), 0);
    // SAFETY: the mode outlives the calls. A terminal that is no console, such as Git Bash's, needs no asking.
    !stream.is_terminal()
        || unsafe {
            GetConsoleMode(handle, &mut mode) == 0
                || SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0
        }
}
