//! Instructions and strings, to and from words.

use super::numbers::{HEADER_WORDS, LAST_VERSION, MAGIC};

pub(super) struct Instruction<'a> {
    pub opcode: u32,
    pub operands: &'a [u32],
}

/// `None` unless the words are a header and whole instructions.
pub(super) fn instructions(words: &[u32]) -> Option<Vec<Instruction<'_>>> {
    let (&[MAGIC, ..=LAST_VERSION, ..], mut rest) = words.split_first_chunk::<HEADER_WORDS>()? else { return None };
    let mut all = Vec::new();
    while let Some(&first) = rest.first() {
        let operands = rest.split_off(..(first >> 16) as usize)?.get(1..)?;
        all.push(Instruction { opcode: first & 0xffff, operands });
    }
    Some(all)
}

pub(super) fn emit(words: &mut Vec<u32>, opcode: u32, operands: &[u32]) {
    words.push((operands.len() as u32 + 1) << 16 | opcode);
    words.extend_from_slice(operands);
}

/// The string that the operands start with, and those that follow it.
pub(super) fn split_string(operands: &[u32]) -> (String, &[u32]) {
    let bytes = operands.iter().flat_map(|word| word.to_le_bytes());
    let text: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
    let rest = operands.get(text.len() / 4 + 1..).unwrap_or_default();
    (String::from_utf8_lossy(&text).into_owned(), rest)
}

/// The string `main`.
pub(super) const MAIN: [u32; 2] = [u32::from_le_bytes(*b"main"), 0];
