//! Long tables, long regions and many functions. `benches/size.py` times them at full size.

mod support;

use std::fs;
use std::process::Command;

use fastrand::Rng;
use support::programs::{build, check_each, output_of};
use support::twins::simplify;
use support::{run, scoptrim, seeds};

const MAIN: &str = "#include <stdio.h>
int main(void) {
  static unsigned x[64], y[512];
  for (unsigned i = 0; i < 64; i++) x[i] = i * i + 3;
  f(x, y);
  for (int i = 0; i < 512; i++) printf(\"%u \", y[i]);
}
";

fn function(body: &str) -> String {
    format!("void f(const unsigned *restrict x, unsigned *restrict y) {{\n(void)x;\n{body}}}\n")
}

/// The result, which is proved and prints what the input does.
fn simplified(text: &str) -> Result<String, String> {
    let done = simplify("gcc", text)?;
    if !done.stderr.contains(": proved") || done.stderr.contains("budget") {
        return Err(done.stderr);
    }
    let folder = tempfile::tempdir().unwrap();
    let printed = |name: &str, text: &str| {
        fs::write(folder.path().join(name), format!("{text}{MAIN}")).unwrap();
        output_of(&build(folder.path(), &[name], &["-w"])?, &[])
    };
    if printed("in.c", text)? != printed("out.c", &done.stdout)? {
        return Err(format!("the result differs:\n{}", done.stdout));
    }
    Ok(done.stdout)
}

/// Long enough to be one token.
fn table(numbers: impl Iterator<Item = &'static str>) -> String {
    Vec::from_iter(numbers.map(|number| format!("{number:>24}"))).join(",\n")
}

#[test]
fn a_long_table_gives_its_zeros() {
    const UPDATE: &str = "y[1] += weights[300] * x[0];";
    let keeps_update = |declarator: &str, from_300: &'static str| {
        let numbers = table((0..400).map(|index| if index >= 300 { from_300 } else { "7" }));
        let text = format!("static const unsigned {declarator} = {{{numbers}}};\n{}", function(UPDATE));
        simplified(&text).unwrap().contains(UPDATE)
    };
    for declarator in ["weights[]", "weights[500]"] {
        for zero in ["0", "-0", "0x0u"] {
            assert!(!keeps_update(declarator, zero), "{declarator} with {zero}");
        }
        for other in ["-1", "010", "0xA", "1e1"] {
            assert!(keeps_update(declarator, other), "{declarator} with {other}");
        }
    }
}

#[test]
fn short_rows_of_a_long_table_end_in_zeros() {
    let keeps_update = |column: usize| {
        let rows = vec![format!("{{{}}}", table(["5", "6"].into_iter())); 200].join(",");
        let update = format!("y[1] += weights[150][{column}] * x[0];");
        let text = format!("static const unsigned weights[][3] = {{{rows}}};\n{}", function(&update));
        simplified(&text).unwrap().contains(&update)
    };
    assert_eq!([1, 2].map(keeps_update), [true, false]);
}

#[test]
fn a_long_table_gives_its_array_a_length() {
    let keeps_store = |count: usize| {
        let numbers = table(std::iter::repeat_n("7", count));
        let body = "y[400] = 77;\ny[sizeof weights / sizeof *weights] = x[0];\n";
        simplified(&format!("unsigned weights[] = {{{numbers},}};\n{}", function(body))).unwrap().contains("= 77")
    };
    assert_eq!([399, 400, 401].map(keeps_store), [true, false, true]);
}

#[test]
fn only_c_files_may_pass_64_mib() {
    let folder = tempfile::tempdir().unwrap();
    for (name, mebibytes, limit) in [("in.jscop", 64, "64 MiB"), ("in.ll", 64, "64 MiB"), ("in.c", 512, "512 MiB")] {
        fs::File::create(folder.path().join(name)).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        let done = scoptrim(folder.path(), &["simplify", name]);
        assert!(done.status == 2 && done.stderr.contains(limit), "{}", done.stderr);
    }
}

#[test]
fn a_border_is_filled_again_only_once_it_has_changed() {
    const FILL: &str = "for (int i = 0; i < 10; i++) arena[i] = 0;\n";
    let fills_left = |disturbed: usize| {
        let layer = |index: usize| {
            let disturbance = if index == 40 {
                format!("arena[{disturbed}] = x[1];\ny[20] = arena[{disturbed}];\n")
            } else {
                String::new()
            };
            format!(
                "{FILL}for (int i = 0; i < 8; i++) arena[i + 1] = y[i] + x[i];\n\
                 for (int i = 0; i < 8; i++) y[i] = arena[i] * 3 + arena[i + 2];\n{disturbance}"
            )
        };
        let text = function(&format!("unsigned arena[11];\n{}", String::from_iter((0..140).map(layer))));
        simplified(&text).unwrap().matches("] = 0;").count()
    };
    // The first fill keeps a store for each end.
    assert_eq!([10, 9].map(fills_left), [2, 3]);
}

/// Stores to each of 40 elements of `work`, and reads them. Only element 7 is read before that too.
fn work_with_one_old_value() -> String {
    let steps = (0..40).map(|slot| format!("work[{slot}] = x[{slot}];\ny[{slot}] += work[{slot}];\n"));
    format!("y[50] = work[7];\n{}", String::from_iter(steps))
}

#[test]
fn a_long_function_keeps_what_its_next_call_reads_first() {
    let body = format!("static unsigned work[40];\n{}work[7] = 77;\nwork[8] = 88;\n", work_with_one_old_value());
    let result = simplified(&function(&body)).unwrap();
    assert_eq!(["= 77", "= 88"].map(|store| result.contains(store)), [true, false]);
}

#[test]
fn a_caller_keeps_what_a_long_callee_reads_first() {
    let head = "static void callee(const unsigned *restrict x, unsigned *restrict y, unsigned *restrict work)";
    let caller = function("unsigned work[40];\nwork[7] = 77;\nwork[8] = 88;\ncallee(x, y, work);\n");
    let result = simplified(&format!("{head} {{\n{}}}\n{caller}", work_with_one_old_value())).unwrap();
    assert_eq!(["= 77", "= 88"].map(|store| result.contains(store)), [true, false]);
}

/// Single stores and short loops over one work vector.
fn long_region(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let (slots, loop_share) = ([6, 24][rng.usize(..2)], [0, 1, 8][rng.usize(..3)]);
    let mut body = String::new();
    for step in 0..200 {
        let is_loop = rng.usize(..10) < loop_share;
        let (head, offset) = if is_loop { ("for (int i = 0; i < 3; i++) ", " + i") } else { ("", "") };
        let [target, left, right] = [(); 3].map(|()| format!("work[{}{offset}]", rng.usize(..slots)));
        let statement = match rng.usize(..8) {
            0 => format!("y[{}{offset}] = {left}", 2 * step),
            1 => format!("{target} = {}", rng.usize(..2)),
            2 => format!("{target} = {left}"),
            3 => format!("{target} += {left} * {right}"),
            4 => format!("{target} = x[{}{offset}]", rng.usize(..2)),
            _ => format!("{target} = {left} + {right}"),
        };
        body += &format!("{head}{statement};\n");
    }
    function(&format!("unsigned work[{0}];\nfor (int i = 0; i < {0}; i++) work[i] = x[i];\n{body}", slots + 2))
}

#[test]
fn random_long_regions_keep_their_result() {
    check_each(&Vec::from_iter(seeds(0..4)), |&seed| {
        let text = long_region(seed);
        let result = simplified(&text)?;
        if result == text { Err("nothing went".to_owned()) } else { Ok(()) }
    });
}

fn many_functions(count: usize) -> String {
    let kernel = |index: usize| {
        format!(
            "void f{index}(int n, const float *restrict x, float *restrict y) {{\n\
             for (int i = 0; i < n + {}; i++) y[i] = 0;\nfor (int i = 0; i < n; i++) y[i + 1] = x[i]{};\n}}\n",
            2 + index % 5,
            " + 1".repeat(index % 3)
        )
    };
    String::from_iter((0..count).map(kernel))
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.c"), many_functions(200)).unwrap();
    let [one, four] = ["1", "4"].map(|jobs| scoptrim(folder.path(), &["simplify", "in.c", "--autodetect", "-j", jobs]));
    assert!(one.stderr.contains("200 writes removed or cut"), "{}", one.stderr);
    assert_eq!((one.stdout, one.stderr), (four.stdout, four.stderr));
}

#[test]
fn progress_shows_only_on_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.c"), many_functions(1)).unwrap();
    // The compiler makes the work long, however fast the machine is.
    fs::write(folder.path().join("slow-cc"), "sleep 0.4\nexec gcc \"$@\"\n").unwrap();
    let line = format!("{} simplify in.c --autodetect -o out.c 2>&1", env!("CARGO_BIN_EXE_scoptrim"));
    let shows_progress = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&folder).env("CC", "sh ./slow-cc").env("TERM", "xterm");
        let printed = run(&mut command, b"").stdout;
        assert!(printed.contains("1 write removed or cut"), "{printed}");
        printed.contains("simplifying")
    };
    assert!(shows_progress("script", &["-qec", &line, "/dev/null"]));
    assert!(!shows_progress("sh", &["-c", &line]));
}

#[test]
fn what_is_left_of_a_window_meets_its_far_neighbours() {
    let keeps_first_window = |last: &str| {
        let window = |start: usize| format!("for (int i = 0; i < 200; i++) y[i + {start}] = x[{}];\n", start % 64);
        let text = function(&(String::from_iter((0..200).map(window)) + last));
        simplified(&text).unwrap().matches("x[0]").count() == 4
    };
    assert_eq!(["y[500] = y[0]; y[0] = 1;\n", "y[500] = y[1]; y[0] = 1;\n"].map(keeps_first_window), [true, false]);
}

/// Functions are taken in parts, by size. The fillers are more than a part, and of a size between the others.
#[test]
fn functions_that_depend_on_each_other_lose_the_same_however_long_the_file_is() {
    let sum = |terms: usize| vec!["a"; terms].join(" + ");
    let text = format!(
        "static int state, scratch;
static const int table[2] = {{1, 2}};
static void fill(int *p) {{ p[0] = 70; p[1] = 71; }}
int first(int a) {{ int t[2]; fill(t); return t[0] + {long}; }}
int set(int a) {{ state = 72; scratch = 73; return {long}; }}
int get(void) {{ scratch = 74; return state; }}
int long_use(int *p, int a) {{ *p = table[0]; *p = 0; return {long}; }}
void short_use(int *p) {{ *p = table[1]; *p = 0; }}
",
        long = sum(150)
    );
    let fillers = String::from_iter((0..300).map(|index| format!("int f{index}(int a) {{ return {}; }}\n", sum(100))));
    let result = |text: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in.c"), text).unwrap();
        scoptrim(folder.path(), &["simplify", "--autodetect", "in.c"]).stdout
    };
    let alone = result(&text);
    let stays = ["= 70", "= 71", "= 72", "= 73", "= 74", "(void)table"].map(|words| alone.contains(words));
    assert_eq!(stays, [true, false, true, false, false, true], "{alone}");
    assert_eq!(result(&format!("{fillers}{text}")), fillers + &alone);
}

/// The next call reads every third element, which is more pieces than are compared one by one.
#[test]
fn scattered_elements_of_a_static_array_stay_for_the_next_call() {
    let reads = (0..100).map(|index| format!("y[{index}] = kept[{}];\n", 3 * index));
    let stores = (0..300).map(|index| format!("kept[{index}] = x[{}];\n", index % 64));
    let result =
        simplified(&function(&format!("static unsigned kept[300];\n{}", String::from_iter(reads.chain(stores)))));
    let stays = |index: &usize| result.as_ref().unwrap().contains(&format!("kept[{index}] = "));
    assert_eq!(Vec::from_iter((0..300).filter(stays)), Vec::from_iter((0..300).step_by(3)));
}

#[test]
fn a_chain_of_calls_past_the_limit_gets_a_note() {
    let report_on = |count: usize| {
        let layer = |index: usize| {
            format!(
                "static unsigned b{index}[2];\nstatic void l{index}(const unsigned *a) {{ b{index}[0] = a[0] + 1; b{index}[1] = a[1] + 1; }}\n"
            )
        };
        let calls = String::from_iter((1..count).map(|index| format!("l{index}(b{});\n", index - 1)));
        let text = String::from_iter((0..count).map(layer))
            + &function(&format!("l0(x);\n{calls}y[0] = b{}[0];\n", count - 1));
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in.c"), text).unwrap();
        let done = scoptrim(folder.path(), &["simplify", "--autodetect", "in.c"]);
        (done.stdout.contains("b0[1] = "), done.stderr.contains("at the limit of 200 rounds"))
    };
    assert_eq!([10, 205].map(report_on), [(false, false), (true, true)]);
}
