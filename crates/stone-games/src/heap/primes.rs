//! The subtraction game of the primes.

use std::sync::LazyLock;

use primal_check::miller_rabin as is_prime;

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
