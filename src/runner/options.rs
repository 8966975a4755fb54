//! The settings that the window gives the runner.

use std::sync::Arc;

use super::forecaster::ForecastRequest;
use crate::engine::{EngineChoice, Sharing};
use crate::life::{Point, Rect};
use crate::view::Camera;
use crate::world::{DEFAULT_KEYFRAME_BUDGET, Speed};

/// How the world is run and looked at. Unlike a request, a change of options does not wait its turn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Options {
    pub speed: Speed,
    /// Holds a running world at its generation: while its tab is hidden, or a name is chosen to save it under.
    pub is_suspended: bool,
    pub sharing: Sharing,
    pub shows_activity: bool,
    pub pauses_when_settled: bool,
    pub keyframe_budget: u64,
    pub engine: EngineChoice,
    /// The cell whose state, and the rectangle whose population, are wanted in the status.
    pub pointed_at: Option<Point>,
    pub selection: Option<Rect>,
    pub forecast_request: Option<Arc<ForecastRequest>>,
    /// The view, for the journal's bookmark.
    pub camera: Option<Camera>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            speed: Speed::default(),
            is_suspended: false,
            sharing: Sharing::Alone,
            shows_activity: false,
            pauses_when_settled: false,
            keyframe_budget: DEFAULT_KEYFRAME_BUDGET,
            engine: EngineChoice::Auto,
            pointed_at: None,
            selection: None,
            forecast_request: None,
            camera: None,
        }
    }
}
