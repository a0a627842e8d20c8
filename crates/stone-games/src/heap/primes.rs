//! The subtraction game of the primes.

use std::sync::LazyLock;

use super::{Family, HeapRule};

/// The primes below this are sieved once. Larger numbers are tested one at a time.
const SIEVE_LENGTH: u64 = 1 << 20;

static SIEVED_PRIMES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut is_composite = vec![false; SIEVE_LENGTH as usize];
    let mut primes = Vec::new();
    for number in 2..is_composite.len() {
        if !is_composite[number] {
            primes.push(number as u32);
            let multiples = is_composite.iter_mut().skip(number.saturating_mul(number));
            multiples.step_by(number).for_each(|flag| *flag = true);
        }
    }
    primes
});

/// Take a prime number of stones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Primes;

impl HeapRule for Primes {
    #[inline]
    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
        let sieved_count = SIEVED_PRIMES.partition_point(|&prime| u64::from(prime) <= heap);
        let sieved = SIEVED_PRIMES[..sieved_count].iter().map(|&prime| u64::from(prime));
        let tested = (SIEVE_LENGTH..=heap).filter(|&number| is_prime(number));
        sieved.chain(tested).rev().map(move |take| [0, heap - take])
    }

    fn family(&self) -> Family<'_> {
        Family::UnboundedSubtraction
    }

    fn can_take_whole(&self, heap: u64) -> bool {
        is_prime(heap)
    }
}

/// The Miller–Rabin test, which these bases make exact for every `u64`.
fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|&base| number.is_multiple_of(base)) {
        return BASES.contains(&number);
    }
    let multiply =
        |left: u64, right: u64| (u128::from(left) * u128::from(right) % u128::from(number)) as u64;
    let shift = (number - 1).trailing_zeros();
    BASES.iter().all(|&base| {
        // `base` to the odd part of `number - 1`, from the highest bit down.
        let power = (shift..=number.ilog2()).rev().fold(1, |power, bit| {
            multiply(multiply(power, power), if (number - 1) >> bit & 1 == 1 { base } else { 1 })
        });
        let squares = std::iter::successors(Some(power), |&power| Some(multiply(power, power)));
        power == 1 || squares.take(shift as usize).any(|square| square == number - 1)
    })
}
