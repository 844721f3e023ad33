//! Drafts for tests, from isl's notation.

use super::build::{read_map, read_set};
use super::{AccessDraft, AccessKind, Grain, ScopDraft, StatementDraft, Value};
use crate::sets::{Context, Set};

pub struct Sketch(Context);

impl Sketch {
    pub fn new() -> Self {
        Self(Context::new().unwrap())
    }

    pub fn set(&self, text: &str) -> Set {
        read_set(&self.0, text).unwrap()
    }

    /// A SCoP over two `int`s, `n >= 0` and `h`, in which `Out` is live-out.
    pub fn scop(&self, statements: Vec<StatementDraft>) -> ScopDraft {
        ScopDraft {
            name: "sketch".to_owned(),
            context: self.set("[h, n] -> { [] : 0 <= n <= 2147483647 and -2147483648 <= h <= 2147483647 }"),
            parameters: vec!["n".to_owned(), "h".to_owned()],
            statements,
            live_out: vec!["Out".to_owned()],
        }
    }

    pub fn statement(&self, domain: &str, schedule: &str, accesses: Vec<AccessDraft>) -> StatementDraft {
        let schedule = read_map(&self.0, schedule).unwrap();
        StatementDraft { domain: self.set(domain), schedule, accesses, has_effects: false }
    }

    /// A labelled read at step 0.
    pub fn read(&self, relation: &str) -> AccessDraft {
        AccessDraft {
            kind: AccessKind::Read,
            relation: read_map(&self.0, relation).unwrap(),
            step: 0,
            is_labelled: true,
            value: None,
            grain: Grain::default(),
        }
    }

    /// A must-write at step 1.
    pub fn write(&self, relation: &str, value: Value) -> AccessDraft {
        AccessDraft {
            kind: AccessKind::MustWrite,
            step: 1,
            is_labelled: false,
            value: Some(value),
            ..self.read(relation)
        }
    }
}

pub fn number(value: u32) -> Value {
    Value::Literal(value.to_string())
}
