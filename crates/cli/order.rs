//! A plot of the order in which the memoized and tabulated engines solve the states.

use colorous::VIRIDIS;
use minimax_core::{Budget, Error};

use crate::{
    coordinates::{Coordinate, Extent},
    erased::{AnyState, Trace},
    playable::Playable,
    plot::{Cell, Legend, Panel, Projection, draw_heat_map, sample_gradient},
    text::format_quantity,
};

const MAX_BIN_COUNT: u128 = 140;

pub fn draw_order(
    playable: &dyn Playable,
    start_state: &AnyState,
    budget: &Budget,
) -> Result<String, Error> {
    // Each trace gets half of the memory, as both are held at once.
    let budget = budget.clone().memory(budget.memory_limit().0 / 2);
    let traces = playable.game().rules().trace_engines(start_state, &budget)?;
    // A state with other coordinates than the start, such as one with more heaps, has no cell.
    let visit_points = |trace: &Trace, visit: &mut dyn FnMut(&[Coordinate], i128)| {
        let mut coordinates = Vec::new();
        for index in 0..trace.state_count {
            coordinates.clear();
            if playable.write_coordinates(&(trace.get_state)(index), &mut coordinates) {
                visit(&coordinates, index as i128);
            }
        }
        Ok::<_, Error>(())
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
        visit_points(trace, &mut |coordinates, _| extent.include_point(coordinates))?;
    }
    let names = playable.list_coordinate_names();
    let projection = Projection::new(&names, &start, &extent, MAX_BIN_COUNT)?;
    let get_color = |fraction| sample_gradient(VIRIDIS, fraction);
    let make_panel = |engine: &str, trace: &Trace| {
        let bins = projection.fill_bins(&mut |visit| visit_points(trace, visit))?;
        let title = format!("{engine}: {}", format_quantity(trace.state_count, "state"));
        Ok::<_, Error>(Panel::new(&title, &bins, |bin| Cell {
            color: get_color(bin.mean() / (trace.state_count - 1).max(1) as f64),
            label: Some(format!("{:.0}", bin.mean() + 1.0)),
        }))
    };
    let panels = [make_panel("memoized", &traces[0])?, make_panel("tabulated", &traces[1])?];
    let legend = Legend::from_scale("solved", get_color, ["first".into(), "last".into()]);
    let title = format!("Order of work: {} (blank: not solved)", playable.format_title());
    Ok(draw_heat_map(&title, &projection, &panels, &legend))
}
