//! Dense tables: their size, and layouts that are broken or do not cover a query.

use std::time::Duration;

use minimax_core::{
    Budget, Engine, Error, Grid, Layout, Memoized, Score, Tabulated, Transition, Traversal,
    solve_game_within,
};

use crate::games::{Graph, Heap, Rules, WithLayout, add_layout};

const DENSE_ENGINES: usize = 2;

#[test]
fn engines_report_the_broken_layouts_that_they_meet() {
    let heap = || add_layout(Heap { stones: 5000, max_take: 3 }, 1, 3);
    let assert_layout_error = |error: Error, word| {
        assert!(
            error.to_string().starts_with("invalid layout") && error.to_string().contains(word),
            "{error}"
        )
    };
    let missing = WithLayout { cell: |state, _| (state != 70).then_some((state, 0)), ..heap() };
    let too_wide =
        WithLayout { cell: |state, _| Some((state, usize::from(state == 70))), ..heap() };
    // By then the rows have slid, and the skipped cell has held another layer's value.
    let too_narrow = WithLayout { width_of: |layer| usize::from(layer != 4000), ..heap() };
    for (game, problem) in [
        (missing, "at 70: Layout::cell(70) returned None"),
        (too_wide, "at 70: its index"),
        (too_narrow, "at 4000: its index"),
    ] {
        assert_layout_error(Memoized::default().solve(&game).unwrap_err(), problem);
        assert_layout_error(Tabulated::default().solve(&game).unwrap_err(), problem);
    }
    let shared = WithLayout { cell: |state, _| Some((state | 1, 0)), layers: 5002, ..heap() };
    assert_layout_error(
        Memoized::default().solve(&shared).unwrap_err(),
        "Layout::state(5001, 0) is Some(5001)",
    );
    assert_layout_error(
        Tabulated::default().solve(&shared).unwrap_err(),
        "Layout::state(5001, 0) is Some(5001)",
    );
}

#[test]
fn layers_in_the_wrong_order_are_solved_by_search_and_reported_by_check() {
    let heap = |stones| Heap { stones, max_take: 3 };
    for (game, problem) in [
        (add_layout(heap(5000), 1, 2), "goes down 3 layers, but Layout::reach() is 2"),
        (add_layout(heap(52), 2, 3), "does not go to a lower layer"),
    ] {
        assert_eq!(Tabulated::default().solve(&game).unwrap().value(), -1);
        assert!(minimax_core::check(&game).unwrap_err().to_string().contains(problem));
    }
}

#[test]
fn an_index_past_the_width_never_reads_the_next_layer() {
    let graph = Graph::new(
        vec![vec![], vec![], vec![Transition::to(0)], vec![Transition::to(1), Transition::to(2)]],
        1,
    );
    let game = WithLayout {
        cell: |state, _| Some(if state == 2 { (0, 1) } else { (state, 0) }),
        ..add_layout(graph, 1, 3)
    };
    assert!(matches!(Memoized::default().solve(&game), Err(Error::Layout { .. })));
    assert!(matches!(Tabulated::default().solve(&game), Err(Error::Layout { .. })));
}

#[test]
fn a_layout_may_hold_unreachable_states_that_cannot_be_solved() {
    let game = add_layout(
        Graph::new(vec![vec![], vec![Transition::to(99)], vec![Transition::to(0)]], -1),
        1,
        2,
    );
    assert_eq!(Tabulated::default().solve(&game).unwrap().value(), 1);
}

#[test]
fn two_states_that_share_a_cell_are_an_error() {
    let game = WithLayout {
        cell: |state, _| Some((if state == 2 { 1 } else { state }, 0)),
        ..add_layout(Heap { stones: 3, max_take: 1 }, 1, 3)
    };
    for engine in &minimax_core::general_engines(&game)[..DENSE_ENGINES] {
        assert!(matches!(engine.solve(&game), Err(Error::Layout { state, .. }) if state == "2"));
        // Nor does a start other than the initial state hide it.
        let game =
            WithLayout { cell: game.cell, ..add_layout(Heap { stones: 5, max_take: 1 }, 1, 3) };
        assert!(matches!(
            engine.solve_from(&game, 4, &Budget::default()),
            Err(Error::Layout { .. })
        ));
    }
}

#[test]
fn a_query_outside_the_layout_keeps_the_table() {
    let game = add_layout(Heap { stones: 100, max_take: 3 }, 1, 100);
    for engine in &minimax_core::general_engines(&game)[..DENSE_ENGINES] {
        let mut solution = engine.solve(&game).unwrap();
        assert_eq!(solution.value_at(&104), Ok(-1));
        let state_count = solution.stats().states;
        assert_eq!(solution.value_at(&96), Ok(-1));
        assert_eq!(
            (solution.stats().states, solution.get_engine_name()),
            (state_count, engine.name())
        );

        let solution = engine.solve_from(&game, 104, &Budget::default()).unwrap();
        assert_eq!(solution.get_engine_name(), format!("{}-hashed", engine.name()));
    }
}

#[test]
fn empty_layers_count_against_the_timeout() {
    let game = WithLayout {
        width_of: |layer| usize::from(layer == 1 << 40),
        ..add_layout(Heap { stones: 1 << 40, max_take: 0 }, 1, 1)
    };
    let timeout = Duration::from_millis(20);
    let result = Tabulated::default().solve_within(&game, &Budget::default().time(timeout));
    assert_eq!(result.unwrap_err(), Error::Time(timeout));
}

#[test]
fn cells_widen_as_the_values_grow_even_if_only_the_wide_table_fits() {
    const STATE_COUNT: usize = 40_000;
    for (gain, cell_bytes) in
        [(127, 1), (128, 2), (-128, 2), (1 << 15, 4), (-1 << 31, 8), (Score::MAX, 8)]
    {
        // A chain without gains, and then one move that has `gain`.
        let list_moves = |&state: &usize| match state {
            STATE_COUNT => vec![Transition::to(state - 1).gaining(gain - 1)],
            _ => state
                .checked_sub(1)
                .map(|next| Transition::to(next / 2).again_if(true))
                .into_iter()
                .collect(),
        };
        let game = add_layout(Rules(STATE_COUNT, list_moves), 1, usize::MAX);
        let table_bytes = (STATE_COUNT as u64 + 1) * cell_bytes;
        for budget in [Budget::default(), Budget::default().memory(table_bytes + 4000)] {
            for engine in &minimax_core::general_engines(&game)[..DENSE_ENGINES] {
                let mut solution = engine.solve_within(&game, &budget).unwrap();
                assert_eq!((solution.value(), solution.value_at(&777)), (gain, Ok(-1)));
            }
        }
        let budget = Budget::default().memory(table_bytes - 1);
        assert!(matches!(
            Tabulated::default().solve_within(&game, &budget),
            Err(Error::Memory { .. })
        ));
    }
}

#[test]
fn a_sparse_search_costs_only_the_pages_that_it_touches() {
    let halve =
        |&state: &usize| (state > 0).then(|| Transition::to(state / 2)).into_iter().collect();
    let game = add_layout(Rules(1 << 28, halve), 1, usize::MAX);
    let solution = Memoized::default().solve(&game).unwrap();
    assert!(solution.value() == 1 && solution.stats().bytes.0 < 30 * 4096);

    let solution = solve_game_within(&game, &Budget::default().memory(1 << 20)).unwrap();
    assert_eq!((solution.value(), solution.get_engine_name()), (1, "alpha-beta"));
}

#[test]
fn each_engine_traces_its_own_order() {
    let game = add_layout(
        Rules(4, |&state: &usize| {
            [3, 1].iter().filter(|_| state == 4).map(|&next| Transition::to(next)).collect()
        }),
        1,
        4,
    );
    let budget = Budget::default();
    assert_eq!(Memoized::default().trace_order(&game, 4, &budget), Ok(vec![3, 1, 4]));
    assert_eq!(Tabulated::default().trace_order(&game, 4, &budget), Ok(vec![0, 1, 2, 3, 4]));
}

#[test]
fn a_grid_maps_each_cell_to_its_state_and_back() {
    let grid = Grid::new((2_u8, true, [3_i32, 4]));
    let cells =
        (0..grid.layers()).flat_map(|layer| (0..grid.width()).map(move |index| (layer, index)));
    let states: Vec<_> =
        cells.clone().filter_map(|(layer, index)| grid.state(layer, index)).collect();
    assert!(states.is_sorted() && states.len() == 3 * 2 * 4 * 5);
    assert!(states.iter().map(|state| grid.cell(state)).eq(cells.map(Some)));
}
