//! The only walk that says what C reads, writes and otherwise does.

use std::sync::Arc;

use super::{Callees, Interface};
use crate::c::COptions;
use crate::c::library::{Callee, callee, standard_name};
use crate::c::typed::{
    Base, Connective, Declarator, ExprId, ExprKind, Initializer, PlaceId, Program, Storage, SymbolId, Type, TypeKind,
};

pub struct Effect {
    pub kind: EffectKind,
    /// Its first token.
    pub position: usize,
    /// The innermost `?:`, `&&` or `||` that decides whether it happens.
    pub guard: Option<Arc<Guard>>,
}

pub struct Guard {
    pub test: ExprId,
    /// The truth of the test under which the effect happens.
    pub holds: bool,
    pub outer: Option<Arc<Guard>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectKind {
    /// `expr` is a load or an update.
    Read {
        place: PlaceId,
        expr: ExprId,
    },
    /// `expr` is an assignment or an update.
    Write {
        place: PlaceId,
        expr: ExprId,
    },
    /// An automatic variable starts its life, without a value.
    Declare(SymbolId),
    Initialize(SymbolId),
    /// This value becomes the length of an array type.
    FixLength(ExprId),
    TakeAddress(PlaceId),
    /// This pointer goes where nothing follows it: into memory, an integer, a call or the result.
    /// Or this is the difference of two pointers, which may be an address.
    Expose(ExprId),
    /// A call of a function that is not pure.
    Call {
        call: ExprId,
        callee: Callee,
    },
    /// What must happen as written, and touches no other memory: a volatile access, or strict floating point.
    Observable,
    /// An atomic access, after which other threads may have read and written all shared memory.
    Synchronize,
    /// Memory may change where the text shows no store: by other threads at a pragma, or by a `cleanup` function.
    Interlude,
    /// May read and write all that is reachable, and every name in its text.
    Unknown(ExprId),
}

impl EffectKind {
    /// Whether it may run code that touches all memory that is not private.
    pub fn is_opaque(self) -> bool {
        match self {
            Self::Call { callee, .. } => callee.is_opaque(),
            Self::Synchronize | Self::Interlude | Self::Unknown(_) => true,
            Self::Read { .. } | Self::Write { .. } | Self::Declare(_) | Self::Initialize(_) => false,
            Self::FixLength(_) | Self::TakeAddress(_) | Self::Expose(_) | Self::Observable => false,
        }
    }

    /// Whether it may call a function that returns twice, as `setjmp` does.
    pub fn may_return_twice(self, program: &Program) -> bool {
        match self {
            Self::Call { callee, .. } => callee == Callee::ReturnsTwice,
            Self::Unknown(expr) if let ExprKind::Unknown { symbols, .. } = &program[expr].kind => {
                symbols.iter().any(|&symbol| program[symbol].returns_twice)
            }
            _ => false,
        }
    }

    /// Whether it may leave its expression by a jump.
    pub fn may_jump(self, program: &Program) -> bool {
        matches!(self, Self::Unknown(expr) if matches!(program[expr].kind, ExprKind::Unknown { may_jump: true, .. }))
    }

    /// Whether it may take the address of a compound literal.
    pub fn points_to_literal(self, program: &Program) -> bool {
        match self {
            Self::TakeAddress(place) => matches!(program[place].base, Base::Temporary(_)),
            Self::Unknown(expr) => matches!(program[expr].kind, ExprKind::Unknown { may_have_literal: true, .. }),
            _ => false,
        }
    }

    /// The variable that it gives a value, or takes the value from.
    pub fn assigned_variable(self, program: &Program) -> Option<SymbolId> {
        match self {
            Self::Write { place, .. } => program[place].as_variable(),
            Self::Declare(symbol) | Self::Initialize(symbol) => Some(symbol),
            _ => None,
        }
    }
}

/// Lists effects in an order in which they may happen.
pub struct Walk<'a> {
    program: &'a Program,
    options: &'a COptions,
    callees: &'a Callees,
    guard: Option<Arc<Guard>>,
    pub effects: Vec<Effect>,
}

impl<'a> Walk<'a> {
    pub fn new(program: &'a Program, options: &'a COptions, callees: &'a Callees) -> Self {
        Self { program, options, callees, guard: None, effects: Vec::new() }
    }

    pub fn note(&mut self, kind: EffectKind, position: usize) {
        self.effects.push(Effect { kind, position, guard: self.guard.clone() });
    }

    /// An expression whose value nothing uses. `(void)x` only names its variable.
    pub fn discarded(&mut self, expr: ExprId) {
        let program = self.program;
        let only_names = match program[program.unconverted(expr)].kind {
            ExprKind::Load(place) | ExprKind::Address(place) => {
                program[place].as_variable().is_some() && !is_observable(program, &program[place].ty)
            }
            _ => false,
        };
        if !only_names {
            self.value(expr);
        }
    }

    pub fn lengths(&mut self, lengths: &[ExprId]) {
        for &length in lengths {
            self.value(length);
            self.note(EffectKind::FixLength(length), self.program.span(length).start);
        }
    }

    pub fn declarator(&mut self, declarator: &Declarator) {
        let (symbol, position) = (declarator.symbol, declarator.span.start);
        self.lengths(&declarator.lengths);
        let declared = &self.program[symbol];
        let is_automatic = declared.storage == Storage::Automatic;
        if is_automatic {
            self.note(EffectKind::Declare(symbol), position);
        }
        let Some(initializer) = &declarator.initializer else { return };
        match initializer.as_whole().filter(|_| is_automatic && declared.ty.is_pointer()) {
            Some(pointer) => self.value(pointer),
            None => self.parts(initializer),
        }
        if is_automatic {
            self.note(EffectKind::Initialize(symbol), position);
            self.qualifiers(&declared.ty, position);
        }
    }

    /// A value that goes where nothing follows it.
    pub fn exposed(&mut self, expr: ExprId) {
        self.value(expr);
        if self.program[expr].ty.is_pointer() {
            self.note(EffectKind::Expose(expr), self.program.span(expr).start);
        }
    }

    fn parts(&mut self, initializer: &Initializer) {
        initializer.parts.iter().for_each(|part| self.exposed(part.value));
    }

    pub fn value(&mut self, expr: ExprId) {
        let (program, position) = (self.program, self.program.span(expr).start);
        match &program[expr].kind {
            ExprKind::Integer(_) | ExprKind::Floating(_) | ExprKind::Table | ExprKind::SizeOf(_) => {}
            &ExprKind::Load(place) => {
                self.locate(place);
                self.access(EffectKind::Read { place, expr }, place);
            }
            &ExprKind::Address(place) => {
                self.locate(place);
                self.note(EffectKind::TakeAddress(place), position);
            }
            &ExprKind::Convert(operand) => match program[expr].ty.kind {
                TypeKind::Pointer(_) | TypeKind::Bool | TypeKind::Void => self.value(operand),
                _ => self.exposed(operand),
            },
            &ExprKind::Unary(_, operand) => self.value(operand),
            &(ExprKind::Arithmetic(_, left, right)
            | ExprKind::Compare(_, left, right)
            | ExprKind::Offset { pointer: left, distance: right, .. }) => {
                self.value(left);
                self.value(right);
            }
            &ExprKind::Distance(left, right) => {
                self.value(left);
                self.value(right);
                self.note(EffectKind::Expose(expr), position);
            }
            &ExprKind::Comma(first, second) => {
                self.discarded(first);
                self.value(second);
            }
            &ExprKind::Logical(connective, test, operand) => {
                self.value(test);
                self.guarded(test, connective == Connective::And, operand);
            }
            &ExprKind::Choice(test, if_true, if_false) => {
                self.value(test);
                self.guarded(test, true, if_true);
                self.guarded(test, false, if_false);
            }
            &ExprKind::Assign(place, value) => {
                self.value(value);
                self.locate(place);
                self.access(EffectKind::Write { place, expr }, place);
            }
            &ExprKind::Update { target: place, operand, .. } => {
                self.value(operand);
                self.locate(place);
                self.access(EffectKind::Read { place, expr }, place);
                self.note(EffectKind::Write { place, expr }, position);
            }
            ExprKind::Call(function, arguments) => self.call(expr, *function, arguments),
            ExprKind::Prepared(lengths, value) => {
                self.lengths(lengths);
                self.value(*value);
            }
            ExprKind::Unknown { .. } => self.note(EffectKind::Unknown(expr), position),
        }
        if program.target.has_strict_floats && computes_with_floats(program, expr) {
            self.note(EffectKind::Observable, position);
        }
    }

    fn guarded(&mut self, test: ExprId, holds: bool, expr: ExprId) {
        let outer = self.guard.clone();
        self.guard = Some(Arc::new(Guard { test, holds, outer: outer.clone() }));
        self.value(expr);
        self.guard = outer;
    }

    fn locate(&mut self, place: PlaceId) {
        let is_temporary = matches!(self.program[place].base, Base::Temporary(_));
        for operand in self.program.place_operands(place) {
            if is_temporary { self.exposed(operand) } else { self.value(operand) }
        }
    }

    fn access(&mut self, kind: EffectKind, place: PlaceId) {
        let position = self.program.place_span(place).start;
        self.note(kind, position);
        self.qualifiers(&self.program[place].ty, position);
    }

    fn qualifiers(&mut self, ty: &Type, position: usize) {
        // A type that is not understood may be atomic.
        if self.program.has_part(ty, &|part| part.is_atomic || part.kind == TypeKind::Opaque) {
            self.note(EffectKind::Synchronize, position);
        } else if is_observable(self.program, ty) {
            self.note(EffectKind::Observable, position);
        }
    }

    /// That of a followed function, if the call has a prototype to convert its arguments by.
    fn interface_for(&self, function: ExprId, arguments: &[ExprId]) -> Option<&'a Interface> {
        let TypeKind::Function(signature) = &self.program[function].ty.element()?.kind else { return None };
        let fits = signature.parameters.as_ref().map_or(arguments.is_empty(), |all| all.len() == arguments.len());
        let interface = self.callees.followed.get(&self.program.named_function(function)?)?;
        (fits && interface.parameters == arguments.len()).then_some(interface)
    }

    fn call(&mut self, call: ExprId, function: ExprId, arguments: &[ExprId]) {
        let program = self.program;
        let is_pointer = |index: usize| program[arguments[index]].ty.is_pointer();
        let is_variable_text = |&argument: &ExprId| {
            program[argument].ty.is_pointer()
                && !matches!(program[program.unconverted(argument)].kind, ExprKind::Address(place) if matches!(program[place].base, Base::Text))
        };
        let interface = self.interface_for(function, arguments);
        let callee = match callee(self.program, self.options, function) {
            Callee::Unknown if let Some(Interface { is_pure, is_opaque, .. }) = interface => {
                if *is_pure {
                    Callee::Pure
                } else {
                    Callee::Followed { is_opaque: *is_opaque }
                }
            }
            Callee::Fills if arguments.len() != 3 || !is_pointer(0) => Callee::Unknown,
            Callee::Copies if arguments.len() != 3 || !is_pointer(0) || !is_pointer(1) => Callee::Unknown,
            Callee::AllocatesZeros if arguments.len() != 2 => Callee::Unknown,
            // `__builtin_nan` reads its string.
            Callee::Pure if standard_name(program, function).is_some() && arguments.iter().any(is_variable_text) => {
                Callee::OnlyReads
            }
            callee => callee,
        };
        // An address can leave as a number, or through `%p`.
        let returns_address = standard_name(program, function).is_none();
        let format = arguments.get(usize::from(standard_name(program, function) == Some("fprintf")));
        let prints_address = format.is_none_or(|format| {
            is_variable_text(format) || program.pointer_formats.range(program.span(*format).clone()).next().is_some()
        });
        self.value(function);
        for (position, &argument) in arguments.iter().enumerate() {
            match callee {
                Callee::Followed { .. } if interface.is_some_and(|own| !own.escaping.contains(&position)) => {
                    self.value(argument)
                }
                Callee::OnlyReads if returns_address => self.exposed(argument),
                Callee::Formats if prints_address => self.exposed(argument),
                Callee::OnlyReads | Callee::Formats | Callee::Fills | Callee::Copies | Callee::Frees => {
                    self.value(argument)
                }
                Callee::Pure | Callee::Math | Callee::Allocates | Callee::AllocatesZeros => self.exposed(argument),
                Callee::Followed { .. } | Callee::ReturnsTwice | Callee::Unknown => self.exposed(argument),
            }
        }
        if !matches!(callee, Callee::Pure | Callee::Math) {
            self.note(EffectKind::Call { call, callee }, self.program.span(call).start);
        }
        if self.options.keeps_errno && matches!(callee, Callee::Allocates | Callee::AllocatesZeros) {
            self.note(EffectKind::Interlude, program.span(call).start);
        }
    }
}

/// Whether no access to an object of this type may go or move.
pub fn is_observable(program: &Program, ty: &Type) -> bool {
    program.has_part(ty, &|part| part.is_volatile || part.is_atomic || part.kind == TypeKind::Opaque)
}

/// Whether `expr` itself may depend on the rounding mode, or raise a floating-point exception.
fn computes_with_floats(program: &Program, expr: ExprId) -> bool {
    let is_float = |ty: &Type| matches!(ty.kind, TypeKind::Float(_) | TypeKind::Number { .. });
    let has_float =
        || is_float(&program[expr].ty) || program.operands(expr).iter().any(|&operand| is_float(&program[operand].ty));
    match &program[expr].kind {
        ExprKind::Update { computed_in, .. } => is_float(computed_in),
        ExprKind::Convert(_) | ExprKind::Arithmetic(..) | ExprKind::Compare(..) => has_float(),
        // Its body may, whatever its types are.
        ExprKind::Call(..) => true,
        _ => false,
    }
}
