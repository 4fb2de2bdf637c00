//! What a hook says, in no client's words.

use crate::text::shorten;

/// The default is silence.
#[derive(Default)]
pub struct Answer {
    pub to_agent: Option<Message>,
    /// Shown to the user, and not to the model.
    pub notice: Option<String>,
}

pub enum Message {
    /// Context for a session that starts.
    Briefing(String),
    /// Context after a tool call.
    News(String),
    /// Why the agent may not stop yet.
    Block(String),
    /// Why a call needs the user's word.
    Ask(String),
    /// Why a call may not run.
    Deny(String),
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

/// How much one hook may add to the model's context.
#[derive(Clone, Copy)]
pub enum Budget {
    Utf16Units(usize),
    Bytes(usize),
}

impl Default for Budget {
    /// Claude Code replaces more than 10,000 units with a preview.
    fn default() -> Self {
        Self::Utf16Units(9_800)
    }
}

impl Budget {
    pub fn most(self) -> usize {
        match self {
            Self::Utf16Units(most) | Self::Bytes(most) => most,
        }
    }

    pub fn size_of(self, text: &str) -> usize {
        match self {
            Self::Utf16Units(_) => text.encode_utf16().count(),
            Self::Bytes(_) => text.len(),
        }
    }

    /// The first lines of `text`, as many as fit.
    pub fn first_lines(self, text: &str) -> String {
        let mut size = 0;
        let fits = |line: &&str| {
            size += self.size_of(line);
            size <= self.most()
        };
        text.split_inclusive('\n').take_while(fits).collect()
    }
}
