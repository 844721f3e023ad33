//! What surrounds the regions: definitions, locals and their fates, and the check that calls the kernel.

use crate::support::random_c::{Generator, HASH, ITERATORS, PRELUDE, braced, is_unsigned, mentions};

const GLOBALS: &str = "\
static $ g@, G@[16], *kept@;
static struct { $ x, v[16]; } record@;
static double result@;
";

/// Each appears only in the kernels that mention it.
const DEFINITIONS: [(&str, &str); 11] = [
    ("min@", "#define min@(x, y) ((x) < (y) ? (x) : (y))\n"),
    ("max@", "#define max@(x, y) ((x) > (y) ? (x) : (y))\n"),
    ("floord@", "#define floord@(x, d) (((x) < 0) ? -((-(x) + (d) - 1) / (d)) : (x) / (d))\n"),
    ("CURRENT@", "#define CURRENT@ a[i]\n"),
    ("AT@", "#define AT@(x) b[x]\n"),
    ("FIRST_TEMPORARY@", "#define FIRST_TEMPORARY@ t[0]\n"),
    ("FOUR@", "enum { THREE@ = 3, FOUR@ };\n"),
    ("four@", "static const int four@ = 4;\n"),
    ("scale@", "static const $ scale@ = 3;\n"),
    ("indices@", "static int indices@[16] = {3, 0, 0, 5, 1, 7, 2, 2, 6, 4, 1, 0, 3, 7, 5, 6};\n"),
    ("peek@", "static $ peek@(const $ *x) { return (x[1] + G@[2] + (kept@ ? kept@[1] : g@)) / 3; }\n"),
];

/// Each pointer has a zone of 512 elements to itself, unless it is moved into the zone of `a`.
const CHECK: &str = r#"
void check@(void) {
  static const int sizes[][2] = {SIZES};
  static const int shifts[] = {0, 1, -1, 3};
  static $ pool[2048];
  unsigned long long hash = 0;
  for (int run = 0; run < (int)(sizeof sizes / sizeof *sizes) * 5; run++) {
    int n = sizes[run / 5][0], m = sizes[run / 5][1], layout = run % 5;
    $ *a = pool + 128, *b = a + 512, *C = b + 512, *p = C + 512;
    if (layout > 0) {
      int shift = shifts[layout - 1];
      (void)shift;
OVERLAPS    }
    for (int x = 0; x < 2048; x++)
      pool[x] = ($)((x * 37 + run * 11) % 101 - 45) / 7;
    for (int x = 0; x < 16; x++) {
      G@[x] = ($)(x * 5 % 13 - 4);
      record@.v[x] = ($)(x * 3 % 11 - 5);
    }
    g@ = 5;
    record@.x = -2;
    for (int call = 0; call < 2; call++) {
      CALL
      hash = hash@(hash@(hash@(hash, result@), g@), record@.x);
      for (int x = 0; x < 2048; x++)
        hash = hash@(hash, pool[x]);
      for (int x = 0; x < 16; x++)
        hash = hash@(hash@(hash@(hash, G@[x]), record@.v[x]), kept@ ? kept@[x] : 0);
RELEASE      kept@ = NULL;
    }
  }
  printf("SEED %016llx\n", hash);
}
"#;

const SIZES: &str = "{0, 0}, {0, 3}, {1, 1}, {2, 0}, {2, 5}, {3, 2}, {4, 4}, {5, 8}, {8, 3}, {9, 9}";
const NEGATIVE_SIZES: &str = ", {-1, 2}, {5, -2}, {-3, -3}";
const FILL: &str = "for (int x = 0; x < 16; x++)\n  t[x] = 2;\n";

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Automatic,
    Static,
    Malloc,
    Calloc,
}

/// What becomes of the temporary array `t`.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Dead,
    Returned,
    StoredInGlobal,
    Aliased,
    PassedToCall,
    ReadAfterRegion,
    ReadOnNextTrip,
    ReadInNextCall,
}

/// The kernel's body in the making.
#[derive(Default)]
struct Body {
    before: String,
    regions: String,
    after: String,
    returns_temporary: bool,
    caller_frees: bool,
}

impl Generator {
    pub(super) fn program(&mut self, seed: u64) -> String {
        let body = self.body();
        let mut code = format!("double result = 0;\n{}{}{}", body.before, body.regions, body.after);
        for parameter in ["p", "C", "b", "a", "m", "n"] {
            if !mentions(&code, parameter) {
                code = format!("(void){parameter};\n{code}");
            }
        }
        let (return_type, ending, receiver) = if body.returns_temporary {
            ("$ *", "result@ = result;\nreturn t;\n", "kept@")
        } else {
            ("double ", "return result;\n", "result@")
        };
        let (parameters, overlaps) = self.parameters();
        let mut function = braced(&format!("{return_type}kernel@({parameters})"), &(code + ending));
        if function.contains(":\n") {
            function = format!(
                "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wunused-label\"\n\
                 {function}#pragma GCC diagnostic pop\n"
            );
        }
        let negative_sizes = if is_unsigned(self.size_type) { "" } else { NEGATIVE_SIZES };
        let check = CHECK
            .replace("SIZES", &format!("{SIZES}{negative_sizes}"))
            .replace("SEED", &seed.to_string())
            .replace("OVERLAPS", &overlaps)
            .replace("CALL", &format!("{receiver} = kernel@(n, m, a, b, (void *)C, p);"))
            .replace("RELEASE", if body.caller_frees { "      free(kept@);\n" } else { "" });
        format!(
            "{PRELUDE}typedef {} real@;\n{GLOBALS}{}\n{function}{HASH}{check}",
            self.element,
            definitions_for(&function)
        )
    }

    /// The parameter list, and the statements by which the check overlaps the pointers that allow it.
    fn parameters(&mut self) -> (String, String) {
        let restrict_percent = self.pick(&[100, 100, 50, 0]);
        let is_restrict = [(); 4].map(|()| self.chance(restrict_percent));
        let [a, b, c, p] = is_restrict.map(|is_restrict| if is_restrict { "restrict " } else { "" });
        let matrix = self.pick(&[
            format!("C[{c}14][16]"),
            format!("(*{c}C)[16]"),
            format!("C[{c}n + 17][m + 17]"),
            format!("(*{c}C)[m + 17]"),
        ]);
        let moves = [
            (a.is_empty() && b.is_empty(), "      b = a + shift;\n"),
            (a.is_empty() && c.is_empty(), "      if (layout % 2)\n        C = a + shift;\n"),
            (p.is_empty(), "      p = layout % 2 ? &g@ : &record@.v[1];\n"),
            (a.is_empty() && p.is_empty(), "      if (layout > 2)\n        p = a + 1;\n"),
        ];
        let overlaps = moves.iter().filter(|(is_allowed, _)| *is_allowed).map(|(_, code)| *code).collect();
        let size = self.size_type;
        (format!("{size} n, {size} m, $ *{a}a, $ *{b}b, $ {matrix}, $ *{p}p"), overlaps)
    }

    fn body(&mut self) -> Body {
        let mut body = Body::default();
        let statement_goal = self.rng.usize(3..=5);
        if self.chance(15) {
            body.regions = region(&self.statements(2));
            if self.chance(50) {
                body.regions += &format!("result += {};\n", self.read(&[]));
            }
        }
        body.regions += &region(&self.statements(statement_goal));
        let visible = definitions_for(&body.regions) + &body.regions;
        if self.declares_iterators_first {
            for (name, iterator_type) in ITERATORS.into_iter().zip(self.iterator_types) {
                if mentions(&visible, name) {
                    body.before += &format!("{iterator_type} {name} = 7;\n");
                    if self.chance(25) {
                        body.after += &format!("result = result * 16 + (int){name};\n");
                    }
                }
            }
        }
        if mentions(&visible, "s") {
            body.before += self.pick(&["$ s = 0;\n", "$ s = 1;\n", "$ s = b[0];\n", "static $ s;\n"]);
            if self.chance(30) {
                body.after += "result += s;\n";
            } else if !self.variables_read.contains("s") || body.regions.contains("$ s =") {
                body.before += "(void)s;\n";
            }
        }
        if mentions(&visible, "t") {
            self.add_temporary(&mut body);
        }
        body
    }

    fn add_temporary(&mut self, body: &mut Body) {
        use {Fate::*, Storage::*};
        let escapes =
            [Returned, StoredInGlobal, Aliased, PassedToCall, ReadAfterRegion, ReadOnNextTrip, ReadInNextCall];
        let fate = if self.chance(55) { Dead } else { self.pick(&escapes) };
        let storage = match fate {
            ReadInNextCall => Static,
            Returned | StoredInGlobal => self.pick(&[Static, Malloc, Calloc]),
            _ => self.pick(&[Automatic, Automatic, Static, Malloc, Calloc]),
        };
        let is_on_heap = matches!(storage, Malloc | Calloc);
        let needs_fill = storage == Malloc || (storage == Automatic && self.chance(50));
        body.before += match storage {
            Automatic if needs_fill => "$ t[16];\n",
            Automatic => self.pick(&["$ t[16] = {0};\n", "$ t[16] = {1, 1, 7};\n"]),
            Static => "static $ t[16];\n",
            Malloc => "$ *t = malloc(16 * sizeof *t);\n",
            Calloc => "$ *t = ($ *)calloc(16, sizeof($));\n",
        };
        if is_on_heap && self.chance(60) {
            body.before += self.pick(&["if (!t)\n  return 0;\n", "if (t == NULL)\n  abort();\n"]);
        }
        if needs_fill && fate != ReadOnNextTrip && self.chance(50) {
            body.regions = body.regions.replacen("#pragma scop\n", &format!("#pragma scop\n{FILL}"), 1);
        } else if needs_fill {
            body.before += FILL;
        }
        match fate {
            Dead if !is_on_heap && !self.variables_read.contains("t") => body.before += "(void)t;\n",
            Dead => {}
            Returned => body.returns_temporary = true,
            StoredInGlobal if self.chance(50) => body.before += "kept@ = t;\n",
            StoredInGlobal => body.after += "kept@ = t;\n",
            Aliased => {
                body.before += "$ *alias = t + 1;\n";
                if self.chance(50) {
                    body.regions = body.regions.replacen("#pragma endscop", "b[1] = alias[0];\n#pragma endscop", 1);
                } else {
                    body.after += "result += alias[0] - alias[1];\n";
                }
            }
            PassedToCall => body.after += "result += peek@(t);\n",
            ReadAfterRegion => body.after += "result += t[0] - t[2];\n",
            ReadOnNextTrip => {
                let trip = format!("result += t[0] - t[1];\n{}", body.regions);
                body.regions = braced("for (int trip = 0; trip < 2; trip++)", &trip);
            }
            ReadInNextCall => body.before += "result += t[0] - t[1];\n",
        }
        body.caller_frees = is_on_heap && matches!(fate, Returned | StoredInGlobal);
        if is_on_heap && !body.caller_frees {
            body.after += "free(t);\n";
        }
    }
}

fn region(statements: &str) -> String {
    format!("#pragma scop\n{statements}#pragma endscop\n")
}

fn definitions_for(code: &str) -> String {
    DEFINITIONS.iter().filter(|(name, _)| mentions(code, name)).map(|(_, definition)| *definition).collect()
}
