//! The tabs, and all that belongs to the world in one: its runner, its picture, its camera and its selection.

mod camera_history;
mod closing;
mod easing;
mod editor;
mod explorer;
mod floating;
mod framing;
mod link;
mod navigator;
mod painter;
mod pointer;
mod resources;
mod softening;
mod steering;
mod tabs;
mod watching;
mod world_tab;

pub(super) use editor::{Editor, arrow_of};
pub(super) use explorer::{Explorer, Visit};
pub(super) use floating::Floating;
pub(super) use framing::Framing;
pub(super) use navigator::{Navigator, Tracking};
pub(super) use painter::SampleWait;
pub(super) use pointer::Drag;
pub(super) use resources::Resources;
pub(super) use tabs::{Content, PendingWorld, Tab, Tabs};
pub(super) use watching::FileWatch;
pub(super) use world_tab::{FrameConditions, WorldTab};
