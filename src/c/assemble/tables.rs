//! Where a table has its zeros and ones.

use super::Assembler;
use super::constants::is_dense;
use super::layout::Array;
use crate::c::input::Input;
use crate::c::lower::{constant_in_table, constant_of};
use crate::c::source::Tokens;
use crate::c::symbolic::{ObjectKind, Step, known};
use crate::c::typed::{ExprKind, Initializer, InitializerPart, Program, SymbolId, Type};
use crate::limits::{MAX_TABLE_ELEMENTS, MAX_UNSTATED_TABLE_ELEMENTS};
use crate::model::{Constant, Table};
use crate::sets::{Result, Set};

/// A large table is passed over if this many of its values are all something else.
const PROBES: usize = 96;

/// Where the elements of an array of the model are in their object.
pub(super) struct Grid {
    /// The bytes before the first.
    start: u64,
    /// For each subscript: its values, and the bytes from one to the next.
    axes: Vec<(u64, u64)>,
    element: u64,
}

impl Grid {
    pub fn of_cells(size: u64, cell: u64) -> Self {
        Self { start: 0, axes: vec![(size / cell, cell)], element: cell }
    }

    fn of(program: &Program, array: &Array, object: &Type) -> Option<Self> {
        let (steps, element) =
            array.way.as_ref().filter(|_| array.instance == 0 && array.strides.iter().all(Vec::is_empty))?;
        let (mut start, mut axes, mut size) = (0, Vec::new(), program.size_of(object)?);
        for step in steps {
            match step {
                &Step::Field(record, index) => {
                    let field = &program[record].fields[index];
                    (start, size) = (start + field.offset?, program.size_of(&field.ty)?);
                }
                Step::Element { stride, .. } => {
                    let stride = u64::try_from(stride.as_ref()?.as_constant()?).ok().filter(|&own| own > 0)?;
                    axes.push((size / stride, stride));
                    size = stride;
                }
            }
        }
        (axes.len() == array.dimensions() && program.size_of(element) == Some(size)).then_some(Self {
            start,
            axes,
            element: size,
        })
    }

    fn count(&self) -> u64 {
        self.axes.iter().map(|(length, _)| length).product()
    }

    /// The bytes before the element with this number.
    fn offset(&self, mut number: u64) -> u64 {
        let mut offset = self.start;
        for (length, stride) in self.axes.iter().rev() {
            (offset, number) = (offset + number % length * stride, number / length);
        }
        offset
    }
}

fn table_text<'a>(program: &Program, tokens: &'a Tokens, part: &InitializerPart) -> Option<&'a str> {
    matches!(program[part.value].kind, ExprKind::Table).then(|| tokens.text(program.span(part.value).start))
}

/// What `initializer` leaves in each cell of `cell` bytes, unless it sets a part of one, or sets several at once.
fn cells(
    Input { program, tokens, .. }: Input<'_>,
    initializer: &Initializer,
    size: u64,
    cell: u64,
) -> Option<Vec<Option<Constant>>> {
    let mut cells = vec![initializer.zeroes_rest.then_some(Constant::NO_BITS); (size / cell) as usize];
    for part in &initializer.parts {
        let (offset, length) = (part.offset?, program.size_of(&part.ty).filter(|_| part.bit_field.is_none())?);
        let is_one_cell = length == cell && offset.is_multiple_of(cell) && !part.ty.is_aggregate();
        let covered = cells.get_mut((offset / cell) as usize..(offset + length).div_ceil(cell) as usize)?;
        if let Some(table) = table_text(program, tokens, part) {
            if !offset.is_multiple_of(cell) || !length.is_multiple_of(cell) {
                return None;
            }
            covered.fill(Some(Constant::NO_BITS));
            program.for_each_number(table, &part.ty, |number| {
                let length = program.size_of(number.ty).unwrap_or(length - number.offset);
                let is_one_cell = length == cell && number.offset.is_multiple_of(cell);
                let own = (number.offset / cell) as usize..(number.offset + length).div_ceil(cell) as usize;
                covered[own].fill(if is_one_cell { constant_in_table(program, &number) } else { None });
            })?;
        } else {
            covered.fill(if is_one_cell { constant_of(program, part.value) } else { None });
        }
    }
    Some(cells)
}

impl Assembler<'_, '_> {
    /// Whether nothing can change the variable after its initializer.
    pub(super) fn is_constant(&self, symbol: SymbolId) -> bool {
        let (declared, scalar) = (&self.input.program[symbol], self.input.program[symbol].ty.innermost());
        scalar.is_const && !scalar.is_volatile && !declared.has_alias && !declared.has_unknown_attribute
    }

    /// What an array holds when the region starts, if it is a `const` object that the region does not declare anew.
    pub(super) fn table_contents(&self, index: usize) -> Result<Option<Vec<(Constant, Set)>>> {
        let (program, array) = (self.input.program, &self.arrays[index]);
        let ObjectKind::Variable(symbol) = self.lowered.evaluator.unknowns[known!(array.object)].kind else {
            return Ok(None);
        };
        let declared = &program[symbol];
        let is_fixed = self.is_constant(symbol) && !declared.is_weak && declared.ty.is_aggregate();
        let (initializer, grid) =
            known!(declared.initializer.as_ref().filter(|_| is_fixed).zip(Grid::of(program, array, &declared.ty)));
        self.constants_in(initializer, &declared.ty, &grid)
    }

    /// The subscripts at which `initializer` gives an object of type `ty` each constant.
    pub(super) fn constants_in(
        &self,
        initializer: &Initializer,
        ty: &Type,
        grid: &Grid,
    ) -> Result<Option<Vec<(Constant, Set)>>> {
        let (program, parts) = (self.input.program, &initializer.parts);
        // A number and its comma take two bytes at least.
        let most_numbers =
            |part| table_text(program, self.input.tokens, part).map_or(1, |table| table.len() as u64 / 2);
        let limit = MAX_TABLE_ELEMENTS.min(MAX_UNSTATED_TABLE_ELEMENTS + parts.iter().map(most_numbers).sum::<u64>());
        let size = known!(program.size_of(ty).filter(|size| size / grid.element <= limit && is_dense(program, ty)));
        let is_full = parts.len() as u64 >= size / grid.element;
        // The factor is a prime, so that the probes follow no pattern of the table.
        let mut probes = (0..PROBES).map(|probe| &parts[probe * 1_000_003 % parts.len()]);
        if is_full && parts.len() > PROBES && probes.all(|part| constant_of(program, part.value).is_none()) {
            return Ok(None);
        }
        let cells = known!(cells(self.input, initializer, size, grid.element));
        let holds = |offset: u64| match offset.is_multiple_of(grid.element) {
            true => *cells.get((offset / grid.element) as usize)?,
            false => None,
        };
        let table = Table {
            lengths: grid.axes.iter().map(|&(length, _)| length).collect(),
            elements: (0..grid.count()).map(|number| holds(grid.offset(number))).collect(),
        };
        table.constants(self.isl).map(Some)
    }
}
