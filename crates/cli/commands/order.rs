//! `compare --plot-order`: the order in which the memoized and tabulated engines solve the states.

use minimax_core::{Memoized, Tabulated, Traversal, ZeroSumGame};

use super::task::Task;
use crate::{
    coordinates::{Coordinate, Extent},
    failure::Failure,
    plot::{OrderPlot, Projection},
};

pub fn draw_order<G: ZeroSumGame>(task: &Task<G>) -> Result<String, Failure> {
    let (playable, start_state) = (task.playable, task.get_state());
    // Each trace gets half of the memory, as both are held at once.
    let budget = task.limits.create_budget().memory(task.limits.get_available_bytes().0 / 2);
    let make_failure =
        |error| task.limits.make_failure(&format!("tracing {}", playable.format_title()), error);
    let traces = [
        (
            "memoized",
            Memoized::default()
                .trace_order(task.game, start_state.clone(), &budget)
                .map_err(make_failure)?,
        ),
        (
            "tabulated",
            Tabulated::default()
                .trace_order(task.game, start_state.clone(), &budget)
                .map_err(make_failure)?,
        ),
    ];
    // A state with other coordinates than the start, such as one with more heaps, has no cell.
    let visit_points = |trace: &[G::State], visit: &mut dyn FnMut(usize, &[Coordinate])| {
        let mut coordinates = Vec::new();
        for (index, state) in trace.iter().enumerate() {
            coordinates.clear();
            if playable.write_coordinates(state, &mut coordinates) {
                visit(index, &coordinates);
            }
        }
    };
    let mut start = Vec::new();
    if !playable.write_coordinates(start_state, &mut start) {
        return Err(Failure::Usage(format!(
            "--plot-order cannot start at {}, which has other coordinates than the initial state; \
             give that state as the input instead of using --after",
            playable.format_state(start_state, 40)
        )));
    }
    let mut extent = Extent::from_point(&start);
    for (_, trace) in &traces {
        visit_points(trace, &mut |_, coordinates| extent.include_point(coordinates));
    }
    let names = playable.list_coordinate_names();
    let mut plot =
        OrderPlot::new(Projection::new(&names, &start, &extent, OrderPlot::MAX_BIN_COUNT)?);
    for (engine, trace) in &traces {
        plot.add_panel(engine, trace.len(), |visit| visit_points(trace, visit));
    }
    Ok(plot.draw_svg(&playable.format_title()))
}
