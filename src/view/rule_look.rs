//! The colours of a rule's states, and what else the shaders are told of it.

use super::scene::Look;
use super::theme::{Palette, Theme};
use crate::engine::Frame;
use crate::formats::{Rgb, Style};
use crate::life::{Rule, Transitions};

/// The theme's palette, unless the style or the rule's states have colours. A rule's colours are chosen for a dark
/// ground, or come with their own.
pub(super) fn palette_for(Look { theme, style, .. }: &Look, rule: Rule, is_coloured: bool) -> Palette {
    let palette = if is_coloured {
        state_colour(style, rule, 0).map_or(Theme::Dark.palette(), on_ground)
    } else {
        let base = style.states[0].or(style.ground).map_or(theme.palette(), on_ground);
        let young = style.states[1].or(style.alive).map_or(base.young, levels);
        let palette = Palette { young, dying: style.states[2].map_or(base.dying, levels), ..base };
        if theme.has_ages() && palette != theme.palette() {
            let old = style.old.map_or(young, levels);
            let trail = style.trail.map_or(base.ground, levels);
            Palette { mature: std::array::from_fn(|at| young[at].midpoint(old[at])), old, trail, ..palette }
        } else {
            Palette {
                old: style.old.map_or(base.old, levels),
                trail: style.trail.map_or(base.trail, levels),
                ..palette
            }
        }
    };
    Palette { lines: style.lines.map_or(palette.lines, levels), ..palette }
}

/// The plain palette that suits a ground.
fn on_ground(ground: Rgb) -> Palette {
    let is_light = ground.map(u32::from).iter().sum::<u32>() > 3 * 128;
    let lines = levels(ground).map(|level| if is_light { 0.82 * level } else { level + 0.12 });
    Palette { ground: levels(ground), lines, ..if is_light { Theme::Light } else { Theme::Dark }.palette() }
}

fn levels([red, green, blue]: Rgb) -> [f32; 4] {
    [red, green, blue, 255].map(|level| f32::from(level) / 255.0)
}

pub(super) fn state_colour(style: &Style, rule: Rule, state: u8) -> Option<Rgb> {
    style.states[usize::from(state)].or_else(|| rule.colour(state))
}

/// A `RuleLook` of `shaders/view/rule.wgsl`.
pub(super) fn rule_look(frame: &Frame, palette: &Palette, style: &Style) -> [u32; 16 + 256] {
    // Where there are no transitions to guess ages by, every cell seems to stay as it is.
    let transitions = frame
        .rule
        .shown_transitions(frame.generation)
        .unwrap_or_else(|| Transitions::from_fn(|square| square & 16 != 0));
    let ground = [0, 1, 2].map(|channel| (palette.ground[channel] * 255.0).round() as u8);
    let colours = (0..=255)
        .map(|state| state_colour(style, frame.rule, state).unwrap_or(ground))
        .map(|[red, green, blue]| u32::from_le_bytes([red, green, blue, 255]));
    let mut words = bytemuck::cast::<_, [u32; 16]>(transitions.words()).into_iter().chain(colours);
    std::array::from_fn(|_| words.next().unwrap_or(0))
}
