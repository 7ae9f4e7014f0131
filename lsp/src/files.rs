//! Files for the editor to open, in the user's cache folder: the protocol can point only at what
//! has an address.

use std::{fs, io};

use tower_lsp::lsp_types::Url;

/// A file that has this text already is left alone, so that an editor does not see it change.
pub fn write(name: &str, text: &str) -> io::Result<Url> {
    let cache = dirs::cache_dir().ok_or_else(|| io::Error::other("there is no cache folder"))?;
    let path = cache.join("spirv-lens").join(name);
    let is_up_to_date = fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes());
    if !is_up_to_date {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        fs::write(&path, text)?;
    }
    Url::from_file_path(&path)
        .map_err(|()| io::Error::other("the cache folder has no absolute path"))
}
