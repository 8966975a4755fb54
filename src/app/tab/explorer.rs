//! What has been found in the world, and the visits to it.

use std::sync::Arc;

use egui::Context;

use super::framing::Framing;
use super::navigator::Navigator;
use crate::analysis::{Census, Kind, Sighting};
use crate::app::commands::{Action, Actions, ExploreAction, Section};
use crate::life::{Point, Rect};
use crate::runner::{Query, Request, RunId, Status, Target};
use crate::world::ChangeId;

/// The tour stays this many seconds with each kind.
const STAY: f64 = 3.5;
/// A click finds an object within this many pixels, and a little further in cells.
const REACH_PIXELS: f64 = 12.0;
/// What a census found in a world that has not settled may be gone after this many generations.
const UNSETTLED_LIFETIME: u64 = 300;

/// One object of a census, by its kind and its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    pub kind: usize,
    pub place: usize,
}

#[derive(Default)]
pub(crate) struct Explorer {
    pub census: Option<Arc<Census>>,
    pub sighting: Option<Box<Sighting>>,
    pub visit: Option<Visit>,
    pub hides_labels: bool,
    /// While the tour runs, the seconds that it has spent at the present object.
    tour: Option<f64>,
    /// How often a tour has started from the rarest kind.
    rounds: usize,
    /// Whether the view is on its way to the object of the visit.
    is_approaching: bool,
    /// The world as it was last seen, and the last change before the census.
    seen: Option<(RunId, ChangeId)>,
    counted_after: Option<ChangeId>,
}

/// What exploring works on.
pub(super) struct ExploredWorld<'a> {
    pub navigator: &'a mut Navigator,
    pub selection: &'a mut Option<Rect>,
    pub hovered: Option<Point>,
    pub status: &'a Status,
}

impl Explorer {
    pub fn set_census(&mut self, census: Arc<Census>) {
        *self = Self { census: Some(census), hides_labels: self.hides_labels, seen: self.seen, ..Self::default() };
    }

    pub fn is_touring(&self) -> bool {
        self.tour.is_some()
    }

    /// The user has taken the view over.
    pub fn interrupt(&mut self) {
        self.tour = None;
        self.is_approaching = false;
    }

    /// Stops the tour and forgets what was identified. Returns whether there was either.
    pub fn let_go(&mut self) -> bool {
        let was_busy = self.is_touring() || self.sighting.is_some();
        self.interrupt();
        self.sighting = None;
        was_busy
    }

    /// Whether the places of the census can still be trusted.
    pub fn is_up_to_date(&self, status: &Status) -> bool {
        self.census.as_ref().is_some_and(|census| {
            let later = status.time.timeline.now.checked_sub(census.generation);
            self.counted_after == Some(status.time.timeline.tip)
                && later.is_some_and(|later| census.unsettled_cells == 0 || later <= UNSETTLED_LIFETIME)
        })
    }

    pub fn place_of(&self, Visit { kind, place }: Visit, status: &Status) -> Option<Point> {
        let census = self.census.as_ref()?;
        let cell =
            census.kinds.get(kind)?.place_after(place, status.time.timeline.now as i64 - census.generation as i64);
        Some(status.storage.extent.locate(cell).unwrap_or(cell))
    }

    pub fn visited_kind(&self) -> Option<&Kind> {
        self.census.as_ref()?.kinds.get(self.visit?.kind)
    }

    /// Once a frame: forgets what belongs to another world, and moves the visit and the tour on.
    pub(super) fn advance(
        &mut self,
        context: &Context,
        navigator: &mut Navigator,
        status: &Status,
        actions: &mut Actions,
    ) {
        match self.seen.replace((status.run, status.time.timeline.tip)) {
            Some((run, _)) if run != status.run => {
                *self = Self { hides_labels: self.hides_labels, seen: self.seen, ..Self::default() }
            }
            Some((_, tip)) if tip != status.time.timeline.tip => self.sighting = None,
            _ => {}
        }
        // What was found says nothing of the time before.
        let now = status.time.timeline.now;
        self.sighting.take_if(|sighting| now < sighting.generation);
        if self.census.as_ref().is_some_and(|census| now < census.generation) {
            *self = Self {
                hides_labels: self.hides_labels,
                seen: self.seen,
                sighting: self.sighting.take(),
                ..Self::default()
            };
        }
        if self.census.is_some() {
            self.counted_after.get_or_insert(status.time.timeline.tip);
        }
        if let Some(cell) = self.visit.and_then(|visit| self.place_of(visit, status)).filter(|_| self.is_approaching) {
            navigator.steer(Framing::Object(cell));
            self.is_approaching = navigator.is_flying();
            if !self.is_approaching {
                actions.ask(Request::Query(Query::Identify(Target::Near { cell, reach: 12 })));
            }
        } else if let Some(stayed) = &mut self.tour {
            *stayed += f64::from(context.input(|input| input.stable_dt)).min(0.5);
            context.request_repaint();
            if *stayed >= STAY || self.visit.is_none() {
                self.tour_on(navigator, status);
            }
        }
    }

    pub(super) fn act(&mut self, explore_action: ExploreAction, explored: ExploredWorld, actions: &mut Actions) {
        let ExploredWorld { navigator, selection, hovered, status } = explored;
        let near = |cell| Target::Near { cell, reach: (2.0 + REACH_PIXELS / navigator.camera.zoom).min(60.0) as u32 };
        let was_touring = self.tour.take().is_some();
        match explore_action {
            ExploreAction::Identify => {
                let target = selection.map_or(near(hovered.unwrap_or(navigator.middle())), Target::Within);
                actions.ask(Request::Query(Query::Identify(target)));
                actions.push(Action::Show(Section::Object));
            }
            ExploreAction::IdentifyAt(cell) => actions.ask(Request::Query(Query::Identify(near(cell)))),
            ExploreAction::TakeCensus => {
                actions.push(Action::Show(Section::Census));
                actions.ask(Request::Query(Query::Census(*selection)));
            }
            ExploreAction::Visit(kind) => self.go_to(Visit { kind, place: 0 }, navigator, status),
            ExploreAction::Next | ExploreAction::Previous => {
                if let Some((visit, places)) = self.visit.zip(self.visited_kind().map(|kind| kind.places.len())) {
                    let step = if explore_action == ExploreAction::Next { 1 } else { places - 1 };
                    self.go_to(Visit { place: (visit.place + step) % places, ..visit }, navigator, status);
                }
            }
            ExploreAction::ToggleTour if was_touring => {}
            ExploreAction::ToggleTour if self.census.is_none() => {
                actions.push(Action::ShowNote("Take a census first (C).".to_owned()))
            }
            ExploreAction::ToggleTour => {
                self.visit = None;
                self.tour_on(navigator, status);
            }
            ExploreAction::SelectSighting => {
                *selection = self
                    .sighting
                    .as_ref()
                    .map(|sighting| sighting.bounds_at(status.time.timeline.now).padded(1))
                    .or(*selection)
            }
            ExploreAction::ToggleLabels => self.hides_labels ^= true,
        }
    }

    /// Goes to the tour's next object. It visits each rare kind from the rarest up, and then goes round again with the
    /// next object of each.
    fn tour_on(&mut self, navigator: &mut Navigator, status: &Status) {
        let Some(census) = self.census.clone().filter(|census| !census.kinds.is_empty()) else { return };
        let rarest = census.kinds.len() - 1;
        let is_worth_it = |kind: &usize| census.is_rare(&census.kinds[*kind]);
        let kind = self.visit.and_then(|visit| visit.kind.checked_sub(1)).filter(is_worth_it).unwrap_or(rarest);
        self.rounds += usize::from(kind == rarest);
        self.go_to(Visit { kind, place: (self.rounds - 1) % census.kinds[kind].places.len() }, navigator, status);
        self.tour = Some(0.0);
    }

    fn go_to(&mut self, visit: Visit, navigator: &mut Navigator, status: &Status) {
        let Some(cell) = self.place_of(visit, status) else { return };
        navigator.fly_to(Framing::Object(cell));
        self.visit = Some(visit);
        self.is_approaching = true;
        self.sighting = None;
    }
}
