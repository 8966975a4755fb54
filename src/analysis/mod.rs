//! What is measured of a world, and checked in it.

mod follow;
mod forecast;
mod frame_times;
mod hot_spots;
mod lanes;
mod objects;
mod populations;
mod settling;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use follow::{FOLLOW_STRIDE, keep_following, live_bounds, start_following};
pub(crate) use forecast::{ForecastRange, Ghost, forecast_paste, quick_copy};
pub(crate) use frame_times::{FEW_FRAMES, FEWEST_FRAMES, FrameTime, RecentFrames, Recording, Summary, one_percent_low};
pub(crate) use hot_spots::HotSpotTour;
#[cfg(test)]
pub(crate) use hot_spots::hot_spots;
pub(crate) use lanes::{Lane, lanes};
pub(crate) use objects::{
    AshLimits, Census, Classifier, Clusters, Identity, Kind, Placed, Sighting, Trend, Unsettled, ash_of,
    check_census_rule, check_identifiable, gap_between, identify, identify_at, identify_within, known, place,
    previous_phase, take_census,
};
pub(crate) use populations::{PopulationRow, Populations, Stretch};
pub(crate) use settling::{Fate, LONGEST_PERIOD, Settling, seek_onset};
pub(crate) use verify::verify;
