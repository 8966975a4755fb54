//! Runs many small soups, and counts all that each leaves. `docs/internals/objects.md` gives the method.

mod arena;
mod driver;
mod escapes;
mod feeder;
mod growth;
mod layout;
mod ledger;
mod quiet;
mod records;
mod soup_runner;
mod soups;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use driver::{Next, Searcher, check_rule_settles, search};
pub(crate) use layout::SoupLayout;
pub(crate) use soup_runner::{Appearance, SoupRunner};
pub(crate) use soups::{SOUP_RECIPE, Soups};
pub(crate) use tally::{Find, Tally};
