//! Each hazard of isl-rs, and our notation against isl's reader.

use super::{Context, Map, Notation, Set, SetError, Shape};

fn set(context: &Context, text: &str) -> Set {
    Notation::parse(text).unwrap().to_set(context).unwrap()
}

fn map(context: &Context, text: &str) -> Map {
    Notation::parse(text).unwrap().to_map(context).unwrap()
}

fn assert_reads_as_isl(text: &str) {
    let context = Context::new().unwrap();
    let notation = Notation::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
    // isl cannot read a hyphen in a name, so both read the name without it.
    let readable = text.replace("pre-phi", "pre_phi");
    if readable != text {
        return assert_reads_as_isl(&readable);
    }
    let (is_equal, printed) = if matches!(notation.shape, Shape::Map(..)) {
        let ours = notation.to_map(&context).unwrap();
        let theirs = Map::new(&context, isl_rs::Map::read_from_str(context.raw(), text)).expect(text);
        (ours.is_equal(&theirs), map(&context, &theirs.to_string()).is_equal(&theirs))
    } else {
        let ours = notation.to_set(&context).unwrap();
        let theirs = Set::new(&context, isl_rs::Set::read_from_str(context.raw(), text)).expect(text);
        (ours.is_equal(&theirs), set(&context, &theirs.to_string()).is_equal(&theirs))
    };
    assert_eq!((is_equal, printed), (Ok(true), Ok(true)), "{text}");
}

#[test]
fn each_form_reads_as_in_isl() {
    for text in [
        "{ : }",
        "{ [] }",
        "[] -> { S[] -> [] }",
        "[n] -> { : -9223372036854775808 <= n <= 340282366920938463463374607431768211456 }",
        "[n] -> { S[i, j] : 0 <= i, j < n; S[0, -1] : n <= 0; }",
        "{ S[i] -> [o0, i - 32o0] : 32o0 <= i <= 32 * o0 + 31 }",
        "{ S[i] -> A[i % 3, 2i % 3, -i % 3, (2i) mod 3, -7 % 3, i - 7 % 3, 2 * i mod 5, 2*-i % 4] }",
        "{ S[i] -> A[floor(i/4) * 4, ceil(i/3), floord(i, 2), ceild(i + 1, 5), [(i)/4], i // 2, 2i // 3, -7 // 2] }",
        "{ S[i] -> A[floor((i + floor(i/2))/3), i*2//3, 2^10] }",
        "[p] -> { S[i] -> A[p / 127, i/2 + i/3] }",
        "{ S[i] : exists (e0 = [(i)/4], e1: 4e0 = i and 3e1 = i) or exists a : i = 5a + 1 }",
        "{ S[i] : exists (e = i/2 : e > 1) }",
        "[n] -> { S[i] -> A[min(i, n, 7), max(i, 0) + 1] : min(i, n) <= 3 }",
        "{ S[i] : not (i > 3 and i % 2 = 0) && (i != 1 || i = 7) }",
        "{ S[i, j] : i > 0 implies j >= i/2 }",
        "{ S[i] : not 0 <= i <= floor(i/2) + 3 }",
        "{ S[i, i] -> S[i' = i + 1, 0:3, k = 2:i, :4, 5:] }",
        "{ S[i] -> A[i > 0 ? i : -i] }",
        "{ S[i] -> A[o0] : false }",
        "{ S[i] -> A[0] : 1 = 0 }",
        "{ S[i] : TRUE AND i >= 0 }",
    ] {
        assert_reads_as_isl(text);
    }
}

/// Also reads the folders in `SCOPTRIM_RELATIONS`, which `.ci/run` sets to the corpus.
#[test]
fn relations_of_jscop_files_read_as_in_isl() {
    let more = std::env::var_os("SCOPTRIM_RELATIONS");
    let own = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("jscop");
    let mut texts = std::collections::BTreeSet::new();
    for folder in more.iter().flat_map(std::env::split_paths).chain([own]) {
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "jscop")) {
            let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
            let mut fields = vec![&file["context"]];
            for statement in file["statements"].as_array().unwrap() {
                fields.extend([&statement["domain"], &statement["schedule"]]);
                fields.extend(statement["accesses"].as_array().into_iter().flatten().map(|access| &access["relation"]));
            }
            texts.extend(fields.iter().map(|text| text.as_str().unwrap().to_owned()));
        }
    }
    assert!(texts.len() > 50);
    texts.iter().for_each(|text| assert_reads_as_isl(text));
    println!("{} distinct relations", texts.len());
}

#[test]
fn names_that_isl_cannot_read_are_names() {
    let context = Context::new().unwrap();
    let odd = map(&context, "[max, and, a-b, a, b] -> { S-1[i] -> Größe[a-b, a - b] : 0 <= i < max and 2and > and }");
    let values = [("max", 1), ("and", 1), ("a-b", 9), ("a", 5), ("b", 3)];
    assert_eq!(odd.pairs(&values).unwrap(), [(vec![0], vec![9, 2])]);
    assert!(map(&context, &odd.to_string()).is_equal(&odd).unwrap());
}

#[test]
fn errors_point_at_the_character() {
    for (marked, cause) in [
        ("{ S[i] : i < 3 } §and more", "after the closing"),
        ("{ S[i] : i < §", "truncated"),
        ("{ S[i, j] : i §* j < 3 }", "not affine"),
        ("{ S[i, j] : i / §j < 3 }", "not affine"),
        ("{ S[i] : i % §0 = 0 }", "positive integer"),
        ("{ S[i] : i < §n }", "not declared"),
        ("{ S[i] : i < §3^60000000 }", "too large"),
        ("{ S[i]; §T[i] }", "other tuple names"),
        ("{ S[i] : §i + 1 }", "expected a condition"),
        ("{ S[i] : §i/2 < 3 }", "ambiguous"),
        ("[n, §n] -> { : }", "twice"),
        ("{ S§\0[i] }", "expected"),
    ] {
        let error = Notation::parse(&marked.replace('§', "")).unwrap_err();
        assert_eq!(Some(error.offset), marked.find('§'), "{marked}: {error:?}");
        assert!(error.message.contains(cause), "{marked}: {error:?}");
    }
}

#[test]
fn text_that_would_hang_or_overflow_isl_is_refused() {
    let repeated = |part: &str, count: usize| format!("{{ S[i] : {} i > 0 }}", part.repeat(count));
    for (text, cause) in [
        (repeated("9", 100_000), "too large"),
        (repeated("9", 1_000_000), "too long"),
        (repeated("(", 100_000), "nested"),
        (repeated("exists a : ", 10_000), "nested"),
        (repeated("i != 7 and ", 40), "pieces"),
        (repeated("min(i, 3) + ", 40), "pieces"),
        (repeated("999999999999 * ", 1000), "too large"),
        (repeated("i > 1 and ", 20_000), "constraints"),
        (format!("{{ S[{}] }}", vec!["0"; 65].join(",")), "dimensions"),
    ] {
        let error = Notation::parse(&text).unwrap_err();
        assert!(error.message.contains(cause), "{}: {error:?}", &text[..40]);
    }
    let deepest = format!("{{ S[i] : {}i > 0{} }}", "(".repeat(48), ")".repeat(48));
    assert!(Notation::parse(&deepest).is_ok());
}

#[test]
fn a_null_result_is_an_error() {
    let context = Context::new().unwrap();
    assert!(Set::new(&context, Ok(isl_rs::Set { ptr: 0, should_free_on_drop: true })).is_err());
}

#[test]
fn an_error_without_a_message_is_an_error() {
    let context = Context::new().unwrap();
    context.raw().set_error(isl_rs::Error::Invalid);
    assert_eq!(context.take_error(), Err(SetError::failed("isl gave no reason")));
    assert_eq!(context.take_error(), Ok(()));
}

#[test]
fn missing_names_are_none() {
    let unnamed = set(&Context::new().unwrap(), "{ [i, 0] }");
    assert_eq!(unnamed.name(), Ok(None));
    assert_eq!(unnamed.params().unwrap().name(), Ok(None));
    assert_eq!(unnamed.dimension_names(), Ok(vec![Some("i".to_owned()), None]));
}

#[test]
fn a_nul_in_a_name_is_an_error() {
    assert!(set(&Context::new().unwrap(), "{ [i] }").with_name("a\0b").is_err());
}

#[test]
fn values_outlive_their_context_handle() {
    let kept = set(&Context::new().unwrap(), "{ S[i] : 0 <= i < 2 }").clone();
    assert_eq!(kept.points(&[]).unwrap(), [[0], [1]]);
}

#[test]
fn values_of_different_contexts_do_not_mix() {
    let [first, second] = [(); 2].map(|()| set(&Context::new().unwrap(), "{ S[i] }"));
    assert!(first.union(&second).is_err());
    assert!(first.is_subset(&second).is_err());
}

#[test]
fn an_unbounded_set_has_no_list_of_points() {
    assert!(set(&Context::new().unwrap(), "{ S[i] : i >= 0 }").points(&[]).is_err());
}

#[test]
fn a_spent_budget_fails_queries_but_not_printing_or_later_work() {
    let context = Context::new().unwrap();
    let small = set(&context, "{ S[i, j] : 0 <= i < j < 9 and (i + j) % 2 = 0 }");
    let large = set(&context, "{ S[i, j] : i < j }");
    context.with_budget(1, || {
        assert_eq!(small.is_subset(&large), Err(SetError::BudgetSpent));
        assert!(context.is_spent());
        assert!(large.to_string().contains("S[i, j]"));
        assert_eq!(context.with_budget(1_000_000, || small.is_subset(&large)), Err(SetError::BudgetSpent));
    });
    assert_eq!(small.is_subset(&large), Ok(true));
}

#[test]
fn the_counter_is_the_one_that_isl_limits() {
    let context = Context::new().unwrap();
    let allocate = || isl_rs::Val::zero(context.raw()).is_ok_and(|value| value.ptr != 0);
    context.with_budget(3, || assert_eq!([(); 4].map(|()| allocate()), [true, true, true, false]));
    assert_eq!(context.work_done(), 3);
}

#[test]
fn large_numbers_cost_more_than_small_ones() {
    let work = |factor: &str| {
        let context = Context::new().unwrap();
        let text =
            format!("{{ S[i, j] : 0 <= {factor}1i + {factor}3j <= {factor}7 and {factor}9i >= j + 1 and j >= -5 }}");
        assert_eq!(set(&context, &text).is_empty(), Ok(false));
        context.work_done()
    };
    assert!(work(&"7".repeat(200)) > 20 * work("7"));
}

#[test]
fn a_repeated_operation_is_answered_from_the_memo() {
    let context = Context::new().unwrap();
    let [first, second] =
        ["j < 9", "j < 7"].map(|bound| map(&context, &format!("{{ S[i] -> T[j] : 0 <= i < {bound} }}")));
    let (last, done) = (first.lexmax().unwrap(), context.work_done());
    assert_eq!(first.lexmax().unwrap().0.serial, last.0.serial);
    assert_eq!(context.work_done(), done + 1);
    assert_eq!(second.lexmax().unwrap().is_equal(&last), Ok(false));
}

#[test]
fn only_sets_that_are_written_alike_share_a_number() {
    let context = Context::new().unwrap();
    let texts = [
        "[n] -> { S[i] -> A[j] : i < j < n }",
        "[m] -> { S[i] -> A[j] : i < j < m }",
        "[n] -> { T[i] -> A[j] : i < j < n }",
        "[n] -> { S[i] -> B[j] : i < j < n }",
        "[n] -> { S[k] -> A[j] : k < j < n }",
        "[n] -> { S[i, j] -> A[] : i < j < n }",
        "[n] -> { S[i] -> A[j] : i < j <= n }",
        "[n] -> { S[i] -> A[j] : i < j = n - 1 }",
        "[n] -> { S[i] -> A[j] : i < j < n or j = 0 }",
        "[n] -> { S[i] -> A[j] : j < n + 2^70 }",
        "[n] -> { S[i] -> A[j] : j < n + 2^71 }",
        "[n] -> { S[i] -> A[j] : j + 2^70 <= n + 1 }",
        "[n] -> { S[i] -> A[j] : j <= floor(i/2) + floor(n/3) }",
        "[n] -> { S[i] -> A[j] : j <= floor(i/3) + floor(n/2) }",
    ];
    let [first, second] = [(); 2].map(|()| texts.map(|text| map(&context, text).0.serial));
    assert_eq!(first, second);
    assert_eq!(std::collections::BTreeSet::from(first).len(), texts.len());
    let nested = texts.map(|text| map(&context, text).wrap().unwrap().0.serial);
    assert_eq!(std::collections::BTreeSet::from(nested).len(), texts.len());
}

#[test]
fn only_functions_that_are_written_alike_share_a_number() {
    let context = Context::new().unwrap();
    let [n, m] = ["n", "m"].map(|name| super::Function::parameter(&context, name).unwrap());
    assert_eq!(n.neg().unwrap().neg().unwrap().0.serial, n.0.serial);
    let [below, above] = [n.lt(&n.like(0).unwrap()), n.like(0).unwrap().lt(&n)].map(Result::unwrap);
    let others = [n.neg(), n.floor_div(2), n.floor_div(3), m.floor_div(2), n.restrict(&below), n.restrict(&above)];
    let serials = others.map(|own| own.unwrap().0.serial).into_iter().chain([n.0.serial, m.0.serial]);
    assert_eq!(std::collections::BTreeSet::from_iter(serials).len(), 8);
}

#[test]
fn boxes_are_apart_only_where_isl_finds_no_common_element() {
    let (context, mut rng) = (Context::new().unwrap(), fastrand::Rng::with_seed(1));
    let parameters = ["n".to_owned(), "m".to_owned()];
    let mut random_set = || {
        let mut bound = || format!("{}n + {}m + {}", rng.i32(-1..4), rng.i32(0..9) / 8, rng.i32(-2..3));
        let (start, length, row) = (bound(), bound(), bound());
        let (step, lane) = (rng.i32(1..5), rng.i32(0..3));
        let further =
            ["", "and y = 1", "and y = x", &format!("and y = {row}"), "or x = y = 7"][rng.usize(..5)].to_owned();
        set(
            &context,
            &format!(
                "[n, m] -> {{ A[x, y] : {start} <= x < {start} + {length} and (x + {lane}) % {step} = 0 {further} }}"
            ),
        )
    };
    let sets = Vec::from_iter((0..70).map(|_| random_set()).map(|own| (own.bounds(&parameters).unwrap(), own)));
    let mut apart = 0;
    for ((first_box, first), (second_box, second)) in
        sets.iter().flat_map(|first| sets.iter().map(move |other| (first, other)))
    {
        if first_box.are_apart(second_box) {
            apart += 1;
            assert_eq!(first.is_disjoint(second), Ok(true), "{first} and {second}");
        }
    }
    assert!(apart > 500, "{apart}");
}

#[test]
fn the_index_of_boxes_skips_only_sets_without_a_common_element() {
    let (context, mut rng) = (Context::new().unwrap(), fastrand::Rng::with_seed(2));
    let parameters = ["n".to_owned(), "m".to_owned()];
    let mut random_set = || {
        let start = format!("{}n + {}m + {}", rng.i32(-2..9), rng.i32(0..9) / 8, rng.i32(-1..2));
        let length = format!("{}n + {}", rng.i32(0..13) / 6, rng.i32(-1..3));
        let (step, lane) = (2 * rng.i32(1..4), rng.i32(0..6));
        let text = format!("[n, m] -> {{ A[x, y] : {start} <= x < {start} + {length} and (y + {lane}) % {step} = 0 }}");
        set(&context, &text)
    };
    let sets = Vec::from_iter((0..150).map(|_| random_set()).map(|own| (own.bounds(&parameters).unwrap(), own)));
    let index = super::BoundsIndex::new(&Vec::from_iter(sets.iter().map(|(bounds, _)| bounds)));
    let mut skipped = 0;
    for (bounds, own) in &sets {
        let mut found = Vec::new();
        assert!(index.search(bounds, &(0..usize::MAX), usize::MAX, &mut found));
        for (_, (_, other)) in sets.iter().enumerate().filter(|(position, _)| !found.contains(position)) {
            skipped += 1;
            assert_eq!(own.is_disjoint(other), Ok(true), "{own} and {other}");
        }
    }
    assert!(skipped > 5000, "{skipped}");
}

#[test]
fn the_index_of_boxes_looks_at_few_slices() {
    let (context, parameters) = (Context::new().unwrap(), ["n".to_owned()]);
    for slice in ["Kn <= x < Kn + n and y = 0", "0 <= x < n and y = K", "x % 200 = K and 0 <= x < n and y = 0"] {
        let text = |k: usize| format!("[n] -> {{ A[x, y] : {} }}", slice.replace('K', &k.to_string()));
        let boxes = Vec::from_iter((0..200).map(|k| set(&context, &text(k)).bounds(&parameters).unwrap()));
        let index = super::BoundsIndex::new(&Vec::from_iter(&boxes));
        for (position, bounds) in boxes.iter().enumerate() {
            let mut found = Vec::new();
            assert!(index.search(bounds, &(0..usize::MAX), usize::MAX, &mut found));
            assert!(found.contains(&position) && found.len() <= 8, "{slice}: {position} finds {found:?}");
        }
    }
}

#[test]
fn work_is_counted_the_same_each_time() {
    let work = || {
        let context = Context::new().unwrap();
        let _ = map(&context, "[n] -> { S[i] -> T[j] : 0 <= i < j < n and j % 3 = 0 }").lexmin().unwrap();
        let done = context.work_done();
        assert_eq!(context.work_done(), done, "reading the counter is no work");
        done
    };
    assert!(work() > 100);
    assert_eq!(work(), work());
}

#[test]
fn any_budget_gives_the_right_answer_or_none() {
    let context = Context::new().unwrap();
    let step = map(&context, "[n] -> { S[i] -> S[i + 2] : 0 <= i < n; S[i] -> S[i + 3] : 0 <= i < n and i % 5 = 0 }");
    let job = || step.transitive_closure()?.lexmin()?.subtract(&step)?.simplified()?.range();
    let expected = job().unwrap();
    let mut refusals = 0;
    for budget in (1..).step_by(37) {
        match context.with_budget(budget, job) {
            Ok(found) => {
                assert!(found.is_equal(&expected).unwrap());
                break;
            }
            Err(_) => refusals += 1,
        }
    }
    assert!(refusals > 10);
}

#[test]
fn an_existential_variable_without_bounds_leaves_a_set_finite() {
    let context = Context::new().unwrap();
    let strided = "exists (a, b : 3a >= 4n - 4i and 3b <= 2a and 9b >= i - n + 6a)";
    let is_bounded = |bounds: &str| {
        map(&context, &format!("[n] -> {{ S[i] -> [] : {bounds} and {strided} }}")).domain().unwrap().is_bounded()
    };
    assert!(is_bounded("0 <= i < n").unwrap());
    assert!(!is_bounded("i < n").unwrap());
}

#[test]
fn a_plain_context_remembers_nothing() {
    let computes_again = |context: Context| {
        let read = |text: &str| Notation::parse(text).unwrap().to_set(&context).unwrap();
        let (whole, part) = (read("[n] -> { [i] : 0 <= i < n }"), read("[n] -> { [i] : 2 <= i < 9 }"));
        let [_, second] = [(); 2].map(|()| {
            let before = context.work_done();
            drop(whole.subtract(&part).unwrap());
            context.work_done() - before
        });
        second > 1
    };
    assert_eq!([Context::plain(), Context::new()].map(|context| computes_again(context.unwrap())), [true, false]);
}

#[test]
fn an_optimum_of_a_part_bounds_no_relation() {
    let context = Context::plain().unwrap();
    let all = map(&context, "{ [i] -> [o] : 0 <= i <= o <= 5 }");
    let bounds = |text: &str, is_greatest| all.is_bounded_by(&map(&context, text), is_greatest).unwrap();
    assert!(bounds("{ [i] -> [i] }", false) && bounds("{ [i] -> [5] }", true));
    assert!(!bounds("{ [i] -> [i] : i < 5 }", false) && !bounds("{ [i] -> [5] }", false));
    assert!(!bounds("{ [i] -> [i] }", true));
}

#[test]
fn a_long_union_has_all_its_elements_and_joins_neighbours() {
    let context = Context::new().unwrap();
    let union = |stride: usize| {
        let points = (0..300).map(|index| set(&context, &format!("{{ [{}] }}", 7 * index % 300 * stride)));
        Set::union_of(points.collect()).unwrap().unwrap()
    };
    assert_eq!(union(1).is_equal(&set(&context, "{ [i] : 0 <= i < 300 }")), Ok(true));
    assert_eq!(union(1).piece_count(), Ok(1));
    assert_eq!(union(3).is_equal(&set(&context, "{ [i] : 0 <= i < 900 and i mod 3 = 0 }")), Ok(true));
    assert!(Set::union_of(Vec::new()).unwrap().is_none());
}
