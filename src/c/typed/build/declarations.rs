//! Declares objects, functions and typedefs.

use std::sync::Arc;

use super::declarators::Shape;
use super::specifiers::Specifiers;
use super::{Builder, Node, Rule, children, opaque};
use crate::c::typed::{Declaration, Declarator, Initializer, Length, Storage, SymbolId, Type, TypeKind};

impl<'a> Builder<'a> {
    pub(super) fn declaration(&mut self, node: &Node<'_>) -> Declaration {
        let parts = children(node);
        if parts[0].as_rule() == Rule::assertion {
            self.static_assertion(&parts[0]);
            return Declaration { defines_type: true, ..Declaration::default() };
        }
        if parts.len() == 1 {
            self.declare_lone_tag(&parts[0]);
        }
        let specifiers = self.specifiers(&parts[0]);
        let declarators = Vec::from_iter(parts[1..].iter().map(|node| self.declarator(&specifiers, node)));
        let defines_type = specifiers.defines_type || declarators.is_empty();
        Declaration { lengths: specifiers.lengths, declarators, defines_type }
    }

    /// The compiler has checked it, but its names are uses.
    pub(super) fn static_assertion(&mut self, node: &Node<'_>) {
        self.expression(&children(node)[0]);
    }

    fn declarator(&mut self, specifiers: &Specifiers, node: &Node<'_>) -> Declarator {
        let parts = children(node);
        let at = parts.iter().position(|part| part.as_rule() == Rule::declarator).expect("the grammar demands it");
        let mut shape = self.shape(specifiers, &parts[at]);
        self.read_attributes(&parts, &mut shape.attributes);
        let (classes, value) = (specifiers.classes, parts.get(at + 1));
        let storage = if classes.is_typedef {
            Storage::Typedef
        } else if classes.is_extern || matches!(shape.ty.kind, TypeKind::Function(_)) || self.is_at_file_scope() {
            Storage::Global
        } else if classes.is_static {
            Storage::StaticLocal
        } else {
            Storage::Automatic
        };
        let mut initializer = None;
        if specifiers.is_inferred {
            initializer = value.map(|value| self.infer_type(&mut shape, value));
        }
        let symbol = self.declare_shape(specifiers, &shape, storage);
        if let Some(value) = value
            && !specifiers.is_inferred
        {
            let declared = self.program[symbol].ty.clone();
            let (built, completed) = self.initializer(&declared, value);
            let known = &mut self.program.symbols[symbol.0];
            known.is_sized_by_initializer = matches!(declared.kind, TypeKind::Array(_, Length::Unknown));
            (known.ty, initializer) = (completed, Some(built));
        }
        let initializer = initializer.map(Arc::new);
        if let Some(initializer) = &initializer {
            self.program.symbols[symbol.0].initializer = Some(Arc::clone(initializer));
            if classes.is_constexpr
                && let Some(value) = initializer.as_whole().and_then(|whole| self.program.constant(whole))
            {
                self.constants.insert(symbol, value);
            }
        }
        Declarator { symbol, span: self.span(node), lengths: shape.lengths, initializer }
    }

    /// For `auto x = value`, where the name is not yet in scope.
    fn infer_type(&mut self, shape: &mut Shape<'a>, node: &Node<'_>) -> Initializer {
        if !shape.ty.is_opaque() || node.as_rule() == Rule::list {
            shape.ty = opaque();
            return self.initializer(&shape.ty, node).0;
        }
        let value = self.expression(node);
        shape.ty = self.observed_type(value).qualified_like(&shape.ty);
        let value = self.converted(value, &shape.ty);
        self.whole(value, self.span(node))
    }

    pub(super) fn declare_shape(&mut self, specifiers: &Specifiers, shape: &Shape<'a>, storage: Storage) -> SymbolId {
        let (position, attributes) = (shape.name.expect("a declarator has a name"), &shape.attributes);
        let is_function = matches!(shape.ty.kind, TypeKind::Function(_));
        let is_from_library = self.tokens.list[position].is_from_standard_header;
        let is_standard = is_function && self.has_standard_prototype(self.tokens.text(position), &shape.ty);
        let id = self.declare(position, self.declared_type(specifiers, shape, storage), storage);
        // The C library renames some of its functions, which stay what they are.
        let assembler_name = if is_function && is_from_library { None } else { attributes.assembler_name.clone() };
        if is_function && attributes.has_unknown {
            self.replaceable.insert(id);
        }
        let (classes, symbol) = (specifiers.classes, &mut self.program.symbols[id.0]);
        symbol.type_spelling.clone_from(&specifiers.spelling);
        symbol.is_static |= classes.is_static && !classes.is_inline;
        symbol.has_internal_linkage |= classes.is_static;
        symbol.is_register = classes.is_register;
        symbol.is_thread_local |= classes.is_thread_local;
        symbol.has_alias |= attributes.is_alias || assembler_name.is_some();
        symbol.is_weak |= attributes.is_weak;
        symbol.has_cleanup = attributes.has_unknown && storage == Storage::Automatic;
        symbol.returns_twice |= attributes.returns_twice;
        symbol.has_unknown_attribute |= is_function && attributes.has_strange;
        if is_function && storage == Storage::Global {
            symbol.is_library |= (is_from_library || is_standard) && !classes.is_static;
            symbol.purity = attributes.purity.or(symbol.purity);
        }
        if let Some(name) = assembler_name {
            self.note_alias_targets(name);
        }
        id
    }

    fn declared_type(&self, specifiers: &Specifiers, shape: &Shape<'a>, storage: Storage) -> Type {
        let (attributes, mut ty) = (&shape.attributes, shape.ty.clone());
        let is_understood = match storage {
            _ if matches!(ty.kind, TypeKind::Function(_)) => !attributes.changes_numbers,
            _ if attributes.has_unknown => false,
            // It lives in a register that other code sees.
            _ if specifiers.classes.is_register && attributes.assembler_name.is_some() => false,
            Storage::Typedef => !attributes.has_unknown_alignment,
            // Its length is a constant that we cannot fold.
            Storage::StaticLocal | Storage::Global => !self.has_variable_size(&ty),
            _ => true,
        };
        if !is_understood {
            return opaque();
        }
        if storage == Storage::Typedef {
            ty.alignment = attributes.alignment.or(ty.alignment);
        }
        ty
    }
}
