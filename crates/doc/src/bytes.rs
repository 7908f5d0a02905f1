//! Comparing short text.

/// `one == other`. Most names and values are so short that calling `memcmp` costs more than
/// comparing them, and on empty text some processors take a slow path through it.
#[inline(always)]
pub fn same_bytes(one: &[u8], other: &[u8]) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(one: &[u8], other: &[u8]) -> bool {
        one.first_chunk::<N>() == other.first_chunk() && one.last_chunk::<N>() == other.last_chunk()
    }
    one.len() == other.len()
        && match one.len() {
            4..=8 => same_ends::<4>(one, other),
            9..=16 => same_ends::<8>(one, other),
            17..=32 => same_ends::<16>(one, other),
            2..=3 => same_ends::<2>(one, other),
            0..=1 => one.first() == other.first(),
            _ => one == other,
        }
}

#[cfg(test)]
mod tests {
    use super::same_bytes;

    #[test]
    fn a_difference_in_any_one_byte_or_in_length_is_seen() {
        for length in 0..70 {
            let text = vec![b'a'; length];
            assert!(same_bytes(&text, &text.clone()));
            assert!(!same_bytes(&text, &vec![b'a'; length + 1]));
            for at in 0..length {
                let mut other = text.clone();
                other[at] = b'b';
                assert!(!same_bytes(&text, &other), "byte {at} of {length}");
            }
        }
    }
}
