//! Seeded random updates by tables, fills and pads that hold many zeros and ones.
//!
//! Under `--finite-math` the inputs are finite, and zeros hash alike. Otherwise they include NaN, infinities and -0.0.

use fastrand::Rng;

use super::functions::Program;
use super::{HASH, PRELUDE, braced};

const SIZE: usize = 6;
const SIGNATURE: &str = "int n, $ *restrict out, const $ *restrict in";

pub fn program(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let (element, is_finite) = (pick(&mut rng, &["double", "float", "unsigned", "unsigned char"]), rng.bool());
    let is_integer = element.starts_with("unsigned");
    let table = format!("static const {} table@[6][6] = {{{}}};\n", pick(&mut rng, &["$", "int"]), rows(&mut rng));
    let helper = braced(
        "static void apply@($ *out, const $ *in, const $ *factors)",
        "for (int i = 0; i < 6; i++)\n  for (int j = 0; j < 6; j++)\n    out[i] += factors[6 * i + j] * in[j];\n",
    );
    let mut body = format!("$ made[36];\n(void)n, (void)in, (void)table@, (void)apply@;\n{}", fill(&mut rng));
    for _ in 0..rng.usize(1..4) {
        body += &if rng.u32(..4) == 0 { change(&mut rng) } else { update(&mut rng, is_integer) };
    }
    body += "out[35] += made[7];\n";
    let spell = |text: String| text.replace('$', element).replace('@', &format!("_{seed}"));
    Program {
        kernel: spell(format!("{PRELUDE}{table}{helper}{}", braced(&format!("void kernel@({SIGNATURE})"), &body))),
        check: spell(check(seed, is_integer, is_finite)),
        flags: ["--autodetect"].into_iter().chain(is_finite.then_some("--finite-math")).map(str::to_owned).collect(),
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn rows(rng: &mut Rng) -> String {
    let (pattern, shift, usual, chosen) = (rng.u32(..6), rng.usize(..3), pick(rng, &[0, 0, 0, 1]), rng.u32(..64));
    let mut rows = Vec::new();
    for row in 0..SIZE {
        let cells = (0..SIZE).map(|column| {
            let is_other = match pattern {
                0 => column == row + shift,
                1 => column <= row,
                2 => (row + column) % (2 + shift) == 0,
                3 => chosen >> row & 1 == 1,
                4 => row / 3 == column / 3,
                _ => rng.u32(..6) == 0,
            };
            if is_other { pick(rng, &[1, 2, 3]) } else { usual }.to_string()
        });
        rows.push(format!("{{{}}}", Vec::from_iter(cells).join(", ")));
    }
    rows.join(", ")
}

/// Writes all of `made`.
fn fill(rng: &mut Rng) -> String {
    let value = pick(
        rng,
        &[
            "0",
            "1",
            "i == j",
            "i < 4 && j > 0 ? in[j] : 0",
            "j % 2 ? 0 : in[i]",
            "table@[j][i]",
            "table@[i][j] * in[j]",
        ],
    );
    match rng.u32(..5) {
        0 => "memset(made, 0, sizeof made);\n".to_owned(),
        _ => format!("for (int i = 0; i < 6; i++)\n  for (int j = 0; j < 6; j++)\n    made[6 * i + j] = {value};\n"),
    }
}

fn change(rng: &mut Rng) -> String {
    let choices = [
        "made[n] = in[0];\n",
        "made[14] = 2;\n",
        "for (int i = 0; i < n; i++)\n  made[7 * i] = in[i];\n",
        "if (in[1] > 3)\n  made[3] = 1;\n",
        "memcpy(made + 6, in, 6 * sizeof *in);\n",
        "apply@(made, in, in);\n",
    ];
    pick(rng, &choices).to_owned()
}

fn update(rng: &mut Rng, is_integer: bool) -> String {
    let factor = pick(rng, &["table@[i][j]", "table@[j][i]", "made[6 * i + j]", "made[6 * j + i]"]);
    let target = pick(rng, &["out[i]", "out[6 * i + j]", "sum"]);
    let forms = ["T += F * in[j]", "T = in[j] * F + T", "T -= F", "T *= F", "T = F - T", "T |= F", "T ^= F & in[j]"];
    let form = pick(rng, &forms[..if is_integer { 7 } else { 5 }]).replace('T', target).replace('F', factor);
    let body = format!(
        "$ sum = in[i];\nfor (int j = 0; j < {}; j++)\n  {form};\nout[i + 6] += sum;\n",
        pick(rng, &["6", "n"])
    );
    match rng.u32(..6) {
        0 => "apply@(out, in, made);\n".to_owned(),
        _ => braced("for (int i = 0; i < 6; i++)", &body),
    }
}

fn check(seed: u64, is_integer: bool, is_finite: bool) -> String {
    let special = if is_integer || is_finite { "0, 1, 2, 3" } else { "NAN, INFINITY, -INFINITY, -0.0" };
    let sign = if is_finite { " + 0.0" } else { "" };
    format!(
        "{HASH}
void check@(void) {{
  unsigned long long hash = 0;
  const $ special[] = {{{special}}};
  for (int round = 0; round < 21; round++) {{
    $ in[36], out[36];
    for (int i = 0; i < 36; i++) {{
      in[i] = (i + round) % 5 == 0 && round > 6 ? special[(i + round / 7) % 4] : ($)((i * 7 + round) % 9);
      out[i] = (i + round) % 3 == 0 ? special[3] : ($)(i % 4);
    }}
    kernel@(round % 7, out, in);
    for (int i = 0; i < 36; i++)
      hash = hash@(hash, out[i]{sign});
  }}
  printf(\"{seed} %llx\\n\", hash);
}}
"
    )
}
