//! A deliberately broken game for each mistake that the checker finds.

use std::{
    hash::{Hash, Hasher},
    sync::atomic::{AtomicI64, Ordering::Relaxed},
};

use minimax_core::{
    Budget, CheckError, Checked, Flaw, Score, Transition, ZeroSumGame, check, check_within,
};

use crate::games::{Graph, Heap, Rules, WithLayout, add_layout};

/// The kind of flaw, its state and the moves to it.
fn find_flaw(game: &impl ZeroSumGame) -> (Flaw, String, String) {
    match check(game) {
        Err(CheckError::Flawed { flaw, state, moves, .. }) => (flaw, state, moves.join(" ")),
        other => panic!("expected a flaw, got {other:?}"),
    }
}

#[test]
fn a_sound_game_passes_with_its_counts() {
    assert_eq!(
        check(&add_layout(Heap { stones: 10, max_take: 2 }, 1, 2)),
        Ok(Checked { states: 11, moves: 19 })
    );
}

#[test]
fn a_cycle_is_found() {
    let game = Graph::new([1, 0, 1].map(|next| vec![Transition::to(next)]).into(), 0);
    assert_eq!(find_flaw(&game), (Flaw::Cycle, "1".into(), "0".into()));
}

#[test]
fn moves_that_differ_between_calls_are_found() {
    let calls = AtomicI64::new(0);
    let game = Rules(2, |&state: &u8| match state {
        0 => vec![],
        1 => vec![Transition::to(0); 1 + calls.fetch_add(1, Relaxed) as usize % 2],
        _ => vec![Transition::to(1)],
    });
    let (kind, state, moves) = find_flaw(&game);
    assert_eq!((kind, &state[..]), (Flaw::Unsteady, "1"));
    assert!(moves.contains("next: 1"));
}

/// Take 1 or 2 stones. `hidden` is left out of the key, and misused as the functions say.
struct PartialKeyGame {
    max_take: fn(Score) -> u8,
    gain: fn(Score) -> Score,
    payoff: fn(Score) -> Score,
}

const VALID_GAME: PartialKeyGame = PartialKeyGame { max_take: |_| 2, gain: |_| 0, payoff: |_| -1 };

#[derive(Clone, Debug)]
struct Partial {
    stones: u8,
    /// The number of moves made.
    hidden: Score,
}

impl PartialEq for Partial {
    fn eq(&self, other: &Self) -> bool {
        self.stones == other.stones
    }
}
impl Eq for Partial {}
impl Hash for Partial {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.stones.hash(hasher);
    }
}

impl ZeroSumGame for PartialKeyGame {
    type State = Partial;
    type Move = u8;

    fn initial_state(&self) -> Partial {
        Partial { stones: 6, hidden: 0 }
    }
    /// All lines meet at 3 stones, and go on as one.
    fn moves(&self, state: &Partial) -> impl Iterator<Item = u8> {
        1..=if state.stones > 4 {
            (self.max_take)(state.hidden)
        } else {
            state.stones.min((self.max_take)(state.hidden) - 1)
        }
    }
    fn transition(&self, state: &Partial, take: &u8) -> Transition<Partial> {
        Transition::to(Partial { stones: state.stones - take, hidden: state.hidden + 1 })
            .gaining((self.gain)(state.hidden))
    }
    fn terminal_payoff(&self, state: &Partial) -> Score {
        (self.payoff)(state.hidden)
    }
}

#[test]
fn a_field_left_out_of_the_key_is_found_in_moves_and_gains() {
    let expected = (Flaw::IncompleteKey, "Partial { stones: 4, hidden: 2 }".into(), "1 1".into());
    assert_eq!(
        find_flaw(&PartialKeyGame { max_take: |made| if made == 2 { 3 } else { 2 }, ..VALID_GAME }),
        expected
    );
    assert_eq!(find_flaw(&PartialKeyGame { gain: |made| made, ..VALID_GAME }), expected);
}

#[test]
fn a_field_that_matters_only_after_lines_have_merged_is_found() {
    let (kind, state, _) = find_flaw(&PartialKeyGame { payoff: |made| made % 2, ..VALID_GAME });
    assert_eq!((kind, &state[..]), (Flaw::IncompleteKey, "Partial { stones: 0, hidden: 6 }"));
    assert_eq!(check(&VALID_GAME), Ok(Checked { states: 7, moves: 8 }));
}

#[test]
fn a_transition_that_differs_between_calls_is_found() {
    static CALLS: AtomicI64 = AtomicI64::new(0);
    let (kind, _, moves) = find_flaw(&PartialKeyGame {
        gain: |made| made * CALLS.fetch_add(1, Relaxed),
        ..VALID_GAME
    });
    assert_eq!((kind, &moves[..]), (Flaw::Unsteady, "1"));
}

#[test]
fn each_kind_of_broken_layout_is_found() {
    let heap = || add_layout(Heap { stones: 6, max_take: 2 }, 1, 2);
    let at = |state: &str, moves: &str| (Flaw::Layout, state.into(), moves.into());
    assert_eq!(
        find_flaw(&WithLayout {
            cell: |state, _| Some((if state == 3 { 2 } else { state }, 0)),
            ..heap()
        }),
        at("3", "1 2")
    );
    assert_eq!(
        find_flaw(&WithLayout { cell: |state, _| (state != 2).then_some((state, 0)), ..heap() }),
        at("2", "2 2")
    );
    assert_eq!(find_flaw(&WithLayout { layers: 6, ..heap() }), at("6", ""));
    assert_eq!(
        find_flaw(&WithLayout { width_of: |layer| usize::from(layer != 4), ..heap() }),
        at("4", "2")
    );
    assert_eq!(find_flaw(&WithLayout { reach: 1, ..heap() }), at("4", "2"));
    assert_eq!(find_flaw(&add_layout(Heap { stones: 6, max_take: 2 }, 2, 2)), at("4", "1 1"));
}

#[test]
fn false_bounds_and_overflow_are_found() {
    let to = |node, gain| vec![Transition::to(node).gaining(gain)];
    let game = Graph { bounds: Some(0..=2), ..Graph::new(vec![vec![], to(0, 3), to(1, 4)], 0) };
    assert_eq!(find_flaw(&game), (Flaw::Bounds, "1".into(), "0".into()));
    let game = Graph::new(vec![vec![], to(0, Score::MAX), to(1, 0)], -1);
    assert_eq!(find_flaw(&game), (Flaw::Overflow, "1".into(), "0".into()));
}

#[test]
fn a_check_that_runs_out_of_budget_is_incomplete() {
    let result =
        check_within(&Heap { stones: 1 << 40, max_take: 2 }, &Budget::default().memory(1 << 16));
    assert!(matches!(result, Err(CheckError::Incomplete(error)) if error.is_limit()));
}
