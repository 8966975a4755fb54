//! The shape of a dense pass: one member of the family of step kernels.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kernel {
    /// Neighbouring invocations share their cells; the faster, where the adapter has subgroups
    Subgroup,
    /// Runs on any adapter
    Portable,
    /// Keeps a small grid in one workgroup's memory for many generations
    Workgroup,
}

/// How Life's circuit is written. Other rules have only one form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum GateForm {
    /// In gates of three inputs
    Plain,
    /// In the fewest gates of two inputs
    TwoInput,
    /// With a multiplication that stops the compiler from regrouping the gates
    Pinned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub kernel: Kernel,
    /// The generations in a pass.
    pub depth: u32,
    /// The 32-bit words that a lane holds of each row: 4, or 2 in the subgroup kernel.
    pub words: u32,
    /// The rows that one turn of a lane's loop takes: 2, 4 or 8.
    pub rows_a_turn: u32,
    pub strip_rows: u32,
    pub workgroup: u32,
    #[serde(rename = "spelling")]
    pub gate_form: GateForm,
}

/// How a candidate did, in generations a second.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct ShapeTiming {
    #[serde(flatten)]
    pub shape: Shape,
    /// The candidate's rate, or `None` if it failed its check.
    pub generations_per_second: Option<f64>,
    /// The rate of the best shape so far, timed beside it.
    pub best_generations_per_second: f64,
    pub wins: bool,
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kernel, depth, words, rows_a_turn, strip_rows, workgroup, gate_form } = *self;
        let gate_form = match gate_form {
            GateForm::Plain => "",
            GateForm::TwoInput => ", two-input gates",
            GateForm::Pinned => ", pinned",
        };
        f.pad(&match kernel {
            Kernel::Workgroup => format!("{kernel}: {workgroup} invocations{gate_form}"),
            _ => format!("{kernel}: depth {depth}, {words} words, {rows_a_turn} rows a turn, strip {strip_rows}, workgroup {workgroup}{gate_form}"),
        })
    }
}
