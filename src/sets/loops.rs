//! isl's AST builder, one loop at a time, with its results as plain Rust values.

use isl_rs::{ASTExpr, ASTExprOpType as Operator, ASTExprType, ASTNode, UnionMap};

use super::{Context, Function, Map, Notation, Result, Set, SetError, ffi};

// isl-rs numbers the kinds of node from 0 and isl from 1, so its `get_type` is wrong or panics.
const FOR_NODE: i32 = 1;
const IF_NODE: i32 = 2;
const BLOCK_NODE: i32 = 3;
const USER_NODE: i32 = 5;

/// An integer expression or a condition, over parameters and the counter of the enclosing loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Integer(i128),
    Name(String),
    Apply(Operation, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Negate,
    Min,
    Max,
    FloorDivide,
    /// Rounds towards zero, as C does.
    Divide,
    Remainder,
    Select,
    And,
    Or,
    Equal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug)]
pub enum Scan {
    Sequence(Vec<Scan>),
    For {
        counter: String,
        start: Term,
        condition: Term,
        step: i128,
        body: Box<Scan>,
    },
    If {
        condition: Term,
        then: Box<Scan>,
        otherwise: Option<Box<Scan>>,
    },
    /// Runs this element of one of the domains.
    Visit {
        value: Term,
    },
}

/// Code that visits the domains of `schedules`, which have one dimension, in the order of their
/// times. Each range of times gets a loop of its own. `known` is a condition that holds.
pub fn scan(known: &Set, schedules: &[Map]) -> Result<Scan> {
    let context = known.context();
    let mut all = context.made(UnionMap::empty_ctx(context.raw()))?;
    for (class, schedule) in schedules.iter().enumerate() {
        all = context.made(all.add_map(schedule.with_input_name(&format!("S{class}"))?.0.give(context)?))?;
    }
    let depth = schedules.first().map_or(Ok(1), Map::output_dimensions)?;
    let times = ["", "t", "t, u"][depth.min(2)];
    let option =
        Notation::parse(&format!("{{ [{times}] -> separate[0] }}")).map_err(|error| SetError::Failed(error.message))?;
    let options = context.made(UnionMap::from_map(option.to_map(context)?.raw()?))?;
    let mut build = Build::new(known)?;
    build.set_options(options)?;
    all.do_not_free_on_drop();
    // SAFETY: the build is alive, and isl consumes the reference that `all` gave up.
    let ptr = unsafe { ffi::isl_ast_build_node_from_schedule_map(build.ptr, all.ptr) };
    let node = ASTNode { ptr, should_free_on_drop: true };
    context.take_error()?;
    read_node(context, &context.made(Ok(node))?)
}

/// A test that tells whether `condition` holds, given that `known` does.
pub fn test_for(known: &Set, condition: &Set) -> Result<Term> {
    let build = Build::new(known)?;
    let mut condition = condition.params()?.raw()?;
    condition.do_not_free_on_drop();
    // SAFETY: the build is alive, and isl consumes the reference that `condition` gave up.
    build.term(unsafe { ffi::isl_ast_build_expr_from_set(build.ptr, condition.ptr) })
}

/// An expression for `function`, given that `known` holds. It is arbitrary where that is undefined.
pub fn term_for(known: &Set, function: &Function) -> Result<Term> {
    let build = Build::new(known)?;
    let mut function = known.context().made(function.raw()?.project_domain_on_params())?;
    function.do_not_free_on_drop();
    // SAFETY: the build is alive, and isl consumes the reference that `function` gave up.
    build.term(unsafe { ffi::isl_ast_build_expr_from_pw_aff(build.ptr, function.ptr) })
}

/// An `isl_ast_build`, which isl-rs lacks.
struct Build {
    ptr: usize,
    context: Context,
}

impl Build {
    fn new(known: &Set) -> Result<Self> {
        let context = known.context().clone();
        let mut known = known.params()?.raw()?;
        known.do_not_free_on_drop();
        // SAFETY: the context is alive, and isl consumes the reference that `known` gave up.
        let ptr = unsafe {
            ffi::isl_options_set_ast_build_scale_strides(context.raw().ptr, 0);
            ffi::isl_ast_build_from_context(known.ptr)
        };
        let build = Self { ptr, context };
        build.check().map(|()| build)
    }

    fn set_options(&mut self, mut options: UnionMap) -> Result<()> {
        options.do_not_free_on_drop();
        // SAFETY: isl consumes both, and the build that it returns replaces ours.
        self.ptr = unsafe { ffi::isl_ast_build_set_options(self.ptr, options.ptr) };
        self.check()
    }

    fn check(&self) -> Result<()> {
        self.context.take_error()?;
        if self.ptr == 0 { Err(SetError::failed("isl gave no result")) } else { Ok(()) }
    }

    fn term(&self, ptr: usize) -> Result<Term> {
        let expression = ASTExpr { ptr, should_free_on_drop: true };
        self.context.take_error()?;
        read_term(&self.context, Ok(expression))
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        // SAFETY: the build is ours, or null, which isl accepts.
        unsafe { ffi::isl_ast_build_free(self.ptr) };
    }
}

fn read_node(context: &Context, node: &ASTNode) -> Result<Scan> {
    let child = |result| Ok::<_, SetError>(Box::new(read_node(context, &context.made(result)?)?));
    let unexpected = || SetError::failed("isl built an unexpected loop");
    // SAFETY: the node is alive and not null.
    match unsafe { ffi::isl_ast_node_get_type(node.ptr) } {
        BLOCK_NODE => {
            let list = context.made(node.block_get_children())?;
            let children = (0..context.checked(list.size())?).map(|index| Ok(*child(list.get_at(index))?));
            Ok(Scan::Sequence(children.collect::<Result<_>>()?))
        }
        FOR_NODE => match (read_term(context, node.for_get_iterator())?, read_term(context, node.for_get_inc())?) {
            (Term::Name(counter), Term::Integer(step)) => Ok(Scan::For {
                counter,
                start: read_term(context, node.for_get_init())?,
                condition: read_term(context, node.for_get_cond())?,
                step,
                body: child(node.for_get_body())?,
            }),
            _ => Err(unexpected()),
        },
        IF_NODE => Ok(Scan::If {
            condition: read_term(context, node.if_get_cond())?,
            then: child(node.if_get_then_node())?,
            otherwise: context.checked(node.if_has_else_node())?.then(|| child(node.if_get_else_node())).transpose()?,
        }),
        USER_NODE => {
            let call = context.made(node.user_get_expr())?;
            Ok(Scan::Visit { value: read_term(context, call.op_get_arg(1))? })
        }
        _ => Err(unexpected()),
    }
}

fn read_term(context: &Context, result: std::result::Result<ASTExpr, isl_rs::LibISLError>) -> Result<Term> {
    let expression = context.made(result)?;
    let operation = match context.checked(expression.get_type())? {
        ASTExprType::Int => {
            let value = super::numbers::wide_integer(context, &context.made(expression.int_get_val())?)?;
            return value.map(Term::Integer).ok_or_else(|| SetError::failed("a constant is too large"));
        }
        ASTExprType::Id => {
            // Every id here was made from a name, by us or by the builder.
            let id = context.made(expression.id_get_id())?;
            return Ok(Term::Name(context.checked(id.get_name())?.to_owned()));
        }
        _ => match context.checked(expression.op_get_type())? {
            Operator::And | Operator::AndThen => Operation::And,
            Operator::Or | Operator::OrElse => Operation::Or,
            Operator::Max => Operation::Max,
            Operator::Min => Operation::Min,
            Operator::Minus => Operation::Negate,
            Operator::Add => Operation::Add,
            Operator::Sub => Operation::Subtract,
            Operator::Mul => Operation::Multiply,
            Operator::FdivQ => Operation::FloorDivide,
            Operator::Div | Operator::PdivQ => Operation::Divide,
            Operator::PdivR | Operator::ZdivR => Operation::Remainder,
            Operator::Cond | Operator::Select => Operation::Select,
            Operator::Eq => Operation::Equal,
            Operator::Le => Operation::AtMost,
            Operator::Lt => Operation::Less,
            Operator::Ge => Operation::AtLeast,
            Operator::Gt => Operation::Greater,
            _ => return Err(SetError::failed("isl built an unexpected expression")),
        },
    };
    let operands =
        (0..context.checked(expression.op_get_n_arg())?).map(|index| read_term(context, expression.op_get_arg(index)));
    Ok(Term::Apply(operation, operands.collect::<Result<_>>()?))
}
