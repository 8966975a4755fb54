//! What the keys and buttons of the camera do.

use super::editor::Editor;
use super::navigator::{Framing, Navigator, Tracking};
use crate::app::commands::{Actions, Steering};
use crate::life::Point;
use crate::runner::{Query, Request, Status};

pub(super) fn steer(
    steering: Steering,
    navigator: &mut Navigator,
    editor: &mut Editor,
    status: &Status,
    actions: &mut Actions,
) {
    match steering {
        Steering::ZoomIn => navigator.zoom_a_step(true),
        Steering::ActualSize => navigator.zoom_to(1.0, None),
        Steering::ZoomOut => navigator.zoom_a_step(false),
        Steering::Fit => navigator
            .fly_to(status.measured.count.and_then(|count| count.bounds).map_or(Framing::Grid, Framing::Pattern)),
        Steering::FitGrid => navigator.fly_to(Framing::Grid),
        Steering::GoToOrigin => navigator.fly_to(Framing::Centre(Point::default())),
        Steering::GoToCell(cell) => {
            editor.go_to(cell);
            navigator.fly_to(Framing::Spot(cell));
        }
        Steering::NextHotSpot => actions.ask(Request::Query(Query::NextHotSpot(navigator.middle()))),
        Steering::FollowShip if navigator.tracking == Tracking::Ship && status.measured.followed.is_some() => {
            navigator.tracking = Tracking::Off
        }
        Steering::FollowShip => {
            actions.ask(Request::Query(Query::Follow(Some(
                editor.selection.take().unwrap_or_else(|| navigator.middle_third()),
            ))));
            navigator.tracking = Tracking::Ship;
        }
        Steering::ToggleKeepFitted if navigator.tracking == Tracking::KeepFitted => navigator.tracking = Tracking::Off,
        Steering::ToggleKeepFitted => navigator.tracking = Tracking::KeepFitted,
    }
}
