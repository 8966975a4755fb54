//! Which shape the dense passes take: the one that the user has fixed, the tuner's best, or the usual one.

use super::shapes::Workload;
use super::tuner::Tuner;
use super::tuning::Tuning;
use crate::engine::shape::{Kernel, Shape};

pub(crate) struct ShapeChooser {
    pub tuning: Tuning,
    /// The tuner, which is used only where no part of the shape is fixed.
    pub tuner: Option<Tuner>,
    /// The shape that has passed its check, with what it was chosen for.
    pub in_use: Option<(Workload, Shape)>,
}

impl ShapeChooser {
    pub fn new(tuning: Tuning) -> Self {
        Self { tuning, tuner: None, in_use: None }
    }

    /// The shape of a full dense pass. Until that has been checked, it is the one that will be tried.
    pub fn shape(&self, workload: Workload) -> Shape {
        match (self.in_use, &self.tuner) {
            (Some((chosen_for, shape)), _) if chosen_for == workload => shape,
            (_, Some(tuner)) if !self.tuning.fixes_shape() && workload.has_stages() => tuner.best(workload),
            _ => workload.starting_shape(self.tuning),
        }
    }

    /// A shape that fails its check gives way to the portable kernel, and that to its shallowest form.
    pub(super) fn with_fallbacks(&self, workload: Workload) -> [Shape; 3] {
        let portable =
            |depth| workload.starting_shape(Tuning { kernel: Some(Kernel::Portable), depth, ..Tuning::default() });
        [self.shape(workload), portable(None), portable(Some(1))]
    }
}
