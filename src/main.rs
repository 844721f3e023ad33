//! The `scoptrim` command. It uses the library through its public API only.

mod cli;
mod report;

fn main() -> std::process::ExitCode {
    cli::run()
}
