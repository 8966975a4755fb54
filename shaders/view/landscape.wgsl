// The Aurora theme from afar: dim ash, glowing activity, and ships as sparks.

#import view/palette

// The typical densities in view, of cells that are occupied and of those that change; and the share that change.
@group(0) @binding(10) var<uniform> typical: vec4f;

// The colour of ordinary activity.
const STIRRING = vec3f(0.14, 0.65, 0.66);

// How much ash and how much heat a pixel shows, from 0 to 1. `counts` are its occupied and its changed cells.
fn tones(counts: vec2f, under: f32) -> vec2f {
    // A young soup is all bursts and gaps. Only the fiercest bursts then glow, or the view would be static.
    let bursts = saturate((typical.z - 0.15) / 0.5) * saturate((0.22 - typical.x) / 0.08) * 8000.0 / (under + 8000.0);
    let relative = counts / (under * typical.xy * vec2f(1.0, 1.0 + 0.9 * bursts));
    // Large pixels differ less from each other, and so get a steeper curve.
    let steep = mix(relative, relative * relative, under / (under + 300.0) * vec2f(1.0, 1.0 - bursts));
    let tone = steep / (steep + 1.0);
    // A few cells that all change are a ship. It shows however far the zoom, as a lone still life does.
    let spark = saturate(4.0 * counts.y / (counts.x + 1.0) - 1.6) * saturate(3.0 - counts.x / 12.0);
    let faintest = vec2f(0.2 * saturate(counts.x), (0.85 - 0.3 * bursts) * spark);
    return max(tone, faintest);
}

fn landscape_colour(tone: vec2f) -> vec3f {
    var colour = mix(palette.ground.rgb, palette.old.rgb, 0.8 * tone.x);
    colour = mix(colour, STIRRING, saturate(2.0 * tone.y));
    colour = mix(colour, palette.changing.rgb, saturate(3.3 * tone.y - 1.65));
    return mix(colour, palette.young.rgb, saturate(5.0 * tone.y - 4.0));
}
