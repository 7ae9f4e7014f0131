//! The examples on the rules' pages. A line that has the fault ends in `; fault`.

use spirv_lens_engine::PAGES;

/// A code block of a page.
pub struct Example {
    /// The code that the page is about.
    pub code: &'static str,
    /// A name with the extension of the block's language.
    pub file_name: &'static str,
    pub text: &'static str,
}

/// The code blocks of all pages that are under a heading that starts with `heading`.
pub fn examples(heading: &str) -> Vec<Example> {
    let mut examples = Vec::new();
    for page in PAGES {
        let sections = page.text.split("\n## ").filter(|section| section.starts_with(heading));
        for block in sections.flat_map(|section| section.split("```").skip(1).step_by(2)) {
            let (language, text) = block.split_once('\n').unwrap();
            let file_name = match language {
                "llvm" => "example.ll",
                "spvasm" => "example.spvasm",
                _ => panic!("{} has an example in `{language}`", page.code),
            };
            examples.push(Example { code: page.code, file_name, text });
        }
    }
    examples
}
