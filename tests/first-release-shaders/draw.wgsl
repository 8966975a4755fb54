// The render pass: magnifies the picture, and adds the grid lines and the seam. Lengths are in pixels.

struct Drawing {
    fraction: vec2f,      // of the first sample that is off the screen
    seam: vec2f,          // a seam near the middle
    period: vec2f,        // from one seam to the next
    bright_start: vec2f,  // outside this rectangle the torus only repeats itself, and is dimmed
    bright_end: vec2f,
    pixels_per_sample: f32,
    line_opacity: f32,
    seam_opacity: f32,
    linear_output: u32,   // the target converts to sRGB by itself
}

@group(0) @binding(0) var<uniform> drawing: Drawing;
@group(0) @binding(1) var<uniform> palette: Palette;
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

const REPEAT_OPACITY = 0.3;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let zoom = drawing.pixels_per_sample;
    let near = drawing.fraction + (position.xy - 0.5) / zoom;
    // How much of this pixel lies in the next sample. Filtering by that much gives exact coverage.
    let spill = saturate(1.0 - (1.0 - fract(near)) * zoom);
    var colour = textureSampleLevel(picture, bilinear, (floor(near) + spill + 0.5) / vec2f(textureDimensions(picture)), 0.0).rgb;

    // A line takes the pixel in which a cell begins, so that no sliver of colour shows beside it.
    let into_cell = fract(near + 0.99 / zoom) * zoom;
    colour = mix(colour, palette.lines.rgb, select(0.0, drawing.line_opacity, any(into_cell < vec2f(1.0))));

    let past_seam = position.xy - drawing.seam;
    let on_seam = past_seam - floor(past_seam / drawing.period) * drawing.period < vec2f(1.0);
    let repeats = any(position.xy < drawing.bright_start) || any(position.xy > drawing.bright_end);
    colour = mix(colour, palette.seam.rgb, select(0.0, drawing.seam_opacity, any(on_seam) && !repeats));
    colour = mix(palette.outside.rgb, colour, select(1.0, REPEAT_OPACITY, repeats));

    if drawing.linear_output != 0u { colour = pow(colour, vec3f(2.2)); }
    return vec4f(colour, 1.0);
}
