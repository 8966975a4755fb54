//! A world that a script has the use of.

use std::ops::{Deref, DerefMut};

use crate::engine::Count;
use crate::world::World;

/// Whoever has lent a world to a script.
pub(crate) trait Owner: Send {
    /// Tells the user how the world now stands.
    fn show(&self, world: &mut World, count: Count);

    fn take_back(&self, world: World);
}

/// The world goes back to its owner, if it has one, when this is dropped.
pub(crate) struct Lease {
    /// It is taken out only then.
    world: Option<World>,
    owner: Option<Box<dyn Owner>>,
}

impl Lease {
    pub fn new(world: World, owner: Option<Box<dyn Owner>>) -> Self {
        Self { world: Some(world), owner }
    }

    pub(super) fn show(&mut self, count: Count) {
        self.owner.iter().zip(&mut self.world).for_each(|(owner, world)| owner.show(world, count));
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
        self.owner.iter().zip(self.world.take()).for_each(|(owner, world)| owner.take_back(world));
    }
}
