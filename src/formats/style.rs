//! What a pattern's commands, or a script, say of colours and grid lines. All that is not said is left to the user.

pub(crate) type Rgb = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    /// The colour of dead cells. It and the next three are for rules whose states have no colours of their own.
    pub ground: Option<Rgb>,
    pub alive: Option<Rgb>,
    /// What a cell cools to as it ages.
    pub old: Option<Rgb>,
    /// The colour of cells that have just died.
    pub trail: Option<Rgb>,
    pub states: [Option<Rgb>; 256],
    pub lines: Option<Rgb>,
    pub grid_lines: Option<bool>,
    /// How many grid lines apart the bold ones are. With 0, none is bold.
    pub bold_every: Option<u8>,
}

impl Default for Style {
    fn default() -> Self {
        Self::NONE
    }
}

/// LifeViewer's themes in the order of their numbers, each with its ground, its live cells and any trail.
const THEMES: [(&str, u32, u32, Option<u32>); 20] = [
    ("Mono", 0x000000, 0xffffff, None),
    ("Blues", 0x000000, 0x00ffff, Some(0x0000ff)),
    ("Fire", 0x000000, 0xff9000, Some(0xa00000)),
    ("Poison", 0x000000, 0x00ffff, Some(0x008000)),
    ("Yellow", 0x002080, 0xffff00, Some(0x800080)),
    ("Gray", 0x000000, 0xb0b0b0, Some(0x686868)),
    ("Inverse", 0xffffff, 0x000000, None),
    ("Day", 0xffffff, 0x0000ff, Some(0x00ffff)),
    ("Occupied", 0x000000, 0xf0f0f0, Some(0xf0f0f0)),
    ("Red", 0x000000, 0xf0f0f0, Some(0xa00000)),
    ("LifeHistory", 0x000000, 0x00f000, Some(0x0000a0)),
    ("Generations", 0x000000, 0xffff00, Some(0xff0000)),
    ("Golly", 0x303030, 0xffffff, None),
    ("MCell", 0x000000, 0xffff00, None),
    ("Catagolue", 0xc0ffee, 0x000000, Some(0xa0ddcc)),
    ("Caterer", 0x36393e, 0xffffff, None),
    ("Life32", 0xffffff, 0x000080, None),
    ("Margolus", 0x000000, 0xffff00, Some(0x000080)),
    ("PCA", 0x000000, 0xb0b0b0, Some(0x404040)),
    ("Book", 0xffffff, 0x000000, Some(0xc0dcff)),
];

impl Style {
    pub const NONE: Self = Self {
        ground: None,
        alive: None,
        old: None,
        trail: None,
        states: [None; 256],
        lines: None,
        grid_lines: None,
        bold_every: None,
    };

    pub fn without_colours(self) -> Self {
        Self { grid_lines: self.grid_lines, bold_every: self.bold_every, ..Self::NONE }
    }

    /// Takes the colours of one of LifeViewer's themes, by its name or its number.
    pub(super) fn use_theme(&mut self, theme: &str) -> Option<()> {
        let named = || THEMES.iter().find(|(name, ..)| name.eq_ignore_ascii_case(theme));
        let &(_, ground, alive, trail) =
            theme.parse::<usize>().map_or_else(|_| named(), |number| THEMES.get(number))?;
        let rgb = |hex: u32| [16, 8, 0].map(|shift| (hex >> shift) as u8);
        self.ground = Some(rgb(ground));
        self.alive = Some(rgb(alive));
        self.old = None;
        self.trail = trail.map(rgb);
        Some(())
    }

    /// `colour` starts with three numbers, or with one word such as `#ff8000` or `Orange`.
    pub(super) fn set_colour(&mut self, what: &str, colour: &[&str]) -> Option<()> {
        let level = |at: usize| colour.get(at)?.parse::<u8>().ok();
        let colour = match level(0) {
            Some(red) => [red, level(1)?, level(2)?],
            None => *csscolorparser::parse(colour.first()?).ok()?.to_rgba8().first_chunk()?,
        };
        let slot = match what {
            "BACKGROUND" => &mut self.ground,
            "ALIVE" => &mut self.alive,
            "ALIVERAMP" => &mut self.old,
            "DEAD" => &mut self.trail,
            "GRID" => &mut self.lines,
            state => &mut self.states[usize::from(state.parse::<u8>().ok()?)],
        };
        *slot = Some(colour);
        Some(())
    }
}
