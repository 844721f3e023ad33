//! Statements, as the source nests them.

use std::ops::RangeInclusive;

use super::{ExprId, Initializer, SymbolId};
use crate::c::source::Span;

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// A condition is any scalar.
#[derive(Debug)]
pub enum StmtKind {
    Block(Vec<Stmt>),
    Declaration(Declaration),
    /// An `asm` statement is an unknown expression.
    Evaluation(Option<ExprId>),
    If(ExprId, Box<Stmt>, Option<Box<Stmt>>),
    For {
        init: Box<Stmt>,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: Box<Stmt>,
    },
    While {
        condition: ExprId,
        body: Box<Stmt>,
        tests_first: bool,
    },
    Switch(ExprId, Box<Stmt>),
    Labelled(Label, Box<Stmt>),
    Jump(Jump),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Label {
    Named(String),
    /// `None` if the value could not be worked out.
    Case(Option<RangeInclusive<i128>>),
    Default,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Jump {
    Goto(String),
    ComputedGoto(ExprId),
    Break,
    Continue,
    /// The value has the function's result type.
    Return(Option<ExprId>),
}

#[derive(Debug, Default)]
pub struct Declaration {
    /// The variable lengths in its specifiers, as in a member of a local struct, which run first.
    pub lengths: Vec<ExprId>,
    pub declarators: Vec<Declarator>,
    /// Whether it does more than declare its declarators: a tag, enumerators or a static assertion.
    pub defines_type: bool,
}

/// Its initializer is that of its symbol.
#[derive(Debug)]
pub struct Declarator {
    pub symbol: SymbolId,
    /// With the initializer.
    pub span: Span,
    /// The variable lengths that it evaluates.
    pub lengths: Vec<ExprId>,
    /// The same as the symbol's, unless this declarator only repeats a declaration.
    pub initializer: Option<std::sync::Arc<Initializer>>,
}

impl Stmt {
    pub fn as_declaration(&self) -> Option<&Declaration> {
        if let StmtKind::Declaration(declaration) = &self.kind { Some(declaration) } else { None }
    }

    /// Whether it has a declaration where C89 has none.
    pub fn declares_late(&self) -> bool {
        match &self.kind {
            StmtKind::For { init, .. } => init.as_declaration().is_some(),
            StmtKind::Block(items) => {
                items.windows(2).any(|pair| pair[0].as_declaration().is_none() && pair[1].as_declaration().is_some())
            }
            _ => false,
        }
    }

    /// What follows its labels.
    pub fn unlabelled(&self) -> &Self {
        if let StmtKind::Labelled(_, body) = &self.kind { body.unlabelled() } else { self }
    }

    /// The statements directly in it, in source order.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            StmtKind::Block(items) => items.iter().collect(),
            StmtKind::If(_, then, otherwise) => [&**then].into_iter().chain(otherwise.as_deref()).collect(),
            StmtKind::For { init, body, .. } => vec![init, body],
            StmtKind::While { body, .. } | StmtKind::Switch(_, body) | StmtKind::Labelled(_, body) => vec![body],
            StmtKind::Declaration(_) | StmtKind::Evaluation(_) | StmtKind::Jump(_) => Vec::new(),
        }
    }

    /// The expressions directly in it, but for the lengths of array types.
    pub fn values(&self) -> Vec<ExprId> {
        match &self.kind {
            StmtKind::Declaration(declaration) => {
                let initializers = declaration.declarators.iter().filter_map(|own| own.initializer.as_ref());
                initializers.flat_map(|own| &own.parts).map(|part| part.value).collect()
            }
            StmtKind::Evaluation(value) | StmtKind::Jump(Jump::Return(value)) => Vec::from_iter(*value),
            StmtKind::If(test, ..) | StmtKind::Switch(test, _) | StmtKind::While { condition: test, .. } => vec![*test],
            StmtKind::For { condition, step, .. } => condition.iter().chain(step).copied().collect(),
            StmtKind::Jump(Jump::ComputedGoto(target)) => vec![*target],
            StmtKind::Jump(Jump::Goto(_) | Jump::Break | Jump::Continue) => Vec::new(),
            StmtKind::Block(_) | StmtKind::Labelled(..) => Vec::new(),
        }
    }

    /// This statement and all below it, in source order.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let stmt = pending.pop()?;
            pending.extend(stmt.children().into_iter().rev());
            Some(stmt)
        })
    }
}
