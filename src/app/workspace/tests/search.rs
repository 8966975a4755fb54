//! The tab of a soup search.

use super::*;

impl Rig {
    fn soups_searched(&self) -> u64 {
        let Content::Search(search) = &self.workspace().tabs.list[1].content else { panic!("it is no search") };
        search.report().map_or(0, |report| report.soups)
    }
}

#[test]
fn a_search_leads_to_its_finds_and_goes_on_in_another_window() {
    let mut rig = Rig::new(blank());
    rig.search("apgsearch");
    rig.fill_in("Rule", "B2/S");
    rig.click("Start");
    rig.until(|rig| rig.shows("its soups explode"));
    rig.fill_in("Rule", "B3/S23");
    rig.fill_in("Root", "k_toruslife01");
    rig.click("Start");
    rig.until(|rig| rig.soups_searched() > 100);
    rig.click("Pause");
    rig.until(|rig| rig.shows("Paused"));
    let searched = rig.soups_searched();
    rig.press(CTRL, &[Key::S]);
    rig.choose(FilePurpose::SearchResult, "haul.txt");
    rig.until(|rig| rig.shows("Saved"));
    assert!(std::fs::read_to_string(rig.path("haul.txt")).unwrap().contains(&format!("@NUM_SOUPS {searched}\n")));

    rig.fill_in("Search the finds", "ship-tie");
    rig.click("Go to where ship-tie appears");
    rig.until(|rig| rig.titles().len() == 3);
    rig.settle();
    assert!(rig.titles()[2] == "k_toruslife0153" && rig.generation() > 0);
    rig.key(Key::I);
    assert_eq!(rig.world().explorer.sighting.as_ref().unwrap().identity.name.as_deref(), Some("ship-tie"));
    rig.click("Save it…");
    rig.choose(FilePurpose::SaveObject, "find.rle");
    assert!(std::fs::read_to_string(rig.path("find.rle")).unwrap().contains("catagolue:k_toruslife0153"));

    let mut rig = rig.restarted();
    rig.search("apgsearch");
    rig.until(|rig| rig.shows("Earlier searches"));
    rig.click("Go on with B3/S23 C1 from k_toruslife01");
    rig.until(|rig| rig.soups_searched() > 0);
    assert!(rig.soups_searched() >= searched);
}
