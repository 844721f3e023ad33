//! Builds declarations, and the types that they give.

use std::rc::Rc;

use super::builder::{Builder, Node, Rule, children};
use super::names::Record;
use super::{Declaration, Declarator, Expr, IntType, Storage, SymbolId, Type, TypeKind};

/// Attributes that change nothing about what a program stores or where.
const HARMLESS_ATTRIBUTES: [&str; 8] =
    ["aligned", "unused", "packed", "deprecated", "_Alignas", "attribute", "visibility", "sizeof"];

#[derive(Default)]
pub struct Specifiers {
    pub ty: Type,
    storage: Vec<String>,
    spelling: Vec<String>,
    defines_type: bool,
    attributes: Vec<String>,
    pub sizes: Vec<Rc<Expr>>,
}

/// What a declarator makes of its specifiers.
#[derive(Default)]
pub struct Shape {
    pub name: Option<usize>,
    pub ty: Type,
    pub sizes: Vec<Rc<Expr>>,
    attributes: Vec<String>,
}

impl Builder<'_> {
    pub fn declaration(&mut self, node: &Node<'_>) -> Declaration {
        let parts = children(node);
        let Some((specifiers, declarators)) = parts.split_first() else {
            // A static assertion: it stays, and so must what it names.
            self.unmodelled(self.span(node));
            return Declaration { declarators: Vec::new(), defines_type: true };
        };
        let specifiers = self.specifiers(specifiers);
        let mut declaration = Declaration { declarators: Vec::new(), defines_type: specifiers.defines_type };
        for node in declarators {
            let parts = children(node);
            let (symbol, sizes) = self.declare_one(&specifiers, &parts[0], None);
            let initializer = parts.get(1).map(|value| Rc::new(self.expression(value)));
            if initializer.is_some() {
                self.names.symbols[symbol.0].initializer.clone_from(&initializer);
            }
            declaration.declarators.push(Declarator { symbol, span: self.span(node), sizes, initializer });
        }
        declaration
    }

    pub fn declare_one(
        &mut self,
        specifiers: &Specifiers,
        node: &Node<'_>,
        forced: Option<Storage>,
    ) -> (SymbolId, Vec<Rc<Expr>>) {
        let Shape { name, mut ty, mut sizes, mut attributes } = self.shape(specifiers.ty.clone(), node);
        attributes.extend(specifiers.attributes.iter().cloned());
        sizes.extend(specifiers.sizes.iter().cloned());
        let has = |word: &str| specifiers.storage.iter().any(|found| found == word);
        let is_function = matches!(ty.kind, TypeKind::Function);
        let storage = forced.unwrap_or(match () {
            () if has("typedef") => Storage::Typedef,
            () if has("extern") || is_function || self.scopes.len() == 1 => Storage::Global,
            () if has("static") => Storage::StaticLocal,
            () => Storage::Automatic,
        });
        if !is_function && !are_harmless(&attributes) {
            ty = opaque();
        }
        if let (Storage::Parameter, true, Some(element)) = (storage, ty.is_array(), ty.element()) {
            ty = Type { is_restrict: ty.is_restrict, ..Type::of(TypeKind::Pointer(element.into())) };
        }
        let id = self.declare(name.expect("a declarator has a name"), ty, storage);
        let symbol = &mut self.names.symbols[id.0];
        symbol.is_static |= has("static") && !has("inline");
        symbol.may_return_pointer =
            children(node)[0].as_rule() == Rule::pointer || specifiers.ty.value_name().is_none();
        symbol.result = match children(node)[0].as_rule() {
            Rule::pointer => Type::of(TypeKind::Pointer(specifiers.ty.clone().into())),
            _ => specifiers.ty.clone(),
        };
        symbol.type_spelling = specifiers.spelling.join(" ");
        symbol.promise = ["const", "pure"]
            .into_iter()
            .find(|promise| attributes.iter().any(|word| word == promise))
            .or(symbol.promise);
        (id, sizes)
    }

    pub fn specifiers(&mut self, node: &Node<'_>) -> Specifiers {
        let mut specifiers = Specifiers::default();
        let (mut basic, mut qualifiers) = (Vec::new(), Type::default());
        for part in children(node) {
            let text = self.text(&part);
            match part.as_rule() {
                Rule::storage => specifiers.storage.push(text.to_owned()),
                Rule::qualifier => qualify(&mut qualifiers, text),
                Rule::attribute => specifiers.attributes.extend(self.attribute_words(&part)),
                Rule::basic => basic.push(text),
                Rule::typedef_name => {
                    let symbol = self.resolve(self.position(&part));
                    specifiers.ty = self.names[symbol].ty.clone();
                }
                Rule::record => specifiers.ty = self.record(&part, &mut specifiers.defines_type),
                Rule::enumeration => specifiers.ty = self.enumeration(&part, &mut specifiers.defines_type),
                _ => specifiers.ty = self.type_of(&part, &mut specifiers.sizes),
            }
            if matches!(part.as_rule(), Rule::basic | Rule::typedef_name | Rule::type_of) {
                specifiers.spelling.extend(self.span(&part).map(|index| self.tokens.text(index).to_owned()));
            }
        }
        if !basic.is_empty() {
            specifiers.ty = Type::of(self.basic_type(basic));
        }
        specifiers.ty = Type {
            is_restrict: specifiers.ty.is_restrict || qualifiers.is_restrict,
            ..specifiers.ty.inside(&qualifiers)
        };
        specifiers
    }

    /// The names in an attribute, without their arguments and underscores.
    fn attribute_words(&mut self, node: &Node<'_>) -> Vec<String> {
        self.unmodelled(self.span(node));
        let (mut depth, mut words) = (0, Vec::new());
        for text in self.span(node).map(|index| self.tokens.text(index)) {
            depth += i32::from(text == "(") - i32::from(text == ")");
            let is_name =
                !matches!(text, "(" | ")" | ",") && (depth == 0 || depth == 2 && self.text(node) != "_Alignas");
            words.extend(is_name.then(|| text.trim_start_matches("__").trim_end_matches("__").to_owned()));
        }
        words
    }

    fn basic_type(&self, mut words: Vec<&str>) -> TypeKind {
        let count = |word: &str| words.iter().filter(|found| **found == word).count();
        let is_integer =
            |word: &&str| ["char", "short", "int", "long", "signed", "__signed__", "unsigned"].contains(word);
        if count("void") + count("__auto_type") + count("__builtin_va_list") > 0 {
            return TypeKind::Unknown;
        }
        if !words.iter().all(is_integer) {
            words.sort_unstable();
            return TypeKind::Scalar(words.join("_"));
        }
        let bits = match (count("char"), count("short"), count("long")) {
            (1.., ..) => 8,
            (_, 1.., _) => 16,
            (.., 0) => 32,
            (.., 1) => self.names.long_bits,
            _ => 64,
        };
        let is_unsigned_char = words == ["char"] && self.tokens.macro_at("__CHAR_UNSIGNED__", 0).is_some();
        TypeKind::Int(IntType { bits, is_signed: count("unsigned") == 0 && !is_unsigned_char })
    }

    fn type_of(&mut self, node: &Node<'_>, sizes: &mut Vec<Rc<Expr>>) -> Type {
        let operand = &children(node)[0];
        let ty = if operand.as_rule() == Rule::type_name {
            let shape = self.type_name(operand);
            sizes.extend(shape.sizes);
            shape.ty
        } else {
            let operand = self.expression(operand);
            self.names.type_of(&operand)
        };
        Type { is_volatile: ty.is_volatile || self.text(node) == "_Atomic", ..ty }
    }

    fn record(&mut self, node: &Node<'_>, defines_type: &mut bool) -> Type {
        let parts = children(node);
        let tag = parts.iter().find(|part| part.as_rule() == Rule::word).map(|word| self.text(word));
        let members = parts.iter().find(|part| part.as_rule() == Rule::members);
        let visible = if members.is_some() { 1 } else { self.scopes.len() };
        let known =
            tag.and_then(|tag| self.scopes.iter().rev().take(visible).find_map(|scope| scope.tags.get(tag).copied()));
        let index = known.unwrap_or(self.names.records.len());
        if known.is_none() {
            self.names.records.push(Record { is_union: self.text(node) == "union", fields: Vec::new() });
            self.scopes.last_mut().expect("the file has a scope").tags.extend(tag.map(|tag| (tag.to_owned(), index)));
        }
        for member in members.iter().flat_map(|members| children(members)).filter(|part| part.as_rule() == Rule::member)
        {
            *defines_type = true;
            let fields = self.fields(&member);
            self.names.records[index].fields.extend(fields);
        }
        Type::of(TypeKind::Record(index))
    }

    fn fields(&mut self, member: &Node<'_>) -> Vec<(String, Type)> {
        let parts = children(member);
        let Specifiers { ty: base, attributes: shared, .. } = self.specifiers(&parts[0]);
        let mut fields = if parts.len() == 1 { vec![(String::new(), base.clone())] } else { Vec::new() };
        for parts in parts[1..].iter().map(children).filter(|parts| parts[0].as_rule() == Rule::declarator) {
            let Shape { name, mut ty, attributes, .. } = self.shape(base.clone(), &parts[0]);
            if !are_harmless(&shared) || !are_harmless(&attributes) {
                ty = opaque();
            }
            let position = name.expect("a declarator has a name");
            if parts.len() > 1 {
                // A bit-field cuts what is stored in it, so it shares its type with nothing.
                ty.kind = TypeKind::Scalar(format!("bits{position}"));
            }
            fields.push((self.tokens.text(position).to_owned(), ty));
        }
        fields
    }

    fn enumeration(&mut self, node: &Node<'_>, defines_type: &mut bool) -> Type {
        let (mut base, mut offset) = (None, 0);
        for enumerator in children(node).iter().filter(|part| part.as_rule() == Rule::enumerator) {
            *defines_type = true;
            let parts = children(enumerator);
            if let Some(value) = parts.last().filter(|part| part.as_rule() == Rule::assignment) {
                (base, offset) = (Some(Rc::new(self.expression(value))), 0);
            }
            let id = self.declare(
                self.position(&parts[0]),
                Type::of(TypeKind::Int(IntType::INT)),
                Storage::Enumerator(offset),
            );
            self.names.symbols[id.0].initializer.clone_from(&base);
            offset += 1;
        }
        // Which integer type it is, is the compiler's choice.
        Type::of(TypeKind::Scalar(format!("enum{}", self.position(node))))
    }

    pub fn type_name(&mut self, node: &Node<'_>) -> Shape {
        let parts = children(node);
        let specifiers = self.specifiers(&parts[0]);
        let mut shape = self.shape(specifiers.ty, &parts[1]);
        shape.sizes.extend(specifiers.sizes);
        if !are_harmless(&specifiers.attributes) || !are_harmless(&shape.attributes) {
            shape.ty = if shape.ty.is_pointer() { Type::of(TypeKind::Pointer(opaque().into())) } else { opaque() };
        }
        shape
    }

    fn shape(&mut self, mut ty: Type, node: &Node<'_>) -> Shape {
        let parts = children(node);
        let mut shape = Shape::default();
        // Inside a declarator, a promise may be about a function that is only pointed at.
        let is_no_promise = |word: &String| word != "const" && word != "pure";
        for pointer in parts.iter().filter(|part| part.as_rule() == Rule::pointer) {
            ty = Type::of(TypeKind::Pointer(ty.into()));
            for part in children(pointer) {
                match part.as_rule() {
                    Rule::attribute => {
                        shape.attributes.extend(self.attribute_words(&part).into_iter().filter(is_no_promise))
                    }
                    _ => qualify(&mut ty, self.text(&part)),
                }
            }
        }
        for part in parts.iter().rev() {
            match part.as_rule() {
                Rule::attribute => shape.attributes.extend(self.attribute_words(part)),
                Rule::parameters => ty = Type::of(TypeKind::Function),
                Rule::word => shape.name = Some(self.position(part)),
                Rule::dimension => {
                    let inside = children(part);
                    let size = inside.last().filter(|last| last.as_rule() == Rule::assignment);
                    let size = size.map(|size| Rc::new(self.expression(size)));
                    shape.sizes.extend(size.clone());
                    let is_restrict = inside
                        .iter()
                        .any(|word| word.as_rule() == Rule::qualifier && self.text(word).contains("restrict"));
                    ty = Type { is_restrict, ..Type::of(TypeKind::Array(ty.into(), size)) };
                }
                Rule::declarator | Rule::anonymous => {
                    let inner = self.shape(ty, part);
                    (shape.name, ty) = (inner.name, inner.ty);
                    shape.sizes.extend(inner.sizes);
                    shape.attributes.extend(inner.attributes.into_iter().filter(is_no_promise));
                }
                _ => {}
            }
        }
        Shape { ty, ..shape }
    }
}

fn are_harmless(attributes: &[String]) -> bool {
    attributes.iter().all(|word| HARMLESS_ATTRIBUTES.contains(&word.as_str()))
}

/// The type of what has an attribute that is not modelled: no access to it may go or move.
fn opaque() -> Type {
    Type { is_volatile: true, ..Type::default() }
}

fn qualify(ty: &mut Type, word: &str) {
    match word.trim_matches('_') {
        "const" => ty.is_const = true,
        "volatile" | "Atomic" => ty.is_volatile = true,
        "restrict" => ty.is_restrict = true,
        _ => {}
    }
}
