//! Each direct answer against isl's, on random relations.

use fastrand::Rng;

use super::super::{Context, Map, Notation, Set};

const SEEDS: u64 = 1500;

fn affine(random: &mut Rng, variables: &[&str]) -> String {
    let mut sum = match random.u8(..40) {
        0 => {
            random.choice(["2147483647", "17592186044416", "17592186044417", "9223372036854775808"]).unwrap().to_owned()
        }
        1 => random.choice(["-2147483649", "-17592186044416", "36893488147419103232"]).unwrap().to_owned(),
        _ => random.i8(-4..9).to_string(),
    };
    for _ in 0..random.usize(1..4) {
        let factor = random.choice([1, 1, 1, 1, -1, -1, -1, -1, 2, -2, 3, -5]).unwrap();
        let factor = if random.u8(..60) == 0 { 16_383 + random.i32(0..3) } else { factor };
        sum += &format!(" + ({factor}) * {}", random.choice(variables).unwrap());
    }
    sum
}

fn constraint(random: &mut Rng, variables: &[&str]) -> String {
    let (first, second, modulus) = (affine(random, variables), affine(random, variables), random.u8(2..5));
    match random.u8(..16) {
        0 | 1 => format!("{first} = 0"),
        2 => format!("({first}) mod {modulus} = 0"),
        3 => format!("floor(({first})/{modulus}) <= {second}"),
        4 => format!("(exists e : {first} <= {modulus}e <= {second})"),
        _ => format!("{first} >= 0"),
    }
}

/// The pieces draw on one pool of constraints, so that they often contain or touch each other.
fn formula(random: &mut Rng, pool: &[String]) -> String {
    let mut piece = |length: usize| Vec::from_iter((0..length).map(|_| random.choice(pool).unwrap().clone()));
    let lengths = [3, 2, 4].map(|length| piece(length).join(" and "));
    lengths[..random.usize(1..4)].join(" or ")
}

struct Case {
    first: Map,
    second: Map,
    domain: Set,
    values: Set,
}

fn case(context: &Context, seed: u64) -> Case {
    let random = &mut Rng::with_seed(seed);
    let mut pool = |count: usize, variables: &[&str]| Vec::from_iter((0..count).map(|_| constraint(random, variables)));
    let of_values = pool(2, &["n", "m"]);
    let of_domain = [pool(2, &["n", "m", "i"]), of_values.clone()].concat();
    let of_maps = [pool(4, &["n", "m", "i", "j"]), of_domain.clone()].concat();
    let mut parse = |tuple: &str, pool: &[String]| {
        Notation::parse(&format!("[n, m] -> {{ {tuple} : {} }}", formula(random, pool))).unwrap()
    };
    Case {
        first: parse("S[i] -> A[j]", &of_maps).to_map(context).unwrap(),
        second: parse("S[i] -> A[j]", &of_maps).to_map(context).unwrap(),
        domain: parse("S[i]", &of_domain).to_set(context).unwrap(),
        values: parse("", &of_values).to_set(context).unwrap(),
    }
}

/// How often each question was answered with no, answered with yes, and left to isl.
#[derive(Default)]
struct Tally(std::collections::BTreeMap<&'static str, [u64; 3]>);

impl Tally {
    /// A question that isl cannot answer within its budget is left out.
    fn check<E>(&mut self, name: &'static str, seed: u64, ours: Option<bool>, isl: impl FnOnce() -> Result<bool, E>) {
        let counts = self.0.entry(name).or_default();
        match ours {
            Some(ours) if let Ok(theirs) = isl() => {
                assert_eq!(ours, theirs, "{name}, seed {seed}");
                counts[usize::from(ours)] += 1;
            }
            _ => counts[2] += 1,
        }
    }
}

fn compare(context: &Context, seed: u64, tally: &mut Tally) -> Result<(), Box<dyn std::error::Error>> {
    let Case { first, second, domain, values } = case(context, seed);
    let (one, other, domain, values) = (&*first.0.raw, &*second.0.raw, &*domain.0.raw, &*values.0.raw);
    let both = super::intersect(context, one, other)?;
    let cut = super::intersect_domain(context, one, domain)?;
    let reversed = context.made(context.made(one.copy())?.reverse())?;
    let cut_range = super::intersect_range(context, &reversed, domain)?;
    let rest = super::subtract(context, one, other)?;
    let pruned = super::pruned(context, one)?;
    let answers = [
        super::is_empty(context, one)?,
        super::is_disjoint(context, one, other)?,
        super::is_subset(context, one, other)?,
        super::is_equal(context, one, other)?,
        super::is_empty_at(context, domain, values)?,
    ];
    let isl = |result| context.checked(result);
    let equals = |ours: &Option<isl_rs::Map>, theirs| isl(ours.as_ref().unwrap().is_equal(&context.made(theirs)?));
    let copy = |map: &isl_rs::Map| context.made(map.copy());
    tally.check("empty", seed, answers[0], || isl(one.is_empty()));
    tally.check("disjoint", seed, answers[1], || isl(one.is_disjoint(other)));
    tally.check("subset", seed, answers[2], || isl(one.is_subset(other)));
    tally.check("equal", seed, answers[3], || isl(one.is_equal(other)));
    tally.check("empty at", seed, answers[4], || {
        isl(context.made(context.made(domain.copy())?.intersect_params(context.made(values.copy())?))?.is_empty())
    });
    tally.check("single-valued", seed, super::is_single_valued(context, &reversed)?, || {
        isl(reversed.is_single_valued())
    });
    let made = |map: &Option<isl_rs::Map>| map.as_ref().map(|_| true);
    tally.check("intersect", seed, made(&both), || equals(&both, copy(one)?.intersect(copy(other)?)));
    tally.check("intersect domain", seed, made(&cut), || {
        equals(&cut, copy(one)?.intersect_domain(context.made(domain.copy())?))
    });
    tally.check("intersect range", seed, made(&cut_range), || {
        equals(&cut_range, copy(&reversed)?.intersect_range(context.made(domain.copy())?))
    });
    tally.check("subtract", seed, made(&rest), || equals(&rest, copy(one)?.subtract(copy(other)?)));
    tally.check("pruned", seed, made(&pruned), || equals(&pruned, one.copy()));
    Ok(())
}

/// `SCOPTRIM_SEEDS=0..100000` tries more.
#[test]
fn answers_equal_those_of_isl() {
    let range = std::env::var("SCOPTRIM_SEEDS").unwrap_or(format!("0..{SEEDS}"));
    let [start, end] = <[&str; 2]>::from(range.split_once("..").unwrap()).map(|bound| bound.parse().unwrap());
    let mut tally = Tally::default();
    for seed in start..end {
        let context = Context::new().unwrap();
        context.with_budget(300_000, || compare(&context, seed, &mut tally)).unwrap();
    }
    println!("{:?}", tally.0);
    for (name, [no, yes, left]) in tally.0 {
        let builds = name.starts_with("intersect") || ["subtract", "pruned"].contains(&name);
        let only_denies = name == "single-valued";
        assert!(
            (yes > 0 || only_denies) && (no > 0 || builds) && yes + no > SEEDS / 10,
            "{name}: {no} no, {yes} yes, {left} left to isl"
        );
    }
}

#[test]
fn relations_of_other_spaces_are_left_to_isl() {
    let context = Context::new().unwrap();
    let set = |text: &str| Notation::parse(text).unwrap().to_set(&context).unwrap();
    let own = set("[n, m] -> { S[i] : i < n }");
    assert!(!own.is_subset(&set("[m, n] -> { S[i] : i < m }")).unwrap());
    assert!(own.is_equal(&set("[m, n] -> { S[i] : i < n }")).unwrap());
    assert!(!own.is_subset(&set("[n, m] -> { T[i] : i < n }")).unwrap());
    assert!(own.intersect(&set("[n, m] -> { T[i] : i < n }")).is_err());
}

#[test]
fn very_loose_bounds_still_count() {
    let context = Context::new().unwrap();
    let up_to = |bound: &str| Notation::parse(&format!("{{ S[i] : 0 <= i <= {bound} }}")).unwrap().to_set(&context);
    let (wide, narrow) = (up_to("2^63").unwrap(), up_to("2^62").unwrap());
    assert_eq!((narrow.is_subset(&wide), wide.is_subset(&narrow)), (Ok(true), Ok(false)));
    assert!(!wide.subtract(&wide.intersect(&narrow).unwrap()).unwrap().is_empty().unwrap());
    assert!(!narrow.union(&wide).unwrap().coalesce().unwrap().subtract(&narrow).unwrap().is_empty().unwrap());
}
