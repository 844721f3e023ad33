//! A SCoP described in text, before it is checked.

use std::collections::{BTreeMap, BTreeSet};

/// When the accesses of one statement instance run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Writes run as listed. A read runs at its listed place or before everything else.
    #[default]
    Listed,
    /// All accesses run as listed, or by their [steps](AccessSpec::step).
    Exact,
    /// The accesses run in any order, any number of times.
    Unknown,
}

/// Describes a SCoP, with sets and maps in isl's notation.
///
/// ```
/// use scoptrim::{AccessSpec, ScopSpec, StatementSpec};
///
/// let scop = ScopSpec::new("copy", "[n] -> { : n >= 0 }")
///     .statement(
///         StatementSpec::new("[n] -> { S[i] : 0 <= i < n }", "{ S[i] -> [i] }")
///             .access(AccessSpec::read("{ S[i] -> A[i] }").value("a"))
///             .access(AccessSpec::write("{ S[i] -> B[i] }").value("a")),
///     )
///     .live_out(["B"])
///     .build()?;
/// assert_eq!(scop.accesses().count(), 2);
/// # Ok::<(), scoptrim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ScopSpec {
    pub(crate) name: String,
    pub(crate) context: String,
    /// What a run-time test adds to the context.
    pub(crate) assumed: Option<String>,
    pub(crate) statements: Vec<StatementSpec>,
    pub(crate) live_out: Option<Vec<String>>,
    /// Arrays that the input declares, used or not, each with its element type and inner sizes.
    pub(crate) declared_arrays: BTreeMap<String, String>,
    /// Names that may stand for several arrays.
    pub(crate) ambiguous_arrays: BTreeSet<String>,
    pub(crate) integer_arrays: BTreeSet<String>,
    /// The context to build in, for a frontend that has sets of its own.
    pub(crate) isl: Option<crate::sets::Context>,
}

impl ScopSpec {
    /// A SCoP without statements. `context` gives the parameter values that can occur.
    pub fn new(name: impl Into<String>, context: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            context: context.into(),
            assumed: None,
            statements: Vec::new(),
            live_out: None,
            declared_arrays: BTreeMap::new(),
            ambiguous_arrays: BTreeSet::new(),
            integer_arrays: BTreeSet::new(),
            isl: None,
        }
    }

    /// Adds a statement.
    pub fn statement(mut self, statement: StatementSpec) -> Self {
        self.statements.push(statement);
        self
    }

    /// Says that only these final values matter. Each is an array's name or a set of its elements.
    /// Without this, everything is live-out except scalars named `*__phi`.
    pub fn live_out(mut self, arrays: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.live_out = Some(arrays.into_iter().map(Into::into).collect());
        self
    }
}

/// Describes a statement of a [`ScopSpec`].
#[derive(Clone, Debug)]
#[must_use]
pub struct StatementSpec {
    pub(crate) name: Option<String>,
    pub(crate) domain: String,
    pub(crate) schedule: String,
    pub(crate) accesses: Vec<AccessSpec>,
    pub(crate) order: Order,
    pub(crate) has_effects: bool,
    pub(crate) origin: Option<usize>,
}

impl StatementSpec {
    /// A statement without accesses, named after its domain's tuple.
    pub fn new(domain: impl Into<String>, schedule: impl Into<String>) -> Self {
        Self {
            name: None,
            domain: domain.into(),
            schedule: schedule.into(),
            accesses: Vec::new(),
            order: Order::Listed,
            has_effects: false,
            origin: None,
        }
    }

    /// Adds an access.
    pub fn access(mut self, access: AccessSpec) -> Self {
        self.accesses.push(access);
        self
    }

    /// Says when the accesses of one instance run.
    pub fn order(mut self, order: Order) -> Self {
        self.order = order;
        self
    }

    /// Says that the statement does more than compute its writes, such as output or a volatile
    /// access. It stays whole. Its accesses must still list all the memory that it touches.
    pub fn effects(mut self) -> Self {
        self.has_effects = true;
        self
    }
}

/// Describes an access of a [`StatementSpec`].
#[derive(Clone, Debug)]
#[must_use]
pub struct AccessSpec {
    pub(crate) is_write: bool,
    pub(crate) relation: String,
    /// Whether a write may not happen, if the input says.
    pub(crate) may: Option<bool>,
    pub(crate) value: Option<String>,
    pub(crate) step: Option<u16>,
    pub(crate) origin: Option<usize>,
    pub(crate) may_trap: Option<bool>,
}

impl AccessSpec {
    /// A read of the elements that `relation` gives for each instance.
    pub fn read(relation: impl Into<String>) -> Self {
        Self {
            is_write: false,
            relation: relation.into(),
            may: None,
            value: None,
            step: None,
            origin: None,
            may_trap: None,
        }
    }

    /// A write that always happens. With several targets, it is a may-write of each.
    pub fn write(relation: impl Into<String>) -> Self {
        Self { is_write: true, may: Some(false), ..Self::read(relation) }
    }

    /// A write that may not happen.
    pub fn may_write(relation: impl Into<String>) -> Self {
        Self { may: Some(true), ..Self::write(relation) }
    }

    /// For a read, a name for what it loads. For a write, what it stores, such as `fadd(a, 1.0)`.
    pub fn value(mut self, value: impl Into<String>) -> Self {
        self.value = Some(value.into());
        self
    }

    /// When it runs under [`Order::Exact`]. Accesses of one step run in any order.
    pub fn step(mut self, step: u16) -> Self {
        self.step = Some(step);
        self
    }
}
