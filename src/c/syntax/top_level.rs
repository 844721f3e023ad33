//! Parses the functions of interest and the declarations that they need. The rest of a file is
//! skipped by balanced brackets.

use std::collections::HashSet;
use std::rc::Rc;

use super::builder::{Builder, Rule, Scope, parse};
use super::statements::Definition;
use super::words::{Words, after_brackets, keyword};
use super::{Expr, ExprKind, IntType, Jump, Names, Stmt, StmtKind, Storage, SymbolId, Type, TypeKind, Visit};
use crate::c::source::{Kind, Span, Tokens};

/// The longest function, in tokens, that is read to see whether it is one formula.
const MAX_FORMULA_TOKENS: usize = 120;
const MAX_NESTING: usize = 256;

/// A function's body, or a bare fragment.
pub struct Body {
    /// The whole definition.
    pub span: Span,
    pub is_fragment: bool,
    /// The function, unless it is a fragment or cannot be read.
    pub symbol: Option<SymbolId>,
    pub parameters: Vec<SymbolId>,
    pub parameter_sizes: Vec<Rc<Expr>>,
    /// The block, or the token that could not be parsed.
    pub block: Result<Stmt, usize>,
}

pub struct Program {
    pub names: Names,
    pub bodies: Vec<Body>,
}

/// A declaration or function definition at file scope.
struct Item {
    span: Span,
    /// Where a function's block starts.
    block: Option<usize>,
}

/// Whether the file itself defines a function around token `position`.
pub fn has_function_definition(tokens: &Tokens, position: usize) -> bool {
    items(tokens).iter().any(|item| item.block.is_some_and(|block| (block + 1..item.span.end).contains(&position)))
}

impl Program {
    /// Parses the functions that `is_wanted` picks by their span or, for a fragment, all of the file.
    pub fn parse(tokens: &Tokens, is_fragment: bool, is_wanted: &dyn Fn(&Span) -> bool) -> Self {
        let long_bytes =
            tokens.macro_at("__SIZEOF_LONG__", 0).and_then(|found| found.body?.first()?.parse::<u32>().ok());
        let clauses = tokens.pragmas.iter().flat_map(|pragma| pragma.words.iter().skip_while(|word| *word != "("));
        let names = Names {
            long_bits: 8 * long_bytes.unwrap_or(8),
            pragma_words: clauses.cloned().collect(),
            ..Names::default()
        };
        let mut reader = Reader { tokens, program: Self { names, bodies: Vec::new() }, scopes: vec![Scope::default()] };
        let mut items = items(tokens);
        let is_own = |item: &Item| tokens.list[item.span.start].origin.is_some();
        let fragment_start = items.iter().position(|item| is_own(item) && item.block.is_none()).filter(|_| is_fragment);
        let fragment = fragment_start.map(|first| items.split_off(first)[0].span.start..tokens.list.len());
        let wanted = |item: &&Item| !is_fragment && item.block.is_some() && is_own(item) && is_wanted(&item.span);
        let mut needed: HashSet<&str> = HashSet::new();
        for span in items.iter().filter(wanted).map(|item| &item.span).chain(&fragment) {
            needed.extend(identifiers(tokens, span.clone()));
        }
        let mut is_chosen = vec![false; items.len()];
        for (item, is_chosen) in items.iter().zip(&mut is_chosen).rev() {
            let head = item.span.start..item.block.unwrap_or(item.span.end);
            let declares = |index: usize| {
                let text = tokens.text(index);
                text == "typedef"
                    || text == "{"
                    || needed.contains(text)
                        && matches!(tokens.text(index + 1), "(" | "[" | "=" | "," | ";" | ")" | "__attribute__")
            };
            *is_chosen = head.clone().any(declares) || wanted(&item);
            if *is_chosen && is_own(item) {
                needed.extend(identifiers(
                    tokens,
                    if item.span.len() <= MAX_FORMULA_TOKENS { item.span.clone() } else { head },
                ));
            }
        }
        for (item, _) in items.iter().zip(is_chosen).filter(|&(_, is_chosen)| is_chosen) {
            reader.item(item, wanted(&item));
        }
        fragment.into_iter().for_each(|span| reader.fragment(span));
        reader.program
    }
}

fn identifiers(tokens: &Tokens, span: Span) -> impl Iterator<Item = &str> {
    let words = tokens.list[span].iter().filter(|token| token.kind == Kind::Word);
    words.map(|token| token.text.as_str()).filter(|text| keyword(text).is_none())
}

fn items(tokens: &Tokens) -> Vec<Item> {
    let (mut items, mut start, mut index) = (Vec::new(), 0, 0);
    // Set once a parameter list has been seen, and cleared by an initializer.
    let mut may_be_function = false;
    let mut old_style_head: Option<usize> = None;
    while index < tokens.list.len() {
        let text = tokens.text(index);
        let end = if matches!(text, "(" | "[" | "{") { after_brackets(tokens, index) } else { index + 1 };
        let follows_name =
            || index > start && keyword(tokens.text(index - 1)).is_none() && tokens.text(index - 1) != "=";
        match text {
            "(" if follows_name() && !(start..index).any(|at| tokens.text(at) == "=") => {
                may_be_function = true;
                let is_name_list = end > index + 2 && (index + 1..end - 1).all(|at| keyword(tokens.text(at)).is_none());
                if is_name_list
                    && tokens.list.get(end).is_some_and(|next| {
                        next.kind == Kind::Word && keyword(&next.text).is_none_or(|word| !["A", "asm"].contains(&word))
                    })
                {
                    old_style_head = Some(items.len());
                }
            }
            "=" => may_be_function = false,
            "{" if may_be_function
                && keyword(tokens.text(start)).is_none_or(|word| !["for", "if", "while"].contains(&word))
                || index == start && old_style_head.is_some() =>
            {
                if let Some(head) = old_style_head.take().filter(|_| index == start) {
                    start = items.drain(head..).next().map_or(start, |first: Item| first.span.start);
                }
                items.push(Item { span: start..end, block: Some(index) });
                (start, may_be_function) = (end, false);
            }
            _ if text == ";" || end == tokens.list.len() => {
                items.push(Item { span: start..end, block: None });
                (start, may_be_function) = (end, false);
            }
            _ => {}
        }
        index = end;
    }
    items
}

struct Reader<'a> {
    tokens: &'a Tokens,
    program: Program,
    scopes: Vec<Scope>,
}

impl Reader<'_> {
    /// A name is a type throughout a function if the file or the function declares it as one,
    /// unless the function also declares a variable of that name.
    fn words(&self, span: &Span) -> Words {
        let (tokens, names) = (self.tokens, &self.program.names);
        let is_declared_at = |index: usize| matches!(tokens.text(index + 1), ";" | "," | "[" | "=" | ")");
        let (mut local, mut shadowed) = (HashSet::new(), HashSet::new());
        let mut typedef_depth = None;
        let mut depth = 0;
        for index in span.clone() {
            let text = tokens.text(index);
            depth += i32::from(matches!(text, "{" | "[")) - i32::from(matches!(text, "}" | "]"));
            match text {
                "typedef" => typedef_depth = Some(depth),
                ";" if typedef_depth == Some(depth) => typedef_depth = None,
                _ if !is_declared_at(index) || tokens.list[index].kind != Kind::Word => {}
                _ if typedef_depth == Some(depth) => local.extend([text]),
                _ if index > span.start && keyword(tokens.text(index - 1)) == Some("B") && typedef_depth.is_none() => {
                    shadowed.extend([text])
                }
                _ => {}
            }
        }
        let is_global =
            |name: &str| self.scopes[0].symbols.get(name).is_some_and(|&id| names[id].storage == Storage::Typedef);
        let is_builtin = |name: &str| name.starts_with("_Float") && !local.contains(name);
        Words::of(tokens, span.clone(), &|name| {
            (is_global(name) || local.contains(name) && depth == 0 || is_builtin(name)) && !shadowed.contains(name)
        })
    }

    fn builder<'a>(&'a mut self, words: &'a Words) -> Builder<'a> {
        Builder { tokens: self.tokens, words, names: &mut self.program.names, scopes: &mut self.scopes }
    }

    fn too_deep(&self, span: &Span) -> Result<(), usize> {
        let mut depth = 0;
        let passes_limit = |&index: &usize| {
            depth += usize::from(matches!(self.tokens.text(index), "(" | "[" | "{"));
            depth = depth.saturating_sub(usize::from(matches!(self.tokens.text(index), ")" | "]" | "}")));
            depth > MAX_NESTING
        };
        span.clone().find(passes_limit).map_or(Ok(()), Err)
    }

    fn item(&mut self, item: &Item, is_wanted: bool) {
        let is_read_whole = is_wanted || item.span.len() <= MAX_FORMULA_TOKENS;
        let span = item.span.start..item.block.filter(|_| !is_read_whole).unwrap_or(item.span.end);
        let mut words = self.words(&span);
        if span != item.span {
            words.text.push_str("{ } ");
        }
        let nodes = self.too_deep(&span).and_then(|()| parse(Rule::external, &words));
        let (block, symbol, parameters, parameter_sizes) = match nodes.as_ref().map(|nodes| &nodes[0]) {
            Ok(node) if node.as_rule() == Rule::declaration => return drop(self.builder(&words).declaration(node)),
            Ok(node) => {
                let definition = self.builder(&words).function(node);
                if !is_wanted {
                    return self.keep_if_formula(definition);
                }
                (Ok(definition.body), Some(definition.symbol), definition.parameters, definition.sizes)
            }
            Err(&position) => (Err(position), None, Vec::new(), Vec::new()),
        };
        if is_wanted {
            self.program.bodies.push(Body { span, is_fragment: false, symbol, parameters, parameter_sizes, block });
        }
    }

    fn keep_if_formula(&mut self, definition: Definition) {
        if let StmtKind::Block(mut items) = definition.body.kind
            && let (Some(Stmt { kind: StmtKind::Jump(Jump::Return, Some(value)), .. }), []) =
                (items.pop(), items.as_slice())
        {
            self.program.names.symbols[definition.symbol.0].formula =
                Some((definition.parameters, definition.result, value.into()));
        }
    }

    fn fragment(&mut self, span: Span) {
        let words = self.words(&span);
        let block = self.too_deep(&span).and_then(|()| parse(Rule::fragment, &words)).map(|nodes| {
            let items =
                self.builder(&words).scoped(|builder| nodes.iter().map(|node| builder.statement(node)).collect());
            Stmt { kind: StmtKind::Block(items), span: span.clone() }
        });
        block.iter().for_each(|block| self.infer_integers(block));
        let (parameters, parameter_sizes) = (Vec::new(), Vec::new());
        self.program.bodies.push(Body { span, is_fragment: true, symbol: None, parameters, parameter_sizes, block });
    }

    /// In a fragment, an undeclared name in a loop header or a subscript is an `int`.
    fn infer_integers(&mut self, block: &Stmt) {
        let mut pending: Vec<&Expr> = Vec::new();
        for node in Visit::Stmt(block).all() {
            match node {
                Visit::Expr(Expr { kind: ExprKind::Index(_, subscript), .. }) => pending.push(subscript),
                Visit::Stmt(Stmt { kind: StmtKind::For { init, condition, .. }, .. }) => {
                    pending.extend(Visit::Stmt(init).expressions().take(1).chain(condition));
                }
                _ => {}
            }
        }
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Name(id) if self.program.names[*id].storage == Storage::Undeclared => {
                    self.program.names.symbols[id.0].ty = Type::of(TypeKind::Int(IntType::INT));
                }
                ExprKind::Call(_, arguments) => pending.extend(arguments),
                ExprKind::Index(..) | ExprKind::Member { .. } => {}
                ExprKind::Unary(operator, _) if operator == "*" => {}
                _ => pending.extend(expr.children()),
            }
        }
    }
}
