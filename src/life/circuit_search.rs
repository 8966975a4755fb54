//! Makes a circuit of few inputs and one output smaller, for hardware whose gates have two inputs.
//!
//! It is a random walk. Each move rebuilds one gate from other wires, which need agree with it only where the output would
//! notice. Gates that are no longer read then drop out. The seed is fixed, so a circuit always gives the same result.

use super::circuit::{Circuit, Gate, Wire};

/// The most inputs that a circuit may have.
const MAX_INPUTS: usize = 9;
/// A move that adds a gate is tried once in so many.
const DETOUR_ODDS: u32 = 4;
/// How far above the best cost the walk may stray, in halves of a gate.
const SLACK: u32 = 10;

/// A truth table, with a bit for each value of the inputs.
type TruthTable = [u64; (1 << MAX_INPUTS) / 64];

/// What is known about the circuit's use, which the search can exploit.
pub(crate) struct Usage<'a> {
    /// Whether a value of the inputs can occur.
    pub occurs: &'a dyn Fn(usize) -> bool,
    /// A mask of inputs. A gate that reads no others serves two cells, and so costs half.
    pub shared_inputs: u32,
}

#[derive(Clone, Copy)]
enum Node {
    And(Wire, Wire),
    Xor(Wire, Wire),
}

impl Node {
    fn wires(self) -> [Wire; 2] {
        let (Self::And(a, b) | Self::Xor(a, b)) = self;
        [a, b]
    }

    fn map(self, mut new: impl FnMut(Wire) -> Wire) -> Self {
        match self {
            Self::And(a, b) => Self::And(new(a), new(b)),
            Self::Xor(a, b) => Self::Xor(new(a), new(b)),
        }
    }
}

/// A circuit made of two-input gates. Its values are numbered as a [`Circuit`]'s are.
#[derive(Clone)]
struct Network {
    inputs: usize,
    nodes: Vec<Node>,
    output: Wire,
}

/// The smallest equivalent circuit that the search finds. `effort` is roughly the number of gates that it looks at.
pub(crate) fn with_fewer_gates(circuit: &Circuit, usage: &Usage, effort: usize) -> Circuit {
    assert!(circuit.inputs <= MAX_INPUTS && circuit.outputs.len() == 1);
    let mut random = fastrand::Rng::with_seed(1);
    let occurring = table_of(circuit.inputs, usage.occurs);
    let inputs =
        Vec::from_iter((0..circuit.inputs).map(|input| table_of(circuit.inputs, &|at| (at >> input) & 1 == 1)));
    let mut network = Network::of(circuit);
    let mut cost = network.cost(usage);
    let mut best = network.clone();
    let mut least = cost;
    let mut spent = 0;
    while spent < effort && !network.nodes.is_empty() {
        spent += network.nodes.len() + network.nodes.len().pow(2) / 64;
        let Some(next) = network.moved(&inputs, occurring, &mut random) else { continue };
        let next_cost = next.cost(usage);
        if next_cost <= cost.max(least + SLACK) {
            network = next;
            cost = next_cost;
        }
        if cost < least {
            best = network.clone();
            least = cost;
        }
    }
    best.circuit()
}

fn table_of(inputs: usize, holds: &dyn Fn(usize) -> bool) -> TruthTable {
    let word = |word: usize| {
        (0..64).filter(|bit| 64 * word + bit < 1 << inputs && holds(64 * word + bit)).map(|bit| 1 << bit).sum()
    };
    std::array::from_fn(word)
}

fn combined(a: TruthTable, b: TruthTable, by: impl Fn(u64, u64) -> u64) -> TruthTable {
    std::array::from_fn(|word| by(a[word], b[word]))
}

fn read(tables: &[TruthTable], wire: Wire) -> TruthTable {
    tables[wire.value].map(|word| if wire.is_negated { !word } else { word })
}

fn evaluated(tables: &[TruthTable], node: Node) -> TruthTable {
    match node {
        Node::And(a, b) => combined(read(tables, a), read(tables, b), |a, b| a & b),
        Node::Xor(a, b) => combined(read(tables, a), read(tables, b), |a, b| a ^ b),
    }
}

impl Network {
    fn of(circuit: &Circuit) -> Self {
        let mut network = Self { inputs: circuit.inputs, nodes: Vec::new(), output: Wire::FALSE };
        let mut wires = Vec::from_iter((0..=circuit.inputs).map(|value| Wire { value, is_negated: false }));
        let new = |wires: &[Wire], wire: Wire| wires[wire.value].negated_if(wire.is_negated);
        for &Gate { chooser, if_clear, if_set } in &circuit.gates {
            let [chooser, clear, set] = [chooser, if_clear, if_set].map(|wire| new(&wires, wire));
            let mut add = |node| network.add(node);
            wires.push(match (clear, set) {
                (Wire::FALSE, _) => add(Node::And(chooser, set)),
                (Wire::TRUE, _) => !add(Node::And(chooser, !set)),
                (_, Wire::FALSE) => add(Node::And(!chooser, clear)),
                (_, Wire::TRUE) => !add(Node::And(!chooser, !clear)),
                _ if set == !clear => add(Node::Xor(chooser, clear)),
                _ => {
                    let differ = add(Node::Xor(clear, set));
                    let change = add(Node::And(chooser, differ));
                    add(Node::Xor(clear, change))
                }
            });
        }
        network.output = new(&wires, circuit.outputs[0]);
        network.tidied(None)
    }

    fn circuit(&self) -> Circuit {
        let mut circuit = Circuit::new(self.inputs);
        let mut wires = Vec::from_iter((0..=self.inputs).map(|value| Wire { value, is_negated: false }));
        let new = |wires: &[Wire], wire: Wire| wires[wire.value].negated_if(wire.is_negated);
        for node in &self.nodes {
            wires.push(match node.map(|wire| new(&wires, wire)) {
                Node::And(a, b) => circuit.and(a, b),
                Node::Xor(a, b) => circuit.xor(a, b),
            });
        }
        circuit.outputs.push(new(&wires, self.output));
        circuit
    }

    fn add(&mut self, node: Node) -> Wire {
        self.nodes.push(node);
        Wire { value: self.inputs + self.nodes.len(), is_negated: false }
    }

    /// The cost in halves of a gate.
    fn cost(&self, usage: &Usage) -> u32 {
        let mut is_own = Vec::from_iter((0..=self.inputs).map(|value| (!usage.shared_inputs << 1 >> value) & 1 == 1));
        for node in &self.nodes {
            is_own.push(node.wires().iter().any(|wire| is_own[wire.value]));
        }
        is_own[1 + self.inputs..].iter().map(|&is_own| 1 + u32::from(is_own)).sum()
    }

    /// Only the gates that the output needs, each after those that it reads. One value can be replaced by another wire.
    fn tidied(&self, replaced: Option<(usize, Wire)>) -> Self {
        fn copy(
            old: &Network,
            wire: Wire,
            replaced: Option<(usize, Wire)>,
            new: &mut Network,
            known: &mut [Option<Wire>],
        ) -> Wire {
            let plain = match (known[wire.value], replaced) {
                (Some(known), _) => known,
                (_, Some((value, other))) if value == wire.value => copy(old, other, replaced, new, known),
                _ if wire.value <= old.inputs => return wire,
                _ => {
                    let node = old.nodes[wire.value - old.inputs - 1].map(|wire| copy(old, wire, replaced, new, known));
                    new.add(node)
                }
            };
            known[wire.value] = Some(plain);
            plain.negated_if(wire.is_negated)
        }
        let mut new = Self { nodes: Vec::with_capacity(self.nodes.len() + 2), ..*self };
        new.output = copy(self, self.output, replaced, &mut new, &mut vec![None; 1 + self.inputs + self.nodes.len()]);
        new
    }

    /// One move of the walk: this network with a random gate built in another way, if one is found.
    fn moved(&self, inputs: &[TruthTable], occurring: TruthTable, random: &mut fastrand::Rng) -> Option<Self> {
        let mut tables = Vec::with_capacity(1 + inputs.len() + self.nodes.len());
        tables.push(TruthTable::default());
        tables.extend(inputs);
        for &node in &self.nodes {
            tables.push(evaluated(&tables, node));
        }

        // Flip the gate's value, to see for which inputs the output depends on it.
        let chosen = random.usize(self.inputs + 1..tables.len());
        let mut flipped = tables.clone();
        let mut is_affected = vec![false; tables.len()];
        flipped[chosen] = tables[chosen].map(|word| !word);
        is_affected[chosen] = true;
        for (value, &node) in (self.inputs + 1..).zip(&self.nodes).skip(chosen - self.inputs) {
            if node.wires().iter().any(|wire| is_affected[wire.value]) {
                flipped[value] = evaluated(&flipped, node);
                is_affected[value] = true;
            }
        }
        let noticed = combined(tables[self.output.value], flipped[self.output.value], |a, b| a ^ b);
        let goal = Goal { wanted: tables[chosen], matters: combined(noticed, occurring, |a, b| a & b) };

        let mut usable = Vec::from_iter((0..tables.len()).filter(|&value| !is_affected[value]));
        random.shuffle(&mut usable);
        let mut next = self.clone();
        let parts = Candidates { tables: &tables, usable: &usable };
        let wire = match parts.wire_for(goal) {
            Some(wire) => wire,
            None if random.u32(..DETOUR_ODDS) == 0 => parts.two_gates_for(goal, &mut next, random)?,
            None => parts.gate_for(goal, &mut next, random)?,
        };
        Some(next.tidied(Some((chosen, wire))))
    }
}

/// What a wire must be, where that matters.
#[derive(Clone, Copy)]
struct Goal {
    wanted: TruthTable,
    matters: TruthTable,
}

impl Goal {
    fn opposite(self) -> Self {
        Self { wanted: self.wanted.map(|word| !word), ..self }
    }

    fn is_met_by(&self, word_of: impl Fn(usize) -> u64) -> bool {
        (0..self.wanted.len()).all(|word| (word_of(word) ^ self.wanted[word]) & self.matters[word] == 0)
    }
}

/// The values that a gate can be rebuilt from, in a random order.
struct Candidates<'a> {
    tables: &'a [TruthTable],
    usable: &'a [usize],
}

impl Candidates<'_> {
    fn wires(&self) -> impl Iterator<Item = Wire> {
        self.usable.iter().flat_map(|&value| [false, true].map(|is_negated| Wire { value, is_negated }))
    }

    fn word(&self, wire: Wire, word: usize) -> u64 {
        self.tables[wire.value][word] ^ u64::from(wire.is_negated).wrapping_neg()
    }

    fn wire_for(&self, goal: Goal) -> Option<Wire> {
        self.wires().find(|&wire| goal.is_met_by(|word| self.word(wire, word)))
    }

    /// The wires that are set wherever the goal is, and so can be one input of an AND.
    fn covering(&self, goal: Goal) -> impl Iterator<Item = Wire> {
        self.wires().filter(move |&wire| goal.is_met_by(|word| self.word(wire, word) & goal.wanted[word]))
    }

    fn gate_for(&self, goal: Goal, network: &mut Network, random: &mut fastrand::Rng) -> Option<Wire> {
        let and = |goal: Goal| {
            let sides = Vec::from_iter(self.covering(goal));
            let mut pairs = sides.iter().enumerate().flat_map(|(at, &a)| sides[..at].iter().map(move |&b| (a, b)));
            pairs
                .find(|&(a, b)| goal.is_met_by(|word| self.word(a, word) & self.word(b, word)))
                .map(|(a, b)| Node::And(a, b))
        };
        let xor = |goal: Goal| {
            let mut pairs =
                self.usable.iter().enumerate().flat_map(|(at, &a)| self.usable[..at].iter().map(move |&b| [a, b]));
            let found = pairs.find(|&[a, b]| goal.is_met_by(|word| self.tables[a][word] ^ self.tables[b][word]));
            found.map(|values| values.map(|value| Wire { value, is_negated: false })).map(|[a, b]| Node::Xor(a, b))
        };
        let first = random.usize(..4);
        (first..first + 4).find_map(|kind| {
            let is_xor = kind & 1 == 1;
            let is_opposite = kind & 2 == 2;
            let goal = if is_opposite { goal.opposite() } else { goal };
            let node = if is_xor { xor(goal) } else { and(goal) }?;
            Some(network.add(node).negated_if(is_opposite))
        })
    }

    /// One wire is picked, and a gate is sought for what that leaves to do.
    fn two_gates_for(&self, goal: Goal, network: &mut Network, random: &mut fastrand::Rng) -> Option<Wire> {
        let is_opposite = random.bool();
        let goal = if is_opposite { goal.opposite() } else { goal };
        let node = if random.bool() {
            let side = self.covering(goal).find(|wire| wire.value > 0)?;
            let matters = combined(goal.matters, read(self.tables, side), |a, b| a & b);
            Node::And(side, self.gate_for(Goal { matters, ..goal }, network, random)?)
        } else {
            let side = self.wires().find(|wire| wire.value > 0)?;
            let wanted = combined(goal.wanted, read(self.tables, side), |a, b| a ^ b);
            Node::Xor(side, self.gate_for(Goal { wanted, ..goal }, network, random)?)
        };
        Some(network.add(node).negated_if(is_opposite))
    }
}
