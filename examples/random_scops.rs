//! Writes the property tests' plain random SCoPs to a folder, for other tools to check.
//!
//! `cargo run --example random_scops -- FOLDER COUNT`

#[allow(dead_code, reason = "only the plain form is written")]
#[path = "../tests/support/random.rs"]
mod random;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, count] = arguments.as_slice() else { return Err("usage: random_scops FOLDER COUNT".into()) };
    std::fs::create_dir_all(folder)?;
    for seed in 0..count.parse()? {
        std::fs::write(Path::new(folder).join(format!("{seed}.jscop")), random::plain_scop(seed))?;
    }
    Ok(())
}
