//! The library: SCoPs built in code, passes of one's own, and scheduling.

mod support;

use scoptrim::{
    AccessSpec, Jscop, Pass, Reason, RemarkKind, Removal, Scop, ScopSpec, SetError, Simplifier, StatementSpec,
    optimized_schedule,
};

fn statement(name: &str, position: usize) -> StatementSpec {
    StatementSpec::new(format!("[n] -> {{ {name}[i] : 0 <= i < n }}"), format!("{{ {name}[i] -> [{position}, i] }}"))
}

/// `T[i] = A[i]; B[i] = T[i];` in two loops.
fn pipeline() -> Scop {
    let copy = |name: &str, position, from: &str, to: &str| {
        statement(name, position)
            .access(AccessSpec::read(format!("{{ {name}[i] -> {from}[i] }}")).value("x"))
            .access(AccessSpec::write(format!("{{ {name}[i] -> {to}[i] }}")).value("scale(x, i, n, ?k)"))
    };
    let spec = ScopSpec::new("pipeline", "[n] -> { : n > 0 }").statement(copy("P", 0, "A", "T"));
    spec.statement(copy("C", 1, "T", "B")).live_out(["B"]).build().unwrap()
}

struct DropsInstances(&'static str);

impl Pass for DropsInstances {
    fn name(&self) -> &str {
        "crop"
    }

    fn propose(&self, scop: &Scop) -> Result<Vec<Removal>, SetError> {
        let write = scop.accesses().next_back().unwrap();
        Ok(vec![Removal::of_write(write.id(), scop.parse_set(self.0).unwrap(), "cropped")])
    }
}

#[test]
fn a_pass_of_ones_own_gives_the_others_work() {
    let mut scop = pipeline();
    let outcome = Simplifier::default().exact().with_pass(DropsInstances("{ C[i] : i >= 4 }")).run(&mut scop);
    let [own, dead] = &outcome.edits[..] else { panic!("{outcome:?}") };
    assert_eq!((own.pass.as_str(), &own.reason), ("crop", &Reason::Custom("cropped".to_owned())));
    assert!(dead.instances.is_equal(&scop.parse_set("[n] -> { P[i] : 4 <= i < n }").unwrap()).unwrap());
    assert_eq!(outcome.remarks, []);
}

#[test]
fn a_failing_pass_changes_nothing() {
    let outcome = Simplifier::default().exact().with_pass(DropsInstances("{ Elsewhere[i] }")).run(&mut pipeline());
    assert!(outcome.edits.is_empty());
    assert_eq!(outcome.remarks[0].kind, RemarkKind::GaveUp);
}

#[test]
fn a_scop_built_in_code_exports_with_its_facts() {
    let before = Jscop::from_scop(pipeline()).unwrap().to_jscop().unwrap();
    let file = support::json(&before);
    assert_eq!(file["statements"][1]["accesses"][1]["scoptrim"]["value"], "scale(x, i, n, ?k)");
    assert_eq!(file["scoptrim"]["live_out"].as_array().unwrap().len(), 1);
    assert_eq!(support::load(&before).to_jscop().unwrap(), before);
}

#[test]
fn an_error_in_a_description_names_its_place() {
    let spec = ScopSpec::new("", "{ : }").statement(statement("S", 0).access(AccessSpec::read("{ S[i] -> A[i * i] }")));
    let message = spec.build().unwrap_err().to_string();
    assert!(message.starts_with("statements[0].accesses[0].relation: the expression is not affine"), "{message}");
}

#[test]
fn the_new_schedule_fuses_and_keeps_dependences() {
    let scop = pipeline();
    let times = |(id, schedule): &(_, scoptrim::Map)| {
        let pairs = schedule.intersect_domain(scop.statement(*id).domain()).unwrap().pairs(&[("n", 2)]).unwrap();
        Vec::from_iter(pairs.into_iter().map(|(_, time)| time))
    };
    let schedules = Vec::from_iter(optimized_schedule(&scop).unwrap().iter().map(times));
    let [producer, consumer] = &schedules[..] else { panic!("{schedules:?}") };
    assert!(producer[0] < consumer[0] && consumer[0] < producer[1] && producer[1] < consumer[1], "{schedules:?}");
}

#[test]
fn writes_that_alias_in_exponentially_many_ways_end_with_a_remark() {
    let parameters = Vec::from_iter((0..12).map(|index| format!("p{index}")));
    let writes = parameters.iter().map(|name| AccessSpec::write(format!("[{name}] -> {{ S[] -> A[{name}] }}")));
    let statement = writes.fold(StatementSpec::new("{ S[] }", "{ S[] -> [] }"), StatementSpec::access);
    let mut scop =
        ScopSpec::new("", format!("[{}] -> {{ : }}", parameters.join(", "))).statement(statement).build().unwrap();
    let before = Jscop::from_scop(scop.clone()).unwrap().to_jscop().unwrap();
    let outcome = Simplifier::default().exact().run(&mut scop);
    assert!(outcome.edits.len() >= 11);
    assert_eq!(outcome.remarks[0].kind, RemarkKind::GaveUp);
    let after = Jscop::from_scop(scop).unwrap().to_jscop().unwrap();
    assert_eq!(support::interpreter::difference(&before, &after), None);
}
