//! Reads the part of a declaration that its declarators share.

use super::attributes::Attributes;
use super::places::Operand;
use super::{Builder, Node, Rule, child, children, opaque};
use crate::c::typed::target::rank_of;
use crate::c::typed::{ExprId, FloatType, Layout, Length, Rank, Storage, Type, TypeKind};

/// The storage classes and function specifiers that are present.
#[derive(Clone, Copy, Default)]
pub struct Classes {
    pub is_typedef: bool,
    pub is_extern: bool,
    pub is_static: bool,
    pub is_register: bool,
    pub is_inline: bool,
    pub is_thread_local: bool,
    pub is_constexpr: bool,
}

#[derive(Clone)]
pub struct Specifiers {
    pub ty: Type,
    pub classes: Classes,
    pub spelling: String,
    pub attributes: Attributes,
    /// The variable lengths that they evaluate.
    pub lengths: Vec<ExprId>,
    pub defines_type: bool,
    /// Whether the initializer gives the type. `ty` then has only the qualifiers.
    pub is_inferred: bool,
}

impl Builder<'_> {
    /// What no specifiers at all mean.
    pub(super) fn implicit_int(&self) -> Specifiers {
        Specifiers {
            ty: self.int(),
            classes: Classes::default(),
            spelling: "int".to_owned(),
            attributes: Attributes::default(),
            lengths: Vec::new(),
            defines_type: false,
            is_inferred: false,
        }
    }

    pub(super) fn specifiers(&mut self, node: &Node<'_>) -> Specifiers {
        let (mut specifiers, parts) = (self.implicit_int(), children(node));
        let (mut basic, mut spelling, mut qualifiers) = (Vec::new(), Vec::new(), opaque());
        let mut is_auto = false;
        for part in &parts {
            let text = self.text(part);
            match part.as_rule() {
                Rule::storage => match text {
                    "typedef" => specifiers.classes.is_typedef = true,
                    "extern" => specifiers.classes.is_extern = true,
                    "static" => specifiers.classes.is_static = true,
                    "register" => specifiers.classes.is_register = true,
                    "_Thread_local" => specifiers.classes.is_thread_local = true,
                    "inline" => specifiers.classes.is_inline = true,
                    "constexpr" => (specifiers.classes.is_constexpr, qualifiers.is_const) = (true, true),
                    _ => is_auto |= text == "auto",
                },
                Rule::qualifier => qualify(&mut qualifiers, text),
                Rule::basic => {
                    self.mention(self.span(part));
                    basic.push(text);
                }
                Rule::typedef_name => specifiers.ty = self.typedef_type(self.position(part)),
                Rule::record => specifiers.ty = self.record(part, &mut specifiers),
                Rule::enumeration => specifiers.ty = self.enumeration(part, &mut specifiers),
                Rule::type_of => specifiers.ty = self.type_of(part, &mut specifiers.lengths),
                _ => {}
            }
            match part.as_rule() {
                Rule::basic | Rule::typedef_name | Rule::type_of => {
                    spelling.extend(self.span(part).map(|index| self.tokens.text(index)));
                }
                // A type without a tag cannot be named again, so its spelling is empty.
                Rule::record | Rule::enumeration => match child(part, Rule::word) {
                    Some(tag) => spelling.extend([text, self.text(&tag)]),
                    None => spelling.push(""),
                },
                _ => {}
            }
        }
        self.read_attributes(&parts, &mut specifiers.attributes);
        specifiers.is_inferred =
            basic == ["__auto_type"] || is_auto && spelling.is_empty() && self.program.target.dialect.is_c23;
        if specifiers.is_inferred {
            (specifiers.ty, specifiers.spelling) = (opaque(), String::new());
        } else if !spelling.is_empty() {
            specifiers.spelling = spelling.join(" ");
        }
        if !basic.is_empty() {
            specifiers.ty = Type::of(self.basic_type(&basic).unwrap_or(TypeKind::Opaque));
        }
        specifiers.ty = qualified(specifiers.ty, &qualifiers);
        specifiers
    }

    fn typedef_type(&mut self, position: usize) -> Type {
        match self.lookup(self.tokens.text(position)) {
            Some(symbol) if self.program[symbol].storage == Storage::Typedef => {
                self.program.uses.insert(position, symbol);
                self.program[symbol].ty.clone()
            }
            _ => {
                self.misread = Some(position);
                opaque()
            }
        }
    }

    fn basic_type(&self, keywords: &[&str]) -> Option<TypeKind> {
        let target = &self.program.target;
        if let Some(rank) = rank_of(keywords) {
            let is_unsigned = keywords.contains(&"unsigned") || keywords.contains(&"__uint128_t");
            let is_plain_char = rank == Rank::Char && keywords.len() == 1;
            return if is_plain_char { Some(target.character()) } else { target.integer(rank, !is_unsigned) }
                .map(TypeKind::Int);
        }
        let mut sorted = keywords.to_vec();
        sorted.sort_unstable();
        Some(match sorted[..] {
            ["void"] => TypeKind::Void,
            ["_Bool"] => TypeKind::Bool,
            ["float"] => TypeKind::Float(FloatType::Float),
            ["double"] => TypeKind::Float(FloatType::Double),
            ["double", "long"] => TypeKind::Float(FloatType::LongDouble),
            ["_Complex"] => return self.basic_type(&["_Complex", "double"]),
            ["_Complex", ref real @ ..] => {
                let half = target.scalar_layout(&Type::of(self.basic_type(real)?));
                let layout = half.map(|half| Layout { size: 2 * half.size, ..half });
                TypeKind::Number { name: sorted.join(" ").into(), layout }
            }
            ["__builtin_va_list" | "__auto_type" | "_BitInt"] => return None,
            [name] => {
                let size = match name {
                    "_Float16" | "__fp16" | "__bf16" => Some(2),
                    "_Float32" => Some(4),
                    _ => None,
                };
                let layout = size.and_then(|size| Some(Layout { size, alignment: target.abi.alignment(size)? }));
                TypeKind::Number { name: name.into(), layout }
            }
            _ => return None,
        })
    }

    /// `typeof(...)`, `typeof_unqual(...)` or `_Atomic(...)`.
    fn type_of(&mut self, node: &Node<'_>, lengths: &mut Vec<ExprId>) -> Type {
        let inner = &children(node)[0];
        let ty = if inner.as_rule() == Rule::type_name {
            let shape = self.type_name(inner);
            lengths.extend(shape.lengths);
            shape.ty
        } else {
            let operand = self.operand(inner);
            let ty = match &operand {
                Operand::Place(place, _) => Type::clone(&place.ty),
                Operand::Value(value) => self.observed_type(*value),
            };
            // Only an operand whose type has a variable length is evaluated, and an opaque one may have.
            if self.is_variably_modified(&ty) || ty.is_opaque() && !self.is_at_file_scope() {
                let evaluated = match operand {
                    Operand::Place(place, extent) => self.address(*place, extent),
                    Operand::Value(value) if ty.is_opaque() => self.unknown(opaque(), self.extent(value).bare),
                    Operand::Value(value) => value,
                };
                // Compilers evaluate it once for each declarator, and in a member perhaps never.
                lengths.push(match self.program.may_have_effects(evaluated) {
                    true => self.unknown(opaque(), self.extent(evaluated).bare),
                    false => evaluated,
                });
            }
            ty
        };
        match self.text(node) {
            "_Atomic" => qualified(ty, &Type { is_atomic: true, ..opaque() }),
            "typeof_unqual" => Type { alignment: ty.alignment, ..ty.unqualified() },
            _ => ty,
        }
    }

    pub(super) fn is_variably_modified(&self, ty: &Type) -> bool {
        self.has_variable_size(ty) || ty.element().is_some_and(|element| self.is_variably_modified(element))
    }

    pub(super) fn has_variable_size(&self, ty: &Type) -> bool {
        self.program.layout(ty).is_none()
            && self.program.has_part(ty, &|part| matches!(part.kind, TypeKind::Array(_, Length::Variable(_))))
    }
}

/// An atomic record or complex number may be larger than the plain one, so it is opaque.
fn qualified(ty: Type, qualifiers: &Type) -> Type {
    let may_grow = qualifiers.is_atomic && matches!(ty.kind, TypeKind::Record(_) | TypeKind::Number { .. });
    if may_grow { opaque() } else { ty }.qualified_like(qualifiers)
}

pub fn qualify(ty: &mut Type, keyword: &str) {
    match keyword {
        "const" => ty.is_const = true,
        "volatile" => ty.is_volatile = true,
        "restrict" => ty.is_restrict = true,
        "_Atomic" => ty.is_atomic = true,
        _ => {}
    }
}
