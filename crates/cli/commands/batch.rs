//! Solves the games of an input on all threads, and prints their answers in order.
//!
//! A window of chunks of games is solved in rounds. A round ends early when the buffered answers
//! reach their memory limit, and each chunk then resumes where it stopped.

use std::{
    collections::VecDeque,
    io::Write,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use minimax_core::Budget;
use rayon::prelude::*;

use super::context::{Context, add_game_number};
use crate::{failure::Failure, input::Games, limits::Limits, output::Output, playable::Playable};

/// A game with more numbers than this is solved alone, with all threads and all memory.
const MAX_PARALLEL_GAME_LENGTH: usize = 1000;
const MAX_CHUNK_LENGTH: usize = 64;
const CHUNKS_PER_THREAD: usize = 32;
const MAX_BUFFERED_BYTES: u64 = 16 << 20;

/// Solves the game with an index within a budget, and writes its answer.
pub type Printer<'a> = dyn Fn(&dyn Playable, usize, &Limits, &Budget, &mut dyn Write) -> Result<(), Failure>
    + Sync
    + 'a;

struct Chunk {
    unsolved: Range<usize>,
    /// The answers that are not printed yet.
    text: Vec<u8>,
    /// Why the first unsolved game was not solved. One that needs too much memory is then solved alone.
    interruption: Option<Failure>,
}

pub fn print_batch(
    context: &Context,
    games: &mut Games,
    print_game: &Printer,
    output: &mut Output,
) -> Result<(), Failure> {
    let print_alone = |games: &mut Games, index, output: &mut Output| {
        context.run_on_game(games, index, |playable, limits| {
            limits.allow_retained_memory();
            print_game(playable, index, limits, &limits.create_budget(), output)
        })
    };
    let game_count = games.len();
    let window_length = CHUNKS_PER_THREAD * rayon::current_num_threads();
    if game_count == 1 || context.shape.is_sequential {
        return (0..game_count).try_for_each(|index| {
            print_alone(games, index, output)?;
            Ok(output.flush()?)
        });
    }
    let chunk_length = game_count.div_ceil(window_length).min(MAX_CHUNK_LENGTH);
    let mut chunks = (0..game_count).step_by(chunk_length).map(|start| Chunk {
        unsolved: start..game_count.min(start + chunk_length),
        text: Vec::new(),
        interruption: None,
    });
    let mut window = VecDeque::new();
    loop {
        window.extend(chunks.by_ref().take(window_length - window.len()));
        if window.is_empty() {
            return Ok(());
        }
        solve_round(context, games, print_game, window.make_contiguous());
        while let Some(chunk) = window.front_mut() {
            output.write_all(&std::mem::take(&mut chunk.text))?;
            match chunk.interruption.take() {
                Some(Failure::Memory(_)) => {
                    output.flush()?;
                    print_alone(games, chunk.unsolved.start, output)?;
                    chunk.unsolved.start += 1;
                }
                Some(failure) => return Err(add_game_number(failure, chunk.unsolved.start)),
                None if chunk.unsolved.is_empty() => _ = window.pop_front(),
                None => break,
            }
        }
        output.flush()?;
    }
}

/// Advances the chunks of `window` in parallel. The first chunk always advances.
fn solve_round(context: &Context, games: &Games, print_game: &Printer, window: &mut [Chunk]) {
    let limits = context.limits.reserve_memory(games.allocated_bytes());
    let max_buffered_bytes = (limits.get_available_bytes().0 / 16).min(MAX_BUFFERED_BYTES) as usize;
    // Half of the memory is left for the buffers and for the allocator's overhead.
    let share = limits.get_available_bytes().0 / 2 / rayon::current_num_threads() as u64;
    let buffered_bytes = AtomicUsize::new(window.iter().map(|chunk| chunk.text.len()).sum());
    let solved_count = AtomicUsize::new(window[0].unsolved.start);
    let first_interrupted = AtomicUsize::new(usize::MAX);
    let solve_chunk = |(chunk_index, chunk): (usize, &mut Chunk)| {
        let budget = limits.create_unmonitored_budget().memory(share);
        let first_index = chunk.unsolved.start;
        while chunk.interruption.is_none() && !chunk.unsolved.is_empty() {
            let (index, length) = (chunk.unsolved.start, chunk.text.len());
            let used_bytes = if chunk_index == 0 { length } else { buffered_bytes.load(Relaxed) };
            if used_bytes > max_buffered_bytes || chunk_index > first_interrupted.load(Relaxed) {
                break;
            }
            let numbers = games.get_numbers(index);
            let result = (numbers.len() <= MAX_PARALLEL_GAME_LENGTH).then(|| {
                let playable = (context.build)(numbers.to_vec())?;
                print_game(&*playable, index, &limits, &budget, &mut chunk.text)
            });
            match result {
                Some(Ok(())) => chunk.unsolved.start += 1,
                None => chunk.interruption = Some(Failure::Memory(String::new())),
                Some(Err(failure)) => chunk.interruption = Some(failure),
            }
            buffered_bytes.fetch_add(chunk.text.len() - length, Relaxed);
        }
        if chunk.interruption.is_some() {
            first_interrupted.fetch_min(chunk_index, Relaxed);
        }
        let count = chunk.unsolved.start - first_index;
        let count = solved_count.fetch_add(count, Relaxed) + count;
        let fraction = count as f64 / games.len() as f64;
        limits.progress.report_progress(count as u64, "games", Some(fraction));
    };
    // Unlike `par_iter_mut`, a bridge never starts a second game on a thread that waits within one,
    // which would take the memory of both.
    window.iter_mut().enumerate().par_bridge().for_each(solve_chunk);
}
