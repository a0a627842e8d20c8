//! Events force each interleaving of the workers, so no result depends on their speed.

use std::{
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
};

use super::{Batch, Interruption, Worker};
use crate::{Budget, Meter};

/// It exceeds the length of a chunk on several threads, but not on one.
const BLOCK_LENGTH: usize = 1000;

/// A flag that threads can wait for.
#[derive(Default)]
struct Event(Mutex<bool>, Condvar);

impl Event {
    fn set(&self) {
        *self.0.lock().unwrap() = true;
        self.1.notify_all();
    }

    fn wait(&self) {
        drop(self.1.wait_while(self.0.lock().unwrap(), |is_set| !*is_set).unwrap());
    }
}

fn create_batch(positions: Range<usize>) -> Batch<'static> {
    Batch {
        positions,
        block_length: BLOCK_LENGTH,
        has_aligned_blocks: false,
        is_parallel: true,
        describe_cell: &|position| format!("#{position}"),
    }
}

fn create_budget(thread_count: usize) -> Budget {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
    Budget::default().thread_pool(Arc::new(pool))
}

fn start_meter(thread_count: usize) -> Meter {
    Meter::start(&create_budget(thread_count)).unwrap()
}

/// An interruption whose error is "cancelled".
fn create_failure() -> Interruption {
    Meter::start(&Budget::default().cancel_when(|| true)).unwrap_err().into()
}

/// Converts an interruption to text, since it implements neither `Debug` nor `PartialEq`.
fn describe_result(result: Result<u64, Interruption>) -> Result<u64, String> {
    result.map_err(|interruption| match interruption {
        Interruption::Failed(error) => error.to_string(),
        Interruption::CellOverflow(value) => format!("overflow of {value}"),
        Interruption::Retry => "retry".into(),
    })
}

/// Records one state and two moves for each of `positions`.
fn record_chunk(positions: Range<usize>, worker: &mut Worker) -> Result<(), Interruption> {
    let cell_count = positions.len() as u64;
    Ok(worker.meter.record_work(cell_count, 2 * cell_count)?)
}

/// The states and the moves in the statistics of `meter`.
fn count_work(meter: &Meter) -> (u64, u64) {
    (meter.get_stats().states, meter.get_stats().moves)
}

/// Runs `batch`, and returns its chunks in the order of their calls.
fn list_chunks(batch: &Batch, meter: &mut Meter) -> Vec<Range<usize>> {
    let chunks = Mutex::new(Vec::new());
    let result = batch.run_blocks(meter, &|positions, worker| {
        chunks.lock().unwrap().push(positions.clone());
        record_chunk(positions, worker)
    });
    assert_eq!(describe_result(result), Ok(3 * batch.positions.len() as u64));
    chunks.into_inner().unwrap()
}

#[test]
fn chunks_partition_the_batch_and_stay_within_blocks() {
    for budget in [Budget::default(), create_budget(1), create_budget(2), create_budget(3)] {
        for positions in [0..0, 7..7, 0..1, 0..3000, 999..1001, 2500..7001] {
            let mut meter = Meter::start(&budget).unwrap();
            meter.record_work(5, 7).unwrap();
            let mut chunks = list_chunks(&create_batch(positions.clone()), &mut meter);
            for chunk in &chunks {
                assert_eq!(chunk.start / BLOCK_LENGTH, (chunk.end - 1) / BLOCK_LENGTH);
            }
            chunks.sort_by_key(|chunk| chunk.start);
            assert!(chunks.iter().cloned().flatten().eq(positions.clone()), "{chunks:?}");
            let cell_count = positions.len() as u64;
            assert_eq!(count_work(&meter), (5 + cell_count, 7 + 2 * cell_count));
            assert_eq!(meter.stall_count, 0);
        }
    }
}

#[test]
fn serial_batch_fills_whole_blocks_in_order() {
    let batch = Batch { is_parallel: false, ..create_batch(500..2500) };
    assert_eq!(list_chunks(&batch, &mut start_meter(2)), [500..1000, 1000..2000, 2000..2500]);
}

#[test]
fn batch_is_serial_after_three_stalls() {
    let mut meter = start_meter(2);
    meter.stall_count = 3;
    assert_eq!(list_chunks(&create_batch(0..2000), &mut meter), [0..1000, 1000..2000]);
}

#[test]
fn caller_fills_every_block_without_waiting_if_the_pool_is_busy() {
    let mut meter = start_meter(2);
    let pool = meter.get_budget().thread_pool.clone().unwrap();
    let events = Arc::new(<[Event; 3]>::default());
    for index in 0..2 {
        let events = events.clone();
        pool.spawn(move || {
            events[index].set();
            events[2].wait();
        });
    }
    events[..2].iter().for_each(Event::wait);
    let chunk_threads = Mutex::new(Vec::new());
    let poll_count = AtomicUsize::new(0);
    let result = create_batch(0..2000).run_blocks(&mut meter, &|positions, worker| {
        chunk_threads.lock().unwrap().push(thread::current().id());
        worker.wait_for_cells(0..positions.start, &|| poll_count.fetch_add(1, SeqCst) > 0);
        if positions.end == 2000 {
            events[2].set();
        }
        record_chunk(positions, worker)
    });
    assert_eq!(describe_result(result), Ok(6000));
    assert!(chunk_threads.into_inner().unwrap().iter().all(|&id| id == thread::current().id()));
    assert_eq!(poll_count.into_inner(), 0);
}

#[test]
fn only_a_failed_batch_records_its_partial_work() {
    let check_interruption = |interrupt: fn() -> Interruption, message: &str, expected_work| {
        let mut meter = start_meter(1);
        let result = create_batch(0..3000).run_blocks(&mut meter, &|positions, worker| {
            if positions.start == 1000 { Err(interrupt()) } else { record_chunk(positions, worker) }
        });
        assert_eq!(describe_result(result), Err(message.into()));
        assert_eq!(count_work(&meter), expected_work);
    };
    check_interruption(create_failure, "cancelled", (1000, 2000));
    check_interruption(|| Interruption::Retry, "retry", (0, 0));
    check_interruption(|| Interruption::CellOverflow(300), "overflow of 300", (0, 0));
}

#[test]
fn cancellation_is_checked_before_each_chunk() {
    let chunk_count = Arc::new(AtomicUsize::new(0));
    let shared_count = chunk_count.clone();
    let budget = create_budget(1).cancel_when(move || shared_count.load(SeqCst) > 0);
    let result = create_batch(0..3000).run_blocks(&mut Meter::start(&budget).unwrap(), &|_, _| {
        chunk_count.fetch_add(1, SeqCst);
        Ok(())
    });
    assert_eq!(describe_result(result), Err("cancelled".into()));
    assert_eq!(chunk_count.load(SeqCst), 1);
}

#[test]
fn move_limit_applies_to_the_sum_of_the_workers() {
    let mut meter = Meter::start(&create_budget(2).limit_moves(10)).unwrap();
    let started = <[Event; 2]>::default();
    let batch = Batch { block_length: 1, ..create_batch(0..2) };
    let result = batch.run_blocks(&mut meter, &|positions, worker| {
        started[positions.start].set();
        started[1 - positions.start].wait();
        Ok(worker.meter.record_work(1, 6)?)
    });
    assert_eq!(describe_result(result), Err("cancelled".into()));
    assert_eq!(count_work(&meter), (2, 12));
}

#[test]
fn error_takes_precedence_over_a_concurrent_retry() {
    for failing_position in 0..2 {
        let started = Event::default();
        let batch = Batch { block_length: 1, ..create_batch(0..2) };
        let result = batch.run_blocks(&mut start_meter(2), &|positions, worker| {
            if positions.start == 0 {
                started.wait();
            } else {
                started.set();
                worker.wait_for_cells(0..1, &|| false);
            }
            let is_failure = positions.start == failing_position;
            Err(if is_failure { create_failure() } else { Interruption::Retry })
        });
        assert_eq!(describe_result(result), Err("cancelled".into()), "at {failing_position}");
    }
}

#[test]
fn panic_names_its_cell_and_releases_a_waiting_worker() {
    let [waiting, unwound] = <[Event; 2]>::default();
    let poll_count = AtomicUsize::new(0);
    let describe_cell = &|position| {
        unwound.set();
        format!("#{position}")
    };
    let batch = Batch { block_length: 10, describe_cell, ..create_batch(0..20) };
    let payload = catch_unwind(AssertUnwindSafe(|| {
        describe_result(batch.run_blocks(&mut start_meter(2), &|positions, worker| {
            if positions.start == 0 {
                worker.current_cell().store(7, SeqCst);
                waiting.wait();
                panic!("invalid state");
            }
            worker.wait_for_cells(7..8, &|| {
                waiting.set();
                unwound.wait();
                poll_count.fetch_add(1, SeqCst) > 0
            });
            waiting.set();
            Ok(())
        }))
    }));
    let message = payload.unwrap_err().downcast::<String>().unwrap();
    assert!(message.starts_with("invalid state, in the rules at the cell #7;"), "{message}");
    assert_eq!(poll_count.into_inner(), 1);
}

/// Suspends one worker in the second chunk of the block `2000..3000`. The other fills `3000..4000`,
/// and calls `inspect` at position 4000 with the start of the suspended chunk. Returns the meter.
fn run_with_suspended_worker(inspect: impl Fn(&Worker, usize) + Sync) -> Meter {
    let [suspended, resumed] = <[Event; 2]>::default();
    let suspended_start = AtomicUsize::new(0);
    let visit_count = AtomicUsize::new(0);
    let mut meter = start_meter(2);
    let result = create_batch(2000..5000).run_blocks(&mut meter, &|positions, worker| {
        if (2001..3000).contains(&positions.start) {
            suspended_start.store(positions.start, SeqCst);
            suspended.set();
            resumed.wait();
        } else if positions.start == 4000 {
            let is_repetition = visit_count.fetch_add(1, SeqCst) > 0;
            assert_eq!(
                positions.len() == BLOCK_LENGTH,
                is_repetition,
                "only a repetition is serial"
            );
            if is_repetition {
                return record_chunk(positions, worker);
            }
            suspended.wait();
            inspect(worker, suspended_start.load(SeqCst));
            resumed.set();
        }
        record_chunk(positions, worker)
    });
    assert_eq!(describe_result(result), Ok(9000));
    assert_eq!(count_work(&meter), (3000, 6000));
    meter
}

#[test]
fn worker_waits_only_for_the_unfinished_part_of_a_block() {
    let mismatches = Mutex::new(Vec::new());
    run_with_suspended_worker(|worker, start| {
        for (positions, is_unfinished) in [
            (0..2000, false),
            (2000..start, false),
            (start..start + 1, true),
            (2999..3000, true),
            (0..4000, true),
            (3000..4000, false),
        ] {
            let poll_count = AtomicUsize::new(0);
            worker.wait_for_cells(positions.clone(), &|| poll_count.fetch_add(1, SeqCst) < 9);
            if poll_count.into_inner() != usize::from(is_unfinished) {
                mismatches.lock().unwrap().push(positions);
            }
        }
    });
    assert_eq!(mismatches.into_inner().unwrap(), []);
}

#[test]
fn wait_continues_until_the_cell_is_ready() {
    let poll_count = AtomicUsize::new(0);
    let meter = run_with_suspended_worker(|worker, _| {
        worker.wait_for_cells(2999..3000, &|| poll_count.fetch_add(1, SeqCst) >= 49);
    });
    assert_eq!(poll_count.into_inner(), 50);
    assert_eq!(meter.stall_count, 0);
}

/// A stall takes 2^17 yields, so this test is slow on a core that another process saturates.
#[test]
fn stalled_batch_is_repeated_serially_and_its_work_is_counted_once() {
    let meter = run_with_suspended_worker(|worker, _| worker.wait_for_cells(2999..3000, &|| false));
    assert_eq!(meter.stall_count, 1);
}

#[test]
fn cells_that_depend_on_earlier_blocks_get_their_values() {
    let cells: Vec<_> = (0..4000).map(|_| AtomicUsize::new(0)).collect();
    let result = create_batch(0..4000).run_blocks(&mut start_meter(3), &|positions, worker| {
        for position in positions.clone() {
            worker.current_cell().store(position, SeqCst);
            let earlier_value = position.checked_sub(BLOCK_LENGTH).map_or(0, |earlier| {
                worker.wait_for_cells(earlier..earlier + 1, &|| false);
                cells[earlier].load(SeqCst)
            });
            cells[position].store(earlier_value + 1, SeqCst);
        }
        record_chunk(positions, worker)
    });
    assert_eq!(describe_result(result), Ok(12_000));
    for (position, cell) in cells.iter().enumerate() {
        assert_eq!(cell.load(SeqCst), position / BLOCK_LENGTH + 1, "at {position}");
    }
}
