//! The substitutions that lit has for each test, such as `%s` and `%t`.
//!
//! They are filled in word by word, so a path with a space in it stays one argument.

use std::path::{MAIN_SEPARATOR_STR, Path};

/// What each substitution stands for. Of two that start alike, the longer comes first.
pub struct Paths(Vec<(String, String)>);

impl Paths {
    /// `test` is the file, `output` the folder for what it writes, and `triple` llc's default.
    pub fn new(test: &Path, output: &Path, triple: Option<&str>) -> Self {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let name = text(test.file_name().unwrap_or_default().as_ref());
        let folder = text(test.parent().unwrap_or(test));
        let mut all = vec![
            ("%%".to_owned(), "%".to_owned()),
            ("%{fs-sep}".to_owned(), MAIN_SEPARATOR_STR.to_owned()),
            ("%{s:stem}".to_owned(), text(test.file_stem().unwrap_or_default().as_ref())),
        ];
        for spelling in ["%basename_t", "%{s:basename}", "%{t:stem}"] {
            all.push((spelling.to_owned(), name.clone()));
        }
        if let Some(triple) = triple {
            all.extend(["%triple", "%target_triple"].map(|name| (name.into(), triple.into())));
        }
        let temporary = text(&output.join(format!("{name}.tmp")));
        let files = [
            ('s', text(test)),
            ('S', folder.clone()),
            ('p', folder),
            ('t', temporary),
            ('T', text(output)),
        ];
        for (letter, path) in files {
            let with_slashes = path.replace('\\', "/");
            all.push((format!("%/{letter}"), with_slashes.clone()));
            all.push((format!("%{{/{letter}:real}}"), with_slashes));
            all.push((format!("%{{{letter}:real}}"), path.clone()));
            all.push((format!("%{letter}"), path));
        }
        Self(all)
    }

    /// The word with them filled in, or else why it cannot be. Any other `%` in it is text, as in
    /// the pattern `%5`, unless the word looks like the name of a substitution.
    pub fn fill_in(&self, word: &str) -> Result<String, String> {
        let mut filled = String::new();
        let mut rest = word;
        while let Some(percent) = rest.find('%') {
            filled += &rest[..percent];
            rest = &rest[percent..];
            let known = self.0.iter().find(|(name, _)| starts_with_whole(rest, name));
            let is_a_name = rest[1..].starts_with(|next: char| next.is_alphabetic() || next == '{');
            match known {
                Some((name, value)) => {
                    filled += value;
                    rest = &rest[name.len()..];
                }
                None if is_a_name && (filled.is_empty() || rest.starts_with("%{")) => {
                    return Err(format!("only lit's configuration knows what `{word}` stands for"));
                }
                None => {
                    filled.push('%');
                    rest = &rest[1..];
                }
            }
        }
        Ok(filled + rest)
    }
}

/// `%t.ll` and `%t2` start with `%t`, and `%tool` does not.
fn starts_with_whole(text: &str, name: &str) -> bool {
    let is_letter = |character: char| character.is_ascii_alphabetic();
    let Some(rest) = text.strip_prefix(name) else { return false };
    !(name.ends_with(is_letter) && rest.starts_with(is_letter))
}
