//! Which declaration each name means.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::c::typed::{Length, Storage, Symbol, SymbolId, Type, TypeKind};

/// Functions that compilers take to return twice by their name, whatever underscores come before it.
const RETURNING_TWICE: [&str; 7] =
    ["setjmp", "sigsetjmp", "builtin_setjmp", "qsetjmp", "savectx", "vfork", "getcontext"];

pub struct Scope<'a> {
    pub symbols: FxHashMap<&'a str, SymbolId>,
    pub tags: FxHashMap<&'a str, Type>,
    /// The token after it.
    pub end: usize,
}

impl Scope<'_> {
    pub fn until(end: usize) -> Self {
        Self { symbols: FxHashMap::default(), tags: FxHashMap::default(), end }
    }
}

impl<'a> Builder<'a> {
    /// Builds within a new scope, which ends before token `end`.
    pub(super) fn scoped<T>(&mut self, end: usize, build: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::until(end));
        let built = build(self);
        self.scopes.pop();
        built
    }

    pub(super) fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("the file has a scope")
    }

    pub(super) fn is_at_file_scope(&self) -> bool {
        self.scopes.len() == 1
    }

    pub(super) fn lookup(&self, name: &str) -> Option<SymbolId> {
        self.scopes.iter().rev().find_map(|scope| scope.symbols.get(name).copied())
    }

    pub(super) fn lookup_tag(&self, tag: &str) -> Option<Type> {
        self.scopes.iter().rev().find_map(|scope| scope.tags.get(tag).cloned())
    }

    /// Declares the identifier at `position` in the innermost scope.
    pub(super) fn declare(&mut self, position: usize, ty: Type, storage: Storage) -> SymbolId {
        self.declare_in(self.scopes.len() - 1, position, ty, storage)
    }

    pub(super) fn declare_in(&mut self, level: usize, position: usize, ty: Type, storage: Storage) -> SymbolId {
        let (name, end) = (self.tokens.text(position), self.scopes[level].end);
        let id = match self.globals.get(name) {
            Some(&id) if storage == Storage::Global => {
                // The symbol keeps its first position, so later stages would not see what it hides here.
                if self.lookup(name).is_some_and(|hidden| hidden != id) {
                    self.misread = Some(position);
                }
                let known = &mut self.program.symbols[id.0];
                if matches!(known.ty.kind, TypeKind::Array(_, Length::Unknown)) {
                    known.sized_at = position;
                }
                known.ty = composite(&known.ty, ty);
                known.scope.end = known.scope.end.max(end);
                id
            }
            _ => self.add_symbol(name, position, ty, storage, end),
        };
        if storage == Storage::Global {
            self.globals.insert(name, id);
        }
        self.scopes[level].symbols.insert(name, id);
        id
    }

    pub(super) fn add_symbol(
        &mut self,
        name: &str,
        position: usize,
        ty: Type,
        storage: Storage,
        end: usize,
    ) -> SymbolId {
        let may_be_function = matches!(ty.kind, TypeKind::Function(_) | TypeKind::Opaque);
        self.program.symbols.push(Symbol {
            name: name.to_owned(),
            ty,
            storage,
            position,
            scope: position..end,
            type_spelling: "int".to_owned(),
            initializer: None,
            is_sized_by_initializer: false,
            sized_at: position,
            minimum_length: None,
            is_static: false,
            has_internal_linkage: false,
            is_register: false,
            is_thread_local: false,
            has_alias: false,
            is_weak: false,
            has_cleanup: false,
            is_library: false,
            has_plain_body: false,
            formula: None,
            purity: None,
            has_unknown_attribute: false,
            returns_twice: may_be_function && RETURNING_TWICE.contains(&name.trim_start_matches('_')),
        });
        SymbolId(self.program.symbols.len() - 1)
    }
}

/// The type of a global that is declared again: the one that says more.
fn composite(earlier: &Type, later: Type) -> Type {
    let says_less = match (&earlier.kind, &later.kind) {
        (TypeKind::Opaque, _) | (TypeKind::Array(..), TypeKind::Array(_, Length::Unknown)) => true,
        (TypeKind::Function(first), TypeKind::Function(second)) => {
            second.parameters.is_none() && first.parameters.is_some() && first.result == second.result
        }
        _ => false,
    };
    if says_less { earlier.clone() } else { later }
}
