// Advances the grid by DEPTH generations in one pass. A lane walks down one column of texels and
// feeds two rows at a time through DEPTH stages, one for each generation.
//
// The host chooses what these imports stand for:
//   host/lanes:  step/subgroup or step/portable
//   host/texel:  step/whole_texel or step/half_texel
//   host/rule:   step/life, step/totalistic, step/map or step/placed

#import cells
#import step/ring
#import step/store_row
#import host/lanes
#const DEPTH
#const PAIRS
#const PLANES
#const STARTS_ODD

fn below(y: u32) -> u32 {
    return select(y + 1u, 0u, y + 1u == rows_round());
}

// Stores those of two rows that are in the strip. `row` counts from its top.
fn store_rows(lane: Lane, top: u32, height: u32, row: u32, rows: StatePair, so_far: ChangedArea) -> ChangedArea {
    // Every lane does this, since one may hold half of another's texel.
    var upper: Texels;
    var lower: Texels;
    #repeat BIT PLANES
    upper[BIT] = texel_to_store(lane, rows.upper[BIT]);
    lower[BIT] = texel_to_store(lane, rows.lower[BIT]);
    #end
    var change = so_far;
    // The two forms do the same. NVIDIA's compiler spills with the second in a turn of one pair, and
    // repeats gates with the first in a longer turn.
    if PAIRS == 1u {
        if lane.writes && row < height {
            change = store_row(lane.column, top + row, upper, change);
            if row + 1u < height { change = store_row(lane.column, top + row + 1u, lower, change); }
        }
    } else {
        if lane.writes && row < height { change = store_row(lane.column, top + row, upper, change); }
        if lane.writes && row + 1u < height { change = store_row(lane.column, top + row + 1u, lower, change); }
    }
    return change;
}

// All is written out, because drivers do not reliably unroll a loop. With more pairs of rows to a
// turn, less of the time goes on carrying the stages' memory round.
fn walk(lane: Lane, top: u32, strip_rows: u32) -> ChangedArea {
    let height = min(strip_rows, grid.height - top);
    var change = ChangedArea(NONE, grid.height, 0u);
    var memory: array<StageMemory, DEPTH>;
    var pairs: array<Rows, PAIRS>;
    var flow: Flow;

    // A turn of one pair is too short to hide a load, so that is made a turn ahead. With many states it would spill.
    const LOADS_AHEAD = PAIRS == 1u && PLANES <= 3u;
    var y = (top + rows_round() * DEPTH - DEPTH) % rows_round();
    var ahead: Rows;
    if LOADS_AHEAD {
        ahead = load_rows(lane, y, below(y));
        y = below(below(y));
    }
    for (var fed = 0u; fed < height + 2u * DEPTH; fed += 2u * PAIRS) {
        #repeat NTH PAIRS
        pairs[NTH] = ahead;
        ahead = load_rows(lane, y, below(y));
        if !LOADS_AHEAD { pairs[NTH] = ahead; }
        y = below(below(y));
        #end

        #repeat STAGE DEPTH
        flow.memory = memory[STAGE];
        #repeat NTH PAIRS
        flow = stage(lane, pairs[NTH], flow.memory, top + fed + 2u * NTH - DEPTH - STAGE, (STAGE % 2u == 1u) != STARTS_ODD);
        pairs[NTH] = flow.rows;
        #end
        memory[STAGE] = flow.memory;
        #end

        // The row underflows, and so nothing is stored, while the stages are still filling.
        #repeat NTH PAIRS
        change = store_rows(lane, top, height, fed + 2u * NTH - 2u * DEPTH, own_rows(pairs[NTH]), change);
        #end
    }
    return change;
}
