//! Conditions on parameters, and the ways between parameters and dimensions.
//!
//! A condition is a set without dimensions. Loop iterators are its parameters, until
//! [`Set::parameters_to_tuple`] makes them the dimensions of a statement.

use isl_rs::DimType;

use super::handle::{Handle, remembered};
use super::memo::{Call, Detail};
use super::{Context, Function, Map, Result, Set};

impl Set {
    /// The condition that always holds.
    pub(crate) fn always(context: &Context) -> Result<Self> {
        remembered!(Set, context, "always", [], Detail::None, {
            Self::new(context, isl_rs::Set::universe(context.made(isl_rs::Space::set_alloc(context.raw(), 0, 0))?))
        })
    }

    /// Reads what `text` has given for a set, in this or another context.
    pub(crate) fn from_notation(context: &Context, text: &str) -> Result<Self> {
        Self::from_text(context, "notation", text, || {
            super::Notation::parse(text).map_err(|error| super::SetError::Failed(error.message))?.to_set(context)
        })
    }

    pub(crate) fn negated(&self) -> Result<Self> {
        self.universe()?.subtract(self)
    }

    /// The set with the parameters `names` as its leading dimensions.
    pub(crate) fn parameters_to_tuple(&self, names: &[String]) -> Result<Self> {
        remembered!(Set, self.context(), "parameters_to_tuple", [self], Detail::Names(names.to_vec()), {
            let moved =
                self.with_parameters(names)?.raw()?.move_dims(DimType::Set, 0, DimType::Param, 0, names.len() as u32);
            Self::new(self.context(), moved)
        })
    }

    /// The condition on `names` that the set puts on its dimensions.
    pub(crate) fn tuple_to_parameters(&self, names: &[String]) -> Result<Self> {
        remembered!(Set, self.context(), "tuple_to_parameters", [self], Detail::Names(names.to_vec()), {
            let named = self.with_dimension_names(&Vec::from_iter(names.iter().cloned().map(Some)))?;
            let moved = Self::new(
                self.context(),
                named.raw()?.move_dims(DimType::Param, 0, DimType::Set, 0, names.len() as u32),
            )?;
            Self::new(self.context(), moved.raw()?.reset_tuple_id())
        })
    }

    /// Where some value of the parameters `names` gives an element.
    pub(crate) fn exists_parameters(&self, names: &[String]) -> Result<Self> {
        remembered!(Set, self.context(), "exists_parameters", [self], Detail::Names(names.to_vec()), {
            Self::new(
                self.context(),
                self.with_parameters(names)?.raw()?.project_out(DimType::Param, 0, names.len() as u32),
            )
        })
    }

    /// A superset with only the constraints that mention the parameter `name`.
    pub(crate) fn constraints_on(&self, name: &str) -> Result<Self> {
        remembered!(Set, self.context(), "constraints_on", [self], Detail::Names(vec![name.to_owned()]), {
            let explicit = Self::new(self.context(), self.with_parameters(&[name.to_owned()])?.raw()?.compute_divs())?;
            Self::new(self.context(), explicit.raw()?.drop_constraints_not_involving_dims(DimType::Param, 0, 1))
        })
    }

    /// Whether a constraint has the parameter `name` in a division.
    pub(crate) fn divides_parameter(&self, name: &str) -> Result<bool> {
        let explicit = Self::new(self.context(), self.with_parameters(&[name.to_owned()])?.raw()?.compute_divs())?;
        let without = Self::new(self.context(), explicit.raw()?.remove_divs_involving_dims(DimType::Param, 0, 1))?;
        Ok(!without.is_subset(&explicit)?)
    }

    /// The least or greatest value of dimension `position`, where the set has elements. Fails if
    /// there is no such bound.
    pub(crate) fn extreme(&self, position: usize, is_greatest: bool) -> Result<Function> {
        remembered!(
            Function,
            self.context(),
            "extreme",
            [self],
            Detail::Number(2 * position as i128 + i128::from(is_greatest)),
            {
                let context = self.context();
                let line = Self::always(context)?.to_each_of(self)?.select_outputs(position..position + 1)?;
                let raw = line.raw()?;
                let values =
                    context.made(if is_greatest { raw.lexmax_pw_multi_aff() } else { raw.lexmin_pw_multi_aff() })?;
                line.check_optimum(|| Map::new(context, context.made(values.copy())?.as_map()), is_greatest)?;
                Function::new(context, values.get_at(0))?.coalesce()
            }
        )
    }
}

impl Map {
    /// The map with the parameters `names` as the inputs of a tuple called `tuple`, and without unused ones.
    pub(crate) fn parameters_to_inputs(&self, names: &[String], tuple: &str) -> Result<Self> {
        let moved = remembered!(Map, self.context(), "parameters_to_inputs", [self], Detail::Names(names.to_vec()), {
            let moved =
                self.with_parameters(names)?.raw()?.move_dims(DimType::In, 0, DimType::Param, 0, names.len() as u32);
            Self::new(self.context(), moved)
        })?;
        moved.drop_unused_params()?.with_input_name(tuple)
    }

    /// The map with one more output: `value`, or any integer.
    pub(crate) fn append_function(&self, value: Option<&Function>) -> Result<Self> {
        match value {
            Some(value) => self.flat_range_product(&value.to_map()?),
            None => remembered!(Map, self.context(), "append_any", [self], Detail::None, {
                Self::new(self.context(), self.raw()?.add_dims(DimType::Out, 1))
            }),
        }
    }
}
