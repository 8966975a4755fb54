//! Soups with a shape are seeded just as the host says.

use std::sync::Arc;

use crate::engine::messages::{Contents, WorldInfo};
use crate::engine::testing::test_engine;
use crate::life::reference::Board;
use crate::life::{GreyPicture, Grid, Soup, SoupShape, Symmetry, Terrain};
use crate::support::UNWATCHED;

#[test]
fn every_shape_of_soup_has_the_cells_of_its_twin_on_the_host() {
    let picture = GreyPicture::new([7, 5], (0..35).map(|pixel| pixel * 7 + 17).collect()).unwrap();
    let terrains = [
        Terrain::Islands,
        Terrain::Ramp,
        Terrain::Patch("41".parse().unwrap()),
        Terrain::Picture(Arc::new(picture)),
        Terrain::Uniform,
    ];
    let symmetric = Symmetry::ALL.into_iter().zip(terrains.iter().cycle()).zip(["150", "131"].into_iter().cycle());
    let plain = terrains.iter().map(|terrain| ((Symmetry::NONE, terrain), "521x203"));
    let mut engine = test_engine();
    for (((symmetry, terrain), size), seed) in symmetric.chain(plain).zip(u64::MAX - 30..) {
        let shape = SoupShape { terrain: terrain.clone(), symmetry };
        let soup = Soup { seed, density: terrain.usual_density() };
        let info = WorldInfo { grid: Grid::torus(size.parse().unwrap()), rule: "/2/3".parse().unwrap(), generation: 0 };
        engine.reset(info, Contents::Soup(soup, &shape), UNWATCHED).unwrap();
        let found = engine.board();
        let shaped = shape.on(info.grid, soup).unwrap();
        let cell = |index: u32| {
            u8::from(shaped.is_live(shaped.grid.corner().offset(index % found.width, index / found.width)))
        };
        found.assert_same(
            &Board { cells: (0..found.width * found.height).map(cell).collect(), ..found },
            &format!("{shape:?}"),
        );
    }
}
