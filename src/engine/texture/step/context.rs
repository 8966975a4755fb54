//! What every part of a step works on.

use super::shapes::Workload;
use crate::engine::messages::WorldInfo;
use crate::engine::texture::cells::CellTextures;
use crate::engine::texture::dispatcher::Dispatcher;
use crate::support::Watch;

pub(crate) struct StepContext<'a> {
    pub dispatcher: &'a mut Dispatcher,
    pub cells: &'a CellTextures,
    pub info: WorldInfo,
    pub watch: Watch<'a>,
}

impl StepContext<'_> {
    pub(super) fn workload(&self) -> Workload {
        Workload { hardware: self.dispatcher.gpu.hardware, extent: self.cells.grid(), rule: self.info.rule }
    }
}
