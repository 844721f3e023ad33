//! Sends two functions of isl to ours. `src/sets/work.rs` and `src/sets/optima.rs` say why.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg=-Wl,--wrap=isl_seq_normalize");
        println!("cargo::rustc-link-arg=-Wl,--wrap=isl_basic_map_try_find_any_output_div_mod");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
