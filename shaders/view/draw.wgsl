// The render pass: magnifies the picture, and adds the grid lines. Lengths are in pixels.
//
// The view is drawn in patches. All that is the same across one is worked out beforehand, since a software adapter
// pays dearly for each step that a pixel takes.

#import view/palette
#const HEXAGONS
#const LINEAR_OUTPUT
#const LINES
#const MAGNIFIES
#const TRIANGLES

struct Drawing {
    origin: vec2f,        // the pixel of the target that places in the picture are counted from
    past_bold: vec2f,     // the first sample's place between two bold lines
    pixels_per_sample: f32,
    line_opacity: f32,
    slant: f32,           // how far each row lies to the left of the one above, for hexagons
    bold_every: f32,      // in cells; with 0, no line is bold
    row_squeeze: f32,     // what turns a height on the screen into one in the picture, for triangles
    points_up: f32,       // 1 if the first sample's triangle does
}

struct Patch {
    @builtin(position) pixel: vec4f,
    // The place in the picture that lies at the origin.
    @location(0) @interpolate(flat, either) first_sample: vec2f,
    // A colour to add, and the share of the picture that shows through: for a seam, a repeat, or a part with no samples.
    @location(1) @interpolate(flat, either) veil: vec4f,
}

@group(0) @binding(0) var<uniform> drawing: Drawing;
@group(0) @binding(1) var<uniform> palette: Palette;
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

const BOLDNESS = 0.35;
// The distance between rows of regular hexagons that are 1 wide. They are drawn stretched, with rows 1 apart.
const ROW_HEIGHT = 0.8660254;

@vertex
fn vertex(@location(0) place: vec2f, @location(1) first_sample: vec2f, @location(2) veil: vec4f) -> Patch {
    return Patch(vec4f(place, 0.0, 1.0), first_sample, veil);
}

fn magnified(first_sample: vec2f, position: vec2f) -> vec3f {
    let zoom = drawing.pixels_per_sample;
    let near = first_sample + (position - 0.5) / zoom;
    // How much of this pixel lies in the next sample. Filtering by that much gives exact coverage.
    let spill = saturate(1.0 - (1.0 - fract(near)) * zoom);
    let place = (floor(near) + spill + 0.5) / vec2f(textureDimensions(picture));
    let colour = textureSampleLevel(picture, bilinear, place, 0.0).rgb;
    if !LINES { return colour; }

    // A line takes the pixel in which a cell begins, so that no sliver of colour shows beside it.
    let into_cell = fract(near + 0.99 / zoom) * zoom;
    let on_line = into_cell < vec2f(1.0);
    // The half keeps the remainder clear of rounding.
    let is_bold = (floor(near + 0.99 / zoom) + drawing.past_bold + 0.5) % max(drawing.bold_every, 1.0) < vec2f(1.0);
    let line = mix(palette.lines.rgb, palette.seam.rgb, select(0.0, BOLDNESS, drawing.bold_every > 0.0 && any(on_line & is_bold)));
    return mix(colour, line, select(0.0, drawing.line_opacity, any(on_line)));
}

// From the middle of the nearest cell of a row, in the widths of a cell on the screen.
fn from_middle(near: vec2f, row: f32) -> vec2f {
    let down = near.y - row - 0.5;
    return vec2f(fract(near.x - down / 2.0) - 0.5, down * ROW_HEIGHT);
}

fn hexagonal(first_sample: vec2f, position: vec2f) -> vec3f {
    let zoom = drawing.pixels_per_sample;
    let near = first_sample + position / zoom;
    let upper = floor(near.y - 0.5);
    let row = upper + f32(length(from_middle(near, upper + 1.0)) < length(from_middle(near, upper)));
    let sample = vec2f(near.x - (near.y - row - 0.5) / 2.0, row);
    let colour = textureLoad(picture, vec2i(sample), 0).rgb;
    let away = abs(from_middle(near, row));
    let to_edge = (0.5 - max(away.x, dot(away, vec2f(0.5, ROW_HEIGHT)))) * zoom;
    return mix(colour, palette.lines.rgb, saturate(1.1 - to_edge) * drawing.line_opacity);
}

fn triangular(first_sample: vec2f, position: vec2f) -> vec3f {
    let zoom = drawing.pixels_per_sample;
    let near = first_sample + position / zoom;
    let sample = vec2i(floor(near));
    let points_up = ((sample.x + sample.y + i32(drawing.points_up)) & 1) == 1;
    // A triangle is two columns wide at its flat side, and shares the pixel's column with the one beside it.
    let from_apex = select(1.0 - fract(near.y), fract(near.y), points_up);
    let across = fract(near.x) - 0.5;
    let inside = (from_apex - abs(across)) * zoom * ROW_HEIGHT;
    let beside = textureLoad(picture, sample + vec2i(select(-1, 1, across > 0.0), 0), 0).rgb;
    let colour = mix(beside, textureLoad(picture, sample, 0).rgb, saturate(0.5 + inside));
    let to_edge = min(abs(inside), min(from_apex, 1.0 - from_apex) * zoom / drawing.row_squeeze);
    return mix(colour, palette.lines.rgb, saturate(1.1 - to_edge) * drawing.line_opacity);
}

@fragment
fn fragment(at: Patch) -> @location(0) vec4f {
    var position = at.pixel.xy - drawing.origin;
    position = vec2f(position.x + position.y * drawing.slant, position.y * drawing.row_squeeze);
    var colour: vec3f;
    if HEXAGONS {
        colour = hexagonal(at.first_sample, position);
    } else if TRIANGLES {
        colour = triangular(at.first_sample, position);
    } else if MAGNIFIES {
        colour = magnified(at.first_sample, position);
    } else {
        colour = textureLoad(picture, vec2i(at.first_sample + position / drawing.pixels_per_sample), 0).rgb;
    }
    colour = colour * at.veil.a + at.veil.rgb;
    if LINEAR_OUTPUT { colour = pow(colour, vec3f(2.2)); }
    return vec4f(colour, 1.0);
}
