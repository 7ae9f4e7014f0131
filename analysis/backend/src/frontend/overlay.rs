//! Has clang read a text in place of a file: an editor's unsaved one, or one that we have decoded.

use std::{fs, io};

use serde_json::json;
use tempfile::TempDir;

use super::Source;

pub(super) struct Overlay {
    _folder: TempDir,
    description: String,
}

impl Overlay {
    /// `None` if the file has this text, byte for byte.
    pub fn unless_saved(source: Source) -> io::Result<Option<Self>> {
        if fs::read(source.path).is_ok_and(|saved| saved == source.text.as_bytes()) {
            return Ok(None);
        }
        let folder = tempfile::tempdir()?;
        let [text, description] = ["text", "overlay.json"].map(|name| folder.path().join(name));
        fs::write(&text, source.text)?;
        let name = std::path::absolute(source.path)?;
        let file = json!({"type": "file", "name": name, "external-contents": text});
        let overlay = json!({"version": 0, "use-external-names": false, "roots": [file]});
        fs::write(&description, overlay.to_string())?;
        Ok(Some(Self { description: description.display().to_string(), _folder: folder }))
    }

    pub fn arguments(&self) -> [&str; 2] {
        ["-vfsoverlay", &self.description]
    }
}
