// The Aurora theme from afar: dim ash, glowing activity, and ships as sparks.

#import view/palette

// The typical densities in view, of cells that are occupied and of those that change.
@group(0) @binding(10) var<uniform> typical: vec4f;

// How much ash and how much heat a pixel shows, from 0 to 1. `counts` are its occupied and its changed cells.
fn tones(counts: vec2f, under: f32) -> vec2f {
    let relative = counts / (under * typical.xy);
    // Large pixels differ less from each other, and so get a steeper curve.
    let steep = mix(relative, relative * relative, under / (under + 300.0));
    let tone = steep / (steep + 1.0);
    // A few cells that all change are a ship. It shows however far the zoom, as a lone still life does.
    let spark = saturate(2.0 * counts.y / (counts.x + 1.0) - 1.0) * saturate(3.0 - counts.x / 12.0);
    let faintest = vec2f(0.2 * saturate(counts.x), 0.7 * spark);
    return max(tone, faintest);
}

fn landscape_colour(tone: vec2f) -> vec3f {
    var colour = mix(palette.ground.rgb, palette.old.rgb, 0.8 * tone.x);
    colour = mix(colour, palette.ember.rgb, saturate(2.8 * tone.y));
    colour = mix(colour, palette.changing.rgb, saturate(2.6 * tone.y - 1.0));
    return mix(colour, palette.young.rgb, saturate(4.0 * tone.y - 3.0));
}
