//! What is known about called functions, on the typed form.

use crate::c::COptions;
use crate::c::typed::{ExprId, Program, Purity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Pure,
    Math,
    OnlyReads,
    Formats,
    Fills,
    Copies,
    Allocates,
    AllocatesZeros,
    Frees,
    ReturnsTwice,
    Unknown,
}

pub fn standard_name(program: &Program, function: ExprId) -> Option<&str> {
    let symbol = &program[program.named_function(function)?];
    symbol.is_library.then(|| symbol.name.trim_start_matches("__builtin_"))
}

pub fn callee(program: &Program, _: &COptions, function: ExprId) -> Callee {
    let Some(symbol) = program.named_function(function).map(|symbol| &program[symbol]) else { return Callee::Unknown };
    let is_numeric = || match &symbol.ty.kind {
        crate::c::typed::TypeKind::Function(own) => {
            matches!(own.result.kind, crate::c::typed::TypeKind::Float(_))
                && own.parameters.iter().flatten().all(|ty| ty.is_arithmetic())
        }
        _ => false,
    };
    match standard_name(program, function) {
        _ if symbol.returns_twice => Callee::ReturnsTwice,
        _ if symbol.purity == Some(Purity::Const) => Callee::Pure,
        Some("puts" | "fputs" | "fwrite" | "memcmp" | "strcmp" | "strncmp" | "strlen") => Callee::OnlyReads,
        Some("printf" | "fprintf") => Callee::Formats,
        Some("memset") => Callee::Fills,
        Some("memcpy" | "memmove") => Callee::Copies,
        Some("malloc" | "aligned_alloc" | "alloca") => Callee::Allocates,
        Some("calloc") => Callee::AllocatesZeros,
        Some("free") => Callee::Frees,
        Some("isnan" | "isinf" | "isinf_sign" | "isfinite" | "signbit" | "nan" | "nanf") => Callee::Pure,
        Some(_) if is_numeric() => Callee::Math,
        _ => Callee::Unknown,
    }
}
