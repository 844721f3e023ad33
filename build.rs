//! Lets the budget count isl's arithmetic. `src/sets/work.rs` says how.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg=-Wl,--wrap=isl_seq_normalize");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
