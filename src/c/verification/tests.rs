//! A right result is proved, and the same result with one mistake is not. Nothing is run.

use std::path::Path;

use super::{parse, prove};
use crate::c::parsed::{Parsed, Wanted};
use crate::c::source::{Compiler, decode};
use crate::{CFile, COptions, CRegion, Simplifier, Verdict};

/// A region, a part of its result, and a wrong replacement for that.
const MISTAKES: [[&str; 3]; 14] = [
    ["for (int i = 0; i < n; i++) a[i] = 7; a[0] = 1;", "i = 1", "i = 2"],
    ["for (int i = 0; i < n; i++) a[i] = i; for (int i = 1; i < n; i++) a[i] = 7;", "a[0] = 0", "a[0] = 1"],
    ["a[0] = 7; a[0] = b[0]; b[0] = 2;", "a[0] = b[0]; b[0] = 2;", "b[0] = 2; a[0] = b[0];"],
    ["a[0] = 7; a[0] = 1; if (b[0] & b[1]) a[1] = 2;", "(b[0] & b[1])", "(!(b[0] & b[1]))"],
    ["a[0] = 7; a[0] = 1; if (b[0] & b[1]) { a[1] = 2; } a[2] = 3;", "} a[2] = 3;", "a[2] = 3; }"],
    ["a[0] = 7; a[0] = 1; for (int i = 0; i < n; i++) { if (b[i]) break; b[i] = 1; }", "break", "continue"],
    ["a[0] = 7; a[0] = 1; for (int i = 0; i < n; i++) { if (b[i]) continue; b[i] = 1; }", "continue", ""],
    ["a[0] = 7; a[0] = 1; switch (b[0]) { case 1: a[1] = 1; break; case 2: a[2] = 2; }", "break;", ""],
    ["a[0] = 7; a[0] = 1; switch (b[0]) { case 1: a[1] = 1; break; case 2: a[2] = 2; }", "case 2", "case 3"],
    ["a[0] = 7; a[0] = 1; for (int i = 0; i < n; i++) { *b = i; b += 2; }", "b += 2", "b += 3"],
    ["a[0] = 7; a[0] = 1; k = 0; if (b[0] & b[1]) k = 2; b[k] = 1;", "k = 2", "k = 3"],
    ["a[0] = 7; a[0] = 1; for (k = 0; k < n; k++) b[k] = 1; k += 2;", "k += 2", "k += 3"],
    ["a[0] = 7; a[0] = 1; int t = b[0]; { t = t * t; } a[1] = t;", "{ t = t * t; }", "{ int t; t = t * t; }"],
    ["memset(a, 0, 64 * sizeof *a); for (int i = 0; i < 40; i++) a[i] = b[i];", "a + 40", "a + 41"],
];

#[test]
fn a_mistake_in_the_new_text_is_not_proved() {
    let (path, options) = (Path::new("a.c"), COptions::default().verify());
    let compiler = Compiler::named("cc", Vec::new(), path);
    for [region, right, wrong] in MISTAKES {
        let head = "#include <string.h>\nint f(int n, int k, int *restrict a, int *restrict b) {";
        let text = format!("{head}\n#pragma scop\n{region}\n#pragma endscop\nreturn k; }}\n");
        let file = CFile::simplify(text.as_bytes(), path, &options, &Simplifier::default().exact()).unwrap();
        let (before, output) = (Parsed::new(&file.input, &compiler, Wanted::Marked).unwrap(), decode(&file.output));
        let regions = Vec::from_iter(file.regions.iter().map(CRegion::to_check));
        let verdict = |output: &str| {
            let after = parse(output, &compiler, &before).unwrap();
            let places = Vec::from_iter(after.marked.iter().map(|own| own.range.clone()));
            prove((&before, &compiler, &options), &regions, &after, &places).unwrap()
        };
        assert!(file.output != file.input && output.contains(right), "{output}");
        assert_eq!(verdict(&output), Verdict::Proved, "{output}");
        assert_ne!(verdict(&output.replace(right, wrong)), Verdict::Proved, "{wrong} in {output}");
    }
}
