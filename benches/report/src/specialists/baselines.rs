//! What a specialist would write for one game.

/// The number of losing states and the sum of their heaps, with the moves (k, 0), (0, k), (k, k),
/// (k, 2k) and (2k, k). A line is flagged once it has a losing state.
pub fn sieve_two_heaps(max_heap: usize) -> (u64, u64) {
    let [mut columns, mut diagonals, mut steep_lines, mut shallow_lines] =
        [1, 2, 3, 3].map(|factor| vec![false; factor * max_heap + 1]);
    let (mut count, mut sum) = (0, 0);
    for a in 0..=max_heap {
        let get_lines =
            |b: usize| (max_heap + b - a, 2 * max_heap + b - 2 * a, max_heap + 2 * b - a);
        // A row has at most one losing state.
        let losing_column = (0..=max_heap).find(|&b| {
            let (diagonal, steep, shallow) = get_lines(b);
            !(columns[b] || diagonals[diagonal] || steep_lines[steep] || shallow_lines[shallow])
        });
        if let Some(b) = losing_column {
            let (diagonal, steep, shallow) = get_lines(b);
            (columns[b], diagonals[diagonal]) = (true, true);
            (steep_lines[steep], shallow_lines[shallow]) = (true, true);
            (count, sum) = (count + 1, sum + (a + b) as u64);
        }
    }
    (count, sum)
}

/// The same for three heaps, where a move takes k from each heap in any subset. By symmetry, it
/// visits only a ≤ b ≤ c, and three tables of flags serve all seven directions.
pub fn sieve_three_heaps(max_heap: usize) -> (u64, u64) {
    let size = max_heap + 1;
    // By the two unchanged heaps; by the unchanged heap and the difference; by two differences.
    let [mut singles, mut pairs, mut triples] = [(); 3].map(|()| vec![false; size * size]);
    let (mut count, mut sum) = (0, 0);
    for a in 0..size {
        for b in a..size {
            if singles[a * size + b] {
                continue;
            }
            // The flags are indexed so that each is contiguous in c.
            let losing_heap = (b..size).find(|&c| {
                !(singles[a * size + c]
                    || singles[b * size + c]
                    || pairs[a * size + c - b]
                    || pairs[b * size + c - a]
                    || triples[(b - a) * size + c - b]
                    || pairs[c * size + b - a])
            });
            let Some(c) = losing_heap else { continue };
            for (x, y, z) in [(a, b, c), (a, c, b), (b, c, a)] {
                (singles[x * size + y], pairs[z * size + y - x]) = (true, true);
            }
            triples[(b - a) * size + c - b] = true;
            let permutation_count = [1, 3, 6][usize::from(a != b) + usize::from(b != c)];
            count += permutation_count;
            sum += permutation_count * (a + b + c) as u64;
        }
    }
    (count, sum)
}

/// The Grundy value of `last_heap` where a move takes a square.
pub fn compute_squares_value(last_heap: usize) -> u64 {
    let mut values = vec![0_u16; last_heap + 1];
    let mut last_seen = vec![0; last_heap.isqrt() + 2];
    for heap in 1..=last_heap {
        for root in 1..heap.isqrt() + 1 {
            last_seen[usize::from(values[heap - root * root])] = heap;
        }
        values[heap] = last_seen.iter().take_while(|&&marker| marker == heap).count() as u16;
    }
    values[last_heap].into()
}

/// Whether the mover wins one `heap` under misère play. `takes` includes 1, and all are at most 64.
pub fn solve_misere_heap(takes: &[u32], heap: u64) -> bool {
    let take_bits = takes.iter().fold(0_u64, |bits, take| bits | 1 << (take - 1));
    // Bit i is set if the heap with i fewer stones is losing.
    let losing_bits =
        (0..heap).fold(0, |bits: u64, _| bits << 1 | u64::from(bits & take_bits == 0));
    losing_bits & 1 == 0
}

/// Whether the mover wins three `heaps` under misère play, where a move takes a square. Each losing
/// state marks the states that can move to it.
pub fn solve_misere_squares(heaps: [usize; 3]) -> bool {
    let strides = [(heaps[1] + 1) * (heaps[2] + 1), heaps[2] + 1, 1];
    let mut is_winning = vec![false; (heaps[0] + 1) * strides[0]];
    is_winning[0] = true;
    for index in 0..is_winning.len() {
        if !is_winning[index] {
            for (max_heap, stride) in heaps.into_iter().zip(strides) {
                let max_take = max_heap - index / stride % (max_heap + 1);
                (1..=max_take.isqrt())
                    .for_each(|root| is_winning[index + root * root * stride] = true);
            }
        }
    }
    is_winning[is_winning.len() - 1]
}

/// The margin where a move takes one pile from either end, in O(n²).
pub fn solve_either_end_by_rows(piles: &[i64]) -> i64 {
    let (mut margins, mut next_margins) = (vec![0; piles.len() + 1], vec![0; piles.len() + 1]);
    for length in 1..=piles.len() {
        let inputs = margins.iter().zip(&margins[1..]).zip(piles.iter().zip(&piles[length - 1..]));
        for (margin, ((without_last, without_first), (first, last))) in
            next_margins.iter_mut().zip(inputs)
        {
            *margin = (first - without_first).max(last - without_last);
        }
        std::mem::swap(&mut margins, &mut next_margins);
    }
    margins[0]
}

/// The same margin in O(n), by the method of the `merge` engine.
pub fn solve_either_end_by_merging(piles: &[i64]) -> i64 {
    let mut stack = Vec::new();
    for mut right in piles.iter().copied() {
        while let [.., left, middle] = stack[..]
            && middle >= right.max(left)
        {
            stack.truncate(stack.len() - 2);
            right += left - middle;
        }
        stack.push(right);
    }
    // Random piles leave a short stack, so sorting it costs nothing.
    stack.sort_unstable();
    stack.iter().fold(0, |margin, pile| pile - margin)
}
