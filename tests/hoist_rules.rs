//! Each rule of safe loads and hoisting, with a twin in which it must not apply.

mod support;

use std::path::Path;

use scoptrim::{CFile, COptions, Simplifier};
use support::programs::{check_each, compile};

const PRELUDE: &str = "\
void call(void);
void *malloc(__SIZE_TYPE__), free(void *);
void release(void *);
int twice(int) __attribute__((const));
typedef unsigned char byte;
struct pair { int x, y; };
struct list { unsigned long size; };
extern int table[64], endless[];
extern volatile int port;
extern int optional[8];
#pragma weak optional
struct wide { float v __attribute__((vector_size(16))); };
int size_after(void *);
#define NEG -
#define PICK(test, value) ((test) ? (value) : 0)
#define AT(array, index) (array[index])
";
const POINTERS: &str = "int n, int k, int *restrict a, int *restrict c, int *restrict o";
const USES: &str = "(void)n, (void)k, (void)a, (void)c, (void)o;";

#[derive(Debug)]
struct Case {
    /// What stands for `a` among the parameters.
    parameter: &'static str,
    before: &'static str,
    region: &'static str,
    /// Text of the result, or else why the load stays.
    expected: Result<&'static str, &'static str>,
}

const fn lifts(region: &'static str, text: &'static str) -> Case {
    Case { parameter: "int *restrict a", before: "", region, expected: Ok(text) }
}

const fn stays(region: &'static str, cause: &'static str) -> Case {
    Case { expected: Err(cause), ..lifts(region, "") }
}

impl Case {
    const fn with(self, parameter: &'static str) -> Self {
        Self { parameter, ..self }
    }

    const fn after(self, before: &'static str) -> Self {
        Self { before, ..self }
    }

    fn function(&self, name: &str) -> String {
        let region =
            self.region.replace("LOOP", "for (int i = 0; i < n; i++)").replace("GUARDED", "o[i] = c[i] ? a[i] : 0;");
        let parameters = POINTERS.replace("int *restrict a", self.parameter);
        format!(
            "void {name}({parameters})\n{{\n  {USES}\n  {}\n#pragma scop\n  {region}\n#pragma endscop\n}}\n",
            self.before
        )
    }
}

const UNSAFE: &str = "it is not proved safe";
const STORED: &str = "a store that it would cross";
const CROSSES: &str = "it would cross a call";
const UNDEFINED: &str = "computing its address may overflow";
const LIFTED: &str = "const int a_i = a[i];";
const SIZED: &str = "int a[restrict static n]";

const CASES: &[Case] = &[
    // Declared sizes.
    lifts("LOOP o[i] = c[i] ? a[i + 2] : 0;", "= a[i + 2];").with("int a[restrict static n + 2]"),
    lifts("LOOP GUARDED", "{ const int a_i = a[i]; o[i] = c[i] ? a_i : 0; }").with(SIZED),
    stays("LOOP GUARDED", UNSAFE).with("int a[restrict n]"),
    stays("LOOP o[i] = c[i] ? a[i + 1] : 0;", UNSAFE).with(SIZED),
    stays("LOOP GUARDED", UNSAFE).with(SIZED).after("n += k;"),
    stays("LOOP GUARDED", UNSAFE).with(SIZED).after("a += k;"),
    stays("LOOP GUARDED", UNSAFE).with(SIZED).after("if (k) release(a);"),
    stays("call(); LOOP GUARDED", UNSAFE).with(SIZED),
    lifts("LOOP GUARDED call();", LIFTED).with(SIZED),
    lifts("call(); for (int i = 0; i < 64; i++) o[i] = c[i] ? table[i] : 0;", "= table[i];"),
    stays("for (int i = 0; i <= 64; i++) o[i] = c[i] ? table[i] : 0;", UNSAFE),
    stays("for (int i = 0; i < 64; i++) o[i] = c[i] ? endless[i] : 0;", UNSAFE),
    lifts("LOOP o[i] = c[i] ? table[i & 63] : 0;", "= table[i & 63];"),
    lifts("LOOP for (int j = 0; j < k; j++) o[j] += c[j] ? a[i][j] : 0;", "= a[i][j];")
        .with("int a[restrict static n][k]"),
    stays("LOOP for (int j = 0; j < k; j++) o[j] += c[j] ? a[i][j] : 0;", UNSAFE).with("int a[restrict][k]"),
    lifts("LOOP for (int j = 0; j < k; j++) o[j] += c[j] ? a[i * k + j] : 0;", "= a[i * k + j];")
        .with("int a[restrict static n * k]"),
    stays("LOOP for (int j = 0; j <= k; j++) o[j] += c[j] ? a[i * k + j] : 0;", UNSAFE)
        .with("int a[restrict static n * k]"),
    lifts("LOOP o[i] = c[i] ? t[i] : 0;", "= t[i];").after("int t[n]; for (int i = 0; i < n; i += 2) t[i] = i;"),
    stays("LOOP o[i] = c[i] ? t[i] : 0;", UNSAFE).after("int t[n]; for (int i = 0; i < n; i += 2) t[i] = i; n += k;"),
    stays("for (int i = 0; i < 8; i++) { o[i] = c[i] ? t[i] : 0; t[7 - i] = k; }", "not have been written")
        .after("int t[8];"),
    // Accesses that are certain to run.
    lifts("LOOP GUARDED LOOP a[i] = 1;", LIFTED),
    stays("LOOP GUARDED for (int i = 1; i < n; i++) a[i] = 1;", UNSAFE),
    stays("LOOP GUARDED LOOP for (int j = 0; j < k; j++) a[i] = j;", UNSAFE),
    stays("LOOP GUARDED LOOP if (c[i]) a[i] = 1;", UNSAFE),
    lifts("LOOP GUARDED LOOP if (c[i]) a[i] = 1; else a[i]++;", LIFTED),
    lifts(
        "LOOP GUARDED LOOP switch (c[i]) { case 0: k++; /* fall through */ case 1: a[i] = k; break; default: a[i] = 2; }",
        LIFTED,
    ),
    stays("LOOP GUARDED LOOP switch (c[i]) { case 1: a[i] = 1; break; case 2: a[i] = 2; }", UNSAFE),
    stays("LOOP GUARDED LOOP switch (c[i]) { case 1: if (k) break; a[i] = 1; break; default: a[i] = 2; }", UNSAFE),
    stays("LOOP o[i] = c[i] && a[i];", UNSAFE),
    stays("LOOP { o[i] = c[i] || a[i]; k += sizeof a[i] + (&a[i] != c); }", UNSAFE),
    stays("LOOP GUARDED call(); LOOP a[i] = 1;", UNSAFE),
    stays("LOOP a[i] = 1; release(a); LOOP GUARDED", UNSAFE),
    lifts("call(); LOOP a[i] = 1; LOOP GUARDED release(a);", LIFTED),
    stays("LOOP GUARDED while (*c) {} LOOP a[i] = 1;", UNSAFE),
    stays("LOOP GUARDED k = port; LOOP a[i] = k;", UNSAFE),
    stays("LOOP GUARDED __asm__ volatile(\"\"); LOOP a[i] = 1;", UNSAFE),
    stays("LOOP GUARDED k = twice(k); LOOP a[i] = k;", UNSAFE),
    lifts(
        "LOOP { for (int j = 0; j < k; j++) a[i * k + j]++; for (int j = 0; j < k; j++) o[j] += c[j] ? a[i * k + j] : 0; }",
        "= a[i * k + j];",
    ),
    lifts("for (unsigned long i = 0; i < a->size; i++) { k += c[i]; o[i] = o[i] ? c[i] : k; }", "= c[i];")
        .with("struct list *restrict a"),
    lifts("LOOP { a[u * i]++; o[i] = c[i] ? a[i * u] : 0; }", "= a[i * u];").with("int *restrict a, unsigned long u"),
    stays("LOOP { a[(i + 1) * k - k]++; o[i] = c[i] ? a[(i + 2) * k - 2 * k] : 0; }", UNDEFINED),
    // Widths.
    lifts(
        "LOOP { k += a[i]; o[i] = c[i] ? ((byte *)a)[4 * i] : k; k += ((byte *)a)[4 * i]; }",
        "= ((byte *)a)[4 * i];",
    ),
    stays("LOOP { k += ((byte *)a)[4 * i]; o[i] = c[i] ? a[i] : k; }", UNSAFE),
    lifts("LOOP { p = a[i]; o[i] = c[i] ? a[i].y : p.x; }", "__typeof__(a[i].y) a_i_y = a[i].y;")
        .with("struct pair *restrict a")
        .after("struct pair p;"),
    stays("LOOP o[i] = a[i].x ? a[i].y : 0;", UNSAFE).with("struct pair *restrict a"),
    // What the load would cross.
    lifts("LOOP if (c[i]) { a[i + 1] = 0; o[i] = a[i]; }", LIFTED).with(SIZED),
    stays("LOOP if (c[i]) { a[k] = 0; o[i] = a[i]; }", STORED).with(SIZED),
    stays("LOOP if (c[i]) { *p = 0; o[i] = a[i]; }", STORED).with("int a[static n], int *p"),
    lifts("LOOP if (c[i]) *p = 0; else p[i] = a[i];", LIFTED).with("int a[static n], int *p"),
    stays("for (int i = 0; i < 64; i++) if (c[i]) { call(); o[i] = table[i]; }", CROSSES),
    stays("LOOP if (c[i]) { k = i / 2; o[i] = a[k]; }", "the statement sets").with(SIZED),
    stays("LOOP if (c[i]) { int table[64] = {k}; o[i] = table[i & 63]; }", "the statement sets"),
    stays("LOOP o[i] = c[i] ? table[(i + k) & 63] : 0;", UNDEFINED),
    stays("LOOP o[i] = c[i] ? table[j & 63] + i : 0;", UNDEFINED).after("int j; if (k) j = 1;"),
    lifts("LOOP { a[i + k]++; o[i] = c[i] ? a[i + k] : 0; }", "= a[i + k];"),
    stays("LOOP GUARDED", "volatile").with("volatile int a[restrict static n]"),
    stays("LOOP GUARDED", "`_Bool`").with("_Bool a[restrict static n]"),
    // Invariant loads.
    lifts("LOOP o[i] = a[k];", "const int a_k = 0 < n ? a[k] : 0;\n  for"),
    lifts("for (long i = n - 1; i >= 0; i--) o[i] = *a;", "loaded_a = (long)(n - 1) >= 0 ? *a : 0;"),
    lifts("for (int i = 0; i < 8; i++) o[i] = a[k];", "const int a_k = a[k];\n  for"),
    lifts("LOOP for (int j = 0; j < k; j++) o[j] += a[i];", "{ const int a_i = a[i]; for (int j").with(SIZED),
    lifts(
        "LOOP for (int j = 0; j < k; j++) o[j] += c[j] ? table[3] : 1;",
        "const int table_3 = table[3];\n  for (int i",
    ),
    stays("LOOP if (c[i]) o[i] = a[k];", UNSAFE),
    lifts("LOOP if (c[k] > 0) o[i] = a[i];", "{ const int a_i = a[i]; if (c_k > 0)").with(SIZED),
    stays("LOOP if (i > 3 && c[k] > 0) o[i] = a[i];", UNSAFE),
    stays("LOOP if (i > 3) o[i] = a[k];", UNSAFE),
    stays("LOOP p[i] = a[k];", STORED).with("int *a, int *p"),
    stays("LOOP a[i] += a[0];", STORED),
    lifts("LOOP a[i + 1] += a[0];", "= 0 < n ? a[0] : 0;"),
    stays("LOOP { o[i] = table[0]; call(); }", CROSSES),
    // The text.
    lifts("LOOP if (c[i]) i[p] = a[i]; else i[p] = 0.5;", "i[p] = (c[i]) ? (float)a_i : (float)0.5;")
        .with("int a[restrict static n], float *restrict p"),
    lifts("LOOP GUARDED", "const int a_i_v2 = a[i];").with(SIZED).after("int a_i = 0; (void)a_i;"),
    lifts("LOOP GUARDED", "const byte a_i = a[i];").with("const byte a[restrict static n]"),
    lifts("LOOP o[i] = c[i] ? AT(a, i) : 0;", "= AT(a, i);").with(SIZED),
    stays("LOOP o[i] = PICK(c[i], a[i]);", "part of a macro").with(SIZED),
    lifts("LOOP o[i] = c[i] ? a[i + 0 * (int)sizeof(char)] : 0;", "= a[i + 0 * (int)sizeof(char)];").with(SIZED),
    stays("LOOP o[i] = c[i] ? a[i + 0 * (int)sizeof(struct s { char x; })] : 0;", "declares a type").with(SIZED),
    lifts("LOOP\n    GUARDED // why\n", "i++) {\n    const int a_i = a[i];\n    o[i] = c[i] ? a_i : 0; // why\n  }\n")
        .with(SIZED),
    lifts("if (k) LOOP GUARDED else o[0] = 1;", "a_i : 0; } else").with(SIZED),
    lifts("LOOP if (c[i]) o[i] = a[i]; else { o[i] = 0.5 * k; }", "o[i] = (c[i]) ? a_i : (int)(0.5 * k);").with(SIZED),
    lifts("LOOP if (c[i]) o[i] = a[i]; /* rare */ else o[i] = 0;", "o[i] = a_i; /* rare */ else").with(SIZED),
    lifts("LOOP if (c[i]) o[i] = a[i]; else o[k] = 0;", "o[i] = a_i; else").with(SIZED),
    lifts("\n#pragma GCC unroll 2\n  LOOP o[i] = a[k];", "a[k] : 0;\n#pragma GCC unroll 2\n"),
    stays("\n#pragma omp parallel for\n  LOOP GUARDED", "other threads").with(SIZED),
    stays("LOOP {\n#pragma HLS pipeline\n  GUARDED }", "would cross").with(SIZED),
    lifts("LOOP o[i] = c[i] ? NEG*a : 0;", "NEG loaded_a").with("int a[restrict static 1]"),
    stays("LOOP { l: int x = c[i] ? a[i] : 0; o[i] = x; }", "leaves no place").with(SIZED),
    // Steps that are undefined although the address is good.
    stays("LOOP o[i] = c[i] ? (a + z)[i - z] : 0;", UNDEFINED).with("int a[restrict static n], long z"),
    stays("LOOP o[i] = c[i] ? (a + k)[i - (long)k] : 0;", UNDEFINED).with(SIZED),
    lifts("LOOP o[i] = c[i] ? *(a + i) : 0;", "= *(a + i);").with(SIZED),
    stays("LOOP o[i] = c[i] ? table[(i >> 40) & 63] : 0;", "not affine"),
    lifts("LOOP o[i] = c[i] ? table[(i >> 4) & 63] : 0;", "= table[(i >> 4) & 63];"),
    // The first test compares in the iterator's type.
    lifts("for (long i = 1 + 2; i < u; i++) o[0] = *a;", "(long)(1 + 2) < u").with("int *restrict a, unsigned u"),
    // Jumps, calls and types that the statements do not show.
    stays("LOOP switch (c[i]) { case 0: if (0) { case 1: a[i] = 7; } o[i] = a[i]; }", CROSSES).with(SIZED),
    stays("LOOP switch (c[i]) { case 0: if (0) { default: o[i] = a[i + 100]; } }", CROSSES).with(SIZED),
    stays("LOOP GUARDED", UNSAFE).with(SIZED).after("{ int *q __attribute__((cleanup(release))) = a; }"),
    stays("LOOP GUARDED", UNSAFE).with(SIZED).after("{ int (*__attribute__((cleanup(release))) q) = a; }"),
    stays("LOOP a[i] = 1; { int *__attribute__((cleanup(release))) q = a; } LOOP GUARDED", UNSAFE),
    stays("LOOP GUARDED", UNSAFE).with("int a[static n], int p[size_after(a)]"),
    stays("for (int i = 0; i < 8; i++) o[i] = optional ? optional[i] : 0;", UNSAFE),
    stays("LOOP p[i].v = a->v;", "").with("struct wide *restrict a, struct wide *restrict p"),
    // Jumps.
    lifts("if (*c) return; LOOP GUARDED LOOP a[i] = 1;", LIFTED),
    stays("LOOP GUARDED if (*c) return; LOOP a[i] = 1;", UNSAFE),
    stays("LOOP GUARDED if (k) return; LOOP a[i] = 1;", UNSAFE),
    lifts("if (*c) return; LOOP GUARDED", LIFTED).with(SIZED),
    lifts("if (*c) goto l; LOOP a[i] = 1; LOOP GUARDED l:;", LIFTED),
    stays("if (*c) goto l; LOOP a[i] = 1; l: LOOP GUARDED", UNSAFE),
    lifts("if (*c) goto l; for (int i = 0; i < 8; i++) o[i] = a[k]; l:;", "{ const int a_k = a[k]; for"),
    lifts("LOOP { k += a[i]; GUARDED if (k) break; }", LIFTED),
    stays("LOOP GUARDED LOOP { a[i] = 1; if (c[i]) break; }", UNSAFE),
    stays("LOOP GUARDED LOOP { if (c[i]) continue; a[i] = 1; }", UNSAFE),
    stays("LOOP { if (c[i]) continue; o[i] = a[k]; }", UNSAFE),
    lifts("LOOP { o[i] = a[k]; if (c[i]) break; }", "= 0 < n ? a[k] : 0;"),
    stays("LOOP { if (c[i]) break; o[i] = a[k]; }", UNSAFE),
    stays("l: LOOP GUARDED if (*o) goto l; LOOP a[i] = 1;", UNSAFE),
    // Loops under a test on data.
    lifts("if (c[n] > o[n]) { LOOP a[i] = 1; LOOP GUARDED }", LIFTED),
    stays("if (c[n] > o[n]) { LOOP a[i] = 1; } LOOP GUARDED", UNSAFE),
    stays("if (c[n] > o[n]) { LOOP a[i] = 1; } else { LOOP GUARDED }", UNSAFE),
    lifts("switch (*c) { case 1: LOOP a[i] = 1; LOOP GUARDED }", LIFTED),
    stays("switch (*c) { case 1: LOOP a[i] = 1; case 2: LOOP GUARDED }", UNSAFE),
    stays("if (*c) {} else {\n/* scoptrim: the original, for when the test fails */\nLOOP GUARDED }", "").with(SIZED),
    // Other loops.
    lifts("int i = 0; while (i < n) { GUARDED i++; }", LIFTED).with(SIZED),
    stays("int i = 0; while (i <= n) { GUARDED i++; }", UNSAFE).with(SIZED),
    lifts("int i = 0; while (i < n) o[i++] = a[k];", "= i < n ? a[k] : 0;"),
    stays("while (n-- > 0) o[n] = a[k];", UNSAFE),
    lifts("while (*o > 0) { LOOP GUARDED }", LIFTED).with(SIZED),
    stays("while (*o > 0) { LOOP GUARDED release(a); }", UNSAFE).with(SIZED),
    stays("for (int i = 0; i < n; i++, a[0] = 1) o[i] = a[k];", CROSSES),
    // Pointers that move.
    lifts("int *p = a; LOOP { o[i] = c[i] ? *p : 0; p++; }", "const int loaded_p = *p;").with(SIZED),
    stays("int *p = a; LOOP { p++; o[i] = c[i] ? *p : 0; }", UNSAFE).with(SIZED),
    stays("int *p = a; LOOP if (c[i]) { p = a + n; o[i] = p[-1]; }", "the statement sets").with(SIZED),
    lifts("int *p = a; LOOP *p++ = 1; LOOP GUARDED", LIFTED),
    stays("int *p = a; LOOP *++p = 1; LOOP GUARDED", UNSAFE),
    lifts("int *p = a + 1; LOOP *p++ = a[0];", "= 0 < n ? a[0] : 0;"),
    stays("int *p = a; LOOP *p++ = a[0] + 1;", STORED),
    lifts("int t[2][4] = {{k}}, *p = t[0]; for (int i = 0; i < 8; i++) o[i] = c[i] ? p[i] : 0;", "= p[i];"),
    stays("int t[2][4] = {{k}}; for (int i = 0; i < 8; i++) o[i] = c[i] ? t[0][i] : 0;", UNSAFE),
    stays("for (int i = 0; i < 8; i++) o[i] = c[i] ? *(int *)((byte *)table + i) : 0;", UNSAFE),
    // Lifetimes.
    lifts("int *p = malloc(32); if (!p) return; LOOP p[i] = k; LOOP o[i] = c[i] ? p[i] : 0; free(p);", "= p[i];"),
    stays("int *p = malloc(32); if (!p) return; LOOP p[i] = k; free(p); LOOP o[i] = c[i] ? p[i] : 0;", UNSAFE),
    stays("int *p = malloc(32); LOOP o[i] = c[i] ? p[i] : 0; LOOP p[i] = k;", "not have been written"),
    lifts("int *p = malloc(32); LOOP GUARDED free(p);", LIFTED).with(SIZED),
    lifts("int *p; { int t[8] = {k}; p = t; LOOP o[i] = c[i] ? p[i & 7] : 0; }", "= p[i & 7];"),
    stays("int *p; { int t[8] = {k}; p = t; } LOOP o[i] = c[i] ? p[i & 7] : 0;", UNSAFE),
];

fn hoist(text: &str, passes: &str) -> (String, String) {
    let simplifier = Simplifier::default().with_builtin_passes(passes).unwrap();
    let file =
        CFile::simplify(text.as_bytes(), Path::new("k.c"), &COptions::default().hoist_loads(), &simplifier).unwrap();
    let remarks = file.regions.iter().flat_map(|region| &region.outcome.remarks);
    (String::from_utf8(file.output).unwrap(), remarks.map(|own| format!("{:?}: {}\n", own.line, own.message)).collect())
}

#[test]
fn each_load_moves_or_stays_for_its_reason() {
    check_each(CASES, |case| {
        let input = PRELUDE.to_owned() + &case.function("kernel");
        let (output, remarks) = hoist(&input, "none");
        let is_met = match case.expected {
            Ok(text) => output.contains(text),
            Err(cause) => output == input && remarks.contains(cause),
        };
        if is_met { Ok(()) } else { Err(format!("{}{remarks}", &output[PRELUDE.len()..])) }
    });
}

#[test]
fn results_compile_without_warnings_and_are_settled() {
    let lifted = CASES.iter().filter(|case| case.expected.is_ok());
    let input = PRELUDE.to_owned()
        + &String::from_iter(lifted.zip(0..).map(|(case, index)| case.function(&format!("k{index}"))));
    let (output, _) = hoist(&input, "none");
    pretty_assertions::assert_eq!(hoist(&output, "none").0, output);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("out.c"), output).unwrap();
    for compiler in ["gcc", "clang-22"] {
        let done = compile(
            folder.path(),
            compiler,
            &["-c", "-O1", "-Werror", "-Wno-misleading-indentation", "-Wno-implicit-fallthrough", "out.c"],
        );
        assert_eq!(done.status, 0, "{}", done.stderr);
    }
}

#[test]
fn a_whole_function_is_hoisted_as_its_marked_body_is() {
    let marked = Vec::from_iter(CASES.iter().filter(|case| case.before.is_empty()));
    check_each(&marked, |case| {
        let input =
            PRELUDE.to_owned() + &case.function("kernel").replace("#pragma scop", "").replace("#pragma endscop", "");
        let (options, simplifier) = (
            COptions::default().hoist_loads().autodetect(),
            Simplifier::default().with_builtin_passes("none").unwrap(),
        );
        let file = CFile::simplify(input.as_bytes(), Path::new("k.c"), &options, &simplifier).unwrap();
        let output = String::from_utf8(file.output).unwrap();
        if case.expected.map_or(output == input, |text| output.contains(text)) {
            Ok(())
        } else {
            Err(output[PRELUDE.len()..].to_owned())
        }
    });
}

#[test]
fn an_access_that_the_passes_remove_proves_nothing() {
    let input = lifts("LOOP t = a[i];\n  LOOP GUARDED", "").after("int t;").function("kernel");
    assert!(hoist(&input, "none").0.contains(LIFTED));
    let (output, remarks) = hoist(&input, "all");
    assert!(!output.contains("t = a[i]") && output.contains("c[i] ? a[i] : 0"), "{output}");
    assert!(remarks.contains("Some(7): `a[i]` is not hoisted: it is not proved safe"), "{remarks}");
}

#[test]
fn line_ends_and_other_bytes_survive() {
    let input = lifts("LOOP\n    GUARDED /* déjà */", "").with(SIZED).function("kernel");
    let dressed = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    assert!(hoist(&input, "none").0.contains(LIFTED));
    assert_eq!(hoist(&dressed(&input), "none").0, dressed(&hoist(&input, "none").0));
}

#[test]
fn a_size_from_a_settable_macro_is_pinned() {
    let function = lifts("for (int i = 0; i < 64; i++) o[i] = c[i] ? sized[i] : 0;", "").function("kernel");
    let (output, _) = hoist(&format!("#ifndef SIZE\n#define SIZE 64\n#endif\nint sized[SIZE];\n{function}"), "all");
    assert!(output.contains("= sized[i];"), "{output}");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("out.c"), output).unwrap();
    assert_eq!(compile(folder.path(), "gcc", &["-fsyntax-only", "out.c"]).status, 0);
    assert_ne!(compile(folder.path(), "gcc", &["-fsyntax-only", "-DSIZE=32", "out.c"]).status, 0);
}

#[test]
fn a_collapsed_nest_around_the_region_stays_perfect() {
    let input = |clause: &str| {
        format!(
            "void f(int n, int *restrict a, int *restrict o) {{\n#pragma omp simd {clause}\n\
             for (int r = 0; r < n; r++) {{\n#pragma scop\n\
             for (int j = 0; j < 4; j++) o[4 * r + j] = a[r];\n#pragma endscop\n}}\n}}\n"
        )
    };
    assert!(hoist(&input(""), "none").0.contains("a_r = a[r];"));
    assert_eq!(hoist(&input("collapse(2)"), "none").0, input("collapse(2)"));
}

#[test]
fn no_brace_lands_in_a_continued_comment() {
    let input = lifts("LOOP\n    GUARDED // one \\ \n    two", "").with(SIZED).function("kernel");
    let (output, _) = hoist(&input, "none");
    assert!(output.contains(LIFTED) && output.contains("} // one \\ \n    two"), "{output}");
}
