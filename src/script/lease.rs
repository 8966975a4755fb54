//! A world that a script has the use of.

use std::ops::{Deref, DerefMut};

use crate::engine::Count;
use crate::world::World;

/// Whoever has lent a world to a script.
pub(crate) trait Lender: Send {
    /// Tells the user how the world now stands.
    fn show(&self, world: &mut World, count: Count);

    fn take_back(&self, world: World);
}

/// The world goes back to its lender, if it has one, when this is dropped.
pub(crate) struct Lease {
    /// `None` only while the lease is being dropped.
    world: Option<World>,
    lender: Option<Box<dyn Lender>>,
}

impl Lease {
    pub fn new(world: World, lender: Option<Box<dyn Lender>>) -> Self {
        Self { world: Some(world), lender }
    }

    pub(super) fn show(&mut self, count: Count) {
        if let (Some(lender), Some(world)) = (&self.lender, &mut self.world) {
            lender.show(world, count);
        }
    }
}

impl Deref for Lease {
    type Target = World;

    fn deref(&self) -> &World {
        self.world.as_ref().expect("it is there until the lease ends")
    }
}

impl DerefMut for Lease {
    fn deref_mut(&mut self) -> &mut World {
        self.world.as_mut().expect("it is there until the lease ends")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let (Some(lender), Some(world)) = (&self.lender, self.world.take()) {
            lender.take_back(world);
        }
    }
}
