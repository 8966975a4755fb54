// A rectangle of cells that is looked at, a band of rows at a time. It may lie across the seam.

#import cells
#const GROUP

struct Area {
    corner: vec2u,
    size: vec2u,
    band: vec2u,  // its first row within the rectangle, and its height
}

@group(0) @binding(2) var<uniform> area: Area;

// Up to 128 columns and some rows of the rectangle.
struct Share { left: u32, width: u32, top: u32, bottom: u32 }

fn share_of(index: u32, rows: u32) -> Share {
    let spans = (area.size.x + TEXEL - 1u) / TEXEL;
    let left = index % spans * TEXEL;
    let top = area.band.x + index / spans * rows;
    return Share(left, min(area.size.x - left, TEXEL), top, min(top + rows, area.band.x + area.band.y));
}

fn load_share(share: Share, y: u32, plane: u32) -> vec4u {
    let x = wrap_once(area.corner.x + share.left, grid.width);
    return load_span(x, share.width, wrap_once(area.corner.y + y, grid.height), plane);
}
