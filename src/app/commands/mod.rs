//! What the user can do, and the one table that gives each command its name, its keys and its words for the search.

mod action;
mod input_queue;
mod keys;
mod purpose;
mod table;
mod wiring;

pub(super) use action::{
    Action, CameraAction, Control, DialogKind, EditAction, ExploreAction, FileAction, ScriptAction, Section, SideTab,
    SoupAction, Stencil, TabAction, TabId, TimeAction, Tool, ViewAction,
};
pub(super) use input_queue::InputQueue;
pub(super) use keys::as_punctuation;
pub(super) use purpose::FilePurpose;
pub(super) use table::{GESTURES, GROUPS, action_of};
pub(super) use wiring::Actions;
