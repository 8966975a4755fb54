//! The shaders translate for every backend, and agree with the host on their structs.

use crate::engine::shape::GateForm;
use crate::engine::texture::cluster_sorter::{Tile, sorter_sources};
use crate::engine::texture::shaders::{Shader, engine_linker};
use crate::engine::texture::step::{Band, Ends, Lanes, ListHeader, Pass};
use crate::engine::texture::{cells, changes, count, edit, step};
use crate::gpu::testing::{ShaderStruct, assert_translates};
use crate::life::testing::{LIFE_LIKE_FAMILIES, NARROW_FAMILIES, exploding_table, random_larger, random_rule};
use crate::life::{Neighbourhood, Phase, Rule};

#[test]
fn every_shader_translates_for_every_backend() {
    use Shader::*;
    for shader in [Fill, Shaped, Stamp, Copy, Duplicate, Count, Activity, Read, Seam, SwapLists] {
        assert_translates(&shader.source().unwrap());
    }
    for rule in [Rule::life(), random_rule("totalistic", 1), random_rule("Hensel", 1)] {
        sorter_sources(rule).unwrap().iter().for_each(assert_translates);
    }
    for (rule, number) in LIFE_LIKE_FAMILIES
        .iter()
        .chain(&NARROW_FAMILIES)
        .map(|family| random_rule(family, 1))
        .chain([Rule::life()])
        .zip(0..)
    {
        for (lanes, words) in [
            (Lanes::Subgroup, 4),
            (Lanes::Subgroup, 2),
            (Lanes::Portable, 4),
            (Lanes::Sparse, 4),
            (Lanes::Workgroup, 4),
        ] {
            let ends = [Ends::Wrap, Ends::Seam, Ends::Masked, Ends::Spliced]
                [number % if lanes == Lanes::Subgroup { 4 } else { 3 }];
            let gate_form = [GateForm::Plain, GateForm::Pinned, GateForm::TwoInput][(number + words as usize) % 3];
            let (depth, rows_a_turn) = [(1, 8), (2, 4), (3, 2), (8, 2)][number % 4];
            let pass = Pass {
                lanes,
                rule,
                depth,
                words,
                rows_a_turn,
                group: 64,
                gate_form,
                ends,
                has_outer_rows: ends != Ends::Masked && number % 3 == 1,
                corner: Phase::from(number as u64),
            };
            assert_translates(&pass.source(&engine_linker()).unwrap());
        }
    }
}

#[test]
fn shared_structs_have_the_same_layout_on_both_sides() {
    let source = |shader: Shader| shader.source().unwrap();
    cells::Layout::assert_matches(&source(Shader::Fill));
    crate::engine::texture::shaping::ShapeParameters::assert_matches(&source(Shader::Shaped));
    Tile::assert_matches(&sorter_sources(Rule::life()).unwrap()[0]);
    edit::Region::assert_matches(&source(Shader::Fill));
    edit::FillParameters::assert_matches(&source(Shader::Fill));
    edit::StampParameters::assert_matches(&source(Shader::Stamp));
    edit::CopyParameters::assert_matches(&source(Shader::Copy));
    crate::engine::texture::transfer::Layers::assert_matches(&source(Shader::Duplicate));
    count::Area::assert_matches(&source(Shader::Count));
    changes::Changes::assert_matches(&source(Shader::Count));
    count::Tally::assert_matches(&source(Shader::Count));
    count::Sighting::assert_matches(&source(Shader::Activity));
    Band::assert_matches(&source(Shader::SwapLists));
    step::Blocks::assert_matches(&step::Counting::of(Rule::built_in("Bosco").unwrap()).sources().unwrap()[0]);
    step::Seam::assert_matches(&source(Shader::Seam));
    ListHeader::assert_matches(&source(Shader::SwapLists));
}

#[test]
fn the_shaders_of_single_generations_translate() {
    let masks = Rule::of_table("Masks", &exploding_table()).unwrap();
    for rule in ["WireWorld", "Hutton32", "LifeHistory", "B2-a/S12Super", "LifeInvestigator"]
        .map(|text| text.parse().unwrap())
        .into_iter()
        .chain([masks])
    {
        for (lanes, ends) in [(Lanes::Portable, Ends::Seam), (Lanes::Sparse, Ends::Masked)] {
            let pass = Pass {
                lanes,
                rule,
                depth: 1,
                words: 4,
                rows_a_turn: 2,
                group: 64,
                gate_form: GateForm::Plain,
                ends,
                has_outer_rows: ends == Ends::Seam,
                corner: Phase::EVEN,
            };
            assert_translates(&pass.source(&engine_linker()).unwrap());
        }
    }
    for (range, neighbourhood) in
        [(2, Neighbourhood::Square), (5, Neighbourhood::Diamond), (300, Neighbourhood::Circle)]
    {
        step::Counting::of(random_larger(range, neighbourhood, 1))
            .sources()
            .unwrap()
            .iter()
            .for_each(assert_translates);
    }
    step::Counting::of(random_rule("weighted states", 1)).sources().unwrap().iter().for_each(assert_translates);
}
