//! What was read back, compared with a formula.

use std::path::{Path, PathBuf};

use framewright::{Encoding, Format, ReadbackData, TextureDesc};

use crate::texel::{Texel, codes, decode, encode};

pub(super) const BLACK: Texel = [0.0, 0.0, 0.0, 1.0];
pub(super) const WHITE: Texel = [1.0; 4];
pub(super) const RED: Texel = [1.0, 0.0, 0.0, 1.0];
pub(super) const GREEN: Texel = [0.0, 1.0, 0.0, 1.0];
pub(super) const BLUE: Texel = [0.0, 0.0, 1.0, 1.0];
/// What a formula gives where the APIs leave a channel or a texel open.
pub(super) const ANY: f64 = f64::NAN;

pub(super) fn single(texel: Texel) -> [f32; 4] {
    texel.map(|value| value as f32)
}

pub(super) fn unorm(bytes: [u32; 4]) -> Texel {
    bytes.map(|byte| f64::from(byte % 256) / 255.0)
}

/// The bytes of a first mip level. Layers and slices continue downwards, as they do in a [`Picture`].
pub(super) fn texels(desc: TextureDesc, formula: impl Fn(u32, u32) -> Texel) -> Vec<u8> {
    let mut bytes = vec![0; desc.packed_bytes(desc.mips(1).whole()) as usize];
    for (texel, index) in bytes.chunks_mut(desc.format.texel_bytes() as usize).zip(0..) {
        encode(desc.format, formula(index % desc.width, index / desc.width), texel);
    }
    bytes
}

/// One mip level, with its layers or slices one below the other.
pub(super) struct Picture {
    pub desc: TextureDesc,
    pub bytes: Vec<u8>,
    folder: PathBuf,
}

impl Picture {
    pub fn new(data: ReadbackData, folder: &Path) -> Self {
        Self { desc: data.desc.expect("a texture was read back"), bytes: data.bytes, folder: folder.into() }
    }

    #[track_caller]
    pub fn expect(&self, what: &str, formula: impl Fn(u32, u32) -> Texel) {
        self.expect_near(what, 0.0, formula);
    }

    /// Each channel must be within `tolerance` of the formula's value, as that is or as the format rounds it.
    #[track_caller]
    pub fn expect_near(&self, what: &str, tolerance: f64, formula: impl Fn(u32, u32) -> Texel) {
        let format = self.desc.format;
        self.compare(what, &texels(self.desc, &formula), |x, y, actual, rounded| {
            let (actual, rounded, exact) = (decode(format, actual), decode(format, rounded), formula(x, y));
            let is_near = |a: f64, b: f64| (a - b).abs() <= tolerance;
            (0..4).all(|c| exact[c].is_nan() || is_near(actual[c], rounded[c]) || is_near(actual[c], exact[c]))
        });
    }

    /// Each stored channel may be the next value up or down, unless it is an integer.
    #[track_caller]
    pub fn expect_rounded(&self, what: &str, formula: impl Fn(u32, u32) -> Texel) {
        let (format, steps) = (self.desc.format, u32::from(!self.desc.format.is_integer()));
        self.compare(what, &texels(self.desc, formula), |_, _, actual, expected| {
            codes(format, actual).zip(codes(format, expected)).all(|(a, b)| a.abs_diff(b) <= steps)
        });
    }

    #[track_caller]
    pub fn expect_bytes(&self, what: &str, expected: &[u8]) {
        if self.bytes != expected {
            self.compare(what, expected, |_, _, actual, expected| actual == expected);
        }
    }

    #[track_caller]
    fn compare(&self, what: &str, expected: &[u8], agrees: impl Fn(u32, u32, &[u8], &[u8]) -> bool) {
        let TextureDesc { width, format, .. } = self.desc;
        assert_eq!(self.bytes.len(), expected.len(), "{what}: the size is wrong");
        let size = format.texel_bytes() as usize;
        let pairs = self.bytes.chunks(size).zip(expected.chunks(size)).zip(0..);
        let mut wrong =
            pairs.filter(|((actual, expected), index)| !agrees(index % width, index / width, actual, expected));
        let Some(((actual, wanted), index)) = wrong.next() else { return };
        panic!(
            "{what}: {} texel(s) of {format:?} are wrong; ({}, {}) is {:?}, not {:?}\n{}\n{}",
            wrong.count() + 1,
            index % width,
            index / width,
            decode(format, actual),
            decode(format, wanted),
            self.keep("actual.png", &self.bytes),
            self.keep("expected.png", expected),
        );
    }

    /// Saves a picture, and says where.
    fn keep(&self, name: &str, bytes: &[u8]) -> String {
        let (TextureDesc { width, format, .. }, path) = (self.desc, self.folder.join(name));
        let scale = if format.is_integer() { 255.0 } else { 1.0 };
        let shown = if format.encoding() == Encoding::Srgb { Format::Rgba8Srgb } else { Format::Rgba8Unorm };
        let size = format.texel_bytes() as usize;
        let height = (bytes.len() / size) as u32 / width;
        let rgba = texels(TextureDesc::new(width, height, shown), |x, y| {
            decode(format, &bytes[(y * width + x) as usize * size..][..size]).map(|value| value / scale)
        });
        let saved = (std::fs::create_dir_all(&self.folder).map_err(image::ImageError::from))
            .and_then(|()| image::save_buffer(&path, &rgba, width, height, image::ColorType::Rgba8));
        match saved {
            Ok(()) => format!("  see {}", path.display()),
            Err(error) => format!("  cannot save {}: {error}", path.display()),
        }
    }
}
