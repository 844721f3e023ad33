//! Expressions and statements.

use std::rc::Rc;

use super::{SymbolId, Type};
use crate::c::source::{Span, Tokens};

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Name(SymbolId),
    Number(String),
    String,
    Group(Box<Expr>),
    /// `+ - ! ~ * &`
    Unary(String, Box<Expr>),
    /// `++` or `--`, before or after.
    Increment(i128, Box<Expr>),
    /// Includes `&&`, `||` and the comma.
    Binary(String, Box<Expr>, Box<Expr>),
    /// The operator is empty for a plain assignment.
    Assign(String, Box<Expr>, Box<Expr>),
    Choice(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The expressions are the array sizes in the type, then the operand.
    Cast(Type, Vec<Rc<Expr>>, Box<Expr>),
    /// `sizeof` an operand, or a type with these array sizes.
    SizeOf(Option<Type>, Vec<Rc<Expr>>),
    Call(Box<Expr>, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Member {
        object: Box<Expr>,
        name: String,
        through_pointer: bool,
    },
    /// An initializer list or compound literal. A designator is a field name, or empty for others.
    List(Vec<(Option<String>, Expr)>),
    /// May do anything with these symbols, and may jump if the flag is set.
    Unmodelled(Vec<SymbolId>, bool),
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    Block(Vec<Stmt>),
    Declaration(Declaration),
    Evaluation(Option<Expr>),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    For {
        init: Box<Stmt>,
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Box<Stmt>,
    },
    While {
        condition: Expr,
        body: Box<Stmt>,
        tests_first: bool,
    },
    Switch(Expr, Box<Stmt>),
    /// A named label, or `case` or `default`.
    Label(Option<String>, Box<Stmt>),
    Jump(Jump, Option<Expr>),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Jump {
    /// `None` for a computed one.
    Goto(Option<String>),
    Break,
    Continue,
    Return,
}

#[derive(Debug, Default)]
pub struct Declaration {
    pub declarators: Vec<Declarator>,
    /// Whether it also declares a tag or enumeration constants.
    pub defines_type: bool,
}

#[derive(Debug)]
pub struct Declarator {
    pub symbol: SymbolId,
    /// With the initializer.
    pub span: Span,
    pub sizes: Vec<Rc<Expr>>,
    pub initializer: Option<Rc<Expr>>,
}

#[derive(Clone, Copy)]
pub enum Visit<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

impl Expr {
    /// The expression inside any brackets.
    pub fn bare(&self) -> &Self {
        match &self.kind {
            ExprKind::Group(inner) => inner.bare(),
            _ => self,
        }
    }

    /// The expression inside any brackets and casts.
    pub fn uncast(&self) -> &Self {
        match &self.kind {
            ExprKind::Group(inner) | ExprKind::Cast(_, _, inner) => inner.uncast(),
            _ => self,
        }
    }

    pub fn as_name(&self) -> Option<SymbolId> {
        match self.bare().kind {
            ExprKind::Name(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// Its tokens, with nothing between them.
    pub fn joined_tokens(&self, tokens: &Tokens) -> String {
        self.span.clone().map(|index| tokens.text(index)).collect()
    }

    /// What an assignment or increment stores to.
    pub fn target(&self) -> Option<&Self> {
        match &self.kind {
            ExprKind::Assign(_, target, _) | ExprKind::Increment(_, target) => Some(target),
            _ => None,
        }
    }

    /// Whether this `sizeof` may run part of its operand, as it does for a variable length.
    pub fn may_evaluate_operand(&self) -> bool {
        Visit::Expr(self).expressions().any(|inner| match &inner.kind {
            ExprKind::Call(..) | ExprKind::Unmodelled(..) => true,
            ExprKind::Cast(_, sizes, _) | ExprKind::SizeOf(Some(_), sizes) => !sizes.is_empty(),
            _ => inner.target().is_some(),
        })
    }

    pub fn children(&self) -> Vec<&Self> {
        use ExprKind::*;
        match &self.kind {
            Name(_) | Number(_) | String | Unmodelled(..) => Vec::new(),
            Group(only) | Unary(_, only) | Increment(_, only) | Member { object: only, .. } => vec![only],
            Binary(_, left, right) | Assign(_, left, right) | Index(left, right) => vec![left, right],
            Choice(condition, if_true, if_false) => vec![condition, if_true, if_false],
            Cast(_, sizes, operand) => sizes.iter().map(Rc::as_ref).chain([&**operand]).collect(),
            SizeOf(_, operands) => operands.iter().map(Rc::as_ref).collect(),
            Call(function, arguments) => [&**function].into_iter().chain(arguments).collect(),
            List(items) => items.iter().map(|(_, item)| item).collect(),
        }
    }
}

impl Declarator {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.sizes.iter().chain(&self.initializer).map(Rc::as_ref)
    }
}

impl<'a> Visit<'a> {
    pub fn children(self) -> Vec<Self> {
        use StmtKind::*;
        let (expr, stmt) = (Self::Expr, Self::Stmt);
        let kind = match self {
            Self::Expr(inner) => return inner.children().into_iter().map(expr).collect(),
            Self::Stmt(inner) => &inner.kind,
        };
        match kind {
            Block(items) => items.iter().map(stmt).collect(),
            Declaration(inner) => inner.declarators.iter().flat_map(Declarator::expressions).map(expr).collect(),
            Evaluation(value) | Jump(_, value) => value.iter().map(expr).collect(),
            If(test, then, otherwise) => {
                [expr(test), stmt(then)].into_iter().chain(otherwise.as_deref().map(stmt)).collect()
            }
            For { init, condition, step, body } => {
                [stmt(init)].into_iter().chain(condition.iter().chain(step).map(expr)).chain([stmt(body)]).collect()
            }
            While { condition: test, body, .. } | Switch(test, body) => vec![expr(test), stmt(body)],
            Label(_, body) => vec![stmt(body)],
        }
    }

    pub fn span(self) -> &'a Span {
        match self {
            Self::Stmt(stmt) => &stmt.span,
            Self::Expr(expr) => &expr.span,
        }
    }

    /// This node and all below it, in source order.
    pub fn all(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().into_iter().rev());
            Some(node)
        })
    }

    pub fn expressions(self) -> impl Iterator<Item = &'a Expr> {
        self.all().filter_map(|node| if let Self::Expr(expr) = node { Some(expr) } else { None })
    }

    pub fn statements(self) -> impl Iterator<Item = &'a Stmt> {
        self.all().filter_map(|node| if let Self::Stmt(stmt) = node { Some(stmt) } else { None })
    }
}

impl Stmt {
    pub fn as_declaration(&self) -> Option<&Declaration> {
        if let StmtKind::Declaration(declaration) = &self.kind { Some(declaration) } else { None }
    }

    /// The statements directly in it.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let all = Visit::Stmt(self).children().into_iter();
        all.filter_map(|child| if let Visit::Stmt(inner) = child { Some(inner) } else { None })
    }

    /// Whether a `break` or `continue` in it leaves it.
    pub fn breaks_out(&self) -> bool {
        self.leaves_by(&Jump::Break) || self.leaves_by(&Jump::Continue)
    }

    fn leaves_by(&self, jump: &Jump) -> bool {
        match &self.kind {
            StmtKind::Jump(found, _) => found == jump,
            StmtKind::For { .. } | StmtKind::While { .. } => false,
            StmtKind::Switch(..) if *jump == Jump::Break => false,
            _ => self.children().any(|inner| inner.leaves_by(jump)),
        }
    }
}
