//! Files for the editor to open, in the user's cache folder: the protocol can point only at what
//! has an address.

use std::{fs, io};

use tower_lsp::lsp_types::Url;

pub fn write(name: &str, text: &str) -> io::Result<Url> {
    let path = dirs::cache_dir()
        .ok_or_else(|| io::Error::other("there is no cache folder"))?
        .join("spirv-lens")
        .join(name);
    if fs::read(&path).ok().is_none_or(|known| known != text.as_bytes()) {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, text)?;
    }
    Url::from_file_path(&path)
        .map_err(|()| io::Error::other("the cache folder has no absolute path"))
}
