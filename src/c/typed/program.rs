//! A translation unit: its symbols, records, expressions and functions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::sync::Arc;
use std::sync::OnceLock;

use super::extents::Extents;
use super::symbol_index::SymbolIndex;
use super::{
    Base, BitField, Expr, ExprId, ExprKind, Initializer, Label, LabelUses, Layout, Length, Place, PlaceId, Projection,
    Record, RecordId, Stmt, StmtKind, Target, Type, TypeKind,
};
use crate::c::source::Span;

/// A position in `Program::symbols`. Two locals of one name get two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Automatic,
    Parameter,
    StaticLocal,
    /// At file scope, or `extern`.
    Global,
    Typedef,
    Enumerator,
    /// Used without a declaration in a bare fragment. Its type is inferred from its uses.
    Undeclared,
}

/// What an attribute promises about a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purity {
    Const,
    Pure,
}

/// A function whose body only chooses among `return`s.
#[derive(Debug)]
pub struct Formula {
    pub parameters: Vec<SymbolId>,
    pub result: Returned,
}

#[derive(Debug)]
pub enum Returned {
    Value(ExprId),
    /// The first if the test holds.
    Either(ExprId, Box<[Self; 2]>),
}

impl Returned {
    /// Its tests and values.
    pub fn expressions(&self) -> Vec<ExprId> {
        match self {
            &Self::Value(value) => vec![value],
            Self::Either(test, arms) => [vec![*test], arms[0].expressions(), arms[1].expressions()].concat(),
        }
    }
}

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    /// Opaque if its declaration is not understood.
    pub ty: Type,
    pub storage: Storage,
    /// The token that declares it.
    pub position: usize,
    /// The tokens within which its name can mean it, unless an inner declaration hides it.
    pub scope: Span,
    /// The tokens that name its type, without storage classes and qualifiers.
    pub type_spelling: String,
    pub initializer: Option<Arc<Initializer>>,
    /// Whether only its initializer gives the length of its array.
    pub is_sized_by_initializer: bool,
    /// The token of the first declaration that gives its size.
    pub sized_at: usize,
    /// The `n` of a parameter `a[static n]`.
    pub minimum_length: Option<ExprId>,
    /// Whether compilers warn if this file-scope name is not used.
    pub is_static: bool,
    /// Whether no other file can name it.
    pub has_internal_linkage: bool,
    pub is_register: bool,
    pub is_thread_local: bool,
    /// Whether another name may mean the same object or function: by an alias or an assembler name.
    pub has_alias: bool,
    /// Whether the linker may replace it, or leave it out. In a shared library, that goes for each exported constant.
    pub is_weak: bool,
    /// Whether a `cleanup` attribute, or one that is not known, may run code when its scope ends.
    pub has_cleanup: bool,
    /// For a function: whether it is what the C standard or the compiler means by its name. A system
    /// header declares it, or it is a builtin, or its prototype is the standard's; and the file does not define it.
    pub is_library: bool,
    /// For a function: never set for a weak one, or for one that another definition may replace.
    pub formula: Option<Box<Formula>>,
    /// For a function: whether each call runs the body that the unit has, with one argument of its type for each parameter.
    pub has_plain_body: bool,
    pub purity: Option<Purity>,
    pub returns_twice: bool,
    /// For a function: whether an attribute may give its statements another meaning.
    pub has_unknown_attribute: bool,
}

/// A function's body, or a bare fragment.
pub struct Body {
    /// The whole definition.
    pub span: Span,
    pub is_fragment: bool,
    /// Also known for most functions that cannot be read.
    pub name: String,
    /// The function, unless it is a fragment or cannot be read.
    pub symbol: Option<SymbolId>,
    pub parameters: Vec<SymbolId>,
    /// The variable lengths in the parameters' types, which run on entry.
    pub parameter_lengths: Vec<ExprId>,
    pub labels: LabelUses,
    /// The block, or the token that could not be parsed.
    pub block: Result<Stmt, usize>,
}

impl Body {
    pub fn label_names(&self) -> impl Iterator<Item = &str> {
        self.block.iter().flat_map(Stmt::all).filter_map(|stmt| match &stmt.kind {
            StmtKind::Labelled(Label::Named(name), _) => Some(name.as_str()),
            _ => None,
        })
    }
}

pub struct Program {
    pub target: Target,
    pub symbols: Vec<Symbol>,
    pub bodies: Vec<Body>,
    /// What `may_be_c89` has found.
    pub(super) is_like_c89: OnceLock<bool>,
    pub(super) symbol_index: OnceLock<SymbolIndex>,
    /// The symbol behind each identifier that uses one, whether or not it is evaluated.
    pub uses: BTreeMap<usize, SymbolId>,
    /// The words in the clauses of pragmas.
    pub pragma_words: BTreeSet<String>,
    /// The tokens that follow a pragma of OpenMP or its like.
    pub after_thread_pragmas: BTreeSet<usize>,
    /// Those at which threads may wait for each other.
    pub meeting_places: BTreeSet<usize>,
    /// Those of them whose statement may run while the code after it does.
    pub deferred_statements: BTreeSet<usize>,
    /// The strings that, as a format, may print a pointer.
    pub pointer_formats: BTreeSet<usize>,
    /// The names that may be those of something else to the assembler.
    pub(super) assembler_names: BTreeSet<String>,
    /// The tokens of the `struct` and `union` that declare a tag only by naming it first.
    pub(super) first_mentions: BTreeSet<usize>,
    pub(super) records: Vec<Record>,
    pub(super) exprs: Vec<Expr>,
    pub(super) places: Vec<Place>,
    pub(super) expr_extents: Extents,
    pub(super) place_extents: Extents,
}

impl Index<SymbolId> for Program {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0]
    }
}

impl Index<ExprId> for Program {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

impl Index<PlaceId> for Program {
    type Output = Place;

    fn index(&self, id: PlaceId) -> &Place {
        &self.places[id.0 as usize]
    }
}

impl Index<RecordId> for Program {
    type Output = Record;

    fn index(&self, id: RecordId) -> &Record {
        &self.records[id.0]
    }
}

impl Program {
    pub fn declares(&self, name: &str) -> bool {
        self.symbols_called(name).next().is_some()
    }

    /// Its tokens, without brackets around it. An implicit conversion has those of its operand.
    pub fn span(&self, expr: ExprId) -> &Span {
        self.expr_extents.bare(expr.0)
    }

    pub fn span_with_brackets(&self, expr: ExprId) -> &Span {
        self.expr_extents.with_brackets(expr.0)
    }

    pub fn place_span(&self, place: PlaceId) -> &Span {
        self.place_extents.bare(place.0)
    }

    pub fn place_span_with_brackets(&self, place: PlaceId) -> &Span {
        self.place_extents.with_brackets(place.0)
    }

    /// The expression inside any conversions.
    pub fn unconverted(&self, expr: ExprId) -> ExprId {
        if let ExprKind::Convert(inner) = self[expr].kind { self.unconverted(inner) } else { expr }
    }

    /// The variable, if `expr` loads all of one.
    pub fn loaded_variable(&self, expr: ExprId) -> Option<SymbolId> {
        if let ExprKind::Load(place) = self[expr].kind { self[place].as_variable() } else { None }
    }

    /// The function that `callee` names, unless it is a pointer that is computed.
    pub fn named_function(&self, callee: ExprId) -> Option<SymbolId> {
        let ExprKind::Address(place) = self[callee].kind else { return None };
        self[place].as_variable().filter(|&symbol| matches!(self[symbol].ty.kind, TypeKind::Function(_)))
    }

    /// The function, if `call` is a call that names one.
    pub fn called_function(&self, call: ExprId) -> Option<SymbolId> {
        if let ExprKind::Call(function, _) = self[call].kind { self.named_function(function) } else { None }
    }

    /// Empty unless `call` is a call.
    pub fn arguments(&self, call: ExprId) -> &[ExprId] {
        if let ExprKind::Call(_, arguments) = &self[call].kind { arguments } else { &[] }
    }

    /// Whether new text must keep to C89: the flags ask for that, or the functions declare only where C89 does.
    pub fn may_be_c89(&self) -> bool {
        let blocks = self.bodies.iter().filter_map(|body| body.block.as_ref().ok());
        !self.target.dialect.is_c99
            || *self.is_like_c89.get_or_init(|| !blocks.flat_map(Stmt::all).any(Stmt::declares_late))
    }

    pub fn global_called(&self, name: &str) -> Option<SymbolId> {
        self.symbols_called(name).find(|(_, own)| own.storage == Storage::Global).map(|(id, _)| id)
    }

    /// The expressions directly in `expr`, those of its place too.
    pub fn operands(&self, expr: ExprId) -> Vec<ExprId> {
        use ExprKind::*;
        match &self[expr].kind {
            Integer(_) | Floating(_) | Table | SizeOf(_) | Unknown { .. } => Vec::new(),
            Load(place) | Address(place) => self.place_operands(*place),
            Convert(only) | Unary(_, only) => vec![*only],
            Arithmetic(_, left, right) | Compare(_, left, right) | Logical(_, left, right) => vec![*left, *right],
            Offset { pointer: left, distance: right, .. } | Distance(left, right) | Comma(left, right) => {
                vec![*left, *right]
            }
            Choice(test, if_true, if_false) => vec![*test, *if_true, *if_false],
            Assign(target, value) | Update { target, operand: value, .. } => {
                [self.place_operands(*target), vec![*value]].concat()
            }
            Call(function, arguments) => [&[*function], arguments.as_slice()].concat(),
            Prepared(first, value) => [first.as_slice(), &[*value]].concat(),
        }
    }

    /// What finding the place evaluates.
    pub fn place_operands(&self, place: PlaceId) -> Vec<ExprId> {
        let mut operands = match &self[place].base {
            Base::Variable(_) | Base::Text => Vec::new(),
            Base::Pointee(pointer) => vec![*pointer],
            Base::Temporary(initializer) => initializer.parts.iter().map(|part| part.value).collect(),
        };
        for projection in &self[place].projections {
            if let Projection::Element(index) = projection {
                operands.push(*index);
            }
        }
        operands
    }

    /// `expr` and all expressions below it.
    pub fn subexpressions(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        let mut pending = vec![expr];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self.operands(next).into_iter().rev());
            Some(next)
        })
    }

    /// Whether evaluating `expr` once more, or once less, could show.
    pub fn may_have_effects(&self, expr: ExprId) -> bool {
        self.subexpressions(expr).any(|own| match self[own].kind {
            ExprKind::Assign(..) | ExprKind::Update { .. } | ExprKind::Call(..) | ExprKind::Unknown { .. } => true,
            ExprKind::Load(place) => self[place].ty.is_volatile || self[place].ty.is_atomic,
            _ => false,
        })
    }

    pub fn bit_field(&self, place: PlaceId) -> Option<BitField> {
        match self[place].projections.last()? {
            Projection::Field(record, index) => self[*record].fields[*index].bit_field,
            Projection::Element(_) => None,
        }
    }

    /// `None` unless size and alignment are constant and certain. As in GNU C, `void` has one byte.
    pub fn layout(&self, ty: &Type) -> Option<Layout> {
        let natural = match &ty.kind {
            TypeKind::Array(element, Length::Fixed(length)) => {
                let element = self.layout(element)?;
                Layout { size: element.size.checked_mul(*length)?, ..element }
            }
            TypeKind::Array(..) | TypeKind::Opaque | TypeKind::Function(_) => return None,
            TypeKind::Record(record) => self[*record].layout?,
            TypeKind::Number { layout, .. } => (*layout)?,
            TypeKind::Void | TypeKind::Bool | TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer(_) => {
                self.target.scalar_layout(ty)?
            }
        };
        Some(Layout { alignment: ty.alignment.unwrap_or(natural.alignment), ..natural })
    }

    pub fn size_of(&self, ty: &Type) -> Option<u64> {
        self.layout(ty).map(|layout| layout.size)
    }

    /// Whether `test` holds for the type, or for an element or field in it.
    pub fn has_part(&self, ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
        test(ty)
            || match &ty.kind {
                TypeKind::Array(element, _) => self.has_part(element, test),
                TypeKind::Record(record) => self[*record].fields.iter().any(|field| self.has_part(&field.ty, test)),
                _ => false,
            }
    }

    /// Whether `sizeof` works on a record, or an array of records, before token `position`.
    pub fn is_complete_at(&self, ty: &Type, position: usize) -> bool {
        !matches!(ty.innermost().kind, TypeKind::Record(record) if self[record].end > position)
    }

    /// Whether a `cleanup` function may run where the scope of this block or loop ends.
    pub fn runs_cleanup(&self, scope: &Stmt) -> bool {
        let declarations = scope.children().into_iter().filter_map(|item| item.unlabelled().as_declaration());
        declarations.flat_map(|own| &own.declarators).any(|declarator| self[declarator.symbol].has_cleanup)
    }

    pub fn names_tag_first(&self, span: &Span) -> bool {
        self.first_mentions.range(span.clone()).next().is_some()
    }

    /// Whether the unit gives a name of the standard library a meaning of its own, which `__builtin_` then has too.
    pub fn redefines(&self, name: &str) -> bool {
        self.assembler_names.contains(name)
            || self.symbols_called(name).any(|(_, own)| own.storage == Storage::Global && !own.is_library)
    }

    /// Whether the threads of a pragma may have copies of their own: it names the symbol, or that is thread-local.
    pub fn is_in_pragma(&self, symbol: SymbolId) -> bool {
        self.pragma_words.contains(&self[symbol].name)
            || self[symbol].is_thread_local && !self.after_thread_pragmas.is_empty()
    }
}
