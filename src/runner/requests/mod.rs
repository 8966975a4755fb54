//! What the window asks of the runner. Each group of requests has a file, which says what they are called while they
//! wait, and carries them out.

mod asked;
mod desk;
mod edit;
mod file;
mod loan;
mod query;
pub(crate) use loan::Loan;
mod request;
mod time;

pub(super) use asked::{Asked, Effect};
pub(super) use desk::Desk;
pub(crate) use edit::EditRequest;
pub(crate) use file::FileRequest;
pub(crate) use query::{Query, Target};
pub(crate) use request::Request;
pub(crate) use time::TimeRequest;
