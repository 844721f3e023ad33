//! Instructions, under three kinds of compiler, and the price of text.

use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

/// Counting, comparing and jumping, in each trip of a loop.
const TRIP: f64 = 2.0;
/// Starting a loop, and a trip of the loop around it.
const ENTRY: f64 = 4.0;
/// Choosing between the vector loop and the scalar one, where the trips are not known.
const VECTOR_ENTRY: f64 = 10.0;
/// A call of `memset` or `memcpy`, without its stores.
const BLOCK_ENTRY: f64 = 12.0;
const VECTOR_BYTES: f64 = 16.0;
/// What `memset` stores in the time of one instruction.
const BLOCK_BYTES: f64 = 16.0;
/// The bytes whose way to memory counts as one instruction.
const TRAFFIC_BYTES: f64 = 32.0;

/// Text may grow by a tenth for 3% of the work.
const GROWTH: f64 = 0.1;
const GAIN_FOR_GROWTH: f64 = 0.03;
/// Past that tenth, a shorter function is priced as if it had this many tokens.
const SHORT_FUNCTION: f64 = 800.0;

/// An estimate for each kind of compiler.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    /// It never vectorizes.
    scalar: f64,
    /// It vectorizes where no trip is left over, as `gcc -O2` does.
    cautious: f64,
    eager: f64,
}

/// What the trips of an innermost loop do for one write.
#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub operations: f64,
    /// What it stores to memory.
    pub bytes: f64,
    pub element_bytes: f64,
    /// Its part of the loop's own cost, which all statements of the loop share.
    pub share: f64,
    pub kind: TripKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TripKind {
    Serial,
    /// The loop can vectorize. The flag says whether the compiler knows its trips.
    Parallel(bool),
    /// It is, or compilers make it, a call of `memset` or `memcpy`.
    Block,
}

impl Work {
    pub fn uniform(operations: f64) -> Self {
        Self { scalar: operations, cautious: operations, eager: operations }
    }

    /// That of `instances` trips in `runs` runs of consecutive ones.
    pub(super) fn of_trips(trip: Trip, instances: f64, runs: f64) -> Self {
        let each = trip.operations + TRIP * trip.share;
        let traffic = Self::uniform(instances * trip.bytes / TRAFFIC_BYTES);
        // A stride or a column is one loop over all the runs.
        if runs >= instances {
            return traffic + Self::uniform(instances * each);
        }
        let (length, lanes) = (instances / runs, (VECTOR_BYTES / trip.element_bytes).floor().max(1.0));
        let (entry, scalar) = (ENTRY * trip.share, length * each);
        let (cautious, eager) = match trip.kind {
            TripKind::Serial => (scalar, scalar),
            TripKind::Parallel(true) => {
                let vector = ((length / lanes).floor() + length % lanes) * each;
                (if length % lanes == 0.0 { vector } else { scalar }, vector)
            }
            TripKind::Parallel(false) => {
                let vector = (length / lanes + (lanes - 1.0) / 2.0) * each;
                (scalar, VECTOR_ENTRY * trip.share + vector.min(scalar))
            }
            TripKind::Block => {
                let call = scalar.min(BLOCK_ENTRY + length * trip.element_bytes / BLOCK_BYTES);
                (call, call)
            }
        };
        traffic + (Self { scalar, cautious, eager } + Self::uniform(entry)) * runs
    }

    /// The same code, if no compiler vectorizes it.
    pub fn unvectorized(self) -> Self {
        Self::uniform(self.scalar)
    }

    pub fn mean(self) -> f64 {
        (self.scalar + self.cautious + self.eager) / 3.0
    }

    pub fn least(self) -> f64 {
        self.scalar.min(self.cautious).min(self.eager)
    }

    fn combined(self, other: Self, combine: fn(f64, f64) -> f64) -> Self {
        Self {
            scalar: combine(self.scalar, other.scalar),
            cautious: combine(self.cautious, other.cautious),
            eager: combine(self.eager, other.eager),
        }
    }

    /// The mean of its ratios to `whole`.
    pub fn share_of(self, whole: Self) -> f64 {
        self.combined(whole, |part, whole| part / whole.max(1.0)).mean()
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combined(other, f64::add)
    }
}

impl Sub for Work {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combined(other, f64::sub)
    }
}

impl Mul<f64> for Work {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self.combined(Self::uniform(factor), f64::mul)
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Self::add)
    }
}

/// The whole function, against which a change is weighed.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub work: Work,
    /// Its tokens.
    pub text: f64,
}

impl Scale {
    /// The share of the work that is `saved`, less the share that `added` tokens must earn.
    pub fn profit(self, saved: Work, added: f64) -> f64 {
        let tenths = |text: f64| added.max(0.0) / text.max(1.0) / GROWTH;
        let price = GAIN_FOR_GROWTH * tenths(self.text).min(1.0).max(tenths(self.text.max(SHORT_FUNCTION)));
        saved.share_of(self.work) - price
    }
}
