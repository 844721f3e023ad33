//! One interface to all formats, and what a pass of one's own can read.

mod support;

use scoptrim::{
    COptions, Claim, Error, Frontend, Frontends, Input, Jscop, Pass, Region, Removal, Request, Scop, SetError,
    Simplified, Simplifier, Value, Verdict,
};
use support::llvm::raw_ir;
use support::{project_file, shell};

const TWICE: &str = "void f(int *p) {\n  *p = 1;\n  *p = 2;\n}\n";

fn fixture(name: &str) -> String {
    std::fs::read_to_string(project_file("jscop").join(name)).unwrap()
}

#[test]
fn the_format_goes_by_the_name_and_else_by_the_content() {
    let format = |name: &str, text: &str| Frontends::default().of(&Input::new(name, text)).name().to_owned();
    assert_eq!([format("a.C", "{"), format("a.jscop.c", "{"), format("a", "int x;")], ["C"; 3]);
    assert_eq!([format("a.jscop.new", "int x;"), format("a", " {")], ["JSCoP"; 2]);
    assert_eq!([format("a.jscop.ll", "{"), format("a", "; ModuleID = 'a'\n")], ["LLVM IR"; 2]);
}

#[test]
fn every_format_gives_regions_an_output_and_a_verdict() {
    let (frontends, mut request) = (Frontends::default().with(COptions::default().autodetect()), Request::default());
    request.verifies = true;
    for (input, line) in [
        (Input::new("a.c", TWICE), Some(2)),
        (Input::new("a.jscop", fixture("overwritten.jscop")), None),
        (Input::new("a.ll", raw_ir(22, "fill.c", "-O2")), None),
    ] {
        let simplified = frontends.of(&input).simplify(&input, &request, &Simplifier::default()).unwrap();
        assert!(simplified.has_waste && simplified.is_changed && simplified.output != input.bytes);
        assert_eq!(simplified.verdict, Some(Verdict::Proved));
        let region = simplified.regions.iter().find(|region| !region.outcome.edits.is_empty()).unwrap();
        assert_eq!(region.origins.get(&region.outcome.edits[0].statement).copied(), line);
        assert_eq!(support::json(&simplified.json_report())["verdicts"][0]["verdict"], "proved");
        assert!(simplified.text_report().contains("removed or cut"));
    }
}

/// JSCoP, spelt backwards.
struct Mirror;

impl Frontend for Mirror {
    fn name(&self) -> &str {
        "mirror"
    }

    fn endings(&self) -> &[&str] {
        &["mirror"]
    }

    fn claim(&self, input: &Input) -> Claim {
        if input.bytes.ends_with(b"{") { Claim::Content } else { Claim::None }
    }

    fn simplify(&self, input: &Input, _: &Request, simplifier: &Simplifier) -> Result<Simplified, Error> {
        let mut file = Jscop::from_reader(&Vec::from_iter(input.bytes.iter().rev().copied())[..], "mirror")?;
        let (original, outcome) = (file.scop().clone(), simplifier.run(file.scop_mut()));
        let mut simplified = Simplified::new(input, vec![Region::new(original, file.scop().clone(), outcome)]);
        simplified.output = file.to_jscop()?.bytes().rev().collect();
        Ok(simplified)
    }
}

#[test]
fn a_format_of_ones_own_gets_the_reports() {
    let input = Input::new("a", Vec::from_iter(fixture("overwritten.jscop").bytes().rev()));
    let frontends = Frontends::default().with(Mirror);
    let simplified = frontends.of(&input).simplify(&input, &Request::default(), &Simplifier::default()).unwrap();
    assert!(simplified.output.ends_with(b"{") && simplified.text_report().contains("1 write removed"));
}

#[test]
fn standard_input_can_be_given_a_name() {
    let folder = tempfile::tempdir().unwrap();
    let line = "mkdir d; echo '#define P p' >d/p.h
        printf '#include \"p.h\"\\nvoid f(int *p) { *P = 1; *p = 2; }' | scoptrim simplify - --autodetect --stdin-name d/a.c";
    let done = shell(folder.path(), line);
    assert!(done.stderr.starts_with("d/a.c:2: removed"), "{}", done.stderr);
}

/// Drops the stores of a literal to an array that does not matter and that nothing reads.
struct UnseenLiterals;

impl Pass for UnseenLiterals {
    fn name(&self) -> &str {
        "unseen-literals"
    }

    fn propose(&self, scop: &Scop) -> Result<Vec<Removal>, SetError> {
        let mut removals = Vec::new();
        for write in scop.statements().filter(|own| !own.has_effects()).flat_map(|own| own.accesses()) {
            if matches!(write.value(), Some(Value::Literal(_))) && scop.live_out(write.id()).is_empty()? {
                removals.push(Removal::of_write(write.id(), write.instances()?, "nobody sees it"));
            }
        }
        Ok(removals)
    }
}

#[test]
fn a_pass_reads_live_out_sets_effects_and_values() {
    let removes = |value: &str, has_effects: bool, live_out: &[&str]| {
        let access =
            serde_json::json!({ "kind": "write", "relation": "{ S[] -> A[0] }", "scoptrim": { "value": value } });
        let file = serde_json::json!({
            "context": "{ : }",
            "scoptrim": { "version": 1, "live_out": live_out },
            "statements": [{ "name": "S", "domain": "{ S[] }", "schedule": "{ S[] -> [0] }", "accesses": [access],
                "scoptrim": { "effects": has_effects } }],
        });
        let simplifier = Simplifier::default().with_builtin_passes("none").unwrap().with_pass(UnseenLiterals);
        !simplifier.run(support::load(&file.to_string()).scop_mut()).edits.is_empty()
    };
    assert!(removes("1", false, &[]));
    assert!(!removes("f(1)", false, &[]) && !removes("1", true, &[]) && !removes("1", false, &["A"]));
}
