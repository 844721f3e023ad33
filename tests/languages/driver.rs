//! Takes a size, calls every function once, and prints what it leaves, also after a panic.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[allow(improper_ctypes)]
unsafe extern "Rust" {
    safe fn fill(out: &mut [f64], input: &[f64]);
    safe fn fill_zip(out: &mut [f64], input: &[f64]);
    safe fn crop(out: &mut [f64], input: &[f64]);
    safe fn fixed(out: &mut [[f64; 64]; 64], input: &[[f64; 64]; 64]);
    safe fn restore(first: &mut [f64; 4096], second: &mut [f64; 4096]);
}

fn attempt(name: &str, lengths: [usize; 2], call: impl Fn(&mut [f64], &mut [f64])) {
    let mut out = Vec::from_iter((0..lengths[0]).map(|i| (i % 17 + 1) as f64));
    let mut input = Vec::from_iter((0..lengths[1]).map(|i| (i % 13) as f64 + 0.5));
    let ending = catch_unwind(AssertUnwindSafe(|| call(&mut out, &mut input)));
    let mut hasher = DefaultHasher::new();
    out.iter().chain(&input).for_each(|value| value.to_bits().hash(&mut hasher));
    println!("{name} {:x} {:?}", hasher.finish(), ending.err().map(|panic| panic.downcast::<String>().unwrap()));
}

fn rows(cells: &mut [f64]) -> &mut [[f64; 64]; 64] {
    cells.as_chunks_mut().0.try_into().unwrap()
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let shapes = [[size, size], [size, size / 2], [size / 3, size], [size + 1, size], [size + 2, size]];
    for &lengths in &shapes[..if std::env::args().len() > 2 { shapes.len() } else { 1 }] {
        attempt("fill", lengths, |out, input| fill(out, input));
        attempt("fill_zip", lengths, |out, input| fill_zip(out, input));
        attempt("crop", lengths, |out, input| crop(out, input));
    }
    attempt("fixed", [4096; 2], |out, input| fixed(rows(out), rows(input)));
    attempt("restore", [4096; 2], |out, input| restore(out.try_into().unwrap(), input.try_into().unwrap()));
}
