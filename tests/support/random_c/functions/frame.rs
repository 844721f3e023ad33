//! What surrounds the statements: declarations, the function's start and end, and the check that calls it.

use super::buffers::{Buffer, SHARED_ZONE};
use super::{Generator, Program};
use crate::support::random_c::{HASH, PRELUDE, braced, mentions};

/// The check defines what is only declared here, so the simplifier cannot look inside.
const DECLARATIONS: &str = "\
typedef struct { INTEGER n, m; $ *data; } shape@;
typedef struct { char tag; $ x; short count; $ v[3]; } record@;
typedef union { unsigned words[2]; unsigned short halves[4]; unsigned char bytes[8]; } bits@;
extern struct padded@ { char tag; int length; short port; } packet@;
extern record@ input@, output@;
extern bits@ pun@;
extern $ global@[64], table@[8];
void *take@(int device, size_t bytes);
void give@(int device, void *memory);
void keep@($ *buffer), poke@(void), shrink@(shape@ *shape);
double look@(const $ *buffer), look_at_record@(const record@ *record), peek@(void);
";

/// Each pointer has a zone of 128 elements to itself, unless it is moved.
const CHECK: &str = r#"
struct padded@ packet@;
record@ input@, output@;
bits@ pun@;
$ global@[64];
static $ *kept@;
static unsigned long long seen@;

void *take@(int device, size_t bytes) { return memset(malloc(bytes), 0x55 + device, bytes); }
void give@(int device, void *memory) { free((char *)memory + device); }
void keep@($ *buffer) { kept@ = buffer; }
void poke@(void) { kept@[1] = 3; }
void shrink@(shape@ *shape) { shape->n /= 2; }

double look@(const $ *buffer) {
  for (int x = 0; x < 48; x++)
    seen@ = hash@(seen@, buffer[x]);
  return seen@ % 8;
}

double look_at_record@(const record@ *record) {
  seen@ = hash@(hash@(hash@(seen@, record->tag), record->x), record->count);
  for (int x = 0; x < 3; x++)
    seen@ = hash@(seen@, record->v[x]);
  return seen@ % 8;
}

double peek@(void) {
  look_at_record@(&output@);
  look@(global@);
  return look@(kept@);
}

static void scramble@($ *buffer, int length, int run) {
  for (int x = 0; x < length; x++)
    buffer[x] = ($)((x * 37 + run * 29 + length) % 101 - 20) / 7;
}

void check@(void) {
  static const int sizes[][2] = {SIZES};
  static const int shifts[] = {0, 0, 1, -1, 3};
  static $ pool[512];
  $ *arena = malloc(1024);
  const int arena_length = 1024 / sizeof *arena;
  for (int run = 0; run < (int)(sizeof sizes / sizeof *sizes) * 5; run++) {
    int n = sizes[run / 5][0], m = sizes[run / 5][1], layout = run % 5;
    $ *a = pool + 16, *b = a + 128, *data = b + 128, *out = data + 128;
    if (layout > 0) {
      int shift = shifts[layout];
      (void)shift;
OVERLAPS    }
    for (int call = 0; call < 2; call++) {
      shape@ shape = {n, m, data};
      scramble@(pool, 512, 2 * run + call);
      scramble@(arena, arena_length, run);
      scramble@(global@, 64, run);
      input@ = (record@){2, 3, 4, {5, 6, run % 9}};
      output@ = (record@){9, 8, 6, {5, 4, 3}};
      memset(&packet@, 0x33, sizeof packet@);
      memset(&pun@, 0x44, sizeof pun@);
      kept@ = global@;
      double result = kernel@(n, m, a, b, out, &shape, (unsigned char *)arena);
      look_at_record@(&output@);
      seen@ = hash@(hash@(hash@(hash@(seen@, result), shape.n), pun@.words[0]), pun@.words[1]);
      for (int x = 0; x < 512; x++)
        seen@ = hash@(hash@(seen@, pool[x]), global@[x % 64]);
      for (int x = 0; x < arena_length; x++)
        seen@ = hash@(seen@, arena[x]);
      for (size_t x = 0; x < sizeof packet@; x++)
        seen@ = hash@(seen@, ((unsigned char *)&packet@)[x]);
    }
  }
  free(arena);
  printf("SEED %016llx\n", seen@);
}
"#;

const SIZES: &str = "{0, 0}, {0, 3}, {1, 0}, {1, 1}, {2, 5}, {3, 2}, {4, 4}, {5, 1}, {5, 6}, {6, 3}, {6, 6}";
const NEGATIVE_SIZES: &str = ", {-1, 2}, {5, -2}";

impl Generator {
    pub(super) fn program(&mut self, seed: u64) -> Program {
        let (parameters, overlaps) = self.parameters();
        let mut body = "double result = 0;\n".to_owned() + &self.load_sizes();
        let tests_signs = self.chance(25);
        if tests_signs {
            body += &self.with_sizes("if (N < 0 || M < 0)\n  return -2;\n");
        }
        body += &self.statements();
        body = with_used_names(body);

        let mut flags = Vec::new();
        if self.chance(20) {
            let ending = self.pick(&["#pragma endscop\nreturn result;\n", "return result;\n#pragma endscop\n"]);
            body = format!("#pragma scop\n{body}{ending}");
        } else {
            body += "return result;\n";
            flags.push("--autodetect".to_owned());
        }
        if mentions(&body, "take@") && self.chance(85) {
            flags.extend(["--allocator", "take@:give@"].map(str::to_owned));
        }
        let check = CHECK
            .replace("SIZES", &format!("{SIZES}{}", if tests_signs { NEGATIVE_SIZES } else { "" }))
            .replace("SEED", &seed.to_string())
            .replace("OVERLAPS", &overlaps);
        let function = braced(&format!("double kernel@({parameters})"), &body);
        Program {
            kernel: format!("{PRELUDE}{}\n{function}", DECLARATIONS.replace("INTEGER", self.integer)),
            check: format!("{HASH}{check}"),
            flags,
        }
    }

    /// The parameter list, and the statements by which the check overlaps the pointers that allow it.
    fn parameters(&mut self) -> (String, String) {
        let restrict_percent = self.pick(&[100, 100, 50, 0]);
        let is_restrict = [(); 4].map(|()| self.chance(restrict_percent));
        let [a, b, out, arena] = is_restrict.map(|is_restrict| if is_restrict { "restrict " } else { "" });
        for (name, qualifier) in [("a", a), ("b", b)] {
            self.buffers.push(Buffer::of_caller(name, if qualifier.is_empty() { SHARED_ZONE } else { name }));
        }
        let moves = [
            (a.is_empty() && b.is_empty(), "      b = a + shift;\n"),
            (a.is_empty(), "      if (layout % 2)\n        data = a + shift;\n"),
            (a.is_empty() && out.is_empty(), "      if (layout > 2)\n        out = a + 1;\n"),
            (b.is_empty(), "      if (layout == 4)\n        b = global@ + 8;\n"),
        ];
        let overlaps = moves.iter().filter(|(is_allowed, _)| *is_allowed).map(|(_, code)| *code).collect();
        let integer = self.integer;
        let pointers = format!("$ *{a}a, $ *{b}b, $ *{out}out, shape@ *shape, unsigned char *{arena}arena");
        (format!("{integer} n, {integer} m, {pointers}"), overlaps)
    }

    /// Chooses where the sizes come from, and a third buffer of the caller's.
    fn load_sizes(&mut self) -> String {
        let integer = self.integer;
        let (sizes, mut code) = match self.rng.u32(..100) {
            0..60 => (["n", "m"], String::new()),
            60..78 => (["rows", "columns"], format!("{integer} rows = shape->n, columns = shape->m;\n")),
            78..90 => (["shape->n", "shape->m"], String::new()),
            _ => (["*size", "m"], format!("{integer} *size = &shape->n;\n")),
        };
        self.sizes = sizes;
        match self.rng.u32(..100) {
            0..15 => {
                code += "$ *data = shape->data;\n";
                self.buffers.push(Buffer::of_caller("data", SHARED_ZONE));
            }
            15..25 => self.buffers.push(Buffer::of_caller("shape->data", SHARED_ZONE)),
            25..37 => {
                let mut global = Buffer::of_caller("global@", SHARED_ZONE);
                global.has_margin = false;
                self.buffers.push(global);
            }
            _ => {}
        }
        code
    }

    fn statements(&mut self) -> String {
        let first = self.any_count();
        self.usual_counts = vec![first.clone(), first, self.any_count()];
        let mut code = String::new();
        let mut declarations_left = self.pick(&[0, 1, 1, 1, 2]);
        for _ in 0..self.rng.usize(2..=4) {
            if declarations_left > 0 && self.chance(65) {
                declarations_left -= 1;
                code += &self.declare_buffers();
            }
            code += &self.step();
        }
        code += &self.use_locals();
        code += &self.releases;
        if mentions(&code, "done") {
            code += "done:;\n";
        }
        if mentions(&code, "i") {
            let declaration = format!("{}{} i = 5;\n", self.maybe(35, "static "), self.integer);
            code =
                format!("{declaration}{}{code}{}", self.maybe(15, "result += i;\n"), self.maybe(25, "result += i;\n"));
        }
        code
    }
}

/// `body`, with a cast to `void` for each parameter or loaded variable that it never reads.
fn with_used_names(mut body: String) -> String {
    let code = body.replace("shape->", "shape.member_");
    let is_read =
        |name: &str| mentions(&code.replace(&format!("{name} = "), "").replace(&format!("{name} -= "), ""), name);
    for loaded in ["rows", "columns", "size", "data"] {
        if mentions(&code, loaded) && !is_read(loaded) {
            body += &format!("(void){loaded};\n");
        }
    }
    for parameter in ["arena", "shape", "out", "b", "a", "m", "n"] {
        if !is_read(parameter) {
            body = format!("(void){parameter};\n{body}");
        }
    }
    body
}
