//! Chooses the pieces that an operation needs, so that isl works on no others.

use super::MAX_VISITS;
use super::assembly::Part;
use super::layout::View;
use super::piece::Piece;
use super::row::{Decided, Undecided};

/// The parts of the intersection. The shared columns of `others` are the first of `first`'s.
pub fn meeting_parts(first: View<'_>, others: &[Piece], work: &mut u64) -> Decided<Vec<Part>> {
    let mut parts = Vec::new();
    for piece in first.pieces() {
        let piece = piece?;
        let Some(point) = piece.point(work)? else { continue };
        if piece.lies_in_one_of(others, point, work) {
            parts.push(Part::Whole(piece.position));
            continue;
        }
        for other in others {
            if *work > MAX_VISITS {
                return Err(Undecided);
            }
            let is_apart = piece.avoids(std::slice::from_ref(other), point, work);
            if !matches!(is_apart, Ok(true)) {
                parts.push(Part::Cut { own: piece.position, other: other.position, may_be_empty: is_apart.is_err() });
            }
        }
    }
    Ok(parts)
}

/// The pieces that avoid `others`, if each of the rest lies in one of them.
pub fn untouched_parts(relation: View<'_>, others: &[Piece], work: &mut u64) -> Decided<Vec<Part>> {
    let mut parts = Vec::new();
    for piece in relation.pieces() {
        let piece = piece?;
        match piece.point(work)? {
            Some(point) if piece.avoids(others, point, work)? => parts.push(Part::Whole(piece.position)),
            Some(point) if !piece.lies_in_one_of(others, point, work) => return Err(Undecided),
            _ => {}
        }
    }
    Ok(parts)
}

/// The pieces that are left when each empty one goes, and each that lies in another.
pub fn outer_parts(relation: View<'_>, work: &mut u64) -> Decided<Vec<Part>> {
    let mut pieces: Vec<Piece> = relation.pieces().collect::<Decided<_>>()?;
    for index in (0..pieces.len()).rev() {
        if *work > MAX_VISITS {
            break;
        }
        let piece = pieces.remove(index);
        *work += pieces.len() as u64;
        let found = piece.point(work);
        if !found.is_ok_and(|found| found.is_none_or(|point| piece.lies_in_one_of(&pieces, point, work))) {
            pieces.insert(index, piece);
        }
    }
    Ok(pieces.iter().map(|piece| Part::Whole(piece.position)).collect())
}
