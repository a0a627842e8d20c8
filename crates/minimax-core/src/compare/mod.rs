//! Engines side by side.

mod text;

use std::time::{Duration, Instant};

use crate::{
    Budget, Engine, EngineKind, Error, MeasureKind, Meter, Progress, Score, Stats, ZeroSumGame,
    error::catch_panic,
};

/// The time that the engines of a comparison share, unless its budget has a timeout.
const SHARED_TIME: Duration = Duration::from_secs(8);
/// A solve is repeated until it has run for this long.
const MIN_TOTAL_TIME: Duration = Duration::from_millis(40);
/// A solve that takes less than this is timed at least three times.
const MAX_REPEATED_TIME: Duration = Duration::from_millis(300);
const MAX_REPETITIONS: usize = 1000;

/// How every engine did on one game. It prints as a table, with the reasons for the differences.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// One for each engine, in the order given.
    pub runs: Vec<Run>,
    /// Whether the game has no layout for whole states, so that the general engines hashed them.
    pub lacks_layout: bool,
}

/// How one engine did.
#[derive(Clone, Debug)]
pub struct Run {
    /// The engine's name, or that of the method it fell back to.
    pub engine: &'static str,
    /// Its algorithm.
    pub kind: EngineKind,
    /// How far it got, which matters if it was stopped.
    pub progress: Progress,
    /// Its figures, or why it has none. [`Error::Unfit`] means that it does not apply to the game.
    pub result: Result<Timing, Error>,
}

impl Run {
    /// Whether the engine ended with an error, other than a limit or not applying to the game.
    pub fn has_failed(&self) -> bool {
        matches!(&self.result, Err(error) if !error.is_limit() && !matches!(error, Error::Unfit(_)))
    }
}

/// The figures of an engine that finished.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The value that it found.
    pub value: Score,
    /// The time of one solve, tables included: the median, where it was short enough to repeat.
    pub time: Duration,
    /// Half the interquartile range of the times, or `None` if the solve ran only once.
    pub spread: Option<Duration>,
    /// The work of one solve.
    pub stats: Stats,
}

/// Runs all the [engines](ZeroSumGame::list_engines) of `game`, each with the default memory. They
/// share 8 seconds: each may take half of what the earlier ones have left, and the last all of it.
pub fn compare<G: ZeroSumGame>(game: &G) -> Comparison {
    compare_engines(game, &game.initial_state(), &game.list_engines(), &Budget::default())
}

/// Runs `engines` on `game` from `start`, one after another and each with the whole `budget`. If that
/// has no timeout, they share the time as in [`compare`]. An engine that panics is reported as failed.
pub fn compare_engines<G: ZeroSumGame>(
    game: &G,
    start: &G::State,
    engines: &[Box<dyn Engine<G>>],
    budget: &Budget,
) -> Comparison {
    let start_time = Instant::now();
    let run_engine = |(index, engine): (usize, &dyn Engine<G>)| {
        let divisor = if index + 1 < engines.len() { 2 } else { 1 };
        let share = SHARED_TIME.saturating_sub(start_time.elapsed()) / divisor;
        let share = Duration::from_millis(10 * (share.as_millis() as u64 / 10).max(5));
        let timeout = budget.time_limit().unwrap_or(share);
        let (mut name, mut progress) = (engine.name(), Progress::default());
        let result = time_solves(&budget.clone().time(timeout), &mut |budget| {
            let (mut solver, mut meter) = (engine.create_solver(game), Meter::start(budget)?);
            let result = solver.compute_value(start, &mut meter);
            (name, progress) = (solver.get_name().unwrap_or(name), meter.progress());
            if matches!(result, Err(Error::Cycle { .. })) && game.allows_cycles() {
                return Err(Error::Unfit("it needs a game without cycles".into()));
            }
            Ok((solver.measure().convert_value(result?, MeasureKind::Margin), progress.stats))
        });
        Run { engine: name, kind: engine.get_info(game).kind, progress, result }
    };
    Comparison {
        runs: engines.iter().map(Box::as_ref).enumerate().map(run_engine).collect(),
        lacks_layout: game.layout().is_none(),
    }
}

type Solve<'a> = &'a mut dyn FnMut(&Budget) -> Result<(Score, Stats), Error>;

fn time_solves(budget: &Budget, solve: Solve) -> Result<Timing, Error> {
    let mut time_solve = |budget: &Budget| {
        let start = Instant::now();
        let result = catch_panic(|| solve(budget));
        result.map(|(value, stats)| Timing { value, time: start.elapsed(), spread: None, stats })
    };
    let first = time_solve(budget)?;
    // The repetitions are known to be short, and polling the limits would add to their time.
    let mut unpolled = Budget::default().memory(budget.memory_limit().0);
    unpolled.thread_pool = budget.thread_pool.clone();
    let (mut times, mut total_time) = (vec![first.time], first.time);
    let min_count = if first.time < MAX_REPEATED_TIME { 3 } else { 1 };
    while times.len() < min_count || total_time < MIN_TOTAL_TIME && times.len() < MAX_REPETITIONS {
        let time = time_solve(&unpolled)?.time;
        total_time += time;
        times.push(time);
    }
    times.sort_unstable();
    let (last, quarter) = (times.len() - 1, times.len() / 4);
    let spread = (last > 0).then(|| (times[last - quarter] - times[quarter]) / 2);
    Ok(Timing { time: times[last / 2], spread, ..first })
}

impl Comparison {
    fn iter_finished(&self) -> impl Iterator<Item = (&Run, &Timing)> {
        self.runs.iter().filter_map(|run| Some((run, run.result.as_ref().ok()?)))
    }

    /// Whether two engines found different values, or one [has failed](Run::has_failed).
    pub fn conflict(&self) -> bool {
        let mut values = self.iter_finished().map(|(_, timing)| timing.value);
        let first_value = values.next();
        values.any(|value| Some(value) != first_value) || self.runs.iter().any(Run::has_failed)
    }

    /// The value, if an engine finished and there is no [`conflict`](Self::conflict).
    pub fn value(&self) -> Option<Score> {
        self.iter_finished().next().map(|(_, timing)| timing.value).filter(|_| !self.conflict())
    }

    /// Whether there is a [`value`](Self::value) that all engines found, bar those that were stopped.
    pub fn agree(&self) -> bool {
        self.value().is_some()
    }

    /// How many times longer `timing` took than the fastest engine.
    pub fn ratio(&self, timing: &Timing) -> f64 {
        let fastest =
            self.iter_finished().map(|(_, other)| other.time).min().unwrap_or(timing.time);
        timing.time.div_duration_f64(fastest.max(Duration::from_nanos(1)))
    }
}
