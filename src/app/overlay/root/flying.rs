//! Gives a benchmark flight the controls that it takes over.

use super::Overlay;
use crate::app::overlay::flight::{Controls, Flight, Progress};
use crate::app::overlay::navigator::Framing;
use crate::app::overlay::order::Order;
use crate::runner::{Event, Query, Request, Status};
use egui::Context;

impl Overlay {
    fn flight_and_controls(&mut self) -> (&mut Option<Flight>, Controls<'_>) {
        let vsync = self.vsync();
        (
            &mut self.flight,
            Controls { navigator: &mut self.navigator, speed: &mut self.speed, orders: &mut self.orders, vsync },
        )
    }

    pub(super) fn toggle_flight(&mut self, status: &Status) {
        let (slot, controls) = self.flight_and_controls();
        match slot.take() {
            Some(flight) => flight.end(controls, status),
            None => *slot = Some(Flight::start(controls, status)),
        }
    }

    pub(super) fn fly(&mut self, context: &Context, status: &Status) {
        let (time, (flight, controls)) = (context.input(|input| input.time), self.flight_and_controls());
        match flight.as_mut().map(|flight| flight.advance(time, &controls, status)) {
            Some(Progress::At(camera)) => {
                self.navigator.cut_to(Framing::Exactly(camera));
                context.request_repaint();
            }
            Some(Progress::Ended(result)) => {
                self.panels.flights.unchecked = Some(result);
                self.orders.push(Order::World(Request::Query(Query::Verify)));
                self.toggle_flight(status);
            }
            Some(Progress::Disturbed) => {
                self.hear(Event::Note(
                    "The flight was stopped, because the world, its speed or the window changed.".to_owned(),
                ));
                self.toggle_flight(status);
            }
            None => {}
        }
        self.panels.flights.share_done = self.flight.as_ref().map(|flight| flight.share_done(time));
    }
}
