//! A stored value that is decoded only when something reads it.
//!
//! A hook loads the record of every page, and after an edit it looks into few of them.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Debug, Clone, Default)]
pub struct Lazy<T> {
    /// Empty unless it was loaded.
    encoded: Box<[u8]>,
    value: OnceLock<T>,
}

impl<T> From<T> for Lazy<T> {
    fn from(value: T) -> Self {
        Self {
            encoded: Box::default(),
            value: value.into(),
        }
    }
}

impl<T: DeserializeOwned + Default> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // Stored files have a checksum, so these are the bytes that this release wrote.
        let decode = || postcard::from_bytes(&self.encoded).unwrap_or_default();
        self.value.get_or_init(decode)
    }
}

impl<T: DeserializeOwned + Default> DerefMut for Lazy<T> {
    fn deref_mut(&mut self) -> &mut T {
        let _ = self.deref();
        self.encoded = Box::default();
        self.value.get_mut().expect("it was just decoded")
    }
}

impl<T: Serialize> Serialize for Lazy<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value.get().filter(|_| self.encoded.is_empty()) {
            Some(value) => {
                let bytes = postcard::to_allocvec(value).map_err(serde::ser::Error::custom)?;
                serializer.serialize_bytes(&bytes)
            }
            None => serializer.serialize_bytes(&self.encoded),
        }
    }
}

impl<'de, T> Deserialize<'de> for Lazy<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self {
            encoded: <&[u8]>::deserialize(deserializer)?.into(),
            value: OnceLock::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reloaded(value: &Lazy<Vec<u32>>) -> Lazy<Vec<u32>> {
        postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()
    }

    #[test]
    fn a_value_survives_storing_whether_or_not_it_was_read_or_changed() {
        let mut loaded = reloaded(&reloaded(&vec![1, 300].into()));
        assert_eq!(*loaded, [1, 300]);
        assert_eq!(*reloaded(&loaded), [1, 300]);
        loaded.push(7);
        assert_eq!(*reloaded(&loaded), [1, 300, 7]);
    }
}
