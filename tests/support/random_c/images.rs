//! Kernels on images behind pointers to structs, with accessors, block writes and checks of subscripts.
//!
//! Each runs at several sizes, with buffers that are apart and that overlap. No subscript leaves its buffer.

use fastrand::Rng;

const FRAME: &str = "
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct image@ { int w, h; $ *p, *q; };
static $ *at@(struct image@ *image, int y, int x) { return &image->p[y * image->w + x]; }
static $ *cell@($ *cells, int i) { return cells + i; }
static $ *checked@($ *cells, int i) {
  if (i >= 40)
    abort();
  return cells + i;
}
static void fill@($ *from, $ *to, $ value) {
  for (; from != to; from++)
    *from = value;
}

__attribute__((noinline)) void kernel@(int n, $ *a, $ *b, struct image@ *out, struct image@ *in) {
BODY}

void check@(void) {
  static $ cells[1024];
  static const int places[][4] = {{0, 256, 512, 768}, {1, 0, 512, 513}, {0, 1, 0, 2}, {300, 0, 2, 1}};
  unsigned long long hash = 0;
  for (int n = 0; n < 40; n = 2 * n + 1)
    for (int place = 0; place < 4; place++) {
      const int *own = places[place];
      struct image@ out = {n % 11, n % 9, cells + own[2], cells + own[3]}, in = {n % 11 + 1, 9, cells + own[3], cells};
      for (int i = 0; i < 1024; i++)
        cells[i] = i % 23;
      kernel@(n, cells + own[0], cells + own[1], &out, &in);
      for (unsigned i = 0; i < sizeof cells; i++)
        hash = hash * 1099511628211ull + ((unsigned char *)cells)[i];
    }
  printf(\"@ %llx\\n\", hash);
}
";

/// A kernel and its `void check_<seed>(void)`.
pub fn kernel(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let element = pick(&mut rng, &["double", "float", "long", "unsigned char"]);
    let [target, other] = pick(&mut rng, &[["a", "b"], ["a", "b"], ["out->p", "in->p"], ["out->p", "out->q"]]);
    let has_rows = target == "out->p" && rng.bool();
    let mut body = String::new();
    for _ in 0..rng.usize(2..5) {
        let sides = if rng.u8(..5) == 0 { [other, target] } else { [target, other] };
        body += &if has_rows { on_rows(&mut rng) } else { on_cells(&mut rng, sides) };
    }
    FRAME.replace("BODY", &body).replace('$', element).replace('@', &format!("_{seed}"))
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn on_cells(rng: &mut Rng, [target, source]: [&str; 2]) -> String {
    let (start, length) = (rng.u8(..3), pick(rng, &["n", "n", "n / 2", "(n + 2)", "16", "out->w"]));
    let (bytes, place) = (format!("{length} * sizeof($)"), format!("{target} + {start}"));
    let accessor = pick(rng, &["cell@", "checked@"]);
    let value = pick(rng, &["0", "3", "SOURCE[i]", "SOURCE[i + 1] / 2"]).replace("SOURCE", source);
    match rng.u8(..8) {
        0 | 1 => format!("  memset({place}, {}, {bytes});\n", pick(rng, &["0", "0", "1", "n"])),
        2 => format!("  memmove({place}, {} + {}, {bytes});\n", pick(rng, &[source, source, target]), rng.u8(..3)),
        3 => format!(
            "  {{\n    $ t[40];\n    memcpy(t, {source}, {bytes});\n    memcpy({place}, t, {length} / 2 * sizeof($));\n  }}\n"
        ),
        4 => format!("  fill@({place}, {place} + {length}, {});\n", rng.u8(..2)),
        _ => format!("  for (int i = {start}; i < {length}; i++)\n    *{accessor}({target}, i) = {value};\n"),
    }
}

fn on_rows(rng: &mut Rng) -> String {
    let (border, value) = (rng.u8(..2), pick(rng, &["0", "1", "*at@(in, y, x)", "*at@(out, y, x) / 2"]));
    match rng.u8(..6) {
        0 => "  memset(out->p, 0, sizeof($) * out->w * out->h);\n".to_owned(),
        _ => format!(
            "  for (int y = {border}; y < out->h - {border}; y++)\n    \
             for (int x = {border}; x < out->w - {border}; x++)\n      *at@(out, y, x) = {value};\n"
        ),
    }
}
