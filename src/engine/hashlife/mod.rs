//! HashLife, for open planes. The world is a [`Quadtree`](crate::life::Quadtree), and the memo only makes the next
//! one from it. `docs/internals/cpu-engines.md` explains the design.

mod base;
mod collect;
mod engine;
mod entry;
mod leaf_stepper;
mod memo;
mod node_map;
mod solver;
mod soup;
mod stepper;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use engine::HashLife;
