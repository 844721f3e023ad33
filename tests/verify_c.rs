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
const TRIPLES: [[&str; 4]; 12] = [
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
];

#[test]
fn rewrites_are_told_from_mistakes() {
    for [before, same, wrong, element] in TRIPLES {
        let [same, wrong] = [same, wrong].map(|after| judge(&function(before), &function(after), &COptions::default()));
        assert!(matches!(same, Verdict::Tested { runs: 20.., .. }), "{before}: {same}");
        assert!(matches!(&wrong, Verdict::Differs(found) if found.element.starts_with(element)), "{before}: {wrong}");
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
