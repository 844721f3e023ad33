//! Writes of many elements at once: `memset`, `memcpy`, `memmove`, assignments and initializers of
//! aggregates, and `calloc`. Each is a unit with an instance for each cell that it writes.

use std::sync::Arc;

use super::collect::Collected;
use super::{Extent, Lowering, Reference, Role, Unit, WriteOrigin, constant_bits};
use crate::c::facts::is_observable;
use crate::c::library::standard_name;
use crate::c::source::Span;
use crate::c::symbolic::{Address, ObjectKind, Polynomial, known};
use crate::c::typed::{Base, ExprId, ExprKind, Initializer, PlaceId, Stmt, Storage, SymbolId};
use crate::model::AccessKind;
use crate::sets::Result;

pub struct Block {
    /// How it is written when only a part stays. `None` if an execution stays or goes whole.
    pub form: Option<BlockForm>,
    /// The positions among the unit's references of its write, and of the read that it copies cell by cell.
    pub target: usize,
    pub source: Option<usize>,
    /// The byte that it stores everywhere, if that is a constant.
    pub fill: Option<u8>,
    /// What else says which constants it stores.
    pub initializer: Option<Arc<Initializer>>,
    /// Outermost first. They are chosen with the layout of its object.
    pub dimensions: Vec<BlockDimension>,
}

#[derive(Clone, Copy)]
pub enum BlockForm {
    /// The same call, on other ranges.
    Call(ExprId),
    /// Copies of parts of this assignment's record.
    Assignment(ExprId),
    /// Fills of parts of this variable, after its declaration.
    Zeros(SymbolId),
}

pub struct BlockDimension {
    /// Its iterator, which counts from 0.
    pub name: String,
    /// The bytes from one to the next.
    pub stride: Polynomial,
}

impl Block {
    fn of(unit: &Unit, form: Option<BlockForm>) -> Self {
        let target = unit.references.iter().position(Reference::is_write).expect("a block has a write");
        Self { form, target, source: None, fill: None, initializer: None, dimensions: Vec::new() }
    }
}

impl Lowering<'_, '_> {
    fn push_block(&mut self, mut unit: Unit, mut block: Block, origin: WriteOrigin) {
        // A part may change what the arguments read, and a step must run once.
        let others = unit.references.len() - 1 - usize::from(block.source.is_some());
        let is_register = |own: &Reference| {
            let object = &self.out.evaluator.unknowns[own.address.object];
            matches!(object.kind, ObjectKind::Variable(symbol) if self.facts.is_register(symbol))
        };
        if !unit.steps.is_empty() || unit.references.iter().filter(|own| is_register(own)).count() < others {
            block.form = None;
        }
        unit.references[block.target].origin = Some(origin);
        let arguments =
            unit.references.iter().enumerate().filter(|(index, own)| !own.is_write() && Some(*index) != block.source);
        let references = Vec::from_iter(arguments.map(|(_, own)| own.clone()));
        let has_cells =
            matches!(&unit.references[block.target].extent, Extent::Bytes(count) if count.as_constant() > Some(0));
        let (span, points) = (unit.span.clone(), unit.points.clone());
        unit.block = Some(block);
        self.push_unit(unit);
        // A block without cells has no instance in the model, and still evaluates its arguments.
        if !has_cells {
            self.push_passive(&span, Collected { points, references, ..Collected::default() });
        }
    }

    pub(super) fn block_call(&mut self, span: &Span, call: ExprId, collected: Collected) -> Result<()> {
        let (program, unit) = (self.program, self.unit_of(span, collected, Role::Store));
        let ExprKind::Call(function, arguments) = &program[call].kind else { return Ok(()) };
        let mut block = Block::of(&unit, Some(BlockForm::Call(call)));
        block.source = unit.references.iter().position(|own| !own.is_write() && own.expr == Some(call));
        match block.source {
            None => block.fill = program.constant(arguments[1]).map(|value| value as u8),
            // `memmove` reads all before it writes.
            Some(source) if standard_name(program, *function) == Some("memmove") => {
                let origins =
                    |index: usize| &self.out.evaluator.unknowns[unit.references[index].address.object].origins;
                if self.request.memory.may_overlap(origins(source), origins(block.target)) {
                    (block.source, block.form) = (None, None);
                }
            }
            Some(_) => {}
        }
        self.push_block(unit, block, WriteOrigin::Statement(span.clone()));
        Ok(())
    }

    pub(super) fn aggregate_assignment(&mut self, mut unit: Unit, chain: &[ExprId]) -> Result<()> {
        let program = self.program;
        let (&[assignment], ExprKind::Assign(target, value)) = (chain, &program[chain[0]].kind) else {
            unit.freeze();
            self.push_unit(unit);
            return Ok(());
        };
        let mut block = Block::of(&unit, None);
        block.source = unit.references.iter().position(|own| !own.is_write() && own.expr == Some(*value));
        let has_address =
            |place: PlaceId| !matches!(program[place].base, Base::Variable(symbol) if program[symbol].is_register);
        if let ExprKind::Load(source) = program[*value].kind {
            // Compilers copy a whole record more cheaply than its parts.
            let is_worth_it = self.request.input.simplifier.is_exact() && block.source.is_some();
            block.form = (is_worth_it && has_address(*target) && has_address(source))
                .then_some(BlockForm::Assignment(assignment));
            if let Base::Temporary(initializer) = &program[source].base {
                block.fill = (program[source].projections.is_empty() && self.is_all_zeros(initializer)).then_some(0);
            }
        }
        let origin = WriteOrigin::Statement(unit.span.clone());
        self.push_block(unit, block, origin);
        Ok(())
    }

    /// The initializer of an array or a record.
    pub(super) fn contents(
        &mut self,
        mut unit: Unit,
        stmt: &Stmt,
        symbol: SymbolId,
        initializer: &Initializer,
        is_last_declarator: bool,
    ) -> Result<()> {
        let (program, declared) = (self.program, &self.program[symbol]);
        let mut block = Block::of(&unit, None);
        let whole = initializer.as_whole();
        block.source = unit.references.iter().position(|own| !own.is_write() && whole.is_some() && own.expr == whole);
        if self.is_all_zeros(initializer) {
            block.fill = Some(0);
            let can_be_followed = is_last_declarator && self.request.region.is_followed_by_statement(stmt);
            block.form = (can_be_followed && !declared.is_register).then_some(BlockForm::Zeros(symbol));
        } else if whole.is_none() {
            block.initializer.clone_from(&declared.initializer);
        }
        unit.is_indivisible = block.form.is_none();
        let needs_initializer = declared.is_sized_by_initializer
            || declared.type_spelling.contains("auto")
            || declared.storage != Storage::Automatic
            || program.has_part(&declared.ty, &|part| part.is_const);
        let origin = WriteOrigin::Contents(initializer.span.start - 1..initializer.span.end);
        self.push_block(unit, block, origin);
        if let Some(unit) = self.out.units.last_mut().filter(|_| needs_initializer) {
            unit.freeze();
        }
        Ok(())
    }

    /// Whether it leaves zero in every byte. In the padding of a record, it need not.
    fn is_all_zeros(&self, initializer: &Initializer) -> bool {
        let is_zero = |value: ExprId| constant_bits(self.program, value) == Some(0);
        initializer.zeroes_rest && initializer.parts.iter().all(|part| !part.ty.is_aggregate() && is_zero(part.value))
    }

    /// What `calloc` stores at `address`, as a unit after the one that allocates.
    pub(super) fn zeroing(&mut self, span: &Span, call: ExprId, address: Address) -> Result<()> {
        let ExprKind::Call(_, arguments) = &self.program[call].kind else { return Ok(()) };
        // Where the product is too large, the call fails, and has no cells that anything could tell apart.
        let (Some(count), Some(size)) = (self.exact_count(arguments[0])?, self.exact_count(arguments[1])?) else {
            return Ok(());
        };
        let Some(bytes) = count.multiply(&size) else { return Ok(()) };
        let (runs, text) = (self.out.evaluator.state.domain.clone(), self.program.span(call));
        let write = Reference::new(address, Extent::Bytes(bytes), AccessKind::MustWrite, runs, text.start);
        let point = self.out.evaluator.position.point;
        let collected = Collected { points: point..point + 1, references: vec![write], ..Collected::default() };
        let unit = Unit { is_indivisible: true, ..self.unit_of(span, collected, Role::Store) };
        let block = Block { fill: Some(0), ..Block::of(&unit, None) };
        self.push_block(unit, block, WriteOrigin::Zeroing(call, text.clone()));
        Ok(())
    }

    /// The value of `factor`, unless it may wrap around to a size that can be allocated.
    fn exact_count(&mut self, factor: ExprId) -> Result<Option<Polynomial>> {
        // A `malloc` in its place may have the factor twice.
        let does_more_than_read = |part: ExprId| match self.program[part].kind {
            ExprKind::Load(place) => is_observable(self.program, &self.program[place].ty),
            ExprKind::Assign(..)
            | ExprKind::Update { .. }
            | ExprKind::Call(..)
            | ExprKind::Prepared(..)
            | ExprKind::Unknown { .. } => true,
            _ => false,
        };
        if self.program.subexpressions(factor).any(does_more_than_read) {
            return Ok(None);
        }
        self.out.evaluator.settled_without_trust(|this| {
            let count = known!(this.integer(factor)?);
            if count.may_wrap() { this.as_byte_count(count) } else { Ok(Some(count.value)) }
        })
    }
}
