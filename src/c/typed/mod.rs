//! C with its meaning spelt out. Every later stage reads this form, and none reads the parse tree.
//!
//! - Names are resolved, and every expression and place has a type.
//! - Loads, conversions and decay are explicit. Brackets and other sugar are gone.
//! - Sizes, layouts and integer types are those of the user's compiler.
//! - What is not understood is `Unknown` or `Opaque`, which every match must handle.

mod abi;
mod build;
mod constants;
mod dialect;
mod expressions;
mod extents;
mod labels;
mod literals;
mod program;
mod settings;
mod statements;
mod symbol_index;
mod tables;
mod target;
#[cfg(test)]
mod tests;
mod types;

pub use build::{after_brackets, has_function_definition, is_harmless_attribute, is_name_part};
pub use dialect::Dialect;
pub use expressions::{
    Arithmetic, Base, Comparison, Connective, Expr, ExprId, ExprKind, Initializer, InitializerPart, Place, PlaceId,
    Projection, Unary,
};
pub use labels::LabelUses;
pub use program::{Body, Formula, Program, Purity, Returned, Storage, Symbol, SymbolId};
pub use statements::{Declaration, Declarator, Jump, Label, Stmt, StmtKind};
pub use tables::TableNumber;
pub use target::Target;
pub use types::{
    BitField, Field, FloatType, IntType, Layout, Length, Rank, Record, RecordId, Signature, Type, TypeKind,
};
