//! The standard benchmark, on grids that take no time.

use super::*;

fn start(sizes: &[&str]) -> Rig {
    let mut rig = Rig::new(soup("64"));
    let benchmark = &mut rig.workspace_mut().benchmark;
    benchmark.duration = Duration::from_millis(10);
    benchmark.sizes = sizes.iter().map(|size| size.parse().unwrap()).collect();
    rig.click("Frames a second");
    rig.click("Run the benchmark");
    rig
}

#[test]
fn one_button_gives_a_card_that_is_copied_saved_and_kept() {
    let mut rig = start(&["128", "256", "1000000"]);
    rig.until(|rig| rig.shows("Copy as Markdown"));
    let rows = &rig.workspace().settings.benchmarks[0].rows;
    assert!(rows.len() == 2 && rows.iter().all(|row| row.cells_verified > 0 && row.fps > Some(0.0)));
    assert!(rig.titles() == ["Soup 7", "Benchmark"] && rig.shows("beside an H100's"));

    rig.click("Copy as Markdown");
    for part in ["| Grid | FPS | 1% low |", "| 256x256 |", "bench --suite --seed 1 --density 0.5", "reference stepper"]
    {
        assert!(rig.clipboard.contains(part), "{part} in {}", rig.clipboard);
    }
    rig.click("Save as a picture…");
    rig.choose(FilePurpose::BenchmarkCard, "card.png");
    rig.until(|rig| rig.shows("card.png"));
    let picture = image::open(rig.path("card.png")).unwrap().into_rgb8();
    assert!(picture.pixels().filter(|pixel| pixel.0 == [0x4f, 0xd2, 0xf0]).count() > 1000);
    rig.click("Soup 7");
    assert_eq!(rig.generation(), 0);

    let rig = &mut rig.restarted();
    rig.search("earlier benchmarks");
    assert!(rig.shows("Copy as Markdown"));
}

#[test]
fn leaving_its_tab_stops_it_and_the_card_says_so() {
    let rig = &mut start(&[&["64", "128"][..], &["256"; 1000]].concat());
    rig.until(|rig| rig.shows("Measuring 128x128") || rig.shows("Measuring 256x256"));
    rig.click("Soup 7");
    rig.until(|rig| !rig.workspace().settings.benchmarks.is_empty());
    rig.click("Benchmark");
    assert!(rig.shows("stopped before the largest grid"));
}
