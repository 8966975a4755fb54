//! Every reader against sample files, whole and damaged.

mod rule_files;

use std::io::Write;
use std::path::Path;

use super::encoder::Heading;
use super::opening::start_of as start;
use super::output::{pattern_format, write_pattern};
use super::remarks::Remarks;
use super::*;
use crate::life::reference::Board;
use crate::life::testing::picture;
use crate::life::{Edges, Grid, GridSize, Pattern, Point, Rect, Rule};
use crate::support::{Output, UNWATCHED};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

fn cases() -> Vec<(String, GridSize, u64, Option<usize>)> {
    let table = std::fs::read_to_string(Path::new(CASES).join("expected.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    rows.map(|row| (row[0].to_owned(), row[1].parse().unwrap(), row[2].parse().unwrap(), row[3].parse().ok())).collect()
}

fn valid_files() -> Vec<Vec<u8>> {
    let valid = cases().into_iter().filter(|case| case.3.is_some() && !case.0.ends_with(".gz"));
    valid.map(|case| std::fs::read(Path::new(CASES).join(case.0)).unwrap()).collect()
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    format!("{:#}", read(text.as_ref()).unwrap_err())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn each_case_gives_its_population_or_is_refused() {
    for (file, size, steps, expected) in cases() {
        let options = OpenOptions { size: Some(size), ..OpenOptions::default() };
        let opened = open_world(Source::Path(Path::new(CASES).join(&file)), &options);
        let population = opened.map(|OpenedWorld { start, .. }| {
            let cells = start.pattern.tree_at(start.at).unwrap().pattern(size.rect());
            let board =
                Board::filling(size.rect(), &cells).advance(start.rule, start.grid.edges, start.generation, steps);
            board.cells.iter().filter(|&&state| start.rule.is_counted(state)).count()
        });
        assert_eq!(population.as_ref().ok(), expected.as_ref(), "{file}: {population:?}");
    }
}

#[test]
fn ordinary_resavings_read_like_the_clean_file() {
    for clean in valid_files() {
        let text = String::from_utf8(clean.clone()).unwrap().replace("\r\n", "\n").replace('\u{feff}', "");
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let indented: String = text.lines().map(|line| format!("  {line} \n")).collect();
        let texts = [
            text.replace('\n', "\r"),
            text.replace('\n', "\r\n"),
            format!("\u{feff}\n \n{text}\n\n"),
            indented,
            text.replace(' ', "\u{a0}"),
        ];
        let expected = start(&clean);
        for variant in texts.map(String::into_bytes).into_iter().chain([utf16, gzip(&clean)]) {
            let found = start(&variant);
            let essence = |start: &Start| {
                (start.pattern.trimmed_spans(), start.bounds(), start.rule, start.grid, start.generation)
            };
            assert_eq!(essence(&found), essence(&expected), "{}", String::from_utf8_lossy(&variant));
        }
    }
}

#[test]
fn quirks_of_rle_read_as_meant() {
    for text in [
        "X = 3, Y = 3, RULE = B3/S23\nBO$2BO$3O!",
        "x = 3, y = 3, rule = B3 / S23,\nbx$2by$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "A glider, from a forum:\nx = 3, y = 3\nbo$2bo$3o!",
        "#P -1 -1\nx = 3, y = 3\nbo$0b0bo$3o!",
        "bo$2bo$0\n3o!",
        "#C a picture under a comment\n.O.\n..O\nOOO\n",
        "!\n.O\n2.O\n3O\n",
    ] {
        assert_eq!(start(text).pattern.trimmed_spans(), picture(".o. ..o ooo"), "{text}");
    }
    assert_eq!(
        start("x = 1, y = 1, rule = /2/256\npAyO!").pattern.as_spans().spans().map(|run| run.state).collect::<Vec<_>>(),
        [25, 255]
    );
    let spaced = read(b"x = 1, y = 1\n12 o!").unwrap();
    assert_eq!((spaced.pattern.population(), spaced.remarks.notes.len()), (1, 1));
    assert!(read(b"x = 3, y = 3\nbo$2b").unwrap().remarks.notes[0].contains("cut short"));
}

#[test]
fn patterns_are_placed_as_golly_places_them() {
    for (text, corner) in [
        ("#CXRLE Pos=-7,3 Gen=5\nx = 3, y = 1\n3o!", (-7, 3)),
        ("#C first\n#CXRLE Pos=-7,3\nx = 3, y = 1\n3o!", (-1, 0)),
        ("x = 6, y = 4, rule = B3/S23:T10,10\n3o!", (-3, -2)),
        ("x = 0, y = 0, rule = B3/S23:T10,9\n3o!", (-5, -4)),
        ("x = 11, y = 1, rule = B3/S23:P10,9\n3o!", (-5, -4)),
        ("#Life 1.06\n-30 12\n-29 14", (-30, 12)),
        ("#Life 1.05\n#P 4 -9\n.*", (5, -9)),
        ("[M2]\n*$\n4 1 0 0 0", (-8, -7)),
        ("#MCell 4.20\n#BOARD 10x10\n#WRAP 1\n#L 3A", (-1, 0)),
    ] {
        assert_eq!(start(text).bounds().unwrap().corner(), Point::new(corner.0, corner.1), "{text}");
    }
    let opened = |text: &str| open_world(Source::Clipboard(text.to_owned()), &OpenOptions::default());
    let outside = opened("#CXRLE Pos=900,0\nx = 3, y = 1, rule = B3/S23:T10\n3o!").unwrap();
    assert_eq!(outside.start.bounds().unwrap().corner(), Point::new(-1, 0));
    assert!(outside.notes[0].contains("centred"));
    assert!(opened("#CXRLE Pos=9223372036854775807,0\n3o!").is_err_and(|error| error.to_string().contains("2^61")));
    assert_eq!(start("o4998bo!").grid.edges, Edges::Open);
    assert_eq!(start("x = 1, y = 1, rule = B03/S23\no!").grid.edges, Edges::Open);
    let filling = "x = 5001, y = 1, rule = M1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0\no4999bo!";
    assert_eq!(start(filling).grid, Grid::torus("7050x4096".parse().unwrap()));
    assert_eq!(start("#MCell\n#BOARD 9x8\n#WRAP 0\n#L A").grid.edges, Edges::Dead);
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let doubling = |levels: u32| {
        (4..=levels).fold("[M2]\n*$\n".to_owned(), |text, k| text + &format!("{k} {0} {0} {0} {0}\n", k - 3))
    };
    for (text, cause) in [
        ("#C\nx = 3, y = 3\nbo$\n2bk!", "line 4: \"k\""),
        ("x = 3, y = 3\n2B!", "line 2: the rule B3/S23 has no state 2"),
        ("x = 3, y = 3, rule = B3/S23:T30+1,0\no!", "a whole torus"),
        ("x = 3, y = 3, rule = B3/S23:T30+5,20-1\no!", "only one side can have a shift"),
        ("x = 3, y = 3, rule = B3/S23:S30,30\no!", "a sphere has one size"),
        ("x = 3, y = 3, rule = B3/S23:K30*,20*\no!", "only one side can have a twist"),
        ("x = 3, y = 3, rule = B3/S23:K0,20\no!", "endless side"),
        ("x = 3, y = 3, rule = Bosco:K30,20\no!", "not on a Klein bottle"),
        ("x = 1, y = 1, rule = Nowhere\no!", "\"Nowhere.rule\" is not in the pattern, in "),
        ("#I :a 0 0\n#B a\n#P\n*", "#I"),
        ("x = 3, y = 3, rule = Critters:P31\no!", "even sides"),
        ("3D version=1 size=40\nx=3 y=3 z=3 rule=3D5..7/6\no!", "three dimensions"),
        ("x = 3, y = 3, rule = R2,C3,S3,B0\no!", "cannot have B0"),
        ("#MCell 4.20\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A", "cyclic automaton"),
        ("#MCell 4.20\n#GAME 1-D binary\n#RULE R1,W6E\n#L A", "one dimension"),
        ("#MCell 4.20\n#GAME Weighted Generations\n#RULE WeightedGen,C3,SW0;1;0,PW1;1,RB2\n#L A", "8 weights, not 2"),
        ("#MCell 4.20\n#GAME Neumann binary\n#RULE 20101\n#L A", "32 more digits, not 4"),
        ("#MCell 4.20\n#GAME Margolus\n#RULE MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15\n#L C", "walls"),
        ("x = 3, y = 3, rule = B3/S23:T8\n12o!", "12x1, too large for the 8x8 torus"),
        ("x = 3, y = 3, rle = B36/S23\no!", "not understood"),
        ("x = 3, y = 3\n", "cut short"),
        ("x = 3, y = 3\nbo$2", "cut short"),
        ("x = 1, y = 1\n99999999999999999999999o!", "2^61"),
        ("x = 1, y = 1\n4000000000000000000$o!", "2^61"),
        ("#Life 1.06\n0 0\n9000000000000000000 0", "line 3: the cells would leave"),
        ("#Life 1.06\n0 0\n5", "line 3"),
        ("#MCell 4.20\n#GAME Weighted Life\n#L A", "Weighted Life"),
        ("#C nothing else", "no pattern"),
        ("Dear Sir", "line 1"),
        ("PK\x03\x04", "zip"),
        (&doubling(63), "2^61"),
        (&doubling(500), "2^61"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
}

#[test]
fn a_gzip_that_unpacks_past_the_limit_is_refused() {
    let bomb = gzip(&vec![b'b'; 1 << 24]).repeat(65);
    assert!(refusal(bomb).contains("limit of 1 GiB"));
}

#[test]
fn a_small_file_cannot_take_much_memory() {
    let packed = |start: &str, line: &str, mebibytes| {
        [gzip(start.as_bytes()), gzip(line.repeat((1 << 20) / line.len()).as_bytes()).repeat(mebibytes)].concat()
    };
    assert!(refusal(packed("[M2]\n", "*\n", 20)).contains("limit of 8,000,000 macrocell nodes"));
    assert!(refusal(packed("#C ", "x", 900)).contains("comments unpack to more than the limit of 128 MiB"));
    assert!(refusal(format!("#CXRLE {}\no!", "a ".repeat(9999))).contains("line 1: the #CXRLE line is longer"));
    assert_eq!(start(packed("#Life 1.06\n", "0 0\n3 0\n", 5)).pattern.population(), 2);
}

#[test]
fn comments_are_kept_whole_or_a_note_says_otherwise() {
    let remarks = |text: String| read((text + "x = 1, y = 1\no!").as_bytes()).unwrap().remarks;
    let long = remarks(format!("#C {}\n", "x".repeat(9000)) + &"#C line\n".repeat(5100));
    assert_eq!((long.about.comments[0].len(), long.about.comments.len(), long.notes.len()), (9000, 5101, 0));

    for (text, note) in [
        ("#C a\n".repeat(100_001), "100,000 lines"),
        (format!("#C {}\n#C more\n", "é".repeat(17 << 20)), "32 MiB"),
        (format!("#N {}\n", "é".repeat(4001)), "4,000 characters"),
        ("#C a\n".to_owned() + &"#CXRLE\n".repeat(999), "not at the top"),
    ] {
        let Remarks { about, notes, .. } = remarks(text);
        assert!(notes.len() == 1 && notes[0].contains(note), "{notes:?}");
        assert!(about.comments.len() <= 100_000 && about.comments.concat().len() <= 32 << 20);
    }
    let latin = read(b"#C caf\xe9\no!").unwrap().remarks;
    assert!(latin.about.comments == ["caf\u{fffd}"] && latin.notes[0].contains("not UTF-8"));
}

fn save_and_open(name: &str, heading: &Heading, pattern: &Pattern) -> anyhow::Result<Document> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    write_pattern(&Output::new(&path, pattern_format(&path)?)?, heading, UNWATCHED, |sink| {
        pattern.spans().try_for_each(sink)
    })?;
    open(&path)
}

#[test]
fn names_and_comments_stay_text() {
    let mut remarks = Remarks::default();
    remarks.set_name("two\nlines\r3o! é".as_bytes());
    remarks.add_comment(b"x = 9, y = 9, rule = B2/S");
    remarks.add_comment(b"XRLE Pos=1,1 caf\xc3\xa9");
    let about = remarks.about;
    let heading = Heading {
        frame: Rect::new(Point::default(), 1, 1),
        population: 1,
        grid: None,
        rule: Rule::life(),
        generation: 0,
        about: &about,
    };
    for name in ["a.rle", "a.cells"] {
        let document = save_and_open(name, &heading, &picture("o")).unwrap();
        assert_eq!(
            (&document.remarks.about, document.pattern, document.rule),
            (&about, picture("o").into(), Rule::life())
        );
    }
}

#[test]
fn a_mutated_file_is_refused_or_fits_its_grid() {
    let mut accepted = 0;
    let mut tried = 0;
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let fragments = [
            "$",
            "!",
            "\n",
            "#",
            "-",
            " ",
            "0",
            "4194304b",
            "99999999999999999999",
            "-9223372036854775808",
            ":T",
            "é",
            "1 1 0 0 1\n",
            "3 0 0 0 0\n",
            "*$\n",
        ];
        for original in valid_files() {
            for _ in 0..10 {
                let mut bytes = original.clone();
                for _ in 0..random.usize(1..4) {
                    let at = random.usize(..=bytes.len());
                    let end = (at + random.usize(..4)).min(bytes.len());
                    match random.u8(..8) {
                        0 => bytes.truncate(at),
                        1 | 2 => drop(bytes.splice(at..end, [random.u8(..)])),
                        _ => drop(bytes.splice(at..end, random.choice(fragments).unwrap().bytes())),
                    }
                }
                tried += 1;
                if let Ok(start) = read(&bytes).and_then(|document| document.start(&OpenOptions::default())) {
                    start.check().unwrap();
                    accepted += 1;
                }
            }
        }
    }
    assert!((tried / 10..tried * 9 / 10).contains(&accepted), "{accepted} of {tried}");
}
