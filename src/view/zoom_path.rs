//! The smoothest way from one view to another: out until both are near, across, and in again. The
//! curve is that of van Wijk and Nuij, "Smooth and efficient zooming and panning" (2003).

use std::f64::consts::SQRT_2;

use super::camera::Camera;

pub(crate) struct ZoomPath {
    from: Camera,
    to: Camera,
    /// The distance between the two, in widths of the first view.
    distance: f64,
    /// Where the two ends lie on the curve, which is furthest out at 0.
    ends: [f64; 2],
}

impl ZoomPath {
    /// `width` is that of the view, in pixels.
    pub fn new(from: Camera, to: Camera, width: f64) -> Self {
        let cells = (to.center[0] - from.center[0]).hypot(to.center[1] - from.center[1]);
        // With no distance at all the curve would be 0 over 0.
        let distance = (cells * from.zoom / width).max(1e-6);
        let widening = from.zoom / to.zoom;
        let end = |width: f64, sign: f64| {
            -((widening * widening - 1.0 + sign * 4.0 * distance * distance) / (4.0 * width * distance)).asinh()
        };
        Self { from, to, distance, ends: [end(1.0, 1.0), end(widening, -1.0)] }
    }

    /// How long it feels, where 1 is about a pan by the width of the view or a zoom by four.
    pub fn length(&self) -> f64 {
        (self.ends[1] - self.ends[0]) / SQRT_2
    }

    /// The view after a share of the way.
    pub fn at(&self, share: f64) -> Camera {
        let [start, end] = self.ends;
        let now = start + share * (end - start);
        let panned = (now - start).sinh() / now.cosh() / (2.0 * self.distance);
        // Each half of the way is measured from its own end, where a far flight needs the precision.
        let left = (end - now).sinh() / now.cosh() / (2.0 * self.distance * self.to.zoom / self.from.zoom);
        let (near, far, part) = if panned <= 0.5 { (self.from, self.to, panned) } else { (self.to, self.from, left) };
        let center = [0, 1].map(|axis| near.center[axis] + part * (far.center[axis] - near.center[axis]));
        Camera { center, zoom: self.from.zoom * now.cosh() / start.cosh() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_way_is_flown_from_afar_and_every_way_ends_at_its_goal() {
        let from = Camera::new([5.0, 5.0], 8.0);
        for (center, zoom) in [([60_000.0, -9000.0], 8.0), ([5.0, 5.0], 0.001), ([5.0, 5.0], 8.0), ([6.0, 5.0], 64.0)] {
            let path = ZoomPath::new(from, Camera::new(center, zoom), 1000.0);
            let end = path.at(1.0);
            let middle = path.at(0.5);
            assert!(
                (end.zoom / zoom - 1.0).abs() < 1e-6
                    && (end.center[0] - Camera::new(center, zoom).center[0]).abs() < 1e-3,
                "{end:?}"
            );
            assert_eq!(middle.zoom < 0.02, center[0] > 1000.0, "{middle:?}");
        }
    }
}
