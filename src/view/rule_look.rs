//! The colours of a rule's states, and what else the shaders are told of it.

use super::theme::{Palette, Theme};
use crate::engine::Frame;
use crate::life::{Rule, Transitions};

/// The theme's own, unless the rule's states have colours. Those are chosen for a dark ground, or bring their own.
pub(super) fn palette_for(theme: Theme, rule: Rule, is_coloured: bool) -> Palette {
    if !is_coloured {
        return theme.palette();
    }
    let Some(ground) = rule.colour(0) else { return Theme::Dark.palette() };
    let is_light = ground.map(u32::from).iter().sum::<u32>() > 3 * 128;
    let ground = [ground[0], ground[1], ground[2], 255].map(|level| f32::from(level) / 255.0);
    let lines = ground.map(|level| if is_light { 0.82 * level } else { level + 0.12 });
    Palette { ground, lines, ..if is_light { Theme::Light } else { Theme::Dark }.palette() }
}

/// A `RuleLook` of `shaders/view/rule.wgsl`.
pub(super) fn rule_look(frame: &Frame, palette: &Palette) -> [u32; 16 + 256] {
    // Where there are no transitions to guess ages by, every cell seems to stay as it is.
    let transitions = frame
        .rule
        .shown_transitions(frame.generation)
        .unwrap_or_else(|| Transitions::from_fn(|square| square & 16 != 0));
    let ground = [0, 1, 2].map(|channel| (palette.ground[channel] * 255.0).round() as u8);
    let colours = (0..=255)
        .map(|state| frame.rule.colour(state).unwrap_or(ground))
        .map(|[red, green, blue]| u32::from_le_bytes([red, green, blue, 255]));
    let mut words = bytemuck::cast::<_, [u32; 16]>(transitions.words()).into_iter().chain(colours);
    std::array::from_fn(|_| words.next().unwrap_or(0))
}
