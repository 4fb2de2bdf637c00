//! Rows of offsets and positions, packed, since they are most of what is kept of a large KB.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Rows of `N` numbers. Each takes two bytes if all fit in two, as in any page under 64 kB, and else four.
#[derive(Debug, Clone, Default, PartialEq, Hash)]
pub struct Table<const N: usize> {
    /// The width of a number, and then the numbers. Empty if there are no rows.
    bytes: Box<[u8]>,
}

impl<const N: usize> Table<N> {
    /// Every number must fit in `u32`, as an offset in a page or a file's position does.
    pub fn new(rows: &[[usize; N]]) -> Self {
        let numbers = rows.as_flattened();
        let Some(&highest) = numbers.iter().max() else {
            return Self::default();
        };
        let width = if highest <= u16::MAX.into() { 2 } else { 4 };
        let mut bytes = Vec::with_capacity(1 + numbers.len() * width);
        bytes.push(width as u8);
        for &number in numbers {
            if width == 2 {
                bytes.extend((number as u16).to_le_bytes());
            } else {
                bytes.extend((number as u32).to_le_bytes());
            }
        }
        Self {
            bytes: bytes.into(),
        }
    }

    pub fn len(&self) -> usize {
        match &*self.bytes {
            [] => 0,
            [2, numbers @ ..] => numbers.len() / (2 * N),
            [_, numbers @ ..] => numbers.len() / (4 * N),
        }
    }

    #[inline]
    pub fn row(&self, row: usize) -> [usize; N] {
        let numbers = &self.bytes[1..];
        if self.bytes[0] == 2 {
            let row = &numbers.as_chunks().0[row * N..][..N];
            std::array::from_fn(|column| u16::from_le_bytes(row[column]).into())
        } else {
            let row = &numbers.as_chunks().0[row * N..][..N];
            std::array::from_fn(|column| u32::from_le_bytes(row[column]) as usize)
        }
    }
}

/// As the method of slices, for the places from 0 up to `length`.
pub fn partition_point(length: usize, is_before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, length);
    while low < high {
        let middle = low.midpoint(high);
        if is_before(middle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

impl<const N: usize> Serialize for Table<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.bytes)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Table<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?.into();
        Ok(Self { bytes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_either_width_come_back_as_they_were() {
        for rows in [
            &[][..],
            &[[0, 65_535], [7, 1]],
            &[[3, 65_536], [9_999_999, 0]],
        ] {
            let stored = postcard::to_allocvec(&Table::new(rows)).unwrap();
            let table: Table<2> = postcard::from_bytes(&stored).unwrap();
            let read: Vec<_> = (0..table.len()).map(|row| table.row(row)).collect();
            assert_eq!(read, rows);
        }
    }
}
