//! What a statement finds in the tracked variables.
//!
//! Two texts agree on a variable if its values are the same function of the instance, or if each
//! assignment that may reach the statement has its counterpart. The latter is "by name".

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Failure;
use super::listing::list;
use super::nest::{Kind, Need, Nest, Statement};
use super::sources::Source;
use crate::c::facts::{EffectKind, Point, Points, Use};
use crate::c::library::Callee;
use crate::c::lower::Lowered;
use crate::c::source::Span;
use crate::c::symbolic::{
    Address, Integer, ObjectKind, ParameterKind, Polynomial, Position, State, Symbolic, Trust, UnknownId, integer_type,
};
use crate::c::typed::{ExprId, ExprKind, SymbolId, Type};
use crate::sets::Result;

#[derive(Clone)]
pub enum Known {
    Integer(Integer),
    /// An object, and a number of bytes into it.
    Pointer(Source, Polynomial),
}

#[derive(Clone, Default)]
pub struct Value {
    pub known: Option<Known>,
    /// Whether the statement's needs hold the assignments that reach it.
    pub is_by_name: bool,
    /// Whether one of those is a step, which no model has a store for.
    pub follows_step: bool,
    /// Whether it matters when the function returns.
    pub is_lasting: bool,
    /// Whether it is sure to be the result of an allocation.
    pub is_allocated: bool,
}

/// A region's statements, while its lowering can still be asked.
pub struct Reader<'a> {
    pub lowered: Lowered<'a>,
    pub nest: Nest,
    /// Each statement by its first point.
    starts: BTreeMap<Point, usize>,
    pub sources: BTreeMap<UnknownId, Option<Source>>,
}

impl<'a> Reader<'a> {
    pub fn new(lowered: Lowered<'a>) -> std::result::Result<Self, Failure> {
        let (statements, evaluator) = (list(&lowered)?, &lowered.evaluator);
        let starts = statements.iter().enumerate().filter(|(_, own)| !own.points.is_empty());
        let starts = starts.map(|(index, own)| (own.points.start, index)).collect();
        let nest = Nest {
            span: evaluator.memory.region.clone(),
            deepest: statements.iter().map(|own| own.loops.len()).max().unwrap_or(0),
            statements,
            depths: evaluator.unknowns.depths.clone(),
            parameters: BTreeMap::new(),
            products: BTreeMap::new(),
            excluded: evaluator.assumptions.excluded.clone(),
        };
        let mut reader = Self { lowered, nest, starts, sources: BTreeMap::new() };
        for index in 0..reader.nest.statements.len() {
            reader.note_values(index)?;
            reader.nest.statements[index].transfer = reader.transfer(index)?;
        }
        Ok(reader)
    }

    /// The statement that has this point.
    pub fn statement_at(&self, point: Point) -> Option<usize> {
        let (_, &index) = self.starts.range(..=point).next_back()?;
        self.nest.statements[index].points.contains(&point).then_some(index)
    }

    fn note_values(&mut self, index: usize) -> Result<()> {
        let (evaluator, statement) = (&self.lowered.evaluator, &self.nest.statements[index]);
        let (memory, program, points) = (evaluator.memory, evaluator.program, statement.points.clone());
        let named = BTreeSet::from_iter(program.uses.range(statement.span.clone()).map(|(_, &symbol)| symbol));
        let lengths = Vec::from_iter(named.iter().filter_map(|&symbol| self.sizing_of(symbol, index)));
        let used = Vec::from_iter(named.into_iter().filter(|symbol| evaluator.tracked.contains(symbol)));
        let is_output = |&symbol: &SymbolId| statement.leaves && memory.is_live_at(symbol, points.start);
        let outputs = BTreeSet::from_iter(evaluator.tracked.iter().copied().filter(is_output));
        self.nest.statements[index].needs = lengths;
        for symbol in used {
            let variables = &memory.facts.variables;
            let is_read = variables.uses_in(symbol, &points).iter().any(|(_, how)| *how == Use::Read);
            let value = match is_read && variables.live(&memory.facts.flow, symbol)[points.start] {
                true => self.value(index, symbol)?,
                false => Value { is_by_name: true, ..Value::default() },
            };
            self.nest.statements[index].values.insert(symbol, value);
        }
        for symbol in outputs {
            let is_lasting = memory.is_live_at(symbol, memory.facts.flow.exit());
            let value = Value { is_lasting, ..self.value(index, symbol)? };
            self.nest.statements[index].outputs.insert(symbol, value);
        }
        Ok(())
    }

    /// The declarator that evaluates the lengths in the type of `symbol`, if that is another statement than `user`.
    fn sizing_of(&self, symbol: SymbolId, user: usize) -> Option<Need> {
        let (program, flow) = (self.lowered.evaluator.program, &self.lowered.evaluator.memory.facts.flow);
        program[symbol].ty.element().filter(|_| self.nest.span.contains(&program[symbol].position))?;
        let statement = self.nest.statements[..user].iter().rposition(|own| own.declares.contains(&symbol))?;
        let declarator = &self.nest.statements[statement];
        let mut effects = flow.effects_in(declarator.points.clone());
        let need = Need { statement, depth: declarator.loops.len() };
        effects.any(|(_, effect)| matches!(effect.kind, EffectKind::FixLength(_))).then_some(need)
    }

    fn value(&mut self, index: usize, symbol: SymbolId) -> Result<Value> {
        let statement = &self.nest.statements[index];
        let held =
            (!statement.stale.contains(&symbol)).then(|| self.lowered.evaluator.value_in(&statement.state, symbol));
        let is_unknown = matches!(held, Some(Symbolic::Unknown(_)));
        let is_untouched = held.is_some() && !statement.state.variables.contains_key(&symbol);
        let is_allocated = statement.kind == Kind::If && self.is_allocated(index, symbol);
        let known = match held {
            Some(held) => self.known(held, symbol)?,
            None => None,
        };
        let mut value = Value { known, is_by_name: is_untouched, is_allocated, ..Value::default() };
        if let Some(Known::Pointer(source, _)) = &value.known {
            self.nest.statements[index].needs.extend(source.needs());
        }
        if !is_untouched && (is_unknown || value.known.is_none()) {
            let statement = &self.nest.statements[index];
            let Some((definitions, reached)) = self.definitions(symbol, statement.points.start) else {
                return Ok(value);
            };
            let depth = statement.loops.iter().rposition(|own| !reached[own.body]).map_or(0, |level| level + 1);
            value.is_by_name = true;
            for statement in definitions {
                self.nest.statements[statement].defines.insert(symbol);
                if !self.is_left_to_model(statement, symbol) {
                    value.follows_step = true;
                    self.nest.statements[index].needs.push(Need { statement, depth });
                }
            }
        }
        Ok(value)
    }

    /// Whether the statement finds in `symbol` what an allocation has just returned, on every way to it.
    fn is_allocated(&self, index: usize, symbol: SymbolId) -> bool {
        let (program, facts) = (self.lowered.evaluator.program, self.lowered.evaluator.memory.facts);
        let allocates = |definition: &usize| {
            let &[root] = self.nest.statements[*definition].roots.as_slice() else { return false };
            let value = if let ExprKind::Assign(_, value) = program[root].kind { value } else { root };
            matches!(
                facts.pointers.callee(program.unconverted(value)),
                Some(Callee::Allocates | Callee::AllocatesZeros)
            )
        };
        let statement = &self.nest.statements[index];
        matches!(statement.state.variables.get(&symbol), Some(Symbolic::Pointer(_)))
            && self.definitions(symbol, statement.points.start).is_some_and(|(definitions, reached)| {
                !reached[self.lowered.evaluator.memory.points.start]
                    && !definitions.is_empty()
                    && definitions.iter().all(allocates)
            })
    }

    /// Whether the model has both this statement's store to the variable and the reads of what it stores.
    fn is_left_to_model(&self, statement: usize, symbol: SymbolId) -> bool {
        let (units, unknowns) = (&self.nest.statements[statement].units, &self.lowered.evaluator.unknowns);
        let mut references = units.iter().flat_map(|&unit| &self.lowered.units[unit].references);
        !unknowns.steering.contains(&symbol)
            && references.any(|own| own.is_write() && unknowns[own.address.object].kind == ObjectKind::Variable(symbol))
    }

    /// The statements whose assignments to `symbol` may reach `point`, and for each point whether it is on such a way.
    pub fn definitions(&self, symbol: SymbolId, point: Point) -> Option<(BTreeSet<usize>, Points)> {
        let (facts, region) = (self.lowered.evaluator.memory.facts, &self.lowered.evaluator.memory.points);
        let uses = facts.variables.uses_in(symbol, region);
        let points_with = |wanted: [Use; 2]| uses.iter().filter(move |(_, how)| wanted.contains(how)).map(|own| own.0);
        let kills = BTreeSet::from_iter(points_with([Use::Set, Use::Declared]));
        let reached = facts.flow.reaching([point], |own| kills.contains(&own) || !region.contains(&own));
        let reaches = |own: &Point| facts.flow.successors(*own).iter().any(|&next| reached[next]);
        let definitions = points_with([Use::Set, Use::MaybeSet]).filter(reaches).map(|own| self.statement_at(own));
        Some((definitions.collect::<Option<_>>()?, reached))
    }

    fn known(&mut self, held: Symbolic, symbol: SymbolId) -> Result<Option<Known>> {
        let evaluator = &self.lowered.evaluator;
        let unknown = match held {
            Symbolic::Integer(integer) => return Ok(Some(Known::Integer(integer))),
            Symbolic::Pointer(address) => return self.known_address(&address),
            Symbolic::Unknown(unknown) => unknown,
        };
        Ok(match (integer_type(&evaluator.program[symbol].ty), &evaluator.unknowns[unknown].parameter) {
            (Some(ty), Some(name)) => Some(Known::Integer(Integer::exact(Polynomial::name(&evaluator.isl, name)?, ty))),
            (Some(_), None) => None,
            (None, _) => self.source_of(unknown)?.map(|source| Known::Pointer(source, Polynomial::default())),
        })
    }

    pub fn known_address(&mut self, address: &Address) -> Result<Option<Known>> {
        let offset = address.offset(self.lowered.evaluator.program).filter(|_| address.instance.is_empty());
        let Some(offset) = offset else { return Ok(None) };
        Ok(self.source_of_object(address.object)?.map(|source| Known::Pointer(source, offset)))
    }

    /// Lets the evaluator work as it would at `point`.
    pub fn go_to(&mut self, state: State, point: Point, nest: Option<Range<Point>>) {
        let evaluator = &mut self.lowered.evaluator;
        (evaluator.state, evaluator.position) = (state, Position { point, nest, ..Position::default() });
        evaluator.results.clear();
    }

    /// The value and type of the expression with the tokens `span` in a statement.
    /// If `is_exact`, an integer does not wrap around.
    pub fn evaluate(&mut self, index: usize, span: &Span, is_exact: bool) -> Result<Option<(Known, &'a Type)>> {
        let (program, statement) = (self.lowered.evaluator.program, &self.nest.statements[index]);
        let Some(expr) = self.steady_expression(statement, span) else { return Ok(None) };
        let nest = statement.loops.first().map_or(&statement.points, |outermost| &outermost.points).clone();
        self.go_to(statement.state.clone(), statement.points.start, Some(nest));
        let evaluator = &mut self.lowered.evaluator;
        let known = if program[expr].ty.is_pointer() {
            let Some(address) = evaluator.pointer(expr)? else { return Ok(None) };
            self.known_address(&address)?
        } else {
            let integer = evaluator.settled_here(|this| match this.integer(expr)? {
                Some(integer) if is_exact => this.exact(integer),
                integer => Ok(integer),
            });
            integer?.map(Known::Integer)
        };
        if let Some(Known::Pointer(source, _)) = &known {
            self.nest.statements[index].needs.extend(source.needs());
        }
        Ok(known.zip(Some(&program[expr].ty)))
    }

    /// The expression with these tokens, if it has no effects and is the same throughout the statement.
    fn steady_expression(&self, statement: &Statement, span: &Span) -> Option<ExprId> {
        let program = self.lowered.evaluator.program;
        let lies_in = |inner: &Span, outer: &Span| outer.start <= inner.start && inner.end <= outer.end;
        let is_written = |expr: ExprId| !matches!(program[expr].kind, ExprKind::Convert(inner) if program.span(inner) == program.span(expr));
        let expr = statement.expressions(program).find(|&own| {
            lies_in(program.span(own), span) && lies_in(span, program.span_with_brackets(own)) && is_written(own)
        })?;
        let assigns = |part: ExprId| matches!(program[part].kind, ExprKind::Assign(..) | ExprKind::Update { .. });
        let changes = |symbol: &SymbolId| statement.assigns.contains(symbol) || statement.stale.contains(symbol);
        let is_steady = !program.subexpressions(expr).any(assigns)
            && !program.uses.range(span.clone()).any(|(_, symbol)| changes(symbol));
        is_steady.then_some(expr)
    }

    /// The nest, with the parameters and assumptions that evaluating has added.
    pub fn finish(mut self) -> Result<Nest> {
        let assumptions = &mut self.lowered.evaluator.assumptions;
        (self.nest.excluded, assumptions.trust) = (assumptions.excluded.clone(), Trust::Nothing);
        self.nest.parameters = self.parameters()?;
        for parameter in &self.lowered.evaluator.unknowns.parameters {
            if let ParameterKind::Product(factors, None) = &parameter.kind {
                self.nest.products.insert(factors.clone(), parameter.name.clone());
            }
        }
        Ok(self.nest)
    }
}
