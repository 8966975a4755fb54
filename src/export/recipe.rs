//! The comment in a saved soup that says how to make it again.

use crate::life::{Edges, Rule, Symmetry, Terrain};
use crate::world::{Change, History};

/// The comment, if the run began as a soup with cells in it. It names no generation, so it stays true when the file is
/// run on.
pub(crate) fn recipe(history: &History) -> Option<String> {
    let Change::Soup { grid, rule, soup, shape } = history.change(history.root()).ok()? else { return None };
    if soup.density.fraction() == 0.0 {
        return None;
    }
    let terrain =
        if let Terrain::Picture(_) = shape.terrain { "picture:FILE.png".to_owned() } else { shape.terrain.to_string() };

    let is_edited = history.moment().change != history.root();
    let options = [
        ("size", Some(grid.size.to_string())),
        ("edges", (grid.edges != Edges::Wrap).then(|| grid.edges.to_string())),
        ("rule", (rule != Rule::life()).then(|| rule.to_string())),
        ("soup", (shape.terrain != Terrain::Uniform).then_some(terrain)),
        ("symmetry", (shape.symmetry != Symmetry::NONE).then(|| shape.symmetry.to_string())),
        ("density", Some(soup.density.to_string())),
        ("seed", Some(soup.seed.to_string())),
    ];
    let options: String = options
        .into_iter()
        .filter_map(|(name, value)| Some(format!(" --{name} {}", shlex::try_quote(&value?).ok()?)))
        .collect();
    Some(format!("{} the soup of: torus-life{options}", if is_edited { "Edited from" } else { "From" }))
}
