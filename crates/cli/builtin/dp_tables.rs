//! The small DP tables that `explain` prints.

use std::collections::{BTreeSet, HashSet};

use minimax_core::{AlphaBeta, Budget, Engine, Error, Memoized, ZeroSumGame};
use stone_games::{Ends, GrundyValues, HeapGame, HeapRule, Piles, Position, RowGame, RowRules};

use crate::text::{format_folded_table, wrap_words};

/// The table of a row game, where the `current` position is marked.
pub fn format_row_table(
    piles: &Piles,
    rules: RowRules,
    current: Position,
    budget: &Budget,
) -> Result<Option<String>, Error> {
    let pile_count = piles.len();
    let (is_front, has_m) = (rules.get_ends() == Ends::Front, rules.has_m());
    let max_pile_count = if is_front { 24 } else { 12 - 4 * usize::from(has_m) };
    let is_small = (1..=max_pile_count).contains(&pile_count);
    let (true, Ok(game)) = (is_small, RowGame::new(rules, piles.clone())) else { return Ok(None) };
    // A layout may have cells for values of M that no play reaches.
    let (mut reachable, mut stack) = (HashSet::new(), vec![game.initial_state()]);
    while let Some(position) = stack.pop() {
        if reachable.insert(position) {
            stack.extend(game.moves(&position).map(|take| game.transition(&position, &take).next));
        }
    }
    let m_values: BTreeSet<_> =
        reachable.iter().chain([&current]).map(|position| position.m).collect();
    let mut solution = Memoized::hashed().solve_within(&game, budget)?;
    let (indices, remaining) = if is_front { ("[i]", "from i on") } else { ("[i][j]", "i to j") };
    let m_index = if has_m { "[M]" } else { "" };
    let mut text = format!(
        "dp{indices}{m_index} is the mover's margin with the piles {remaining} left (* is now):\n"
    );
    // Each row has a heading, its M, and its first pile unless the column gives that.
    let mut add_grid = |title: &str, rows: Vec<(String, usize, Option<usize>)>| {
        let mut columns = Vec::new();
        for (index, pile) in piles.iter().enumerate() {
            let mut column = vec![index.to_string(), pile.to_string()];
            for &(_, m, start) in &rows {
                let (start, end) = start.map_or((index, pile_count), |start| (start, index + 1));
                let position = Position { start, end, m };
                let mark = if position == current { "*" } else { "" };
                let value = (start < end).then(|| solution.value_at(&position)).transpose()?;
                column.push(value.map_or(String::new(), |value| format!("{mark}{value}")));
            }
            columns.push(column);
        }
        let mut headings = vec![if is_front { "i" } else { "j" }.into(), "pile".into()];
        headings.extend(rows.into_iter().map(|(heading, ..)| heading));
        text += &format!("\n{title}{}", format_folded_table(&headings, &columns));
        Ok::<_, Error>(())
    };
    if is_front {
        let format_heading = |m| if has_m { format!("M = {m}") } else { "dp".into() };
        add_grid("", m_values.iter().map(|&m| (format_heading(m), m, None)).collect())?;
    }
    for m in m_values.into_iter().filter(|_| !is_front) {
        let rows = (0..pile_count).map(|start| (format!("i = {start}"), m, Some(start)));
        add_grid(&if has_m { format!("  M = {m}\n") } else { String::new() }, rows.collect())?;
    }
    Ok(Some(text))
}

/// The value of each single heap, up to the largest of `heaps`.
pub fn format_heap_table<R: HeapRule>(
    game: &HeapGame<R>,
    heaps: &[u64],
    budget: &Budget,
) -> Result<Option<String>, Error> {
    let Some(&largest) = heaps.last() else { return Ok(None) };
    let format_values = |heading: &str, values: Vec<String>| {
        let columns: Vec<_> =
            (0_u64..).zip(values).map(|(heap, value)| vec![heap.to_string(), value]).collect();
        format_folded_table(&["heap".into(), heading.into()], &columns)
    };
    if largest > if game.is_misere() { 24 } else { 100 } || heaps.len() > 100 && !game.is_misere() {
        return Ok(None);
    } else if game.is_misere() {
        let mut solution = AlphaBeta.solve_from(game, Vec::new(), budget)?;
        let format_outcome = |heap| {
            let state = if heap == 0 { Vec::new() } else { vec![heap] };
            Ok(if solution.value_at(&state)? > 0 { "W" } else { "L" }.into())
        };
        let outcomes = (0..=largest).map(format_outcome).collect::<Result<_, Error>>()?;
        let title = "One heap alone is won (W) or lost (L) for the mover";
        return Ok(Some(format!("{title}:\n\n{}", format_values("mover", outcomes))));
    }
    let values = GrundyValues::up_to(game.get_rule(), largest, budget)?;
    let table = format_values("Grundy", values.iter().map(|value| value.to_string()).collect());
    let terms = heaps.iter().filter_map(|&heap| Some(values.get(heap)?.to_string()));
    let (terms, sum) = (terms.collect::<Vec<_>>().join(" xor "), values.of(heaps).unwrap_or(0));
    let sum = format!("{terms} = {sum}. The mover loses exactly at 0.");
    let title = "A heap's Grundy value is the least that none of its moves leads to";
    Ok(Some(format!("{title}:\n\n{table}\n{}", wrap_words("Together:", sum.split(' ')))))
}
