//! Sets of integer tuples.

use std::rc::Rc;

use isl_rs::DimType;

use super::context::c_name;
use super::handle::{Handle, directly, operations, predicates, remembered};
use super::memo::{Answer, Call, Detail};
use super::relation::relation_basics;
use super::{Context, Map, Result, SetError, ffi};

/// A set of integer tuples that may depend on parameters, such as `[n] -> { S[i] : 0 <= i < n }`.
///
/// It belongs to the [`Scop`](crate::Scop) that it came from, and combines only with that SCoP's
/// sets and maps. It stays on its thread:
///
/// ```compile_fail
/// fn moves_between_threads<T: Send>() {}
/// moves_between_threads::<scoptrim::Set>();
/// ```
#[derive(Clone)]
#[must_use]
pub struct Set(pub(super) Rc<Handle<isl_rs::Set>>);

relation_basics!(Set, n_basic_set, get_basic_set_list, from_basic_set, isl_set_to_str);

impl Set {
    operations! {
        /// A simpler set that agrees with this one inside `known`.
        pub(crate) fn gist(known: &Self) -> Self = gist;
        pub(crate) fn gist_params(known: &Self) -> Self = gist_params;
        /// The parameter values for which there is an element.
        pub(crate) fn params() -> Self = params;
        /// `{ x -> x }` for each element.
        pub(crate) fn identity() -> Map = identity;
        /// A superset with the same rational bounds.
        pub(crate) fn without_existentials() -> Self = remove_divs;
        pub(crate) fn remove_redundancies() -> Self = remove_redundancies;
    }

    predicates! {
        /// A quick test that may miss that two sets are equal.
        pub(crate) fn is_plainly_equal(other: &Self) = plain_is_equal;
        /// Whether the dimensions and the existential variables all have bounds.
        fn is_bounded_as_written() = is_bounded;
    }

    /// The image of the set under `map`.
    pub fn apply(&self, map: &Map) -> Result<Self> {
        map.intersect_domain(self)?.range()
    }

    /// Whether there is no element at any of the parameter `values`.
    pub(crate) fn is_empty_at(&self, values: &Self) -> Result<bool> {
        let context = self.context();
        if let Some(answer) = directly!(context, [self, values] is_empty_at) {
            return Ok(answer);
        }
        // The first piece nearly always settles it.
        for piece in self.pieces()? {
            if !piece.intersect_params(values)?.is_empty()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the set is finite for each value of the parameters.
    pub(crate) fn is_bounded(&self) -> Result<bool> {
        Ok(self.is_bounded_as_written()? || self.without_existentials()?.is_bounded_as_written()?)
    }

    /// Like `subtract`, but simplifying after each piece of `other`, which keeps strides in check.
    pub(crate) fn subtract_by_pieces(&self, other: &Self) -> Result<Self> {
        remembered!(Set, self.context(), "subtract_by_pieces", [self, other], Detail::None, {
            other.pieces()?.iter().try_fold(self.clone(), |rest, piece| rest.subtract(piece)?.simplified())
        })
    }

    /// The pieces that have an element outside `known`.
    pub(crate) fn pieces_beyond(&self, known: &Self) -> Result<Self> {
        let add = |beyond: Self, piece: &Self| if piece.is_subset(known)? { Ok(beyond) } else { beyond.union(piece) };
        self.pruned()?.pieces()?.iter().try_fold(self.emptied()?, add)
    }

    /// Every tuple of the same space.
    pub(crate) fn universe(&self) -> Result<Self> {
        remembered!(Set, self.context(), "universe", [self], Detail::None, {
            let space = self.context().made(self.0.raw.get_space())?;
            Self::new(self.context(), isl_rs::Set::universe(space))
        })
    }

    /// `{ x -> y }` for each `x` in this set and `y` in `range`.
    pub(crate) fn to_each_of(&self, range: &Self) -> Result<Map> {
        remembered!(Map, self.context(), "to_each_of", [self, range], Detail::None, {
            let range = range.0.give(self.context())?;
            Map::new(self.context(), isl_rs::Map::from_domain_and_range(self.raw()?, range))
        })
    }

    pub(crate) fn dimensions(&self) -> Result<usize> {
        self.dim_count(DimType::Set)
    }

    pub(crate) fn dimension_names(&self) -> Result<Vec<Option<String>>> {
        self.dim_names(DimType::Set)
    }

    pub(crate) fn with_dimension_names(&self, names: &[Option<String>]) -> Result<Self> {
        let mut named = self.clone();
        for (position, name) in (0..).zip(names) {
            if let Some(name) = name {
                named = named.with_dim_name(DimType::Set, position, name)?;
            }
        }
        Ok(named)
    }

    pub(crate) fn name(&self) -> Result<Option<String>> {
        let (context, raw) = (self.context(), &self.0.raw);
        // isl-rs crashes when asked for a name that is not there.
        if context.checked(raw.is_params())? || !context.checked(raw.has_tuple_name())? {
            return Ok(None);
        }
        Ok(Some(context.checked(raw.get_tuple_name())?.to_owned()))
    }

    pub(crate) fn with_name(&self, name: &str) -> Result<Self> {
        remembered!(Set, self.context(), "with_name", [self], Detail::Names(vec![name.to_owned()]), {
            Self::new(self.context(), self.raw()?.set_tuple_name(c_name(name)?))
        })
    }

    /// A superset over only the parameters in `kept`: constraints on any other are dropped.
    pub(crate) fn keeping_parameters(&self, kept: &[String]) -> Result<Self> {
        remembered!(Set, self.context(), "keeping_parameters", [self], Detail::Names(kept.to_vec()), {
            let aligned = self.with_parameters(kept)?;
            let (first, count) = (kept.len() as u32, (aligned.dim_count(DimType::Param)? - kept.len()) as u32);
            let freed = Self::new(
                self.context(),
                aligned.raw()?.drop_constraints_involving_dims(DimType::Param, first, count),
            )?;
            Self::new(self.context(), freed.raw()?.remove_dims(DimType::Param, first, count))
        })
    }

    /// The tuples that differ from an element only in the named `parameters` and in `dimensions`.
    pub(crate) fn ignoring(&self, parameters: &[String], dimensions: &[usize]) -> Result<Self> {
        let mut freed = self.clone();
        for (position, name) in (0..).zip(self.parameters()?) {
            if parameters.contains(&name) {
                freed = Self::new(self.context(), freed.raw()?.eliminate(DimType::Param, position, 1))?;
            }
        }
        for &position in dimensions {
            freed = Self::new(self.context(), freed.raw()?.eliminate(DimType::Set, position as u32, 1))?;
        }
        Ok(freed)
    }

    /// A superset of at most one piece.
    pub(crate) fn convex_superset(&self) -> Result<Self> {
        if self.piece_count()? <= 1 {
            return Ok(self.clone());
        }
        let hull = self.context().made(self.raw()?.simple_hull())?;
        Self::new(self.context(), isl_rs::Set::from_basic_set(hull))
    }

    /// Whether every coordinate of every element lies in `-bound..=bound`.
    pub(crate) fn is_within(&self, bound: i32) -> Result<bool> {
        let mut cube = self.universe()?;
        for position in 0..self.dimensions()? as u32 {
            cube = Self::new(self.context(), cube.raw()?.lower_bound_si(DimType::Set, position, -bound))?;
            cube = Self::new(self.context(), cube.raw()?.upper_bound_si(DimType::Set, position, bound))?;
        }
        self.is_subset(&cube)
    }
}
