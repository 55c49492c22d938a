//! Pictures on the CPU, and the reference filter.

use framewright::{Format, TextureDesc};
use half::f16;

/// A Gaussian's weights, from the centre outward.
pub fn gaussian(sigma: f64) -> Vec<f64> {
    let radius = (7.0 * sigma / 3.0).ceil() as u32;
    let tail = (1..=radius).map(|i| (-0.5 * (f64::from(i) / sigma).powi(2)).exp());
    let total = 1.0 + 2.0 * tail.clone().sum::<f64>();
    [1.0].into_iter().chain(tail).map(|weight| weight / total).collect()
}

/// How one channel is stored.
#[derive(Clone, Copy, PartialEq)]
enum Number {
    Byte,
    Srgb,
    Short,
    Half,
    Single,
}

impl Number {
    fn of(format: Format, channel: usize) -> Self {
        match format {
            Format::Rgba8Srgb | Format::Bgra8Srgb if channel < 3 => Self::Srgb,
            Format::Rgba16Unorm => Self::Short,
            Format::Rgba16Float => Self::Half,
            Format::R32Float | Format::Rgba32Float => Self::Single,
            _ => Self::Byte,
        }
    }

    /// In levels, unless it is a float.
    fn stored(self, bytes: &[u8]) -> f64 {
        match self {
            Self::Byte | Self::Srgb => bytes[0].into(),
            Self::Short => u16::from_ne_bytes([bytes[0], bytes[1]]).into(),
            Self::Half => f16::from_ne_bytes([bytes[0], bytes[1]]).to_f64(),
            Self::Single => f32::from_ne_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    fn decode(self, stored: f64) -> f64 {
        match self {
            Self::Byte => stored / 255.0,
            Self::Srgb if stored / 255.0 <= 0.04045 => stored / 255.0 / 12.92,
            Self::Srgb => ((stored / 255.0 + 0.055) / 1.055).powf(2.4),
            Self::Short => stored / 65535.0,
            Self::Half | Self::Single => stored,
        }
    }

    fn encode(self, value: f64) -> f64 {
        let unit = value.clamp(0.0, 1.0);
        match self {
            Self::Byte => (255.0 * unit).round(),
            Self::Srgb if unit <= 0.0031308 => (255.0 * 12.92 * unit).round(),
            Self::Srgb => (255.0 * (1.055 * unit.powf(1.0 / 2.4) - 0.055)).round(),
            Self::Short => (65535.0 * unit).round(),
            Self::Half | Self::Single => value,
        }
    }

    fn tolerance(self, wanted: f64) -> f64 {
        match self {
            Self::Byte | Self::Srgb | Self::Short => 1.0,
            Self::Half => 0.002 * wanted.abs(),
            // Each of up to 1,025 additions rounds.
            Self::Single => 1025.0 * f64::from(f32::EPSILON) / 2.0 * wanted.abs(),
        }
    }

    /// Floats span many powers of two, and halves reach their greatest value.
    fn push_random(self, random: &mut fastrand::Rng, bytes: &mut Vec<u8>) {
        match self {
            Self::Byte | Self::Srgb => bytes.push(random.u8(..)),
            Self::Short => bytes.extend(random.u16(..).to_ne_bytes()),
            Self::Half => bytes.extend(random.u16(0x1400..=f16::MAX.to_bits()).to_ne_bytes()),
            Self::Single => bytes.extend(random.u32(1e-3_f32.to_bits()..1e9_f32.to_bits()).to_ne_bytes()),
        }
    }
}

pub struct Picture {
    pub desc: TextureDesc,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// A large picture repeats its texels, with a prime period that no row shares.
    pub fn random(width: u32, height: u32, format: Format) -> Self {
        const PERIOD: u32 = 30_011;
        let mut random = fastrand::Rng::with_seed(u64::from(width) << 32 | u64::from(height));
        let (texels, mut bytes) = (width * height, Vec::new());
        for _ in 0..texels.min(PERIOD) * format.channels() {
            Number::of(format, 0).push_random(&mut random, &mut bytes);
        }
        bytes = bytes.repeat(texels.div_ceil(PERIOD) as usize);
        bytes.truncate((texels * format.texel_bytes()) as usize);
        Self { desc: TextureDesc::new(width, height, format), bytes }
    }

    /// Each channel of a row, in RGBA order.
    fn row(&self, y: usize) -> impl Iterator<Item = (Number, f64)> {
        let format = self.desc.format;
        let (channels, size) = (format.channels() as usize, (format.texel_bytes() / format.channels()) as usize);
        let is_bgra = matches!(format, Format::Bgra8Unorm | Format::Bgra8Srgb);
        let length = self.desc.width as usize * channels;
        (y * length..(y + 1) * length).map(move |n| {
            let number = Number::of(format, n % channels);
            let n = if is_bgra && n % 2 == 0 { n ^ 2 } else { n };
            (number, number.stored(&self.bytes[n * size..]))
        })
    }

    /// Panics unless this is `source` filtered. Where the reference is too costly, evenly spread rows stand for all.
    pub fn assert_is_filtered(&self, source: &Self, [across, down]: [&[f64]; 2], what: &str) {
        const MAX_TAPS: usize = 1_500_000;
        let [width, height, channels] =
            [self.desc.width, self.desc.height, self.desc.format.channels()].map(|count| count as usize);
        let row_taps = 2 * (across.len() + down.len()) * width * channels;
        let step = (height * row_taps).div_ceil(MAX_TAPS) | 1;

        let mut decoded = vec![None; height];
        for y in (0..height).step_by(step).chain([height - 1]) {
            let mut columns = vec![0.0; width * channels];
            for (y, weight) in taps(down, y, height) {
                let decode = || source.row(y).map(|(number, stored)| number.decode(stored)).collect::<Vec<_>>();
                add_scaled(&mut columns, decoded[y].get_or_insert_with(decode), weight);
            }
            let mut sums = vec![0.0; width * channels];
            for (x, pixel) in sums.chunks_mut(channels).enumerate() {
                for (x, weight) in taps(across, x, width) {
                    add_scaled(pixel, &columns[x * channels..], weight);
                }
            }
            for (n, ((number, got), sum)) in self.row(y).zip(sums).enumerate() {
                let (wanted, x) = (number.encode(sum), n / channels);
                assert!((got - wanted).abs() <= number.tolerance(wanted), "{what}: ({x}, {y}) is {got}, not {wanted}");
            }
        }
    }
}

/// Where each tap around `at` lands in a line of `length` pixels, and its weight.
fn taps(weights: &[f64], at: usize, length: usize) -> impl Iterator<Item = (usize, f64)> {
    let radius = weights.len() as isize - 1;
    (-radius..radius + 1).map(move |i| (at.saturating_add_signed(i).min(length - 1), weights[i.unsigned_abs()]))
}

fn add_scaled(sums: &mut [f64], values: &[f64], weight: f64) {
    // Iterators would take several times as long in an unoptimised build.
    let mut n = 0;
    while n < sums.len() {
        sums[n] += weight * values[n];
        n += 1;
    }
}
