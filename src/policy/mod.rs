//! Which findings count: those that no comment suppresses and no baseline accepts.

mod baseline;
mod suppress;

pub use baseline::Baseline;
pub use suppress::{Suppression, Suppressor};
