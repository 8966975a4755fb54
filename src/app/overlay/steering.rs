//! What the keys and buttons of the camera do.

use super::action::Steering;
use super::navigator::{Framing, Navigator, Tracking};
use super::wiring::Actions;
use crate::life::{Point, Rect};
use crate::runner::{Query, Request, Status};

pub(super) fn steer(
    steering: Steering,
    navigator: &mut Navigator,
    selection: &mut Option<Rect>,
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
        Steering::NextHotSpot => actions.ask(Request::Query(Query::NextHotSpot(navigator.middle()))),
        Steering::FollowShip if navigator.tracking == Tracking::Ship && status.measured.followed.is_some() => {
            navigator.tracking = Tracking::Off
        }
        Steering::FollowShip => {
            actions
                .ask(Request::Query(Query::Follow(Some(selection.take().unwrap_or_else(|| navigator.middle_third())))));
            navigator.tracking = Tracking::Ship;
        }
        Steering::ToggleKeepFitted if navigator.tracking == Tracking::KeepFitted => navigator.tracking = Tracking::Off,
        Steering::ToggleKeepFitted => navigator.tracking = Tracking::KeepFitted,
    }
}
