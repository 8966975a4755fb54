//! Commands for the view, its colours and its options. Those that no window shows are only remembered.

use anyhow::{Result, bail, ensure};

use super::Table;
use super::editing::selected;
use crate::life::{Point, Rect};
use crate::script::algorithm::Algorithm;
use crate::script::host::Host;
use crate::script::value::{Arguments, Reply, nothing, one, several};
use crate::script::viewport::{MAX_MAGNIFICATION, MIN_MAGNIFICATION, Viewport};
use crate::script::window_link;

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
    ("update", |host, _| window_link::update(host).map(nothing)),
    ("autoupdate", |host, given| {
        if let Some(link) = &mut host.window_link {
            link.updates_by_itself = given.flag_or(0, true);
        }
        Ok(Vec::new())
    }),
    ("settitle", |_, given| given.text(0).map(nothing)),
    ("setcursor", set_cursor),
    ("getcursor", |host, _| one(host.slot().cursor)),
    ("setoption", set_option),
    ("getoption", |host, given| one(option(host, given)?.value)),
    ("setcolor", set_colour),
    ("getcolor", |host, given| several(colour(host, &given.text(0)?)?)),
    ("setcolors", set_state_colours),
    ("getcolors", get_state_colours),
    ("overlay", |_, _| bail!("torus-life has no overlay")),
    ("ovtable", |_, _| bail!("torus-life has no overlay")),
];

/// One of Golly's options, with the values that it can take.
#[derive(Clone, Copy)]
struct GollyOption {
    name: &'static str,
    value: i64,
    min: i64,
    max: i64,
}

/// With the values that they start with.
const RANGED_OPTIONS: [GollyOption; 6] = [
    GollyOption { name: "boldspacing", value: 10, min: 2, max: 1000 },
    GollyOption { name: "drawingstate", value: 1, min: 0, max: 255 },
    GollyOption { name: "maxdelay", value: 2000, min: 0, max: 5000 },
    GollyOption { name: "mindelay", value: 250, min: 0, max: 5000 },
    GollyOption { name: "opacity", value: 80, min: 1, max: 100 },
    GollyOption { name: "showbuttons", value: 1, min: 0, max: 4 },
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
    host.slot().viewport.magnification = given.integer(0)?.clamp(MIN_MAGNIFICATION, MAX_MAGNIFICATION);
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

/// The option that the first argument names, as it now stands.
fn option(host: &Host, given: &Arguments) -> Result<GollyOption> {
    let switches =
        |names: &'static str, value: i64| names.split(' ').map(move |name| GollyOption { name, value, min: 0, max: 1 });
    let all = RANGED_OPTIONS
        .into_iter()
        .chain(switches(SWITCHES_THAT_START_ON, 1))
        .chain(switches(SWITCHES_THAT_START_OFF, 0));
    let mut option = given.choice(0, &Vec::from_iter(all.map(|option| (option.name, option))))?;
    if option.name == "drawingstate" {
        option.max = i64::from(host.layer().info().rule.states()) - 1;
    }
    option.value = host.options.get(option.name).copied().unwrap_or(option.value).min(option.max);
    Ok(option)
}

fn set_option(host: &mut Host, given: &Arguments) -> Reply {
    let old = option(host, given)?;
    host.options.insert(old.name, given.integer(1)?.clamp(old.min, old.max));
    one(old.value)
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
    let rule = layer.info().rule;
    let set = &layer.settings.colours;
    let usual =
        |state: u16| rule.colour(state as u8).unwrap_or(if state == 0 { [48; 3] } else { [255; 3] }).map(i64::from);
    (0..rule.states()).map(|state| set.get(usize::from(state)).copied().unwrap_or_else(|| usual(state))).collect()
}

fn get_state_colours(host: &mut Host, given: &Arguments) -> Reply {
    let colours = state_colours(host);
    let wanted = given.integer_or(0, -1)?;
    ensure!((-1..colours.len() as i64).contains(&wanted), "the rule has no state {wanted}");
    let chosen = colours.into_iter().zip(0..).filter(|&(_, state)| wanted < 0 || state == wanted);
    one(Vec::from_iter(chosen.flat_map(|([red, green, blue], state)| [state, red, green, blue])))
}

/// No numbers restore the usual ones, six are the ends of a gradient, and otherwise each four are a state and its colour.
fn set_state_colours(host: &mut Host, given: &Arguments) -> Reply {
    let mut colours = state_colours(host);
    let numbers = given.integers(0)?;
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
