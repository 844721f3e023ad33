//! How stretches of tokens or bytes lie to each other.

use super::Span;

pub fn overlap(first: &Span, second: &Span) -> bool {
    first.start < second.end && second.start < first.end
}

pub fn encloses(outer: &Span, inner: &Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Those of the sorted and disjoint `spans` that overlap `span`.
pub fn overlapping<'a>(spans: &'a [Span], span: &Span) -> &'a [Span] {
    let later = &spans[spans.partition_point(|own| own.end <= span.start)..];
    &later[..later.partition_point(|own| own.start < span.end)]
}

/// Which of the sorted and disjoint `spans` contains `position`.
pub fn index_containing(spans: &[Span], position: usize) -> Option<usize> {
    let next = spans.partition_point(|span| span.end <= position);
    spans.get(next)?.contains(&position).then_some(next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_find_what_a_look_at_each_span_does() {
        let spans = [1..3, 3..4, 6..9];
        for start in 0..11 {
            assert_eq!(index_containing(&spans, start), spans.iter().position(|own| own.contains(&start)));
            for span in (start..11).map(|end| start..end) {
                let expected = Vec::from_iter(spans.iter().filter(|own| overlap(own, &span)).cloned());
                assert_eq!(overlapping(&spans, &span), expected);
            }
        }
    }
}
