//! Commands for patterns in files, and for folders.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Table;
use crate::engine::WorldInfo;
use crate::export::{save_cells, save_pattern};
use crate::formats::{About, OpenOptions, Source, Start, golly_folder, open_with, open_world};
use crate::life::{Cells, Point};
use crate::script::algorithm::Algorithm;
use crate::script::cell_array::CellArray;
use crate::script::host::Host;
use crate::script::layer::{LayerSettings, start_with};
use crate::script::value::{Arguments, Reply, Value, nothing, one};
use crate::script::viewport::Viewport;
use crate::support::{FileFormat, Output};

pub(super) const TABLE: Table = &[
    ("new", new),
    ("open", open),
    ("save", save),
    ("load", load),
    ("store", store),
    ("getpath", |host, _| one(host.layer().settings.path.as_deref().map(text_of).unwrap_or_default())),
    ("getinfo", comments),
    ("getdir", get_folder),
    ("setdir", set_folder),
    ("getfiles", list_folder),
    ("geturl", |_, _| bail!("torus-life downloads nothing")),
];

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Starts a new run in the current layer. If `name` is empty, the layer keeps its name.
fn begin(host: &mut Host, start: Start, name: String, path: Option<PathBuf>) -> Result<()> {
    if !name.is_empty() {
        host.slot().name = name;
    }
    let rule = start.rule;
    let bounds = start.bounds();
    let mut layer = host.layer();
    layer.new_name = start.about.name.is_none().then(|| host.slots[host.current].name.clone());
    let old = layer.settings.clone();
    let is_same_rule = layer.info().rule == rule;
    layer.begin(start)?;
    layer.settings = LayerSettings {
        path,
        is_called_life: old.is_called_life && is_same_rule,
        ..LayerSettings::new(if old.algorithm.runs(rule) { old.algorithm } else { Algorithm::of(rule) })
    };
    drop(layer);
    host.slot().viewport = bounds.map(|bounds| Viewport::fitting(bounds, host.view_pixels)).unwrap_or_default();
    Ok(())
}

fn new(host: &mut Host, given: &Arguments) -> Reply {
    let start = start_with(WorldInfo { generation: 0, ..host.layer().info() }, Cells::default());
    begin(host, start, given.text(0)?, None).map(nothing)
}

fn open(host: &mut Host, given: &Arguments) -> Reply {
    let path = std::path::absolute(given.text(0)?)?;
    let mut document = open_with(&path, &host.reading)?;
    // Scripts count on where Golly puts a pattern that has neither a position nor a grid.
    if document.grid.is_none() {
        document.position.get_or_insert_default();
    }
    let options = OpenOptions { reading: host.reading.clone(), ..OpenOptions::default() };
    let start = open_world(Source::Document(Box::new(document)), &options)?.start;
    host.reading.rules = host.reading.rules.clone().knowing(start.rule);
    begin(host, start, text_of(path.file_name().unwrap_or_default().as_ref()), Some(path)).map(nothing)
}

fn save(host: &mut Host, given: &Arguments) -> Reply {
    let formats = [
        ("rle", FileFormat::Rle),
        ("rle.gz", FileFormat::Rle),
        ("mc", FileFormat::Macrocell),
        ("mc.gz", FileFormat::Macrocell),
    ];
    let output = Output::new(&std::path::absolute(given.text(0)?)?, given.choice(1, &formats)?)?;
    host.with_world(|world| save_pattern(world, &output, None, &*host.watch))?;
    host.layer().settings.path = Some(output.path().to_owned());
    Ok(Vec::new())
}

fn load(host: &mut Host, given: &Arguments) -> Reply {
    let document = open_with(&std::path::absolute(given.text(0)?)?, &host.reading)?;
    one(CellArray::of_tree(&document.pattern.trimmed()?.tree_at(Point::default())?, document.rule)?)
}

fn store(host: &mut Host, given: &Arguments) -> Reply {
    let rule = host.layer().info().rule;
    let output = Output::new(&std::path::absolute(given.text(1)?)?, FileFormat::Rle)?;
    let (pattern, _) = Cells::from(CellArray::of(given.integers(0)?).tree(rule)?).spans_at(Point::default())?;
    save_cells(&output, &pattern, rule, 0, &About::default(), &*host.watch).map(nothing)
}

fn comments(host: &mut Host, _: &Arguments) -> Reply {
    let about = host.with_world(|world| Ok(world.history().about()))?;
    let name = about.name.iter().map(|name| format!("#N {name}\n"));
    one(String::from_iter(name.chain(about.comments.iter().map(|line| format!("#C {line}\n")))))
}

fn get_folder(host: &mut Host, given: &Arguments) -> Reply {
    let name = given.choice(0, &["app", "data", "temp", "rules", "files", "download"].map(|name| (name, name)))?;
    let folder = match (host.folders.get(name), name) {
        (Some(folder), _) => folder.clone(),
        (None, "temp") => {
            let made = host.temporary_folder.take().map_or_else(tempfile::tempdir, Ok)?;
            host.temporary_folder.insert(made).path().to_owned()
        }
        // Scripts expect Golly's own patterns and scripts in the other folders.
        (None, _) => golly_folder("Scripts")
            .and_then(|scripts| Some(scripts.parent()?.to_owned()))
            .unwrap_or_else(|| host.folders["data"].clone()),
    };
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    one(text_of(&folder.join("")))
}

fn set_folder(host: &mut Host, given: &Arguments) -> Reply {
    let name = given.choice(0, &["rules", "files", "download"].map(|name| (name, name)))?;
    let folder = std::path::absolute(given.text(1)?)?;
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    if name == "rules" {
        host.set_rules_folder(folder);
    } else {
        host.folders.insert(name, folder);
    }
    Ok(Vec::new())
}

/// Files first, and then folders with a separator after their names.
fn list_folder(_: &mut Host, given: &Arguments) -> Reply {
    let Ok(entries) = Path::new(".").join(given.text(0)?).read_dir() else { return one(Value::Nothing) };
    let mut names =
        Vec::from_iter(entries.flatten().map(|entry| (entry.path().is_dir(), text_of(entry.file_name().as_ref()))));
    names.sort();
    one(Value::Texts(
        names
            .into_iter()
            .map(|(is_folder, name)| if is_folder { format!("{name}{MAIN_SEPARATOR}") } else { name })
            .collect(),
    ))
}
