//! Ownership of isl objects, and the macros that lift isl-rs's consuming calls to borrowing ones.

use std::rc::Rc;

use isl_rs::LibISLError;

use super::form::Written;
use super::memo::{Answer, Call};
use super::{Context, Result, SetError};

/// An isl-rs object, which may be null.
pub trait Raw: Sized {
    fn is_null(&self) -> bool;
    fn duplicate(&self) -> std::result::Result<Self, LibISLError>;
}

macro_rules! raw_types {
    ($($name:ident),*) => {$(
        impl Raw for isl_rs::$name {
            fn is_null(&self) -> bool {
                self.ptr == 0
            }
            fn duplicate(&self) -> std::result::Result<Self, LibISLError> {
                self.copy()
            }
        }
    )*};
}
raw_types!(
    Aff,
    PwAff,
    PwMultiAff,
    Id,
    ASTNode,
    ASTNodeList,
    ASTExpr,
    Set,
    Map,
    BasicSet,
    BasicSetList,
    BasicMap,
    BasicMapList,
    Space,
    Mat,
    Val,
    UnionSet,
    UnionMap,
    Schedule,
    ScheduleConstraints
);

impl Context {
    /// The object that an isl-rs call made. isl-rs can return `Ok(NULL)`, and crashes on using it.
    pub(super) fn made<T: Raw>(&self, result: std::result::Result<T, LibISLError>) -> Result<T> {
        let object = self.checked(result)?;
        if object.is_null() {
            return Err(SetError::failed("isl gave no result"));
        }
        Ok(object)
    }
}

/// A non-null isl object. Fields drop in order, so the context outlives it.
pub struct Handle<T> {
    pub raw: Rc<T>,
    pub serial: u64,
    pub context: Context,
}

impl<T: Raw + Written + 'static> Handle<T> {
    pub fn new(context: &Context, result: std::result::Result<T, LibISLError>) -> Result<Self> {
        let (raw, serial) = context.numbered(context.made(result)?);
        Ok(Self { raw, serial, context: context.clone() })
    }

    /// The object that `call` gave before, or else the one that `compute` gives.
    pub fn remembered<E: From<SetError>>(
        context: &Context,
        call: Call,
        compute: impl FnOnce() -> std::result::Result<Rc<Self>, E>,
    ) -> std::result::Result<Rc<Self>, E> {
        match context.remembered(call, || compute().map(|made| Answer::Object(made.raw.clone(), made.serial)))? {
            Answer::Object(raw, serial) if let Ok(raw) = raw.clone().downcast() => {
                Ok(Rc::new(Self { raw, serial, context: context.clone() }))
            }
            _ => Err(SetError::failed("two operations share a name").into()),
        }
    }

    /// The serial number, as that of an operand of a call in `context`.
    pub fn serial_in(&self, context: &Context) -> Result<u64> {
        self.lend(context).map(|_| self.serial)
    }

    /// The object, as an operand of a call in `context`.
    pub fn lend(&self, context: &Context) -> Result<&T> {
        if !self.context.is(context) {
            return Err(SetError::failed("the operands belong to different SCoPs"));
        }
        Ok(&self.raw)
    }

    /// A further reference to the object, for a call in `context` that consumes it.
    pub fn give(&self, context: &Context) -> Result<T> {
        context.made(self.lend(context)?.duplicate())
    }
}

/// The value of type `$out` that `$compute` gives, which must depend on nothing but the rest.
macro_rules! remembered {
    ($out:ident, $context:expr, $name:expr, [$($operand:expr),*], $detail:expr, $compute:block) => {{
        let call = Call::new($name, &[$($operand.0.serial_in($context)?),*], $detail);
        let compute = || -> Result<$out> { $compute };
        Handle::remembered($context, call, || compute().map(|made| made.0)).map($out)
    }};
}

/// The answer of a function of `direct`, if one is named and it has an answer.
macro_rules! directly {
    ($context:ident, [$($operand:expr),*]) => { None };
    ($context:ident, [$($operand:expr),*] $direct:ident) => {
        if $context.answers_directly() { super::direct::$direct($context, $($operand.0.lend($context)?),*)? } else { None }
    };
}

/// Methods that build a new value: `fn ours(operands) -> Type = isl_name;`. `unless name` before the
/// semicolon tries a function of `direct` first.
macro_rules! operations {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: &$type:ty),*) -> $out:ident = $isl:ident $(unless $direct:ident)?;)*) => {$(
        $(#[$doc])*
        $vis fn $name(&self $(, $arg: &$type)*) -> Result<$out> {
            let context = self.context();
            remembered!($out, context, stringify!($isl), [self $(, $arg)*], Detail::None, {
                match directly!(context, [self $(, $arg)*] $($direct)?) {
                    Some(made) => $out::new(context, Ok(made)),
                    None => $out::new(context, self.raw()?.$isl($($arg.0.give(context)?),*)),
                }
            })
        }
    )*};
}

/// Methods that answer yes or no: `fn ours(operands) = isl_name;`, with `unless` as above.
macro_rules! predicates {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: &$type:ty),*) = $isl:ident $(unless $direct:ident)?;)*) => {$(
        $(#[$doc])*
        $vis fn $name(&self $(, $arg: &$type)*) -> Result<bool> {
            let context = self.context();
            let call = Call::new(stringify!($isl), &[self.0.serial $(, $arg.0.serial_in(context)?)*], Detail::None);
            let ask = || match directly!(context, [self $(, $arg)*] $($direct)?) {
                Some(answer) => Ok(Answer::Truth(answer)),
                None => context.checked(self.0.raw.$isl($($arg.0.lend(context)?),*)).map(Answer::Truth),
            };
            Ok(matches!(context.remembered(call, ask)?, Answer::Truth(true)))
        }
    )*};
}

pub(super) use {directly, operations, predicates, remembered};
