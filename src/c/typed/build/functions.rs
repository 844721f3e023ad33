//! Builds function definitions.

use super::declarators::{Parameter, Parameters};
use super::scopes::Scope;
use super::{Builder, Node, Rule, child, children};
use crate::c::typed::{Body, ExprId, Formula, Jump, LabelUses, Returned, Stmt, StmtKind, Storage, SymbolId, TypeKind};
use crate::limits::MAX_FORMULA_RETURNS;

impl<'a> Builder<'a> {
    pub(super) fn function(&mut self, node: &Node<'_>) -> Body {
        let (parts, span) = (children(node), self.span(node));
        let specifiers = match child(node, Rule::specifiers) {
            Some(specifiers) => self.specifiers(&specifiers),
            None => self.implicit_int(),
        };
        let mut shape = self.shape(&specifiers, &child(node, Rule::declarator).expect("the grammar demands it"));
        let symbol = self.declare_shape(&specifiers, &shape, Storage::Global);
        // The C library has inline versions of its own functions.
        let is_from_library = self.tokens.list[shape.name.unwrap_or(span.start)].is_from_standard_header;
        if !is_from_library || !specifiers.classes.is_inline {
            self.defined.insert(symbol);
        }
        // A call of such a function may go to a definition in another file.
        if (specifiers.classes.is_inline || self.program.target.is_interposable)
            && !self.program[symbol].has_internal_linkage
        {
            self.replaceable.insert(symbol);
        }
        let Parameters { mut scope, list, mut lengths } = shape.parameters.take().unwrap_or_else(|| {
            self.misread = Some(span.start);
            Parameters { scope: Scope::until(span.end), list: Vec::new(), lengths: Vec::new() }
        });
        scope.end = span.end;
        for id in scope.symbols.values() {
            self.program.symbols[id.0].scope.end = span.end;
        }
        self.scopes.push(scope);
        for declaration in parts.iter().filter(|part| part.as_rule() == Rule::declaration) {
            self.old_style_declaration(declaration, &mut lengths);
        }
        let is_old_style = list.iter().any(|parameter| matches!(parameter, Parameter::Untyped(_)));
        let parameters = Vec::from_iter(list.into_iter().map(|parameter| self.parameter_symbol(parameter, span.end)));
        self.function = Some(symbol);
        let block = self.statement(&parts[parts.len() - 1]);
        self.function = None;
        self.scopes.pop();
        let is_variadic = matches!(&shape.ty.kind, TypeKind::Function(signature) if signature.is_variadic);
        // The arguments of an old-style function do not have the types of its parameters.
        let is_plain = !is_old_style && !is_variadic && lengths.is_empty() && self.misread.is_none();
        let labels = LabelUses::of(self.tokens, &span);
        let known = &mut self.program.symbols[symbol.0];
        known.has_plain_body = !is_old_style && !is_variadic && self.misread.is_none();
        known.formula = match returned_by(&[&block], &mut MAX_FORMULA_RETURNS.clone()) {
            Some(result) if is_plain => Some(Box::new(Formula { parameters: parameters.clone(), result })),
            _ => None,
        };
        Body {
            span,
            is_fragment: false,
            name: known.name.clone(),
            symbol: Some(symbol),
            parameters,
            parameter_lengths: lengths,
            labels,
            block: Ok(block),
        }
    }

    fn old_style_declaration(&mut self, node: &Node<'_>, lengths: &mut Vec<ExprId>) {
        let Some(specifiers) = child(node, Rule::specifiers) else { return };
        let specifiers = self.specifiers(&specifiers);
        lengths.extend(&specifiers.lengths);
        for declarator in children(node).iter().filter_map(|part| child(part, Rule::declarator)) {
            self.parameter(&specifiers, &declarator, lengths);
        }
    }

    fn parameter_symbol(&mut self, parameter: Parameter, end: usize) -> SymbolId {
        match parameter {
            Parameter::Named(symbol) => symbol,
            Parameter::Unnamed(position, ty) => self.add_symbol("", position, ty, Storage::Parameter, end),
            Parameter::Untyped(position) => {
                let name = self.tokens.text(position);
                let declared = self.scope().symbols.get(name).copied();
                declared.unwrap_or_else(|| self.declare(position, self.int(), Storage::Parameter))
            }
        }
    }
}

/// What `statements` return, if they do nothing but test and return.
fn returned_by(statements: &[&Stmt], returns_left: &mut usize) -> Option<Returned> {
    let (first, rest) = statements.split_first()?;
    match &first.kind {
        StmtKind::Block(_) => returned_by(&[&first.children(), rest].concat(), returns_left),
        StmtKind::Jump(Jump::Return(value)) => value.map(Returned::Value),
        StmtKind::If(test, then, otherwise) => {
            *returns_left = returns_left.checked_sub(1)?;
            let if_true = returned_by(&[&[&**then], rest].concat(), returns_left)?;
            let if_false = returned_by(&[otherwise.as_deref().as_slice(), rest].concat(), returns_left)?;
            Some(Returned::Either(*test, [if_true, if_false].into()))
        }
        _ => None,
    }
}
