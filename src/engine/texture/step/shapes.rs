//! The shape that each make of GPU starts from, and those next to it. `docs/internals/tuning.md` says why.

use super::tuning::Tuning;
use crate::engine::shape::{GateForm, Kernel, Shape};
use crate::engine::texture::cells::TEXEL;
use crate::gpu::{Hardware, Make};
use crate::life::{Counts, Edges, Grid, Logic, Rule, Transitions};

/// Beyond this a whole GPU beats the one core that the workgroup kernel runs on.
const LARGEST_STARTING_WORKGROUP: u32 = 512;
/// The subgroups that fit on one of NVIDIA's multiprocessors, when a lane takes nearly all the registers that it can
/// have.
const RESIDENT_SUBGROUPS: u32 = 8;
/// A rule nearly counts if at most so many of the 512 squares are exceptions. That allows for some four letters of
/// Hensel's notation.
const MAX_EXCEPTIONS: u32 = 32;

/// What a shape is chosen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Workload {
    pub hardware: Hardware,
    pub extent: Grid,
    pub rule: Rule,
}

impl Workload {
    pub fn columns(self) -> u32 {
        self.extent.size.width().div_ceil(TEXEL)
    }

    pub fn height(self) -> u32 {
        self.extent.size.height()
    }

    /// Whether a pass takes the cells through a chain of stages. Otherwise it takes one generation.
    pub fn has_stages(self) -> bool {
        self.rule.sees_only_live_neighbours() && self.rule.reach()[1] == 1
    }

    /// Whether only the number of live neighbours matters, and not which they are.
    fn only_counts(self) -> bool {
        (0..2).all(|generation| self.rule.shown_transitions(generation).and_then(Transitions::counts).is_some())
    }

    /// Whether only the number matters in all but a few squares, which keeps the rule's circuit small.
    fn nearly_counts(self) -> bool {
        let exceptions = |transitions: Transitions| transitions.nearest_counts().1.words().map(u64::count_ones);
        let has_few = |transitions: Transitions| exceptions(transitions).iter().sum::<u32>() <= MAX_EXCEPTIONS;
        (0..2).all(|generation| self.rule.shown_transitions(generation).is_some_and(has_few))
    }

    pub fn is_life(self) -> bool {
        self.has_stages()
            && self.rule.shown_transitions(0) == Some(Counts::LIFE.transitions())
            && self.rule.time_period() == 1
    }

    /// The deepest pass that stays right. A pass steps the cells that it sees beyond a join, and those go wrong at once
    /// if they are mirrored and the rule tells left from right. So do triangles across the seam of an odd side.
    fn greatest_depth(self) -> u32 {
        let is_mirrored = self.extent.edges.reorients() && !self.rule.is_isotropic();
        if is_mirrored || !self.extent.keeps_period_of(self.rule) {
            1
        } else {
            (Tuning::DEEPEST / self.rule.range()).max(1)
        }
    }

    pub fn starting_shape(self, tuning: Tuning) -> Shape {
        if !self.has_stages() {
            return self.single_generation_shape(tuning);
        }
        let make = self.hardware.make;
        let wanted = tuning.kernel.unwrap_or(match self.whole_grid_workgroup() {
            Some(size) if size <= LARGEST_STARTING_WORKGROUP && make != Make::Software && !tuning.fixes_walk() => {
                Kernel::Workgroup
            }
            // A row of a few texels leaves most of a subgroup idle, and on a CPU idle lanes are not free.
            _ if make == Make::Software && self.columns() < 4 && tuning.words.is_none() => Kernel::Portable,
            _ => Kernel::Subgroup,
        });
        let kernel =
            [wanted, Kernel::Subgroup].into_iter().find(|&kernel| self.can_run(kernel)).unwrap_or(Kernel::Portable);
        let gate_form = match make {
            Make::Nvidia if self.is_life() => GateForm::Pinned,
            // AMD's GPUs and most CPUs have no gate of three inputs.
            Make::Amd | Make::Software => GateForm::TwoInput,
            _ => GateForm::Plain,
        };
        let gate_form = tuning.gate_form.unwrap_or(gate_form);
        if let (Kernel::Workgroup, Some(workgroup)) = (kernel, self.whole_grid_workgroup()) {
            return Shape { kernel, depth: 8, words: 4, rows_a_turn: 2, strip_rows: 2, workgroup, gate_form };
        }

        let has_few_registers = matches!(make, Make::Apple | Make::Intel | Make::Other);
        let words =
            if kernel == Kernel::Subgroup { tuning.words.unwrap_or(if has_few_registers { 2 } else { 4 }) } else { 4 };
        let subgroup = self.hardware.subgroup_sizes.map_or(8, |[_, most]| most);
        let is_subgroup_life = self.is_life() && self.rule.states() == 2 && kernel == Kernel::Subgroup;
        // On a CPU loads and stores cost the most, but the deepest pass takes seconds to compile.
        let is_large = self.extent.size.cells() >= 4000 * 4000;
        let has_a_small_circuit = self.nearly_counts() || self.rule.space_period() > 1;
        let goes_deepest = make == Make::Software && is_large && kernel == Kernel::Subgroup && has_a_small_circuit;
        // The masks of dead edges leave no registers for a long turn.
        let has_registers = make == Make::Nvidia && self.extent.edges.plain() != Edges::Dead;
        let has_long_turns = is_subgroup_life && (goes_deepest || has_registers);
        Shape {
            kernel,
            depth: tuning
                .depth
                .unwrap_or_else(|| if goes_deepest { Tuning::DEEPEST } else { self.deepest_that_fits(kernel, words) })
                .min(self.greatest_depth()),
            words,
            rows_a_turn: tuning.rows_a_turn.unwrap_or(if has_long_turns { 4 } else { 2 }),
            strip_rows: tuning.strip_rows.unwrap_or_else(|| self.strip_rows()).max(self.shortest_strip()),
            workgroup: tuning.workgroup.unwrap_or(if make == Make::Software { subgroup } else { subgroup.max(64) }),
            gate_form,
        }
    }

    /// The shapes that differ from one in a single way, the likeliest to gain first, and the one that was
    /// measured on an H100.
    pub fn neighbours(self, shape: Shape) -> Vec<Shape> {
        if !self.has_stages() {
            return Vec::new();
        }
        let start = |kernel| self.starting_shape(Tuning { kernel: Some(kernel), ..Tuning::default() });
        let Shape { depth, words, rows_a_turn, strip_rows, workgroup, .. } = shape;
        let mut near = self.filling_whole_rounds(shape);
        if shape.kernel != Kernel::Workgroup {
            let depths = [1, 2, 3, 4, 6, 8, 12, 16];
            let deeper = depths.into_iter().find(|&other| other > depth);
            let shallower = depths.into_iter().rfind(|&other| other < depth);
            near.extend([deeper, shallower].into_iter().flatten().map(|depth| Shape { depth, ..shape }));
            near.extend([rows_a_turn * 2, rows_a_turn / 2].map(|rows_a_turn| Shape { rows_a_turn, ..shape }));
            near.extend([strip_rows * 2, strip_rows.div_ceil(4) * 2].map(|strip_rows| Shape { strip_rows, ..shape }));
            // A pass takes a whole number of rounds of the GPU's cores, and a few more rows can save one.
            if self.hardware.make != Make::Software {
                let taller = [21, 9, 4].map(|part| (strip_rows + strip_rows / part).next_multiple_of(rows_a_turn));
                near.extend(taller.map(|strip_rows| Shape { strip_rows, ..shape }));
            }
            near.extend([workgroup * 2, workgroup / 2].map(|workgroup| Shape { workgroup, ..shape }));
            near.push(self.starting_shape(Tuning {
                kernel: Some(shape.kernel),
                words: Some(6 - words),
                ..Tuning::default()
            }));
        }
        near.extend([GateForm::Plain, GateForm::TwoInput].map(|gate_form| Shape { gate_form, ..shape }));
        if self.is_life() {
            near.push(Shape { gate_form: GateForm::Pinned, ..shape });
            near.push(Shape {
                depth: 8,
                words: 4,
                rows_a_turn: 2,
                gate_form: GateForm::Plain,
                ..start(Kernel::Subgroup)
            });
        }
        near.extend([Kernel::Subgroup, Kernel::Portable, Kernel::Workgroup].map(start));
        near.retain(|&other| other != shape && self.allows(other));
        near
    }

    /// Shapes whose strips keep every multiprocessor busy for exactly one, two or three rounds. Each subgroup is a
    /// workgroup of its own, so that none waits for another.
    fn filling_whole_rounds(self, shape: Shape) -> Vec<Shape> {
        let (Some(multiprocessors), Some([_, lanes]), Kernel::Subgroup) =
            (self.hardware.multiprocessors, self.hardware.subgroup_sizes, shape.kernel)
        else {
            return Vec::new();
        };
        let across = self.columns().div_ceil(lanes * shape.words / 4 - 1);
        let with_rounds = |rounds: u32| {
            let strips = (rounds * multiprocessors * RESIDENT_SUBGROUPS / across).max(1);
            let strip_rows = self.height().div_ceil(strips).next_multiple_of(shape.rows_a_turn);
            Shape { strip_rows, workgroup: lanes, ..shape }
        };
        (1..=3).map(with_rounds).collect()
    }

    /// Whether a shape can run this workload. One that comes from a file may be anything.
    pub fn allows(self, Shape { kernel, depth, words, rows_a_turn, strip_rows, workgroup, .. }: Shape) -> bool {
        let unit = self.hardware.subgroup_sizes.map_or(8, |[_, most]| most);
        let workgroup_suits = match kernel {
            Kernel::Workgroup => Some(workgroup) == self.whole_grid_workgroup() && (depth, rows_a_turn) == (8, 2),
            _ => {
                workgroup > 0 && workgroup.is_multiple_of(unit) && workgroup <= self.hardware.largest_workgroup.min(256)
            }
        };
        let strips = self.shortest_strip().max(2)..=Tuning::TALLEST_STRIP.min(self.height().max(32));
        self.can_run(kernel)
            && workgroup_suits
            && (words == 4 || (words, kernel) == (2, Kernel::Subgroup))
            && (1..=self.greatest_depth()).contains(&depth)
            && [2, 4, 8].contains(&rows_a_turn)
            && (kernel == Kernel::Workgroup || strips.contains(&strip_rows))
    }

    /// Workloads of one class share their best shape: the family of the rule, and roughly the size.
    pub fn class(self) -> String {
        let family = match (self.has_stages(), self.is_life(), self.only_counts()) {
            (false, ..) => "single generations",
            (_, true, _) => "life",
            (.., true) => "totalistic",
            _ if self.rule.range() > 1 => "triangles",
            _ => "map",
        };
        let columns = self.columns().next_power_of_two();
        let rows = self.height().next_power_of_two();
        let bits = self.rule.bit_planes();
        let edges = self.extent.edges;
        let twist =
            if edges.is_twisted() { format!(", twisted, to depth {}", self.greatest_depth()) } else { String::new() };
        format!("{family}, {bits} bits, {}x{rows} {:?}{twist}", columns * TEXEL, edges.plain())
    }

    /// The depth of a sparse pass. A tile sleeps if its period divides this: 1, 2, 3 and 6 at depth 6, or 1, 2 and 4 at
    /// depth 4.
    pub fn sparse_depth(self, tuning: Tuning) -> u32 {
        if !self.has_stages() {
            return 1;
        }
        let fits = self.deepest_that_fits(Kernel::Portable, 4).min(tuning.depth.unwrap_or(u32::MAX));
        let depth =
            if self.hardware.make == Make::Software && self.rule.states() == 2 && fits > 2 { 6 } else { fits.min(4) };
        let depth = if depth == 3 { 2 } else { depth };
        // A tile may sleep only if every pass does the same.
        depth.min(self.greatest_depth()).next_multiple_of(self.rule.time_period())
    }

    /// Whether settled tiles can be skipped. Under a table that is not compiled, a tile would take a shader too long.
    pub fn can_skip(self) -> bool {
        !self.is_uncompiled_table() && self.rule.time_period() <= self.greatest_depth()
    }

    fn is_uncompiled_table(self) -> bool {
        self.rule.table().is_some_and(|table| matches!(table.logic(), Logic::Masks(_)))
    }

    /// The one shape of the rules that are not Life-like.
    fn single_generation_shape(self, tuning: Tuning) -> Shape {
        let is_software = self.hardware.make == Make::Software;
        let strip_rows = if self.is_uncompiled_table() {
            2
        } else {
            tuning.strip_rows.unwrap_or(if is_software { 32 } else { self.strip_rows() / 2 }).min(256)
        };
        let workgroup = if is_software { 8 } else { 64 };
        Shape {
            kernel: Kernel::Portable,
            depth: 1,
            words: 4,
            rows_a_turn: 2,
            strip_rows,
            workgroup,
            gate_form: GateForm::Plain,
        }
    }

    /// The most stages whose memory stays in a lane's registers.
    fn deepest_that_fits(self, kernel: Kernel, words: u32) -> u32 {
        // What is left of 255 or 128 registers beside the loads, the addresses and the logic's own values.
        let registers = match (self.hardware.make, kernel) {
            (Make::Software, _) => 200,
            (Make::Nvidia | Make::Amd, Kernel::Subgroup) => 160,
            (Make::Nvidia | Make::Amd, _) => 120,
            (_, Kernel::Subgroup) if words == 2 => 64,
            _ => 60,
        };
        // A stage keeps five words for each that it steps, and the states of dying cells.
        let states = match self.rule.bit_planes() {
            1 => 0,
            planes if self.hardware.make == Make::Software => planes,
            // The rows on their way through take as much again, and Mesa 22's compiler for AMD crashes if they spill.
            planes => 4 * planes - 6,
        };
        let stage = (5 + states) * (words + u32::from(kernel == Kernel::Portable));
        // The logic of a rule that does not only count needs as much again, or a third if it sees just four cells.
        let stages = match registers / stage {
            stages if self.only_counts() => stages,
            stages if self.rule.has_blocks() => stages * 3 / 4,
            stages => stages / 2,
        };
        [8, 6, 4, 3, 2].into_iter().find(|&depth| depth <= stages).unwrap_or(1)
    }

    /// Short strips fill the GPU, and tall ones waste fewer rows on the halo.
    fn strip_rows(self) -> u32 {
        let side = (u64::from(self.columns() * TEXEL) * u64::from(self.height())).isqrt() as u32;
        let rows = match self.hardware.make {
            Make::Software => (self.height() / 8).clamp(32, 512),
            // Taller than 512, a band of a huge grid would be too few strips to fill the GPU.
            Make::Nvidia | Make::Amd => (side / 256).max((side / 128).min(8)).clamp(2, 512),
            // A small GPU has no lanes to spare for halos.
            Make::Intel | Make::Apple | Make::Other => (side / 64).clamp(8, 512),
        };
        rows.next_multiple_of(2)
    }

    /// A dispatch has one row of workgroups for each strip.
    fn shortest_strip(self) -> u32 {
        self.height().div_ceil(self.hardware.most_workgroups)
    }

    /// The workgroup that has an invocation for every two rows of every column, if there can be one.
    fn whole_grid_workgroup(self) -> Option<u32> {
        let size = (u64::from(self.columns()) * u64::from(self.height().div_ceil(2))).next_power_of_two().max(32);
        let fits = size <= self.hardware.largest_workgroup.into() && size * 32 <= self.hardware.workgroup_bytes.into();
        (fits
            && self.has_stages()
            && self.rule.range() == 1
            && self.greatest_depth() > 1
            && !self.extent.edges.is_twisted())
        .then_some(size as u32)
    }

    fn can_run(self, kernel: Kernel) -> bool {
        match kernel {
            Kernel::Subgroup => self.hardware.subgroup_sizes.is_some(),
            Kernel::Portable => true,
            Kernel::Workgroup => self.whole_grid_workgroup().is_some(),
        }
    }
}
