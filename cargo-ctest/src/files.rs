//! Reads users' files, and writes them so that a crash or a full disk leaves the old content whole.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

/// The text of a file in UTF-8, or in the UTF-16 that its byte order mark names.
pub fn read_text(path: &Path) -> Result<String> {
    let name = path.display();
    let bytes = fs::read(path).with_context(|| format!("can't read `{name}`"))?;
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let is_whole = |line: &&str| !line.contains(char::REPLACEMENT_CHARACTER);
        let line = text.lines().take_while(is_whole).count() + 1;
        bail!(
            "{name}:{line}: this line is not {}: save the file as UTF-8",
            encoding.name()
        );
    }
    Ok(text.into_owned())
}

/// Replaces the file at `path`, making its folder if need be.
pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    replace(path, content).with_context(|| format!("can't write `{}`", path.display()))
}

/// Writes `value` as JSON, in the same way.
pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write(path, (serde_json::to_string(value)? + "\n").as_bytes())
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device, such as /dev/stdout, must stay what it is.
        return fs::write(path, content);
    }
    // A link keeps pointing at its file.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Unlike a temporary file, one made this way gets the usual permissions.
    let mut new = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    new.write_all(content)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// A path, or a place in a file, as reports spell it on every platform.
pub fn with_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

/// Stands for a file's text, whichever line ends its checkout has.
pub fn fingerprint(path: &Path) -> Result<String> {
    let mut text = fs::read(path).with_context(|| format!("can't read {}", path.display()))?;
    text.retain(|&byte| byte != b'\r');
    Ok(format!("{:x}", md5::compute(text)))
}
