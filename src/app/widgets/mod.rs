//! The look of the window, and the pieces that its parts are made of. Nothing here knows of commands or tabs.

mod buttons;
mod fields;
mod layout;
mod listing;
mod lists;
mod numbers;
mod plot;
mod previews;
mod theme;
mod thumbnail;

pub(super) use buttons::{
    Icon, dropdown, icon_button, icon_text, menu_item, menu_row, paint_icon_in, primary_button, segments,
};
pub(super) use fields::{
    ValueField, choices, field, focus_and_select, has_shift, optional_field, slider, symmetry_menu, text_edit,
    was_entered,
};
pub(super) use layout::{caption, error_label, floating, heading, line_of, menu, modal, readout, small_note, strong};
pub(super) use listing::{FileEntry, Listing, PATTERN_EXTENSIONS, POLLING_INTERVAL};
pub(super) use lists::{ListFilter, code_lines, list_row, long_list, picture_row};
pub(super) use numbers::{count_text, parse_count, parse_generation, rarity};
pub(super) use plot::{line_plot, population_plot};
pub(super) use previews::{Preview, Previews};
pub(crate) use theme::TEXT_FONT;
pub(super) use theme::{CONTROL, GAP, RADIUS, TIGHT, colours, follow_theme, install_style, state_colour};
pub(super) use thumbnail::{WHOLE_TEXTURE, fitting_zoom, image, paint_thumbnail, thumbnail};
