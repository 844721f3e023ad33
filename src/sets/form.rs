//! The written form of an isl object, as a list of words. Objects with equal lists are the same value.
//!
//! A name stands there as the address of its `isl_id`, of which a context has one for each name. So two lists can be
//! compared only while both objects are alive.

use super::integer::Int;
use super::memory::{IS_EMPTY, IS_RATIONAL, RawAffine, RawFunction, RawMap, RawPiece, RawSpace, items};

pub trait Written {
    fn write_form(&self, words: &mut Vec<usize>);
}

impl Written for isl_rs::Set {
    fn write_form(&self, words: &mut Vec<usize>) {
        // SAFETY: the object is alive, and `Handle` never holds a null one.
        unsafe { write_relation(self.ptr as _, words) }
    }
}

impl Written for isl_rs::Map {
    fn write_form(&self, words: &mut Vec<usize>) {
        // SAFETY: as for a set.
        unsafe { write_relation(self.ptr as _, words) }
    }
}

impl Written for isl_rs::PwAff {
    fn write_form(&self, words: &mut Vec<usize>) {
        let function = self.ptr as *const RawFunction;
        // SAFETY: as for a set. The cases follow the header.
        unsafe {
            let cases = RawFunction::cases(function);
            write_space((*function).space, words);
            words.push(cases.len());
            for case in cases {
                write_relation(case.domain, words);
                write_affine(case.value, words);
            }
        }
    }
}

// Each of these needs its object to be alive. Each list of unknown length follows its length.

unsafe fn write_relation(relation: *const RawMap, words: &mut Vec<usize>) {
    unsafe {
        let pieces = RawMap::pieces(relation);
        write_space((*relation).space, words);
        words.push(pieces.len());
        for &piece in pieces {
            write_piece(&*(piece as *const RawPiece), words);
        }
    }
}

unsafe fn write_piece(piece: &RawPiece, words: &mut Vec<usize>) {
    let RawPiece { flags, equality_count, inequality_count, local_count, .. } = *piece;
    words.extend(
        [flags & (IS_EMPTY | IS_RATIONAL), equality_count, inequality_count, local_count].map(|own| own as usize),
    );
    unsafe {
        let width = 1 + (*piece.space).width() + local_count as usize;
        write_space(piece.space, words);
        write_rows(items(piece.equalities, equality_count), width, words);
        write_rows(items(piece.inequalities, inequality_count), width, words);
        write_rows(items(piece.divisions, local_count), 1 + width, words);
    }
}

unsafe fn write_affine(affine: *const RawAffine, words: &mut Vec<usize>) {
    unsafe {
        let (locals, factors) = (&*(*affine).locals, &*(*affine).factors);
        let divisions = &*locals.divisions;
        write_space(locals.space, words);
        words.extend([divisions.row_count, divisions.column_count, factors.length].map(|own| own as usize));
        write_rows(items(divisions.rows, divisions.row_count), divisions.column_count as usize, words);
        write_rows(&[factors.entries], factors.length as usize, words);
    }
}

unsafe fn write_space(space: *const RawSpace, words: &mut Vec<usize>) {
    unsafe {
        let space = &*space;
        let names = items(space.names, space.name_count);
        // isl may or may not have room for the names that the last dimensions lack.
        let names = &names[..names.iter().rposition(|&name| name != 0).map_or(0, |last| last + 1)];
        words.extend(space.dimensions.map(|own| own as usize));
        words.extend(space.tuple_names);
        words.push(names.len());
        words.extend(names);
        for nested in space.nested {
            words.push(usize::from(!nested.is_null()));
            if !nested.is_null() {
                write_space(nested, words);
            }
        }
    }
}

unsafe fn write_rows(rows: &[*const Int], width: usize, words: &mut Vec<usize>) {
    for &row in rows {
        for entry in unsafe { std::slice::from_raw_parts(row, width) } {
            unsafe { entry.write_form(words) };
        }
    }
}
