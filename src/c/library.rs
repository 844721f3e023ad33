//! What is known about called functions.

use std::collections::HashMap;

use super::COptions;
use super::typed::{ExprId, ExprKind, Program, Purity, Returned, Storage, SymbolId, TypeKind};
use crate::limits::MAX_FORMULA_DEPTH;

/// The `<math.h>` functions that touch no memory but `errno`, without their `f` or `l`.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 fdim fma fmod \
    hypot ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround nearbyint nextafter pow remainder rint \
    scalbn sin sinh sqrt tan tanh tgamma";
/// Those that never set `errno`.
const EXACT_MATH: &str = "ceil copysign fabs floor fmax fmin round trunc";
const FLOAT_SUFFIXES: [&str; 3] = ["", "f", "l"];
const PURE: &str = "abs labs llabs isnan isinf isfinite signbit";
/// Pure under the prefix `__builtin_` only, and also with the suffix `f`, `l` or `ll`.
const PURE_BUILTINS: &str = "bswap16 bswap32 bswap64 clrsb clz ctz expect ffs fpclassify huge_val inf isgreater \
    isgreaterequal isinf_sign isless islessequal islessgreater isnormal isunordered nan nans parity popcount signbit";
/// What Pluto's users call in a fragment without declaring it.
const BOUND_HELPERS: &str = "min max floord ceild MIN MAX";
const ONLY_READ: &str = "puts fputs fwrite memcmp strcmp strncmp strlen";
/// Compilers go by these names, whoever declares them.
const RETURN_TWICE: &str = "setjmp sigsetjmp savectx vfork getcontext swapcontext";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// Its result depends on its arguments alone, and it does nothing else.
    Pure,
    /// Pure, but for `errno`.
    Math,
    /// Only reads through its pointer arguments, and keeps none of them.
    OnlyReads,
    /// `printf`: keeps no pointer either, but `%n` writes through one.
    Formats,
    /// `memset`
    Fills,
    /// `memcpy` and `memmove`
    Copies,
    Allocates,
    /// `calloc`
    AllocatesZeros,
    Frees,
    /// A function of the file, which has an `Interface`.
    Followed {
        is_opaque: bool,
    },
    /// `setjmp`
    ReturnsTwice,
    Unknown,
}

impl Callee {
    /// Whether it may run any code, and so touch all memory that is not private.
    pub fn is_opaque(self) -> bool {
        match self {
            Self::OnlyReads | Self::Formats | Self::ReturnsTwice | Self::Unknown => true,
            Self::Pure | Self::Math | Self::Fills | Self::Copies => false,
            Self::Allocates | Self::AllocatesZeros | Self::Frees => false,
            Self::Followed { is_opaque } => is_opaque,
        }
    }
}

fn is_in(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|word| word == name)
}

fn is_in_with_suffix(list: &str, name: &str, suffixes: &[&str]) -> bool {
    suffixes.iter().filter_map(|suffix| name.strip_suffix(suffix)).any(|stem| is_in(list, stem))
}

/// The name of a function of the standard library or of the compiler, without `__builtin_`.
pub fn standard_name(program: &Program, function: ExprId) -> Option<&str> {
    let symbol = &program[program.named_function(function)?];
    symbol.is_library.then(|| symbol.name.trim_start_matches("__builtin_"))
}

pub fn callee(program: &Program, options: &COptions, function: ExprId) -> Callee {
    let Some(symbol) = program.named_function(function) else { return Callee::Unknown };
    let name = &program[symbol].name;
    let returns_pointer = matches!(&program[symbol].ty.kind, TypeKind::Function(own) if own.result.is_pointer());
    if options.allocators.iter().any(|(get, _)| get == name) && returns_pointer {
        return Callee::Allocates;
    }
    if options.allocators.iter().any(|(_, put)| put == name) {
        return Callee::Frees;
    }
    match declared_kind(program, symbol, MAX_FORMULA_DEPTH, &mut HashMap::new()) {
        Callee::Math if options.keeps_errno => Callee::OnlyReads,
        kind => kind,
    }
}

type Kinds = HashMap<(SymbolId, usize), Callee>;

fn declared_kind(program: &Program, function: SymbolId, depth: usize, known: &mut Kinds) -> Callee {
    if let Some(&kind) = known.get(&(function, depth)) {
        return kind;
    }
    let symbol = &program[function];
    let bare_name = symbol.name.trim_start_matches("__builtin").trim_start_matches('_');
    let returns_number = matches!(&symbol.ty.kind, TypeKind::Function(own)
        if matches!(own.result.kind, TypeKind::Bool | TypeKind::Float(_)) || own.result.as_int().is_some());
    let kind = match (symbol.purity, &symbol.formula) {
        _ if symbol.returns_twice || is_in(RETURN_TWICE, bare_name) => Callee::ReturnsTwice,
        _ if symbol.is_library => library_kind(program, &symbol.name),
        (Some(Purity::Const), _) => Callee::Pure,
        (_, Some(formula)) if depth > 0 => formula_kind(program, &formula.result, depth, known),
        (Some(Purity::Pure), _) if returns_number => Callee::OnlyReads,
        _ => Callee::Unknown,
    };
    known.insert((function, depth), kind);
    kind
}

fn library_kind(program: &Program, full_name: &str) -> Callee {
    let name = full_name.trim_start_matches("__builtin_");
    let is_fragment = program.bodies.iter().any(|body| body.is_fragment);
    match name {
        _ if name != full_name && is_in_with_suffix(PURE_BUILTINS, name, &["", "f", "l", "ll"]) => Callee::Pure,
        _ if is_in(PURE, name) || is_in_with_suffix(EXACT_MATH, name, &FLOAT_SUFFIXES) => Callee::Pure,
        _ if is_fragment && is_in(BOUND_HELPERS, name) => Callee::Pure,
        _ if is_in_with_suffix(MATH, name, &FLOAT_SUFFIXES) => Callee::Math,
        _ if is_in(ONLY_READ, name) => Callee::OnlyReads,
        "printf" | "fprintf" => Callee::Formats,
        "memset" => Callee::Fills,
        "memcpy" | "memmove" => Callee::Copies,
        "malloc" | "aligned_alloc" | "alloca" => Callee::Allocates,
        "calloc" => Callee::AllocatesZeros,
        "free" => Callee::Frees,
        _ => Callee::Unknown,
    }
}

/// A formula is pure if it loads only its parameters, and calls only pure functions.
fn formula_kind(program: &Program, result: &Returned, depth: usize, known: &mut Kinds) -> Callee {
    let mut kind = Callee::Pure;
    for expr in result.expressions().into_iter().flat_map(|root| program.subexpressions(root)) {
        let own = match program[expr].kind {
            ExprKind::Load(place) => match program[place].as_variable().map(|symbol| &program[symbol]) {
                Some(symbol) if symbol.storage == Storage::Parameter && !symbol.ty.is_volatile => Callee::Pure,
                _ => Callee::Unknown,
            },
            ExprKind::Call(function, _) => program
                .named_function(function)
                .map_or(Callee::Unknown, |inner| declared_kind(program, inner, depth - 1, known)),
            ExprKind::Assign(..) | ExprKind::Update { .. } | ExprKind::Unknown { .. } => Callee::Unknown,
            _ => Callee::Pure,
        };
        match own {
            Callee::Pure => {}
            Callee::Math => kind = Callee::Math,
            _ => return Callee::Unknown,
        }
    }
    kind
}

/// Whether `expr` is `0` or `NULL`.
pub fn is_zero(program: &Program, expr: ExprId) -> bool {
    matches!(program[program.unconverted(expr)].kind, ExprKind::Integer(0))
}
