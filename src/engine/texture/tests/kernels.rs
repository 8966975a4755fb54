//! Every dense kernel agrees with the reference stepper.

use std::cell::{Cell, RefCell};

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::helpers::*;
use crate::engine::contract::Engine;
use crate::engine::messages::{Edit, Skipping};
use crate::engine::shape::{GateForm, Kernel, Shape};
use crate::engine::testing::tuned_engine;
use crate::engine::texture::*;
use crate::gpu::testing::gpu;
use crate::gpu::{Gpu, GpuChoice};
use crate::life::testing::{LIFE_LIKE_FAMILIES, random_board, random_rule, seeded};
use crate::life::{Edges, Point, Rect, Rule, Soup};
use crate::support::Cancelled;

fn assert_life_on_awkward_sizes(kernel: Kernel) {
    let engine = RefCell::new(engine(kernel));
    let widths = [1, 2, 3, 31, 32, 33, 127, 128, 129, 255, 256, 257, 895, 896, 897, 1024, 1025, 3900, 4096, 4100];
    for (width, height) in widths.into_iter().zip([1, 2, 1, 70, 3, 33, 129, 5, 65, 17].into_iter().cycle()) {
        for edges in [Edges::Wrap, Edges::Dead] {
            assert_steps(&mut engine.borrow_mut(), &random_board(width, height, 2, 7), Rule::life(), edges, 0, 15);
        }
    }
    let cases = (1..1100u32, 1..150u32, 0..40u64, any::<bool>(), any::<u64>());
    let outcome = TestRunner::new(seeded(24)).run(&cases, |(width, height, steps, wraps, seed)| {
        let edges = if wraps { Edges::Wrap } else { Edges::Dead };
        assert_steps(&mut engine.borrow_mut(), &random_board(width, height, 2, seed), Rule::life(), edges, 0, steps);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn the_subgroup_kernel_runs_life_on_any_size() {
    assert_life_on_awkward_sizes(Kernel::Subgroup);
}

#[test]
fn the_portable_kernel_runs_life_on_any_size() {
    assert_life_on_awkward_sizes(Kernel::Portable);
}

/// Wherever the last texel falls in a subgroup, and however few or many cells it has, a halo lasts through the deepest pass.
#[test]
fn a_spliced_row_closes_at_any_width() {
    for words in [2, 4] {
        let kernel = available(Kernel::Subgroup);
        let depth = Some(Tuning::DEEPEST);
        let words = Some(words).filter(|_| kernel == Kernel::Subgroup);
        let tuning = Tuning { kernel: Some(kernel), depth, words, skipping: Skipping::Never, ..Tuning::default() };
        let mut engine = tuned_engine(gpu(), tuning);
        let columns = (1..=16).chain(29..=33);
        for (full, rest) in
            columns.flat_map(|full| [16, [63, 64, 65, 112, 113][full as usize % 5], 127].map(|rest| (full, rest)))
        {
            let board = random_board(full * 128 + rest, 9, 2, full.into());
            assert_steps(&mut engine, &board, Rule::life(), Edges::Wrap, 0, 16);
            assert!(engine.details().shape.is_some_and(|shape| (shape.kernel, Some(shape.depth)) == (kernel, depth)));
        }
    }
}

/// Two stages show all that more would, and compile much sooner.
fn assert_every_family(kernel: Kernel) {
    let tuning =
        Tuning { kernel: Some(available(kernel)), depth: Some(2), skipping: Skipping::Never, ..Tuning::default() };
    let mut engine = tuned_engine(gpu(), tuning);
    let mut random = fastrand::Rng::with_seed(kernel as u64);
    for family in LIFE_LIKE_FAMILIES {
        let rule = random_rule(family, random.u64(..));
        let edges = if random.bool() { Edges::Wrap } else { Edges::Dead };
        for from in [0, 1] {
            let board = random_board(
                random.u32(1..8) * 128 + random.u32(1..128),
                random.u32(1..70),
                rule.states(),
                random.u64(..),
            );
            assert_steps(&mut engine, &board, rule, edges, from, 17);
            assert_eq!(engine.details().shape.unwrap().depth, 2, "{rule} fell back");
        }
    }
}

#[test]
fn the_subgroup_kernel_runs_every_family_of_rules() {
    assert_every_family(Kernel::Subgroup);
}

#[test]
fn the_portable_kernel_runs_every_family_of_rules() {
    assert_every_family(Kernel::Portable);
}

#[test]
fn a_grid_taller_than_any_texture_steps() {
    for kernel in KERNELS {
        assert_steps(&mut engine(kernel), &random_board(5, 70_001, 2, 3), Rule::life(), Edges::Wrap, 0, 9);
    }
}

#[test]
fn the_seam_of_a_narrow_grid_can_be_cancelled_like_any_other_work() {
    let mut engine = tuned_engine(gpu(), Tuning { band_cells: Some(100_000), ..Tuning::default() });
    let board = random_board(1, 9000, 2, 3);
    engine.set_board(&board, Rule::life(), Edges::Wrap, 0);
    engine.advance(1);
    let board = board.advance(Rule::life(), Edges::Wrap, 0, 1);
    for patience in [1, 40, 80] {
        let chances = Cell::new(0);
        let stopped =
            engine.step(1, &|_| if chances.replace(chances.get() + 1) < patience { Ok(()) } else { Err(Cancelled) });
        assert!(stopped.unwrap_err().is::<Cancelled>());
        engine.board().assert_same(&board, "after a cancelled step");
    }
    engine.advance(1);
    engine.board().assert_same(&board.advance(Rule::life(), Edges::Wrap, 0, 1), "in bands");
}

#[test]
fn every_member_of_the_family_steps_alike() {
    use GateForm::{Pinned, Plain, TwoInput};
    for (kernel, depth, words, rows_a_turn, strip_rows, gate_form, rule, edges) in [
        (Kernel::Subgroup, 2, 4, 8, 1, Pinned, "Life", Edges::Wrap),
        (Kernel::Subgroup, 6, 2, 2, 9, TwoInput, "Life", Edges::Wrap),
        (Kernel::Subgroup, 2, 2, 4, 16, Plain, "Star Wars", Edges::Dead),
        (Kernel::Subgroup, 3, 2, 2, 16, Plain, "B03/S23", Edges::Wrap),
        (Kernel::Subgroup, 3, 2, 2, 16, TwoInput, "B03/S23", Edges::Wrap),
        (Kernel::Subgroup, 2, 4, 2, 16, Plain, "tlife", Edges::Wrap),
        (Kernel::Portable, 16, 4, 2, 7, Pinned, "Life", Edges::Wrap),
        (Kernel::Portable, 2, 4, 4, 7, Plain, "Fireworks", Edges::Dead),
    ] {
        let (kernel, rule): (_, Rule) = (available(kernel), rule.parse().unwrap());
        let words = if kernel == Kernel::Subgroup { words } else { 4 };
        let shape = Shape { kernel, depth, words, rows_a_turn, strip_rows, workgroup: 128, gate_form };
        let [depth, words, rows_a_turn, strip_rows, workgroup] = [depth, words, rows_a_turn, strip_rows, 128].map(Some);
        let tuning = Tuning {
            kernel: Some(kernel),
            depth,
            words,
            rows_a_turn,
            strip_rows,
            workgroup,
            gate_form: Some(gate_form),
            skipping: Skipping::Never,
            band_cells: Some(200_000),
        };
        let mut engine = tuned_engine(gpu(), tuning);
        for width in [1922, 2000] {
            assert_steps(&mut engine, &random_board(width, 67, rule.states(), 3), rule, edges, 0, 48);
            assert_eq!(engine.details().shape.unwrap(), shape, "it fell back");
        }
    }
}

#[test]
fn the_workgroup_kernel_runs_every_family_on_small_grids() {
    let mut engine = engine(Kernel::Workgroup);
    let mut random = fastrand::Rng::with_seed(4);
    for rule in LIFE_LIKE_FAMILIES.map(|family| random_rule(family, 2)).into_iter().chain([Rule::life()]) {
        for (width, height) in [(1, 1), (128, 2), (256, 31), (random.u32(1..300), random.u32(1..20))] {
            let edges = if random.bool() { Edges::Wrap } else { Edges::Dead };
            assert_steps(
                &mut engine,
                &random_board(width, height, rule.states(), 1),
                rule,
                edges,
                0,
                random.u64(1..40),
            );
            assert_eq!(engine.details().shape.unwrap().kernel, Kernel::Workgroup);
        }
    }
}

#[test]
fn a_sound_driver_keeps_its_subgroups_and_one_that_gets_them_wrong_falls_back() {
    for (shuffle, kernel) in [("lane.left", Kernel::Subgroup), ("lane.right", Kernel::Portable)] {
        let mut engine =
            TextureEngine::new(gpu(), Tuning { depth: Some(4), skipping: Skipping::Never, ..Tuning::default() })
                .unwrap();
        let text = include_str!("../../../../shaders/step/subgroup.wgsl")
            .replace("(cells, lane.left)", &format!("(cells, {shuffle})"));
        engine.stepper.kernels.may_fall_back = true;
        engine.stepper.kernels.linker = engine.stepper.kernels.linker.with_module("step/subgroup", text);
        let mut engine: Box<dyn Engine> = Box::new(engine);
        assert_steps(&mut engine, &random_board(4096, 8, 2, 1), Rule::life(), Edges::Wrap, 0, 8);
        assert_eq!(engine.details().shape.unwrap().kernel, available(kernel));
    }
}

/// Stepping, skipping, editing and keyframes, on a device that has little to offer.
fn assert_works_on(choice: GpuChoice) {
    let gpu = Gpu::headless(&choice).unwrap();
    let mut engine = sparse_engine(gpu.clone());
    // One layer, and six square ones, are what the GL backend gets wrong.
    for (width, height, rule) in
        [(77, 1, "Life"), (128, 6, "Life"), (128, 12, "Life"), (600, 130, "Life"), (600, 130, "Star Wars")]
    {
        let rule: Rule = rule.parse().unwrap();
        let board = random_board(width, height, rule.states(), 1);
        assert_steps(&mut engine, &board, rule, Edges::Wrap, 0, 25);
        let before = engine.board();
        let keyframe = engine.keep(None).unwrap();
        engine.edit(Edit::Fill { rect: Rect::new(Point::default(), 50, 50), soup: Soup::EMPTY }).unwrap();
        engine.restore(&keyframe).unwrap();
        engine.board().assert_same(&before, "restored");
    }
    assert!(engine.details().shape.unwrap().kernel != Kernel::Subgroup);
    let forced = TextureEngine::new(gpu, Tuning { kernel: Some(Kernel::Subgroup), ..Tuning::default() });
    assert!(forced.err().unwrap().to_string().contains("no subgroups"));
}

#[test]
fn the_engine_works_within_the_default_limits() {
    assert_works_on(GpuChoice { default_limits: true, ..GpuChoice::default() });
}

#[test]
#[cfg(target_os = "linux")]
fn the_engine_works_on_opengl() {
    assert_works_on(GpuChoice { adapter: Some("gl".to_owned()), ..GpuChoice::default() });
}
