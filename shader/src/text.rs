//! Files as people save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// `text` without a byte-order mark, and with `\n` line ends.
pub fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Opens only a regular file, since opening a pipe could wait for ever.
pub fn open_file(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() { File::open(path) } else { Err(io::Error::other("it is not a regular file")) }
}

/// A file's [tidy] text. Bytes that are not UTF-8 are replaced, so that comments may hold any.
pub fn read_text(path: &Path, max_bytes: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    open_file(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    match bytes[..] {
        _ if bytes.len() > max_bytes => {
            let message = format!("it is larger than the limit of {max_bytes} bytes");
            Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Err(io::Error::other("it is UTF-16; save it as UTF-8")),
        _ => Ok(tidy(&String::from_utf8_lossy(&bytes))),
    }
}
