// Reads the cells of a block and of its margin.

#import larger/blocks

// Where up to 128 cells from any place on lie in the grid, and which of them exist.
struct Span { first: vec2u, count: u32, exist: vec4u }

fn span_from(place: vec2i, count: u32) -> Span {
    let size = vec2i(vec2u(grid.width, grid.height));
    // Far enough on for the remainder to be of a positive number.
    let wrapped = vec2u(place + size * (i32(blocks.margin) / size + 1)) % vec2u(size);
    let inside = vec2u(clamp(vec2i(0, size.x) - place.x, vec2i(0), vec2i(i32(TEXEL))));
    let exist = select(NONE, cells_between(inside.x, inside.y), u32(place.y) < grid.height);
    // On a narrow torus, the cells that are out of range would take the longest to load.
    let needed = min(count, u32(max(size.x + i32(blocks.margin) - place.x, 0)));
    return Span(wrapped, needed, select(exist, ALL, grid.wraps == 1u));
}

fn live_from(place: vec2i, count: u32) -> vec4u {
    let span = span_from(place, count);
    return load_live_span(span.first.x, span.count, span.first.y) & span.exist;
}
