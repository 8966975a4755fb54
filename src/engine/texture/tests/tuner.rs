//! The tuner and its records.

use std::cell::Cell;

use crate::engine::Inspect;
use crate::engine::contract::Engine;
use crate::engine::shape::Shape;
use crate::engine::testing::board_of;
use crate::engine::texture::engine::TextureEngine;
use crate::engine::texture::step::{ShapeRecords, Tuning, Workload};
use crate::gpu::testing::gpu;
use crate::gpu::{Hardware, Make};
use crate::life::testing::random_board;
use crate::life::{Edges, Grid, Rule};
use crate::support::{Cancelled, Watch};

#[test]
fn an_h100_first_tries_strips_that_fill_whole_rounds() {
    let hardware = Hardware { multiprocessors: Some(132), ..Hardware::typical(Make::Nvidia) };
    let workload = Workload { hardware, extent: Grid::torus("65536".parse().unwrap()), rule: Rule::life() };
    let candidates = workload.neighbours(workload.starting_shape(Tuning::default()));
    let first = Vec::from_iter(candidates[..3].iter().map(|shape| (shape.strip_rows, shape.workgroup)));
    assert_eq!(first, [(1060, 32), (532, 32), (356, 32)]);
}

#[test]
fn the_tuner_keeps_its_winner_leaves_the_cells_alone_and_needs_no_sound_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tuning.json");
    let rule = "/2/3".parse().unwrap();
    let board = random_board(64, 8, 3, 1);
    let grid = Grid::torus("64x8".parse().unwrap());
    let started = || {
        let mut engine =
            TextureEngine::new(gpu(), Tuning::default()).unwrap().with_tuner(ShapeRecords::open(Some(path.clone())));
        (&mut engine as &mut dyn Engine).set_board(&board, rule, Edges::Wrap, 0);
        engine
    };
    std::fs::write(&path, "{broken").unwrap();
    let mut engine = started();
    let mut best = engine.details().shape.unwrap();
    let timings = Cell::new(0);
    // Any three candidates show how it works, and compiling them all is slow.
    let watch: Watch = &|_| if timings.get() < 3 { Ok(()) } else { Err(Cancelled) };
    let outcome = engine.gpu().unwrap().tune(watch, &mut |_| timings.set(timings.get() + 1));
    assert!(outcome.unwrap_err().is::<Cancelled>() && timings.get() == 3);
    let saved: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let (key, record) = saved.as_object().unwrap().iter().next().unwrap();
    assert!(key.contains(&gpu().info.name) && !record["beaten"].as_array().unwrap().is_empty());
    assert_eq!(serde_json::to_value(started().details().shape.unwrap()).unwrap(), record["best"]);
    (&mut engine as &mut dyn Engine).advance(5);
    board_of(&mut engine).assert_same(&board.advance(rule, Edges::Wrap, 0, 5), "after tuning");

    let with_best = |best: Shape| {
        let mut record = record.clone();
        record["best"] = serde_json::json!(best);
        std::fs::write(&path, serde_json::json!({ key: record }).to_string()).unwrap();
        started().details().shape.unwrap()
    };
    assert_eq!(with_best(Shape { depth: 99, ..best }), best);
    best = Workload { hardware: gpu().hardware, extent: grid, rule }.neighbours(best)[0];
    assert_eq!(with_best(best), best);
}
