//! Takes C++ through the LLVM IR that the call's own clang makes of it.

use anyhow::{Context, Result};

use super::call::Call;
use super::processes::succeed;
use super::settings::Settings;
use crate::{Assumptions, Frontend, Input, LlvmOptions, Request, Simplified};

/// No flag that one of the two steps has no use for is an error. The call has given its warnings already.
pub const QUIETLY: [&str; 2] = ["-w", "-Qunused-arguments"];
const RAW_IR: [&str; 6] = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-"];

pub fn simplify(call: &Call, position: usize, settings: &Settings) -> Result<Simplified> {
    let path = &call.words[position];
    let ir = succeed(call.reading(position).args(QUIETLY).args(RAW_IR), "clang gives no IR").context(path.clone())?;
    // Options that name arrays are for the C files of the build.
    let has_finite_math = settings.request().assumptions.has_finite_math;
    let request =
        Request { assumptions: Assumptions { has_finite_math, ..Assumptions::default() }, ..settings.request() };
    Ok(LlvmOptions::default().simplify(&Input::new(path, ir.stdout), &request, &settings.simplifier()?)?)
}
