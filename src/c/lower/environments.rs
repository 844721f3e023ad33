//! What new text can name at a statement outside all loops.
//!
//! A parameter that has no spelling there is hidden: no removal in that statement may depend on it.

use std::collections::BTreeMap;
use std::ops::Range;

use rpds::RedBlackTreeMap;

use super::{Lowered, Lowering};
use crate::c::facts::{Effect, EffectKind, Point, Use};
use crate::c::input::Input;
use crate::c::source::{Pragma, Span, index_containing};
use crate::c::symbolic::{
    Atom, ObjectId, ObjectKind, Parameter, ParameterKind, Polynomial, Symbolic, UnknownId, integer_type,
};
use crate::c::typed::{IntType, Rank, Stmt, StmtKind, Storage, SymbolId, Type};

/// What the variables hold at the start of such a statement.
pub struct Environment {
    pub span: Span,
    pub points: Range<Point>,
    pub(super) variables: RedBlackTreeMap<SymbolId, Symbolic>,
    /// The first point that does something, if the statement is sure to run it.
    pub(super) first_evaluation: Option<Point>,
    /// How many statements that may not come back can run before it.
    pub barriers: usize,
}

/// How a name of the model is written in C.
#[derive(Clone)]
pub struct Spelling {
    pub text: String,
    pub ty: IntType,
    /// The variables that the text names.
    pub symbols: Vec<SymbolId>,
    /// Whether the statement changes the variable, so that its value must be saved first.
    pub needs_copy: bool,
}

/// A pointer into an object.
pub struct PointerSpelling {
    pub text: String,
    pub ty: Type,
    pub symbols: Vec<SymbolId>,
    /// How many bytes into the object it points.
    pub offset: Polynomial,
}

impl Lowering<'_, '_> {
    /// The environment that starts here, unless that is inside a loop.
    pub(super) fn open_environment(&mut self, stmt: &Stmt, span: Span, points: Range<Point>) -> Option<usize> {
        let evaluator = &self.out.evaluator;
        if !evaluator.state.levels.is_empty() {
            return None;
        }
        let first_evaluation = match stmt.kind {
            StmtKind::For { condition: Some(expr), .. }
            | StmtKind::While { condition: expr, tests_first: true, .. }
            | StmtKind::Evaluation(Some(expr)) => Some(self.facts.flow.point_of(expr)),
            _ => None,
        };
        let (variables, barriers) = (evaluator.state.variables.clone(), evaluator.position.barriers);
        self.out.environments.push(Environment { span, points, variables, first_evaluation, barriers });
        Some(self.out.environments.len() - 1)
    }
}

/// Looks names up at the start of one environment.
pub struct Speller<'s, 'a> {
    pub(super) input: Input<'a>,
    pub(super) lowered: &'s Lowered<'a>,
    pub(super) environment: &'s Environment,
    /// Whether the text must only hold before the statement, and not throughout it.
    pub(super) is_before: bool,
}

impl<'a> Lowered<'a> {
    /// Whether a loop that ends before `point` assigns the variable.
    pub(super) fn is_assigned_in_loop_before(&self, symbol: SymbolId, point: Point) -> bool {
        let uses = self.evaluator.memory.facts.variables.uses_in(symbol, &(0..point));
        let assignments = uses.iter().filter(|(_, how)| *how != Use::Read);
        let mut loops = assignments.filter_map(|&(at, _)| index_containing(&self.loop_points, at));
        loops.any(|index| self.loop_points[index].end <= point)
    }

    pub fn speller_within<'s>(&'s self, input: Input<'a>, environment: usize) -> Speller<'s, 'a> {
        Speller { input, lowered: self, environment: &self.environments[environment], is_before: false }
    }

    pub fn speller_before<'s>(&'s self, input: Input<'a>, environment: usize) -> Speller<'s, 'a> {
        Speller { is_before: true, ..self.speller_within(input, environment) }
    }
}

impl Speller<'_, '_> {
    pub fn parameters(&self) -> BTreeMap<String, Spelling> {
        let all = self.lowered.evaluator.unknowns.parameters.iter();
        all.filter_map(|parameter| Some((parameter.name.clone(), self.parameter(parameter)?))).collect()
    }

    fn parameter(&self, parameter: &Parameter) -> Option<Spelling> {
        match &parameter.kind {
            &ParameterKind::Unknown(unknown, ty) => {
                let own = self.lowered.evaluator.unknowns[unknown].variable.filter(|&own| self.holds(own, unknown));
                let is_copy = |value: &Symbolic| matches!(value, Symbolic::Integer(integer) if !integer.may_wrap() && is_name(&integer.value, &parameter.name));
                let copies =
                    self.environment.variables.iter().filter(|(_, value)| is_copy(value)).map(|(&symbol, _)| symbol);
                let mut variables = own.into_iter().chain(copies.filter(|&symbol| self.is_kept_up(symbol)));
                variables.find_map(|symbol| self.variable(symbol)).or_else(|| {
                    let (_, text, symbols) = self.load(unknown)?;
                    Some(Spelling { text, ty, symbols, needs_copy: false })
                })
            }
            ParameterKind::Product(factors, wrapped_in) => self.product(parameter, factors, *wrapped_in),
        }
    }

    fn product(&self, parameter: &Parameter, factors: &[Atom], wrapped_in: Option<IntType>) -> Option<Spelling> {
        let (unknowns, target) = (&self.lowered.evaluator.unknowns, &self.input.program.target);
        let ty = match wrapped_in {
            Some(ty) => Some(ty).filter(|&ty| !ty.is_signed && target.promoted(ty) == ty)?,
            None => target.integer(Rank::LongLong, true).filter(|ty| ty.range().contains(parameter.range.end()))?,
        };
        let spell = |atom: &Atom| self.parameter(unknowns.parameter(atom.as_name()?)?);
        let spellings = factors.iter().map(spell).collect::<Option<Vec<_>>>()?;
        let cast =
            |own: &Spelling| if own.ty == ty { own.text.clone() } else { format!("({}){}", ty.spelling(), own.text) };
        Some(Spelling {
            text: format!("({})", Vec::from_iter(spellings.iter().map(cast)).join(" * ")),
            ty,
            needs_copy: spellings.iter().any(|own| own.needs_copy),
            symbols: spellings.into_iter().flat_map(|own| own.symbols).collect(),
        })
    }

    pub(super) fn holds(&self, symbol: SymbolId, unknown: UnknownId) -> bool {
        match self.environment.variables.get(&symbol) {
            Some(value) => matches!(value, Symbolic::Unknown(own) if *own == unknown),
            None => self.lowered.evaluator.unknowns.entry_values.get(&symbol) == Some(&unknown),
        }
    }

    /// Whether the new text is sure to give it the value that it has here: no loop that may go assigns it.
    fn is_kept_up(&self, symbol: SymbolId) -> bool {
        !self.lowered.is_assigned_in_loop_before(symbol, self.environment.points.start)
    }

    fn variable(&self, symbol: SymbolId) -> Option<Spelling> {
        let (facts, declared) = (self.lowered.evaluator.memory.facts, &self.input.program[symbol]);
        let is_assigned = !self.is_before && facts.variables.is_assigned_in(symbol, &self.environment.points);
        let needs_copy = is_assigned || !self.is_before && self.is_lost_inside(symbol);
        let ty = integer_type(&declared.ty).filter(|_| self.can_read(symbol))?;
        Some(Spelling { text: declared.name.clone(), ty, symbols: vec![symbol], needs_copy })
    }

    /// Whether the variable is in scope, and has a value or is read by the input here too.
    pub(super) fn can_read(&self, symbol: SymbolId) -> bool {
        let facts = self.lowered.evaluator.memory.facts;
        let is_read_first = self.environment.first_evaluation.is_some_and(|point| {
            let is_read = |effect: &Effect| {
                matches!(effect.kind, EffectKind::Read { place, .. }
                    if effect.guard.is_none() && facts.program[place].as_variable() == Some(symbol))
            };
            facts.flow.effects_at(point).iter().any(is_read)
        });
        // A recursive call may have changed a static since the input last needed it.
        let may_be_stale = self.is_static(symbol)
            && facts.has_opaque_in(&facts.flow.all())
            && facts.is_register(symbol)
            && !facts.variables.live(&facts.flow, symbol)[self.environment.points.start];
        // A run-time test cannot go by what holds only if it passes.
        let doubtful = self
            .lowered
            .evaluator
            .assumptions
            .distorted_from
            .filter(|&from| self.is_before && from < self.environment.points.start);
        let may_be_distorted =
            doubtful.is_some_and(|from| facts.variables.is_assigned_in(symbol, &(from..self.environment.points.start)));
        self.is_visible(symbol)
            && !may_be_stale
            && !may_be_distorted
            && (is_read_first || facts.is_set_at(symbol, self.environment.points.start))
    }

    pub fn is_visible(&self, symbol: SymbolId) -> bool {
        let (declared, position) = (&self.input.program[symbol], self.environment.span.start);
        let hides = |other: SymbolId| {
            let other = &self.input.program[other];
            other.scope.contains(&position) && other.position < position && other.position > declared.position
        };
        let is_in_scope =
            declared.storage == Storage::Undeclared || declared.position < position && position < declared.scope.end;
        is_in_scope && !self.namesakes(symbol).any(hides) && !self.input.is_macro(&declared.name, position)
    }

    fn is_static(&self, symbol: SymbolId) -> bool {
        self.input.program[symbol].storage == Storage::StaticLocal
    }

    /// Whether its name may mean another value somewhere in the statement, though that does not assign it: by an inner
    /// declaration, a thread's copy or a recursive call.
    pub(super) fn is_lost_inside(&self, symbol: SymbolId) -> bool {
        let (Input { program, tokens, .. }, facts) = (self.input, self.lowered.evaluator.memory.facts);
        let privatizes =
            |pragma: &Pragma| facts.body.span.contains(&pragma.position) && pragma.privatizes(&program[symbol].name);
        self.namesakes(symbol).any(|other| self.environment.span.contains(&program[other].position))
            || program.is_in_pragma(symbol) && tokens.pragmas.iter().any(privatizes)
            || self.is_static(symbol) && facts.is_register(symbol) && facts.has_opaque_in(&self.environment.points)
    }

    fn namesakes(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
        self.lowered
            .evaluator
            .memory
            .facts
            .locals_called(&self.input.program[symbol].name)
            .filter(move |&other| other != symbol)
    }

    /// A pointer into the object that a pointer stands for.
    pub fn pointer(&self, object: ObjectId) -> Option<PointerSpelling> {
        let (program, unknowns) = (self.input.program, &self.lowered.evaluator.unknowns);
        let ObjectKind::Pointee(unknown) = unknowns[object].kind else { return None };
        let own = unknowns[unknown]
            .variable
            .filter(|&symbol| self.holds(symbol, unknown))
            .map(|own| (own, Polynomial::default()));
        let spelt = self.parameters();
        let mut copies = Vec::from_iter(self.environment.variables.iter().filter_map(|(&symbol, value)| match value {
            Symbolic::Pointer(address) if address.object == object && self.is_kept_up(symbol) => {
                let offset = address.offset(program)?;
                offset.names().iter().all(|&name| spelt.contains_key(name)).then_some((symbol, offset))
            }
            _ => None,
        }));
        copies.sort_by_key(|(_, offset)| !offset.is_zero());
        if let Some((symbol, offset)) = own.into_iter().chain(copies).find(|&(symbol, _)| self.can_read(symbol)) {
            let declared = &program[symbol];
            return Some(PointerSpelling {
                text: declared.name.clone(),
                ty: declared.ty.clone(),
                symbols: vec![symbol],
                offset,
            });
        }
        let (place, text, symbols) = self.load(unknown)?;
        Some(PointerSpelling { text, ty: Type::clone(&program[place].ty), symbols, offset: Polynomial::default() })
    }
}

fn is_name(value: &Polynomial, name: &str) -> bool {
    matches!(Vec::from_iter(value.terms()).as_slice(), [([atom], 1)] if atom.as_name() == Some(name))
}
