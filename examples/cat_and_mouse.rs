//! Cat and Mouse, a game with cycles. The mouse starts on node 1 and moves first. The cat starts on
//! node 2 and may not enter node 0. The mouse wins on reaching node 0, and the cat on meeting it. A
//! player who has no edge to move along loses. The value is the mouse's.
//!
//! `cargo run --release --example cat_and_mouse -- '[[2,5],[3],[0,4,5],[1,4,5],[2,3],[0,2,3]]'`

use minimax_core::{ClosureGame, ZeroSumGame, solve_game};

/// The mouse's node, the cat's, and whether the cat is to move.
pub(crate) type State = (usize, usize, bool);

pub(crate) fn list_successors(
    graph: &[Vec<usize>],
    (mouse, cat, is_cat): State,
) -> impl Iterator<Item = State> {
    let is_over = mouse == 0 || mouse == cat;
    let nodes = if is_over { &[][..] } else { &graph[if is_cat { cat } else { mouse }] };
    let legal_nodes = nodes.iter().filter(move |&&node| node > 0 || !is_cat);
    legal_nodes.map(move |&node| if is_cat { (mouse, node, false) } else { (node, cat, true) })
}

pub(crate) fn make_game(graph: &[Vec<usize>]) -> impl ZeroSumGame<State = State> {
    ClosureGame::from_normal_play((1, 2, false), |state| list_successors(graph, state))
        .with_terminal_payoff(|(mouse, cat, is_cat)| if mouse == cat && is_cat { 1 } else { -1 })
        .with_grid((graph.len() - 1, graph.len() - 1, true))
        .with_cycles()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text =
        std::env::args().nth(1).ok_or("usage: cat_and_mouse GRAPH, a JSON adjacency list")?;
    let graph: Vec<Vec<usize>> = serde_json::from_str(&text)?;
    if graph.len() < 3 || graph.iter().flatten().any(|&node| node >= graph.len()) {
        return Err("GRAPH needs at least 3 nodes, and a list for every node that it names".into());
    }
    let game = make_game(&graph);
    let mut solution = solve_game(&game)?;
    println!("value: {}", solution.value());
    println!("{}", solution.line()?);
    Ok(())
}

#[test]
fn each_result_occurs() {
    let graphs = [
        ("[[2,5],[3],[0,4,5],[1,4,5],[2,3],[0,2,3]]", 0),
        ("[[1,3],[0],[3],[0,2]]", 1),
        ("[[2],[2],[0,1]]", -1),
    ];
    for (text, value) in graphs {
        let graph: Vec<Vec<usize>> = serde_json::from_str(text).unwrap();
        assert_eq!(solve_game(&make_game(&graph)).unwrap().value(), value);
    }
}
