//! The effects' formulas in float64.

use crate::support::Picture;

pub fn round(color: [f64; 4]) -> [u8; 4] {
    color.map(|level| level.round() as u8)
}

pub fn weighted_sum(terms: impl IntoIterator<Item = (f64, [f64; 4])>) -> [f64; 4] {
    terms.into_iter().fold([0.0; 4], |sum, (weight, color)| [0, 1, 2, 3].map(|at| sum[at] + weight * color[at]))
}

pub fn luminance([red, green, blue, _]: [f64; 4]) -> f64 {
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

pub fn reinhard(light: f64, white: f64) -> f64 {
    (light * (1.0 + light / white.powi(2)) / (1.0 + light)).min(1.0)
}

fn taps(sigma: f64) -> Vec<(i64, f64)> {
    let radius = (7.0 * sigma / 3.0).ceil() as i64;
    let bell = |at: i64| if at == 0 { 1.0 } else { (-((at * at) as f64) / (2.0 * sigma * sigma)).exp() };
    let sum: f64 = (-radius..=radius).map(bell).sum();
    (-radius..=radius).map(|at| (at, bell(at) / sum)).collect()
}

pub fn blur(source: &Picture, sigmas: [f64; 2]) -> Picture {
    let ([across, down], width, height) = (sigmas.map(taps), i64::from(source.width), i64::from(source.height));
    let along_row =
        |x, y| weighted_sum(across.iter().map(|&(at, weight)| (weight, source.at(x + at, y).map(f64::from))));
    let rows: Vec<_> = (0..width * height).map(|index| along_row(index % width, index / width)).collect();
    Picture::new(source.width, source.height, |x, y| {
        let row = |at: i64| rows[((i64::from(y) + at).clamp(0, height - 1) * width + i64::from(x)) as usize];
        round(weighted_sum(down.iter().map(|&(at, weight)| (weight, row(at)))))
    })
}

/// Linear and clamped, in levels.
pub fn sample(picture: &Picture, [u, v]: [f64; 2]) -> [f64; 4] {
    let (x, y) = (u * f64::from(picture.width) - 0.5, v * f64::from(picture.height) - 0.5);
    weighted_sum([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(right, below)| {
        let (column, row) = (x.floor() + right, y.floor() + below);
        ((1.0 - (x - column).abs()) * (1.0 - (y - row).abs()), picture.at(column as i64, row as i64).map(f64::from))
    }))
}

/// A picture from a function of uv.
pub fn draw(width: u32, height: u32, color: impl Fn([f64; 2]) -> [f64; 4]) -> Picture {
    let centre = |at: u32, length: u32| (f64::from(at) + 0.5) / f64::from(length);
    Picture::new(width, height, |x, y| round(color([centre(x, width), centre(y, height)])))
}

pub fn resize(picture: &Picture, width: u32, height: u32) -> Picture {
    draw(width, height, |uv| sample(picture, uv))
}

/// Heat vision's first pass. `factor` is the scale times the depth modulator.
pub fn heat(source: &Picture, [width, height]: [u32; 2], noise: &Picture, jitter: [f64; 2], factor: f64) -> Picture {
    const STOPS: [[f64; 3]; 6] = [[0., 0., 0.], [0., 0., 1.], [0., 1., 0.], [1., 1., 0.], [1., 0., 0.], [1., 1., 1.]];
    draw(width, height, |uv| {
        let texel = |axis: usize, length| ((uv[axis] + jitter[axis]).rem_euclid(1.0) * f64::from(length)) as i64;
        let grain = f64::from(noise.at(texel(0, noise.width), texel(1, noise.height))[0]) / 255.0 - 0.5;
        let heat = (sample(source, uv)[0] / 255.0).powi(2) * factor;
        let heat = heat + grain * grain * (1.0 - heat);
        let place = (heat.clamp(0.005, 0.995) * 256.0).floor() / 51.0;
        let (from, to) = (STOPS[place as usize], STOPS[place as usize + 1]);
        let [red, green, blue] = [0, 1, 2].map(|at| 255.0 * (from[at] + (to[at] - from[at]) * place.fract()));
        [red, green, blue, 255.0]
    })
}

/// Heat vision's second pass.
pub fn glow(heat: &Picture, [width, height]: [u32; 2], blur_amount: f64, gain: f64) -> Picture {
    draw(width, height, |[u, v]| {
        let centre = sample(heat, [u, v]);
        let reach = blur_amount * 0.0113 * (2.0 - centre[0].max(centre[1]) / 255.0);
        let offsets = [(0.0, 0.0), (0.3, 0.4), (0.3, -0.4), (-0.3, 0.4), (-0.3, -0.4)];
        let [red, green, blue, _] =
            weighted_sum(offsets.map(|(x, y)| (gain, sample(heat, [u + reach * x, v + reach * y]))));
        [red, green, blue, 255.0]
    })
}
