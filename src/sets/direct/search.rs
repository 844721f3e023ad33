//! Finds an integer point of a conjunction, or shows that it has none.
//!
//! Equalities are solved by changes of variables that map the integer points one to one. Then
//! Fourier-Motzkin elimination adds up inequalities, and rounds each sum's constant. Every sum holds
//! at every integer point, so a false one proves that there is none. A point is built backwards
//! through the eliminated bounds, and counts only if it satisfies the given rows.

use super::row::{COLUMNS, Decided, Point, Row, Undecided, coordinate};

/// Elimination can square the number of rows at each step.
const MAX_ROWS: usize = 96;
/// How far from its bound a coordinate is put. Further inside, rounding fails less often.
const MARGIN: i64 = 24;

/// The points at which all `equalities` are 0 and all `inequalities` are at least 0.
#[derive(Clone, Default)]
pub struct Conjunction {
    pub equalities: Vec<Row>,
    pub inequalities: Vec<Row>,
}

impl Conjunction {
    pub fn holds_at(&self, point: &Point) -> bool {
        self.equalities.iter().all(|row| row.at(point) == 0) && self.inequalities.iter().all(|row| row.at(point) >= 0)
    }

    /// Adds the rows that it visits to `work`.
    pub fn point(&self, work: &mut u64) -> Decided<Option<Point>> {
        let Some(definitions) = solve(&self.equalities)? else { return Ok(None) };
        *work += ((self.equalities.len() + self.inequalities.len()) * (1 + definitions.len())) as u64;
        let mut rows = Vec::with_capacity(2 * self.inequalities.len());
        for row in &self.inequalities {
            if !admit(&mut rows, substitute(*row, &definitions)?) {
                return Ok(None);
            }
        }
        let Some(mut point) = point_within(rows, work)? else { return Ok(None) };
        for (column, definition) in definitions.iter().rev() {
            point[*column] = coordinate(definition.at(&point))?;
        }
        if self.holds_at(&point) { Ok(Some(point)) } else { Err(Undecided) }
    }
}

/// A variable, and what takes its place from then on.
type Definition = (usize, Row);

fn substitute(row: Row, definitions: &[Definition]) -> Decided<Row> {
    definitions.iter().try_fold(row, |row, (column, definition)| row.substituted(*column, definition))
}

/// Changes of variables after which `equalities` always hold, or `None` if no integers solve them.
fn solve(equalities: &[Row]) -> Decided<Option<Vec<Definition>>> {
    let mut definitions = Vec::with_capacity(equalities.len());
    for equality in equalities {
        let mut row = substitute(*equality, &definitions)?;
        match row.divisor() {
            0 if row.constant == 0 => continue,
            divisor if divisor == 0 || row.constant % i64::from(divisor) != 0 => return Ok(None),
            divisor => row = row.divided(divisor),
        }
        // Euclid's algorithm on the factors, until one is a unit.
        loop {
            let used = (0..COLUMNS).rev().filter(|&column| row.factors[column] != 0);
            let column = used.min_by_key(|&column| row.factors[column].abs()).ok_or(Undecided)?;
            let pivot = row.factors[column];
            if pivot.abs() == 1 {
                row.factors[column] = 0;
                definitions.push((column, if pivot == 1 { row.negated() } else { row }));
                break;
            }
            let mut shear = Row { factors: row.factors.map(|factor| -(factor / pivot)), constant: 0 };
            shear.factors[column] = 1;
            row = row.substituted(column, &shear)?;
            definitions.push((column, shear));
        }
    }
    Ok(Some(definitions))
}

/// Adds an inequality, unless a parallel one says more. Returns false if it can never hold.
fn admit(rows: &mut Vec<Row>, row: Row) -> bool {
    let row = match row.divisor() {
        0 => return row.constant >= 0,
        divisor => row.divided(divisor),
    };
    match rows.iter_mut().find(|known| known.factors == row.factors) {
        Some(known) => known.constant = known.constant.min(row.constant),
        None => rows.push(row),
    }
    true
}

fn point_within(mut rows: Vec<Row>, work: &mut u64) -> Decided<Option<Point>> {
    let (mut bounds, mut eliminated) = (Vec::with_capacity(rows.capacity()), Vec::with_capacity(COLUMNS));
    while let Some(column) = cheapest_column(&rows) {
        *work += rows.len() as u64;
        let first = bounds.len();
        bounds.extend(rows.extract_if(.., |row| row.factors[column] != 0));
        for lower in bounds[first..].iter().filter(|row| row.factors[column] > 0) {
            for upper in bounds[first..].iter().filter(|row| row.factors[column] < 0) {
                *work += 1;
                if !admit(&mut rows, lower.combined(-upper.factors[column], lower.factors[column], upper)?) {
                    return Ok(None);
                }
            }
            if rows.len() > MAX_ROWS {
                return Err(Undecided);
            }
        }
        eliminated.push((column, first..bounds.len()));
    }
    let mut point = [0; COLUMNS];
    for (column, own) in eliminated.into_iter().rev() {
        point[column] = value_between(&bounds[own], column, &point)?;
    }
    Ok(Some(point))
}

/// The variable that adds the fewest rows, among those whose elimination loses no integer gaps.
fn cheapest_column(rows: &[Row]) -> Option<usize> {
    let [mut lower, mut upper, mut steep_lower, mut steep_upper] = [[0; COLUMNS]; 4];
    for row in rows {
        for (column, &factor) in row.factors.iter().enumerate() {
            lower[column] += i32::from(factor > 0);
            upper[column] += i32::from(factor < 0);
            steep_lower[column] |= i32::from(factor > 1);
            steep_upper[column] |= i32::from(factor < -1);
        }
    }
    (0..COLUMNS).filter(|&column| lower[column] + upper[column] > 0).min_by_key(|&column| {
        (steep_lower[column] & steep_upper[column], lower[column] * upper[column] - lower[column] - upper[column])
    })
}

/// A value for `column`, which is still 0 in `point`, that satisfies its `bounds`.
fn value_between(bounds: &[Row], column: usize, point: &Point) -> Decided<i64> {
    let (mut least, mut most) = (None, None::<i64>);
    for bound in bounds {
        let factor = bound.factors[column];
        let room = if factor.abs() == 1 { bound.at(point) } else { bound.at(point).div_euclid(factor.abs().into()) };
        if factor > 0 {
            least = least.max(Some(-room));
        } else {
            most = Some(most.map_or(room, |most| most.min(room)));
        }
    }
    coordinate(match (least, most) {
        (Some(least), Some(most)) if least > most => return Err(Undecided),
        (Some(least), Some(most)) if most - least < 2 * MARGIN => (least + most) >> 1,
        // Near 0, so that the point also lies within the ranges of machine integers.
        _ => least.map_or(0, |least| (least + MARGIN).max(0)).min(most.map_or(i64::MAX, |most| most - MARGIN)),
    })
}
