//! Reads the items of a unit in order. Of a function that is not wanted, the head is enough.

use std::collections::{BTreeMap, BTreeSet};

use super::items::{Item, items, takes_brackets};
use super::packing::Packings;
use super::scopes::Scope;
use super::{Builder, Rule, after_brackets, opaque};
use crate::c::source::{Kind, Pragma, Span, Tokens};
use crate::c::typed::{Body, LabelUses, Program, Storage, Symbol, Target};
use crate::limits::MAX_FORMULA_TOKENS;

impl Program {
    /// Reads the functions that `is_wanted` picks by their span or, for a fragment, all of the file.
    pub fn parse(tokens: &Tokens, target: Target, is_fragment: bool, is_wanted: &dyn Fn(&Span) -> bool) -> Self {
        Builder::new(tokens, target, BTreeSet::new()).unit(is_fragment, is_wanted)
    }

    /// The undeclared names that a fragment is taken to count with.
    pub fn undeclared_counters(&self) -> impl Iterator<Item = &str> {
        let is_counter = |symbol: &&Symbol| symbol.storage == Storage::Undeclared && symbol.ty.is_integer();
        self.symbols.iter().filter(is_counter).map(|symbol| symbol.name.as_str())
    }

    /// A fragment, read again with these names as counters too. `None` if that would change nothing.
    pub fn with_counters(&self, tokens: &Tokens, counters: &BTreeSet<&str>) -> Option<Self> {
        let changes = |symbol: &Symbol| {
            symbol.storage == Storage::Undeclared && !symbol.ty.is_integer() && counters.contains(symbol.name.as_str())
        };
        self.symbols
            .iter()
            .any(changes)
            .then(|| Builder::new(tokens, self.target.clone(), counters.clone()).unit(true, &|_| false))
    }
}

fn may_print_pointer(tokens: &Tokens, index: usize) -> bool {
    // A conversion that the string leaves open may be any.
    let is_pointer = |rest: &str| {
        rest.chars().find(|own| own.is_ascii_alphabetic() || *own == '\\').is_none_or(|own| matches!(own, 'p' | '\\'))
    };
    let text = tokens.text(index);
    let may_spell_percent = || text.split('\\').skip(1).any(|rest| rest.starts_with(['0', '4', 'x', 'u', 'U']));
    tokens.list[index].kind == Kind::String
        && (may_spell_percent() || text.replace("%%", "").split('%').skip(1).any(is_pointer))
}

impl<'a> Builder<'a> {
    fn unit(mut self, is_fragment: bool, is_wanted: &dyn Fn(&Span) -> bool) -> Program {
        let tokens = self.tokens;
        for item in items(tokens) {
            let is_own = tokens.list[item.span.start].is_from_source();
            match item.block {
                Some(block) => self.definition(&item, block, is_own && !is_fragment && is_wanted(&item.span)),
                None if is_own && is_fragment => {
                    self.fragment(item.span.start..tokens.list.len());
                    break;
                }
                None => self.external_declaration(&item.span),
            }
        }
        self.settle_identities();
        self.program
    }

    fn new(tokens: &'a Tokens, target: Target, counters: BTreeSet<&'a str>) -> Self {
        let clauses = tokens.pragmas.iter().flat_map(Pragma::operands);
        let threaded = || tokens.pragmas.iter().filter(|pragma| pragma.has_threads());
        let program = Program {
            target,
            symbols: Vec::new(),
            bodies: Vec::new(),
            uses: BTreeMap::new(),
            pragma_words: clauses.cloned().collect(),
            after_thread_pragmas: threaded().map(|pragma| pragma.position).collect(),
            meeting_places: threaded().filter(|pragma| !pragma.is_loop_hint()).map(|pragma| pragma.position).collect(),
            deferred_statements: threaded().filter(|pragma| pragma.may_defer()).map(|pragma| pragma.position).collect(),
            pointer_formats: (0..tokens.list.len()).filter(|&index| may_print_pointer(tokens, index)).collect(),
            assembler_names: BTreeSet::new(),
            first_mentions: BTreeSet::new(),
            is_like_c89: Default::default(),
            symbol_index: Default::default(),
            records: Vec::new(),
            exprs: Vec::new(),
            places: Vec::new(),
            expr_extents: Default::default(),
            place_extents: Default::default(),
        };
        Self {
            tokens,
            program,
            packings: Packings::of(tokens),
            scopes: vec![Scope::until(tokens.list.len())],
            globals: Default::default(),
            types: Default::default(),
            constants: Default::default(),
            alias_targets: Default::default(),
            defined: Default::default(),
            replaceable: Default::default(),
            jumps: BTreeSet::new(),
            positions: Default::default(),
            misread: None,
            function: None,
            switch_type: None,
            inferred: None,
            counters,
        }
    }

    fn external_declaration(&mut self, span: &Span) {
        let outcome = self.read(Rule::external, span, "", |builder, nodes| {
            if let Some(node) = nodes.first().filter(|node| node.as_rule() == Rule::declaration) {
                builder.declaration(node);
            }
        });
        if outcome.is_err() {
            self.declare_as_opaque(span);
        }
    }

    fn definition(&mut self, item: &Item, block: usize, is_wanted: bool) {
        let mut failure = block;
        if is_wanted || item.span.len() <= MAX_FORMULA_TOKENS && self.tokens.text(block + 1) == "return" {
            match self.read(Rule::definition, &item.span, "", |builder, nodes| builder.function(&nodes[0])) {
                Ok(body) if is_wanted => return self.program.bodies.push(body),
                Ok(_) => return,
                Err(position) => failure = position,
            }
        }
        let head = item.span.start..block;
        let name = match self.read(Rule::definition, &head, "{ } ", |builder, nodes| builder.function(&nodes[0])) {
            Ok(body) => body.name,
            Err(_) => self.declare_as_opaque(&head).unwrap_or_default().to_owned(),
        };
        if is_wanted {
            self.program.bodies.push(Body {
                span: item.span.clone(),
                is_fragment: false,
                name,
                symbol: None,
                parameters: Vec::new(),
                parameter_lengths: Vec::new(),
                labels: LabelUses::of(self.tokens, &item.span),
                block: Err(failure),
            });
        }
    }

    /// Makes each name opaque that a declaration which cannot be read may declare. Returns the last.
    fn declare_as_opaque(&mut self, span: &Span) -> Option<&'a str> {
        let tokens = self.tokens;
        self.mention(span.clone());
        self.note_alias_targets(span.clone());
        let is_typedef = span.clone().any(|index| tokens.text(index) == "typedef");
        let (mut index, mut last, mut is_in_initializer) = (span.start, None, false);
        while index < span.end {
            let (text, previous) = (tokens.text(index), tokens.text(index.wrapping_sub(1)));
            let mut next = after_brackets(tokens, index);
            match text {
                "=" | "," => is_in_initializer = text == "=",
                "{" => self.declare_inner_names_as_opaque(index..next),
                _ if is_in_initializer => {}
                // Brackets may hide the name, unless they hold parameters.
                "(" if !takes_brackets(previous) && (last != Some(previous) || tokens.text(index + 1) == "*") => {
                    let is_list = previous == ")" && self.keyword_at(index + 1).is_some();
                    next = if is_list { next } else { index + 1 };
                }
                _ if !self.is_identifier(index) || self.names_type(text) && !self.ends_declarator(index + 1) => {}
                _ if matches!(previous, "struct" | "union" | "enum") => {
                    self.scopes[0].tags.entry(text).or_insert_with(opaque);
                }
                _ => {
                    self.declare_opaque_name(index, if is_typedef { Storage::Typedef } else { Storage::Global });
                    last = Some(text);
                }
            }
            index = next;
        }
        last
    }

    fn names_type(&self, name: &str) -> bool {
        self.lookup(name).is_some_and(|id| self.program[id].storage == Storage::Typedef)
    }

    fn ends_declarator(&self, index: usize) -> bool {
        matches!(self.tokens.text(index), ";" | "[" | "=")
    }

    /// The enumerators within braces belong to the file's scope.
    fn declare_inner_names_as_opaque(&mut self, braces: Span) {
        let tokens = self.tokens;
        for index in braces.start + 1..braces.end {
            let may_be_enumerator = matches!(tokens.text(index - 1), "{" | ",") && tokens.text(index + 1) != ";";
            if may_be_enumerator && self.is_identifier(index) && self.lookup(tokens.text(index)).is_none() {
                self.declare(index, opaque(), Storage::Enumerator);
            }
        }
    }

    fn declare_opaque_name(&mut self, position: usize, storage: Storage) {
        let id = self.declare(position, opaque(), storage);
        let symbol = &mut self.program.symbols[id.0];
        (symbol.has_alias, symbol.is_weak) = (storage == Storage::Global, storage == Storage::Global);
    }
}
