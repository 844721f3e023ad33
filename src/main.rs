//! The `scoptrim` command.

/// It also replaces C's `malloc`, in which isl spends a sixth of its time. valgrind cannot follow it.
#[cfg(not(for_valgrind))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    scoptrim::run_command_line()
}
