//! Programs that were built ahead of time.

use std::collections::BTreeMap;

use super::Program;
use crate::error::ensure;
use crate::{Error, ErrorKind, Result};

const SIGNATURE: &str = "framewright-bundle";
const VERSION: u32 = 1;

/// Compiled programs by name, to store in a file. A game that ships one needs no shader compiler.
///
/// White space in a name does not count, so `"Mesh<Skin,Morph>"` finds `"Mesh<Skin, Morph>"`.
///
/// Damage is detected, and the code is [checked](Program::check) against its interface. Its instructions go to the
/// driver as they are, so load only bundles that you would trust as a program.
#[derive(Clone, Debug, Default)]
pub struct Bundle(Vec<(String, Program)>);

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| !letter.is_whitespace())
}

/// FNV-1a, which unlike the standard library's hash never changes.
fn checksum(text: &[u8]) -> u64 {
    text.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

impl Bundle {
    /// A bundle with no programs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a program, in place of any of that name.
    pub fn insert(&mut self, name: impl Into<String>, program: &Program) {
        let name = name.into();
        match self.search(&name) {
            Ok(index) => self.0[index] = (name, program.clone()),
            Err(index) => self.0.insert(index, (name, program.clone())),
        }
    }

    /// The program called `name`.
    pub fn get(&self, name: &str) -> Result<&Program> {
        match self.search(name) {
            Ok(index) => Ok(&self.0[index].1),
            Err(_) => Err(Error::unknown_name("bundled program", name, self.names())),
        }
    }

    /// The programs' names, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The bundle as a file, which every later release can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let programs: BTreeMap<_, _> = self.0.iter().map(|(name, program)| (name, program)).collect();
        let json = serde_json::to_string(&programs).expect("programs are plain data");
        format!("{SIGNATURE} {VERSION} {:016x}\n{json}\n", checksum(json.as_bytes())).into_bytes()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut lines = bytes.splitn(2, |&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let header = lines.next().and_then(|line| str::from_utf8(line).ok()).unwrap_or_default();
        let mut words = header.trim_start_matches('\u{feff}').split(' ');
        ensure!(words.next() == Some(SIGNATURE), Invalid, "this is not a bundle of shaders");
        let damaged = || Error::new(ErrorKind::Invalid, "the bundle of shaders is damaged or cut short");
        let version: u32 = words.next().and_then(|word| word.parse().ok()).ok_or_else(damaged)?;
        ensure!(version <= VERSION, Unsupported, "the bundle has version {version}, and this release reads {VERSION}");

        let stated = words.next().and_then(|word| u64::from_str_radix(word, 16).ok());
        let json = lines.next().filter(|json| Some(checksum(json)) == stated).ok_or_else(damaged)?;
        let programs: BTreeMap<String, Program> = serde_json::from_slice(json).map_err(|_| damaged())?;
        let mut programs = Vec::from_iter(programs);
        programs.sort_by(|a, b| letters(&a.0).cmp(letters(&b.0)));
        Ok(Self(programs))
    }

    fn search(&self, name: &str) -> std::result::Result<usize, usize> {
        self.0.binary_search_by(|(known, _)| letters(known).cmp(letters(name)))
    }
}
