//! What is known about called functions.

use std::collections::HashMap;

use super::syntax::{Expr, ExprKind, Names, Storage, SymbolId, TypeKind, Visit};

/// The `<math.h>` functions that touch no memory but `errno`, without their `f` or `l`.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs \
    fdim floor fma fmax fmin fmod hypot ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround nearbyint \
    nextafter pow remainder rint round scalbn sin sinh sqrt tan tanh tgamma trunc";
const NEVER_SET_ERRNO: &str = "abs labs llabs fabs fabsf fabsl fmin fminf fmax fmaxf floor floorf ceil ceilf isnan \
    isinf isinf_sign isfinite signbit inf inff huge_val huge_valf expect";
/// What Pluto's users call without declaring it.
const BOUND_HELPERS: &str = "min max floord ceild MIN MAX";
const ONLY_READ: &str = "puts fputs fwrite memcmp strcmp strncmp strlen";
const MAX_FORMULA_DEPTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// Its result depends on its arguments alone, and it does nothing else.
    Pure,
    /// Pure, but for `errno`.
    Math,
    /// Reads through its pointer arguments, and keeps none of them.
    OnlyReads,
    /// `printf`: keeps no pointer either, but `%n` writes through one.
    Formats,
    /// `memcpy` and the like: writes through its first argument, reads through its second.
    Copies,
    Frees,
    /// `setjmp`
    ReturnsTwice,
    Unknown,
}

fn is_in(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|word| word == name)
}

/// The name of the function, unless the program declares it or it is a pointer.
pub fn standard_name<'a>(names: &'a Names, function: &Expr) -> Option<&'a str> {
    let symbol = &names[function.as_name()?];
    (!symbol.is_users && symbol.formula.is_none()).then(|| symbol.name.trim_start_matches("__builtin_"))
}

pub fn callee(names: &Names, function: &Expr) -> Callee {
    if let Some(name) = standard_name(names, function) {
        let is_math = is_in(MATH, name) || name.strip_suffix(['f', 'l']).is_some_and(|stem| is_in(MATH, stem));
        return match name {
            _ if is_in(NEVER_SET_ERRNO, name) || is_in(BOUND_HELPERS, name) => Callee::Pure,
            _ if is_math => Callee::Math,
            _ if is_in(ONLY_READ, name) => Callee::OnlyReads,
            "printf" | "fprintf" => Callee::Formats,
            "memcpy" | "memmove" | "memset" => Callee::Copies,
            "free" => Callee::Frees,
            _ if name.ends_with("setjmp") => Callee::ReturnsTwice,
            _ => Callee::Unknown,
        };
    }
    function
        .as_name()
        .map_or(Callee::Unknown, |symbol| users_function(names, symbol, MAX_FORMULA_DEPTH, &mut HashMap::new()))
}

fn users_function(
    names: &Names,
    function: SymbolId,
    depth: usize,
    known: &mut HashMap<(SymbolId, usize), Callee>,
) -> Callee {
    if let Some(&kind) = known.get(&(function, depth)) {
        return kind;
    }
    let symbol = &names[function];
    let kind = match (symbol.promise, &symbol.formula) {
        (Some("const"), _) => Callee::Pure,
        (_, Some((parameters, _, value))) if depth > 0 => {
            let kinds = Visit::Expr(value).expressions().map(|expr| match &expr.kind {
                ExprKind::Name(id) if parameters.contains(id) && !names[*id].ty.is_pointer() => Callee::Pure,
                ExprKind::Name(id) if matches!(names[*id].storage, Storage::Enumerator(_)) => Callee::Pure,
                ExprKind::Name(id) if names[*id].formula.is_some() => users_function(names, *id, depth - 1, known),
                ExprKind::Name(_) if standard_name(names, expr).is_some() => callee(names, expr),
                ExprKind::Unary(operator, _) if operator == "*" => Callee::Unknown,
                ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unmodelled(..) => {
                    Callee::Unknown
                }
                _ => Callee::Pure,
            });
            kinds.fold(Callee::Pure, |so_far, kind| match (so_far, kind) {
                (Callee::Pure, Callee::Pure) => Callee::Pure,
                (Callee::Pure | Callee::Math, Callee::Pure | Callee::Math) => Callee::Math,
                _ => Callee::Unknown,
            })
        }
        // It could still return its argument, unless the result is no pointer.
        (Some("pure"), _) if matches!(symbol.ty.kind, TypeKind::Function) && !symbol.may_return_pointer => {
            Callee::OnlyReads
        }
        _ => Callee::Unknown,
    };
    known.insert((function, depth), kind);
    kind
}

/// If `expr` is a call that returns fresh memory: whether that is zeroed.
pub fn allocation(names: &Names, expr: &Expr) -> Option<bool> {
    let ExprKind::Call(function, _) = &expr.uncast().kind else { return None };
    let name = standard_name(names, function)?;
    is_in("malloc calloc aligned_alloc alloca", name).then_some(name == "calloc")
}

/// Whether `expr` is `0` or `NULL`.
pub fn is_zero(expr: &Expr) -> bool {
    matches!(&expr.uncast().kind, ExprKind::Number(text) if text == "0")
}
