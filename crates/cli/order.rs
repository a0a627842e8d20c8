//! A plot of the order in which the memoized and tabulated engines solve the states.

use minimax_core::{Budget, Error};

use crate::{
    coordinates::{Coordinate, Extent},
    erased::{AnyState, Trace},
    playable::Playable,
    plot::{OrderPlot, Projection},
};

pub fn draw_order(
    playable: &dyn Playable,
    start_state: &AnyState,
    budget: &Budget,
) -> Result<String, Error> {
    // Each trace gets half of the memory, as both are held at once.
    let budget = budget.clone().memory(budget.memory_limit().0 / 2);
    let traces = playable.game().rules().trace_engines(start_state, &budget)?;
    // A state with other coordinates than the start, such as one with more heaps, has no cell.
    let visit_points = |trace: &Trace, visit: &mut dyn FnMut(usize, &[Coordinate])| {
        let mut coordinates = Vec::new();
        for index in 0..trace.state_count {
            coordinates.clear();
            if playable.write_coordinates(&(trace.get_state)(index), &mut coordinates) {
                visit(index, &coordinates);
            }
        }
    };
    let mut start = Vec::new();
    if !playable.write_coordinates(start_state, &mut start) {
        return Err(Error::Unfit(format!(
            "--plot-order cannot start at {}, which has other coordinates than the initial state; \
             give that state as the input instead of using --after",
            playable.format_state(start_state, 40)
        )));
    }
    let mut extent = Extent::from_point(&start);
    for trace in &traces {
        visit_points(trace, &mut |_, coordinates| extent.include_point(coordinates));
    }
    let names = playable.list_coordinate_names();
    let mut plot =
        OrderPlot::new(Projection::new(&names, &start, &extent, OrderPlot::MAX_BIN_COUNT)?);
    for (engine, trace) in ["memoized", "tabulated"].into_iter().zip(&traces) {
        plot.add_panel(engine, trace.state_count, |visit| visit_points(trace, visit));
    }
    Ok(plot.draw_svg(&playable.format_title()))
}
