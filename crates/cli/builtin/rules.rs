//! From flags to checked rules.

use minimax_core::Bytes;
use stone_games::{Ends, RowRules, Scoring, Sweep};

use super::{
    args::{GameKind, RuleArgs, attribute_error, parse_take},
    heap::AnyHeapRule,
};
use crate::{args::GameArgs, failure::Failure, playable::InputShape};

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

    /// The shape of the input for these rules, which were made from `args`.
    pub fn describe_input(&self, args: &RuleArgs, game: &GameArgs) -> Result<InputShape, Failure> {
        let mut shape = InputShape::default();
        match self {
            // With M, no engine needs less than the sweep.
            Self::Row(rules) if rules.has_m() && rules.get_ends() != Ends::Both => {
                let rules = rules.clone();
                let estimate = move |count| Sweep::estimate_min_memory(&rules, count);
                shape.estimate_table_bytes =
                    Box::new(move |count| count.try_into().map_or(Bytes(0), &estimate));
            }
            Self::Row(_) if args.kind == GameKind::Iii => shape.random_values = -1000..=1000,
            Self::Row(_) => {}
            _ if game.values.as_ref().is_some_and(|values| *values.start() < 0) => {
                return Err(Failure::from_usage("--values: a heap cannot be negative"));
            }
            Self::Heap(_) => {
                shape.sized_number_count = Some(1);
                shape.copy_count = 7;
                shape.shares_rules = true;
            }
            Self::Vector => shape.sized_number_count = Some(args.moves[0].count_heaps()),
        }
        Ok(shape)
    }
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
