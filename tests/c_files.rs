//! C files as a whole: encodings, errors, fragments, reports and exports.

mod support;

use std::fs;

use pretty_assertions::assert_eq;
use support::programs::compile;
use support::{Run, json, scoptrim};
use tempfile::TempDir;

const NEST: &str = "  for (int i = 0; i < n; i++)
    a[i] = 0; /* clear */
  for (int i = 1; i < n; i++)
    a[i] = b[i];
";

fn kernel(parameters: &str, region: &str) -> String {
    format!("void kernel(int n, {parameters}) {{\n#pragma scop\n{region}#pragma endscop\n}}\n")
}

fn restricted(region: &str) -> String {
    kernel("double *restrict a, double *restrict b", region)
}

/// Simplifies `text` from `in.c` to `out.c`.
fn simplify(text: impl AsRef<[u8]>, flags: &[&str]) -> (TempDir, Run, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.c"), text).unwrap();
    let run = scoptrim(folder.path(), &[&["simplify", "in.c", "-o", "out.c"], flags].concat());
    let output = fs::read(folder.path().join("out.c")).unwrap_or_default();
    (folder, run, output)
}

fn result(text: &str, flags: &[&str]) -> String {
    let (_, run, output) = simplify(text, flags);
    assert_eq!(run.status, 0, "{}", run.stderr);
    String::from_utf8(output).unwrap()
}

fn report(text: &str, flags: &[&str]) -> String {
    simplify(text, flags).1.stderr
}

#[test]
fn the_way_a_file_is_saved_changes_only_those_bytes() {
    let input = kernel("double *a, double *b", NEST);
    let clean = result(&input, &["--exact"]);
    assert!(clean != input);
    let latin1 =
        |text: &str| Vec::from_iter(text.replace("clear", "effac\u{E9}").chars().map(|character| character as u8));
    type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let savings: [Saving; 3] =
        [&|text| format!("\u{FEFF}{text}").into(), &|text| text.replace('\n', "\r\n").into(), &latin1];
    for save in savings {
        assert_eq!(simplify(save(&input), &["--exact"]).2, save(&clean));
    }
}

#[test]
fn bad_c_gets_a_located_message_and_no_output() {
    for (text, expected) in [
        (restricted("  a[0] = ;\n"), "in.c:3:10: "),
        (restricted(NEST).replace('\n', "\r"), "carriage return alone"),
        (restricted("  a[0] = missing;\n"), "in.c:3:10: "),
        (format!("#include \"absent.h\"\n{}", restricted(NEST)), "in.c:1:10: absent.h"),
        (restricted(NEST).replace("#pragma endscop", ""), "in.c:2:1: `#pragma scop` without"),
        (restricted(NEST).replace("#pragma scop", ""), "in.c:7:1: `#pragma endscop` without"),
        ("#pragma scop\nfor (i = 0; i < n; i++\n  a[i] = 0;\n#pragma endscop\n".to_owned(), "in.c:3:"),
    ] {
        let (_, run, output) = simplify(&text, &[]);
        assert_eq!((run.status, output), (2, Vec::new()), "{text}");
        assert!(run.stderr.contains(expected) && run.stderr.contains('^'), "{}", run.stderr);
    }
}

#[test]
fn a_bare_fragment_is_simplified() {
    let nest = "for (i = 0; i < N; i++)\n  a[i] = 0;\nfor (i = 0; i < min(N, M); i++)\n  a[i] = b[i] * alpha;\n";
    for text in [nest.to_owned(), format!("#pragma scop\n{nest}#pragma endscop\n")] {
        let output = result(&text, &["--exact"]);
        assert!(output.contains("for (i = M > 0 ? M : 0; i < N; i++)"), "{output}");
    }
}

#[test]
fn preprocessor_options_apply_in_order() {
    let text = restricted(&format!("  for (int i = 0; i < n; i++)\n    a[i] = b[i];\n#ifdef AGAIN\n{NEST}#endif\n"));
    for (flags, has_waste) in [(["-DAGAIN", "-UAGAIN"], false), (["-UAGAIN", "-DAGAIN"], true)] {
        assert_eq!(result(&text, &flags) != text, has_waste, "{flags:?}");
    }
    let (folder, ..) = simplify(&text, &[]);
    fs::write(folder.path().join("again.h"), "#define AGAIN\n").unwrap();
    assert_eq!(scoptrim(folder.path(), &["simplify", "in.c", "-include", "again.h", "--check"]).status, 1);
}

#[test]
fn a_diff_shows_only_what_changes() {
    let diff = result(&restricted(NEST), &["--diff"]);
    assert!(
        diff.starts_with("--- in.c\n+++ in.c\n@@") && diff.contains("\n-  for (int i = 0; i < n; i++)\n"),
        "{diff}"
    );
}

#[test]
fn the_exported_model_loses_the_same_writes() {
    let text = restricted(&format!("{NEST}  for (int i = 0; i < n; i++)\n    b[i] = a[i];\n"));
    let (folder, ..) = simplify(&text, &["--passes", "none", "--emit", "jscop"]);
    fs::rename(folder.path().join("out.c"), folder.path().join("model.jscop")).unwrap();
    let removals = |input: &str| {
        let report = json(&scoptrim(folder.path(), &["simplify", input, "--exact", "--report", "json"]).stderr);
        let all = report["scops"][0]["removals"].as_array().unwrap().iter();
        Vec::from_iter(
            all.map(|removal| ["statement", "access_index", "pass", "instances"].map(|key| removal[key].clone())),
        )
    };
    assert_eq!(removals("in.c").len(), 2);
    assert_eq!(removals("in.c"), removals("model.jscop"));
}

#[test]
fn remarks_name_the_construct_and_its_line() {
    let remarks = report(&restricted(&format!("{NEST}  if (n > 9)\n    ({{ return; }});\n")), &[]);
    let note = "in.c:8: note: the region is left alone: a jump inside an expression is not modelled";
    assert!(remarks.contains(note), "{remarks}");
}

#[test]
fn blockers_name_the_one_fact() {
    let gather = NEST.replace("b[i]", "b[index[i]]");
    let remarks = report(&kernel("double *a, double *b, const int *restrict index", &gather), &[]);
    assert!(remarks.contains("`b` may overlap `a`: add restrict"), "{remarks}");
    let escaping = "void use(double *);\nvoid kernel(void) {\n  double tmp[8];\n  use(tmp);\n#pragma scop\n  tmp[0] = 1;\n#pragma endscop\n  use(0);\n}\n";
    assert!(report(escaping, &[]).contains("`tmp` escapes at line 4"));
}

#[test]
fn live_out_names_what_matters() {
    let text = restricted("  a[0] = n;\n  b[0] = n;\n");
    assert!(!result(&text, &["--live-out", "a"]).contains("b[0]"));
    assert_eq!(result(&text, &["--live-out", "a,b"]), text);
    assert_eq!(simplify(&text, &["--live-out", "c"]).1.status, 2);
}

#[test]
fn the_default_leaves_what_does_not_pay_and_says_so() {
    let fill = "  for (int i = 0; i < n; i++)\n    a[i] = 0;\n";
    for (overwrite, cause) in [
        ("  a[n / 2] = b[0];\n", "saves too little"),
        ("  for (int i = 0; i < n; i += 2)\n    a[i] = b[i];\n", "could be slower"),
        ("  if (n < 3)\n    for (int i = 0; i < n; i++)\n      a[i] = b[i];\n", "degenerate sizes"),
    ] {
        let text = restricted(&format!("{fill}{overwrite}"));
        assert_eq!(result(&text, &[]), text);
        assert!(report(&text, &["--verbose"]).contains(cause), "{}", report(&text, &["--verbose"]));
        assert!(result(&text, &["--exact"]) != text);
    }
}

#[test]
fn a_compiler_that_is_only_called_gcc_gives_the_same_result() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, _, expected) = simplify(restricted(NEST), &["--exact"]);
    let wrapper = folder.path().join("gcc");
    fs::write(&wrapper, "#!/bin/sh\nexec clang-22 \"$@\"\n").unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_scoptrim"));
    command.args(["simplify", "in.c", "--exact"]).current_dir(folder.path()).env("CC", "./gcc");
    assert_eq!(support::run(&mut command, b"").stdout.as_bytes(), expected);
}

#[test]
fn a_line_number_from_a_header_is_that_of_its_own_line() {
    // `HERE` stands on line 3.
    for (other, is_overwritten) in [(3, true), (2, false)] {
        let region = format!("  a[K] = 1;\n  a[{other}] = 2;\n");
        let (folder, ..) = simplify("", &[]);
        fs::write(folder.path().join("here.h"), "#define HERE __LINE__\n#define SAME(x) x\n").unwrap();
        let text = format!("#include \"here.h\"\nenum {{ K = SAME(\nHERE) }};\n{}", restricted(&region));
        fs::write(folder.path().join("in.c"), text).unwrap();
        assert_eq!(scoptrim(folder.path(), &["simplify", "in.c", "--check"]).status, i32::from(is_overwritten));
    }
}

/// The output under `--autodetect`, which must compile without warnings and be final.
fn detected(text: &str, flags: &[&str]) -> String {
    let flags = [&["--autodetect", "--exact"], flags].concat();
    let (folder, run, output) = simplify(text, &flags);
    let output = String::from_utf8(output).unwrap();
    assert_eq!(run.status, 0, "{}", run.stderr);
    for compiler in ["gcc", "clang-22"] {
        let warnings = compile(folder.path(), compiler, &["-Wall", "-Wextra", "-c", "out.c"]).stderr;
        assert_eq!(warnings, "", "{output}");
    }
    assert_eq!(result(&output, &flags), output);
    output
}

const WORKSPACE: &str = "void *get(int device, unsigned long bytes);
int put(int device, void *buffer);
int net(int device, const float *restrict x, float *restrict y) {
  {
    void *space = get(device, 256);
    if (space == (void *)0) {
      return -1;
    }
    float *t = (float *)space;
    for (int i = 0; i < 64; i++)
      t[i] = 2 * x[i];
    for (int i = 0; i < 4; i++)
      y[i] = 1;
    if (put(device, space) != 0) {
      return -1;
    }
  }
  return 0;
}
";

#[test]
fn a_buffer_from_a_named_allocator_goes_with_its_tests() {
    assert_eq!(detected(WORKSPACE, &[]), WORKSPACE);
    let output = detected(WORKSPACE, &["--allocator", "get:put"]);
    assert!(!output.contains("space") && !output.contains("-1") && output.contains("y[i] = 1"), "{output}");
}

#[test]
fn an_allocator_is_suggested_only_where_it_helps() {
    let suggests = |text: &str, flags: &[&str]| report(text, flags).contains("pass --allocator get:put");
    assert!(suggests(WORKSPACE, &["--autodetect"]));
    assert!(!suggests(WORKSPACE, &["--autodetect", "--allocator", "get:put"]));
    let all_read = WORKSPACE.replace("i < 4", "i < 64").replace("y[i] = 1", "y[i] = t[i]");
    assert!(!suggests(&all_read, &["--autodetect"]));
}

#[test]
fn an_allocator_is_two_names() {
    for value in ["get", "get:", ":put", "get:put:more", "get:get", "get():put"] {
        let run = simplify(WORKSPACE, &["--allocator", value]).1;
        assert!(run.status == 2 && run.stderr.contains("the names of two functions"), "{value}: {}", run.stderr);
    }
}

#[test]
fn a_function_that_cannot_be_read_is_named_and_one_without_news_is_not() {
    let text = "int plain(int x) { return x + 1; }\nint outer(int x) {\n  int inner(void) { return x; }\n  return inner();\n}\n";
    let remarks = report(text, &["--autodetect"]);
    assert!(remarks.contains("in.c:3: note: `outer` is left alone: this C cannot be read"), "{remarks}");
    assert!(!remarks.contains("in.c:1"), "{remarks}");
}

#[test]
fn a_run_time_test_stands_around_no_more_than_it_must() {
    let function =
        |body: &str| format!("void before(void), after(int);\nvoid kernel(int n, double *a, double *b) {{\n{body}}}\n");
    let count = |output: &str, words: &[&str]| Vec::from_iter(words.iter().map(|word| output.matches(word).count()));
    let plain = detected(&function(&format!("  before();\n{NEST}  after(0);\n")), &[]);
    assert_eq!(count(&plain, &["before();", "scoptrim: the original", "after(0);"]), [1, 1, 1], "{plain}");
    // A declaration takes its uses along, and a label its jumps.
    let between = format!(
        "{NEST}  int m = n + 1;\n  if (a[0] > 0)\n    goto done;\n  before();\ndone:\n{NEST}  after(m);\n  after(0);\n"
    );
    let grown = detected(&function(&between), &[]);
    assert_eq!(count(&grown, &["after(m);", "goto done_original;", "after(0);"]), [2, 1, 1], "{grown}");
    let counted = detected(&function(&format!("{NEST}  static int calls;\n  after(calls++);\n{NEST}")), &[]);
    assert_eq!(count(&counted, &["static int calls;", "scoptrim: the original"]), [1, 2], "{counted}");
}

#[test]
fn loops_inside_what_is_not_modelled_are_regions_of_their_own() {
    for (before, after) in [("while (more()) {\n", "}\n"), ("again:;\n", "if (more())\n  goto again;\n")] {
        let text = format!(
            "int more(void);\nvoid kernel(int n, double *restrict a, double *restrict b) {{\n{before}{NEST}{after}}}\n"
        );
        assert!(detected(&text, &[]) != text, "{text}");
    }
}

#[test]
fn a_wipe_stays_by_default() {
    let text = "void kernel(int n, const unsigned char *seed, unsigned char *message) {
  unsigned char key[32];
  for (int k = 0; k < 32; k++) key[k] = seed[k] ^ 0x5c;
  for (int k = 0; k < n; k++) message[k] ^= key[k % 32];
  for (int k = 0; k < 32; k++) key[k] = 0;
}
";
    assert_eq!(result(text, &["--autodetect"]), text);
    assert!(report(text, &["--autodetect"]).contains("--exact"));
    assert!(!detected(text, &[]).contains("key[k] = 0"));
}

#[test]
fn a_temporary_takes_nothing_along_that_is_still_needed() {
    for (declaration, result) in [
        ("int *p = malloc(sizeof(struct Row { int cells[8]; }));", "sizeof(struct Row)"),
        ("int*p = malloc(64), count = 8;", "count"),
        ("int *p = malloc(64);\n  if (!p)\n    goto out;", "0;\nout:\n  return 1"),
    ] {
        let body = format!(
            "  {declaration}\n  for (int i = 0; i < 8; i++)\n    p[i] = b[i];\n  free(p);\n  return {result};\n"
        );
        let output = detected(&format!("#include <stdlib.h>\nint kernel(const int *b) {{\n{body}}}\n"), &[]);
        assert!(!output.contains("p[i]"), "{output}");
    }
}

#[test]
fn an_assignment_that_a_removal_rests_on_stays_in_an_inner_region() {
    let text = "int kernel(const int *restrict lengths, int *restrict a) {
  int x = 0;
  for (int t = 0; t < 4; t++) {
    x = 3;
    for (int i = 0; i < lengths[t]; i++)
      a[i] += 1;
  }
  x = 3;
  return x;
}
";
    for passes in ["all", "known-value,dead"] {
        assert!(result(text, &["--autodetect", "--exact", "--passes", passes]).contains("x = 3;"), "{passes}");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_file_with_intrinsics_is_simplified() {
    let folder = tempfile::tempdir().unwrap();
    let user = "__attribute__((target(\"avx\"))) __m256 twice(__m256 x) { return _mm256_add_ps(x, x); }\n";
    for rest in ["", user] {
        let text = format!("#include <immintrin.h>\nvoid f(int *p) {{\n  *p = 1;\n  *p = 2;\n}}\n{rest}");
        std::fs::write(folder.path().join("in.c"), text).unwrap();
        let run = support::simplify(&folder, "in.c --autodetect --verify");
        assert!(run.status == 0 && !run.stdout.contains("*p = 1;"), "{}", run.stderr);
    }
}

#[test]
fn a_relative_folder_in_cc_is_taken_from_where_scoptrim_runs() {
    let folder = tempfile::tempdir().unwrap();
    let setup = "mkdir -p inc src/inc; echo '#define K 4' > inc/k.h; echo '#define K 8' > src/inc/k.h
        printf '#include <k.h>\\nvoid f(int *a) { for (int i = 0; i < 8; i++) a[i] = 1; for (int i = 0; i < K; i++) a[i] = 2; }' > src/in.c";
    let simplified = |variables: &str| {
        support::shell(folder.path(), &format!("{setup}\n{variables} scoptrim simplify src/in.c --autodetect --exact"))
    };
    assert!(simplified("CC='gcc -Iinc'").stdout.contains("i = 4; i < 8"));
    let forwarded = simplified("CC='gcc -Wp,-Iinc'");
    assert!(
        forwarded.stdout.contains("i = 0; i < 8") && forwarded.stderr.contains("relative path"),
        "{}",
        forwarded.stderr
    );
}

#[test]
fn a_part_of_a_store_is_reported_only_if_the_store_goes() {
    let table = "int t[8] = {1, 2, 3};";
    let run = |first: usize| {
        let region = format!(
            "{table}\nfor (int i = 0; i < {first}; i++) t[i] = b[i];\nfor (int i = 0; i < 8; i++) a[i] = t[i];\n"
        );
        let (_, run, output) = simplify(restricted(&region), &["--exact", "--verify"]);
        assert_eq!(run.status, 0, "{}", run.stderr);
        (String::from_utf8(output).unwrap().contains(table), run.stderr.contains("removed:"))
    };
    assert_eq!(run(1), (true, false));
    assert_eq!(run(8), (false, true));
}
