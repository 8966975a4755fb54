//! Watches a soup burn down toward the density of ash, which is about 0.0287.

use torus_life::{Engine, Error, Grid, Rect, Rule, World};

fn main() -> Result<(), Error> {
    const SIDE: u32 = 2048;
    let mut world = World::new(Grid::Torus(SIDE, SIDE), Rule::life(), Engine::Auto)?;
    world.fill(Rect { x: -1024, y: -1024, width: SIDE.into(), height: SIDE.into() }, 0.5, 1)?;
    for generation in [1, 10, 100, 1000, 10_000] {
        world.advance(generation - world.generation())?;
        println!("generation {generation:>6}: density {:.4}", world.population()? as f64 / f64::from(SIDE * SIDE));
    }
    Ok(())
}
