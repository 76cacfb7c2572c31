//! TODO

pub mod add;
pub mod bench;
pub mod bless;
pub mod bundle;
pub mod exec;
pub mod init;
pub mod list;
pub mod listen;
pub mod merge;
pub mod mutate;
pub mod new;
pub mod run;
pub mod stress;
pub mod test;
pub mod verify;
pub mod watch;
