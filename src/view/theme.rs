//! The colours of the grid.

use serde::{Deserialize, Serialize};

use crate::gpu::shader_struct;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Theme {
    /// Cells cool from cream through cyan to blue as they age, and leave fading trails; from afar, activity glows
    #[default]
    Aurora,
    /// Plain light cells on near-black
    Dark,
    /// Plain dark cells on near-white
    Light,
}

shader_struct! {
    /// See `shaders/view/palette.wgsl`.
    pub(super) struct Palette {
        ground: [f32; 4],
        outside: [f32; 4],
        young: [f32; 4],
        mature: [f32; 4],
        old: [f32; 4],
        trail: [f32; 4],
        dying: [f32; 4],
        ash: [f32; 4],
        changing: [f32; 4],
        lines: [f32; 4],
        seam: [f32; 4],
    }
}

fn rgb(hex: u32) -> [f32; 4] {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue, 255].map(|channel| f32::from(channel) / 255.0)
}

impl Theme {
    pub fn next(self) -> Self {
        match self {
            Self::Aurora => Self::Dark,
            Self::Dark => Self::Light,
            Self::Light => Self::Aurora,
        }
    }

    pub fn has_ages(self) -> bool {
        self == Self::Aurora
    }

    /// Colours that must be told apart differ in lightness, so none depends on seeing hue.
    pub(super) fn palette(self) -> Palette {
        let dark = Palette {
            ground: rgb(0x0b0e15),
            outside: rgb(0x040508),
            young: rgb(0xeef2f8),
            dying: rgb(0x4c6fb8),
            ash: rgb(0x3b465e),
            changing: rgb(0xffb847),
            lines: rgb(0x2a3142),
            seam: rgb(0x8fa3c8),
            ..Palette::default()
        };
        match self {
            Self::Dark => dark,
            Self::Aurora => Palette {
                young: rgb(0xfff4cf),
                mature: rgb(0x4fd2f0),
                old: rgb(0x3f74e6),
                trail: rgb(0x36226e),
                dying: rgb(0x8256d8),

                ..dark
            },
            Self::Light => Palette {
                ground: rgb(0xfafaf7),
                outside: rgb(0xe4e4df),
                young: rgb(0x14171e),
                dying: rgb(0x6f93d6),
                ash: rgb(0xc0c5ce),
                changing: rgb(0xa33500),
                lines: rgb(0xcfd2d8),
                seam: rgb(0x3d5485),
                ..Palette::default()
            },
        }
    }
}
