//! Facts about this computer.

use std::path::{Path, PathBuf};
use std::{env, io};

use rustix::process::{Resource, getrlimit};

const INSTALLED: &[&str] = &["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/opt", "/nix/store"];
const INSTALLED_ON_MACOS: &[&str] = &["/Applications", "/Library", "/System"];

/// What any program may need to read in order to start.
#[rustfmt::skip]
pub const SYSTEM_FILES: &[&str] = &[
    "/usr", "/bin", "/lib", "/lib64", "/nix/store",
    "/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime", "/etc/ssl/openssl.cnf",
    "/dev/zero", "/dev/random", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu",
];

/// Where the system keeps its programs, headers and libraries.
pub fn installed() -> impl Iterator<Item = &'static Path> {
    INSTALLED.iter().chain(if cfg!(target_os = "macos") { INSTALLED_ON_MACOS } else { &[] }).map(Path::new)
}

/// The user's home folder: `$HOME`, or else the one in the user's account.
pub fn home() -> Option<PathBuf> {
    // For a user who is not in /etc/passwd, glibc would load the system's plug-ins, which crash a static program.
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    {
        use std::ffi::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
        }
        static ONLY_FILES: std::sync::Once = std::sync::Once::new();
        // SAFETY: both texts end in a zero byte, and every lookup of a user waits for this call.
        ONLY_FILES.call_once(|| _ = unsafe { __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr()) });
    }
    env::home_dir()
}

/// Where this user's programs keep their caches.
pub fn user_cache() -> Option<PathBuf> {
    Some(home()?.join(if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" }))
}

/// The resource limits that programs get from whoever started the judge.
pub fn inherited_limits() -> impl std::hash::Hash {
    let kept = [Resource::Nofile, Resource::As, Resource::Data, Resource::Cpu, Resource::Fsize];
    (kept.map(getrlimit).map(|limit| (limit.current, limit.maximum)), getrlimit(Resource::Stack).maximum)
}

/// Whether the path leads to a device or to the state of the kernel, rather than to a file.
pub fn is_kernel_state(path: &Path) -> bool {
    ["/proc", "/sys", "/dev"].iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm")
}

#[cfg(not(target_os = "macos"))]
pub fn cpu_model() -> Option<String> {
    use io::BufRead;
    let mut lines = io::BufReader::new(std::fs::File::open("/proc/cpuinfo").ok()?).lines().map_while(Result::ok);
    lines.find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned()))
}

/// The columns and rows of stdout.
pub fn terminal_size() -> Option<(usize, usize)> {
    let size = rustix::termios::tcgetwinsize(io::stdout()).ok().filter(|size| size.ws_col > 0)?;
    Some((size.ws_col.into(), size.ws_row.into()))
}

pub fn terminal_takes_colour() -> bool {
    true
}
