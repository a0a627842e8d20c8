//! The progress bar.

use std::{
    io::IsTerminal,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use minimax_core::Budget;

use crate::text::format_count;

/// A bar for shorter work would only flicker.
const DISPLAY_DELAY: Duration = Duration::from_millis(500);

/// A bar on standard error, if that is a terminal.
#[derive(Clone, Debug)]
pub struct ProgressDisplay(Option<Arc<Mutex<BarState>>>);

#[derive(Debug, Default)]
struct BarState {
    start_time: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl ProgressDisplay {
    /// A display whose bar appears once work has been reported for half a second.
    pub fn from_stderr() -> Self {
        Self(std::io::stderr().is_terminal().then(Arc::default))
    }

    /// Makes `budget` report its states here, if the bar is visible.
    pub fn attach_to_budget(&self, budget: Budget) -> Budget {
        let Some(display) = self.0.is_some().then(|| self.clone()) else { return budget };
        budget.on_progress(move |progress| {
            display.report_progress(progress.stats.states, "states", progress.fraction)
        })
    }

    fn update_state(&self, update: impl FnOnce(&mut BarState)) {
        if let Some(state) = &self.0 {
            update(&mut state.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }

    /// Reports that `count` of `unit` are done, which is `fraction` of the total if that is known.
    pub(crate) fn report_progress(&self, count: u64, unit: &str, fraction: Option<f64>) {
        self.update_state(|state| {
            let elapsed = state.start_time.get_or_insert_with(Instant::now).elapsed();
            if elapsed < DISPLAY_DELAY {
                return;
            }
            let template = match fraction {
                Some(_) => "{elapsed:>4} [{wide_bar}] {percent:>3}% {msg}",
                None => "{elapsed:>4} {spinner} {msg}",
            };
            let bar = state.bar.get_or_insert_with(|| ProgressBar::new(1000).with_elapsed(elapsed));
            if let Ok(style) = ProgressStyle::with_template(template) {
                bar.set_style(style.progress_chars("=> "));
            }
            bar.set_message(format!("{} {unit}", format_count(count)));
            bar.set_position((1000.0 * fraction.unwrap_or(0.0)) as u64);
        });
    }

    /// Restarts the delay before progress is shown, as after waiting for the user.
    pub fn restart_delay(&self) {
        self.update_state(|state| state.start_time = None);
    }

    /// Removes the bar from the screen, so that output does not mix with it.
    pub fn clear_bar(&self) {
        self.update_state(|state| _ = state.bar.take().inspect(ProgressBar::finish_and_clear));
    }
}
