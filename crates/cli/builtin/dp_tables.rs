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
    let (pile_count, is_front, has_m) =
        (piles.len(), rules.get_ends() == Ends::Front, rules.has_m());
    let max_pile_count = match (is_front, has_m) {
        (true, _) => 24,
        (false, false) => 12,
        (false, true) => 8,
    };
    let Some(game) = RowGame::new(rules, piles.clone())
        .ok()
        .filter(|_| (1..=max_pile_count).contains(&pile_count))
    else {
        return Ok(None);
    };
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
    let mut format_cell = |position: Position| {
        if position.start >= position.end {
            return Ok(String::new());
        }
        Ok(format!(
            "{}{}",
            if position == current { "*" } else { "" },
            solution.value_at(&position)?
        ))
    };
    // A column for each pile, under its index and its size.
    let mut format_grid = |index_name: &str, rows: Vec<(String, &dyn Fn(usize) -> Position)>| {
        let make_column = |(index, pile): (usize, i64)| {
            let headings = [index.to_string(), pile.to_string()].map(Ok);
            headings
                .into_iter()
                .chain(rows.iter().map(|(_, position)| format_cell(position(index))))
                .collect()
        };
        let columns =
            piles.iter().enumerate().map(make_column).collect::<Result<Vec<Vec<_>>, Error>>()?;
        let headings = [index_name.into(), "pile".into()]
            .into_iter()
            .chain(rows.iter().map(|(name, _)| name.clone()));
        Ok::<_, Error>(format_folded_table(&headings.collect::<Vec<_>>(), &columns))
    };
    let (indices, remaining) = if is_front { ("[i]", "from i on") } else { ("[i][j]", "i to j") };
    let m_index = if has_m { "[M]" } else { "" };
    let mut text = format!(
        "dp{indices}{m_index} is the mover's margin with the piles {remaining} left (* is now):\n"
    );
    if is_front {
        let rows: Vec<_> = m_values
            .iter()
            .map(|&m| (m, move |start| Position { start, end: pile_count, m }))
            .collect();
        let format_heading = |m| if has_m { format!("M = {m}") } else { "dp".into() };
        text += &format!(
            "\n{}",
            format_grid("i", rows.iter().map(|(m, row)| (format_heading(m), row as _)).collect())?
        );
    } else {
        for m in m_values {
            let rows: Vec<_> = (0..pile_count)
                .map(|start| move |last: usize| Position { start, end: last + 1, m })
                .collect();
            let rows =
                rows.iter().enumerate().map(|(start, row)| (format!("i = {start}"), row as _));
            let title = if has_m { format!("  M = {m}\n") } else { String::new() };
            text += &format!("\n{title}{}", format_grid("j", rows.collect())?);
        }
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
    if game.is_misere() {
        if largest > 24 {
            return Ok(None);
        }
        let mut solution = AlphaBeta.solve_from(game, Vec::new(), budget)?;
        let format_outcome = |heap| {
            let state = if heap == 0 { Vec::new() } else { vec![heap] };
            Ok(if solution.value_at(&state)? > 0 { "W" } else { "L" }.into())
        };
        let table = format_values(
            "mover",
            (0..=largest).map(format_outcome).collect::<Result<_, Error>>()?,
        );
        return Ok(Some(format!(
            "One heap alone is won (W) or lost (L) for the mover:\n\n{table}"
        )));
    }
    if largest > 100 || heaps.len() > 100 {
        return Ok(None);
    }
    let values = GrundyValues::up_to(game.get_rule(), largest, budget)?;
    let table = format_values("Grundy", values.iter().map(|value| value.to_string()).collect());
    let terms: Vec<_> =
        heaps.iter().filter_map(|&heap| values.get(heap)).map(|value| value.to_string()).collect();
    let sum = format!(
        "{} = {}. The mover loses exactly at 0.",
        terms.join(" xor "),
        values.of(heaps).unwrap_or(0)
    );
    let sum = wrap_words("Together:", sum.split(' '));
    Ok(Some(format!(
        "A heap's Grundy value is the least that none of its moves leads to:\n\n{table}\n{sum}"
    )))
}
