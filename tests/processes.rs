//! What is left behind after a signal or a compiler that hangs, and files that are not plain.

mod support;

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use support::{run, scoptrim, succeed};
use tempfile::TempDir;

const NOBODY: u32 = 65534;
const KERNEL: &str = "void f(int *a) {\n  a[0] = 1;\n  a[0] = 2;\n}\n";

/// A folder whose `hangs` starts a child, writes both process numbers to `started`, and waits.
fn with_hanging_program() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("in.c"), KERNEL).unwrap();
    fs::write(path("in.ll"), "define void @f() {\n  ret void\n}\n").unwrap();
    fs::write(path("hangs"), "#!/bin/sh\nsleep 600 &\necho $$ $! >draft && mv draft started\nwait\n").unwrap();
    fs::set_permissions(path("hangs"), fs::Permissions::from_mode(0o755)).unwrap();
    folder
}

fn simplify(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scoptrim"));
    command.current_dir(folder).env("CC", "./hangs").args(["simplify", "--autodetect"]).args(arguments);
    command
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let mut polls = std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(20))).take(1500);
    assert!(polls.any(|()| holds()), "{what}");
}

fn assert_nothing_is_left(folder: &Path) {
    for number in fs::read_to_string(folder.join("started")).unwrap().split_whitespace() {
        // A zombie has no command line.
        eventually("a child is left", || fs::read(format!("/proc/{number}/cmdline")).unwrap_or_default().is_empty());
    }
    let mut names = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()));
    names.sort();
    assert_eq!(names, ["hangs", "in.c", "in.ll", "started"]);
}

#[test]
fn a_signal_leaves_no_draft_and_no_child() {
    for (signal, input) in [("TERM", "in.c"), ("KILL", "in.c"), ("TERM", "in.ll")] {
        let folder = with_hanging_program();
        let arguments = [input, "--opt", "./hangs", "-o", "out", "--report-file", "report"];
        let mut child = simplify(folder.path(), &arguments).stderr(Stdio::null()).spawn().unwrap();
        eventually("it did not start", || folder.path().join("started").exists());
        succeed(folder.path(), "sh", &["-c", &format!("kill -s {signal} {}", child.id())]);
        assert!(!child.wait().unwrap().success());
        assert_nothing_is_left(folder.path());
    }
}

#[test]
fn a_compiler_that_hangs_is_ended() {
    let folder = with_hanging_program();
    let done = run(&mut simplify(folder.path(), &["in.c", "-o", "out", "--cc-timeout", "1"]), b"");
    assert!(done.status == 2 && done.stderr.contains("did not finish within 1s"), "{}", done.stderr);
    assert_nothing_is_left(folder.path());
}

#[test]
fn a_fifo_in_a_folder_is_skipped() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("plain.c"), KERNEL).unwrap();
    succeed(folder.path(), "mkfifo", &["pipe.c"]);
    let done = scoptrim(folder.path(), &["simplify", ".", "--autodetect", "--check"]);
    assert!(done.status == 1 && !done.stderr.contains("pipe.c"), "{}", done.stderr);
}

#[test]
fn in_place_needs_no_write_access_where_nothing_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("clean.c"), KERNEL.replace("a[0] = 1", "a[1] = 1")).unwrap();
    fs::write(path("wasteful.c"), KERNEL).unwrap();
    succeed(folder.path(), "cp", &[env!("CARGO_BIN_EXE_scoptrim"), "scoptrim"]);
    succeed(folder.path(), "chmod", &["-R", "a=rx", "."]);
    let status = |name: &str| {
        let mut command = Command::new(path("scoptrim"));
        // Root can write to anything.
        if fs::metadata(&folder).unwrap().uid() == 0 {
            command.uid(NOBODY);
        }
        run(command.current_dir(&folder).args(["simplify", name, "--autodetect", "--in-place"]), b"").status
    };
    let statuses = ["clean.c", "wasteful.c"].map(status);
    succeed(folder.path(), "chmod", &["u+w", "."]);
    assert_eq!(statuses, [0, 2]);
}

#[test]
fn patch_applies_the_diff_of_any_name() {
    for name in ["my kernel.c", "a \"quoted\"\\name.c"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), KERNEL).unwrap();
        let [diff, result] = [&["--diff"][..], &[]]
            .map(|flags| scoptrim(folder.path(), &[&["simplify", name, "--autodetect"], flags].concat()).stdout);
        let patched = run(Command::new("patch").current_dir(&folder).args(["-p0", "--batch"]), diff.as_bytes());
        assert_eq!(patched.status, 0, "{diff}{}", patched.stdout);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), result);
    }
}
