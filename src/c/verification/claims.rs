//! Writes a unit out again, with a static assertion for each type, constant and offset in its typed form.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::c::source::{Kind, Span, Tokens};
use crate::c::typed::{
    Base, Body, ExprId, ExprKind, FloatType, Jump, Label, Program, RecordId, Stmt, StmtKind, Symbol, SymbolId, Type,
    TypeKind,
};
use crate::limits::MAX_CLAIM_TOKENS;

pub struct Claims<'a> {
    program: &'a Program,
    tokens: &'a Tokens,
    pub records: BTreeSet<RecordId>,
    /// How many expressions have a claim about their type, and how many about their value.
    pub types: usize,
    pub values: usize,
    /// The first token of a constant that no claim can repeat.
    pub unclaimed: Option<usize>,
    roots: BTreeSet<ExprId>,
    /// The assertions for the expression at hand.
    pending: BTreeSet<String>,
    /// What to write before each token.
    insertions: BTreeMap<usize, String>,
    /// The first expression with a claim, by its tokens and the symbols in them.
    claimed: HashMap<(String, Vec<SymbolId>), ExprId>,
    /// If only the essentials are claimed: those that have been, by their tokens and the symbols in them.
    essentials: Option<BTreeSet<(String, Vec<SymbolId>)>>,
}

impl<'a> Claims<'a> {
    pub fn new(program: &'a Program, tokens: &'a Tokens) -> Self {
        let (records, roots, pending, insertions) = Default::default();
        Self {
            program,
            tokens,
            records,
            types: 0,
            values: 0,
            unclaimed: None,
            roots,
            pending,
            insertions,
            claimed: HashMap::new(),
            essentials: None,
        }
    }

    /// Claims each constant, cast and variable once. The types of all other expressions follow from those.
    pub fn of_essentials(program: &'a Program, tokens: &'a Tokens) -> Self {
        Self { essentials: Some(BTreeSet::new()), ..Self::new(program, tokens) }
    }

    /// Adds the claims about these functions, and about the initializers and formulas behind them.
    pub fn bodies(&mut self, bodies: &[&Body]) {
        bodies.iter().for_each(|body| self.body(body));
        symbols_behind(self.program, bodies).into_iter().for_each(|id| self.symbol(&self.program[id]));
    }

    pub fn body(&mut self, body: &Body) {
        body.block.iter().flat_map(Stmt::all).for_each(|stmt| self.statement(stmt));
    }

    /// Adds the claims about its initializer or formula. A table is mostly literals, which say what they are.
    pub fn symbol(&mut self, symbol: &Symbol) {
        for part in symbol.initializer.iter().flat_map(|own| &own.parts).filter(|part| !part.ty.is_array()) {
            let mut tokens = self.tokens.list[self.program.span(part.value).clone()].iter();
            if !tokens.all(|token| {
                token.kind == Kind::Number && !token.text().ends_with('\'')
                    || token.text() == "-"
                    || token.kind == Kind::Table
            }) {
                self.root(part.value);
            }
        }
        symbol.formula.iter().flat_map(|formula| formula.result.expressions()).for_each(|root| self.root(root));
    }

    /// Preprocessed C that compiles only if all claims hold.
    pub fn unit(&mut self) -> String {
        let end = self.tokens.list.len();
        let (mut text, mut pragmas) = (String::new(), self.tokens.pragmas.iter().peekable());
        for index in 0..=end {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.position == index) {
                if pragma.may_change_types() {
                    text += &format!("\n#pragma {}\n", pragma.words.join(" "));
                }
            }
            text.extend([self.insertions.get(&index).map_or("", String::as_str), self.tokens.text(index), "\n"]);
        }
        text + &String::from_iter(std::mem::take(&mut self.pending))
    }

    fn statement(&mut self, stmt: &Stmt) {
        let roots = match stmt.kind {
            StmtKind::Evaluation(value) | StmtKind::Jump(Jump::Return(value)) => [value, None],
            StmtKind::If(test, ..) | StmtKind::Switch(test, _) | StmtKind::While { condition: test, .. } => {
                [Some(test), None]
            }
            StmtKind::For { condition, step, .. } => [condition, step],
            _ => [None, None],
        };
        roots.into_iter().flatten().for_each(|root| self.root(root));
        match &stmt.kind {
            StmtKind::Declaration(declaration) => {
                for declarator in &declaration.declarators {
                    self.symbol(&self.program[declarator.symbol]);
                    declarator.lengths.iter().for_each(|&length| self.root(length));
                }
            }
            StmtKind::Labelled(Label::Case(Some(values)), body) => {
                let span = stmt.span.start + 1..body.span.start - 1;
                match self.spelled(&span).filter(|_| values.start() == values.end()) {
                    Some(text) => {
                        self.claim(format!("(unsigned long long){text} == {}ull", *values.start() as u64));
                        self.wrap(&span);
                    }
                    None => self.unclaimed = self.unclaimed.or(Some(span.start)),
                }
            }
            _ => {}
        }
    }

    /// Puts the claims about `root` where it stands, in a wrapper that changes nothing about it.
    fn root(&mut self, root: ExprId) {
        let span = self.program.span_with_brackets(root).clone();
        let is_assembly =
            matches!(self.program[root].kind, ExprKind::Unknown { .. }) && self.tokens.text(span.start) != "(";
        if is_assembly || !self.roots.insert(root) {
            return;
        }
        // Clang loses track of a label that a struct's assertion names first.
        if self.program.subexpressions(root).any(|part| self.tokens.text(self.program.span(part).start) == "&&") {
            return;
        }
        self.expression(root);
        self.wrap(&span);
    }

    fn wrap(&mut self, span: &Span) {
        if self.pending.is_empty() {
            return;
        }
        let claims = String::from_iter(std::mem::take(&mut self.pending));
        let opening = format!("__builtin_choose_expr(sizeof(struct {{\n{claims} char any; }}), (");
        self.insertions.entry(span.start).or_default().push_str(&opening);
        self.insertions.entry(span.end).or_default().insert_str(0, "), 0)");
    }

    /// `None` if repeating it would declare something twice.
    fn spelled(&self, span: &Span) -> Option<String> {
        let words = Vec::from_iter(span.clone().take(MAX_CLAIM_TOKENS + 1).map(|index| self.tokens.text(index)));
        let is_plain = (1..=MAX_CLAIM_TOKENS).contains(&words.len()) && !words.contains(&"{") && words != ["nullptr"];
        is_plain.then(|| format!("({})", words.join(" ")))
    }

    fn expression(&mut self, expr: ExprId) {
        let program = self.program;
        let (span, ty) = (program.span(expr), &program[expr].ty);
        let is_implicit = matches!(program[expr].kind, ExprKind::Convert(inner) if program.span(inner) == span);
        let place = match program[expr].kind {
            ExprKind::Load(place)
            | ExprKind::Address(place)
            | ExprKind::Assign(place, _)
            | ExprKind::Update { target: place, .. } => Some(place),
            _ => None,
        };
        if self.essentials.is_some() && !self.is_new_essential(expr) {
            if let Some(Base::Variable(symbol)) = place.map(|place| &program[place].base) {
                self.variable(*symbol, span);
            }
            return self.operands(expr).into_iter().for_each(|operand| self.expression(operand));
        }
        let is_bit_field = place.is_some_and(|place| program.bit_field(place).is_some());
        // gcc gives a bit-field a type of its own.
        let is_comparable = !is_implicit && (program.target.dialect.is_clang || !is_bit_field);
        if let Some(text) = self.spelled(span).filter(|_| is_comparable)
            && !self.repeats_a_claim(expr, &text)
        {
            self.types += usize::from(!ty.is_opaque());
            self.has_type(&format!("(0, {text})"), ty);
            if let Some(value) = program.constant(expr) {
                self.values += 1;
                self.claim(format!(
                    "(unsigned long long){text} == {}ull && ({text} < 0) == {}",
                    value as u64,
                    u8::from(value < 0)
                ));
            }
        }
        match &program[expr].kind {
            ExprKind::Integer(_) if !span.is_empty() && self.spelled(span).is_none() && !ty.is_pointer() => {
                self.unclaimed = self.unclaimed.or(Some(span.start));
            }
            ExprKind::Compare(_, left, right) if program[*left].ty.is_arithmetic() => {
                self.is_computed_in([program.span(*left), program.span(*right)], &program[*left].ty);
            }
            ExprKind::Update { target, operand, computed_in, .. } if computed_in.kind == program[*operand].ty.kind => {
                self.is_computed_in([program.place_span(*target), program.span(*operand)], computed_in);
            }
            _ => {}
        }
        if let Some(place) = place
            && let Some(text) = self.spelled(program.place_span(place)).filter(|_| !is_bit_field)
        {
            self.has_type(&text, &program[place].ty);
        }
        self.operands(expr).into_iter().for_each(|operand| self.expression(operand));
    }

    /// Those that tokens of their own spell.
    fn operands(&self, expr: ExprId) -> Vec<ExprId> {
        let (program, mut operands) = (self.program, self.program.operands(expr));
        match &program[expr].kind {
            ExprKind::Prepared(_, value) => operands = vec![*value],
            // A builtin can only be called.
            ExprKind::Call(function, arguments) if program.named_function(*function).is_some() => {
                operands.clone_from(arguments)
            }
            // No tokens spell the sum in `p[i]`.
            ExprKind::Load(place)
            | ExprKind::Address(place)
            | ExprKind::Assign(place, _)
            | ExprKind::Update { target: place, .. }
                if let Base::Pointee(pointer) = program[*place].base
                    && self.tokens.text(program.span_with_brackets(pointer).end - 1) == "]"
                    && matches!(program[pointer].kind, ExprKind::Offset { distance, .. } if program.span(distance).end < program.span(pointer).end) =>
            {
                operands.splice(..1, program.operands(pointer));
            }
            _ => {}
        }
        operands
    }

    fn is_new_essential(&mut self, expr: ExprId) -> bool {
        let (program, span) = (self.program, self.program.span(expr));
        let is_essential = span.len() <= MAX_CLAIM_TOKENS
            && match program[expr].kind {
                ExprKind::Convert(operand) => program.span(operand) != span,
                _ => program.constant(expr).is_some(),
            };
        // Plain numbers say what they are, and tables have many.
        let is_plain = span.len() == 1 && self.tokens.text(span.start).parse::<i16>().is_ok();
        let words = match &program[expr].kind {
            ExprKind::Floating(text) => {
                text.trim_start_matches(|own: char| own.is_ascii_digit() || ".eE+-".contains(own)).to_owned()
            }
            _ if is_essential && !is_plain => self.spelled(span).unwrap_or_default(),
            _ => return false,
        };
        let symbols = program.uses.range(span.clone()).map(|(_, &symbol)| symbol).collect();
        self.essentials.as_mut().is_some_and(|known| known.insert((words, symbols)))
    }

    /// Whether the same has been claimed of the same `text`, which has no word but the same variables.
    fn repeats_a_claim(&mut self, expr: ExprId, text: &str) -> bool {
        let (program, span) = (self.program, self.program.span(expr));
        let symbols = Vec::from_iter(program.uses.range(span.clone()).map(|(_, &symbol)| symbol));
        let words = self.tokens.list[span.clone()].iter().filter(|token| token.kind == Kind::Word).count();
        if words != symbols.len() {
            return false;
        }
        let first = *self.claimed.entry((text.to_owned(), symbols)).or_insert(expr);
        first != expr && program[first].ty == program[expr].ty && program.constant(first) == program.constant(expr)
    }

    /// The claim about the type of a variable that is used in `span`, unless it has been made.
    fn variable(&mut self, symbol: SymbolId, span: &Span) {
        let declared = &self.program[symbol];
        let is_named = self.program.uses.range(span.clone()).any(|(_, &used)| used == symbol);
        let key = (declared.name.clone(), vec![symbol]);
        if is_named && self.essentials.as_mut().is_some_and(|known| known.insert(key)) {
            self.has_type(&declared.name, &declared.ty);
        }
    }

    fn is_computed_in(&mut self, operands: [&Span; 2], ty: &Type) {
        if let [Some(left), Some(right)] = operands.map(|span| self.spelled(span)) {
            self.has_type(&format!("({left} * {right})"), ty);
        }
    }

    fn claim(&mut self, condition: String) {
        self.pending.insert(format!("_Static_assert({condition}, \"\");\n"));
    }

    pub fn has_type(&mut self, text: &str, ty: &Type) {
        let layout = self.program.layout(ty).filter(|_| ty.is_aggregate() || ty.is_pointer() || ty.alignment.is_some());
        if let Some(layout) = layout {
            self.claim(format!("sizeof({text}) == {}", layout.size));
        }
        let names = match &ty.kind {
            TypeKind::Void => vec!["void".to_owned()],
            TypeKind::Bool => vec!["_Bool".to_owned()],
            TypeKind::Int(int) if *int == self.program.target.character() => vec![int.spelling(), "char".to_owned()],
            TypeKind::Int(int) => vec![int.spelling()],
            TypeKind::Float(FloatType::Float) => vec!["float".to_owned()],
            TypeKind::Float(FloatType::Double) => vec!["double".to_owned()],
            TypeKind::Float(FloatType::LongDouble) => vec!["long double".to_owned()],
            TypeKind::Number { name, layout: Some(_) } => vec![name.to_string()],
            TypeKind::Pointer(pointee) => return self.has_type(&format!("(*{text})"), pointee),
            TypeKind::Array(element, _) => {
                return self.has_type(&format!("{text}[0]"), element);
            }
            TypeKind::Record(record) => return self.has_fields(text, *record, ty.alignment.is_none()),
            TypeKind::Function(_) | TypeKind::Number { .. } | TypeKind::Opaque => return,
        };
        let qualifiers = [(ty.is_const, "const "), (ty.is_volatile, "volatile "), (ty.is_atomic, "_Atomic ")];
        let qualifiers = String::from_iter(qualifiers.iter().filter(|(has, _)| *has).map(|(_, word)| *word));
        // Compilers differ on what a qualified enumeration is compatible with.
        let (own, prefix, suffix) = if ty.is_enumeration {
            (format!("(0, {text})"), "", "")
        } else {
            (text.to_owned(), qualifiers.as_str(), " *")
        };
        let tests = names
            .iter()
            .map(|name| format!("__builtin_types_compatible_p(__typeof__({own}){suffix}, {prefix}{name}{suffix})"));
        self.claim(Vec::from_iter(tests).join(" || "));
    }

    fn has_fields(&mut self, text: &str, record: RecordId, has_own_alignment: bool) {
        let Some(layout) = self.program[record].layout.filter(|_| has_own_alignment && self.records.insert(record))
        else {
            return;
        };

        self.claim(format!("_Alignof(__typeof__({text})) == {}", layout.alignment));
        self.has_offsets(&format!("__typeof__((0, {text}))"), record, 0);
    }

    fn has_offsets(&mut self, whole: &str, record: RecordId, start: u64) {
        for field in self.program[record].fields.iter().filter(|field| field.bit_field.is_none()) {
            let offset = start + field.offset.expect("the record has a layout");
            match field.ty.kind {
                TypeKind::Record(inner) if field.name.is_empty() => self.has_offsets(whole, inner, offset),
                _ => {
                    self.claim(format!("__builtin_offsetof({whole}, {}) == {offset}", field.name));
                    self.has_type(&format!("(({whole} *)0)->{}", field.name), &field.ty);
                }
            }
        }
    }
}

/// The symbols that the functions declare or use, and those in their initializers and formulas.
pub fn symbols_behind(program: &Program, bodies: &[&Body]) -> BTreeSet<SymbolId> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(bodies.iter().map(|body| body.span.clone())));
    while let Some(span) = pending.pop() {
        for (_, &id) in program.uses.range(span) {
            if found.insert(id) {
                pending.extend(program[id].initializer.as_ref().map(|own| own.span.clone()));
                let roots = program[id].formula.iter().flat_map(|formula| formula.result.expressions());
                pending.extend(roots.map(|root| program.span(root).clone()));
            }
        }
    }
    found
}
