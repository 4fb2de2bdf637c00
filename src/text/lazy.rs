//! A stored value that is decoded only when something reads it.
//!
//! A hook loads the record of every page, and after an edit it looks into few of them.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A stored value that is decoded only when it is first read.
#[derive(Debug, Default)]
pub struct Lazy<T> {
    /// Empty once there is a value, so that nothing is held twice.
    encoded: Mutex<Box<[u8]>>,
    value: OnceLock<Box<T>>,
}

impl<T> Lazy<T> {
    fn encoded(&self) -> MutexGuard<'_, Box<[u8]>> {
        self.encoded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> From<T> for Lazy<T> {
    fn from(value: T) -> Self {
        Self {
            encoded: Mutex::default(),
            value: Box::new(value).into(),
        }
    }
}

impl<T: Clone + DeserializeOwned + Default> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        let encoded = self.encoded().clone();
        if encoded.is_empty() {
            return T::clone(self).into();
        }
        Self {
            encoded: Mutex::new(encoded),
            value: OnceLock::new(),
        }
    }
}

impl<T: DeserializeOwned + Default> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // Stored files have a checksum, so these are the bytes that this release wrote.
        let decode = || postcard::from_bytes(&std::mem::take(&mut *self.encoded()));
        self.value.get_or_init(|| decode().unwrap_or_default())
    }
}

impl<T: DeserializeOwned + Default> DerefMut for Lazy<T> {
    fn deref_mut(&mut self) -> &mut T {
        let _ = self.deref();
        self.value.get_mut().expect("it was just decoded")
    }
}

impl<T: Serialize + DeserializeOwned + Default> Serialize for Lazy<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let encoded = self.encoded();
        if !encoded.is_empty() {
            return serializer.serialize_bytes(&encoded);
        }
        drop(encoded);
        let bytes = postcard::to_allocvec::<T>(self).map_err(serde::ser::Error::custom)?;
        serializer.serialize_bytes(&bytes)
    }
}

impl<'de, T> Deserialize<'de> for Lazy<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self {
            encoded: Mutex::new(<&[u8]>::deserialize(deserializer)?.into()),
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
