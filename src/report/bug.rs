//! A bug report in Markdown, around a reduced module.

use spirv_lens_base::markdown::{block, sentence};
use spirv_lens_engine::Reduction;

pub fn markdown(reduction: &Reduction) -> String {
    let outcome = match &reduction.words {
        Some(words) => block("text", words),
        None => "The tools report nothing, and the output is wrong.".to_owned(),
    };
    let mut paragraphs = vec![
        format!("# \\[SPIR-V\\] {}", sentence(&reduction.diagnostic.message)),
        format!("Versions: {}.", sentence(&reduction.tools.join(", "))),
        "Save this as `test.ll`:".to_owned(),
        block("llvm", reduction.text.trim_end()),
        block("sh", &reduction.command),
        outcome,
    ];
    if let Some(pass) = &reduction.pass {
        paragraphs.push(format!("It fails in the pass \"{}\".", sentence(pass)));
    }
    for note in &reduction.diagnostic.notes {
        let is_shown_already = reduction.words.as_ref() == Some(note);
        if !is_shown_already {
            paragraphs.push(format!("Note: {}.", sentence(note)));
        }
    }
    paragraphs.join("\n\n") + "\n"
}
