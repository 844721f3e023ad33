//! Recovers the dimensions of flat subscripts such as `i * n + j`.
//!
//! If every inner subscript stays within its row, two accesses touch one element exactly when all
//! their recovered subscripts agree. An access for which that is not sure may touch any element.

use std::collections::BTreeMap;

use super::{Integer, Lowering};
use crate::c::escape::Root;
use crate::sets::{Function, Result};

/// Rows that hold their columns only at other sizes than these are no rows.
const LARGE_SIZES: std::ops::RangeInclusive<i128> = 1024..=4096;

/// The lengths of the inner dimensions of one subscript, outermost first.
pub type Rows = Vec<Function>;

impl Lowering<'_> {
    pub(super) fn recover_dimensions(&mut self) -> Result<()> {
        let mut arrays: BTreeMap<(Root, String), Vec<(usize, usize)>> = BTreeMap::new();
        for (unit, index, touch) in self
            .out
            .units
            .iter()
            .enumerate()
            .flat_map(|(unit, own)| own.touches.iter().enumerate().map(move |(index, touch)| (unit, index, touch)))
        {
            arrays.entry((touch.place.root, touch.place.path.clone())).or_default().push((unit, index));
        }
        for ((root, path), touches) in arrays {
            let dimensions = self.out.units[touches[0].0].touches[touches[0].1].place.subscripts.len();
            for dimension in (0..dimensions).rev() {
                let subscripts = touches.iter().filter_map(|&(unit, index)| {
                    self.out.units[unit].touches[index].place.subscripts[dimension].as_ref()
                });
                let products: Vec<Vec<Function>> =
                    subscripts.flat_map(|subscript| subscript.products.clone()).collect();
                if products.is_empty() {
                    continue;
                }
                let rows = self.rows(&products)?;
                for &(unit, index) in &touches {
                    self.split(unit, index, dimension, &rows)?;
                }
                if dimension == 0 {
                    self.out.rows.insert((root, path.clone()), rows);
                }
            }
        }
        Ok(())
    }

    fn is_fixed_size(&self, factor: &Function) -> Result<bool> {
        Ok(factor.used_parameters()?.iter().all(|name| self.is_parameter(name)))
    }

    /// The row lengths that the products with one varying factor suggest.
    fn rows(&self, products: &[Vec<Function>]) -> Result<Rows> {
        let mut strides = Vec::new();
        for product in products {
            let mut fixed = Vec::new();
            for factor in product {
                fixed.extend(self.is_fixed_size(factor)?.then(|| factor.clone()));
            }
            strides.extend((fixed.len() + 1 == product.len()).then_some(fixed));
        }
        strides.sort_by_key(Vec::len);
        let mut rows: Rows = Vec::new();
        for stride in strides {
            for new in without(&stride, &rows)?.unwrap_or_default().into_iter().rev() {
                rows.insert(0, new);
            }
        }
        Ok(rows)
    }

    /// Replaces one subscript by its `rows.len() + 1` parts.
    fn split(&mut self, unit: usize, index: usize, dimension: usize, rows: &Rows) -> Result<()> {
        let touch = &self.out.units[unit].touches[index];
        let mut parts = touch.place.subscripts[dimension].as_ref().map(|flat| parts(flat, rows)).transpose()?.flatten();
        let mut outside = touch.runs.emptied()?;
        for (part, row) in parts.iter().flat_map(|parts| parts[1..].iter().zip(rows)) {
            outside = outside.union(&part.sum.lt(&row.like(0)?)?)?.union(&row.le(&part.sum)?)?;
        }
        if !self.rule_out(&outside.intersect(&touch.runs)?, &LARGE_SIZES)? {
            parts = None;
        }
        let touch = &mut self.out.units[unit].touches[index];
        if parts.is_none() {
            touch.value = None;
        }
        let parts = parts.map_or(vec![None; rows.len() + 1], |parts| parts.into_iter().map(Some).collect());
        touch.place.subscripts.splice(dimension..=dimension, parts);
        Ok(())
    }
}

fn parts(flat: &Integer, rows: &Rows) -> Result<Option<Vec<Integer>>> {
    let mut parts = vec![flat.sum.like(0)?; rows.len()];
    parts.push(flat.sum.clone());
    for product in &flat.products {
        let Some(level) = (rows.len() + 1).checked_sub(product.len()) else { return Ok(None) };
        match without(product, &rows[level..])?.as_deref() {
            Some([factor]) => parts[level] = parts[level].add(factor)?,
            _ => return Ok(None),
        }
    }
    Ok(Some(parts.into_iter().map(|part| Integer::new(part, flat.ty)).collect()))
}

/// `factors` less one occurrence of each of `taken`, if all occur.
fn without(factors: &[Function], taken: &[Function]) -> Result<Option<Vec<Function>>> {
    let mut left = factors.to_vec();
    for wanted in taken {
        let matches = left.iter().map(|factor| factor.is_equal(wanted)).collect::<Result<Vec<bool>>>()?;
        let Some(position) = matches.iter().rposition(|&is_match| is_match) else { return Ok(None) };
        drop(left.remove(position));
    }
    Ok(Some(left))
}
