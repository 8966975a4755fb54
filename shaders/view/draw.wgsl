// The render pass: magnifies the picture, and adds the grid lines and the seam. Lengths are in pixels.

#import view/palette
#const HEXAGONS
#const MAGNIFIES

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
    sampled_once: vec2f,  // 1 along an axis on which only the bright copy of the torus has been sampled
    slant_offset: vec2f,  // where the corner of the target lies in a picture that is drawn slanted
    first_in_ten: vec2f,  // the first sample's place between two bold lines
    slant: f32,           // how far each row lies to the left of the one above, for hexagons
    padding: u32,
}

@group(0) @binding(0) var<uniform> drawing: Drawing;
@group(0) @binding(1) var<uniform> palette: Palette;
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

const REPEAT_OPACITY = 0.3;
const BOLDNESS = 0.35;
// Of regular hexagons that are 1 wide. They are drawn stretched, with rows 1 apart.
const ROW_HEIGHT = 0.8660254;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn magnified(position: vec2f) -> vec3f {
    let zoom = drawing.pixels_per_sample;
    let near = drawing.fraction + (position - 0.5) / zoom;
    // How much of this pixel lies in the next sample. Filtering by that much gives exact coverage.
    let spill = saturate(1.0 - (1.0 - fract(near)) * zoom);
    let colour = textureSampleLevel(picture, bilinear, (floor(near) + spill + 0.5) / vec2f(textureDimensions(picture)), 0.0).rgb;

    // A line takes the pixel in which a cell begins, so that no sliver of colour shows beside it.
    let into_cell = fract(near + 0.99 / zoom) * zoom;
    let on_line = into_cell < vec2f(1.0);
    let is_tenth = (floor(near + 0.99 / zoom) + drawing.first_in_ten) % 10.0 == vec2f(0.0);
    let line = mix(palette.lines.rgb, palette.seam.rgb, select(0.0, BOLDNESS, any(on_line & is_tenth)));
    return mix(colour, line, select(0.0, drawing.line_opacity, any(on_line)));
}

// From the middle of the nearest cell of a row, in the widths of a cell on the screen.
fn from_middle(near: vec2f, row: f32) -> vec2f {
    let down = near.y - row - 0.5;
    return vec2f(fract(near.x - down / 2.0) - 0.5, down * ROW_HEIGHT);
}

fn hexagonal(position: vec2f) -> vec3f {
    let zoom = drawing.pixels_per_sample;
    let near = drawing.fraction + position / zoom;
    let upper = floor(near.y - 0.5);
    let row = upper + f32(length(from_middle(near, upper + 1.0)) < length(from_middle(near, upper)));
    let colour = textureLoad(picture, vec2i(vec2f(near.x - (near.y - row - 0.5) / 2.0, row)), 0).rgb;
    let away = abs(from_middle(near, row));
    let to_edge = (0.5 - max(away.x, dot(away, vec2f(0.5, ROW_HEIGHT)))) * zoom;
    return mix(colour, palette.lines.rgb, saturate(1.1 - to_edge) * drawing.line_opacity);
}

// A repeat of the torus takes the nearest pixel of the bright copy.
fn unmagnified(position: vec2f) -> vec3f {
    let is_repeat = (position < drawing.bright_start) | (position > drawing.bright_end);
    let copy = select(vec2f(0.0), floor((position - drawing.bright_start) / drawing.period), is_repeat) * drawing.sampled_once;
    let colour = textureLoad(picture, vec2i(position - copy * drawing.period), 0).rgb;
    return select(colour, palette.outside.rgb, any(abs(copy) > vec2f(1.0)));
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let position = pixel.xy + vec2f(pixel.y * drawing.slant, 0.0) + drawing.slant_offset;
    var colour: vec3f;
    if HEXAGONS {
        colour = hexagonal(position);
    } else if MAGNIFIES { colour = magnified(position); } else { colour = unmagnified(position); }

    let past_seam = position - drawing.seam;
    let on_seam = past_seam - floor(past_seam / drawing.period) * drawing.period < vec2f(1.0);
    let repeats = any(position < drawing.bright_start) || any(position > drawing.bright_end);
    colour = mix(colour, palette.seam.rgb, select(0.0, drawing.seam_opacity, any(on_seam) && !repeats));
    colour = mix(palette.outside.rgb, colour, select(1.0, REPEAT_OPACITY, repeats));

    if drawing.linear_output != 0u { colour = pow(colour, vec3f(2.2)); }
    return vec4f(colour, 1.0);
}
