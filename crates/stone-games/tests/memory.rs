//! The memory that the sweep declares, against what it allocates. The allocator is global, so this
//! test has a binary to itself.

use minimax_core::{Budget, Engine};
use peak_alloc::PeakAlloc;
use stone_games::{Ends, Next, RowGame, RowRules, Sweep, random_piles};

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

#[test]
fn every_kernel_declares_what_it_allocates() {
    let parse_rules = |take: &str| take.parse::<RowRules>().unwrap();
    let (with_last, with_either) = (
        |rules: RowRules| rules.next(Next::Last).unwrap(),
        |rules: RowRules| rules.from(Ends::Either),
    );
    let games = [
        (parse_rules("900..5000"), 9000),
        (parse_rules("1,5000"), 9000),
        (parse_rules("1..2M"), 1500),
        (parse_rules("1..3M").start_m(20).unwrap(), 1500),
        (with_last(parse_rules("1..2M")), 1500),
        (with_either(parse_rules("1")), 900),
        (with_either(parse_rules("any")), 900),
        (with_either(parse_rules("2,200")), 500),
        (with_either(parse_rules("30..90")), 500),
        (with_either(parse_rules("1..2M")), 150),
        (with_last(with_either(parse_rules("1..2M"))), 150),
    ];
    for (rules, count) in games {
        for (max_pile, budget) in
            [(9, Budget::default()), (1 << 40, Budget::default().keep_table())]
        {
            let game = RowGame::new(
                rules.clone(),
                random_piles(1..=max_pile, 0).take(count).collect::<Vec<_>>(),
            )
            .unwrap();
            let initial_usage = ALLOCATOR.current_usage();
            ALLOCATOR.reset_peak_usage();
            let declared = Sweep::default().solve_within(&game, &budget).unwrap().stats().bytes.0;
            let allocated = (ALLOCATOR.peak_usage() - initial_usage) as u64;
            assert!(
                allocated <= declared + declared / 100 + 4096 && declared <= allocated * 3 / 2,
                "{rules:?}: {declared} for {allocated}"
            );
        }
    }
}
