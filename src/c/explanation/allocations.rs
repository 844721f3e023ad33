//! The locals and heap allocations of one function, as its escape analysis sees them.

use crate::c::escape::{Memory, Mention, Role, Root};
use crate::c::input::Input;
use crate::c::library;
use crate::c::source::{Span, readable};
use crate::c::syntax::{Expr, ExprKind, Jump, Stmt, StmtKind, Storage, SymbolId, TypeKind, Visit};
use crate::explain::{Allocation, AllocationKind, Escape, EscapeKind};

pub fn allocations(input: Input<'_>, memory: &Memory<'_>, block: &Stmt) -> Vec<Allocation> {
    let (finder, names) = (Finder { input, memory, block }, memory.names);
    let mut found = Vec::new();
    for node in Visit::Stmt(block).all() {
        match node {
            Visit::Stmt(Stmt { kind: StmtKind::Declaration(declaration), .. }) => {
                found.extend(declaration.declarators.iter().filter_map(|declarator| finder.local(declarator.symbol)));
            }
            Visit::Expr(call @ Expr { kind: ExprKind::Call(function, _), .. }) => {
                let name = library::standard_name(names, function).unwrap_or_default();
                if library::allocation(names, call).is_some() || ["realloc", "strdup", "memalign"].contains(&name) {
                    found.push(finder.fresh(call, name));
                }
            }
            _ => {}
        }
    }
    found
}

struct Finder<'a> {
    input: Input<'a>,
    memory: &'a Memory<'a>,
    block: &'a Stmt,
}

impl<'a> Finder<'a> {
    /// A variable, unless it only counts loops or points to other memory.
    fn local(&self, symbol: SymbolId) -> Option<Allocation> {
        let (declared, root) = (&self.memory.names[symbol], Root::Variable(symbol));
        let kind = match declared.storage {
            Storage::Automatic => AllocationKind::Stack,
            Storage::StaticLocal => AllocationKind::Static,
            _ => return None,
        };
        let usage = self.memory.usage;
        let is_counter =
            usage.is_counter(symbol) || usage.headers.iter().any(|header| header.contains(&declared.position));
        let is_auxiliary = is_counter || matches!(declared.ty.kind, TypeKind::Pointer(_));
        let found = self.tracked(root, kind, declared.position);
        (!is_auxiliary || found.escape.is_some()).then_some(found)
    }

    fn fresh(&self, call: &Expr, function: &str) -> Allocation {
        let kind = if function == "alloca" { AllocationKind::Stack } else { AllocationKind::Heap };
        let position = call.span.start;
        let receiver = self.receiver(position);
        let Some(pointer) =
            receiver.pointer.filter(|&pointer| self.memory.names[pointer].storage == Storage::Automatic)
        else {
            let (line, escape) = (Some(self.input.line_of(position)), Some(receiver.escape));
            let name = format!("{function}()");
            return Allocation { name, kind, line, escape, last_use: None, used_until: None, freed: Vec::new() };
        };
        let mut found = self.tracked(Root::Pointee(pointer), kind, position);
        if found.escape.is_none() && self.memory.allocation(pointer).is_none() {
            let own = Vec::from_iter(self.memory.mentions(Root::Variable(pointer)));
            let is_this_one = |mention: &Mention| {
                matches!(mention.role, Role::Allocate(_)) && receiver.span.contains(&mention.position)
            };
            let at =
                |kind: EscapeKind, position: usize| Escape { kind, to: None, line: Some(self.input.line_of(position)) };
            let taken = own.iter().find(|mention| mention.role == Role::Escape);
            let other = own.iter().find(|mention| mention.stores() && !is_this_one(mention));
            found.escape = Some(match (taken, other) {
                (Some(mention), _) => self.receiver(mention.position).escape,
                (_, Some(mention)) => at(EscapeKind::Reassigned, mention.position),
                _ => at(EscapeKind::Untracked, position),
            });
        }
        found
    }

    /// The object `root`, which starts its life at token `position`.
    fn tracked(&self, root: Root, kind: AllocationKind, position: usize) -> Allocation {
        let (mentions, line) = (|| self.memory.mentions(root), |position: usize| self.input.line_of(position));
        let uses = mentions().filter(|mention| mention.reads() || mention.stores() || mention.role == Role::Escape);
        let last = uses.map(|mention| mention.position).max();
        let is_repeated = |span: &&Span| {
            last.is_some_and(|last| span.contains(&last)) && (kind == AllocationKind::Static || position < span.start)
        };
        let escapes = mentions().filter(|mention| mention.role == Role::Escape).map(|mention| mention.position);
        Allocation {
            name: root.symbol().map_or_else(String::new, |symbol| readable(&self.memory.names[symbol].name)),
            kind,
            line: Some(line(position)),
            escape: escapes.min().map(|position| self.receiver(position).escape),
            last_use: last.map(line),
            used_until: self.memory.usage.loops.iter().filter(is_repeated).map(|span| line(span.end - 1)).max(),
            freed: mentions()
                .filter(|mention| mention.role == Role::Free)
                .map(|mention| line(mention.position))
                .collect(),
        }
    }

    /// What takes the value of the expression at token `position`.
    fn receiver(&self, position: usize) -> Receiver {
        let line = Some(self.input.line_of(position));
        let text = |expr: &Expr| Some(readable(&self.input.text_of(expr)));

        let inward = |node: &Visit<'a>| node.children().into_iter().find(|child| child.span().contains(&position));
        let path = Vec::from_iter(std::iter::successors(Some(Visit::Stmt(self.block)), inward));
        let taken = path.iter().rev().find_map(|node| {
            let (kind, to, pointer) = match node {
                Visit::Expr(expr) => match &expr.kind {
                    ExprKind::Call(function, _) if !function.span.contains(&position) => {
                        (EscapeKind::Passed, text(function), None)
                    }
                    ExprKind::Assign(_, target, value) if value.span.contains(&position) => {
                        (EscapeKind::Stored, text(target), target.as_name())
                    }
                    ExprKind::Unmodelled(..) => (EscapeKind::Untracked, None, None),
                    _ => return None,
                },
                Visit::Stmt(stmt) => match &stmt.kind {
                    StmtKind::Jump(Jump::Return, _) => (EscapeKind::Returned, None, None),
                    StmtKind::Declaration(declaration) => {
                        let own = declaration.declarators.iter().find(|own| own.span.contains(&position))?.symbol;
                        (EscapeKind::Stored, Some(readable(&self.memory.names[own].name)), Some(own))
                    }
                    _ => (EscapeKind::Untracked, None, None),
                },
            };
            let pointer = pointer.filter(|&symbol| self.memory.names[symbol].ty.is_pointer());
            Some(Receiver { escape: Escape { kind, to, line }, pointer, span: node.span().clone() })
        });
        taken.expect("the function's block takes what nothing else does")
    }
}

struct Receiver {
    escape: Escape,
    /// The pointer variable that it is assigned to.
    pointer: Option<SymbolId>,
    span: Span,
}
