//! Saves up a share of the time spent on work, to pay for trying other ways of doing it.

use std::time::Duration;

#[derive(Clone, Copy)]
pub(crate) struct TimeAllowance {
    share: f64,
    /// The time saved up. It is negative after a trial that cost more than was expected.
    seconds: f64,
}

impl TimeAllowance {
    pub fn new(share: f64) -> Self {
        Self { share, seconds: 0.0 }
    }

    pub fn earn(&mut self, working: Duration) {
        self.seconds += self.share * working.as_secs_f64();
    }

    pub fn spend(&mut self, trying: Duration) {
        self.seconds -= trying.as_secs_f64();
    }

    pub fn covers(self, cost: Duration) -> bool {
        self.seconds >= cost.as_secs_f64()
    }
}
