//! Commands for the view, its colours and its options. Those that no window shows are only remembered.

use anyhow::{Result, bail, ensure};

use super::Table;
use super::editing::selected;
use crate::life::{Point, Rect};
use crate::script::algorithm::Algorithm;
use crate::script::host::Host;
use crate::script::mirror;
use crate::script::value::{Arguments, Reply, nothing, one, several};
use crate::script::viewport::{GREATEST_MAGNIFICATION, LEAST_MAGNIFICATION, Viewport};

pub(super) const TABLE: Table = &[
    ("setpos", set_position),
    ("getpos", get_position),
    ("setmag", set_magnification),
    ("getmag", |host, _| one(host.slot().viewport.magnification)),
    ("fit", |host, _| {
        let bounds = host.layer().count(None)?.bounds;
        fit(host, bounds)
    }),
    ("fitsel", |host, _| fit(host, Some(selected(host)?))),
    ("visrect", |host, given| one(host.slots[host.current].viewport.shows(given.rect(0)?, host.view_pixels))),
    ("setview", |host, given| {
        given.point(0).map(|size| host.view_pixels = [size.x.max(0), size.y.max(0)]).map(nothing)
    }),
    ("getview", |host, _| several(host.view_pixels)),
    ("update", |host, _| mirror::update(host).map(nothing)),
    ("autoupdate", |host, given| {
        host.mirror.iter_mut().for_each(|mirror| mirror.updates_by_itself = given.flag_or(0, true));
        Ok(Vec::new())
    }),
    ("settitle", |_, given| given.text(0).map(nothing)),
    ("setcursor", set_cursor),
    ("getcursor", |host, _| one(host.slot().cursor)),
    ("setoption", set_option),
    ("getoption", |host, given| one(option(host, given)?.1)),
    ("setcolor", set_colour),
    ("getcolor", |host, given| several(colour(host, &given.text(0)?)?)),
    ("setcolors", set_state_colours),
    ("getcolors", get_state_colours),
    ("overlay", |_, _| bail!("torus-life has no overlay")),
    ("ovtable", |_, _| bail!("torus-life has no overlay")),
];

/// Each option's name, its first value, its least and its greatest.
const RANGED_OPTIONS: [(&str, i64, i64, i64); 6] = [
    ("boldspacing", 10, 2, 1000),
    ("drawingstate", 1, 0, 255),
    ("maxdelay", 2000, 0, 5000),
    ("mindelay", 250, 0, 5000),
    ("opacity", 80, 1, 100),
    ("showbuttons", 1, 0, 4),
];
const SWITCHES_THAT_START_ON: &str = "restoreview savexrle showboldlines showcellborders showeditbar showfiles showgrid \
    showpopulation showprogress showscrollbars showstatusbar showtoolbar switchlayers synccursors";
const SWITCHES_THAT_START_OFF: &str = "autofit fullscreen hashing hyperspeed showallstates showexact showhashinfo showicons \
    showlayerbar showoverlay showpatterns showscripts showtimeline smartscale stacklayers swapcolors syncviews tilelayers";

fn set_position(host: &mut Host, given: &Arguments) -> Reply {
    let middle = Point::new(given.written_number(0)? as i64, given.written_number(1)? as i64);
    ensure!(host.layer().info().grid.room().holds(middle), "that cell is outside the grid");
    host.slot().viewport.middle = middle;
    Ok(Vec::new())
}

fn get_position(host: &mut Host, given: &Arguments) -> Reply {
    let Point { x, y } = host.slot().viewport.middle;
    several([given.write_number(0, x.into())?, given.write_number(0, y.into())?])
}

fn set_magnification(host: &mut Host, given: &Arguments) -> Reply {
    host.slot().viewport.magnification = given.integer(0)?.clamp(LEAST_MAGNIFICATION, GREATEST_MAGNIFICATION);
    Ok(Vec::new())
}

fn fit(host: &mut Host, rect: Option<Rect>) -> Reply {
    host.slot().viewport = rect.map(|rect| Viewport::fitting(rect, host.view_pixels)).unwrap_or_default();
    Ok(Vec::new())
}

fn set_cursor(host: &mut Host, given: &Arguments) -> Reply {
    let cursor =
        given.choice(0, &["Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"].map(|name| (name, name)))?;
    one(std::mem::replace(&mut host.slot().cursor, cursor))
}

/// Of the one that the first argument names: that name, its value, its least and its greatest.
fn option(host: &Host, given: &Arguments) -> Result<(&'static str, i64, i64, i64)> {
    let switches = |names: &'static str, first: i64| names.split(' ').map(move |name| (name, first, 0, 1));
    let all = RANGED_OPTIONS
        .into_iter()
        .chain(switches(SWITCHES_THAT_START_ON, 1))
        .chain(switches(SWITCHES_THAT_START_OFF, 0));
    let (name, first, least, most) = given.choice(0, &Vec::from_iter(all.map(|option| (option.0, option))))?;
    let most = if name == "drawingstate" { i64::from(host.layer().info().rule.states()) - 1 } else { most };
    Ok((name, host.options.get(name).copied().unwrap_or(first).min(most), least, most))
}

fn set_option(host: &mut Host, given: &Arguments) -> Reply {
    let (name, old, least, most) = option(host, given)?;
    host.options.insert(name, given.integer(1)?.clamp(least, most));
    one(old)
}

fn colour(host: &Host, name: &str) -> Result<[i64; 3]> {
    let first = match name {
        "border" => [128, 128, 128],
        "paste" => [255, 0, 0],
        "select" => [75, 175, 0],
        // Old scripts have these names.
        "deadcells" => state_colours(host)[0],
        _ if name.starts_with("livecells") => state_colours(host)[1],
        "hashing" | "nothashing" => [255, 255, 255],
        _ if Algorithm::NAMES.iter().any(|(known, _)| *known == name) => [255, 255, 255],
        _ => bail!("no colour is called {}", crate::support::quoted(name)),
    };
    Ok(host.colours.get(name).copied().unwrap_or(first))
}

fn set_colour(host: &mut Host, given: &Arguments) -> Reply {
    let old = colour(host, &given.text(0)?)?;
    host.colours.insert(given.text(0)?, [given.within(1, 0, 255)?, given.within(2, 0, 255)?, given.within(3, 0, 255)?]);
    several(old)
}

fn state_colours(host: &Host) -> Vec<[i64; 3]> {
    let layer = host.layer();
    let (rule, set) = (layer.info().rule, &layer.settings.colours);
    let usual =
        |state: u16| rule.colour(state as u8).unwrap_or(if state == 0 { [48; 3] } else { [255; 3] }).map(i64::from);
    (0..rule.states()).map(|state| set.get(usize::from(state)).copied().unwrap_or_else(|| usual(state))).collect()
}

fn get_state_colours(host: &mut Host, given: &Arguments) -> Reply {
    let (colours, wanted) = (state_colours(host), given.integer_or(0, -1)?);
    ensure!((-1..colours.len() as i64).contains(&wanted), "the rule has no state {wanted}");
    let chosen = colours.into_iter().zip(0..).filter(|&(_, state)| wanted < 0 || state == wanted);
    one(Vec::from_iter(chosen.flat_map(|([red, green, blue], state)| [state, red, green, blue])))
}

/// No numbers restore the usual ones, six are the ends of a gradient, and otherwise each four are a state and its colour.
fn set_state_colours(host: &mut Host, given: &Arguments) -> Reply {
    let (mut colours, numbers) = (state_colours(host), given.integers(0)?);
    ensure!(numbers.len() == 6 || numbers.len() % 4 == 0, "there must be 6 numbers, or a multiple of 4");
    ensure!(numbers.iter().all(|number| (-1..=255).contains(number)), "the parts of a colour are from 0 to 255");
    if numbers.len() == 6 {
        let steps = (colours.len() as i64 - 2).max(1);
        for (colour, step) in colours[1..].iter_mut().zip(0..) {
            *colour = [0, 1, 2].map(|part| numbers[part] + (numbers[part + 3] - numbers[part]) * step / steps);
        }
    } else {
        for &[state, red, green, blue] in numbers.as_chunks().0 {
            let states = if state < 0 { 1..colours.len() } else { state as usize..state as usize + 1 };
            ensure!(states.end <= colours.len(), "the rule has no state {state}");
            colours[states].fill([red, green, blue]);
        }
    }
    host.layer().settings.colours = if numbers.is_empty() { Vec::new() } else { colours };
    Ok(Vec::new())
}
