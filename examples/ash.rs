//! Watches a soup burn down toward the density of ash, which is about 0.0287.

use torus_life::{Error, Simulation};

fn main() -> Result<(), Error> {
    const SIDE: u32 = 2048;
    let mut life = Simulation::soup(SIDE, SIDE, "B3/S23", 0.5, 1)?;
    for generation in [1, 10, 100, 1000, 10_000] {
        life.advance(generation - life.generation())?;
        println!("generation {generation:>6}: density {:.4}", life.population()? as f64 / f64::from(SIDE * SIDE));
    }
    Ok(())
}
