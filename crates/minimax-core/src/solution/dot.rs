//! The game graph in Graphviz's DOT language.

use hashbrown::HashMap;

use crate::{
    Bytes, Error, Measure, MeasureKind, Outcome, Solution, ZeroSumGame,
    budget::estimate_owned_bytes, value::Fold,
};

/// Graphviz cannot lay out many more edges than this for each node.
const MAX_EDGES_PER_STATE: usize = 24;
const MAX_LABEL_LENGTH: usize = 120;

impl<G: ZeroSumGame, V: Measure> Solution<'_, G, V> {
    /// The game graph as DOT, with each state's value and the best moves in bold.
    ///
    /// It shows the `max_states` states nearest to the start, the first 24 moves of each, and the
    /// first 120 characters of a label. A state with moves left out is dashed.
    pub fn dot(&mut self, max_states: usize) -> Result<String, Error> {
        self.dot_with(max_states, |state| format!("{state:?}"), |mv| format!("{mv:?}"))
    }

    /// As [`dot`](Self::dot), with your own text for states and moves.
    pub fn dot_with(
        &mut self,
        max_states: usize,
        describe_state: impl Fn(&G::State) -> String,
        describe_move: impl Fn(&G::Move) -> String,
    ) -> Result<String, Error> {
        self.start_query()?;
        let mut states = vec![self.start().clone()];
        let mut indexes: HashMap<_, _> = [(self.start().clone(), 0)].into();
        let mut dot = String::from("digraph game {\n  node [shape=box];\n");
        let mut from = 0;
        while let Some(state) = states.get(from).cloned() {
            let value = self.prepare_state(&state)?;
            let mut moves = self.game.moves(&state);
            let (mut edges, mut has_all_moves) = (String::new(), true);
            for mv in moves.by_ref().take(MAX_EDGES_PER_STATE) {
                let edge = self.game.transition(&state, &mv);
                if states.len() < max_states && !indexes.contains_key(&edge.next) {
                    let copy_bytes =
                        Bytes::of::<(G::State, usize)>(2) + estimate_owned_bytes(&edge.next);
                    self.memory.add_bytes(copy_bytes + copy_bytes, &self.meter)?;
                    indexes.insert(edge.next.clone(), states.len());
                    states.push(edge.next.clone());
                }
                let Some(to) = indexes.get(&edge.next) else {
                    has_all_moves = false;
                    continue;
                };
                let gain =
                    if edge.gain == 0 { String::new() } else { format!(" ({:+})", edge.gain) };
                let again = if edge.again { ", again" } else { "" };
                let label = escape_label(&describe_move(&mv));
                let is_best = self.is_best_move(&state, value, &mv)?;
                let style = if is_best { "style=bold, penwidth=2.5" } else { "color=gray55" };
                edges += &format!("  {from} -> {to} [label=\"{label}{gain}{again}\", {style}];\n");
            }
            let label = escape_label(&describe_state(&state));
            let value = match self.solver.measure() {
                MeasureKind::Outcome => format!("{:?}", Outcome::decode_value(value)),
                _ => format!("{:?}", V::decode_value(self.convert_value(value))),
            };
            let style = if has_all_moves && moves.next().is_none() { "" } else { ", style=dashed" };
            let node = format!("  {from} [label=\"{label}\\nvalue {value}\"{style}];\n{edges}");
            self.memory.add_bytes(Bytes::of::<u8>(2 * node.len()), &self.meter)?;
            dot += &node;
            from += 1;
        }
        Ok(dot + "}\n")
    }
}

/// Graphviz reads backslash escapes and HTML entities even in plain labels.
fn escape_label(text: &str) -> String {
    let mut characters = text.chars();
    let mut text: String = characters.by_ref().take(MAX_LABEL_LENGTH).collect();
    text.extend(characters.next().map(|_| '…'));
    let text = text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    text.replace('\n', r"\n").replace(char::is_control, " ")
}
