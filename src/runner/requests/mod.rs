//! What the window asks of the runner. Each group of requests has a file, which says what they are called while they
//! wait, and carries them out.

mod context;
mod edit;
mod file;
mod info;
mod loan;
mod query;
mod request;
mod time;

pub(super) use context::RequestContext;
pub(crate) use edit::EditRequest;
pub(crate) use file::FileRequest;
pub(super) use info::{Effect, RequestInfo};
pub(crate) use loan::Loan;
pub(crate) use query::{Query, Target};
pub(crate) use request::Request;
pub(crate) use time::TimeRequest;
