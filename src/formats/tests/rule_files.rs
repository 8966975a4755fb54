//! Finding rule files, carrying them in patterns, and zip archives.

use std::io::{Cursor, Write};

use crate::formats::{
    About, Heading, OpenOptions, ReadOptions, RuleFinder, SeveralPatterns, open_with, pattern_format, read,
    write_pattern, write_tree,
};
use crate::life::testing::picture;
use crate::life::{Point, Quadtree, Rect, Rule};
use crate::support::{Output, UNWATCHED};

/// A rule that is known by its number of states.
fn table(states: u16) -> String {
    format!("@RULE Mine\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1\n")
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

const PATTERN: &str = "x = 1, y = 1, rule = Mine\nA!\n";

#[test]
fn a_rule_is_looked_for_in_order_and_never_outside_its_folders() {
    let folder = tempfile::tempdir().unwrap();
    let named = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let finder = RuleFinder::new(Some(named.path().to_owned()));
    let states = |pattern: &str| {
        std::fs::write(&path, pattern)
            .map(|()| open_with(&path, &finder.clone().into()).map(|document| document.rule.states()))
            .unwrap()
    };
    let missing = format!("{:#}", states(PATTERN).unwrap_err());
    assert!([folder.path(), named.path()].iter().all(|place| missing.contains(place.to_str().unwrap())), "{missing}");

    std::fs::write(named.path().join("Mine.rule"), table(3)).unwrap();
    assert_eq!(states(PATTERN).unwrap(), 3);
    std::fs::write(folder.path().join("Mine.rule"), table(4).replace('\n', "\r\n")).unwrap();
    assert_eq!(states(PATTERN).unwrap(), 4);
    assert_eq!(states(&format!("{PATTERN}{}", table(5))).unwrap(), 5);
    std::fs::write(folder.path().join("WireWorld.rule"), table(6)).unwrap();
    assert_eq!(states(&PATTERN.replace("Mine", "WireWorld")).unwrap(), 6);

    let outside = format!("../{}/Mine", named.path().file_name().unwrap().to_str().unwrap());
    assert!(states(&PATTERN.replace("Mine", &outside)).is_err());
    assert!(finder.find(named.path().join("Mine").to_str().unwrap()).is_err());
    std::fs::write(folder.path().join("Mine.rule"), table(4) + "0,9,0,0,0,1").unwrap();
    assert!(format!("{:#}", states(PATTERN).unwrap_err()).contains("Mine.rule: line 7: there is no state 9"));
}

#[test]
fn a_saved_pattern_carries_a_table_that_could_not_be_found_again() {
    let folder = tempfile::tempdir().unwrap();
    let cells = picture("oo");
    for (rule, is_carried) in
        [(Rule::of_table("Other name", &table(3)).unwrap(), true), ("WireWorld".parse().unwrap(), false)]
    {
        let heading = Heading {
            frame: Rect::new(Point::default(), 2, 1),
            population: 2,
            grid: None,
            rule,
            generation: 0,
            about: &About::default(),
        };
        let [rle, tree] = ["a.rle", "a.mc"]
            .map(|name| folder.path().join(name))
            .map(|path| Output::new(&path, pattern_format(&path).unwrap()).unwrap());
        write_pattern(&rle, &heading, UNWATCHED, |sink| cells.spans().try_for_each(sink)).unwrap();
        write_tree(&tree, &heading, &Quadtree::of(&cells, Point::default()).unwrap(), UNWATCHED).unwrap();
        for bytes in [rle, tree].map(|output| std::fs::read(output.path()).unwrap()) {
            let document = read(&bytes).unwrap();
            assert_eq!(
                (document.rule.to_string(), document.rule.states(), document.pattern.population()),
                (rule.to_string(), rule.states(), 2)
            );
            assert_eq!(
                (String::from_utf8(bytes).unwrap().contains("@TABLE"), document.remarks.about.comments.len()),
                (is_carried, 0)
            );
        }
    }
}

#[test]
fn life_history_keeps_its_marks_unless_another_rule_is_asked_for() {
    let start = |body: &str, rule: Option<Rule>| {
        let rules = rule.into_iter().fold(RuleFinder::default(), RuleFinder::substituting);
        let document = read(format!("x = 3, y = 1, rule = LifeHistory\n{body}!").as_bytes()).unwrap();
        let start = document.start(&OpenOptions { reading: rules.into(), ..OpenOptions::default() });
        start.map(|start| (start.rule.to_string(), start.pattern.population()))
    };
    assert_eq!(start("ABC", None).unwrap(), ("LifeHistory".to_owned(), 3));
    assert_eq!(start("ABC", Some(Rule::life())).unwrap(), ("B3/S23".to_owned(), 2));
    assert!(start("ABF", Some(Rule::life())).unwrap_err().to_string().contains("state 6"));
}

#[test]
fn a_zip_opens_its_one_pattern_and_offers_several() {
    let rule = table(3);
    let pattern = PATTERN.as_bytes();
    let one = zip(&[
        ("rules/Mine.rule", rule.as_bytes()),
        ("__MACOSX/._Mine.rule", b"\0"),
        ("README", b"words"),
        ("demo", pattern),
    ]);
    assert_eq!(read(&one).unwrap().rule.states(), 3);
    assert!(read(&zip(&[("a.lua", b"")])).unwrap_err().to_string().contains("holds no pattern"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.zip");
    std::fs::write(&path, zip(&[("in/a.rle", b"o!"), ("in/b.rle", b"2o!")])).unwrap();
    let error = open_with(&path, &ReadOptions::default()).unwrap_err();
    assert_eq!(error.downcast_ref::<SeveralPatterns>().unwrap().0, ["in/a.rle", "in/b.rle"]);
    assert_eq!(open_with(&path.join("in/b.rle"), &ReadOptions::default()).unwrap().pattern.population(), 2);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_zip_that_claims_too_much_is_refused() {
    let mut bomb = zip(&[("a.rle", b"o!")]);
    let entry = bomb.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert!(format!("{:#}", read(&bomb).unwrap_err()).contains("limit of 256 MiB"));
}

#[test]
fn a_damaged_zip_is_refused_or_read_rightly() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..600 {
        let mut bytes = zip(&[("Mine.rule", table(3).as_bytes()), ("a.rle", PATTERN.as_bytes())]);
        for _ in 0..random.usize(1..4) {
            let at = random.usize(4..bytes.len());
            bytes[at] = random.u8(..);
        }
        if let Ok(document) = read(&bytes) {
            assert_eq!((document.rule.states(), document.pattern.population()), (3, 1));
            accepted += 1;
        }
    }
    assert!((30..500).contains(&accepted), "{accepted}");
}

#[test]
fn a_zip_gives_each_pattern_the_nearest_rule_however_many_it_has() {
    let tables = Vec::from_iter((0..3000).map(|number| (format!("{number}/Mine.rule"), table(2 + number % 7))));
    let mut members = Vec::from_iter(tables.iter().map(|(name, text)| (name.as_str(), text.as_bytes())));
    members.push(("2998/a.txt", PATTERN.as_bytes()));
    assert_eq!(read(&zip(&members)).unwrap().rule.states(), 2 + 2998 % 7);
    members[3000].0 = "a.rle";
    assert!(format!("{:#}", read(&zip(&members)).unwrap_err()).contains("Mine"));
}

#[test]
fn a_rule_file_with_only_colours_is_said_to_have_no_table() {
    let error = format!("{:#}", read(format!("{PATTERN}@RULE Mine\n@COLORS\n1 255 0 0\n").as_bytes()).unwrap_err());
    assert!(error.contains("@TABLE"), "{error}");
}
