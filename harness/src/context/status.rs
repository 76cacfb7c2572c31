//! How a command ended, which decides the exit code.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsExpected,
    Unexpected,
    CouldNotJudge,
    /// The exit code for a signal, or the exit code of the program that `exec` ran.
    Code(u8),
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::AsExpected => 0,
            Self::Unexpected => 1,
            Self::CouldNotJudge => 2,
            Self::Code(code) => code,
        }
    }
}
