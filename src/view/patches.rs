//! Cuts a view into patches, across each of which the picture is drawn alike. Lengths are in pixels.

use super::theme::Palette;

const REPEAT_OPACITY: f32 = 0.3;
const SEAM_OPACITY: f32 = 0.2;

/// What lies along one side of the view.
pub(super) struct Axis {
    pub length: f64,
    /// The place in the picture at the start of the view.
    pub first_sample: f64,
    pub pixels_per_sample: f64,
    /// The samples that have been taken, which on a torus may be of one copy only.
    pub known: [f64; 2],
    pub samples_per_period: Option<f64>,
    /// Outside this the torus only repeats itself, and is dimmed.
    pub bright: [f64; 2],
    /// One seam, and the way to the next.
    pub seams: Option<[f64; 2]>,
}

/// A stretch of an axis.
struct Band {
    ends: [f64; 2],
    /// The axis's `first_sample`, moved on to a copy of the torus that has been sampled. `None` if there is none.
    first_sample: Option<f64>,
    is_far_off: bool,
    is_bright: bool,
    is_seam: bool,
}

/// See `shaders/view/draw.wgsl`.
pub(super) struct Patch {
    /// Where it starts and ends, across and down.
    pub ends: [[f64; 2]; 2],
    pub first_sample: [f32; 2],
    pub veil: [f32; 4],
}

impl Axis {
    fn bands(&self) -> Vec<Band> {
        let seams = Vec::from_iter(self.seams.iter().flat_map(|&[seam, period]| {
            let first = ((self.bright[0].max(0.0) - 1.0 - seam) / period).ceil();
            [first, first + 1.0].map(|number| seam + number * period)
        }));
        let period = self.samples_per_period.unwrap_or(0.0);
        let known = [-period, 0.0, period].into_iter().flat_map(|lap| self.known.map(|end| end + lap));
        let between_laps = [-1.5, -0.5, 0.5, 1.5].map(|laps| self.known[0].midpoint(self.known[1]) + laps * period);
        let cuts = known
            .chain(between_laps.into_iter().filter(|_| period > 0.0))
            .map(|sample| (sample - self.first_sample) * self.pixels_per_sample);
        let cuts = cuts.chain(self.bright).chain(seams.iter().flat_map(|&seam| [seam, seam + 1.0]));
        let mut cuts = Vec::from_iter(cuts.chain([0.0, self.length]).map(|cut| cut.clamp(0.0, self.length)));
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        cuts.array_windows().map(|&ends| self.band(ends, &seams)).collect()
    }

    fn band(&self, ends: [f64; 2], seams: &[f64]) -> Band {
        let middle = ends[0].midpoint(ends[1]);
        let known = self.known[0]..self.known[1];
        let wanted = self.first_sample + middle / self.pixels_per_sample;
        let period = self.samples_per_period.filter(|_| !known.contains(&wanted));
        let laps = period.map_or(0.0, |period| ((wanted - known.start.midpoint(known.end)) / period).round());
        let shift = laps * period.unwrap_or(0.0);
        let is_far_off = laps.abs() > 1.0;
        Band {
            ends,
            first_sample: (known.contains(&(wanted - shift)) && !is_far_off).then_some(self.first_sample - shift),
            is_far_off,
            is_bright: (self.bright[0]..self.bright[1]).contains(&middle),
            is_seam: seams.iter().any(|&seam| (seam..seam + 1.0).contains(&middle)),
        }
    }
}

pub(super) fn patches(axes: &[Axis; 2], palette: &Palette) -> Vec<Patch> {
    let [columns, rows] = axes.each_ref().map(Axis::bands);
    rows.iter().flat_map(|row| columns.iter().map(move |column| patch([column, row], palette))).collect()
}

fn patch(bands: [&Band; 2], palette: &Palette) -> Patch {
    let any = |holds: fn(&Band) -> bool| bands.into_iter().any(holds);
    let mut veil = [0.0, 0.0, 0.0, 1.0];
    let mut cover = |[red, green, blue, _]: [f32; 4], opacity: f32| {
        veil = std::array::from_fn(|at| veil[at] * (1.0 - opacity) + [red, green, blue, 0.0][at] * opacity);
    };
    // A picture that has been moved leaves part of the view bare.
    if any(|band| band.first_sample.is_none()) {
        cover(if any(|band| band.is_far_off) { palette.outside } else { palette.ground }, 1.0);
    }
    if any(|band| !band.is_bright) {
        cover(palette.outside, 1.0 - REPEAT_OPACITY);
    } else if any(|band| band.is_seam) {
        cover(palette.seam, SEAM_OPACITY);
    }
    let first_sample = bands.map(|band| band.first_sample.unwrap_or(0.0) as f32);
    Patch { ends: bands.map(|band| band.ends), first_sample, veil }
}
