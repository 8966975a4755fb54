//! Exported pictures hold the right cells.

mod saving;

use std::sync::Arc;

use super::pictures::{Export, Frames};
use crate::engine::testing::test_engine;
use crate::formats::Start;
use crate::gpu::testing::gpu;
use crate::life::reference::Board;
use crate::life::testing::random_board;
use crate::life::{Cells, Edges, Grid, Rule};
use crate::support::{Cancelled, UNWATCHED, Watch};
use crate::view::{Camera, Look, Resolution, Scene, Theme};
use crate::world::{Change, World};

const PLAIN: Look = Look {
    theme: Theme::Dark,
    activity: false,
    grid_lines: false,
    keeps_squares: false,
    style: crate::formats::Style::NONE,
};

fn world_of(board: &Board) -> World {
    let grid = Grid::torus(format!("{}x{}", board.width, board.height).parse().unwrap());
    let pattern = Arc::new(board.pattern());
    let mut world = World::new(test_engine());
    let start = Start {
        grid,
        rule: Rule::life(),
        generation: 0,
        at: grid.rect().corner(),
        pattern: Cells::Spans(pattern),
        about: Arc::default(),
        has_another_copy: false,
    };
    world.begin(Change::Load(start), UNWATCHED).unwrap();
    world
}

fn export(world: &mut World, path: &std::path::Path, frames: Frames, watch: Watch) -> anyhow::Result<()> {
    let rect = world.details().extent.rect();
    let view = Resolution(rect.small_sides().map(|side| side * 3));
    let export = Export::new(path, view, frames)?;
    let scene = Scene::new(Camera::fitting(rect, view.pixels()), view, PLAIN);
    world.excursion(watch, |excursion| export.run(&export.outputs(&[])?, &gpu(), excursion, scene, watch))
}

/// The board in a picture of three pixels a cell.
fn board_in(pixels: &[u8], channels: usize, like: &Board) -> Board {
    let middle = |i: u32| ((i / like.width * 3 + 1) * like.width * 3 + i % like.width * 3 + 1) as usize;
    Board {
        cells: (0..like.width * like.height).map(|i| u8::from(pixels[middle(i) * channels] > 128)).collect(),
        ..*like
    }
}

fn board_in_png(path: &std::path::Path, like: &Board) -> Board {
    let mut reader =
        png::Decoder::new(std::io::BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    board_in(&pixels, 3, like)
}

#[test]
fn exported_images_hold_the_cells() {
    let folder = tempfile::tempdir().unwrap();
    let wide = random_board(1500, 200, 2, 1);
    export(&mut world_of(&wide), &folder.path().join("tiled.png"), Frames::one(0), UNWATCHED).unwrap();
    board_in_png(&folder.path().join("tiled.png"), &wide).assert_same(&wide, "tiled");

    let board = random_board(40, 30, 2, 2);
    let mut world = world_of(&board);
    let frames = Frames { first: 2, last: 9, every: 3, per_second: 10 };
    export(&mut world, &folder.path().join("a.png"), frames, UNWATCHED).unwrap();
    export(&mut world, &folder.path().join("a.gif"), frames, UNWATCHED).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut animation = options.read_info(std::fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    let mut screen = vec![0; 120 * 90 * 4];
    for generation in [2, 5, 8] {
        let expected = board.advance(Rule::life(), Edges::Wrap, 0, generation);
        board_in_png(&folder.path().join(format!("a-00000{generation}.png")), &board)
            .assert_same(&expected, "sequence");
        let frame = animation.read_next_frame().unwrap().unwrap();
        for (at, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let x = frame.left as usize + at % frame.width as usize;
            let y = frame.top as usize + at / frame.width as usize;
            screen[4 * (120 * y + x)..][..4].copy_from_slice(pixel);
        }
        board_in(&screen, 4, &board).assert_same(&expected, "gif");
    }
    assert!(animation.read_next_frame().unwrap().is_none());
}

#[test]
fn an_interrupted_export_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let frames = Frames { last: 20, ..Frames::one(0) };
    let stop = |fraction| if fraction > 0.5 { Err(Cancelled) } else { Ok(()) };
    assert!(
        export(&mut world_of(&random_board(9, 9, 2, 1)), &folder.path().join("a.gif"), frames, &stop)
            .unwrap_err()
            .is::<Cancelled>()
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
