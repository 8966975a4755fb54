//! What the user can do, and the one table that gives each command its name, its keys and its words for the search.

mod action;
mod input_queue;
mod keys;
mod purpose;
mod table;
mod wiring;

pub(super) use action::{
    Action, Control, DialogKind, Editing, Exploring, Filing, Playing, Scripting, Section, Seeding, SideTab, Steering,
    Stencil, TabId, Tabbing, Tool, Viewing,
};
pub(super) use input_queue::InputQueue;
pub(super) use keys::as_punctuation;
pub(super) use purpose::Purpose;
pub(super) use table::{GESTURES, GROUPS, action_of};
pub(super) use wiring::Actions;
