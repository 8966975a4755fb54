//! What a key or a button does.

use std::sync::Arc;

use egui::{Response, Ui};

use super::icons::Icon;
use super::keys::Binding;
use super::navigator::{Framing, Tracking};
use super::panels::Panel;
use super::pointer::{Tool, selectable};
use super::{Order, Overlay, Purpose};
use crate::life::{Point, Rect, Soup, Transform};
use crate::runner::{Event, Request, Status};
use crate::view::Theme;
use crate::world::{Change, Command};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    PlayOrPause,
    StepForward,
    StepBack,
    Faster,
    Slower,
    BackToStart,
    NewSoup,
    ClearGrid,
    ZoomIn,
    ZoomOut,
    Fit,
    FitGrid,
    GoToOrigin,
    ToggleActivity,
    NextHotSpot,
    FollowShip,
    NextTheme,
    ToggleGridLines,
    ToggleOverlay,
    ToggleFullScreen,
    UseTool(Tool),
    Undo,
    Redo,
    SelectAll,
    Copy,
    Cut,
    Paste,
    ClearSelection,
    FillSelection,
    Transform(Transform),
    Escape,
    Open,
    OpenClipboard,
    Resume,
    Save,
    TogglePanel(Panel),
    Quit,
}

impl Action {
    /// Whether holding its key down does it again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::StepForward
                | Self::StepBack
                | Self::Undo
                | Self::Redo
                | Self::Faster
                | Self::Slower
                | Self::ZoomIn
                | Self::ZoomOut
        )
    }
}

impl Overlay {
    pub(super) fn act(&mut self, action: Action, status: &Status) {
        self.notices.shows_hint = false;
        let living = status.count.and_then(|count| count.bounds);
        match action {
            Action::PlayOrPause if status.busy.is_some() => self.orders.push(Order::Cancel),
            Action::PlayOrPause => self.ask(Request::PlayOrPause),
            Action::StepForward => self.ask(Request::Apply(Command::Advance(1))),
            Action::StepBack => self.ask(Request::StepBack),
            Action::Faster => self.speed = self.speed.faster(),
            Action::Slower => self.speed = self.speed.slower(),
            Action::BackToStart => self.ask(Request::Apply(Command::Seek(status.start))),
            Action::NewSoup => {
                self.start_soup(Soup { seed: Soup::random_seed(), density: self.forms.world.density() }, status)
            }
            Action::ClearGrid => self.start_soup(Soup::EMPTY, status),

            Action::ZoomIn => self.navigator.zoom_by(2.0, None),
            Action::ZoomOut => self.navigator.zoom_by(0.5, None),
            Action::Fit => self.navigator.fly_to(living.map_or(Framing::Grid, Framing::Pattern)),
            Action::FitGrid => self.navigator.fly_to(Framing::Grid),
            Action::GoToOrigin => self.navigator.fly_to(Framing::Centre(Point::default())),
            Action::ToggleActivity => self.shows_activity ^= true,
            Action::NextHotSpot => self.ask(Request::NextHotSpot(self.navigator.middle())),
            Action::FollowShip if self.navigator.tracking == Tracking::Ship && status.followed.is_some() => {
                self.navigator.tracking = Tracking::Off
            }
            Action::FollowShip => {
                let rect = self.selection.take().unwrap_or_else(|| self.navigator.middle_third());
                self.ask(Request::Follow(Some(rect)));
                self.navigator.tracking = Tracking::Ship;
            }
            Action::NextTheme => {
                self.settings.theme = match self.settings.theme {
                    Theme::Aurora => Theme::Dark,
                    Theme::Dark => Theme::Light,
                    Theme::Light => Theme::Aurora,
                }
            }
            Action::ToggleGridLines => self.settings.grid_lines ^= true,
            Action::ToggleOverlay => {
                self.is_hidden ^= true;
                if self.is_hidden {
                    self.hear(Event::Note("H brings the controls back.".to_owned()));
                }
            }
            Action::ToggleFullScreen => self.orders.push(Order::ToggleFullScreen),

            Action::UseTool(tool) => self.tool = tool,
            Action::Undo => self.ask(Request::Apply(Command::Undo)),
            Action::Redo => self.ask(Request::Apply(Command::Redo)),
            Action::SelectAll => {
                (self.tool, self.selection) =
                    (Tool::Select, living.filter(|_| !status.is_running).or(Some(status.grid.rect())))
            }
            Action::Paste => self.orders.push(Order::Paste),
            Action::Copy => self.with_selection(Request::Copy),
            Action::Cut => self.with_selection(Request::Cut),
            Action::ClearSelection => self.with_selection(|rect| Change::clear(rect).into()),
            Action::FillSelection => {
                let soup = Soup { seed: Soup::random_seed(), density: self.forms.world.density() };
                self.with_selection(|rect| Change::Fill { rect, soup }.into());
            }
            Action::Transform(transform) => self.transform(transform, status),
            Action::Escape => self.escape(status),

            Action::Open => self.orders.push(Order::Dialog(Purpose::Open)),
            Action::OpenClipboard => self.orders.push(Order::OpenClipboard),
            Action::Resume => {
                match self.earlier.iter().find(|earlier| Some(&earlier.path) != status.journal.as_ref()) {
                    Some(earlier) => self.ask(Request::Resume(earlier.path.clone())),
                    None => self.hear(Event::Note("There is no earlier world.".to_owned())),
                }
            }
            Action::Save => self.orders.push(Order::Dialog(Purpose::SaveWorld)),
            Action::TogglePanel(panel) => {
                (self.panel, self.is_hidden) = ((self.panel != Some(panel)).then_some(panel), false)
            }
            Action::Quit => self.orders.push(Order::Quit),
        }
    }

    pub(super) fn start_soup(&mut self, soup: Soup, status: &Status) {
        self.ask(Change::Soup { grid: status.nominal_grid, rule: status.rule, soup });
    }

    /// Takes the selection and its cells from `rect` to `to`, if the grid has room for them there.
    pub(super) fn move_selection(&mut self, rect: Rect, transform: Option<Transform>, to: Rect, status: &Status) {
        if selectable(to, status.grid) == Some(to) {
            self.selection = Some(to);
            self.ask(Change::Move { rect, transform, to: to.corner() });
        } else {
            self.hear(Event::Error(format!("the selection would not fit on the {} there", status.grid)));
        }
    }

    fn needed_selection(&mut self) -> Option<Rect> {
        if self.selection.is_none() {
            self.hear(Event::Note("Select some cells first: F4, then drag.".to_owned()));
        }
        self.selection
    }

    fn with_selection(&mut self, request: impl FnOnce(Rect) -> Request) {
        if let Some(rect) = self.needed_selection() {
            self.ask(request(rect));
        }
    }

    fn transform(&mut self, transform: Transform, status: &Status) {
        if let Some((pattern, bounds)) = self.floating.as_ref().and_then(|pattern| Some((pattern, pattern.bounds()?))) {
            self.floating = Some(Arc::new(transform.apply(pattern, bounds.width, bounds.height)));
        } else if let Some(rect) = self.needed_selection() {
            self.move_selection(rect, Some(transform), transform.frame(rect), status);
        }
    }

    fn escape(&mut self, status: &Status) {
        if status.busy.is_some() {
            self.orders.push(Order::Cancel);
        } else if self.prompt.take().is_none() && self.floating.take().is_none() && self.selection.take().is_none() {
            (self.panel, self.is_hidden) = (None, false);
            self.notices.dismiss();
        }
    }

    /// Gives a control the tooltip of an action, and does the action when it is clicked.
    pub(super) fn wire(&mut self, control: Response, action: Action, status: &Status) {
        let control = match Binding::of(action) {
            Some(binding) => {
                control.on_hover_ui(|ui| drop(ui.label(format!("{} ({})", binding.label, binding.keys(ui.ctx())))))
            }
            None => control,
        };
        if control.clicked() {
            self.act(action, status);
        }
    }

    pub(super) fn button(&mut self, ui: &mut Ui, text: &str, action: Action, status: &Status) {
        self.wire(ui.button(text), action, status);
    }

    pub(super) fn toggle(&mut self, ui: &mut Ui, text: &str, mut is_on: bool, action: Action, status: &Status) {
        self.wire(ui.checkbox(&mut is_on, text), action, status);
    }

    pub(super) fn icon_button(&mut self, ui: &mut Ui, icon: Icon, is_lit: bool, action: Action, status: &Status) {
        self.wire(icon.button(ui, Binding::of(action).map_or("", |binding| binding.label), is_lit), action, status);
    }
}
