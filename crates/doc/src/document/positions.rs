//! The line and column of each name and value of a document, in four bytes.

const COLUMN_BITS: u32 = 8;
/// In place of a line and a column: the rest is an index among the wide ones.
const WIDE: u32 = 1 << 31;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Packed(u32);

#[derive(Clone, Default)]
pub(super) struct Positions {
    pub packed: Vec<Packed>,
    /// The few that do not fit.
    wide: Vec<(u32, u32)>,
}

impl Positions {
    pub(super) fn get(&self, index: usize) -> Option<(u32, u32)> {
        let Packed(bits) = *self.packed.get(index)?;
        if bits >= WIDE {
            return Some(self.wide[(bits - WIDE) as usize]);
        }
        Some((bits >> COLUMN_BITS, bits % (1 << COLUMN_BITS)))
    }

    #[inline]
    pub(super) fn push(&mut self, position: (u32, u32)) {
        let packed = self.pack(position);
        self.packed.push(packed);
    }

    /// Gives this position to each of the first `length` that has none yet.
    pub(super) fn fill(&mut self, length: usize, position: (u32, u32)) {
        let packed = self.pack(position);
        self.packed.resize(length, packed);
    }

    #[inline]
    fn pack(&mut self, (line, column): (u32, u32)) -> Packed {
        if line < WIDE >> COLUMN_BITS && column < 1 << COLUMN_BITS {
            return Packed(line << COLUMN_BITS | column);
        }
        self.wide.push((line, column));
        Packed(WIDE + self.wide.len() as u32 - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_on_either_side_of_each_limit_comes_back_as_it_was() {
        let mut positions = Positions::default();
        for line in [1, (1 << 23) - 1, 1 << 23, u32::MAX] {
            for column in [1, 255, 256, u32::MAX] {
                positions.push((line, column));
                assert_eq!(positions.get(positions.packed.len() - 1), Some((line, column)));
            }
        }
        assert_eq!(positions.get(positions.packed.len()), None);
    }
}
