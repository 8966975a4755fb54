//! The bars at the top and the bottom of the window, which are always in view.

mod main_menu;
mod sizes;
mod tab_strip;
mod time_bar;
mod timeline;
mod top_bar;
mod world_bar;

pub(super) use time_bar::TimeBar;
pub(super) use top_bar::{TopBar, TopFacts};
pub(super) use world_bar::{WorldBar, WorldFacts};
