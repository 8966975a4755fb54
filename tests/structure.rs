//! The shape of the source: each folder uses only those before it, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const LAYERS: [&str; 16] = [
    "support", "life", "formats", "gpu", "engine", "world", "journal", "analysis", "search", "view", "export",
    "script", "runner", "app", "api", "cli",
];

/// A module's path from the crate's root.
type Module = Vec<String>;

/// The code of every module but the tests, without its comments.
fn read_modules(folder: &Path, module: &Module, modules: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = if name == "mod" { module.clone() } else { [&module[..], &[name.to_owned()]].concat() };
        if ["tests", "testing", "conformance", "lib", "main"].contains(&name) {
            continue;
        } else if path.is_dir() {
            read_modules(&path, &inner, modules);
        } else {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            modules.insert(inner, lines.filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n"));
        }
    }
}

/// Every path in some code, with `a::{b, c}` as two.
fn paths(code: &str) -> Vec<Module> {
    let is_in_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
    let split = |path: &str| path.split("::").map(str::to_owned).collect::<Module>();
    let mut paths: Vec<_> =
        code.split(|c| !is_in_path(c)).filter(|word| word.contains("::") && !word.ends_with("::")).map(split).collect();
    for (at, _) in code.match_indices("::{") {
        let start = code[..at].rsplit(|c| !is_in_path(c)).next().unwrap();
        let names = code[at + 3..].split('}').next().unwrap().split(',');
        paths.extend(names.map(|name| split(&format!("{start}::{}", name.trim()))));
    }
    paths
}

/// The module that defines what a path names, through any re-exports.
fn definition(modules: &BTreeMap<Module, String>, from: &Module, path: &[String]) -> Option<Module> {
    let (name, rest) = path.split_first()?;
    let child = [&from[..], &path[..1]].concat();
    let is_folder = |module: &Module| modules[module].lines().any(|line| line.starts_with("mod "));
    match name.as_str() {
        "crate" => definition(modules, &Vec::new(), rest),
        "super" => definition(modules, &from[..from.len() - 1].to_vec(), rest),
        _ if modules.contains_key(&child) && is_folder(&child) => definition(modules, &child, rest),
        _ if modules.contains_key(&child) => Some(child),
        _ if from.is_empty() || !is_folder(from) => None,
        _ => definition(modules, from, &paths(&modules[from]).into_iter().find(|path| path.last() == Some(name))?),
    }
}

fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    read_modules(&PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("src"), &Vec::new(), &mut modules);
    let used_by = |(module, code): (&Module, &String)| {
        let ours = paths(code).into_iter().filter(|path| ["crate", "super"].contains(&path[0].as_str()));
        (module.clone(), ours.filter_map(|path| definition(&modules, module, &path)).collect())
    };
    modules.iter().map(used_by).collect()
}

#[test]
fn each_folder_uses_only_those_before_it_and_the_gpu_knows_nothing_of_life() {
    let layer = |module: &Module| LAYERS.iter().position(|layer| *layer == module[0]).expect("a folder with no place");
    let imports = imports();
    assert!(
        imports[&vec!["world".to_owned(), "playhead".to_owned()]]
            .iter()
            .any(|used| used.join("/") == "engine/contract")
    );
    for (module, used) in imports.iter().flat_map(|(module, used)| used.iter().map(move |used| (module, used))) {
        let is_life_in_gpu = module[0] == "gpu" && ["life", "formats"].contains(&used[0].as_str());
        assert!(layer(used) <= layer(module) && !is_life_in_gpu, "{module:?} uses {used:?}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    // A module that imports none of those left is in no circle, and nor is one that none of them imports.
    let mut left = imports();
    loop {
        let before = left.clone();
        let is_imported = |module: &Module| before.values().any(|used| used.contains(module));
        left.retain(|module, used| is_imported(module) && used.iter().any(|used| before.contains_key(used)));
        if left.len() == before.len() {
            break;
        }
    }
    assert!(left.is_empty(), "{:?}", left.keys().map(|module| module.join("/")).collect::<Vec<_>>());
}
