//! LLVM IR on the command line: formats, imported files, and an `opt` that does not do its job.

mod support;

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use support::llvm::{raw_ir, read};
use support::{json, run, scoptrim, simplify, succeed};
use tempfile::TempDir;

/// A folder with `in.ll`, whose first loop is dead.
fn workspace() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.ll"), raw_ir(22, "fill.c", "-O0")).unwrap();
    folder
}

fn result(folder: &TempDir, line: &str) -> String {
    let done = simplify(folder, line);
    assert_eq!(done.status, 0, "{line}: {}", done.stderr);
    done.stdout
}

fn assert_refused(folder: &TempDir, line: &str, words: &str) {
    let done = simplify(folder, &format!("{line} -o out.ll"));
    assert!(done.status == 2 && done.stderr.contains(words), "{line}: {}", done.stderr);
    let mut names = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!names.any(|name| name.to_string_lossy().starts_with("out")), "{line} left a file");
}

/// An `opt` that runs `action` when its arguments match `pattern`, and otherwise works.
fn install_opt(folder: &TempDir, pattern: &str, action: &str) {
    let (source, path) = (folder.path().join("script"), folder.path().join("fake"));
    std::fs::write(&source, format!("#!/bin/sh\ncase \"$*\" in {pattern}) {action};; esac\nexec opt-22 \"$@\"\n"))
        .unwrap();
    std::fs::set_permissions(&source, std::fs::Permissions::from_mode(0o755)).unwrap();
    // A file that this process has had open for writing may still be busy in another thread's child.
    succeed(folder.path(), "cp", &["script", path.to_str().unwrap()]);
}

#[test]
fn every_encoding_and_standard_input_give_one_result() {
    let folder = workspace();
    let (text, expected) = (raw_ir(22, "fill.c", "-O0"), result(&folder, "in.ll"));
    assert!(expected.contains("polly.start"));
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), windows.as_bytes(), &wide] {
        let done = run(Command::new(env!("CARGO_BIN_EXE_scoptrim")).args(["simplify", "-"]), bytes);
        assert_eq!(done.stdout, expected, "{}", done.stderr);
    }
}

#[test]
fn the_output_is_bitcode_by_its_name_or_else_by_the_input() {
    let folder = workspace();
    result(&folder, "in.ll --passes none -o in.bc");
    for (name, is_bitcode) in [("a.bc", true), ("a.ll", false), ("a", true)] {
        result(&folder, &format!("in.bc -o {name}"));
        assert_eq!(std::fs::read(folder.path().join(name)).unwrap().starts_with(b"BC"), is_bitcode, "{name}");
        assert!(succeed(folder.path(), "opt-22", &["-S", name]).stdout.contains("polly.start"));
    }
}

#[test]
fn check_and_diff_show_the_waste() {
    let folder = workspace();
    assert_eq!(simplify(&folder, "in.ll --check").status, 1);
    assert_eq!(simplify(&folder, "in.ll --check --passes local").status, 0);
    assert_eq!(simplify(&folder, "in.ll --check --canonicalize never").status, 0);
    assert!(result(&folder, "in.ll --diff").contains("\n+polly.start:"));
    assert_eq!(result(&folder, "in.ll --diff --passes none"), "");
    assert!(result(&folder, "in.ll --passes none --polly-passes codegen").contains("polly.start"));
}

#[test]
fn a_loop_bound_in_a_scalar_is_no_waste() {
    let folder = workspace();
    let source = "void f(int n, float *a) { int m = n - n / 4; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[j] += 1; }";
    std::fs::write(folder.path().join("bound.c"), source).unwrap();
    succeed(folder.path(), "clang-22", &["-S", "-emit-llvm", "bound.c"]);
    for (mode, counts) in [("", false), (" --exact", true)] {
        let done = simplify(&folder, &format!("bound.ll --check -o -{mode}"));
        assert_eq!((done.status == 1, done.stdout.contains("polly.start")), (counts, counts), "{}", done.stderr);
    }
}

#[test]
fn optnone_stays_where_it_is_the_users_wish() {
    let folder = workspace();
    let source = format!("__attribute__((optnone)) {}\n{}", read("fill.c"), read("fill.c").replace("fill", "other"));
    std::fs::write(folder.path().join("two.c"), source).unwrap();
    succeed(folder.path(), "clang-22", &["-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "two.c"]);
    let output = result(&folder, "two.ll");
    assert!(output.contains("optnone") && output.matches("\npolly.start").count() == 1);
}

#[test]
fn an_imported_file_is_applied_first() {
    let folder = workspace();
    let mut file = json(&result(&folder, "in.ll --emit polly --passes none"));
    // The second loop now writes where the others do, so it is dead as well.
    file["statements"][1]["accesses"][1]["relation"] = "[p_0] -> { S[i] -> MemRef0[i] }".into();
    std::fs::create_dir(folder.path().join("files")).unwrap();
    let name = format!("files/fill___{}.jscop.transformed", file["name"].as_str().unwrap());
    for name in ["mine.json", &name] {
        std::fs::write(folder.path().join(name), file.to_string()).unwrap();
    }
    for (line, removed) in [("", 1), (" --import-jscop mine.json", 2), (" --import-jscop files", 2)] {
        let report = json(&result(&folder, &format!("in.ll -o result.ll --report json --report-file -{line}")));
        assert_eq!(report["scops"][0]["totals"]["writes_removed"], removed, "{line}");
    }
    assert!(result(&folder, "in.ll --passes none --import-jscop files").contains("polly.access"));

    file["statements"][0]["schedule"] = "[p_0] -> { S[i] -> [9, i] }".into();
    std::fs::write(folder.path().join("illegal.json"), file.to_string()).unwrap();
    assert_refused(&folder, "in.ll --import-jscop illegal.json", "changes the dependences");
    std::fs::write(folder.path().join("other.json"), "{}").unwrap();
    assert_refused(&folder, "in.ll --import-jscop other.json", "is for no SCoP");
    assert_refused(&folder, "in.ll --import-jscop absent.json", "absent.json");
}

#[test]
fn a_file_with_llvm_names_is_imported_without_the_flag() {
    let folder = workspace();
    std::fs::write(folder.path().join("in.ll"), read("cases.ll")).unwrap();
    let only = "in.ll --polly-arg=-polly-only-func=same_sum_goes";
    result(&folder, &format!("{only} --passes none --emit polly --polly-arg=-polly-use-llvm-names -o named.json"));
    let done = simplify(&folder, &format!("{only} --import-jscop named.json"));
    assert!(done.stdout.contains("polly.start") && done.stderr.contains("`MemRef_A`"), "{}", done.stderr);
}

#[test]
fn bad_input_and_options_are_refused() {
    let folder = workspace();
    std::fs::write(folder.path().join("bad.ll"), "define void @f() {\n  ret nothing\n}\n").unwrap();
    std::fs::write(folder.path().join("bad.bc"), b"BC\xC0\xDE\x01\x02").unwrap();
    std::fs::write(folder.path().join("in.c"), read("fill.c")).unwrap();
    assert_refused(&folder, "bad.ll", "bad.ll:2:7: ");
    assert_refused(&folder, "bad.bc", "bad.bc: ");
    assert_refused(&folder, "in.c --emit llvm", "needs LLVM IR");
    assert_refused(&folder, "in.ll --emit c", "needs a C input");
    assert_refused(&folder, "in.ll --temporary out", "do not apply");
    assert_refused(&folder, "in.ll --polly-passes tiling", "no pass `tiling`");
    assert_refused(&folder, "in.ll --polly-arg -polly-nothing", "-polly-nothing");
}

#[test]
fn an_opt_that_does_not_do_its_job_gets_an_error_and_leaves_no_file() {
    let folder = workspace();
    assert_refused(&folder, "in.ll --opt ./absent", "cannot run `./absent`");
    let unknown = "echo \"opt: Unknown command line argument '-polly-process-unprofitable'.\" >&2; exit 1";
    for (pattern, action, words) in [
        ("--version", "echo LLVM version 14.0.6; exit", "is LLVM 14"),
        ("--version", "exit", "is not LLVM's opt"),
        ("*polly*", unknown, "without Polly"),
        ("*codegen*", "echo half a module; kill -SEGV $$", "crashed"),
        ("*codegen*", "exit", "wrote no module"),
    ] {
        install_opt(&folder, pattern, action);
        assert_refused(&folder, "in.ll --opt ./fake", words);
    }
    install_opt(&folder, "*", "exec sleep 60");
    assert_refused(&folder, "in.ll --opt ./fake --opt-timeout 1", "did not finish within 1s");

    let mut command = Command::new(env!("CARGO_BIN_EXE_scoptrim"));
    let done = run(command.args(["simplify", "in.ll"]).current_dir(&folder).env("PATH", folder.path()), b"");
    assert!(done.status == 2 && done.stderr.contains("the path has none"), "{}", done.stderr);
}

#[test]
fn a_scop_that_polly_refuses_stays_as_it_was() {
    let folder = workspace();
    let spoil = "for word; do case $word in *-dir=*) sed -i s/context/lost/ \"${word#*=}\"/*;; esac; done";
    install_opt(&folder, "*codegen*", spoil);
    let done = simplify(&folder, "in.ll --opt ./fake");
    assert!(done.status == 0 && done.stderr.contains("left as it was: Polly cannot import"), "{}", done.stderr);
    assert!(done.stdout.contains("define") && !done.stdout.contains("polly.start"));
}

#[test]
fn verify_gives_the_verdict_on_the_models() {
    let done = simplify(workspace(), "in.ll --verify -o out.ll");
    assert!(done.status == 0 && done.stderr.contains("in.ll: proved"), "{}", done.stderr);
}

#[test]
fn explain_shows_chains_loads_and_allocations() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.ll"), raw_ir(22, "explained.c", "-O2")).unwrap();
    let done = scoptrim(folder.path(), &["explain", "in.ll", "--format", "json"]);
    let scop = &json(&done.stdout)["scops"][0];
    let column =
        |list: &str, key: &str| Vec::from_iter(scop[list].as_array().unwrap().iter().map(|row| row[key].clone()));
    assert_eq!(column("loads", "safety"), ["always", "always", "never"]);
    assert_eq!(
        Vec::from_iter(column("allocations", "escape").iter().map(|own| own["to"].as_str())),
        [None, Some("keep")]
    );
    assert!(!column("chains", "array").is_empty());
}
