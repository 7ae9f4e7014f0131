//! A message of spirv-val about assembly, in the names that the user has written.

use super::ids::{IdMention, without_names};
use super::tool_message::{ToolMessage, clause};
use super::topic::Topic;
use crate::patterns::patterns;

patterns! {
    /// The number of a rule of Vulkan, at the start of a message.
    VUID = r"^\[(VUID-[^\]]+)\] *";
}

pub(crate) struct Restated {
    /// In the tool's own order, to stand after a colon.
    pub clause: String,
    /// The same with a leading `[VUID-…]` moved to the end, so that the sentence comes first.
    pub headline: String,
    /// `None` if the words alone do not tell.
    pub topic: Option<Topic>,
}

impl ToolMessage {
    /// `name_of` gives the user's name for an id.
    pub fn restated(&self, name_of: impl Fn(&IdMention) -> Option<String>) -> Restated {
        let clause = clause(&self.with_names(name_of)).to_owned();
        let headline = match VUID.captures(&clause) {
            Some(found) => format!("{} [{}]", &clause[found[0].len()..], &found[1]),
            None => clause.clone(),
        };
        let topic = Topic::of_words(&without_names(&self.text));
        Restated { clause, headline, topic }
    }
}
