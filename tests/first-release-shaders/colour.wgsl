// The colour of a cell, and of a pixel that covers many.

// The age of a live cell that comes into view.
const UNKNOWN_AGE = 12u;
const TRAIL_FADE = 6u;
// What a single live cell gives its pixel, however far the zoom.
const FAINTEST = 0.35;

fn aged(before: Memory, is_live: bool) -> Memory {
    if is_live {
        let age = select(min(before.age + sampling.generations, 255u), 1u, before.age == 0u);
        return Memory(true, select(UNKNOWN_AGE, age, before.is_known), 255u, 0.0);
    }
    // A cell that is erased leaves no trail.
    let fade = select(sampling.generations * TRAIL_FADE, 255u, sampling.generations == 0u && before.age > 0u);
    return Memory(true, 0u, before.trail - min(before.trail, fade), 0.0);
}

// From `old` at 0, through `mature`, to `young` at 1.
fn age_ramp(youth: f32) -> vec3f {
    let cooler = mix(palette.old.rgb, palette.mature.rgb, saturate(2.0 * youth));
    return mix(cooler, palette.young.rgb, saturate(2.0 * youth - 1.0));
}

fn cell_colour(state: u32, memory: Memory, is_changing: bool) -> vec3f {
    let youth = 1.0 - log2(f32(max(memory.age, 1u))) / 7.0;
    var live = mix(palette.young.rgb, age_ramp(youth), palette.trail.a);
    let trail = f32(memory.trail) / 255.0;
    var behind = mix(palette.ground.rgb, palette.trail.rgb, trail * trail * palette.trail.a);
    if state > 1u {
        let left = f32(grid.states - state) / f32(grid.states - 2u);
        behind = mix(palette.ground.rgb, palette.dying.rgb, 0.2 + 0.8 * left);
    }
    if ACTIVITY {
        live = select(palette.ash.rgb, palette.changing.rgb, is_changing);
    }
    return mix(behind, live, memory.level);
}

// Rises with the true density, and starts high enough that a lone glider shows.
fn brightness(cells: f32, under: f32) -> f32 {
    return FAINTEST * saturate(cells) + (1.0 - FAINTEST) * saturate(cells / under);
}

fn density_colour(level: f32, changed: f32, under: f32) -> vec3f {
    let presence = saturate(level / FAINTEST);
    if ACTIVITY {
        let heat = 0.4 * saturate(changed) + 0.6 * sqrt(saturate(5.0 * changed / under));
        return mix(mix(palette.ground.rgb, palette.ash.rgb, min(level * 1.5, 1.0)), palette.changing.rgb, heat);
    }
    let ramp = mix(palette.ground.rgb, age_ramp(sqrt(saturate((level - FAINTEST) / (1.0 - FAINTEST)))), presence * (0.55 + 0.45 * level));
    return mix(mix(palette.ground.rgb, palette.young.rgb, level), ramp, palette.trail.a);
}
