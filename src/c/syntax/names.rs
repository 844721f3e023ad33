//! Symbols and records, and the types of the expressions that name them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Expr, ExprKind, IntType, Type, TypeKind};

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
    /// An enumeration constant: `initializer`, or 0, plus this offset.
    Enumerator(i128),
    /// Used without a declaration, as in a bare fragment.
    Undeclared,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    /// The token that declares it.
    pub position: usize,
    /// The tokens that name its type, without storage classes and qualifiers.
    pub type_spelling: String,
    pub initializer: Option<Rc<Expr>>,
    /// For a function that is one `return`: its parameters, its result type and that expression.
    pub formula: Option<(Vec<SymbolId>, Type, Rc<Expr>)>,
    /// For a function: whether the program, not a system header, declares it.
    pub is_users: bool,
    /// For a function: `const` or `pure`, if an attribute says so.
    pub promise: Option<&'static str>,
    pub may_return_pointer: bool,
    /// For a function: roughly what it returns.
    pub result: Type,
    pub is_static: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub is_union: bool,
    /// An anonymous member has an empty name.
    pub fields: Vec<(String, Type)>,
}

/// Everything that names refer to.
#[derive(Default)]
pub struct Names {
    pub symbols: Vec<Symbol>,
    pub records: Vec<Record>,
    /// The symbol behind each identifier that uses one.
    pub uses: BTreeMap<usize, SymbolId>,
    /// The value of the `case` at each token: none for `default`, and two for a range.
    pub case_values: BTreeMap<usize, Vec<Expr>>,
    pub long_bits: u32,
    pub pragma_words: BTreeSet<String>,
}

impl std::ops::Index<SymbolId> for Names {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0]
    }
}

impl Names {
    /// The type of a field, and whether it shares memory with other fields.
    pub fn field(&self, whole: &Type, name: &str) -> Option<(Type, bool)> {
        let TypeKind::Record(index) = whole.kind else { return None };
        let record = &self.records[index];
        let (ty, is_shared) = record.fields.iter().find_map(|(field, ty)| match field.as_str() {
            "" => self.field(ty, name),
            _ => (field == name).then(|| (ty.clone(), false)),
        })?;
        Some((ty.inside(whole), is_shared || record.is_union))
    }

    /// Whether accessing an object of this type accesses something volatile.
    pub fn has_volatile_part(&self, ty: &Type) -> bool {
        ty.is_volatile
            || match &ty.kind {
                TypeKind::Array(element, _) => self.has_volatile_part(element),
                TypeKind::Record(index) => {
                    self.records[*index].fields.iter().any(|(_, field)| self.has_volatile_part(field))
                }
                _ => false,
            }
    }

    /// Whether it is a record that ends in an array, which may be longer than it is declared.
    pub fn may_run_past_its_end(&self, ty: &Type) -> bool {
        let TypeKind::Record(index) = ty.kind else { return false };
        let record = &self.records[index];
        let mut last = record.fields.iter().rev().take(if record.is_union { usize::MAX } else { 1 });
        last.any(|(_, field)| field.is_array() || self.may_run_past_its_end(field))
    }

    /// Whether a pragma names the symbol, and so may give threads copies of their own.
    pub fn is_in_pragma(&self, symbol: SymbolId) -> bool {
        self.pragma_words.contains(&self[symbol].name)
    }

    /// Whether a variable declared among `tokens` has an attribute that may be `cleanup`.
    pub fn may_have_cleanup_in(&self, tokens: &std::ops::Range<usize>) -> bool {
        let mut declared = self.symbols.iter().filter(|symbol| tokens.contains(&symbol.position));
        declared.any(|symbol| symbol.ty.is_volatile && matches!(symbol.ty.kind, TypeKind::Unknown))
    }

    /// The type of an lvalue or of a pointer expression. Arithmetic results are unknown.
    pub fn type_of(&self, expr: &Expr) -> Type {
        let pointer = |operand: &Expr| Some(self.type_of(operand)).filter(|ty| ty.element().is_some());
        let found = match &expr.kind {
            ExprKind::Name(symbol) => Some(self[*symbol].ty.clone()),
            ExprKind::Group(inner) | ExprKind::Increment(_, inner) | ExprKind::Assign(_, inner, _) => {
                Some(self.type_of(inner))
            }
            ExprKind::Cast(ty, ..) => Some(ty.clone()),
            ExprKind::Index(left, right) => pointer(left).or_else(|| pointer(right)).and_then(|ty| ty.element()),
            ExprKind::Unary(operator, operand) if operator == "*" => self.type_of(operand).element(),
            ExprKind::Unary(operator, operand) if operator == "&" => {
                Some(Type::of(TypeKind::Pointer(self.type_of(operand).into())))
            }
            ExprKind::Binary(operator, _, right) if operator == "," => Some(self.type_of(right)),
            ExprKind::Binary(operator, left, right) if operator == "+" || operator == "-" => {
                match (pointer(left), pointer(right)) {
                    (Some(ty), None) | (None, Some(ty)) => {
                        ty.element().map(|element| Type::of(TypeKind::Pointer(element.into())))
                    }
                    _ => None,
                }
            }
            ExprKind::Member { object, name, through_pointer } => {
                let whole = self.type_of(object);
                let whole = if *through_pointer { whole.element() } else { Some(whole) };
                whole.and_then(|whole| self.field(&whole, name)).map(|(ty, _)| ty)
            }
            _ => None,
        };
        found.unwrap_or_default()
    }

    /// The value and type of an integer literal.
    pub fn integer_literal(&self, text: &str) -> Option<(i128, IntType)> {
        if let [b'\'', plain @ (b' '..=b'[' | b']'..=b'~'), b'\''] = text.as_bytes() {
            return Some(((*plain).into(), IntType::INT));
        }
        let text = text.to_ascii_lowercase();
        let digits = text.trim_end_matches(['u', 'l']);
        let suffix = &text[digits.len()..];
        let (radix, digits) = match digits.as_bytes() {
            [b'0', b'x', ..] => (16, &digits[2..]),
            [b'0', b'b', ..] => (2, &digits[2..]),
            [b'0', ..] => (8, digits),
            _ => (10, digits),
        };
        let value = i128::from(u64::from_str_radix(digits, radix).ok()?);
        let widths = [32, self.long_bits, 64].into_iter().skip(suffix.matches('l').count());
        let candidates = widths.flat_map(|bits| [true, false].map(|is_signed| IntType { bits, is_signed }));
        let mut allowed = candidates
            .filter(|ty| if ty.is_signed { !suffix.contains('u') } else { radix != 10 || suffix.contains('u') });
        allowed.find(|ty| ty.range().contains(&value)).map(|ty| (value, ty))
    }
}
