//! Small pictures that take a while to make. Those that are in view are made, one at a time, on another thread.

use std::collections::HashMap;
use std::hash::Hash;
use std::thread::JoinHandle;

use egui::{Color32, ColorImage, Context, TextureHandle, Ui};

use super::listing::POLLING_INTERVAL;
use super::theme::RADIUS;
use super::thumbnail::{WHOLE_TEXTURE, fitting_zoom};

const MAX_KEPT: usize = 600;
/// So many are made by one thread before the next looks at what is in view.
const BATCH: usize = 4;

pub(crate) struct Preview<Picture> {
    pub picture: Option<Picture>,
    pub ground: Color32,
    pub caption: String,
}

pub(crate) struct Previews<Key> {
    made: HashMap<Key, Preview<TextureHandle>>,
    /// The previews that this frame has found missing.
    wanted: Vec<Key>,
    making: Option<JoinHandle<Batch<Key>>>,
}

impl<Key> Default for Previews<Key> {
    fn default() -> Self {
        Self { made: HashMap::new(), wanted: Vec::new(), making: None }
    }
}

impl<Key: Clone + Eq + Hash + Send + 'static> Previews<Key> {
    /// A preview's caption, which is empty until it has been made.
    pub fn caption(&self, key: &Key) -> String {
        self.made.get(key).map(|preview| preview.caption.clone()).unwrap_or_default()
    }

    /// Paints a preview into a frame, or notes that it is wanted.
    pub fn paint(&mut self, ui: &Ui, key: &Key, frame: egui::Rect) {
        let preview = self.made.get(key);
        ui.painter().rect_filled(
            frame,
            RADIUS,
            preview.map_or(ui.visuals().extreme_bg_color, |preview| preview.ground),
        );
        if preview.is_none() && ui.is_rect_visible(frame) {
            self.wanted.push(key.clone());
        }
        if let Some(picture) = preview.and_then(|preview| preview.picture.as_ref()) {
            let rect = egui::Rect::from_center_size(
                frame.center(),
                picture.resolution_vec2() * fitting_zoom(ui, picture.resolution_vec2(), frame.size()),
            );
            ui.painter().image(picture.id(), rect, WHOLE_TEXTURE, Color32::WHITE);
        }
    }

    /// Collects finished previews and starts on the next. Call it once a frame, after the painting.
    pub fn make_wanted(&mut self, context: &Context, make: impl Fn(&Key) -> Preview<ColorImage> + Send + 'static) {
        let mut wanted = std::mem::take(&mut self.wanted);
        if let Some(finished) = self.making.take_if(|making| making.is_finished()) {
            if self.made.len() > MAX_KEPT {
                self.made.clear();
            }
            for (key, Preview { picture, ground, caption }) in finished.join().unwrap_or_default() {
                let picture =
                    picture.map(|picture| context.load_texture("preview", picture, egui::TextureOptions::NEAREST));
                self.made.insert(key, Preview { picture, ground, caption });
            }
            context.request_repaint();
        }
        wanted.retain(|key| !self.made.contains_key(key));
        if self.making.is_none() && !wanted.is_empty() {
            self.making = Some(std::thread::spawn(move || {
                wanted.into_iter().take(BATCH).map(|key| (key.clone(), make(&key))).collect()
            }));
        }
        if self.making.is_some() {
            context.request_repaint_after_secs(POLLING_INTERVAL);
        }
    }
}

/// What one turn of the worker makes.
type Batch<Key> = Vec<(Key, Preview<ColorImage>)>;
