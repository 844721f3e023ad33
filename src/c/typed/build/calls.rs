//! Builds calls, and declares the functions that are called without a declaration.

use super::fragments::BOUND_HELPERS;
use super::{Builder, opaque};
use crate::c::source::Span;
use crate::c::typed::{ExprId, ExprKind, Signature, Storage, SymbolId, Type, TypeKind};

impl Builder<'_> {
    /// Declares a name that nothing declares. Unless it is called, only the compiler knows what it is.
    pub(super) fn declare_implicitly(&mut self, position: usize) -> SymbolId {
        let (name, is_fragment) = (self.tokens.text(position), self.inferred.is_some());
        if let Some(&earlier) = self.globals.get(name) {
            return earlier;
        }
        let unprototyped = |result: Type| Signature { result, parameters: None, is_variadic: false };
        let is_helper = is_fragment && BOUND_HELPERS.contains(&name);
        let known = self.known_signature(name);
        // It may be a keyword that is newer than this grammar, such as `_Defer`.
        if known.is_none() && matches!(name.as_bytes(), [b'_', b'A'..=b'Z', ..]) && !is_fragment {
            self.misread = Some(position);
        }
        let is_library = known.is_some() || is_helper || name.starts_with("__builtin_");
        let signature = known.or_else(|| match self.tokens.text(position + 1) {
            "(" if name.starts_with("__") => Some(unprototyped(opaque())),
            "(" if is_fragment && !is_helper => {
                Some(unprototyped(Type::of(TypeKind::Number { name: format!("{name}()").into(), layout: None })))
            }
            "(" => Some(unprototyped(self.int())),
            _ => None,
        });
        let ty = signature.map_or_else(opaque, |signature| Type::of(TypeKind::Function(signature.into())));
        let symbol = self.declare_in(0, position, ty, if is_fragment { Storage::Undeclared } else { Storage::Global });
        self.program.symbols[symbol.0].is_library = is_library;
        symbol
    }

    pub(super) fn call(&mut self, function: ExprId, mut arguments: Vec<ExprId>, span: Span) -> ExprId {
        let Some(TypeKind::Function(signature)) = self.program[function].ty.element().map(|ty| ty.kind.clone()) else {
            return self.unknown(opaque(), span);
        };
        let symbol = self.program.named_function(function).map(|symbol| &self.program[symbol]);
        let name = symbol.map_or("", |symbol| self.tokens.text(symbol.position));
        let is_undeclared = symbol.is_some_and(|symbol| symbol.storage == Storage::Undeclared);
        if is_undeclared && BOUND_HELPERS.contains(&name) {
            return self.bound_helper(function, &arguments, span);
        }
        if signature.parameters.is_none() && name.starts_with("__") && signature.result.is_opaque() {
            return self.unknown_builtin(name, &arguments, span);
        }
        // Compilers evaluate the hint only if they cannot fold the call.
        if name == "__builtin_expect" && arguments.iter().skip(1).any(|&hint| self.program.may_have_effects(hint)) {
            return self.unknown(signature.result.clone(), span);
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            match signature.parameters.as_ref().map(|parameters| parameters.get(index)) {
                Some(Some(parameter)) => *argument = self.converted(*argument, parameter),
                None if name.starts_with("__builtin_") => {}
                _ => *argument = self.promoted_by_default(*argument),
            }
        }
        self.add(ExprKind::Call(function, arguments), signature.result.clone(), span)
    }

    /// It is no `Call`, since it need not evaluate its arguments, and may assign to them.
    fn unknown_builtin(&mut self, name: &str, arguments: &[ExprId], span: Span) -> ExprId {
        let ty = match (name, arguments) {
            ("__builtin_constant_p", [only]) if self.program.constant(*only).is_some() => {
                return self.add(ExprKind::Integer(1), self.int(), span);
            }
            ("__builtin_constant_p" | "__builtin_classify_type", _) => self.int(),
            ("__builtin_object_size" | "__builtin_dynamic_object_size", _) => {
                Type::int(self.program.target.size_type())
            }
            ("__builtin_va_start" | "__builtin_va_end" | "__builtin_va_copy", _) => Type::of(TypeKind::Void),
            _ => opaque(),
        };
        self.unknown(ty, span)
    }

    /// `min` and the like are macros where a fragment is used, so they take the type of their arguments.
    fn bound_helper(&mut self, function: ExprId, arguments: &[ExprId], span: Span) -> ExprId {
        let types: Option<Vec<Type>> = arguments.iter().map(|argument| self.promoted_type(*argument)).collect();
        let common =
            types.and_then(|types| types.into_iter().reduce(|first, second| self.common_type(&first, &second)));
        let Some(ty) = common else { return self.unknown(opaque(), span) };
        let arguments = arguments.iter().map(|argument| self.converted(*argument, &ty)).collect();
        self.add(ExprKind::Call(function, arguments), ty, span)
    }
}
