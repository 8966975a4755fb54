//! The library's errors.

/// Why something failed. It prints as one sentence that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule is not valid, or its file was not found.
    #[error("{0}")]
    Rule(String),
    /// A file or some bytes are not a pattern that can be read.
    #[error("{0}")]
    Pattern(String),
    /// The system could not read or write a file.
    #[error("{1}")]
    Io(std::io::ErrorKind, String),
    /// An argument is out of range, or does not suit the world.
    #[error("{0}")]
    Invalid(String),
    /// A grid does not fit the GPU's memory.
    #[error("{0}")]
    TooLarge(String),
    /// There is no graphics adapter, or an engine could not go on. The world is as it was after its last whole step.
    #[error("{0}")]
    Engine(String),
}

pub(super) trait Classify<T> {
    /// Gives an error the variant that its cause has, or else the `usual` one.
    fn classify(self, usual: fn(String) -> Error) -> Result<T, Error>;
}

impl<T> Classify<T> for anyhow::Result<T> {
    fn classify(self, usual: fn(String) -> Error) -> Result<T, Error> {
        self.map_err(|error| {
            let message = format!("{error:#}");
            #[cfg(feature = "world")]
            if error.is::<crate::engine::TooLarge>() {
                return Error::TooLarge(message);
            }
            match error.downcast_ref::<std::io::Error>() {
                Some(cause) => Error::Io(cause.kind(), message),
                None => usual(message),
            }
        })
    }
}
