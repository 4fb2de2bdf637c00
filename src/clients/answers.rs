//! What a hook can tell an agent, and how one client wants that said.

use serde_json::{Value, json};

use super::claude;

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

#[derive(Clone, Copy)]
pub struct Answers {
    pub words: fn(Message) -> Value,
    /// If not, the client lets a call through when a hook asks.
    pub can_ask: bool,
    pub notice: Notice,
    pub budget: Budget,
}

/// How the user is told something that the model does not see.
#[derive(Clone, Copy)]
pub enum Notice {
    SystemMessage,
    ProgressLine,
}

impl Answers {
    /// What to print, one value to a line. None is silence.
    pub fn lines(&self, to_agent: Option<Message>, notice: Option<String>) -> Vec<Value> {
        let mut line = to_agent.map(|message| match message {
            Message::Ask(reason) if !self.can_ask => Message::Deny(format!(
                "{reason} That needs the user's word, and this client cannot ask for it. Ask the user to do it."
            )),
            other => other,
        }).map(self.words);
        let mut lines = Vec::new();
        match (notice, self.notice) {
            (None, _) => {}
            (Some(text), Notice::SystemMessage) => {
                line.get_or_insert_default()["systemMessage"] = text.into()
            }
            (Some(text), Notice::ProgressLine) => {
                lines.push(json!({ "type": "progress", "message": text }))
            }
        }
        lines.extend(line);
        lines
    }
}

/// How much one hook may add to the model's context.
#[derive(Clone, Copy)]
pub enum Budget {
    Utf16Units(usize),
    Bytes(usize),
}

impl Default for Budget {
    fn default() -> Self {
        claude::ANSWERS.budget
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
