//! Reads a bare run of statements, whose undeclared names get their types from their uses.

use std::collections::BTreeMap;

use super::{Builder, Node, Rule, children};
use crate::c::source::Span;
use crate::c::typed::{Body, Field, LabelUses, Length, Record, Stmt, StmtKind, Storage, SymbolId, Type, TypeKind};

/// What Pluto's users call without declaring it.
pub const BOUND_HELPERS: [&str; 6] = ["min", "max", "MIN", "MAX", "floord", "ceild"];

/// How an object, or a part of it, is used.
#[derive(Default)]
struct Usage<'a> {
    element: Option<Box<Usage<'a>>>,
    fields: BTreeMap<&'a str, Usage<'a>>,
    is_called: bool,
    /// Whether it is a variable in a subscript or a loop header.
    is_counter: bool,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Element,
    Field(&'a str),
    Call,
}

impl<'a> Builder<'a> {
    pub(super) fn fragment(&mut self, span: Span) {
        let block = self.read(Rule::fragment, &span, "", |builder, nodes| {
            let mut usages = BTreeMap::new();
            nodes.iter().for_each(|node| builder.note_usages(node, false, &mut usages));
            let objects = usages.into_iter().filter(|(_, usage)| !usage.is_called);
            builder.inferred = Some(objects.map(|(name, usage)| (name, builder.type_for(name, &usage))).collect());
            let items = builder.scoped(span.end, |builder| nodes.iter().map(|node| builder.statement(node)).collect());
            Stmt { kind: StmtKind::Block(items), span: span.clone() }
        });
        let labels = LabelUses::of(self.tokens, &span);
        self.program.bodies.push(Body {
            span,
            is_fragment: true,
            name: String::new(),
            symbol: None,
            parameters: Vec::new(),
            parameter_lengths: Vec::new(),
            labels,
            block,
        });
    }

    /// Declares the name at `position`, if a fragment uses it as an object.
    pub(super) fn declare_inferred(&mut self, position: usize) -> Option<SymbolId> {
        let ty = self.inferred.as_ref()?.get(self.tokens.text(position))?.clone();
        let symbol = self.declare_in(0, position, ty, Storage::Undeclared);
        let known = &mut self.program.symbols[symbol.0];
        known.scope.start = 0;
        if known.ty.as_int().is_none() {
            known.type_spelling.clear();
        }
        Some(symbol)
    }

    fn note_usages(&self, node: &Node<'_>, is_counting: bool, usages: &mut BTreeMap<&'a str, Usage<'a>>) {
        if node.as_rule() == Rule::operand
            && let Some((name, steps)) = self.access_path(node)
        {
            let mut usage = usages.entry(name).or_default();
            usage.is_counter |= is_counting && steps.is_empty();
            for step in steps {
                match step {
                    Step::Element => usage = usage.element.get_or_insert_default(),
                    Step::Field(name) => usage = usage.fields.entry(name).or_default(),
                    Step::Call => {
                        usage.is_called = true;
                        break;
                    }
                }
            }
        }
        for (index, part) in children(node).iter().enumerate() {
            let is_header = node.as_rule() == Rule::for_loop && index < 3;
            self.note_usages(part, is_counting || is_header || node.as_rule() == Rule::subscript, usages);
        }
    }

    /// The name that `node` starts from, and the way from there to what it designates.
    fn access_path(&self, node: &Node<'_>) -> Option<(&'a str, Vec<Step<'a>>)> {
        let parts = children(node);
        match (node.as_rule(), &parts[..]) {
            (Rule::name, _) => return Some((self.text(node), Vec::new())),
            (Rule::group | Rule::expression | Rule::assignment, [only]) => return self.access_path(only),
            (Rule::operand, _) => {}
            _ => return None,
        }
        let count = parts.iter().take_while(|part| matches!(part.as_rule(), Rule::prefix | Rule::cast)).count();
        let (name, mut steps) = self.access_path(&parts[count])?;
        for postfix in &parts[count + 1..] {
            match postfix.as_rule() {
                Rule::subscript => steps.push(Step::Element),
                Rule::arguments => steps.push(Step::Call),
                Rule::selection => {
                    if self.text(postfix) == "->" {
                        steps.push(Step::Element);
                    }
                    steps.push(Step::Field(self.text(&children(postfix)[0])));
                }
                _ => {}
            }
        }
        steps.extend(parts[..count].iter().rev().take_while(|prefix| self.text(prefix) == "*").map(|_| Step::Element));
        Some((name, steps))
    }

    /// `path` tells the numbers in one object from those in all others.
    fn type_for(&mut self, path: &str, usage: &Usage<'a>) -> Type {
        if let Some(element) = &usage.element {
            return Type::array_of(self.type_for(&format!("{path}[]"), element), Length::Unknown);
        }
        if !usage.fields.is_empty() {
            let fields = Vec::from_iter(usage.fields.iter().map(|(name, usage)| Field {
                name: (*name).to_owned(),
                ty: self.type_for(&format!("{path}.{name}"), usage),
                offset: None,
                bit_field: None,
            }));
            return self.add_record(Record { is_union: false, fields, ..Record::default() });
        }
        if usage.is_counter || self.counters.contains(path) {
            return self.int();
        }
        Type::of(TypeKind::Number { name: format!("typeof({path})").into(), layout: None })
    }
}
