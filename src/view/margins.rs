//! Keeps ages and trails from showing an edge. They are remembered for a margin round the view as well. As
//! a pan uses that up the trails fade, everywhere at once, and when it is gone all is forgotten.

/// The width of the margin, in cells.
pub(super) const MARGIN: u32 = 48;
const FULL: f32 = MARGIN as f32;
/// About how many generations a trail shows for.
const TRAIL_LENGTH: f32 = 24.0;

/// How far beyond the near and the far side of the view, along each axis, the cells' history is known.
#[derive(Clone, Copy)]
pub(super) struct Margins([[f32; 2]; 2]);

impl Margins {
    /// The margins of a picture that remembers nothing, and so is alike everywhere.
    pub const WHOLE: Self = Self([[FULL; 2]; 2]);

    /// The margins after the view's corner has moved by `shift` and its size has changed. `None` if cells with no
    /// history are in view.
    pub fn moved(self, shift: [i32; 2], [before, after]: [[u32; 2]; 2]) -> Option<Self> {
        let along = |axis: usize| {
            let [near, far] = self.0[axis];
            let shift = shift[axis] as f32;
            [near + shift, far + before[axis] as f32 - after[axis] as f32 - shift].map(|margin| margin.min(FULL))
        };
        Some(Self([0, 1].map(along))).filter(|margins| margins.least() >= 0.0)
    }

    /// The cells in the margin gain a history as the world runs.
    pub fn aged(self, generations: u32) -> Self {
        let share = (generations as f32 / TRAIL_LENGTH).min(1.0);
        Self(self.0.map(|sides| sides.map(|margin| margin + (FULL - margin) * share)))
    }

    /// How strongly trails are drawn, from 0 to 1.
    pub fn trail_strength(self) -> f32 {
        (2.0 * self.least() / FULL).min(1.0)
    }

    fn least(self) -> f32 {
        self.0.as_flattened().iter().copied().fold(FULL, f32::min)
    }
}
