//! Preprocessed C as a tree, with names resolved and types worked out.

mod builder;
mod declarations;
mod expressions;
mod names;
mod statements;
mod top_level;
mod tree;
mod types;
mod words;

pub use names::{Names, Storage, Symbol, SymbolId};
pub use top_level::{Body, Program};
pub use tree::{Declaration, Declarator, Expr, ExprKind, Jump, Stmt, StmtKind, Visit};
pub use types::{IntType, Type, TypeKind};
pub use words::{after_brackets, is_name_part};
