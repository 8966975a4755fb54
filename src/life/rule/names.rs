//! Rules by name: the presets, the other names that files use, and the tables that are built in.

use std::io::Read;

use super::table::Table;

/// A well-known rule that the window offers by name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Preset {
    pub name: &'static str,
    /// The rule in canonical form.
    pub notation: &'static str,
    /// The density, in percent, of a soup that comes alive.
    pub percent: f64,
}

const fn preset(name: &'static str, notation: &'static str, percent: f64) -> Preset {
    Preset { name, notation, percent }
}

pub(crate) const PRESETS: [Preset; 41] = [
    preset("Life", "B3/S23", 20.0),
    preset("HighLife", "B36/S23", 30.0),
    preset("Day & Night", "B3678/S34678", 50.0),
    preset("Seeds", "B2/S", 1.0),
    preset("Life without Death", "B3/S012345678", 3.0),
    preset("Maze", "B3/S12345", 5.0),
    preset("Mazectric", "B3/S1234", 5.0),
    preset("Coral", "B3/S45678", 40.0),
    preset("Anneal", "B4678/S35678", 50.0),
    preset("Diamoeba", "B35678/S5678", 48.0),
    preset("Morley", "B368/S245", 30.0),
    preset("2x2", "B36/S125", 30.0),
    preset("34 Life", "B34/S34", 15.0),
    preset("DryLife", "B37/S23", 30.0),
    preset("Pedestrian Life", "B38/S23", 30.0),
    preset("Replicator", "B1357/S1357", 0.1),
    preset("Gnarl", "B1/S1", 0.1),
    preset("AntiLife", "B0123478/S01234678", 70.0),
    preset("tlife", "B3/S2-i34q", 35.0),
    preset("Just Friends", "B2-a/S12", 20.0),
    preset("Hexagonal Life", "B2/S34H", 30.0),
    preset("Brian's Brain", "/2/3", 10.0),
    preset("Star Wars", "345/2/4", 20.0),
    preset("Frogs", "12/34/3", 30.0),
    preset("Fireworks", "2/13/21", 0.2),
    preset("LifeHistory", "LifeHistory", 20.0),
    preset("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM", 50.0),
    preset("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", 45.0),
    preset("Majority", "R4,C0,M1,S41..81,B41..81,NM", 50.0),
    preset("Waffle", "R7,C0,M1,S100..200,B75..170,NM", 33.0),
    preset("Globe", "R8,C0,M0,S163..223,B74..252,NM", 26.0),
    preset("Modern Art", "R10,C255,M1,S2..3,B3..3,NM", 0.3),
    preset("Billiard Balls", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", 30.0),
    preset("Critters", "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0", 40.0),
    preset("Triangles", "B4/S345L", 30.0),
    preset("Fleas", "R1,C0,S2-3,6-7,10-11,15,20,B2,11,NW515101515", 20.0),
    preset("Wavefronts", "R1,C4,S5-7,B4,NW111101111,0210", 20.0),
    preset("Marine", "R2,C0,S4,6-9,B6-8,N@03ddef", 35.0),
    preset("Jelly", "B3/S135|B2/S5", 20.0),
    preset("WireWorld", "WireWorld", 50.0),
    preset("Langton's Ant", "Langtons-Ant", 0.2),
];

const ALIASES: [(&str, &str); 7] = [
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("conwaylife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("dayandnight", "B3678/S34678"),
    ("move", "B368/S245"),
];

/// The notation, or the name of the built-in table, that a name stands for unless a rule file has it.
pub(super) fn meaning_of(name: &str) -> Option<&'static str> {
    let listed = include_str!("../../../assets/rules/names.tsv").lines().filter_map(|line| line.split_once('\t'));
    look_up(PRESETS.iter().map(|preset| (preset.name, preset.notation)).chain(ALIASES).chain(listed), name)
}

fn look_up<T>(mut names: impl Iterator<Item = (&'static str, T)>, name: &str) -> Option<T> {
    let simplified = |name: &str| name.chars().filter(|c| !" '’&-_".contains(*c)).collect::<String>().to_lowercase();
    let wanted = simplified(name);
    names.find(|(known, _)| simplified(known) == wanted).map(|(_, meaning)| meaning)
}

pub(super) fn built_in_table(name: &str) -> Option<&'static Table> {
    macro_rules! tables {
        ($($name:literal $extension:literal),+) => {
            [$(($name, ($name, &include_bytes!(concat!("../../../assets/rules/", $name, $extension))[..]))),+]
        };
    }
    let tables = tables!["WireWorld" ".rule", "Langtons-Ant" ".rule", "JvN29" ".rule.gz", "Nobili32" ".rule.gz", "Hutton32" ".rule.gz"];
    let (name, bytes) = look_up(tables.into_iter(), name)?;
    let mut text = String::new();
    if flate2::read::GzDecoder::new(bytes).read_to_string(&mut text).is_err() {
        text = String::from_utf8_lossy(bytes).into_owned();
    }
    Some(Table::read(name, &text).expect("a test reads each"))
}
