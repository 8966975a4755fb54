//! The thread that samples a world for its tab. A frame draws the latest samples, moved to where the camera now is, so the
//! view follows the hand however long sampling takes.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::resources::Resources;
use crate::engine::{Frame, FrameCells, FrameSlot};
use crate::runner::RunId;
use crate::view::{Resolution, Sampler, Samples, Scene, Shaders};

/// A GPU's samples are sent off in less time than this, so its frames can be exact even while the camera moves.
const BRIEF: Duration = Duration::from_millis(3);
/// Sampling that takes longer holds up frames.
const SLOW: Duration = Duration::from_millis(25);
const SLOW_IN_SOFTWARE: Duration = Duration::from_millis(4);
/// While a hand moves the view, slow sampling rests for this many times as long as it took.
const RESTS: u32 = 5;
const LONGEST_REST: Duration = Duration::from_millis(500);

/// What a frame wants to show.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SampleRequest {
    pub scene: Scene,
    pub minimap: Option<Resolution>,
    /// The run on show. Ages and trails are forgotten when it changes.
    pub run: RunId,
    /// Whether a hand or a flight is moving the view.
    pub is_steered: bool,
}

/// How long a frame waits for the samples that it has asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SampleWait {
    /// It waits for a moment if the camera has moved and sampling is quick, and otherwise not at all.
    Brief,
    /// Every frame has samples of its own, as a benchmark needs.
    UntilDone,
}

#[derive(Default)]
struct State {
    /// `None` while the tab is hidden.
    request: Option<SampleRequest>,
    shaders: Option<Arc<Shaders>>,
    /// Whether the world has changed since sampling last began.
    is_stale: bool,
    is_due: bool,
    is_sampling: bool,
    /// Whether the world's next change may be sampled with no frame to ask for that.
    may_go_ahead: bool,
    is_awaited: bool,
    is_quick: bool,
    has_sampled: bool,
    /// When sampling would show more, though nothing changes.
    again_at: Option<Instant>,
    error: Option<anyhow::Error>,
    is_closed: bool,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    /// Its lock orders a frame's submission among the painter's, which overwrite the texture.
    samples: Mutex<Option<Samples>>,
    resources: Resources,
}

pub(super) struct Painter {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Painter {
    pub fn start(resources: &Resources, slot: Arc<FrameSlot>) -> Self {
        let state = Mutex::default();
        let samples = Mutex::default();
        let shared = Arc::new(Shared { state, changed: Condvar::new(), samples, resources: resources.clone() });
        let worker = Worker {
            shared: shared.clone(),
            slot,
            sampler: None,
            shaders: resources.shaders.clone(),
            rests_until: Instant::now(),
        };
        Self { shared, thread: Some(std::thread::spawn(|| worker.run())) }
    }

    /// For the runner to call when its world has changed. The window is woken once there are samples of that, so that one
    /// frame shows both them and the new figures.
    pub fn on_change(&self) -> impl Fn() + Send + Sync + 'static {
        let shared = self.shared.clone();
        move || {
            let mut state = shared.state.lock();
            state.is_stale = true;
            if std::mem::take(&mut state.may_go_ahead) {
                state.is_due = true;
                shared.changed.notify_all();
            } else {
                drop(state);
                (shared.resources.wake)();
            }
        }
    }

    /// Asks for samples, once a frame. `is_busy` says that long work is changing the world without reporting each
    /// change. Returns when to ask again.
    pub fn ask(&self, request: SampleRequest, is_busy: bool, sample_wait: SampleWait) -> Option<Instant> {
        let mut state = self.shared.state.lock();
        let before = state.request.replace(request);
        let has_moved = before.is_none_or(|before| {
            (before.scene.camera, before.scene.resolution) != (request.scene.camera, request.scene.resolution)
        });
        let has_more = state.again_at.take_if(|time| *time <= Instant::now()).is_some();
        state.is_due |=
            before != Some(request) || state.is_stale || has_more || is_busy || sample_wait == SampleWait::UntilDone;
        state.may_go_ahead = !has_moved && !request.is_steered && sample_wait == SampleWait::Brief;
        if state.is_due {
            self.shared.changed.notify_all();
        }
        let wait = match sample_wait {
            SampleWait::UntilDone => Duration::from_secs(3600),
            SampleWait::Brief if has_moved && state.is_quick => BRIEF,
            SampleWait::Brief => return state.again_at,
        };
        state.is_awaited = true;
        self.shared.changed.wait_while_for(
            &mut state,
            |state| (state.is_due || state.is_sampling) && !state.is_closed,
            wait,
        );
        state.is_awaited = false;
        state.again_at
    }

    pub fn use_shaders(&self, shaders: &Arc<Shaders>) {
        let mut state = self.shared.state.lock();
        let before = state.shaders.replace(shaders.clone());
        state.is_stale |= before.is_none_or(|before| !Arc::ptr_eq(&before, shaders));
    }

    /// Stops sampling while the tab is hidden. It keeps its last samples, and frees all else.
    pub fn rest(&self) {
        let mut state = self.shared.state.lock();
        if state.request.take().is_some() {
            state.may_go_ahead = false;
            self.shared.changed.notify_all();
        }
    }

    /// Whatever is submitted while this is held reads just these samples.
    pub fn samples(&self) -> MutexGuard<'_, Option<Samples>> {
        self.shared.samples.lock()
    }

    pub fn has_samples(&self) -> bool {
        self.shared.state.lock().has_sampled
    }

    pub fn take_error(&self) -> Option<anyhow::Error> {
        self.shared.state.lock().error.take()
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        self.shared.state.lock().is_closed = true;
        self.shared.changed.notify_all();
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join).filter(|_| !std::thread::panicking()) {
            std::panic::resume_unwind(panic);
        }
    }
}

struct Worker {
    shared: Arc<Shared>,
    slot: Arc<FrameSlot>,
    /// The sampler, and the run whose ages and trails it remembers.
    sampler: Option<(Sampler, RunId)>,
    shaders: Arc<Shaders>,
    rests_until: Instant,
}

impl Worker {
    fn run(mut self) {
        let shared = self.shared.clone();
        let gpu = self.shared.resources.gpu.clone();
        while let Some((request, was_stale)) = self.next_request() {
            let started = Instant::now();
            let mut outcome = None;
            let result = gpu.surviving_loss(|| self.sample(request).map(|done| outcome = Some(done)));
            let again_in = self.sampler.as_ref().and_then(|(sampler, _)| sampler.wants_frame_in());
            let is_new = outcome.as_ref().is_none_or(|(_, is_new)| *is_new);

            let mut state = shared.state.lock();
            state.is_sampling = false;
            state.has_sampled |= outcome.is_some();
            state.is_quick = !gpu.is_software() && started.elapsed() < BRIEF;
            state.again_at = again_in.map(|wait| Instant::now() + wait);
            state.error = result.err();
            let needs_a_frame = !state.is_awaited && (is_new || was_stale || again_in.is_some());
            shared.changed.notify_all();
            drop(state);
            if needs_a_frame {
                (shared.resources.wake)();
            }
            // A lost device is the window's to deal with.
            if let Some((submission, true)) = outcome {
                gpu.wait(Some(submission)).ok();
                let took = started.elapsed();
                let slow = if gpu.is_software() { SLOW_IN_SOFTWARE } else { SLOW };
                self.rests_until =
                    Instant::now() + if took > slow { (took * RESTS).min(LONGEST_REST) } else { Duration::ZERO };
            }
        }
    }

    /// Waits for a request, and says whether the world has changed. Returns `None` when it is time to end.
    fn next_request(&mut self) -> Option<(SampleRequest, bool)> {
        let mut state = self.shared.state.lock();
        while !state.is_closed {
            match state.request {
                None => self.sampler = None,
                Some(request) if state.is_due && request.is_steered && Instant::now() < self.rests_until => {
                    self.shared.changed.wait_until(&mut state, self.rests_until);
                    continue;
                }
                Some(request) if state.is_due => {
                    if let Some(shaders) = state.shaders.clone().filter(|shaders| !Arc::ptr_eq(shaders, &self.shaders))
                    {
                        self.shaders = shaders;
                        self.sampler = None;
                    }
                    state.is_due = false;
                    state.is_sampling = true;
                    state.may_go_ahead = false;
                    return Some((request, std::mem::take(&mut state.is_stale)));
                }
                Some(_) => {}
            }
            self.shared.changed.wait(&mut state);
        }
        None
    }

    /// Samples the world. Returns the submission, and whether the samples have changed.
    fn sample(
        &mut self,
        SampleRequest { scene, minimap, run, is_steered }: SampleRequest,
    ) -> Result<(wgpu::SubmissionIndex, bool)> {
        let gpu = &self.shared.resources.gpu;
        gpu.check()?;
        let (sampler, remembered) = self.sampler.get_or_insert_with(|| {
            let mut sampler = Sampler::new(gpu.clone(), self.shaders.clone());
            // lavapipe compiles on the cores that step and draw.
            if !gpu.is_software() {
                sampler.compile_ahead();
            }
            (sampler, run)
        });
        if std::mem::replace(remembered, run) != run {
            sampler.forget();
        }
        let scene = Scene { is_draft: is_steered && gpu.is_software(), ..scene };
        let mut sample = |frame: &Frame| -> Result<_> {
            let mut encoder = gpu.encoder("samples");
            let samples = sampler.sample(&mut encoder, frame, &scene, scene.resolution.0, minimap)?;
            let commands = encoder.finish();
            let is_new = samples.is_new;
            let mut shown = self.shared.samples.lock();
            *shown = Some(samples);
            Ok((gpu.submit([commands]), is_new))
        };
        // A tree never changes, so the engine need not wait while one is walked.
        let mut tree = None;
        let sampled = self.slot.draw(|frame| {
            tree = matches!(frame.cells, FrameCells::Tree { .. }).then(|| frame.clone());
            tree.is_none().then(|| sample(frame))
        });
        sampled.unwrap_or_else(|| sample(&tree.expect("it is one or the other")))
    }
}
