//! One convex piece of a set or map, and how pieces combine.

use std::ops::Range;

use super::MAX_VISITS;
use super::row::{COLUMNS, Decided, Point, Row, Undecided, coordinate};
use super::search::Conjunction;

/// `floor(numerator / denominator)`, over the columns before its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Division {
    pub numerator: Row,
    pub denominator: i32,
}

/// The points of the first `shared` columns for which some values of the locals satisfy `constraints`.
#[derive(Clone)]
pub struct Piece {
    /// Its place among isl's pieces.
    pub position: usize,
    pub shared: usize,
    pub constraints: Conjunction,
    /// One for each further column: the value that it can be given, if that is known.
    pub locals: Vec<Option<Division>>,
    /// Whether a very loose bound was tightened, so that this is only a part of isl's piece.
    pub is_narrowed: bool,
}

impl Piece {
    pub fn point(&self, work: &mut u64) -> Decided<Option<Point>> {
        match self.constraints.point(work)? {
            None if self.is_narrowed => Err(Undecided),
            found => Ok(found),
        }
    }

    /// Whether the first columns of `point` lie in the piece.
    pub fn contains(&self, mut point: Point) -> Decided<bool> {
        for (column, local) in (self.shared..).zip(&self.locals) {
            let Division { numerator, denominator } = local.ok_or(Undecided)?;
            point[column] = coordinate(numerator.at(&point).div_euclid(denominator.into()))?;
        }
        match self.constraints.holds_at(&point) {
            false if self.is_narrowed => Err(Undecided),
            holds => Ok(holds),
        }
    }

    /// The piece with new, unconstrained shared columns at `columns`.
    pub fn with_free_columns(mut self, columns: Range<usize>) -> Decided<Self> {
        self.shared += columns.len();
        if self.shared + self.locals.len() > COLUMNS {
            return Err(Undecided);
        }
        let Conjunction { equalities, inequalities } = &mut self.constraints;
        let numerators = self.locals.iter_mut().flatten().map(|division| &mut division.numerator);
        for row in equalities.iter_mut().chain(inequalities).chain(numerators) {
            row.factors[columns.start..].rotate_right(columns.len());
        }
        Ok(self)
    }

    /// What is in both. The shared columns of `other` are the first of this piece's.
    fn intersection(&self, other: &Self) -> Decided<Self> {
        let mut both = self.clone();
        let columns = other.locals.iter().map(|_| both.add_local(None)).collect::<Decided<Vec<usize>>>()?;
        let moved = |row: &Row| row.moved(other.shared, &columns);
        both.constraints.equalities.extend(other.constraints.equalities.iter().map(moved));
        both.constraints.inequalities.extend(other.constraints.inequalities.iter().map(moved));
        both.is_narrowed |= other.is_narrowed;
        Ok(both)
    }

    /// Whether the piece, of which `point` is a point, has none in common with `others`.
    pub fn avoids(&self, others: &[Self], point: Point, work: &mut u64) -> Decided<bool> {
        if others.iter().any(|other| other.contains(point).is_ok_and(|is_in| is_in)) {
            return Ok(false);
        }
        for other in others {
            if *work > MAX_VISITS {
                return Err(Undecided);
            }
            if self.intersection(other)?.point(work)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// True only if one of `others` holds the whole piece, of which `point` is a point.
    pub fn lies_in_one_of(&self, others: &[Self], point: Point, work: &mut u64) -> bool {
        let mut holders = others.iter().filter(|other| other.contains(point).is_ok_and(|is_in| is_in));
        holders.any(|other| self.clone().lies_within(std::slice::from_ref(other), work).is_ok_and(|is_in| is_in))
    }

    /// Whether each point lies in one of `cover`.
    pub fn lies_within(mut self, cover: &[Self], work: &mut u64) -> Decided<bool> {
        if *work > MAX_VISITS {
            return Err(Undecided);
        }
        let Some(point) = self.point(work)? else { return Ok(true) };
        *work += cover.len() as u64;
        let holder =
            cover.iter().find_map(|piece| piece.contains(point).map(|is_in| is_in.then_some(piece)).transpose());
        let Some(holder) = holder.transpose()? else { return Ok(false) };
        // The rest lies beyond one of the holder's faces. No part of it can meet that piece again.
        for face in self.faces_of(holder)? {
            let known = &self.constraints.inequalities;
            if known.iter().any(|row| row.factors == face.factors && row.constant <= face.constant) {
                continue;
            }
            let mut beyond = self.clone();
            beyond.constraints.inequalities.push(face.complement()?);
            if !beyond.lies_within(cover, work)? {
                return Ok(false);
            }
            self.constraints.inequalities.push(face);
        }
        if self.is_narrowed { Err(Undecided) } else { Ok(true) }
    }

    /// The constraints of `other` as inequalities over this piece's columns, which gain its divisions.
    fn faces_of(&mut self, other: &Self) -> Decided<Vec<Row>> {
        let mut columns = Vec::new();
        for local in &other.locals {
            let division = local.ok_or(Undecided)?;
            let numerator = division.numerator.moved(other.shared, &columns);
            columns.push(self.column_of(Division { numerator, ..division })?);
        }
        let Conjunction { equalities, inequalities } = &other.constraints;
        let faces = equalities.iter().flat_map(|row| [*row, row.negated()]).chain(inequalities.iter().copied());
        // Two divisions in one column would need their factors added up.
        let is_distinct = (0..columns.len()).all(|index| !columns[..index].contains(&columns[index]));
        if is_distinct { Ok(faces.map(|row| row.moved(other.shared, &columns)).collect()) } else { Err(Undecided) }
    }

    /// A column that is bound to equal `division`.
    fn column_of(&mut self, division: Division) -> Decided<usize> {
        let column = match self.locals.iter().position(|local| *local == Some(division)) {
            Some(known) => self.shared + known,
            None => self.add_local(Some(division))?,
        };
        let mut remainder = division.numerator;
        remainder.factors[column] = -division.denominator;
        let room = coordinate(i64::from(division.denominator) - 1 - remainder.constant)?;
        self.constraints.inequalities.extend([remainder, Row { constant: room, ..remainder.negated() }]);
        Ok(column)
    }

    fn add_local(&mut self, value: Option<Division>) -> Decided<usize> {
        let column = self.shared + self.locals.len();
        self.locals.push(value);
        if column < COLUMNS { Ok(column) } else { Err(Undecided) }
    }
}
