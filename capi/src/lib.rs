//! The functions of `scoptrim.h`, which says what they do.

use std::ffi::{CStr, CString, c_char, c_int, c_uint};
use std::{ptr, thread};

use scoptrim::{Emit, Error, Frontends, Input, Request, Simplified, Simplifier, Verdict};

const EXACT: c_uint = 1;
const FINITE_MATH: c_uint = 2;
const VERIFY: c_uint = 4;
const FOR_POLLY: c_uint = 8;

const OK: c_int = 0;
const DIFFERS: c_int = 1;
const BAD_INPUT: c_int = 2;
const NOT_PROVED: c_int = 3;
const INTERNAL_ERROR: c_int = 4;

const STACK_BYTES: usize = 32 << 20;
/// What errors and the report call the input. The ending selects the format.
const INPUT_NAME: &str = "input.jscop";
const VERSION: &CStr = match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
    Ok(version) => version,
    Err(_) => panic!("the version has a NUL"),
};

/// `scoptrim_result`
pub struct Answer {
    status: c_int,
    jscop: Option<CString>,
    report: Option<CString>,
    error: Option<CString>,
}

/// Only a message can have a NUL, which it has from the input.
fn c_string(text: &str) -> Option<CString> {
    CString::new(text.replace('\0', "\u{FFFD}")).ok()
}

impl Answer {
    fn failure(status: c_int, message: &str) -> Self {
        Self { status, jscop: None, report: None, error: c_string(message) }
    }

    fn of(simplified: &Simplified) -> Self {
        let report = c_string(&simplified.json_report());
        let status = match &simplified.verdict {
            Some(difference @ Verdict::Differs(_)) => {
                return Self { report, ..Self::failure(DIFFERS, &difference.to_string()) };
            }
            Some(Verdict::Tested { .. }) => NOT_PROVED,
            Some(Verdict::Proved) | None => OK,
        };
        Self { status, jscop: c_string(&String::from_utf8_lossy(&simplified.output)), report, error: None }
    }
}

fn simplify(text: Vec<u8>, flags: c_uint) -> Result<Simplified, Error> {
    if flags & !(EXACT | FINITE_MATH | VERIFY | FOR_POLLY) != 0 {
        return Err(Error::new(format!("the flags {flags:#x} have an unknown bit")));
    }
    let (mut request, mut simplifier) = (Request::default(), Simplifier::default());
    request.assumptions.has_finite_math = flags & FINITE_MATH != 0;
    request.verifies = flags & VERIFY != 0;
    if flags & EXACT != 0 {
        simplifier = simplifier.exact();
    }
    if flags & FOR_POLLY != 0 {
        (request.emit, simplifier) = (Emit::Polly, simplifier.for_polly_importer());
    }
    let input = Input::new(INPUT_NAME, text);
    Frontends::default().of(&input).simplify(&input, &request, &simplifier)
}

/// A thread of our own has a stack of a known size, and no panic leaves it.
fn answer(text: Vec<u8>, flags: c_uint) -> Answer {
    let work = move || match simplify(text, flags) {
        Ok(simplified) => Answer::of(&simplified),
        Err(error) => Answer::failure(BAD_INPUT, &error.to_string()),
    };
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(thread::JoinHandle::join) {
        Ok(Ok(answer)) => answer,
        Ok(Err(panic)) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Answer::failure(INTERNAL_ERROR, &format!("a fault in scoptrim: {}", cause.unwrap_or("no cause is known")))
        }
        Err(error) => Answer::failure(INTERNAL_ERROR, &format!("cannot start a thread: {error}")),
    }
}

/// # Safety
/// `jscop` is null or ends in a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoptrim_simplify(jscop: *const c_char, flags: c_uint) -> Box<Answer> {
    if jscop.is_null() {
        return Box::new(Answer::failure(BAD_INPUT, "the text is a null pointer"));
    }
    // SAFETY: by the contract.
    Box::new(answer(unsafe { CStr::from_ptr(jscop) }.to_bytes().to_vec(), flags))
}

fn text(field: Option<&CString>) -> *const c_char {
    field.map_or(ptr::null(), |text| text.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn scoptrim_result_status(result: Option<&Answer>) -> c_int {
    result.map_or(BAD_INPUT, |result| result.status)
}

#[unsafe(no_mangle)]
pub extern "C" fn scoptrim_result_jscop(result: Option<&Answer>) -> *const c_char {
    text(result.and_then(|result| result.jscop.as_ref()))
}

#[unsafe(no_mangle)]
pub extern "C" fn scoptrim_result_report(result: Option<&Answer>) -> *const c_char {
    text(result.and_then(|result| result.report.as_ref()))
}

#[unsafe(no_mangle)]
pub extern "C" fn scoptrim_result_error(result: Option<&Answer>) -> *const c_char {
    text(result.and_then(|result| result.error.as_ref()))
}

#[unsafe(no_mangle)]
pub extern "C" fn scoptrim_result_free(result: Option<Box<Answer>>) {
    drop(result);
}

#[unsafe(no_mangle)]
pub extern "C" fn scoptrim_version() -> *const c_char {
    VERSION.as_ptr()
}
