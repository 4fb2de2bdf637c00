//! Tells when a hook that is wired twice runs for the second time on one occasion.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A client may run the two in turn, and a hook's timeout is at most this.
const LONGEST_SECONDS: i64 = 30;

#[derive(Default, Serialize, Deserialize)]
pub struct Repeats(Vec<Occasion>);

#[derive(Serialize, Deserialize)]
struct Occasion {
    subject: u64,
    /// Those that have run.
    wirings: Vec<u64>,
    second: i64,
}

impl Repeats {
    /// Whether another wiring has just acted on `subject`. One that comes back begins a new occasion.
    pub fn is_repeat(&mut self, subject: u64, wiring: u64) -> bool {
        let now = Timestamp::now().as_second();
        self.0
            .retain(|occasion| (now - occasion.second).abs() <= LONGEST_SECONDS);
        if let Some(occasion) = self.0.iter_mut().find(|it| it.subject == subject)
            && !occasion.wirings.contains(&wiring)
        {
            occasion.wirings.push(wiring);
            return true;
        }
        self.0.retain(|occasion| occasion.subject != subject);
        self.0.push(Occasion {
            subject,
            wirings: vec![wiring],
            second: now,
        });
        false
    }
}
