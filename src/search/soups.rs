//! Which soups a search goes through.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::layout::SoupLayout;
use crate::analysis::check_census_rule;
use crate::formats::{About, Start};
use crate::life::{CellList, Grid, Point, Rule, Symmetry};

/// How the comment starts that says how to make a soup again.
pub(crate) const SOUP_RECIPE: &str = "From the soup of: torus-life";
/// The longest root, in bytes.
pub(super) const LONGEST_ROOT: usize = 200;

/// A series of soups. The seed of each is the root followed by its number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Soups {
    pub rule: Rule,
    pub symmetry: Symmetry,
    pub root: String,
}

impl Soups {
    pub fn new(rule: Rule, symmetry: Symmetry, root: String) -> Result<Self> {
        check_census_rule(rule)?;
        ensure!((1..=LONGEST_ROOT).contains(&root.len()), "a root has from 1 to {LONGEST_ROOT} bytes");
        ensure!(!root.contains(char::is_control), "a root cannot have a line end or another control character");
        Ok(Self { rule: rule.unmarked(), symmetry, root })
    }

    /// A root in apgsearch's style. It ends in a letter, so that its seeds are no other root's.
    pub fn random_root() -> String {
        format!("k_{}{}", String::from_iter((0..11).map(|_| fastrand::alphanumeric())), fastrand::alphabetic())
    }

    pub fn seed(&self, number: u64) -> String {
        format!("{}{number}", self.root)
    }

    /// A soup on an open plane, with a comment that says how to make it again.
    pub fn start(rule: Rule, symmetry: Symmetry, seed: &str) -> Start {
        let cells: CellList = SoupLayout::of(symmetry).soup(seed);
        let mut options = vec!["--soup".to_owned(), format!("catagolue:{seed}")];
        if symmetry != Symmetry::NONE {
            options.extend(["--symmetry".to_owned(), symmetry.to_string()]);
        }
        if rule != Rule::life() {
            options.extend(["--rule".to_owned(), rule.to_string()]);
        }
        let options = shlex::try_join(options.iter().map(String::as_str)).unwrap_or_default();
        Start {
            has_another_copy: true,
            grid: Grid::DEFAULT_PLANE,
            rule,
            generation: 0,
            at: cells.bounds().map_or(Point::default(), |bounds| bounds.corner()),
            pattern: cells.pattern().into(),
            about: Arc::new(About::typed(seed, &format!("{SOUP_RECIPE} {options}"))),
        }
    }
}
