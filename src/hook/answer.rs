//! What a hook says, in no client's words.

use crate::clients::answers::Message;
use crate::text::shorten;

/// The default is silence.
#[derive(Default)]
pub struct Answer {
    pub to_agent: Option<Message>,
    /// Shown to the user, and not to the model.
    pub notice: Option<String>,
}

impl Answer {
    pub fn silence() -> Self {
        Self::default()
    }

    pub fn notice(text: &str) -> Self {
        Self {
            to_agent: None,
            notice: Some(format!("kbcheck: {}", shorten(text, 1000))),
        }
    }
}

impl From<Message> for Answer {
    fn from(message: Message) -> Self {
        Self {
            to_agent: Some(message),
            notice: None,
        }
    }
}
