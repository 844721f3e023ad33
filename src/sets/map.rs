//! Relations between integer tuples.

use std::rc::Rc;

use isl_rs::DimType;

use super::context::c_name;
use super::handle::{Handle, directly, operations, predicates, remembered};
use super::memo::{Answer, Call, Detail};
use super::relation::relation_basics;
use super::{Context, Result, Set, SetError, ffi};

/// A relation between integer tuples, such as `[n] -> { S[i] -> A[n - i] }`.
///
/// Like a [`Set`], it belongs to one SCoP and one thread.
#[derive(Clone)]
#[must_use]
pub struct Map(pub(super) Rc<Handle<isl_rs::Map>>);

relation_basics!(Map, n_basic_map, get_basic_map_list, from_basic_map, isl_map_to_str);

impl Map {
    operations! {
        /// The tuples that map to something.
        pub fn domain() -> Set = domain;
        /// The tuples that something maps to.
        pub fn range() -> Set = range;
        /// `{ y -> x }` for each `x -> y`.
        pub fn reverse() -> Self = reverse;
        /// `{ x -> z }` for each `x -> y` here and `y -> z` in `next`.
        pub fn apply_range(next: &Self) -> Self = apply_range;
        /// The pairs that start in `domain`.
        pub fn intersect_domain(domain: &Set) -> Self = intersect_domain unless intersect_domain;
        /// The pairs that end in `range`.
        pub fn intersect_range(range: &Set) -> Self = intersect_range unless intersect_range;
        /// A simpler map that agrees with this one on `known`.
        pub(crate) fn gist_domain(known: &Set) -> Self = gist_domain;

        /// `{ [x -> y] -> x }`
        pub(crate) fn domain_map() -> Self = domain_map;
        /// `{ [x -> y] -> y }`
        pub(crate) fn range_map() -> Self = range_map;
        /// `{ [x -> y] }`
        pub(crate) fn wrap() -> Set = wrap;
        /// `{ x -> [y, z] }` for each `x -> y` here and `x -> z` in `other`.
        pub(crate) fn flat_range_product(other: &Self) -> Self = flat_range_product;
        /// `{ y - x }`
        pub(crate) fn deltas() -> Set = deltas;
        /// `{ x -> z : self(x) < other(z) }`, lexicographically.
        pub(crate) fn lex_lt(other: &Self) -> Self = lex_lt_map;
        /// `{ x -> z : self(x) >= other(z) }`, lexicographically.
        pub(crate) fn lex_ge(other: &Self) -> Self = lex_ge_map;
    }

    predicates! {
        pub(crate) fn is_single_valued() = is_single_valued unless is_single_valued;
        pub(crate) fn is_injective() = is_injective;
        /// A quick test that may miss that it is injective.
        pub(crate) fn is_plainly_injective() = plain_is_injective;
        pub(crate) fn is_identity() = is_identity;
    }

    /// True only if it is single-valued. It is quick for one function on many pieces.
    pub(crate) fn is_one_function(&self) -> Result<bool> {
        if self.piece_count()? <= 1 {
            return self.is_single_valued();
        }
        let hull = self.context().made(self.raw()?.affine_hull())?;
        Self::new(self.context(), isl_rs::Map::from_basic_map(hull))?.is_single_valued()
    }

    pub(crate) fn input_dimensions(&self) -> Result<usize> {
        self.dim_count(DimType::In)
    }

    pub(crate) fn output_dimensions(&self) -> Result<usize> {
        self.dim_count(DimType::Out)
    }

    pub(crate) fn with_input_name(&self, name: &str) -> Result<Self> {
        remembered!(Map, self.context(), "with_input_name", [self], Detail::Names(vec![name.to_owned()]), {
            Self::new(self.context(), self.raw()?.set_tuple_name(DimType::In, c_name(name)?))
        })
    }

    /// The map with its inputs named as the elements of `set` are, which may be not at all.
    pub(crate) fn with_input_name_of(&self, set: &Set) -> Result<Self> {
        match set.name()? {
            Some(name) => self.with_input_name(&name),
            None => Self::new(self.context(), self.raw()?.reset_tuple_id(DimType::In)),
        }
    }

    pub(crate) fn with_output_name(&self, name: &str) -> Result<Self> {
        remembered!(Map, self.context(), "with_output_name", [self], Detail::Names(vec![name.to_owned()]), {
            Self::new(self.context(), self.raw()?.set_tuple_name(DimType::Out, c_name(name)?))
        })
    }

    pub(crate) fn with_input_dimension_names(&self, names: &[Option<String>]) -> Result<Self> {
        let mut named = self.clone();
        for (position, name) in (0..).zip(names) {
            if let Some(name) = name {
                named = named.with_dim_name(DimType::In, position, name)?;
            }
        }
        Ok(named)
    }

    pub(crate) fn without_output_name(&self) -> Result<Self> {
        remembered!(Map, self.context(), "without_output_name", [self], Detail::None, {
            Self::new(self.context(), self.raw()?.reset_tuple_id(DimType::Out))
        })
    }

    /// The value of output `position`, if the representation shows it to be one small constant.
    pub(crate) fn constant_output(&self, position: usize) -> Result<Option<i64>> {
        let value = self.0.raw.plain_get_val_if_fixed(DimType::Out, position as u32);
        super::numbers::small_integer(self.context(), &self.context().made(value)?)
    }

    pub(crate) fn constant_outputs(&self) -> Result<Vec<Option<i64>>> {
        (0..self.output_dimensions()?).map(|position| self.constant_output(position)).collect()
    }

    /// The map with one more output, which is always `value`.
    pub(crate) fn append_output(&self, value: i32) -> Result<Self> {
        remembered!(Map, self.context(), "append_output", [self], Detail::Number(value.into()), {
            let position = self.output_dimensions()? as u32;
            let longer = Self::new(self.context(), self.raw()?.add_dims(DimType::Out, 1))?;
            Self::new(self.context(), longer.raw()?.fix_si(DimType::Out, position, value))
        })
    }

    /// The map with a new output at `position`, which is always `value`.
    pub(crate) fn insert_output(&self, position: usize, value: i32) -> Result<Self> {
        let detail = Detail::Number((position as i128) << 64 | i128::from(value.cast_unsigned()));
        remembered!(Map, self.context(), "insert_output", [self], detail, {
            let longer = self.context().made(self.raw()?.insert_dims(DimType::Out, position as u32, 1))?;
            Self::new(self.context(), longer.fix_si(DimType::Out, position as u32, value))
        })
    }

    /// The map with only the outputs in `kept`.
    pub(crate) fn select_outputs(&self, kept: std::ops::Range<usize>) -> Result<Self> {
        self.keeping_outputs(&Vec::from_iter(kept))
    }

    /// The map with only the outputs at the ascending positions `kept`, and no name for them.
    pub(crate) fn keeping_outputs(&self, kept: &[usize]) -> Result<Self> {
        remembered!(Map, self.context(), "keeping_outputs", [self], Detail::Positions(kept.to_vec()), {
            let (mut map, mut end) = (self.clone(), self.output_dimensions()?);
            for first in kept.iter().rev().map(|position| position + 1).chain([0]) {
                let count = end.checked_sub(first).ok_or_else(|| SetError::failed("the map has no such output"))?;
                map = Self::new(self.context(), map.raw()?.project_out(DimType::Out, first as u32, count as u32))?;
                end = first.saturating_sub(1);
            }
            Ok(map)
        })
    }

    /// `{ x -> y }` for tuples like the outputs that agree before `level`, with `y` greater at it.
    /// One past the last output, they agree everywhere.
    pub(crate) fn outputs_diverging_at(&self, level: usize) -> Result<Self> {
        remembered!(Map, self.context(), "outputs_diverging_at", [self], Detail::Number(level as i128), {
            let context = self.context();
            let tuples = context.made(context.made(self.0.raw.get_space())?.range())?;
            let mut order = Self::new(context, isl_rs::Map::universe(context.made(tuples.map_from_set())?))?;
            for position in 0..level as i32 {
                order = Self::new(context, order.raw()?.equate(DimType::In, position, DimType::Out, position))?;
            }
            if level == self.output_dimensions()? {
                return Ok(order);
            }
            Self::new(context, order.raw()?.order_lt(DimType::In, level as i32, DimType::Out, level as i32))
        })
    }

    /// The pairs whose output `position` exceeds that input by at least `distance`.
    pub(crate) fn advancing(&self, position: usize, distance: i32) -> Result<Self> {
        let (context, detail) =
            (self.context(), Detail::Number((position as i128) << 64 | i128::from(distance as u32)));
        remembered!(Map, context, "advancing", [self], detail, {
            let steps =
                self.emptied()?.deltas()?.universe()?.raw()?.lower_bound_si(DimType::Set, position as u32, distance);
            self.intersect(&Self::new(context, context.made(steps)?.translation())?)
        })
    }

    /// The same map, without pieces that have no element.
    pub(crate) fn without_empty_pieces(&self) -> Result<Self> {
        remembered!(Map, self.context(), "without_empty_pieces", [self], Detail::None, {
            let mut kept = Vec::new();
            for piece in self.pieces()? {
                if !piece.is_empty()? {
                    kept.push(piece);
                }
            }
            if kept.len() == self.piece_count()? {
                return Ok(self.clone());
            }
            kept.iter().try_fold(self.emptied()?, |all, piece| all.union(piece))
        })
    }

    /// A superset of the pairs joined by one or more steps of the map.
    pub(crate) fn transitive_closure(&self) -> Result<Self> {
        Ok(self.closure()?.0)
    }

    /// Just the pairs joined by one or more steps of the map, if isl finds them.
    pub(crate) fn exact_closure(&self) -> Result<Option<Self>> {
        self.closure().map(|(closure, is_exact)| is_exact.then_some(closure))
    }

    fn closure(&self) -> Result<(Self, bool)> {
        let mut steps = self.raw()?;
        steps.do_not_free_on_drop();
        // Given no flag to set, isl reads an uninitialized one of its own.
        let mut is_exact = 0;
        // SAFETY: isl consumes the reference that `steps` gave up, and returns one of its own.
        let ptr = unsafe { ffi::isl_map_transitive_closure(steps.ptr, &raw mut is_exact) };
        let closure = isl_rs::Map { ptr, should_free_on_drop: true };
        self.context().take_error()?;
        Ok((Self::new(self.context(), Ok(closure))?, is_exact == 1))
    }
}
