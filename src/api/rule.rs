//! Rules, as the library offers them.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::error::{Classify, Error};
use crate::formats::RuleFinder;
use crate::life;

/// A rule of any family. It parses from every notation and name that the program takes, and prints in canonical form.
///
/// Each distinct table or Larger than Life rule stays in memory until the program ends, which is what lets a rule be
/// copied freely.
///
/// ```
/// let rule: torus_life::Rule = "HighLife".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule(pub(super) life::Rule);

impl Rule {
    /// Conway's Life, B3/S23.
    pub fn life() -> Self {
        Self(life::Rule::life())
    }

    /// Reads one of Golly's `.rule` files.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        RuleFinder::default().open(path.as_ref()).classify(Error::Rule).map(Self)
    }

    /// How many states a cell can have, from 2 to 256. State 0 is dead.
    pub fn states(self) -> u16 {
        self.0.states()
    }

    /// How far a cell's neighbours reach.
    pub fn range(self) -> u32 {
        self.0.range()
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        RuleFinder::default().find(text).classify(Error::Rule).map(Self)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
