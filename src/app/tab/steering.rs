//! What the keys and buttons of the camera do.

use super::editor::Editor;
use super::framing::Framing;
use super::navigator::{Navigator, Tracking};
use crate::app::commands::{Actions, CameraAction};
use crate::life::Point;
use crate::runner::{Query, Request, Status};

pub(super) fn steer(
    camera_action: CameraAction,
    navigator: &mut Navigator,
    editor: &mut Editor,
    status: &Status,
    actions: &mut Actions,
) {
    match camera_action {
        CameraAction::ZoomIn => navigator.zoom_a_step(true),
        CameraAction::ActualSize => navigator.zoom_to(1.0, None),
        CameraAction::ZoomOut => navigator.zoom_a_step(false),
        CameraAction::Fit => navigator
            .fly_to(status.measured.count.and_then(|count| count.bounds).map_or(Framing::Grid, Framing::Pattern)),
        CameraAction::FitGrid => navigator.fly_to(Framing::Grid),
        CameraAction::GoToOrigin => navigator.fly_to(Framing::Centre(Point::default())),
        CameraAction::GoToCell(cell) => {
            editor.go_to(cell);
            navigator.fly_to(Framing::Spot(cell));
        }
        CameraAction::NextHotSpot => actions.ask(Request::Query(Query::NextHotSpot(navigator.middle()))),
        CameraAction::FollowShip if navigator.tracking == Tracking::Ship && status.measured.followed.is_some() => {
            navigator.tracking = Tracking::Off
        }
        CameraAction::FollowShip => {
            actions.ask(Request::Query(Query::Follow(Some(
                editor.selection.take().unwrap_or_else(|| navigator.middle_third()),
            ))));
            navigator.tracking = Tracking::Ship;
        }
        CameraAction::ToggleKeepFitted if navigator.tracking == Tracking::KeepFitted => {
            navigator.tracking = Tracking::Off
        }
        CameraAction::ToggleKeepFitted => navigator.tracking = Tracking::KeepFitted,
    }
}
