//! What becomes of the memory that a function makes for itself.

/// A local variable, or the result of one call that allocates.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Allocation {
    /// The variable, or the pointer that gets the memory. For an anonymous result, the function called.
    pub name: String,
    /// Where it lives.
    pub kind: AllocationKind,
    /// The line that declares or allocates it.
    pub line: Option<usize>,
    /// The first place at which its address gets out of sight.
    pub escape: Option<Escape>,
    /// The last line that reads or writes it by name. After an escape, others may use it later.
    pub last_use: Option<usize>,
    /// If that use is in a loop that the memory outlives: the line at which the loop ends.
    pub used_until: Option<usize>,
    /// The lines that free it.
    pub freed: Vec<usize>,
}

/// Where an [`Allocation`] lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AllocationKind {
    /// An automatic variable, or `alloca`.
    Stack,
    /// A `static` local.
    Static,
    /// `malloc` and the like.
    Heap,
}

/// Where and how an address gets out of sight.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Escape {
    /// How.
    pub kind: EscapeKind,
    /// The function that gets the address, or what it is stored in.
    pub to: Option<String>,
    /// Where.
    pub line: Option<usize>,
}

/// How an address gets out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EscapeKind {
    /// The function returns it.
    Returned,
    /// It is stored in memory, or copied into another pointer.
    Stored,
    /// A call gets it, and may keep it.
    Passed,
    /// Never given, since a pointer is followed through its assignments. It stays for programs that name it.
    Reassigned,
    /// It is used in a way that is not followed.
    Untracked,
}
