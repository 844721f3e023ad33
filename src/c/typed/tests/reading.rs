//! What a compiler cannot confirm: the shape of the form, and what it admits not to know.

use std::path::Path;

use crate::c::source::{Compiler, Source, Tokens};
use crate::c::typed::{ExprKind, Length, Program, StmtKind, Storage, Symbol, Target, TypeKind};

fn read_with(command: &str, text: &str) -> Program {
    let compiler = Compiler::named(command, Vec::new(), Path::new("a.c"));
    let (tokens, validity) = Tokens::of(&Source::new(text.as_bytes()), &compiler).unwrap();
    let is_fragment = text.starts_with("for");
    assert!(is_fragment || validity.is_ok(), "{validity:?}");
    Program::parse(&tokens, Target::of(&tokens, &compiler.flags()).unwrap(), is_fragment, &|_| true)
}

fn read(text: &str) -> Program {
    read_with("cc", text)
}

fn symbol<'a>(program: &'a Program, name: &str) -> &'a Symbol {
    program.symbols.iter().find(|symbol| symbol.name == name).unwrap()
}

#[test]
fn flags_and_pragmas_set_the_modes() {
    let modes = |command: &str, text: &str| {
        let target = read_with(command, &format!("{text}\nint x;\n")).target;
        [target.wraps_signed, !target.has_strict_aliasing, target.has_strict_floats, !target.has_plain_floats]
    };
    for command in ["cc", "clang-22", "cc -fwrapv -fno-wrapv"] {
        assert_eq!(modes(command, ""), [false; 4], "{command}");
    }
    for (command, text, mode) in [
        ("cc -fwrapv", "", 0),
        ("cc", "#pragma GCC optimize(\"wrapv\")", 0),
        ("cc", "__attribute__((optimize(\"no-strict-aliasing\"))) void f(void);", 1),
        ("cc -frounding-math", "", 2),
        ("clang-22", "_Pragma(\"STDC FENV_ACCESS ON\")", 2),
        ("cc -fsingle-precision-constant", "", 3),
        ("clang-22 --target=i386-linux-gnu -mno-sse", "", 3),
    ] {
        assert_eq!(modes(command, text), [0, 1, 2, 3].map(|each| each == mode), "{command} {text}");
    }
}

#[test]
fn an_uncertain_layout_is_none() {
    let record = "struct s { char c; int i : 3; } s;";
    for (command, text) in [
        ("cc -fpack-struct", record),
        ("clang-22 --target=x86_64-windows-msvc", record),
        ("clang-22 --target=hexagon", record),
        ("clang-22", "struct __attribute__((ms_struct)) s { char c; int i : 3; } s;"),
        ("cc", "#pragma scalar_storage_order big-endian\nstruct s { int i; } s;"),
    ] {
        let program = read_with(command, text);
        assert_eq!(program.layout(&symbol(&program, "s").ty), None, "{command} {text}");
    }
}

#[test]
fn what_is_not_understood_is_opaque() {
    let program = read_with(
        "clang-22",
        "typedef _ExtInt(7) odd, *odd_pointer; _ExtInt(9) unread = 1, (*table)[2]; odd uses_it;
         void done(int *); void f(void) { int guarded __attribute__((cleanup(done))), plain __attribute__((unused)); }",
    );
    for name in ["odd", "odd_pointer", "unread", "table", "uses_it", "guarded"] {
        assert!(symbol(&program, name).ty.is_opaque(), "{name}");
    }
    assert_eq!(symbol(&program, "odd_pointer").storage, Storage::Typedef);
    assert!(symbol(&program, "guarded").has_cleanup);
    assert!(symbol(&program, "plain").ty.is_integer() && !symbol(&program, "plain").has_cleanup);
}

#[test]
fn an_unknown_expression_has_its_names_and_jumps() {
    let program = read(
        "void f(int a, int b, _Complex float z) {
             if (a) asm(\"\" : \"+r\"(b)); __imag__ z = a; ({ int t = b; if (t) return; }); }",
    );
    let unknowns = program.bodies[0].block.as_ref().unwrap().all().filter_map(|stmt| match stmt.kind {
        StmtKind::Evaluation(Some(value)) if let ExprKind::Unknown { symbols, may_jump, .. } = &program[value].kind => {
            Some((String::from_iter(symbols.iter().map(|id| program[*id].name.as_str())), *may_jump))
        }
        _ => None,
    });
    assert_eq!(Vec::from_iter(unknowns), [("b".into(), false), ("az".into(), false), ("b".into(), true)]);
}

#[test]
fn identity_comes_from_declarations() {
    let program = read(
        "#include <stdio.h>
         int a, c, e, alone; extern int b __attribute__((alias(\"a\"))), d, g __asm__(\"e\");
         #pragma weak d = c
         double sqrt(double); int cos(int); static double sin(double x) { return x; }
         int max(int, int); __attribute__((weak)) int weak(void) { return 1; }
         int f(void) { return max(1, 2) + sscanf(\"\", \"\"); }",
    );
    let having = |test: fn(&Symbol) -> bool| {
        let is_listed = |symbol: &&Symbol| symbol.storage == Storage::Global && test(symbol);
        let mut names = Vec::from_iter(program.symbols.iter().filter(is_listed).map(|symbol| symbol.name.as_str()));
        names.sort_unstable();
        names.join(" ")
    };
    assert_eq!(having(|symbol| symbol.has_alias), "a b c d e g");
    assert_eq!(having(|symbol| symbol.is_library), "sqrt sscanf");
    assert_eq!(having(|symbol| symbol.formula.is_some()), "f sin");
}

#[test]
fn a_function_that_cannot_be_read_may_make_another_weak() {
    let program = read(
        "int replaced(void) { return 1; } int kept(void) { return 1; }
         void unread(void) { __label__ end; int replaced(void) __attribute__((weak)); end: kept(); }",
    );
    assert_eq!(["replaced", "kept"].map(|name| symbol(&program, name).is_weak), [true, false]);
}

#[test]
fn initializers_have_offsets_unless_parts_override() {
    let program = read(
        "struct p { char c; short s[2]; } flat[] = { 1, 2, 3, [2].s[1] = 4, [1] = { .s = { 5 } } };
         int twice[2] = { [0] = 1, [0] = 2 }, scalar = { 1 }; char text[8] = \"ab\";",
    );
    let shape = |name: &str| {
        let initializer = symbol(&program, name).initializer.as_ref().unwrap();
        (Vec::from_iter(initializer.parts.iter().map(|part| part.offset)), initializer.zeroes_rest)
    };
    assert_eq!(shape("flat"), ([0, 2, 4, 16, 8].map(Some).into(), true));
    assert_eq!(shape("twice"), (vec![None], true));
    assert_eq!(shape("scalar"), (vec![Some(0)], false));
    assert_eq!(shape("text"), (vec![Some(0)], true));
}

#[test]
fn a_long_initializer_is_read() {
    let program = read(&format!("const float weights[] = {{ {} }};", "-1.5f, 2, ".repeat(20_000)));
    assert!(matches!(symbol(&program, "weights").ty.kind, TypeKind::Array(_, Length::Fixed(40_000))));
}

#[test]
fn a_variable_length_is_the_expression_that_is_evaluated() {
    let program = read("void f(int m, float p[m][m + 1]) { const int n = 4; float a[n]; }");
    assert_eq!(program.bodies[0].parameter_lengths.len(), 2);
    let declaration = program.bodies[0].block.as_ref().unwrap().children()[1].as_declaration().unwrap();
    let length = Length::Variable(declaration.declarators[0].lengths[0]);
    assert!(matches!(symbol(&program, "a").ty.kind, TypeKind::Array(_, own) if own == length));
}

#[test]
fn a_fragments_names_get_types_from_their_uses() {
    let program = read("for (i = 0; i < min(n, 8); i++) { A[i][k] = s * B[i].x + sqrt(p->y); }");
    assert_eq!(Vec::from_iter(program.undeclared_counters()), ["i", "n", "k"]);
    let (a, s) = (&symbol(&program, "A").ty, &symbol(&program, "s").ty);
    assert!(a.element().unwrap().is_array() && matches!(a.innermost().kind, TypeKind::Number { .. }));
    assert!(matches!(s.kind, TypeKind::Number { .. }) && s != a.innermost());
    assert!(["B", "p"].iter().all(|name| matches!(symbol(&program, name).ty.innermost().kind, TypeKind::Record(_))));
    assert!(symbol(&program, "min").is_library && symbol(&program, "sqrt").is_library);
    assert!(program.exprs.iter().all(|expr| !matches!(expr.kind, ExprKind::Unknown { .. })));
}
