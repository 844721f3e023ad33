//! `scoptrim verify` on C, and `--verify` against a pass that removes too much.

mod support;

use std::path::Path;

use scoptrim::{CFile, COptions, Pass, Removal, Scop, SetError, Simplifier, Verdict, verify_c};
use support::scoptrim;

fn function(body: &str) -> String {
    let head = "#include <stdlib.h>\n#include <string.h>\nstruct point { int tag; float at[2]; };\n\
                void show(const float *);\nint g;\n";
    format!("{head}float f(int n, float *a, float *b, struct point *restrict p)\n{{\n{body}\nreturn 0;\n}}\n")
}

fn judge(before: &str, after: &str, options: &COptions) -> Verdict {
    verify_c((before.as_bytes(), Path::new("a.c")), (after.as_bytes(), Path::new("b.c")), options).unwrap()
}

/// The first body runs as the second does, and differently from the third at that element.
const TRIPLES: [[&str; 4]; 18] = [
    [
        "for (int i = 0; i < n; i++) a[i] = i;",
        "int k = n; while (k--) a[k] = k;",
        "for (int i = 1; i < n; i++) a[i] = i;",
        "a[0]",
    ],
    ["a[0] = b[0] * 2;", "float t = b[0]; a[0] = t * 2.0f;", "a[0] = b[0] + b[0];", "a[0]"],
    ["a[0] = 0;", "memset(a, 0, sizeof *a);", "a[0] = -0.0f;", "a[0]"],
    ["a[0] = 1; if (p->at[0] > 3) a[0] = 2;", "a[0] = p->at[0] > 3 ? 2 : 1;", "if (p->at[0] > 3) a[0] = 2;", "a[0]"],
    ["a[1] = 1; a[2] = b[1]; a[1] = 2;", "a[1] = 1; a[2] = *(b + 1); a[1] = 2;", "a[2] = b[1]; a[1] = 2;", "a[2]"],
    ["p[1] = p[0];", "memcpy(p + 1, p, sizeof *p);", "p[1].tag = p->tag; p[1].at[0] = p->at[0];", "p[1].at[1]"],
    ["a[0] = 1; show(a); a[0] = 2;", "a[0] = 3; a[0] = 1; show(a); a[0] = 2;", "show(a); a[0] = 2;", "effect number 1"],
    ["g = 1; show(0); g = 1;", "g = 1; show(0); g = 2; g = 1;", "g = 1; show(0);", "g"],
    [
        "float *t = calloc(2, 4); t[1] = 5; a[0] = t[0]; free(t);",
        "a[0] = 0;",
        "float *t = malloc(8); a[0] = t[0]; free(t);",
        "a[0]",
    ],
    [
        "switch (n) { case 1: g++; case 2: g++; break; default: goto end; } a[0] = 1; end:;",
        "if (n == 1 || n == 2) { g += 3 - n; a[0] = 1; }",
        "if (n == 1 || n == 2) { g++; a[0] = 1; }",
        "g",
    ],
    ["static int s; g = s; s = n;", "static int s = 0; g = s; s = n;", "static int s; g = s;", "g"],
    ["float t[2] = { 1 }; return t[1];", "return 0.0;", "float t[2] = { 1 }; return t[0];", "the result"],
    [
        "{ int t = n; } float t = 3; show(&t); return t;",
        "float t = 3; show(&t); return t;",
        "float t = 4; show(&t); return t;",
        "effect number 1",
    ],
    ["return 1 / (n ? 2 : 4.0);", "return 1 / (n ? 2.0 : 4.0);", "return 1 / (n ? 2 : 4);", "the result"],
    ["g = (n ? -1 : n + 0u) > 0;", "g = n != 0;", "g = 0;", "g"],
    ["a[0] = n ? b[0] : 0.0;", "a[0] = n ? b[0] : 0;", "a[0] = n ? b[0] : 1;", "a[0]"],
    ["a[0] = b[0] / b[1];", "a[0] = (double)(b[0] / b[1]);", "a[0] = (double)b[0] / b[1];", "a[0]"],
    ["a[0] = 0x1.8p1; a[1] = 0X.8P-1f;", "a[0] = 3; a[1] = 0.25;", "a[0] = 0x1p1; a[1] = 0.25;", "a[0]"],
];

#[test]
fn rewrites_are_told_from_mistakes() {
    for [before, same, wrong, element] in TRIPLES {
        let [same, wrong] = [same, wrong].map(|after| judge(&function(before), &function(after), &COptions::default()));
        assert!(matches!(same, Verdict::Tested { runs: 20.., .. }), "{before}: {same}");
        assert!(matches!(&wrong, Verdict::Differs(found) if found.element.starts_with(element)), "{before}: {wrong}");
    }
}

/// The head of a function, its body, one that does the same, and one that does not.
const BLOCK_WRITES: [[&str; 4]; 12] = [
    [
        "void f(float *a)",
        "memset(a, 0, 400); for (int i = 0; i < 65; i++) a[i] = 1;",
        "__builtin_memset((char *)a + 260, 0, 4 * 35); for (int i = 0; i < 65; i++) a[i] = 1;",
        "memset((char *)a + 261, 0, 139); for (int i = 0; i < 65; i++) a[i] = 1;",
    ],
    ["void f(unsigned *a)", "memset(a, 0xAB, 8);", "a[0] = a[1] = 0xABABABAB;", "a[0] = a[1] = 0xAB;"],
    [
        "void f(float *restrict a, const float *restrict b)",
        "memcpy(a, b, 16); a[0] = b[3]; show(a); a[1] = b[1];",
        "a[0] = b[3]; a[1] = b[1]; memcpy((char *)a + 8, (const char *)b + 8, 8); show(a); a[1] = b[1];",
        "a[0] = b[3]; memcpy((char *)a + 8, (const char *)b + 8, 8); show(a); a[1] = b[1];",
    ],
    ["void f(float *a)", "memmove(a + 1, a, 8);", "a[2] = a[1]; a[1] = a[0];", "a[1] = a[0]; a[2] = a[1];"],
    [
        "void f(struct padded *p, struct padded *q)",
        "*p = *q; p->c = 1;",
        "memmove((char *)p + offsetof(struct padded, d), &q->d, sizeof p->d); p->c = 1;",
        "p->c = 1;",
    ],
    [
        "struct padded f(double x)",
        "struct padded s = { 0 }; s.c = 1; s.d = x; show(&s); return s;",
        "struct padded s; s.c = 1; s.d = x; show(&s); return s;",
        "struct padded s; s.d = x; show(&s); return s;",
    ],
    [
        "float *f(float x)",
        "float *dead = malloc(8); if (!dead) return 0; free(dead); float *p = calloc(2, 4); p[0] = p[1] = x; return p;",
        "float *p = malloc(2 * 4); p[0] = p[1] = x; return p;",
        "float *p = malloc(2 * 4); p[0] = x; return p;",
    ],
    [
        "float f(float x)",
        "char arena[64]; memset(arena, 0, 64); float *t = (float *)(arena + 16); t[0] = x; return t[0] + t[1];",
        "char arena[64]; memset(arena + 20, 0, 4); float *t = (float *)(arena + 16); t[0] = x; return t[0] + t[1];",
        "char arena[64]; float *t = (float *)(arena + 16); t[0] = x; return t[0] + t[1];",
    ],
    [
        "void f(int n, int lda, float *a)",
        "a -= 1 + lda; for (int i = 1; i <= n; i++) a[i + lda] = 2;",
        "for (float *end = a + n; a != end;) *a++ = 2;",
        "for (float *end = a + n; a < end - 1;) *a++ = 2;",
    ],
    ["int f(char n)", "return sizeof(n + 1);", "return sizeof(int);", "return 1;"],
    ["int f(int n)", "char t[6] = \"ab\"; return t[1] + t[4];", "return 'b';", "return 'a';"],
    [
        "void f(float *a)",
        "{ float t = 1; show(&t); t = 2; } show(a);",
        "{ float t = 1; show(&t); } show(a);",
        "{ float t = 2; show(&t); } show(a);",
    ],
];

#[test]
fn memory_is_compared_whatever_wrote_it() {
    let start = "#include <stddef.h>\n#include <stdlib.h>\n#include <string.h>\n\
                 struct padded { char c; double d; };\nvoid show(const void *);\n";
    for [head, bodies @ ..] in BLOCK_WRITES {
        let [before, same, wrong] = bodies.map(|body| format!("{start}{head} {{ {body} }}\n"));
        let [same, wrong] = [same, wrong].map(|after| judge(&before, &after, &COptions::default()));
        assert!(matches!(same, Verdict::Tested { runs: 4.., .. }), "{before}: {same}");
        assert!(matches!(wrong, Verdict::Differs(_)), "{before}: {wrong}");
    }
}

#[test]
fn a_fragments_counter_is_an_integer_even_where_its_loop_has_gone() {
    let fragment = |text: &str| format!("#pragma scop\n{text}\n#pragma endscop\n");
    let before = fragment("for (i = 0; i < n / 2; ++i) a = 0;");
    let [same, wrong] = ["if (n / 2 > 0) a = 0;", "if (n > 0) a = 0;"]
        .map(|after| judge(&before, &fragment(after), &COptions::default()));
    assert!(matches!(same, Verdict::Tested { runs: 20.., .. }), "{same}");
    assert!(matches!(wrong, Verdict::Differs(_)), "{wrong}");
}

#[test]
fn a_fragment_may_jump_out_but_not_to_a_label_that_it_has_lost() {
    let fragment =
        |label: &str| format!("for (i = 0; i < n; i++) {{\n if (n < 0) goto next;\n A[i] = 0; {label}; }}\n");
    let (labelled, bare, options) = (fragment("next:"), fragment(""), COptions::default());
    assert_eq!(judge(&bare, &bare, &options), Verdict::Proved);
    let lost = verify_c((labelled.as_bytes(), Path::new("a.c")), (bare.as_bytes(), Path::new("b.c")), &options);
    let message = lost.unwrap_err().to_string();
    assert!(message.starts_with("b.c:2") && message.contains("the label `next` is missing"), "{message}");
}

#[test]
fn an_assignment_after_an_attribute_is_not_taken_for_one() {
    let [before, after] = ["unused_label: ", ""]
        .map(|label| function(&format!("int s = 1; {{ {label}__attribute__((unused)) s = n; }} a[0] = s;")));
    let plain = function("int s = 1; { s = n; } a[0] = s;");
    for other in [before, plain] {
        let verdict = judge(&other, &after, &COptions::default());
        assert!(matches!(verdict, Verdict::Tested { runs: 0, .. }), "{verdict}");
    }
}

#[test]
fn removing_dead_code_makes_no_difference() {
    for text in [
        "void init(void); double A[4], B[4]; void f(void) { init(); DEAD(B[0] = 0;) B[0] = A[0]; }",
        "void init(void); extern const double A[4]; double B[4]; void f(void) { init(); DEAD(B[0] = 0;) B[0] = A[0]; }",
        "volatile int *g; void f(void) { DEAD(int t = 0;) g[1] = 2; }",
        "double *get(void); void f(void) { double *a = get(), *b = get(); DEAD(a[0] = 0;) a[0] = b[0]; }",
        "void show(double *); static double sq(double x) { return x * x; }
         void f(double *a) { DEAD(sq(a[0]);) double x = 1; show(&x); a[0] = x; }",
        "struct s { int x; }; struct s f(int n) { DEAD({ int r = n; }) struct s r = { n }; return r; }",
        "void f(double *x, double *y) { double *restrict a = x, *restrict b = y; DEAD(a[0] = 0;) a[0] = b[0]; }",
        "struct s { double *restrict a, *restrict b; };
         void f(double *x, double *y) { struct s p = { x, y }; DEAD(p.a[0] = 0;) p.a[0] = p.b[0]; }",
    ] {
        let [before, after] = ["code", ""].map(|kept| format!("#define DEAD(code) {kept}\n{text}\n"));
        let found = judge(&before, &after, &COptions::default());
        assert!(matches!(found, Verdict::Tested { runs: 1.., .. }), "{text}: {found}");
    }
}

#[test]
fn a_proof_needs_the_same_pragmas_and_functions() {
    let (first, second) = ("for (int i = 1; i < n; i++) a[i] = a[i - 1];\n", "for (int i = 0; i < n; i++) b[i] = 0;\n");
    let before = function(&format!("{first}#pragma omp parallel for\n{second}"));
    let marked = function(&format!("#pragma scop\n{first}#pragma endscop\n#pragma omp parallel for\n{second}"));
    assert_eq!(judge(&before, &marked, &COptions::default()), Verdict::Proved);
    for after in [
        function(&format!("{first}{second}")),
        function(&format!("#pragma omp parallel for\n{first}{second}")),
        format!("#pragma pack(1)\n{before}"),
        format!("{before}__attribute__((constructor)) void start(void) {{ abort(); }}\n"),
    ] {
        assert_ne!(judge(&before, &after, &COptions::default()), Verdict::Proved, "{after}");
    }
}

#[test]
fn the_options_say_what_may_differ() {
    let (before, after) = (function("a[1] = 1; a[2] = b[1]; a[1] = 2;"), function("a[2] = b[1]; a[1] = 2;"));
    for options in [COptions::default().assume_no_alias(), COptions::default().temporary("a")] {
        assert!(matches!(judge(&before, &after, &options), Verdict::Tested { runs: 1.., .. }));
    }
}

#[test]
fn what_cannot_be_run_is_not_called_tested() {
    for (body, words) in [("for (;;) g = 1;", "too large"), ("__asm__(\"\");", "cannot be run")] {
        let found = judge(&function(body), &function(&format!("g = 0; {body}")), &COptions::default());
        assert!(matches!(&found, Verdict::Tested { runs: 0, cause, .. } if cause.contains(words)), "{found}");
    }
}

#[test]
fn fragments_are_compared_and_the_same_tokens_are_proved() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("a.c", "for (i = 0; i < n; i++) { A[i][0] = 0; A[i][0] = B[i]; }"),
        ("spaced.c", "for (i = 0; i < n; i++) {\r\n  A[i][0] = 0; /* twice */ A[i][0] = B[i];\r\n}\r\n"),
        ("less.c", "for (j = 0; j < n; j++) A[j][0] = B[j];"),
        ("wrong.c", "for (i = 0; i < n - 1; i++) A[i][0] = B[i];"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let runs = ["spaced.c", "less.c", "wrong.c"].map(|after| scoptrim(folder.path(), &["verify", "a.c", after]));
    assert_eq!(runs.each_ref().map(|run| run.status), [0, 3, 1]);
    assert!(runs[2].stdout.contains("n = 1") && runs[2].stdout.contains("A[0][0]"), "{}", runs[2].stdout);
}

struct DropsTheThousandth;

impl Pass for DropsTheThousandth {
    fn name(&self) -> &str {
        "wrong"
    }

    fn propose(&self, scop: &Scop) -> Result<Vec<Removal>, SetError> {
        let element = scop.parse_set("{ a[1000] }").unwrap();
        let writes = scop.accesses().filter(|access| access.is_write());
        writes
            .map(|write| Ok(Removal::of_write(write.id(), write.relation().intersect_range(&element)?.domain()?, "")))
            .collect()
    }
}

#[test]
fn a_wrong_removal_from_c_is_caught_on_the_model() {
    let text = function("#pragma scop\nfor (int i = 0; i < n; i++) a[i] = 1;\n#pragma endscop");
    let simplifier = Simplifier::default().exact().with_pass(DropsTheThousandth);
    let file = CFile::simplify(text.as_bytes(), Path::new("a.c"), &COptions::default().verify(), &simplifier).unwrap();
    assert!(matches!(file.verdict, Some(Verdict::Differs(found)) if found.element == "a[1000]"));
}

#[test]
fn an_object_that_one_file_never_touches_starts_alike_in_both() {
    let file = |body: &str| format!("struct {{ int x, y; }} r;\nvoid f(void) {{ {body} }}\n");
    for (body, differs) in [("int t = r.x; r.x = t;", false), ("int t = r.y; r.x = t;", true)] {
        assert_eq!(matches!(judge(&file(body), &file(""), &COptions::default()), Verdict::Differs(_)), differs);
    }
}

#[test]
fn a_lost_errno_is_a_difference_where_it_is_to_be_kept() {
    let [before, after] = ["sqrt(*a); *a = 1;", "*a = 1;"].map(|body| format!("#include <math.h>\n{}", function(body)));
    assert!(matches!(judge(&before, &after, &COptions::default().keep_errno()), Verdict::Differs(_)));
    assert!(matches!(judge(&before, &after, &COptions::default()), Verdict::Tested { .. }));
}

fn verdict_on(text: &str, options: COptions) -> Verdict {
    let options = options.autodetect().verify();
    let file = CFile::simplify(text.as_bytes(), Path::new("a.c"), &options, &Simplifier::default().exact()).unwrap();
    assert!(file.output != file.input, "{text}");
    file.verdict.unwrap()
}

#[test]
fn a_fragment_whose_loop_goes_is_proved() {
    assert_eq!(verdict_on("for (i = 0; i < n; ++i)\n  a = 0;\n", COptions::default()), Verdict::Proved);
}

#[test]
fn a_size_is_used_only_if_the_compiler_confirms_it() {
    let text = "struct s { char c; int i; };\nvoid f(int n, char *a) { a[8] = 1; a[4] = 1; a[sizeof(struct s)] = 2; \
                a[sizeof(n + 1)] = 2; }\n";
    assert_eq!(verdict_on(text, COptions::default()), Verdict::Proved);
    // No macro or flag shows that this compiler packs its structs.
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cc"), "#!/bin/sh\nexec cc -fpack-struct \"$@\"\n").unwrap();
    support::succeed(folder.path(), "sh", &["-c", "cp cc packing && chmod +x packing"]);
    let options = COptions::default().autodetect().compiler(folder.path().join("packing"));
    let file = CFile::simplify(text.as_bytes(), Path::new("a.c"), &options, &Simplifier::default().exact()).unwrap();
    assert_eq!(file.output, file.input);
    assert!(file.regions[0].outcome.remarks[0].message.contains("does not confirm"));
}

#[test]
fn a_formula_from_a_header_is_run() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("twice.h"), "static int twice(int x) { return x + x; }\n").unwrap();
    let file = |body: &str| format!("#include \"twice.h\"\nvoid f(int *a) {{ {body} }}\n");
    let (before, options) = (file("*a = twice(3) == 6 ? 1 : 2;"), COptions::default().include_folder(folder.path()));
    assert!(matches!(judge(&before, &file("*a = 1;"), &options), Verdict::Tested { runs: 1.., .. }));
    assert!(matches!(judge(&before, &file("*a = 2;"), &options), Verdict::Differs(_)));
}

#[test]
fn arguments_overlap_only_where_no_callee_forbids_it() {
    let verdict = |qualifier: &str| {
        let [before, after] = ["out[0] = 1;", ""].map(|store| {
            format!(
                "static void g(int *{qualifier} out, int *in) {{ {store} out[1] = in[0]; out[0] = 2; }}\n\
                 void f(int *out, int *in) {{ g(out, in); }}\n"
            )
        });
        judge(&before, &after, &COptions::default())
    };
    assert!(matches!(verdict("restrict"), Verdict::Tested { runs: 1.., .. }));
    assert!(matches!(verdict(""), Verdict::Differs(_)));
}
