//! Hands each step to the stepper of the rule's family, and remembers what that has left in the other texture.

use anyhow::Result;

use super::batch::BegunStep;
use super::context::StepContext;
use super::kernels::Kernels;
use super::larger::LargerStepper;
use super::larger_shaders::Counting;
use super::pass::Pass;
use super::passes::PassStepper;
use super::shape_chooser::ShapeChooser;
use super::shapes::Workload;
use super::tuning::Tuning;
use crate::engine::texture::shaders::engine_linker;
use crate::life::Rule;

enum Family {
    Passes(PassStepper),
    Larger(Box<LargerStepper>),
}

/// Whether a rule is one of Larger than Life that no pass can step. A pass sees three rows, and it can tell a cell's
/// place and generation only if it needs no more of a neighbour than whether that is alive.
fn is_for_the_larger_stepper(rule: Rule) -> bool {
    let has_a_period = rule.time_period() > 1 || rule.space_period() > 1;
    rule.reach()[1] > 1 || (has_a_period && !rule.sees_only_live_neighbours())
}

pub(crate) struct Stepper {
    pub kernels: Kernels,
    pub shapes: ShapeChooser,
    family: Family,
    /// Whether the other texture holds a nearby generation in the same phase of a blinker.
    other_is_comparable: bool,
}

impl Stepper {
    /// A stepper for Life, until [`Self::set_rule`].
    pub fn new(tuning: Tuning) -> Self {
        let family = Family::Passes(PassStepper::default());
        Self { kernels: Kernels::new(), shapes: ShapeChooser::new(tuning), family, other_is_comparable: false }
    }

    pub fn set_rule(&mut self, rule: Rule) {
        match (&self.family, is_for_the_larger_stepper(rule)) {
            (Family::Larger(stepper), true) if stepper.rule == rule => {}
            (Family::Passes(_), false) => {}
            (_, true) => self.family = Family::Larger(Box::new(LargerStepper::new(rule))),
            (_, false) => self.family = Family::Passes(PassStepper::default()),
        }
    }

    /// The stepper of passes, if that is in use. No other skips settled tiles.
    pub fn passes(&self) -> Option<&PassStepper> {
        if let Family::Passes(passes) = &self.family { Some(passes) } else { None }
    }

    pub fn passes_mut(&mut self) -> Option<&mut PassStepper> {
        if let Family::Passes(passes) = &mut self.family { Some(passes) } else { None }
    }

    /// Called when either texture is written by something other than a whole step.
    pub fn forget(&mut self) {
        self.other_is_comparable = false;
        if let Some(passes) = self.passes_mut() {
            passes.activity.forget();
        }
    }

    pub fn other_is_comparable(&self) -> bool {
        self.other_is_comparable
    }

    /// Compiles what an advance of this length starts with.
    pub fn warm_up(&mut self, context: &mut StepContext, limit: u64) -> Result<()> {
        match &mut self.family {
            Family::Passes(passes) => passes.plan(context, &mut self.kernels, &mut self.shapes, limit).map(drop),
            Family::Larger(larger) => larger.prepare(context, &mut self.kernels),
        }
    }

    /// Takes at least one step and at most `limit`, as many as suit one submission or one pass.
    pub fn begin_step(&mut self, context: &mut StepContext, limit: u64) -> Result<BegunStep> {
        let begun = match &mut self.family {
            Family::Passes(passes) => passes.begin_step(context, &mut self.kernels, &mut self.shapes, limit),
            Family::Larger(larger) => larger.begin_step(context, &mut self.kernels, limit),
        };
        self.noting(begun)
    }

    /// The step that fills the other texture with a nearby generation, and leaves the present cells alone.
    pub fn begin_look_ahead(&mut self, context: &mut StepContext) -> Result<BegunStep> {
        let begun = match &mut self.family {
            Family::Passes(passes) => passes.begin_look_ahead(context, &mut self.kernels, &mut self.shapes),
            Family::Larger(larger) => larger.begin_step(context, &mut self.kernels, 1),
        };
        self.noting(begun)
    }

    fn noting(&mut self, begun: Result<BegunStep>) -> Result<BegunStep> {
        match &begun {
            Ok(begun) => self.other_is_comparable = begun.leaves_other_comparable,
            Err(_) => self.forget(),
        }
        begun
    }
}

/// The whole WGSL of the dense kernel that some hardware starts with, under a line that says how
/// many words of 32 cells one turn of its loop advances by a generation.
pub(crate) fn dense_shader_text(workload: Workload, tuning: Tuning) -> Result<String> {
    if is_for_the_larger_stepper(workload.rule) {
        let last = Counting::of(workload.rule).sources()?.pop().expect("there is one at least");
        return Ok(format!("// words: 1\n{}", last.text));
    }
    let pass = Pass::dense(workload, workload.starting_shape(tuning), 0);
    let words = pass.words * pass.rows_a_turn * pass.depth;
    Ok(format!("// words: {words}\n{}", pass.source(&engine_linker())?.text))
}
