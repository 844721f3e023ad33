//! An isl context: its lifetime, its error flag and its work budget.
//!
//! Work is a count of operations, so a budget cuts off at the same point on every run.
//! We never call `isl_ctx_abort` or `Context::options`: both crash isl-rs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use isl_rs::LibISLError;

use super::form::Written;
use super::memo::{Answer, Call, Memo};
use super::{Result, SetError, ffi};

const ON_ERROR_CONTINUE: i32 = 1;

/// The version and integer backend of the isl linked in, such as `isl-IMath-32`.
#[must_use]
pub fn isl_version() -> String {
    // SAFETY: isl returns a string literal.
    let version = unsafe { ffi::copy_string(ffi::isl_version()) };
    // isl takes its release number from git, and isl-rs ships it without a repository.
    version.unwrap_or_default().trim().replace("UNKNOWN", "isl")
}

/// Shared by every value made in it. The `Rc` keeps them all on one thread.
#[derive(Clone)]
pub struct Context(Rc<Shared>);

impl std::fmt::Debug for Context {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Context")
    }
}

/// Fields drop in order, so isl's context outlives the objects in the memo.
struct Shared {
    memo: RefCell<Memo>,
    /// Whether isl alone answers, and `direct` is not asked.
    is_plain: bool,
    remembers: bool,
    serial_numbers: Cell<u64>,
    raw: isl_rs::Context,
    /// Work done before isl's own counter was last reset.
    work_done: Cell<u64>,
    /// The value of the total at which operations start to fail.
    deadline: Cell<Option<u64>>,
    /// What each budget is multiplied by.
    generosity: Cell<u64>,
}

impl Context {
    pub fn new() -> Result<Self> {
        Self::of_kind(false, true)
    }

    /// One without our shortcuts, so that the checker does not share their faults.
    pub fn plain() -> Result<Self> {
        Self::of_kind(true, false)
    }

    /// One that gives the same answers as a plain one, but none of them twice.
    pub fn remembering() -> Result<Self> {
        Self::of_kind(true, true)
    }

    fn of_kind(is_plain: bool, remembers: bool) -> Result<Self> {
        // `integer` would misread GMP's numbers.
        if !isl_version().contains("IMath") {
            return Err(SetError::failed("isl was built with another integer library than imath"));
        }
        let raw = isl_rs::Context::alloc();
        if raw.ptr == 0 {
            return Err(SetError::failed("out of memory"));
        }
        let context = Self(Rc::new(Shared {
            memo: RefCell::default(),
            is_plain,
            remembers,
            serial_numbers: Cell::new(0),
            raw,
            work_done: Cell::new(0),
            deadline: Cell::new(None),
            generosity: Cell::new(1),
        }));
        context.checked(isl_rs::Options::set_on_error(context.raw(), ON_ERROR_CONTINUE))?;
        Ok(context)
    }

    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_plain(&self) -> bool {
        self.0.is_plain && !self.0.remembers
    }

    pub(super) fn answers_directly(&self) -> bool {
        !self.0.is_plain
    }

    /// Lets the memo grow to serve a SCoP with this many accesses in loops, and this many others.
    pub fn make_room_for(&self, in_loops: usize, others: usize) {
        self.0.memo.borrow_mut().make_room_for(in_loops, others);
    }

    /// Frees the remembered answers, which take far more memory than a model.
    pub fn forget(&self) {
        self.0.memo.take();
    }

    pub(super) fn raw(&self) -> &isl_rs::Context {
        &self.0.raw
    }

    /// `object` with a number that no other value has, or a recent object that is written alike. It is never 0.
    pub(super) fn numbered<T: Written + 'static>(&self, object: T) -> (Rc<T>, u64) {
        self.0.serial_numbers.update(|last| last + 1);
        let serial = self.0.serial_numbers.get();
        if self.0.remembers { self.0.memo.borrow_mut().first_like(object, serial) } else { (Rc::new(object), serial) }
    }

    /// The answer to `call`: from the memo, at the price of one operation, or else from `compute`.
    pub(super) fn remembered<E: From<SetError>>(
        &self,
        call: Call,
        compute: impl FnOnce() -> std::result::Result<Answer, E>,
    ) -> std::result::Result<Answer, E> {
        if !self.0.remembers {
            return compute();
        }
        let known = self.0.memo.borrow_mut().get(&call);
        if let Some(answer) = known {
            return Ok(self.charge(1).map(|()| answer)?);
        }
        let answer = compute()?;
        self.0.memo.borrow_mut().insert(call, answer.clone());
        Ok(answer)
    }

    /// Runs `job` with at most `work` to spend, and no more than an enclosing budget has left.
    pub fn with_budget<T>(&self, work: u64, job: impl FnOnce() -> T) -> T {
        let wanted = self.work_done().saturating_add(work.saturating_mul(self.0.generosity.get()));
        let deadline = self.0.deadline.get().map_or(wanted, |outer| outer.min(wanted));
        self.with_deadline(Some(deadline), job)
    }

    /// Runs `job` with each budget inside it `factor` times as large.
    pub fn with_larger_budgets<T>(&self, factor: u64, job: impl FnOnce() -> T) -> T {
        let outer = self.0.generosity.replace(factor.max(1));
        let result = job();
        self.0.generosity.set(outer);
        result
    }

    /// Runs `job` even if the budget is spent. For steps that are linear in their input.
    pub fn without_budget<T>(&self, job: impl FnOnce() -> T) -> T {
        self.with_deadline(None, job)
    }

    /// Whether the innermost budget has nothing left.
    pub fn is_spent(&self) -> bool {
        self.0.deadline.get().is_some_and(|deadline| self.work_done() >= deadline)
    }

    /// Runs `job` with `parts` quarters of what the budget has left, so that the rest can finish up.
    pub fn with_quarters<T>(&self, parts: u64, job: impl FnOnce() -> T) -> T {
        let done = self.work_done();
        self.with_deadline(self.0.deadline.get().map(|end| end.min(done + end.saturating_sub(done) / 4 * parts)), job)
    }

    /// Counts work that is done outside isl.
    pub fn charge(&self, work: u64) -> Result<()> {
        self.0.work_done.set(self.0.work_done.get() + work);
        if self.is_spent() { Err(SetError::BudgetSpent) } else { Ok(()) }
    }

    /// All work done in this context so far.
    pub fn work_done(&self) -> u64 {
        let total = self.0.work_done.get() + super::work::operations(self.raw());
        self.0.work_done.set(total);
        self.raw().reset_operations();
        // isl takes 0 for "no limit".
        let left = self.0.deadline.get().map(|deadline| deadline.saturating_sub(total).max(1));
        self.raw().set_max_operations(left.unwrap_or(0));
        total
    }

    fn with_deadline<T>(&self, deadline: Option<u64>, job: impl FnOnce() -> T) -> T {
        struct Restore<'a>(&'a Context, Option<u64>);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.0.deadline.set(self.1);
                self.0.work_done();
            }
        }
        let _restore = Restore(self, self.0.deadline.replace(deadline));
        self.work_done();
        job()
    }

    /// The result of an isl-rs call, with isl's error flag left clear for the next one.
    pub(super) fn checked<T>(&self, result: std::result::Result<T, LibISLError>) -> Result<T> {
        // isl-rs clears the flag itself, except after a failed predicate.
        result.map_err(|error| match self.take_error() {
            Err(flagged) => flagged,
            Ok(()) if error.to_string().starts_with("[Quota]") => SetError::BudgetSpent,
            Ok(()) => SetError::Failed(error.to_string()),
        })
    }

    /// Reads and clears isl's error flag.
    pub(super) fn take_error(&self) -> Result<()> {
        let error = match self.raw().last_error() {
            isl_rs::Error::None_ => return Ok(()),
            isl_rs::Error::Quota => SetError::BudgetSpent,
            _ => {
                // SAFETY: the message is null or a string literal.
                let message = unsafe { ffi::copy_string(ffi::isl_ctx_last_error_msg(self.raw().ptr)) };
                SetError::Failed(message.unwrap_or_else(|| "isl gave no reason".to_owned()))
            }
        };
        self.raw().reset_error();
        Err(error)
    }
}

/// A name that isl-rs can pass on without a panic.
pub(super) fn c_name(name: &str) -> Result<&str> {
    if name.contains('\0') {
        return Err(SetError::failed("a name contains a NUL character"));
    }
    Ok(name)
}
