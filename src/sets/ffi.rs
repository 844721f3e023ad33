//! The isl functions that isl-rs lacks, or wraps unsafely. Pointers travel as `usize`, as there.

use std::ffi::{CStr, c_char, c_int, c_void};

pub type Visitor = unsafe extern "C" fn(item: usize, user: *mut c_void) -> c_int;
pub type PieceVisitor = unsafe extern "C" fn(set: usize, expression: usize, user: *mut c_void) -> c_int;

unsafe extern "C" {
    pub safe fn isl_version() -> *const c_char;
    pub fn isl_ctx_last_error_msg(context: usize) -> *const c_char;
    pub fn isl_set_to_str(set: usize) -> *mut c_char;
    pub fn isl_map_to_str(map: usize) -> *mut c_char;
    pub fn isl_map_transitive_closure(map: usize, exact: *mut c_int) -> usize;
    pub fn isl_val_to_str(value: usize) -> *mut c_char;
    pub fn isl_options_set_ast_build_scale_strides(context: usize, value: c_int) -> c_int;
    pub fn isl_ast_build_from_context(set: usize) -> usize;
    pub fn isl_ast_build_set_options(build: usize, options: usize) -> usize;
    pub fn isl_ast_node_get_type(node: usize) -> c_int;
    pub fn isl_ast_build_free(build: usize) -> usize;
    pub fn isl_ast_build_expr_from_set(build: usize, set: usize) -> usize;
    pub fn isl_ast_build_expr_from_pw_aff(build: usize, function: usize) -> usize;
    pub fn isl_ast_build_node_from_schedule_map(build: usize, schedule: usize) -> usize;
    pub fn isl_pw_aff_foreach_piece(function: usize, visit: PieceVisitor, user: *mut c_void) -> c_int;
    pub fn isl_set_foreach_point(set: usize, visit: Visitor, user: *mut c_void) -> c_int;
}

/// Copies a string that isl keeps.
///
/// # Safety
/// `text` is null or points to a C string.
pub unsafe fn copy_string(text: *const c_char) -> Option<String> {
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

/// Copies and frees a string that isl gives away.
///
/// # Safety
/// `text` is null or a C string from `malloc` that nothing else uses.
pub unsafe fn take_string(text: *mut c_char) -> Option<String> {
    unsafe {
        let copy = copy_string(text);
        libc::free(text.cast());
        copy
    }
}
