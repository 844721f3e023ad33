//! Builds isl relations from constraint matrices, which avoids isl's own reader.

use std::collections::BTreeMap;

use isl_rs::{BasicMap, BasicSet, DimType, Mat, Space};
use num_traits::ToPrimitive;

use super::context::c_name;
use super::notation::{Conjunction, Row, TYPE_BOUND_BITS, Tuple, Variable};
use super::numbers::big_value;
use super::{Context, Map, Notation, Result, Set, SetError, Shape};

impl Notation {
    /// The set, or parameter set, that was written.
    pub fn to_set(&self, context: &Context) -> Result<Set> {
        match &self.shape {
            Shape::Parameters => self.build(context, None, None)?.range()?.params(),
            Shape::Set(tuple) => self.build(context, None, Some(tuple))?.range(),
            Shape::Map(..) | Shape::Unknown => Err(SetError::failed("expected a set")),
        }
    }

    /// The map that was written.
    pub fn to_map(&self, context: &Context) -> Result<Map> {
        match &self.shape {
            Shape::Map(input, output) => self.build(context, Some(input), Some(output)),
            _ => Err(SetError::failed("expected a map")),
        }
    }

    fn build(&self, context: &Context, input: Option<&Tuple>, output: Option<&Tuple>) -> Result<Map> {
        let mut space = context.made(parameter_space(context, &self.parameters)?.set_from_params())?;
        space = context.made(space.from_range())?;
        let mut columns = 1 + self.parameters.len();
        for (kind, tuple) in [(DimType::In, input), (DimType::Out, output)] {
            let Some(tuple) = tuple else { continue };
            columns += tuple.dimensions.len();
            space = context.made(space.add_dims(kind, tuple.dimensions.len() as u32))?;
            for (position, name) in (0..).zip(&tuple.dimensions) {
                if let Some(name) = name {
                    space = context.made(space.set_dim_name(kind, position, c_name(name)?))?;
                }
            }
            if let Some(name) = &tuple.name {
                space = context.made(space.set_tuple_name(kind, c_name(name)?))?;
            }
        }
        let mut map = Map::new(context, isl_rs::Map::empty(context.made(space.copy())?))?;
        for conjunction in &self.pieces {
            let layout = Layout::of(conjunction, self.parameters.len(), columns);
            let piece = context.made(BasicMap::from_constraint_matrices(
                context.made(space.copy())?,
                layout.matrix(context, conjunction.iter().filter(|row| row.is_equality))?,
                layout.matrix(context, conjunction.iter().filter(|row| !row.is_equality))?,
                DimType::Cst,
                DimType::Param,
                DimType::In,
                DimType::Out,
                DimType::Div,
            ))?;
            let piece = context.made(isl_rs::Map::from_basic_map(piece))?;
            map = Map::new(context, map.raw()?.union(piece))?;
        }
        Ok(map)
    }
}

impl Set {
    /// A superset without the bounds that only state the range of a machine integer.
    pub(crate) fn without_type_bounds(&self) -> Result<Self> {
        use DimType::{Cst, Div, Param, Set as Dimension};
        let context = self.context();
        let pieces = context.made(self.0.raw.get_basic_set_list())?;
        let mut relaxed = self.emptied()?;
        for index in 0..context.checked(pieces.size())? {
            let piece = context.made(pieces.get_at(index))?;
            let mut bounds = context.made(piece.inequalities_matrix(Cst, Param, Dimension, Div))?;
            for row in (0..context.checked(bounds.rows())?).rev() {
                let constant = context.made(bounds.get_element_val(row, 0))?;
                if context.checked(constant.cmp_si(1 << TYPE_BOUND_BITS))? >= 0 {
                    bounds = context.made(bounds.drop_rows(row.unsigned_abs(), 1))?;
                }
            }
            let equalities = context.made(piece.equalities_matrix(Cst, Param, Dimension, Div))?;
            let space = context.made(piece.get_space())?;
            let wider = BasicSet::from_constraint_matrices(space, equalities, bounds, Cst, Param, Dimension, Div);
            relaxed = relaxed.union(&Self::new(context, isl_rs::Set::from_basic_set(context.made(wider)?))?)?;
        }
        Ok(relaxed)
    }
}

pub(super) fn parameter_space(context: &Context, names: &[String]) -> Result<Space> {
    let mut space = context.made(Space::params_alloc(context.raw(), names.len() as u32))?;
    for (position, name) in (0..).zip(names) {
        space = context.made(space.set_dim_name(DimType::Param, position, c_name(name)?))?;
    }
    Ok(space)
}

/// The columns of one piece: the constant, parameters, dimensions, then the locals that it uses.
struct Layout {
    parameters: usize,
    locals: BTreeMap<Variable, usize>,
    columns: usize,
}

impl Layout {
    fn of(conjunction: &Conjunction, parameters: usize, mut columns: usize) -> Self {
        let mut locals = BTreeMap::new();
        for variable in conjunction.iter().flat_map(|row| row.terms.keys()) {
            if matches!(variable, Variable::Local(_)) && !locals.contains_key(variable) {
                locals.insert(*variable, columns);
                columns += 1;
            }
        }
        Self { parameters, locals, columns }
    }

    fn column(&self, variable: Variable) -> usize {
        match variable {
            Variable::One => 0,
            Variable::Parameter(index) => 1 + index,
            Variable::Dimension(index) => 1 + self.parameters + index,
            Variable::Local(_) => self.locals[&variable],
        }
    }

    fn matrix<'a>(&self, context: &Context, rows: impl Iterator<Item = &'a Row> + Clone) -> Result<Mat> {
        let empty = context.made(Mat::alloc(context.raw(), 0, self.columns as u32))?;
        let mut matrix = context.made(empty.add_zero_rows(rows.clone().count() as u32))?;
        for (index, row) in (0..).zip(rows) {
            for (&variable, coefficient) in &row.terms {
                let column = self.column(variable) as i32;
                matrix = context.made(match coefficient.to_i32() {
                    Some(small) => matrix.set_element_si(index, column, small),
                    None => matrix.set_element_val(index, column, big_value(context, coefficient)?),
                })?;
            }
        }
        Ok(matrix)
    }
}
