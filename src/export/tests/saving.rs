//! Whatever is saved opens again as the same world with the same words, here and in Golly.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use crate::engine::testing::test_engine;
use crate::export::{pattern_output, save_pattern};
use crate::formats::{About, OpenOptions, Source, Start, open, open_world};
use crate::life::reference::Board;
use crate::life::testing::{every_family, random_board, random_rule, twisted_edges};
use crate::life::{Axis, Edges, Grid, GridSize, Neighbourhood, Pattern, Point, Rule};
use crate::support::UNWATCHED;
use crate::world::{Change, World};

const STEPS: u32 = 3;

/// A world on each surface that can run a rule of the family.
fn worlds_of(family: &str, random: &mut fastrand::Rng) -> Vec<Start> {
    let plain = [Edges::Wrap, Edges::Dead, Edges::Open];
    let endless = [Axis::X, Axis::Y].into_iter().flat_map(|axis| [Edges::Tube(axis), Edges::Strip(axis)]);
    let surfaces = Vec::from_iter(plain.into_iter().chain(endless).chain(twisted_edges(random)));
    let world_on = |edges: Edges| {
        let rule = random_rule(family, random.u64(..));
        let width = 2 * random.u64(10..40);
        let height = if edges == Edges::Sphere { width } else { 2 * random.u64(10..20) };
        let edges = match edges {
            Edges::Shifted(axis, shift) => Edges::Shifted(axis, shift % 9 + 10 * shift.signum()),
            edges => edges,
        };
        let grid = Grid { size: GridSize::new(width, height).unwrap(), edges };
        let pattern = random_board(random.u32(3..20), random.u32(3..20), rule.states(), random.u64(..)).pattern();
        let far = Point::new(random.i64(-9000..9000), random.i64(-9000..9000));
        let at = grid.room_along(grid.rect().shifted(far)).corner();
        let words =
            ["found by me", "  indented", "x = 3, y = 3", "3o!", "#N", "Pos=1,2", "é", "", "@RULE", "[M2]", "*"];
        let comments = (0..random.usize(..4)).map(|_| format!("{} end", random.choice(words).unwrap())).collect();
        let about = Arc::new(About { name: random.bool().then(|| "A name, é".to_owned()), comments });
        let generation = random.u64(..99);
        let start = Start { has_another_copy: true, grid, rule, generation, at, pattern: pattern.into(), about };
        start.check().is_ok().then_some(start)
    };
    surfaces.into_iter().filter_map(world_on).collect()
}

/// The algorithm of Golly 3.3 that runs a rule and reads a format, if one does.
fn algorithm(rule: Rule, is_tree: bool) -> Option<&'static str> {
    match rule {
        Rule::Table(_) => Some("RuleLoader"),
        Rule::Marked { .. } | Rule::Investigator(_) | Rule::Margolus(_) | Rule::Alternating(_) => None,
        Rule::Larger(larger) => {
            let known = [Neighbourhood::Square, Neighbourhood::Diamond, Neighbourhood::Circle];
            let is_known =
                known.contains(&larger.weights.neighbourhood()) && !rule.has_b0() && rule.to_string().contains("..");
            (is_known && !is_tree).then_some("Larger than Life")
        }
        Rule::LifeLike { states: 3.., .. } => Some("Generations"),
        Rule::LifeLike { .. } if is_tree => (!rule.has_b0()).then_some("HashLife"),
        Rule::LifeLike { .. } => Some("QuickLife"),
    }
}

fn stepped_by_golly(algorithm: &str, file: &Path, start: &Start) -> Pattern {
    let folder = file.parent().unwrap();
    let result = folder.join("golly.rle");
    std::fs::remove_file(&result).ok();
    if let Some(table) = start.rule.table() {
        std::fs::write(folder.join(format!("{}.rule", table.name())), table.text()).unwrap();
    }
    let last = (start.generation + u64::from(STEPS)).to_string();
    let mut bgolly = Command::new("bgolly");
    // Golly turns a lopsided rule upside down when it reads macrocell, even its own, unless it is given the rule again.
    if algorithm == "HashLife" {
        let text = std::fs::read_to_string(file).unwrap();
        bgolly.args(["-r", text.lines().find_map(|line| line.strip_prefix("#R ")).unwrap()]);
    }
    bgolly.args(["-a", algorithm, "-s", "./", "-m", &last, "-o", "golly.rle"]).arg(file).current_dir(folder);
    let output = bgolly.output().expect("bgolly, from Golly, is needed");
    assert!(result.exists(), "{}: {output:?}", start.rule);
    open(&result).unwrap().pattern.trimmed_spans()
}

fn stepped_by_the_reference(start: &Start) -> Pattern {
    let room = start.grid.room_along(start.bounds().unwrap().padded(STEPS * start.rule.range()));
    let board = Board::filling(room, &start.pattern.tree_at(start.at).unwrap().pattern(room));
    board.advance(start.rule, start.grid.edges, start.generation, STEPS.into()).pattern().trimmed()
}

#[test]
fn every_family_surface_and_format_comes_back_whole() {
    let mut world = World::new(test_engine());
    let mut random = fastrand::Rng::with_seed(1);
    let mut seen_by_golly = 0;
    for start in every_family().into_iter().flat_map(|family| worlds_of(family, &mut random)) {
        world.begin(Change::Load(start.clone()), UNWATCHED).unwrap();
        for name in ["a.rle", "a.RLE.gz", "a.mc", "a.mc.gz", "a.cells", "a.lif.gz"] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(name);
            let context = format!("{name} of {} on a {:?}", start.rule, start.grid);
            let saved = save_pattern(&mut world, &pattern_output(&path).unwrap(), None, UNWATCHED);
            let is_lossless = !name.contains("cells") && !name.contains("lif");
            assert_eq!(saved.is_ok(), is_lossless || start.rule.states() == 2, "{context}: {saved:?}");
            let Ok(shortcoming) = saved else { continue };
            let opened = open_world(Source::Path(path.clone()), &OpenOptions::default()).expect(&context).start;
            assert_eq!(
                opened.pattern.spans_at(Point::default()).unwrap().0.trimmed(),
                start.pattern.trimmed_spans(),
                "{context}"
            );
            assert!(name.contains("cells") || opened.bounds() == start.bounds(), "{context}");
            // A pattern with no name goes by that of its file.
            let words = About { name: start.about.name.clone().or(Some(name.to_owned())), ..(*start.about).clone() };
            assert!(name.contains("lif") || *opened.about == words, "{context}: {:?}", opened.about);
            assert!(is_lossless || shortcoming.is_some(), "{context}");
            if !is_lossless {
                continue;
            }
            let essence = |of: &Start| (of.rule, of.rule.tiling(), of.grid.edges, of.grid.room(), of.generation);
            assert_eq!(essence(&opened), essence(&start), "{context}");
            if let Some(algorithm) = algorithm(start.rule, name.contains("mc")).filter(|_| !name.contains("gz")) {
                assert_eq!(stepped_by_golly(algorithm, &path, &start), stepped_by_the_reference(&start), "{context}");
                seen_by_golly += 1;
            }
        }
    }
    assert!(seen_by_golly > 200, "{seen_by_golly}");
}
