//! The baselines: each DP as puzzle solutions write it. All return the first player's margin.
//!
//! `report/textbook.c` has the same loops in C, and the report checks that these keep up with it.

struct Table {
    n: usize,
    suffix_sums: Vec<i32>,
    memo: Vec<i32>,
}

/// Stone Game II on positive piles.
pub fn solve_stone_game_ii(piles: &[i64]) -> i64 {
    fn compute_total(table: &mut Table, i: usize, m: usize) -> i32 {
        if i + 2 * m >= table.n {
            return table.suffix_sums[i];
        }
        let cell = i * table.n + m;
        if table.memo[cell] == 0 {
            let mut minimum = i32::MAX;
            for x in 1..2 * m + 1 {
                minimum = minimum.min(compute_total(table, i + x, m.max(x)));
            }
            table.memo[cell] = table.suffix_sums[i] - minimum;
        }
        table.memo[cell]
    }
    let n = piles.len();
    let mut table = Table { n, suffix_sums: compute_suffix_sums(piles), memo: vec![0; n * n] };
    i64::from(2 * compute_total(&mut table, 0, 1) - table.suffix_sums[0])
}

/// The same, tuned by hand: only a state that is not in the memo costs a call.
pub fn solve_stone_game_ii_inlined(piles: &[i64]) -> i64 {
    fn compute_total(table: &mut Table, i: usize, m: usize) -> i32 {
        if i + 2 * m >= table.n {
            return table.suffix_sums[i];
        }
        match table.memo[i * table.n + m] {
            0 => fill_cell(table, i, m),
            known => known,
        }
    }
    #[inline(never)]
    fn fill_cell(table: &mut Table, i: usize, m: usize) -> i32 {
        let mut minimum = i32::MAX;
        for x in 1..2 * m + 1 {
            minimum = minimum.min(compute_total(table, i + x, m.max(x)));
        }
        table.memo[i * table.n + m] = table.suffix_sums[i] - minimum;
        table.suffix_sums[i] - minimum
    }
    let n = piles.len();
    let mut table = Table { n, suffix_sums: compute_suffix_sums(piles), memo: vec![0; n * n] };
    i64::from(2 * compute_total(&mut table, 0, 1) - table.suffix_sums[0])
}

/// Stone Game III.
pub fn solve_stone_game_iii(piles: &[i64]) -> i64 {
    let n = piles.len();
    let mut dp = vec![0; n + 1];
    for i in (0..n).rev() {
        let mut best = piles[i] - dp[i + 1];
        if i + 2 <= n {
            best = best.max(piles[i] + piles[i + 1] - dp[i + 2]);
        }
        if i + 3 <= n {
            best = best.max(piles[i] + piles[i + 1] + piles[i + 2] - dp[i + 3]);
        }
        dp[i] = best;
    }
    dp[0]
}

/// The two-sided game on positive piles.
pub fn solve_two_sided(piles: &[i64]) -> i64 {
    fn compute_total(table: &mut Table, l: usize, r: usize, m: usize) -> i32 {
        if 2 * m >= r - l {
            return table.suffix_sums[l] - table.suffix_sums[r];
        }
        let cell = (l * (table.n + 1) + r) * (table.n / 2 + 1) + m;
        if table.memo[cell] == 0 {
            let mut minimum = i32::MAX;
            for x in 1..2 * m + 1 {
                minimum = minimum.min(compute_total(table, l + x, r, m.max(x)));
                minimum = minimum.min(compute_total(table, l, r - x, m.max(x)));
            }
            table.memo[cell] = table.suffix_sums[l] - table.suffix_sums[r] - minimum;
        }
        table.memo[cell]
    }
    let n = piles.len();
    let memo = vec![0; (n + 1) * (n + 1) * (n / 2 + 1)];
    let mut table = Table { n, suffix_sums: compute_suffix_sums(piles), memo };
    i64::from(2 * compute_total(&mut table, 0, n, 1) - table.suffix_sums[0])
}

/// One pile from either end, over the usual table of intervals.
pub fn solve_either_end(piles: &[i64]) -> i64 {
    let n = piles.len();
    let mut dp = vec![vec![0; n + 1]; n + 1];
    for l in (0..n).rev() {
        for r in l + 1..n + 1 {
            dp[l][r] = (piles[l] - dp[l + 1][r]).max(piles[r - 1] - dp[l][r - 1]);
        }
    }
    dp[0][n]
}

/// One pile from either end, over one row that is reused for each length.
pub fn solve_either_end_in_one_row(piles: &[i64]) -> i64 {
    let n = piles.len();
    let mut dp = vec![0; n + 1];
    for len in 1..n + 1 {
        for l in 0..n + 1 - len {
            dp[l] = (piles[l] - dp[l + 1]).max(piles[l + len - 1] - dp[l]);
        }
    }
    dp[0]
}

/// The Grundy values of a subtraction game, by marking every option.
pub fn compute_subtraction_values(takes: &[usize], last: usize) -> Vec<u64> {
    let (mut values, mut seen) = (vec![0; last + 1], vec![0; takes.len() + 1]);
    for heap in 1..last + 1 {
        for &take in takes.iter().filter(|&&take| take <= heap) {
            seen[values[heap - take] as usize] = heap;
        }
        values[heap] = seen.iter().take_while(|&&mark| mark == heap).count() as u64;
    }
    values
}

/// The Grundy values of the octal game `0.digits`, by marking every option. They must stay below 2^16.
pub fn compute_octal_values(digits: &[u8], last: usize) -> Vec<u64> {
    let (mut values, mut seen) = (vec![0_u16; last + 1], vec![0_u32; 1 << 16]);
    for heap in 1..last + 1 {
        for (take, digit) in (1..heap + 1).zip(digits) {
            let rest = heap - take;
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                seen[usize::from(values[rest])] = heap as u32;
            }
            if digit & 4 != 0 {
                for (a, b) in values[1..rest / 2 + 1].iter().zip(values[..rest].iter().rev()) {
                    seen[usize::from(a ^ b)] = heap as u32;
                }
            }
        }
        values[heap] = seen.iter().take_while(|&&mark| mark == heap as u32).count() as u16;
    }
    values.into_iter().map(u64::from).collect()
}

fn compute_suffix_sums(piles: &[i64]) -> Vec<i32> {
    let mut rest = vec![0; piles.len() + 1];
    for i in (0..piles.len()).rev() {
        rest[i] = rest[i + 1] + piles[i] as i32;
    }
    rest
}
