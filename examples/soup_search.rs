//! Runs small random soups until they have settled, and lists what they leave, the rarest last.
//!
//! `cargo run --release --no-default-features --features world --example soup_search -- 200`

use std::collections::HashMap;
use std::error::Error;

use torus_life::{Engine, Grid, Rect, Rule, World};

const SOUP: Rect = Rect { x: 0, y: 0, width: 16, height: 16 };
const STRIDE: u64 = 2048;
const MAX_STRIDES: u32 = 16;

/// All that was found of one kind of object.
struct Find {
    name: &'static str,
    count: u64,
    first_seed: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let soups: u64 = std::env::args().nth(1).map_or(Ok(100), |text| text.parse())?;
    // One world serves every soup, so that HashLife remembers the common reactions.
    let mut world = World::new(Grid::Plane, Rule::life(), Engine::HashLife)?;
    let mut finds: HashMap<String, Find> = HashMap::new();

    for seed in 0..soups {
        world.clear()?;
        world.fill(SOUP, 0.5, seed)?;
        for stride in 1..=MAX_STRIDES {
            world.advance(STRIDE)?;
            let census = world.census()?;
            if census.unsettled_cells == 0 || stride == MAX_STRIDES {
                for object in census.objects {
                    let new = Find { name: object.name.unwrap_or(""), count: 0, first_seed: seed };
                    finds.entry(object.apgcode).or_insert(new).count += object.count;
                }
                break;
            }
        }
    }

    let mut finds = Vec::from_iter(finds);
    finds.sort_by_key(|(apgcode, find)| (std::cmp::Reverse(find.count), apgcode.clone()));
    for (apgcode, Find { name, count, first_seed }) in finds {
        println!("{count:>8}  {name:20}  {apgcode:28}  first from seed {first_seed}");
    }
    Ok(())
}
