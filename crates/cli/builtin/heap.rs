//! The notation of heap games.

use minimax_core::{Budget, Bytes, Error, Turn, ZeroSumGame};
use stone_games::{
    Counts, Family, GrundyValues, HeapGame, HeapMove, HeapRule, Octal, Primes, Squares,
};

use super::{args::parse_take, dp_tables::format_heap_table};
use crate::{
    coordinates::Coordinate,
    erased::{AnyGame, AnyMove, AnyState},
    failure::Failure,
    playable::{Playable, TableStates},
    text::{abridge_items, format_count, format_quantity},
};

const MISSING_RULE: &str = "heaps require a rule: --take, such as 1..3, or --octal, such as 0.77";

/// Any heap rule that flags can give. One type for all of them keeps the compile time short.
#[derive(Clone)]
pub enum AnyHeapRule {
    Counts(Counts),
    Squares,
    Primes,
    Octal(Octal),
}

impl AnyHeapRule {
    pub fn new(take: Option<&str>, octal: Option<&Octal>) -> Result<Self, Failure> {
        match (take, octal) {
            (Some(take), _) if take.trim().eq_ignore_ascii_case("squares") => Ok(Self::Squares),
            (Some(take), _) if take.trim().eq_ignore_ascii_case("primes") => Ok(Self::Primes),
            (Some(take), _) => parse_take(take).map(Self::Counts),
            (None, Some(code)) => Ok(Self::Octal(code.clone())),
            (None, None) => Err(Failure::from_usage(MISSING_RULE)),
        }
    }
}

impl HeapRule for AnyHeapRule {
    #[inline]
    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
        use rayon::iter::Either::{Left, Right};
        match self {
            Self::Counts(counts) => Left(Left(counts.options(heap))),
            Self::Squares => Left(Right(Squares.options(heap))),
            Self::Primes => Right(Left(Primes.options(heap))),
            Self::Octal(code) => Right(Right(code.options(heap))),
        }
    }

    fn family(&self) -> Family<'_> {
        match self {
            Self::Counts(counts) => counts.family(),
            Self::Squares | Self::Primes => Family::UnboundedSubtraction,
            Self::Octal(code) => code.family(),
        }
    }

    fn can_take_whole(&self, heap: u64) -> bool {
        match self {
            Self::Primes => Primes.can_take_whole(heap),
            _ => self.options(heap).any(|parts| parts == [0, 0]),
        }
    }
}

pub fn convert_to_heaps(numbers: Vec<i64>) -> Result<Vec<u64>, Failure> {
    let make_failure = |size| Failure::Usage(format!("a heap cannot be negative; got {size}"));
    numbers.into_iter().map(|size| size.try_into().map_err(|_| make_failure(size))).collect()
}

pub struct PlayableHeaps {
    game: HeapGame<AnyHeapRule>,
    /// The heaps as given. The game sorts them, and drops the empty ones.
    sizes: Vec<u64>,
}

pub fn build_game(
    rule: &AnyHeapRule,
    is_misere: bool,
    sizes: Vec<i64>,
) -> Result<PlayableHeaps, Failure> {
    let sizes = convert_to_heaps(sizes)?;
    let game = HeapGame::new(rule.clone(), sizes.clone());
    Ok(PlayableHeaps { game: if is_misere { game.misere() } else { game }, sizes })
}

fn get_heaps(state: &AnyState) -> &Vec<u64> {
    state.expect_type()
}

pub fn format_heaps(heaps: &[u64], max_width: usize) -> String {
    format!("[{}]", abridge_items(heaps.iter(), max_width.saturating_sub(4)))
}

pub fn list_heap_names(count: usize) -> Vec<String> {
    let format_name = |number| if count == 1 { "heap".into() } else { format!("heap{number}") };
    (1..=count).map(format_name).collect()
}

pub fn has_few_stones(heaps: &[u64]) -> bool {
    heaps.iter().copied().fold(0, u64::saturating_add) <= 40
}

impl Playable for PlayableHeaps {
    #[inline]
    fn game(&self) -> AnyGame<'_> {
        AnyGame::from_ref(&self.game)
    }

    fn format_title(&self) -> String {
        let prefix = if self.game.is_misere() { "misère play on " } else { "" };
        match &self.game.initial_state()[..] {
            [heap] => format!("{prefix}a heap of {}", format_count(*heap)),
            heaps => format!("{prefix}{}", format_quantity(heaps.len(), "heap")),
        }
    }

    fn is_small(&self) -> bool {
        has_few_stones(&self.game.initial_state())
    }

    fn format_state(&self, state: &AnyState, max_width: usize) -> String {
        format_heaps(get_heaps(state), max_width)
    }

    fn format_move(&self, mv: &AnyMove) -> String {
        mv.expect_type::<HeapMove>().to_string()
    }

    #[inline]
    fn parse_move(&self, state: &AnyState, text: &str) -> Result<AnyMove, String> {
        let mv = text.parse::<HeapMove>().map_err(|error| error.to_string())?;
        self.check_move(state, AnyMove::new(mv))
    }

    fn list_coordinate_names(&self) -> Vec<String> {
        list_heap_names(self.sizes.len().max(1))
    }

    fn write_coordinates(&self, state: &AnyState, coordinates: &mut Vec<Coordinate>) -> bool {
        // A state omits its empty heaps.
        let empty_count = self.sizes.len().max(1).checked_sub(get_heaps(state).len());
        let heaps = std::iter::repeat_n(&0, empty_count.unwrap_or(0)).chain(get_heaps(state));
        coordinates.extend(heaps.copied().map(Coordinate::from));
        empty_count.is_some()
    }

    /// Every combination of sizes up to the given ones, in lexicographic order.
    fn list_table_states(&self) -> Option<TableStates<'_>> {
        let count =
            self.sizes.iter().map(|size| size.saturating_add(1)).fold(1, u64::saturating_mul);
        let (first, max_sizes) = (vec![0; self.sizes.len()], &self.sizes);
        let increment = move |sizes: &Vec<u64>| {
            let index = sizes.iter().zip(max_sizes).rposition(|(size, max)| size < max)?;
            let mut next = sizes.clone();
            next[index] += 1;
            next[index + 1..].fill(0);
            Some(next)
        };
        let states = Box::new(std::iter::successors(Some(first), increment).map(AnyState::new));
        Some(TableStates { start: AnyState::new(max_sizes.clone()), count, states })
    }

    fn format_job(&self) -> String {
        let has_period = !matches!(self.game.get_rule().family(), Family::UnboundedSubtraction);
        let prefix = if has_period { "no period was proved, and " } else { "" };
        let largest = self.game.initial_state().last().copied().unwrap_or(0);
        format!("{prefix}computing Grundy values up to {}", format_count(largest))
    }

    fn format_dp_table(&self, state: &AnyState, budget: &Budget) -> Result<Option<String>, Error> {
        format_heap_table(&self.game, get_heaps(state), budget)
    }

    fn compute_grundy_value(
        &self,
        state: &AnyState,
        budget: &Budget,
    ) -> Result<Option<u64>, Error> {
        if self.game.is_misere() {
            return Ok(None);
        }
        let heaps = get_heaps(state);
        let largest = heaps.last().copied().unwrap_or(0);
        Ok(GrundyValues::up_to(self.game.get_rule(), largest, budget)?.of(heaps))
    }

    fn estimate_line_bytes(&self, state: &AnyState) -> Bytes {
        let move_count =
            self.game.count_min_moves(get_heaps(state)).try_into().unwrap_or(usize::MAX);
        Bytes::of::<(Turn<AnyMove>, HeapMove)>(move_count)
    }
}
