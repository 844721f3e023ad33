//! Derives pointers, arrays and functions from the type that specifiers give.

use std::sync::Arc;

use super::attributes::Attributes;
use super::scopes::Scope;
use super::specifiers::{Specifiers, qualify};
use super::{Builder, Node, Rule, child, children, opaque};
use crate::c::typed::{ExprId, Length, Signature, Storage, SymbolId, Type, TypeKind};

/// What a declarator makes of its specifiers.
pub struct Shape<'a> {
    /// The token of the name.
    pub name: Option<usize>,
    pub ty: Type,
    /// The variable lengths that it evaluates.
    pub lengths: Vec<ExprId>,
    /// With those of the specifiers.
    pub attributes: Attributes,
    /// What stands in the brackets of the outermost array.
    pub brackets: Option<Brackets>,
    /// The list next to the name, if it declares a function.
    pub parameters: Option<Parameters<'a>>,
}

/// What only a parameter may have in the brackets of an array.
pub struct Brackets {
    pub qualifiers: Type,
    pub minimum_length: Option<ExprId>,
}

pub struct Parameters<'a> {
    pub scope: Scope<'a>,
    pub list: Vec<Parameter>,
    pub lengths: Vec<ExprId>,
}

pub enum Parameter {
    Named(SymbolId),
    Unnamed(usize, Type),
    /// The token of a name in an old-style list.
    Untyped(usize),
}

impl<'a> Builder<'a> {
    /// A type name's lengths include those of its specifiers.
    pub(super) fn type_name(&mut self, node: &Node<'_>) -> Shape<'a> {
        let parts = children(node);
        let specifiers = self.specifiers(&parts[0]);
        let mut shape = self.shape(&specifiers, &parts[1]);
        shape.lengths.splice(0..0, specifiers.lengths);
        let attributes = &shape.attributes;
        if attributes.has_unknown || attributes.affect_layout() || specifiers.classes.is_static {
            shape.ty = opaque();
        }
        shape
    }

    pub(super) fn shape(&mut self, specifiers: &Specifiers, node: &Node<'_>) -> Shape<'a> {
        let mut shape = Shape {
            name: None,
            ty: specifiers.ty.clone(),
            lengths: Vec::new(),
            attributes: specifiers.attributes.clone(),
            brackets: None,
            parameters: None,
        };
        let mut inner = Attributes::default();
        self.derive(node, &mut shape, &mut inner);
        self.read_attributes(&children(node), &mut shape.attributes);
        // Within a declarator, an attribute may be about the name or about a type on the way to it.
        shape.attributes.has_unknown |= inner.has_unknown;
        shape.attributes.changes_numbers |= inner.changes_numbers;
        shape.attributes.has_unknown_alignment |= inner.affect_layout();
        shape.attributes.is_weak |= inner.is_weak;
        shape.attributes.is_alias |= inner.is_alias;
        shape.attributes.returns_twice |= inner.returns_twice;
        shape.attributes.has_strange |= inner.has_strange;
        shape.lengths.sort_by_key(|length| self.program.span(*length).start);
        shape
    }

    fn derive(&mut self, node: &Node<'_>, shape: &mut Shape<'a>, inner: &mut Attributes) {
        let parts = children(node);
        for pointer in parts.iter().filter(|part| part.as_rule() == Rule::pointer) {
            let inside = children(pointer);
            (shape.ty, shape.brackets, shape.parameters) = (Type::pointer_to(shape.ty.clone()), None, None);
            self.read_attributes(&inside, inner);
            inside.iter().for_each(|qualifier| qualify(&mut shape.ty, self.text(qualifier)));
        }
        for part in parts.iter().rev() {
            match part.as_rule() {
                Rule::word => shape.name = Some(self.position(part)),
                Rule::dimension => self.derive_array(part, shape),
                Rule::parameters => self.derive_function(part, shape),
                Rule::declarator | Rule::anonymous => {
                    self.read_attributes(&children(part), inner);
                    self.derive(part, shape, inner);
                }
                _ => {}
            }
        }
    }

    fn derive_array(&mut self, node: &Node<'_>, shape: &mut Shape<'a>) {
        let size = child(node, Rule::assignment).map(|size| self.expression(&size));
        let length = size.map_or(Length::Unknown, |size| {
            let fixed = self.program.constant(size).and_then(|value| u64::try_from(value).ok());
            fixed.map_or(Length::Variable(size), Length::Fixed)
        });
        let mut brackets = Brackets { qualifiers: opaque(), minimum_length: None };
        for part in children(node) {
            match part.as_rule() {
                Rule::qualifier => qualify(&mut brackets.qualifiers, self.text(&part)),
                Rule::storage => brackets.minimum_length = size,
                _ => {}
            }
        }
        shape.ty = match length {
            // Here it must be a constant, but not one that we can fold.
            Length::Variable(_) if self.is_at_file_scope() => Type::array_of(opaque(), Length::Unknown),
            Length::Variable(size) => {
                shape.lengths.push(size);
                Type::array_of(shape.ty.clone(), length)
            }
            _ => Type::array_of(shape.ty.clone(), length),
        };
        (shape.brackets, shape.parameters) = (Some(brackets), None);
    }

    fn derive_function(&mut self, node: &Node<'_>, shape: &mut Shape<'a>) {
        self.scopes.push(Scope::until(self.span(node).end));
        let (mut list, mut lengths, mut is_variadic) = (Vec::new(), Vec::new(), false);
        let nodes = children(node);
        for parameter in &nodes {
            match &children(parameter)[..] {
                [] => is_variadic = true,
                [name] => list.push(Parameter::Untyped(self.position(name))),
                [specifiers, declarator, ..] => {
                    let specifiers = self.specifiers(specifiers);
                    lengths.extend(&specifiers.lengths);
                    list.extend(self.parameter(&specifiers, declarator, &mut lengths));
                }
            }
        }
        let types = list.iter().map(|parameter| match parameter {
            Parameter::Named(symbol) => Some(outside_its_function(&self.program[*symbol].ty).unqualified()),
            Parameter::Unnamed(_, ty) => Some(outside_its_function(ty).unqualified()),
            Parameter::Untyped(_) => None,
        });
        let has_prototype = !nodes.is_empty() || self.program.target.dialect.is_c23;
        let parameters = if has_prototype { types.collect() } else { None };
        let signature = Signature { result: shape.ty.unqualified(), parameters, is_variadic };
        let scope = self.scopes.pop().expect("it was pushed above");
        shape.ty = Type::of(TypeKind::Function(signature.into()));
        (shape.brackets, shape.parameters) = (None, Some(Parameters { scope, list, lengths }));
    }

    /// `None` for the `void` of an empty list.
    pub(super) fn parameter(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Node<'_>,
        lengths: &mut Vec<ExprId>,
    ) -> Option<Parameter> {
        let mut shape = self.shape(specifiers, declarator);
        lengths.append(&mut shape.lengths);
        shape.ty = match &shape.ty.kind {
            TypeKind::Void => return None,
            TypeKind::Array(element, _) => {
                let pointer = Type::of(TypeKind::Pointer(Arc::clone(element)));
                match &shape.brackets {
                    Some(brackets) => pointer.qualified_like(&brackets.qualifiers),
                    None => pointer,
                }
            }
            TypeKind::Function(_) => Type::pointer_to(shape.ty.clone()),
            _ => shape.ty.clone(),
        };
        if shape.name.is_none() {
            let ty = if shape.attributes.has_unknown { opaque() } else { shape.ty };
            return Some(Parameter::Unnamed(self.position(declarator), ty));
        }
        let symbol = self.declare_shape(specifiers, &shape, Storage::Parameter);
        self.program.symbols[symbol.0].minimum_length = shape.brackets.and_then(|brackets| brackets.minimum_length);
        Some(Parameter::Named(symbol))
    }
}

/// The type of a parameter as callers see it, who do not evaluate its lengths.
fn outside_its_function(ty: &Type) -> Type {
    let kind = match &ty.kind {
        TypeKind::Pointer(pointee) => TypeKind::Pointer(outside_its_function(pointee).into()),
        TypeKind::Array(element, length) => {
            let length = if let Length::Variable(_) = length { Length::Unknown } else { *length };
            TypeKind::Array(outside_its_function(element).into(), length)
        }
        _ => return ty.clone(),
    };
    Type { kind, ..ty.clone() }
}
