//! Files for the editor to open, in the user's cache folder: the protocol can point only at what
//! has an address.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::Url;

/// For a text that is only read. A file that has this text already is left alone, so that an editor
/// does not see it change.
pub fn write(stem: &str, suffix: &str, text: &str) -> io::Result<Url> {
    let path = place_for(&format!("{stem}.{suffix}"))?;
    let is_up_to_date = fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes());
    if !is_up_to_date {
        fs::write(&path, text)?;
    }
    address(&path)
}

/// For a text that the user may go on to edit. It never replaces a file: after `a.reduced.ll` come
/// `a-2.reduced.ll`, `a-3.reduced.ll` and so on.
pub fn write_new(stem: &str, suffix: &str, text: &str) -> io::Result<Url> {
    let mut path = place_for(&format!("{stem}.{suffix}"))?;
    let mut number = 1;
    loop {
        match File::create_new(&path) {
            Ok(mut file) => {
                file.write_all(text.as_bytes())?;
                return address(&path);
            }
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
        }
        path = place_for(&format!("{stem}-{number}.{suffix}"))?;
    }
}

/// Makes the folder too.
fn place_for(name: &str) -> io::Result<PathBuf> {
    let cache = dirs::cache_dir().ok_or_else(|| io::Error::other("there is no cache folder"))?;
    let path = cache.join("spirv-lens").join(name);
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    Ok(path)
}

fn address(path: &Path) -> io::Result<Url> {
    Url::from_file_path(path)
        .map_err(|()| io::Error::other("the cache folder has no absolute path"))
}
