//! What the commands so far amount to: a tree of changes, a timeline through it, and the undo
//! stacks. It holds no cells, so a journal of any length folds into one at once.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::command::{Change, ChangeId, Command};
use super::overflow::Overflow;
use super::undo::{Timeline, UndoStacks, UndoStep};
use crate::formats::About;
use crate::life::{Generation, Grid, LAST_GENERATION, Point, Rect, Soup, SoupShape};

/// One exact state of the cells: a change, and the generation reached since with no other change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Moment {
    #[serde(rename = "event")]
    pub change: ChangeId,
    pub generation: Generation,
}

struct Node {
    /// The change. Its pattern is left out once that has been moved to the overflow file.
    change: Change,
    generation: Generation,
    /// The change that it follows. `None` for a soup or a load, which depends on nothing before it.
    parent: Option<ChangeId>,
    root: ChangeId,
}

/// How far a history had got at some time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Progress {
    pub changes: usize,
    undo_steps: usize,
    timeline: Timeline,
}

pub(crate) struct History {
    nodes: Vec<Node>,
    timeline: Timeline,
    stacks: UndoStacks,
    overflow: Box<Overflow>,
    /// The name and comments of the present run.
    about: Arc<About>,
    /// What runs have been described as, by their first change. Any other has what its file said.
    descriptions: HashMap<ChangeId, Arc<About>>,
    times_described: u64,
    is_only_soups: bool,
}

impl History {
    pub fn new(first: Change) -> Result<Self> {
        let generation = first.starts_at().context("a world must begin with a soup or a load")?;
        let mut overflow = Box::new(Overflow::new());
        let about = about_of(&first);
        overflow.note(0, &first);
        let is_only_soups = is_a_setting_of_soups(&first);
        let nodes = vec![Node { change: first, generation, parent: None, root: 0 }];
        Ok(Self {
            nodes,
            timeline: Timeline { tip: 0, now: generation, end: generation },
            stacks: UndoStacks::default(),
            overflow,
            about,
            descriptions: HashMap::new(),
            times_described: 0,
            is_only_soups,
        })
    }

    pub fn timeline(&self) -> Timeline {
        self.timeline
    }

    /// What a person means by undoing: the run since the last change is taken back first, and then that change.
    pub fn step_of_undo(&self) -> Option<Command> {
        let step = self.stacks.undo.last();
        let made_at = step.and_then(|step| step.group).map_or(self.nodes[self.timeline.tip].generation, |[_, end]| end);
        if self.timeline.now > made_at { Some(Command::Seek(made_at)) } else { step.map(|_| Command::Undo) }
    }

    /// The reverse of [`History::step_of_undo`].
    pub fn step_of_redo(&self) -> Option<Command> {
        let Timeline { now, end, .. } = self.timeline;
        let Some(step) = self.stacks.redo.last() else { return (now < end).then_some(Command::Seek(end)) };
        let change = &self.nodes[step.leads_to.tip];
        let made_at = step.group.map(|[start, _]| start).or(change.parent.map(|_| change.generation));
        Some(made_at.filter(|&made_at| made_at > now).map_or(Command::Redo, Command::Seek))
    }

    pub(super) fn progress(&self) -> Progress {
        Progress { changes: self.nodes.len(), undo_steps: self.stacks.undo.len(), timeline: self.timeline }
    }

    /// Forgets the changes and advances that have followed. A new run must come next.
    pub(super) fn cut_back_to(&mut self, progress: Progress) {
        self.nodes.truncate(progress.changes);
        self.overflow.forget_from(progress.changes);
        self.stacks.undo.truncate(progress.undo_steps);
        self.timeline = progress.timeline;
    }

    /// Whether it has never held a pattern, an edit of the cells or a description.
    pub fn is_only_soups(&self) -> bool {
        self.is_only_soups
    }

    pub fn times_described(&self) -> u64 {
        self.times_described
    }

    /// The soup or load that the timeline starts with.
    pub fn root(&self) -> ChangeId {
        self.root_of(self.timeline.tip)
    }

    pub fn root_of(&self, id: ChangeId) -> ChangeId {
        self.nodes[id].root
    }

    pub fn start(&self) -> Generation {
        self.nodes[self.root()].generation
    }

    /// The grid that had last been asked for at a moment.
    pub fn grid_at(&self, moment: Moment) -> Grid {
        self.lineage(moment.change).find_map(|id| self.nodes[id].change.grid()).expect("a run starts with a grid")
    }

    /// Whether a change is a stroke that can be drawn in one go with the change that it rests on.
    pub fn extends_drawing(&self, id: ChangeId) -> bool {
        let drawing = |node: &Node| Some((node.generation, node.change.ink()?));
        let node = &self.nodes[id];
        drawing(node).is_some() && node.parent.is_some_and(|parent| drawing(&self.nodes[parent]) == drawing(node))
    }

    /// The soup that the run began with, unless it began with a file.
    pub fn soup(&self) -> Option<Soup> {
        if let Change::Soup { soup, .. } = self.nodes[self.root()].change { Some(soup) } else { None }
    }

    /// Where the top-left cell of the run's file went.
    pub fn corner_of_file(&self) -> Point {
        if let Change::Load(start) = &self.nodes[self.root()].change { start.at } else { Point::default() }
    }

    pub fn soup_shape(&self) -> SoupShape {
        if let Change::Soup { shape, .. } = &self.nodes[self.root()].change { shape.clone() } else { SoupShape::PLAIN }
    }

    pub fn about(&self) -> Arc<About> {
        self.about.clone()
    }

    pub fn change(&self, id: ChangeId) -> Result<Change> {
        Ok(self.overflow.load(id)?.unwrap_or_else(|| self.nodes[id].change.clone()))
    }

    /// The selection that goes with an undo or a redo, if the change that it takes back or makes again had one.
    pub fn selection_after(&self, command: &Command) -> Option<Rect> {
        let single = |steps: &[UndoStep]| steps.last().filter(|step| step.group.is_none()).map(|step| step.leads_to);
        match command {
            Command::Undo => single(&self.stacks.undo).and(Some(self.nodes[self.timeline.tip].change.selections()?[0])),
            Command::Redo => Some(self.nodes[single(&self.stacks.redo)?.tip].change.selections()?[1]),
            _ => None,
        }
    }

    /// The moment just after a change.
    pub fn moment_of(&self, id: ChangeId) -> Moment {
        Moment { change: id, generation: self.nodes[id].generation }
    }

    pub fn moment(&self) -> Moment {
        self.moment_in(self.timeline)
    }

    /// The moment for a generation of the timeline, or one beyond its end.
    pub fn moment_at(&self, generation: Generation) -> Moment {
        self.moment_in(Timeline { now: generation, ..self.timeline })
    }

    pub fn moment_in(&self, timeline: Timeline) -> Moment {
        let latest = self.lineage(timeline.tip).find(|&id| self.nodes[id].generation <= timeline.now);
        Moment { change: latest.unwrap_or(self.nodes[timeline.tip].root), generation: timeline.now }
    }

    /// The generations of the timeline's edits, latest first.
    pub fn edit_generations(&self) -> impl Iterator<Item = Generation> + '_ {
        let edits = self.lineage(self.timeline.tip).map(|id| &self.nodes[id]).filter(|node| node.parent.is_some());
        edits.map(|node| node.generation)
    }

    /// The first generation after the present that has an edit.
    pub fn next_edit(&self) -> Option<Generation> {
        self.edit_generations().take_while(|&generation| generation > self.timeline.now).last()
    }

    /// Whether replaying from `from` can reach `to`.
    pub fn leads_to(&self, from: Moment, to: Moment) -> bool {
        let mut latest = to.generation;
        for id in self.lineage(to.change).take_while(|&id| id >= from.change) {
            if id == from.change {
                return (self.nodes[id].generation..=latest).contains(&from.generation);
            }
            latest = self.nodes[id].generation;
        }
        false
    }

    /// The changes after `from` on the way to `to`, in order; without `from`, all from the soup or load on.
    pub fn path(&self, from: Option<Moment>, to: Moment) -> Vec<ChangeId> {
        let mut path: Vec<_> =
            self.lineage(to.change).take_while(|&id| from.is_none_or(|from| id != from.change)).collect();
        path.reverse();
        path
    }

    /// The timeline as it would be after a command.
    pub fn after(&self, command: &Command) -> Result<Timeline> {
        let Timeline { tip, now, end } = self.timeline;
        let at = |now: Generation| {
            ensure!(now <= LAST_GENERATION, "no generation comes after {LAST_GENERATION}");
            ensure!(now >= self.start(), "generation {now} is before the start of the run, at {}", self.start());
            Ok(Timeline { tip, now, end: end.max(now) })
        };
        match command {
            Command::Advance(steps) => at(now.saturating_add(*steps)),
            Command::Seek(generation) => at(*generation),
            Command::Describe(_) | Command::BeginGroup | Command::EndGroup => Ok(self.timeline),
            Command::Undo => Ok(self.stacks.undo.last().context("there is nothing to undo")?.leads_to),
            Command::Redo => Ok(self.stacks.redo.last().context("there is nothing to redo")?.leads_to),
            Command::Change(change) => {
                let now = change.starts_at().unwrap_or(now);
                Ok(Timeline { tip: self.nodes.len(), now, end: now })
            }
        }
    }

    pub fn apply(&mut self, command: &Command) -> Result<()> {
        let before = self.timeline;
        let after = self.after(command)?;
        match (command, self.nodes.get(after.tip)) {
            (Command::Change(change), _) if change.starts_at().is_some() => self.about = about_of(change),
            (_, Some(tip)) if tip.root != self.root() => {
                let described = self.descriptions.get(&tip.root).cloned();
                self.about = described.map_or_else(|| self.change(tip.root).map(|first| about_of(&first)), Ok)?;
            }
            _ => {}
        }
        match command {
            Command::Advance(_) | Command::Seek(_) => {}
            Command::Describe(about) => {
                self.about = about.clone();
                self.descriptions.insert(self.root(), about.clone());
                self.times_described += 1;
                self.is_only_soups = false;
            }
            Command::Undo => self.stacks.note_undo(before),
            Command::Redo => self.stacks.note_redo(before),
            Command::BeginGroup => self.stacks.begin_group(before),
            Command::EndGroup => self.stacks.end_group(before),
            Command::Change(change) => {
                let previous = self.moment().change;
                let continues = matches!(
                    (&self.nodes[previous].change, change),
                    (Change::Paint { .. }, Change::Paint { continues: true, .. })
                );
                self.stacks.note_change(before, continues && previous + 1 == after.tip);
                self.is_only_soups &= is_a_setting_of_soups(change);
                let parent = change.starts_at().is_none().then_some(previous);
                let root = parent.map_or(after.tip, |parent| self.nodes[parent].root);

                self.nodes.push(Node { change: change.clone(), generation: after.now, parent, root });
                self.overflow.note(after.tip, change);
                // With no room on disk either, the patterns stay in memory: that loses nothing.
                while let Some(id) = self.overflow.due()
                    && self.overflow.store(&mut self.nodes[id].change).is_ok()
                {}
            }
        }
        self.timeline = after;
        Ok(())
    }

    /// A change and all that it rests on, latest first.
    fn lineage(&self, id: ChangeId) -> impl Iterator<Item = ChangeId> + '_ {
        std::iter::successors(Some(id), |&id| self.nodes[id].parent)
    }
}

fn is_a_setting_of_soups(change: &Change) -> bool {
    matches!(change, Change::Soup { .. } | Change::SetRule(_) | Change::SetGrid(_))
}

fn about_of(change: &Change) -> Arc<About> {
    if let Change::Load(start) = change { start.about.clone() } else { Arc::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::testing::random_board;
    use crate::world::tests::{load, paint, soup};

    #[test]
    fn an_edit_in_the_past_forks_the_timeline_and_undo_returns_to_the_other_branch() {
        let mut history = History::new(soup("8", 1)).unwrap();
        let at = |change, generation| Moment { change, generation };
        for command in [Command::Advance(9), paint(0, 0, false).into(), Command::Seek(4), paint(1, 1, false).into()] {
            history.apply(&command).unwrap();
        }
        assert_eq!((history.moment_at(20), history.path(None, at(2, 4))), (at(2, 20), vec![0, 2]));
        assert_eq!([at(0, 4), at(0, 5), at(1, 9)].map(|from| history.leads_to(from, at(2, 20))), [true, false, false]);
        history.apply(&Command::Undo).unwrap();
        assert_eq!((history.moment(), history.next_edit(), history.moment_at(9)), (at(0, 4), Some(9), at(1, 9)));
    }

    #[test]
    fn undo_takes_back_each_run_before_its_edit_and_redo_goes_the_same_way_back() {
        let mut history = History::new(soup("8", 1)).unwrap();
        for command in
            [paint(0, 0, false).into(), Command::Advance(300), paint(1, 1, false).into(), Command::Advance(5)]
        {
            history.apply(&command).unwrap();
        }
        let mut walk = |next: fn(&History) -> Option<Command>| {
            let step = || {
                history.apply(&next(&history)?).unwrap();
                Some((history.moment().change, history.moment().generation))
            };
            Vec::from_iter(std::iter::from_fn(step))
        };
        assert_eq!(walk(History::step_of_undo), [(2, 300), (1, 300), (1, 0), (0, 0)]);
        assert_eq!(walk(History::step_of_redo), [(1, 0), (1, 300), (2, 300), (2, 305)]);
    }

    #[test]
    fn a_description_stays_with_its_run() {
        let mut history = History::new(soup("8", 1)).unwrap();
        let about = Arc::new(About::typed("A\tb", "one\n two\n"));
        let after = |history: &mut History, command| history.apply(&command).map(|()| history.about()).unwrap();
        assert_eq!(after(&mut history, Command::Describe(about.clone())).comments, ["one", " two"]);
        assert_eq!(after(&mut history, soup("8", 2).into()), Arc::default());
        assert_eq!(after(&mut history, Command::Undo).name.as_deref(), Some("A b"));
    }

    #[test]
    fn old_patterns_leave_memory_and_come_back_whole() {
        let first = load("Acorn", "64", crate::life::Edges::Wrap);
        let mut history = History::new(first.clone()).unwrap();
        history.overflow.most_bytes = 5000;
        let paste = |seed| Change::paste(random_board(64, 64, 2, seed).pattern().into(), Point::default());
        let mut in_use = Vec::new();
        for change in (0..50).map(paste).chain([soup("8", 1)]) {
            if let Change::Paste { pattern: crate::life::Cells::Spans(pattern), .. } = &change {
                in_use.push(Arc::downgrade(pattern));
            }
            history.apply(&change.into()).unwrap();
        }
        assert_eq!(in_use.iter().filter(|pattern| pattern.strong_count() > 0).count(), 3);
        assert_eq!((history.change(0).unwrap(), history.change(8).unwrap()), (first, paste(7)));
        history.apply(&Command::Undo).unwrap();
        assert_eq!(history.about().name.as_deref(), Some("Acorn"));
    }
}
