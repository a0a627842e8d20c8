//! Piles, rules and moves from text and numbers.

use proptest::prelude::*;
use stone_games::{
    Counts, HeapMove, Next, Octal, Piles, RowGame, RowRules, Scoring, SetupError, Take, VectorRule,
    random_piles,
};

#[test]
fn piles_are_refused_from_a_size_of_2_to_the_62() {
    assert!(Piles::new([1 << 61, 1 - (1 << 61)]).unwrap().iter().eq([1 << 61, 1 - (1 << 61)]));
    for piles in [vec![1 << 61, -(1 << 61)], vec![i64::MIN; 2], vec![i64::MAX; 3]] {
        assert_eq!(Piles::new(piles), Err(SetupError::PilesTooLarge));
    }
}

#[test]
fn scoring_the_rest_is_refused_where_a_total_could_overflow() {
    let get_error = |scoring, count| {
        RowGame::new(RowRules::STONE_GAME_III.score(scoring), vec![1 << 57; count]).err()
    };
    assert_eq!([get_error(Scoring::Taken, 8), get_error(Scoring::Rest, 7)], [None, None]);
    assert_eq!(get_error(Scoring::Rest, 8), Some(SetupError::RestOverflows));
}

#[test]
fn random_piles_are_fixed_by_their_seed() {
    // The first outputs of SplitMix64 from 0, which this range passes on shifted by 2^63.
    let raw = random_piles(i64::MIN..=i64::MAX, 0).map(|pile| pile.abs_diff(i64::MIN));
    assert!(raw.take(2).eq([0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]));
    let distinct: std::collections::BTreeSet<_> = random_piles(-1..=1, 9).take(99).collect();
    assert!(distinct.into_iter().eq(-1..=1));
}

#[test]
fn spellings_of_a_rule_are_the_same_rule() {
    for take in ["1..3", " 1..=3 ", "3, 1,2,2", "{1,2,3}", "[1, 2, 3]", "1 2 3"] {
        assert_eq!(take.parse(), Ok(RowRules::STONE_GAME_III));
    }
    for take in ["1..2M", "1..2m", "1..=2*M"] {
        assert_eq!(take.parse(), Ok(RowRules::STONE_GAME_II));
    }
    assert_eq!("2..".parse(), Counts::range(2..=u64::MAX));
    assert_eq!("1..M".parse(), RowRules::up_to_m(1));
    assert_eq!("0.770".parse::<Octal>(), ".77".parse());
}

#[test]
fn impossible_rules_are_refused() {
    for take in [
        "0", "0..3", "1,0", "5..2", "", "..3", "{1,3", "{}", "1,2 3", "-1", "1-3", "1,,2", "1,050",
        "1..0M", "2..2M", "M", "squares",
    ] {
        assert!(take.parse::<RowRules>().is_err(), "{take}");
    }
    for code in ["0.78", "77", "1.7", ".", "0.7.7", ""] {
        assert!(code.parse::<Octal>().is_err(), "{code}");
    }
    assert!(Counts::set([]).is_err() && RowRules::STONE_GAME_II.start_m(0).is_err());
    assert!(
        RowRules::STONE_GAME_III.next(Next::Last).is_err()
            && RowRules::STONE_GAME_III.start_m(2).is_err()
    );
}

#[test]
fn moves_round_trip_through_text() {
    for (text, printed) in [("L2", "L2"), (" r 10", "R10"), ("l1 r2", "L1R2")] {
        assert_eq!(text.parse::<Take>().unwrap().to_string(), printed);
    }
    for (text, printed) in [("7:4", "7:4"), ("7:0", "7:0"), ("7 : 3+2", "7:2+3")] {
        assert_eq!(text.parse::<HeapMove>().unwrap().to_string(), printed);
    }
    assert!(["", "2", "L", "L0", "L1 2", "R1L1"].iter().all(|text| text.parse::<Take>().is_err()));
    assert!(["7", "7:", "7:1+1+1", "7:-1"].iter().all(|text| text.parse::<HeapMove>().is_err()));
}

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn no_text_makes_a_parser_panic(text in "([0-9]{1,2}|9{20}|\\.\\.|[.,:+=*LRMk{} é-]|any){0,6}") {
        _ = (text.parse::<RowRules>(), text.parse::<Octal>(), text.parse::<VectorRule>());
        if let Ok(take) = text.parse::<Take>() {
            prop_assert_eq!(take.to_string().parse(), Ok(take));
        }
        if let Ok(mv) = text.parse::<HeapMove>() {
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));
        }
    }
}
