//! This computer, as a report describes it.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

#[cfg(target_os = "macos")]
use super::macos::cpu_model;
#[cfg(not(target_os = "macos"))]
use super::system::machine::cpu_model;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Hash)]
pub struct Machine {
    pub os: String,
    pub arch: String,
    pub cpu: String,
    pub cores: usize,
}

pub fn machine() -> Machine {
    Machine {
        os: std::env::consts::OS.to_owned(),
        arch: std::env::consts::ARCH.to_owned(),
        cpu: cpu_model().unwrap_or_else(|| "unknown".to_owned()),
        cores: cores(),
    }
}

pub fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}
