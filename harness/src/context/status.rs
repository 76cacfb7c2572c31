//! How a command ended, which decides the exit code.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsExpected,
    Unexpected,
    CouldNotJudge,
    /// A signal's, or that of the program under `exec`.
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
