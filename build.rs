//! Puts two functions of ours in the place of isl's. `src/sets/work.rs` and `src/sets/optima.rs` say why.
//!
//! Cargo passes no link argument on to dependents, but it does pass on a library, and that may be a linker script.

use std::path::PathBuf;
use std::{env, fs, io};

const REPLACED: [&str; 2] = ["isl_seq_normalize", "isl_basic_map_try_find_any_output_div_mod"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
        fs::write(folder.join("scoptrim_isl.ld"), REPLACED.map(|name| format!("{name} = __wrap_{name};\n")).concat())?;
        println!("cargo::rustc-link-search=native={}", folder.display());
        println!("cargo::rustc-link-lib=dylib:+verbatim=scoptrim_isl.ld");
    }
    Ok(())
}
