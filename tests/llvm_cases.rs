//! The functions in `tests/llvm/` lose the stores that they name and no others, under Polly 22 and
//! 19, and compute what they did.

mod support;

use std::path::Path;

use pretty_assertions::assert_eq;
use scoptrim::{AccessKind, LlvmFile, LlvmOptions, Reason, Simplifier};
use support::llvm::{VERSIONS, expected, found, output_of, raw_ir, read, remarks, simplify, surprises};
use support::succeed;

fn options(version: u32) -> LlvmOptions {
    LlvmOptions::default().opt(format!("opt-{version}")).polly_argument("-polly-allow-nonaffine")
}

#[test]
fn c_cases_lose_the_expected_stores_and_compute_the_same() {
    let cases = expected(&read("cases.c"));
    for version in VERSIONS {
        let module = raw_ir(version, "cases.c", "-O2");
        let file = simplify(&module, &options(version));
        assert_eq!(surprises(&file, &cases), [""; 0], "LLVM {version}");
        for name in cases.keys().filter(|name| name.starts_with("rows_kept")) {
            assert!(remarks(&file, name).contains("not one aligned element"), "LLVM {version} {name}");
        }
        assert!(remarks(&file, "store_kept_when_polly_breaks_the_code").contains("invalid code"), "LLVM {version}");
        let before = output_of(version, module.as_bytes(), "-O0");
        assert_eq!(before.lines().count(), 8 * cases.len());
        // Unoptimized code still runs the dead instances.
        for level in ["-O0", "-O2"] {
            assert_eq!(output_of(version, &file.output, level), before, "LLVM {version} {level}");
        }
    }
}

#[test]
fn finite_math_lets_the_zeros_of_a_float_table_go() {
    let file = simplify(&raw_ir(22, "cases.c", "-O2"), &options(22).finite_math());
    assert_eq!(found(&file, &expected(&read("cases.c")))["product_kept_without_finite_math"], (0, 1));
}

#[test]
fn c_cases_compute_the_same_under_other_options() {
    let module = raw_ir(22, "cases.c", "-O0");
    let before = output_of(22, module.as_bytes(), "-O0");
    let flags = ["-polly-use-llvm-names", "-polly-invariant-load-hoisting", "-polly-stmt-granularity=bb"];
    let with_flags = flags.into_iter().fold(options(22), LlvmOptions::polly_argument);
    for options in [with_flags, options(22).with_polly_passes("all").unwrap()] {
        let file = simplify(&module, &options);
        assert_eq!(found(&file, &expected(&read("cases.c")))["overwritten_fill_goes"], (1, 0));
        assert_eq!(output_of(22, &file.output, "-O0"), before, "{options:?}");
    }
}

#[test]
fn ir_cases_lose_the_expected_stores() {
    let module = read("cases.ll");
    for version in VERSIONS {
        let file = simplify(&module, &options(version));
        assert_eq!(surprises(&file, &expected(&module)), [""; 0], "LLVM {version}");
        assert!(remarks(&file, "a/slash_cannot_be_exported").contains("no file name"));
    }
}

#[test]
fn scops_that_llvm_names_spoil_stay_as_they_were() {
    let module = read("cases.ll");
    let file = simplify(&module, &options(22).polly_argument("-polly-use-llvm-names"));
    let mut cases = expected(&module);
    cases.insert("hyphenated_array".to_owned(), (0, 0));
    assert_eq!(surprises(&file, &cases), [""; 0]);
    assert!(remarks(&file, "hyphenated_array").contains("cannot read the array name `MemRef_pre-phi`"));
    assert!(remarks(&file, "namesakes_are_two_arrays").contains("one name"));
    let body = |text: &str| text.split("@hyphenated_array").nth(1).unwrap().split('}').next().unwrap().to_owned();
    assert_eq!(body(str::from_utf8(&file.output).unwrap()), body(&file.canonical));
}

#[test]
fn a_conditional_store_is_a_may_write_under_numbered_names() {
    let file = simplify(&raw_ir(22, "cases.c", "-O2"), &options(22).models_only());
    let scop = file.scops.iter().find(|scop| scop.function == "fill_kept_under_a_condition").unwrap();
    let reread = support::load(&scop.file.as_ref().unwrap().to_jscop().unwrap());
    let kinds = Vec::from_iter(reread.scop().accesses().map(|access| access.kind()));
    assert_eq!(kinds, [AccessKind::MustWrite, AccessKind::Read, AccessKind::MayWrite]);
    assert!(file.output.is_empty());
}

#[test]
fn narrowed_stores_leave_no_test_in_their_loops() {
    let flag = "-polly-only-func=fill_keeps_its_border,constant_is_stored,one_of_two_stores";
    for version in VERSIONS {
        let file = simplify(&raw_ir(version, "cases.c", "-O2"), &options(version).polly_argument(flag));
        let text = String::from_utf8(file.output).unwrap();
        let tests = Vec::from_iter(text.lines().filter(|line| line.contains("br i1") && line.contains(".partial")));
        assert!(!tests.is_empty() && tests.iter().all(|line| line.contains("br i1 true")), "{tests:#?}");
    }
}

#[test]
fn a_scalar_is_stored_again_for_the_passes_that_move_scalars() {
    let module = raw_ir(22, "cases.c", "-O2");
    for (passes, is_stored_once) in [("simplify", true), ("optree", false), ("delicm", false)] {
        let options = options(22).polly_argument("-polly-only-func=^same_scalar").with_polly_passes(passes).unwrap();
        let file = LlvmFile::simplify(module.as_bytes(), Path::new("in.ll"), &options, &Simplifier::default().exact());
        let edits = file.unwrap().scops.remove(0).outcome.edits;
        assert_eq!(
            edits.iter().any(|edit| matches!(edit.reason, Reason::AlreadyStored(_))),
            is_stored_once,
            "{passes}"
        );
    }
}

#[test]
fn the_matrix_product_pattern_fires_once_the_stray_store_is_gone() {
    for version in VERSIONS {
        let (module, options) = (raw_ir(version, "gemm.c", "-O2"), options(version).with_polly_passes("all").unwrap());
        for (passes, fires) in [("all", true), ("none", false)] {
            let simplifier = Simplifier::default().with_builtin_passes(passes).unwrap();
            let file = LlvmFile::simplify(module.as_bytes(), Path::new("gemm.ll"), &options, &simplifier).unwrap();
            assert_eq!(String::from_utf8(file.output).unwrap().contains("Packed_A"), fires, "LLVM {version} {passes}");
        }
    }
}

#[test]
fn aliases_and_attributes_count_and_names_do_not() {
    let cases = expected(&read("identities.c"));
    for version in VERSIONS {
        let file =
            simplify(&raw_ir(version, "identities.c", "-O2"), &LlvmOptions::default().opt(format!("opt-{version}")));
        assert_eq!(surprises(&file, &cases), [""; 0], "LLVM {version}");
    }
}

#[test]
fn a_statement_may_be_named_after_numbered_blocks() {
    let options = options(22).polly_argument("-polly-use-llvm-names");
    let file = simplify(&raw_ir(22, "cases.c", "-O2"), &options);
    assert!(!remarks(&file, "fill_kept_under_a_condition").contains("left as it was"));
}

#[test]
fn no_file_is_imported_for_a_scop_that_polly_misreads() {
    let (module, folder) = (raw_ir(22, "identities.c", "-O2"), tempfile::tempdir().unwrap());
    for (function, is_imported) in [("store_kept_for_an_alias", false), ("store_goes_beside_another_array", true)] {
        let only = options(22).polly_argument(format!("-polly-only-func={function}"));
        std::fs::write(folder.path().join("in.ll"), simplify(&module, &only.clone().models_only()).canonical).unwrap();
        let export = ["-polly-process-unprofitable", "-passes=polly-custom<export-jscop>", "-disable-output", "in.ll"];
        succeed(folder.path(), "opt-22", &export);
        let mut paths = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let exported = paths.find(|path| path.to_string_lossy().contains(function)).unwrap();
        let file = simplify(&module, &only.import_jscop(exported));
        assert_eq!(String::from_utf8_lossy(&file.output).contains("polly.start"), is_imported, "{function}");
        assert_eq!(remarks(&file, function).contains("nothing is imported"), !is_imported, "{function}");
    }
}
