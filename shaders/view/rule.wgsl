// What drawing needs to know of the rule.

#import cells
#import view/tints
#const COLOURED_PLANES
#const RULE_BINDING

struct RuleLook {
    transitions: array<vec4u, 4>,  // a bit for each 3x3 square, with north-west highest
    colours: array<vec4u, 64>,     // a word for each state
}

@group(0) @binding(RULE_BINDING) var<uniform> rule_look: RuleLook;

fn state_colour(state: u32) -> vec3f {
    return unpack4x8unorm(rotate_channels(rule_look.colours[state / 4u], state).x).rgb;
}

// The cells of a texel under `whole` that are not dead, and the sum of their colours. Those under `first` and
// `last` lose the shares in `overhang`.
fn summed_colours(column: u32, y: u32, whole: vec4u, first: vec4u, last: vec4u, overhang: vec2f) -> vec4f {
    var planes: array<vec4u, COLOURED_PLANES>;
    var left = NONE;
    #repeat BIT COLOURED_PLANES
    planes[BIT] = load_texel(column, y, BIT);
    left |= planes[BIT] & whole;
    #end
    var sum = vec4f(0.0);
    // One turn for each state that is there.
    while any(left != NONE) {
        let x = first_and_last(left).x;
        var state = 0u;
        var alike = left;
        var bit: u32;
        #repeat BIT COLOURED_PLANES
        bit = (rotate_channels(planes[BIT], x).x >> (x / 4u)) & 1u;
        state |= bit << BIT;
        alike &= planes[BIT] ^ vec4u(bit - 1u);
        #end
        let ends = vec2f(vec2(any((alike & first) != NONE), any((alike & last) != NONE)));
        sum += (f32(population(alike)) - dot(ends, overhang)) * vec4f(1.0, state_colour(state));
        left &= ~alike;
    }
    return sum;
}
