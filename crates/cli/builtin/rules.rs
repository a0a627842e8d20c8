//! From flags to checked rules.

use minimax_core::Bytes;
use stone_games::{Ends, RowRules, Scoring, Sweep, VectorRule};

use super::{
    args::{GameKind, RuleArgs, attribute_error, parse_take},
    heap::AnyHeapRule,
};
use crate::{args::GameArgs, failure::Failure, source::InputShape};

const MISSING_MOVE: &str = "`vector` requires --move, such as --move k,0 --move 1,2";
const MISSING_TAKE: &str = "`row` requires --take, such as --take 1..3";

pub enum Rules {
    Row(RowRules),
    Heap(AnyHeapRule),
    Vector,
}

impl Rules {
    pub fn from_args(args: &RuleArgs) -> Result<Self, Failure> {
        use GameKind::{Heap, Row, Vector};
        let flags = [
            ("--take", args.take.is_some(), &[Row, Heap][..]),
            ("--from", args.from.is_some(), &[Row]),
            ("--next", args.next.is_some(), &[Row]),
            ("--start-m", args.start_m.is_some(), &[Row]),
            ("--score", args.score.is_some(), &[Row]),
            ("--octal", args.octal.is_some(), &[Heap]),
            ("--move", !args.moves.is_empty(), &[Vector]),
            ("--misere", args.misere, &[Heap, Vector]),
        ];
        for (flag, is_given, kinds) in flags {
            if is_given && !kinds.contains(&args.kind) {
                let values = kinds.iter().filter_map(clap::ValueEnum::to_possible_value);
                let names: Vec<_> = values.map(|value| format!("`{}`", value.get_name())).collect();
                let names = names.join(" and ");
                return Err(Failure::Usage(format!("{flag} applies only to {names}")));
            }
        }
        Ok(match args.kind {
            GameKind::Ii => Self::Row(RowRules::STONE_GAME_II),
            GameKind::Iii => Self::Row(RowRules::STONE_GAME_III),
            GameKind::TwoSided => Self::Row(RowRules::TWO_SIDED),
            Row => Self::Row(parse_row_rules(args)?),
            Heap => Self::Heap(AnyHeapRule::new(args.take.as_deref(), args.octal.as_ref())?),
            Vector if args.moves.is_empty() => return Err(Failure::from_usage(MISSING_MOVE)),
            Vector => Self::Vector,
        })
    }

    /// A lower bound on the memory for a game of `count` numbers.
    pub fn estimate_table_bytes(&self, count: u64) -> Bytes {
        match (self, u32::try_from(count)) {
            // With M, no engine needs less than the sweep.
            (Self::Row(rules), Ok(count)) if rules.has_m() && rules.get_ends() != Ends::Both => {
                Sweep::estimate_min_memory(rules, count)
            }
            _ => Bytes(0),
        }
    }
}

/// The shape of the input for a game of `args`, with `estimate_table_bytes` from its rules.
pub fn describe_input<'a>(
    args: &RuleArgs,
    game_args: &GameArgs,
    estimate_table_bytes: &'a (dyn Fn(u64) -> Bytes + Sync),
) -> Result<InputShape<'a>, Failure> {
    let shape = InputShape { estimate_table_bytes, ..InputShape::default() };
    let has_negative_values = game_args.values.as_ref().is_some_and(|values| *values.start() < 0);
    Ok(match args.kind {
        GameKind::Heap | GameKind::Vector if has_negative_values => {
            return Err(Failure::from_usage("--values: a heap cannot be negative"));
        }
        GameKind::Heap => {
            InputShape { sized_number_count: Some(1), copy_count: 7, shares_rules: true, ..shape }
        }
        GameKind::Vector => {
            let heap_count = args.moves.first().map(VectorRule::count_heaps);
            InputShape { sized_number_count: heap_count, ..shape }
        }
        GameKind::Iii => InputShape { random_values: -1000..=1000, ..shape },
        _ => shape,
    })
}

fn parse_row_rules(args: &RuleArgs) -> Result<RowRules, Failure> {
    let rules: RowRules = parse_take(args.take.as_ref().ok_or(Failure::from_usage(MISSING_TAKE))?)?;
    let mut rules =
        rules.from(args.from.unwrap_or(Ends::Front)).score(args.score.unwrap_or(Scoring::Taken));
    if let Some(next) = args.next {
        rules = rules.next(next).map_err(attribute_error("--next"))?;
    }
    if let Some(start) = args.start_m {
        rules = rules.start_m(start).map_err(attribute_error("--start-m"))?;
    }
    Ok(rules)
}
