//! Models that are built from sets. Those from text are tested through JSCoP.

use crate::Jscop;
use crate::model::sketch::{Sketch, number};
use crate::model::{AccessDraft, AccessKind, ScopDraft, Value};

/// `A[i] = 0` and then `Out[i] = value`, with a read of `A[i + h]`.
fn fill_and_use(sketch: &Sketch, value: Value) -> ScopDraft {
    let fill = vec![sketch.write("{ Fill[i] -> A[i] }", number(0))];
    let store = AccessDraft { kind: AccessKind::MayWrite, ..sketch.write("{ Use[i] -> Out[i] }", value) };
    let accesses = vec![sketch.read("[h] -> { Use[i] -> A[i + h] }"), store];
    sketch.scop(vec![
        sketch.statement("[n] -> { Fill[i] : 0 <= i < n }", "{ Fill[i] -> [0, i] }", fill),
        sketch.statement("[h, n] -> { Use[i] : h <= i < n }", "{ Use[i] -> [1, i] }", accesses),
    ])
}

#[test]
fn relations_carry_small_bounds_and_no_ranges_of_types() {
    let sketch = Sketch::new();
    let scop = fill_and_use(&sketch, Value::loaded(0)).build().unwrap();
    let domain = scop.slots[1].domain();
    assert_eq!(domain.is_equal(&sketch.set("[h, n] -> { Use[i] : h <= i < n and n >= 0 }")), Ok(true));
    assert_eq!(domain.parameters().unwrap(), ["n", "h"]);
    assert_eq!(scop.is_void(&sketch.set("[n] -> { Use[i] : n > 2147483647 }")), Ok(true));
}

#[test]
fn a_load_names_a_read_of_its_own_statement() {
    let scop = fill_and_use(&Sketch::new(), Value::loaded(0)).build().unwrap();
    let accesses = &scop.slots[1].slots;
    assert_eq!(accesses[1].value, Some(Value::Loaded(accesses[0].id)));
}

#[test]
fn it_prints_as_jscop_and_reads_back() {
    let leaves = vec![Value::loaded(0), Value::Iterator(0), Value::Parameter("h".to_owned())];
    let scop = fill_and_use(&Sketch::new(), Value::Operation("f".to_owned(), leaves)).build().unwrap();
    let text = Jscop::from_scop(scop.clone()).unwrap().to_jscop().unwrap();
    assert!(text.contains("f(%v0, i, h)"), "{text}");
    let again = Jscop::from_reader(text.as_bytes(), "again").unwrap();
    for (old, new) in scop.accesses().zip(again.scop().accesses()) {
        assert_eq!((old.kind, old.step, &old.value), (new.kind, new.step, &new.value));
        assert_eq!(scop.parse_map(&new.relation.to_string()).unwrap().is_equal(&old.relation), Ok(true));
    }
}

#[test]
fn a_value_names_only_what_is_there() {
    for value in [Value::loaded(1), Value::loaded(2), Value::Iterator(1), Value::Parameter("m".to_owned())] {
        let error = fill_and_use(&Sketch::new(), value).build().unwrap_err();
        assert!(error.to_string().starts_with("statements[1].accesses[1].value: "), "{error}");
    }
    let mut late_read = fill_and_use(&Sketch::new(), Value::loaded(0));
    late_read.statements[1].accesses[0].step = 2;
    assert!(late_read.build().is_err());
}

#[test]
fn relations_are_checked_as_those_from_text_are() {
    let sketch = Sketch::new();
    let mut draft = fill_and_use(&sketch, number(1));
    draft.statements[1].accesses[0] = sketch.read("{ Fill[i] -> A[i] }");
    assert_eq!(
        draft.build().unwrap_err().to_string(),
        "statements[1].accesses[0].relation: this tuple is `Fill[]`, but the domain's is `Use[]`"
    );
}
