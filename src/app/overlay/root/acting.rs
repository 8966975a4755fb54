//! Carries out the actions that keys and controls ask for.

use super::Overlay;
use crate::app::overlay::action::Action;
use crate::app::overlay::explorer::Field;
use crate::app::overlay::file_request::{Subjects, file_request};
use crate::app::overlay::floating::Floating;
use crate::app::overlay::navigator::Framing;
use crate::app::overlay::notices::NoticeKind;
use crate::app::overlay::order::Order;
use crate::app::overlay::palette::Palette;
use crate::app::overlay::purpose::Purpose;
use crate::app::overlay::steering::steer;
use crate::app::overlay::wiring::Actions;
use crate::life::{Cells, Soup, rule_like};
use crate::runner::{EditRequest, Event, Request, Speed, Status, TimeRequest};
use crate::world::{Change, Command};
use std::path::PathBuf;

impl Overlay {
    /// Returns whether there were any.
    pub(super) fn act_on(&mut self, actions: &mut Actions, status: &Status) -> bool {
        let mut has_acted = false;
        while let Some(action) = actions.pop() {
            self.act(action, status, actions);
            has_acted = true;
        }
        self.notices.shows_hint &= !has_acted;
        has_acted
    }

    fn act(&mut self, action: Action, status: &Status, actions: &mut Actions) {
        let (view, navigator, density) = (&mut self.panels.view, &mut self.navigator, self.panels.world.soup.density());

        match action {
            Action::PlayOrPause => self.orders.push(Order::PlayOrPause),
            Action::StepForward => actions.ask(Request::from(Command::Advance(1))),
            Action::StepBack => actions.ask(Request::Time(TimeRequest::StepBack)),
            Action::Faster => self.speed = self.speed.faster().min(Speed::fastest_on(status.grid)),
            Action::ToggleHyperspeed if !status.grid.is_open() => {
                actions.push(Action::ShowNote("Hyperspeed needs an open plane.".to_owned()))
            }
            Action::ToggleHyperspeed => {
                self.speed = if self.speed == Speed::HYPER { Speed::default() } else { Speed::HYPER }
            }
            Action::Slower => self.speed = self.speed.slower(),
            Action::BackToStart => actions.ask(Request::from(Command::Seek(status.time.start))),
            Action::NewSoup => match self.panels.world.new_soup(status) {
                Ok(change) => self.replace_world(Order::World(change.into()), "A new soup has replaced the world."),
                Err(error) => actions.show_error(&error),
            },
            Action::ClearGrid => self.replace_world(
                Order::World(Change::uniform_soup(status.grid, status.rule, Soup::EMPTY).into()),
                "The grid has been cleared.",
            ),
            Action::Restart => self.replace_world(
                Order::World(Request::Edit(EditRequest::Restart)),
                "This is now generation 0 of a new run.",
            ),
            Action::RandomRule => actions.ask(Change::SetRule(rule_like(status.rule, &mut fastrand::Rng::new()))),
            Action::SuggestDensity(density) => self.panels.world.soup.set_density(density),
            Action::OpenPalette | Action::AskForCell => self.palette = Some(Palette::new(action == Action::AskForCell)),
            Action::GoToCell(cell) => {
                self.editor.go_to(cell);
                navigator.fly_to(Framing::Spot(cell));
            }
            Action::ToggleComments if status.origin.about.comments.is_empty() => {
                actions.push(Action::ShowNote("This world has no comments.".to_owned()))
            }
            Action::ToggleComments => self.shows_comments ^= true,
            Action::Browse(places) => self.panels.browse.step(places),

            Action::Steer(steering) => {
                self.explorer.interrupt();
                steer(steering, navigator, &mut self.editor.selection, status, actions);
            }
            Action::ToggleActivity => view.shows_activity ^= true,
            Action::NextTheme => view.theme = view.theme.next(),
            Action::ToggleGridLines => view.grid_lines ^= true,
            Action::ToggleOverlay => {
                self.is_hidden ^= true;
                if self.is_hidden {
                    self.hear(Event::Note("H brings the controls back.".to_owned()));
                }
            }
            Action::ToggleFullScreen => self.orders.push(Order::ToggleFullScreen),
            Action::TogglePanel(panel) | Action::ClickPanel(panel) => {
                self.panels.toggle(panel, action == Action::TogglePanel(panel));
                self.is_hidden = false;
            }

            Action::Edit(editing) => self.editor.act(editing, density, status, actions),
            Action::Explore(exploring) => {
                let field = Field {
                    navigator,
                    selection: &mut self.editor.selection,
                    hovered: self.hovered,
                    open_panel: &mut self.panels.open,
                    status,
                };
                self.explorer.act(exploring, field, actions);
            }
            Action::Undo => actions.ask(Request::from(Command::Undo)),
            Action::Redo => actions.ask(Request::from(Command::Redo)),
            Action::Paste => self.orders.push(Order::Paste),
            Action::Float(pattern) => self.float(pattern),
            Action::Escape if self.flight.is_some() => self.toggle_flight(status),
            Action::ToggleFlight => self.toggle_flight(status),
            Action::Escape => self.escape(status),
            Action::StopWork => self.orders.push(Order::StopWork),

            Action::Open => self.choose_file(Purpose::Open),
            Action::Save => self.choose_file(Purpose::SaveWorld),
            Action::ChooseFile(purpose) => self.choose_file(purpose),
            Action::UseFile(purpose, path) => {
                self.chooser.close_prompt();
                self.use_file(purpose, path, status);
            }
            Action::OpenClipboard => self.orders.push(Order::OpenClipboard),
            Action::Resume => match self.panels.file.other_journals(status).next() {
                Some(journal) => actions.ask(Request::Time(TimeRequest::Resume(journal.path.clone()))),
                None => actions.push(Action::ShowNote("There is no earlier world.".to_owned())),
            },
            Action::Quit => self.ask_to_quit(),

            Action::Ask(request) => self.ask(request),
            Action::ShowNote(text) => self.hear(Event::Note(text)),
            Action::ShowError(text) => self.hear(Event::Error(text)),
        }
    }

    /// Asks for another world, and says how to get this one back.
    fn replace_world(&mut self, order: Order, what: &str) {
        self.orders.push(order);
        self.notices.withdraw_undo();
        self.notices.add(what.to_owned(), NoticeKind::Undoable);
    }

    pub(super) fn float(&mut self, cells: Cells) {
        self.editor.floating = Floating::paste(cells, self.hovered.unwrap_or(self.navigator.middle()));
    }

    /// The strokes of one frame go out as one request.
    fn ask(&mut self, request: Request) {
        if matches!(
            request,
            Request::Edit(EditRequest::Apply(_))
                | Request::Time(TimeRequest::Go(Command::Undo | Command::Redo))
                | Request::Edit(EditRequest::Draw(_))
                | Request::Edit(EditRequest::Place(_))
        ) {
            self.notices.withdraw_undo();
        }
        let unabsorbed = match self.orders.last_mut() {
            Some(Order::World(last)) => last.absorb(request),
            _ => Some(request),
        };
        self.orders.extend(unabsorbed.map(Order::World));
    }

    /// Closes or stops whatever is foremost.
    fn escape(&mut self, status: &Status) {
        if self.palette.take().is_some() || self.quitting.call_off() || self.chooser.close_prompt() {
            return;
        }
        if status.backlog.busy.is_some() {
            self.orders.push(Order::StopWork);
        } else if !self.explorer.let_go() && !self.editor.let_go() {
            self.panels.open = None;
            self.is_hidden = false;
            self.notices.dismiss();
        }
    }

    fn choose_file(&mut self, purpose: Purpose) {
        if !self.chooser.begin(purpose) {
            return self.hear(Event::Note("A file dialog is open already, perhaps behind this window.".to_owned()));
        }

        self.orders.push(Order::Dialog(purpose));
    }

    pub(super) fn use_file(&mut self, purpose: Purpose, chosen: PathBuf, status: &Status) {
        let subjects = Subjects {
            selection: self.editor.selection,
            scene: self.scene(),
            panels: &self.panels,
            explorer: &self.explorer,
            status,
        };
        match file_request(purpose, chosen, &subjects) {
            Ok(request) => self.ask(request),
            Err(error) => self.hear(Event::Error(format!("{error:#}"))),
        }
    }
}
