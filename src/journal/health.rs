//! Whether the journal is being written, for any thread to read or to hear of.

use parking_lot::Mutex;

type Observer = Box<dyn Fn(Option<&str>) + Send>;

#[derive(Default)]
pub(crate) struct Health {
    trouble: Mutex<Option<String>>,
    observer: Mutex<Option<Observer>>,
}

impl Health {
    /// Why the journal cannot be written, for as long as it cannot.
    pub fn trouble(&self) -> Option<String> {
        self.trouble.lock().clone()
    }

    /// The writer's thread calls `observer` as soon as the trouble starts, changes or ends.
    pub fn observe(&self, observer: impl Fn(Option<&str>) + Send + 'static) {
        *self.observer.lock() = Some(Box::new(observer));
    }

    pub(super) fn set(&self, trouble: Option<String>) {
        let before = std::mem::replace(&mut *self.trouble.lock(), trouble.clone());
        if before != trouble
            && let Some(observer) = &*self.observer.lock()
        {
            observer(trouble.as_deref());
        }
    }
}
