//! LifeViewer's commands, which stand between `[[` and `]]` in a pattern's comments and say how to show it.

use std::ops::Range;

use super::remarks::About;
use super::style::Style;

/// Labels are limited because each is laid out in every frame.
const MAX_LABELS: usize = 2000;
/// The longest pause, in seconds.
const LONGEST_PAUSE: f64 = 600.0;
const LONGEST_LABEL: usize = 500;

/// The camera at some generation, counted from the pattern's first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Waypoint {
    pub generation: u64,
    /// The seconds that the run has then stood still at that generation.
    pub seconds: f64,
    /// The camera's distance from the middle of the pattern as it starts.
    pub offset: [f64; 2],
    /// Pixels a cell. Without it, the pattern is fitted.
    pub zoom: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    /// Its place, counted from the pattern's top-left cell.
    pub place: [f64; 2],
    /// The zoom at which it has its usual size.
    pub zoom: f64,
    pub text: String,
}

impl Label {
    /// The size of its letters at some zoom, unless it is hidden there.
    pub fn size_at(&self, zoom: f64) -> Option<f64> {
        const USUAL_SIZE: f64 = 18.0;
        Some(zoom / self.zoom).filter(|scale| (0.25..=4.0).contains(scale)).map(|scale| USUAL_SIZE * scale)
    }
}

/// What those commands say. Generations are counted from the pattern's first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Presentation {
    /// The camera's path, in order of time from generation 0. It is empty if nothing is said of the camera.
    pub waypoints: Vec<Waypoint>,
    /// How far the camera moves in each generation.
    pub tracks: [f64; 2],
    pub labels: Vec<Label>,
    pub style: Style,
    pub keeps_fitted: bool,
    pub starts_at_once: bool,
    pub steps_per_second: Option<u32>,
    pub step: Option<u64>,
    pub stops_at: Option<u64>,
    pub loops_at: Option<u64>,
    /// Whether it adds cells, which changes the run.
    pub pastes: bool,
}

impl Presentation {
    /// A command that is not known, or whose arguments are wrong, is passed over.
    pub fn of(about: &About) -> Self {
        let text = about.comments.join("\n");
        let mut presentation = Self::default();
        let words = Vec::from_iter(sections(&text).flat_map(|section| words(&text[section])));
        // What follows a point of interest is for that alone.
        let for_the_run = words.iter().position(|word| *word == "POI").unwrap_or(words.len());
        for at in 0..for_the_run {
            presentation.obey(&words[..at], words[at], &words[at + 1..]);
        }
        presentation.pastes = words.array_windows().any(|[before, word]| *word == "PASTE" && !is_colour(before));
        presentation
    }

    /// For how many seconds the run stands still at a generation.
    pub fn pause_at(&self, generation: u64) -> f64 {
        let reached = &self.waypoints[..self.waypoints.partition_point(|waypoint| waypoint.generation <= generation)];
        reached.last().filter(|last| last.generation == generation).map_or(0.0, |last| last.seconds)
    }

    /// Obeys one word, given those before it and after it. `None` if its arguments are wrong.
    fn obey(&mut self, before: &[&str], command: &str, rest: &[&str]) -> Option<()> {
        let number = |at: usize| {
            let (above, below) = rest.get(at)?.split_once('/').unwrap_or((rest[at], "1"));
            Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| number.abs() < 1e15)
        };
        let count = || rest.first()?.parse::<u64>().ok().filter(|&count| count > 0);
        let is_on = rest.first() != Some(&"OFF");
        let zoom = |at: usize| {
            number(at).filter(|&zoom| zoom != 0.0).map(|zoom| if zoom < 0.0 { -zoom.recip() } else { zoom })
        };
        match command {
            // These take the name of a command as an argument.
            _ if before
                .last()
                .is_some_and(|word| is_colour(word) || ["LINEAR", "BEZIER", "PASTEMODE"].contains(word)) => {}
            "X" | "Y" => {
                let offset = number(0)?;
                self.waypoint().offset[usize::from(command == "Y")] = offset;
            }
            "ZOOM" | "Z" => {
                let zoom = zoom(0)?;
                self.waypoint().zoom = Some(zoom);
            }
            "LABEL" if self.labels.len() < MAX_LABELS => {
                let text = rest
                    .iter()
                    .skip(3)
                    .find(|word| **word != "FIXED")?
                    .strip_prefix('"')?
                    .trim_end_matches(['"', '\n']);
                let text = text[..text.floor_char_boundary(LONGEST_LABEL)].replace("\\n", "\n");
                self.labels.push(Label { place: [number(0)?, number(1)?], zoom: zoom(2)?, text });
            }
            "T" => {
                let generation = count()?;
                let last = *self.waypoint();
                if generation > last.generation {
                    self.waypoints.push(Waypoint { generation, seconds: 0.0, ..last });
                }
            }
            "PAUSE" => {
                let seconds = number(0).filter(|&seconds| seconds > 0.0)?;
                let last = *self.waypoint();
                self.waypoints.push(Waypoint { seconds: last.seconds + seconds.min(LONGEST_PAUSE), ..last });
            }
            "THEME" if self.waypoints.len() < 2 => self.style.use_theme(rest.first()?)?,
            "COLOR" | "COLOUR" => self.style.set_colour(rest.first()?, &rest[1..])?,
            "GRID" => self.style.grid_lines = Some(is_on),
            "GRIDMAJOR" => self.style.bold_every = Some(rest.first()?.parse().ok()?),
            "TRACK" => self.track([number(0)?, number(1)?]),
            "TRACKLOOP" => {
                self.track([number(1)?, number(2)?]);
                self.loops_at = count();
            }
            "AUTOFIT" => self.keeps_fitted = is_on,
            "AUTOSTART" => self.starts_at_once = is_on,
            "GPS" => self.steps_per_second = self.steps_per_second.or(count()?.try_into().ok()),
            "STEP" => self.step = self.step.or(count()),
            "STOP" => self.stops_at = count(),
            "LOOP" => self.loops_at = count(),
            _ => {}
        }
        Some(())
    }

    fn track(&mut self, speed: [f64; 2]) {
        self.waypoint();
        self.tracks = speed;
    }

    /// The waypoint that the commands are now describing.
    fn waypoint(&mut self) -> &mut Waypoint {
        if self.waypoints.is_empty() {
            self.waypoints.push(Waypoint::default());
        }
        self.waypoints.last_mut().expect("there is one")
    }
}

fn is_colour(command: &str) -> bool {
    matches!(command, "COLOR" | "COLOUR")
}

/// Where each `[[ ]]` section lies, with its brackets. One that is never closed goes on to the end.
fn sections(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut starts = text.match_indices("[[").map(|(at, _)| at).filter(|&at| {
        text[..at].chars().next_back().is_none_or(char::is_whitespace)
            && text[at + 2..].starts_with(char::is_whitespace)
    });
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = starts.find(|&start| start >= end)?;
        // Quotation marks count only within a section.
        let closing = words(&text[start..]).find(|&word| word == "]]");
        end = closing.map_or(text.len(), |word| word.as_ptr().addr() - text.as_ptr().addr() + word.len());
        Some(start..end)
    })
}

/// Splits a text into words. Whatever stands in quotation marks is one word.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = Some(text.trim_start()).filter(|text| !text.is_empty())?;
        let line = text.strip_prefix('"').and_then(|rest| rest.find(['"', '\n']).map(|at| at + 2));
        let word;
        (word, text) = text.split_at(line.or_else(|| text.find(char::is_whitespace)).unwrap_or(text.len()));
        Some(word)
    })
}

impl About {
    /// The lines of the comments that are meant for people, and those of the commands.
    pub fn prose_and_commands(&self) -> [Vec<String>; 2] {
        let text = self.comments.join("\n");
        let mut prose = String::new();
        let mut commands = Vec::new();
        let mut done = 0;
        for section in sections(&text) {
            prose += &text[done..section.start];
            commands.extend(text[section.clone()].lines().map(str::to_owned));
            // A line that held nothing else goes too.
            let after = text[section.end..].trim_start_matches(' ');
            let is_at_the_start = prose.is_empty() || prose.ends_with('\n');
            done = text.len() - after.strip_prefix('\n').filter(|_| is_at_the_start).unwrap_or(after).len();
        }
        if commands.is_empty() {
            return [self.comments.clone(), commands];
        }
        [(prose + &text[done..]).lines().map(|line| line.trim_end().to_owned()).collect(), commands]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_followed_across_lines_and_kept_out_of_the_prose() {
        let about = About::typed(
            "",
            "A 5\" [[link]], STOP 9 [[ ZOOM -4 X 10 LABEL 0 0 8 \"STOP 5 ]]\"\nCOLOR PASTE 1 2 3 GPS 12 AUTOSTART ]] here\n\
             [[ LINEAR X T 40 Y 1/2 TRACKLOOP 4 -1/4 0 STOP x POI X 99 ]]\nThe end",
        );
        let first = Waypoint { generation: 0, seconds: 0.0, offset: [10.0, 0.0], zoom: Some(0.25) };
        let expected = Presentation {
            waypoints: vec![first, Waypoint { generation: 40, offset: [10.0, 0.5], ..first }],
            tracks: [-0.25, 0.0],
            labels: vec![Label { place: [0.0; 2], zoom: 8.0, text: "STOP 5 ]]".to_owned() }],
            starts_at_once: true,
            steps_per_second: Some(12),
            loops_at: Some(4),
            ..Presentation::default()
        };
        assert_eq!(Presentation::of(&about), expected);
        let [prose, commands] = about.prose_and_commands();
        assert_eq!(prose, ["A 5\" [[link]], STOP 9 here", "The end"]);
        assert_eq!(Presentation::of(&About { name: None, comments: commands }), expected);
    }

    #[test]
    fn a_pattern_that_pastes_is_refused_unless_it_was_saved_from_a_run() {
        let text = "x = 1, y = 1\no!\n#C [[ PASTET 30\n#C PASTE bo$2bo$3o! 5 5 ]]";
        assert!(crate::formats::read(text.as_bytes()).unwrap_err().to_string().contains("PASTE"));
        let saved = crate::formats::read(format!("#CXRLE Pos=0,0 Gen=0\n{text}").as_bytes()).unwrap();
        assert!(saved.pattern.population() == 1 && saved.remarks.notes[0].contains("PASTE"));
    }
}
