// Reads what cells count for: the weights of their states. Under most rules that is one bit, which is set if a cell is alive.

#import larger/load
#import step/states
#import host/state_weight
#const PLANES
#const WEIGHT_BITS

// The bits of the weights of 128 cells, the lowest first.
alias Weights = array<vec4u, WEIGHT_BITS>;

// The weights of up to 128 cells, from any place on.
fn weights_from(place: vec2i, count: u32) -> Weights {
    let span = span_from(place, count);
    var state: State;
    #repeat BIT PLANES
    state[BIT] = load_span(span.first.x, span.count, span.first.y, BIT) & span.exist;
    #end
    return state_weight(state);
}
