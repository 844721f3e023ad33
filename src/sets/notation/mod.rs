//! Reads isl's notation into constraint rows.
//!
//! isl's own reader accepts trailing text, hangs on long literals and overflows the stack, so no
//! text from a user reaches it.

mod expression;
mod formula;
mod linear;
mod syntax;
mod text_size;
mod tuples;

use num_traits::Signed;

pub(super) use linear::{Conjunction, Row, Variable};

/// A bound of more bits than this is taken for the end of a machine integer's range.
pub(super) const TYPE_BOUND_BITS: u64 = 30;

/// What is wrong with a relation, and at which byte of its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

type Parsed<T> = Result<T, SyntaxError>;

#[derive(Clone, Debug)]
pub struct Tuple {
    pub name: Option<String>,
    pub dimensions: Vec<Option<String>>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// `{ }`, which has no piece to show its space.
    Unknown,
    Parameters,
    Set(Tuple),
    Map(Tuple, Tuple),
}

/// A relation as written: a union of convex pieces in one space.
#[derive(Clone, Debug)]
pub struct Notation {
    pub parameters: Vec<String>,
    pub shape: Shape,
    /// Each name that a tuple introduces as a variable, with its offset.
    pub tuple_variables: Vec<(String, usize)>,
    pub(super) pieces: Vec<Conjunction>,
}

impl Notation {
    /// The parameters that `text` declares, without parsing the rest of it.
    pub fn declared_parameters(text: &str) -> impl Iterator<Item = &str> {
        syntax::declared_parameters(text)
    }

    pub fn parse(text: &str) -> Parsed<Self> {
        text_size::check_text(text)?;
        let masked = syntax::mask_hyphens(text);
        tuples::lower_relation(syntax::parse(&masked)?)
    }

    /// A superset without the bounds that only state the range of a machine integer.
    pub fn without_type_bounds(&self) -> Self {
        let is_type_bound = |row: &Row| {
            !row.is_equality
                && row
                    .terms
                    .get(&Variable::One)
                    .is_some_and(|bound| bound.is_positive() && bound.bits() > TYPE_BOUND_BITS)
        };
        let mut relaxed = self.clone();
        for piece in &mut relaxed.pieces {
            piece.retain(|row| !is_type_bound(row));
        }
        relaxed
    }
}

const ISL_KEYWORDS: [&str; 18] = [
    "and", "ceil", "ceild", "exists", "false", "floor", "floord", "implies", "infinity", "infty", "max", "min", "mod",
    "nan", "not", "or", "rat", "true",
];

/// Whether isl's own reader takes `name` for a name.
pub fn isl_can_read(name: &str) -> bool {
    let stem = name.trim_end_matches('\'');
    stem.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        && !ISL_KEYWORDS.contains(&name.to_ascii_lowercase().as_str())
}
