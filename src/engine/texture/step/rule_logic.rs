//! Chooses the shader module that works out which cells live, and writes circuits as WGSL.

use std::num::NonZero;
use std::sync::LazyLock;

use lru::LruCache;
use parking_lot::Mutex;

use crate::engine::shape::GateForm;
use crate::gpu::Linker;
use crate::life::{
    Circuit, Counts, Gate, Phase, Rule, Wire, count_circuit, live_circuit, row_counts_circuit, small_square_circuit,
    square_circuit,
};

const MAX_REMEMBERED: NonZero<usize> = NonZero::new(32).unwrap();

/// The module that sums the rows, and the text of `lives`.
type RuleModule = (&'static str, String);
/// A rule, the phase of the first cell at generation 0, and whether gates have only two inputs.
type RuleKey = (Rule, Phase, bool);

/// Adds `host/rule`, and all that it needs, for a rule that sees only the live neighbours in three rows.
pub(crate) fn with_rule_logic(linker: Linker, rule: Rule, corner: Phase, gate_form: GateForm) -> Linker {
    // Searching for a circuit takes a while, and a world has several shaders of one rule.
    static LATEST: LazyLock<Mutex<LruCache<RuleKey, RuleModule>>> =
        LazyLock::new(|| Mutex::new(LruCache::new(MAX_REMEMBERED)));
    let wanted = (rule, Phase { generation: false, ..corner }, gate_form == GateForm::TwoInput);
    let known = LATEST.lock().get(&wanted).cloned();
    // The search runs with nothing locked, so that other worlds need not wait for it.
    let (module, lives) = known.unwrap_or_else(|| {
        let logic = logic_for(wanted);
        LATEST.lock().put(wanted, logic.clone());
        logic
    });
    linker.with_module("host/rule", format!("#import {module}")).with_module("host/lives", lives)
}

fn logic_for((rule, corner, has_two_inputs): RuleKey) -> RuleModule {
    let generations = 0..u64::from(rule.time_period());
    let Some(phases) =
        generations.clone().map(|generation| rule.shown_transitions(generation)).collect::<Option<Vec<_>>>()
    else {
        let circuits = generations.map(|generation| live_circuit(rule, corner.later(generation)));
        return ("step/placed", lives_function(&Vec::from_iter(circuits)));
    };
    let counts: Option<Vec<Counts>> = phases.iter().map(|phase| phase.counts()).collect();
    let (module, circuits) = match (counts.as_deref(), has_two_inputs) {
        (Some([Counts::LIFE]), true) => ("step/life_two_input", Vec::new()),
        (Some([Counts::LIFE]), false) => ("step/life", Vec::new()),
        (Some(counts), true) => ("step/totalistic_two_input", counts.iter().copied().map(row_counts_circuit).collect()),
        (Some(counts), false) => ("step/totalistic", counts.iter().copied().map(count_circuit).collect()),
        (None, true) => ("step/map", phases.iter().copied().map(small_square_circuit).collect()),
        (None, false) => ("step/map", phases.iter().copied().map(square_circuit).collect()),
    };
    (module, lives_function(&circuits))
}

/// The function `lives`, from the circuit of even generations, and that of odd ones if it differs.
fn lives_function(circuits: &[Circuit]) -> String {
    let Some((even, odd)) = circuits.split_first() else { return String::new() };
    let inputs: Vec<String> = (0..even.inputs).map(|input| format!("in{input}")).collect();
    let parameters: String = inputs.iter().map(|name| format!("{name}: Word, ")).collect();
    let body = |circuit: &Circuit| function_body(circuit, &inputs, "Word", "Word");
    let branch = odd.first().map(|odd| format!("    if is_odd {{\n{}    }}\n", body(odd))).unwrap_or_default();
    format!("#import host/word\nfn lives({parameters}is_odd: bool) -> Word {{\n{branch}{}}}\n", body(even))
}

/// Straight-line code over values of the type `word`, which returns a circuit's outputs as one value of the type `result`.
pub(super) fn function_body(circuit: &Circuit, inputs: &[String], word: &str, result: &str) -> String {
    let name = |wire: Wire| {
        let sign = if wire.is_negated { "~" } else { "" };
        match wire.value.checked_sub(1) {
            None => format!("{sign}{word}(0u)"),
            Some(input) if input < circuit.inputs => format!("{sign}{}", inputs[input]),
            Some(later) => format!("{sign}gate{}", later - circuit.inputs),
        }
    };
    let expression = |&Gate { chooser, if_clear, if_set }: &Gate| match (if_clear, if_set) {
        (Wire::FALSE, _) => format!("{} & {}", name(chooser), name(if_set)),
        (Wire::TRUE, _) => format!("{} | {}", name(!chooser), name(if_set)),
        (_, Wire::FALSE) => format!("{} & {}", name(!chooser), name(if_clear)),
        (_, Wire::TRUE) => format!("{} | {}", name(chooser), name(if_clear)),
        _ if if_set == !if_clear => format!("{} ^ {}", name(chooser), name(if_clear)),
        _ => format!("({} & {}) | ({} & {})", name(chooser), name(if_set), name(!chooser), name(if_clear)),
    };
    let gates = circuit
        .gates
        .iter()
        .enumerate()
        .map(|(number, gate)| format!("    let gate{number} = {};\n", expression(gate)));
    let outputs: Vec<String> = circuit.outputs.iter().copied().map(name).collect();
    format!("{}    return {result}({});\n", gates.collect::<String>(), outputs.join(", "))
}
