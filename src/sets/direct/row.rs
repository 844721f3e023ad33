//! Affine expressions in machine integers. Each bound here is small enough that no step overflows.

use num_integer::Integer;

pub const COLUMNS: usize = 16;
pub const LARGEST_FACTOR: i64 = 1 << 14;
pub const LARGEST_VALUE: i64 = 1 << 44;

/// The numbers or the work grew too large, or the method does not apply. isl has to answer.
pub struct Undecided;
pub type Decided<T> = Result<T, Undecided>;

/// No coordinate is beyond `LARGEST_VALUE`.
pub type Point = [i64; COLUMNS];

/// `factors · x + constant`, with no number beyond its bound.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Row {
    pub factors: [i32; COLUMNS],
    pub constant: i64,
}

pub fn coordinate(value: i64) -> Decided<i64> {
    if value.abs() <= LARGEST_VALUE { Ok(value) } else { Err(Undecided) }
}

impl Row {
    pub fn at(&self, point: &Point) -> i64 {
        let terms = self.factors.iter().zip(point).map(|(&factor, value)| i64::from(factor) * value);
        terms.sum::<i64>() + self.constant
    }

    /// `own * self + times * other`, for multipliers within `LARGEST_FACTOR`.
    pub fn combined(&self, own: i32, times: i32, other: &Self) -> Decided<Self> {
        let factors = std::array::from_fn(|column| own * self.factors[column] + times * other.factors[column]);
        let constant = coordinate(i64::from(own) * self.constant + i64::from(times) * other.constant)?;
        let largest = factors.iter().fold(0, |largest: i32, factor: &i32| largest.max(factor.abs()));
        if i64::from(largest) <= LARGEST_FACTOR { Ok(Self { factors, constant }) } else { Err(Undecided) }
    }

    pub fn negated(&self) -> Self {
        Self { factors: self.factors.map(|factor| -factor), constant: -self.constant }
    }

    /// The row that is at least 0 just where this one is not.
    pub fn complement(&self) -> Decided<Self> {
        Ok(Self { constant: coordinate(-self.constant - 1)?, ..self.negated() })
    }

    /// The greatest common divisor of the factors, which is 0 if all are.
    pub fn divisor(&self) -> i32 {
        if self.factors.iter().fold(false, |has_unit, factor| has_unit | (factor.abs() == 1)) {
            return 1;
        }
        self.factors.iter().filter(|&&factor| factor != 0).fold(0, |divisor, factor| factor.gcd(&divisor))
    }

    /// The constant is rounded down, which keeps the integer points at which the row is at least 0.
    pub fn divided(&self, divisor: i32) -> Self {
        if divisor == 1 {
            return *self;
        }
        Self {
            factors: self.factors.map(|factor| factor / divisor),
            constant: self.constant.div_euclid(divisor.into()),
        }
    }

    /// The row with `definition` in the place of the variable `column`.
    pub fn substituted(mut self, column: usize, definition: &Self) -> Decided<Self> {
        match std::mem::take(&mut self.factors[column]) {
            0 => Ok(self),
            times => self.combined(1, times, definition),
        }
    }

    /// The row with its variables from `first` on moved to `columns`.
    pub fn moved(&self, first: usize, columns: &[usize]) -> Self {
        let mut moved = *self;
        moved.factors[first..].fill(0);
        for (&column, factor) in columns.iter().zip(&self.factors[first..]) {
            moved.factors[column] = *factor;
        }
        moved
    }
}
