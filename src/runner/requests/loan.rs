//! The request that lends the world to a script, and waits until it comes back.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::{Sender, bounded};

use super::context::RequestContext;
use super::info::{Effect, RequestInfo};
use crate::engine::{Count, EngineSettings, Sharing};
use crate::runner::outbox::Outbox;
use crate::runner::status::{Measured, Stage, Status};
use crate::script::{Lease, Lender};
use crate::support::Watch;
use crate::world::World;

const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Debug)]
pub(crate) struct Loan {
    /// The script's name.
    pub name: String,
    pub to: Sender<Lease>,
    /// Set to stop the script, when the runner must have its world back.
    pub stop: Arc<AtomicBool>,
}

impl PartialEq for Loan {
    fn eq(&self, other: &Self) -> bool {
        self.to.same_channel(&other.to)
    }
}

impl Loan {
    pub(super) fn info(&self) -> RequestInfo {
        RequestInfo::new(format!("running {}", self.name), Effect::KeepsWork)
    }

    pub(super) fn carry_out(self, context: &mut RequestContext, watch: Watch) -> Result<()> {
        let world = &mut context.session.world;
        let run = world.history().root();
        // The options are put in force again afterwards.
        world.prefer(|preferences| (preferences.sharing, preferences.holds_frames_back) = (Sharing::Alone, true));
        world.show_activity(false)?;
        let (home, returns) = bounded(1);
        let lent = std::mem::replace(world, World::new(Box::new(EngineSettings::default().cpu_engine())));
        // If the script has ended meanwhile, the lease is dropped here.
        drop(self.to.send(Lease::new(lent, Some(Box::new(TabLender { outbox: context.outbox.clone(), home })))));
        drop(self.to);
        *world = loop {
            match returns.recv_timeout(POLL) {
                Ok(world) => break world,
                Err(_) if watch(0.0).is_err() && returns.is_empty() => self.stop.store(true, SeqCst),
                Err(_) => {}
            }
        };
        world.prefer(|preferences| preferences.holds_frames_back = false);
        // Saving another pattern must not replace the file of this one.
        context.files.own.take_if(|_| world.history().root() != run);
        world.end_group()
    }
}

struct TabLender {
    outbox: Arc<Outbox>,
    home: Sender<World>,
}

impl Lender for TabLender {
    fn show(&self, world: &mut World, count: Count) {
        // Letting go for an instant publishes the present cells as a frame.
        for holds_frames_back in [false, true] {
            world.prefer(|preferences| preferences.holds_frames_back = holds_frames_back);
        }
        let status = Status {
            measured: Measured { count: Some(count), ..Measured::default() },
            files: self.outbox.status().files,
            ..Status::of(world, Stage::Open)
        };
        if self.outbox.publish(status, &mut Vec::new()) || world.slot().is_undrawn() {
            (self.outbox.wake)();
        }
    }

    fn take_back(&self, world: World) {
        self.home.send(world).ok();
    }
}
