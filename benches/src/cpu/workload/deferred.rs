//! The passes and resources of the sample `deferred`. A test holds them to those of the sample itself.

use framewright::{Format, Load, TextureDesc};

use super::builder::{Builder, Given, OVERWRITE, layer, mip, sample};
use super::outline::{Access, Buffer, BufferId, Launch, Life, Meshes, Outline, Part};

const CLEAR: Access = Access::Color(Load::Clear(()));
const KEEP: Access = Access::Color(Load::Keep);
const CONSTANT_WORDS: usize = 184;
const INSTANCES: u32 = 94;
const CASCADES: [&str; 4] = ["cascade 0", "cascade 1", "cascade 2", "cascade 3"];
const PYRAMID: [&str; 5] =
    ["depth pyramid 0", "depth pyramid 1", "depth pyramid 2", "depth pyramid 3", "depth pyramid 4"];
const BLOOM: [&str; 6] = ["bloom 1/2", "bloom 1/4", "bloom 1/8", "bloom 1/16", "bloom 1/32", "bloom 1/64"];
const BLOOM_UP: [&str; 5] = ["bloom up 1/2", "bloom up 1/4", "bloom up 1/8", "bloom up 1/16", "bloom up 1/32"];

struct Deferred {
    frame: Builder,
    screen: TextureDesc,
    constants: Given,
    geometry: [BufferId; 3],
}

pub fn outline([width, height]: [u32; 2]) -> Outline {
    let mut frame = Builder::default();
    let corner =
        |place: [f32; 2]| place.map(f32::to_bits).into_iter().chain([0; Meshes::VERTEX_STRIDE as usize / 4 - 2]);
    let vertices = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].into_iter().flat_map(corner).collect();
    let instances = (1..=INSTANCES).flat_map(|number| [number; Meshes::INSTANCE_STRIDE as usize / 4]).collect();
    let geometry = [
        frame.upload("vertices", Buffer { name: "vertices", words: vertices, is_lasting: true }),
        frame.upload("upload instances", Buffer { name: "instances", words: instances, is_lasting: false }),
        frame.upload("indices", Buffer { name: "indices", words: vec![0, 1, 2], is_lasting: true }),
    ];
    let constants = Buffer { name: "constants", words: vec![7; CONSTANT_WORDS], is_lasting: false };
    let constants = Given::Constants(frame.upload("upload constants", constants));

    let mut deferred =
        Deferred { frame, screen: TextureDesc::new(width, height, Format::Rgba16Float), constants, geometry };
    let picture = deferred.light();
    let result = deferred.develop(picture);
    deferred.frame.finish(result)
}

impl Deferred {
    fn meshes(&mut self, name: &'static str, shader: &'static str, draws: u32, given: &[Given]) {
        let launch = Launch::Meshes(Meshes { buffers: self.geometry, draws });
        self.frame.draw(name, shader, launch, &[&[self.constants], given].concat());
    }

    fn screen(&mut self, name: &'static str, given: &[&[Given]]) {
        self.frame.draw(name, name, Launch::Screen, &given.concat());
    }

    fn light(&mut self) -> Part {
        let Self { screen, constants, .. } = *self;
        let [albedo, normal, motion, depth] = [
            ("albedo", Format::Rgba8Srgb),
            ("normal", Format::Rgba16Float),
            ("motion", Format::Rg16Float),
            ("depth", Format::Depth32Float),
        ]
        .map(|(name, format)| self.frame.transient(name, screen.format(format)));
        let targets = [(albedo, CLEAR), (normal, CLEAR), (motion, CLEAR), (depth, Access::Depth)];
        self.meshes("g-buffer", "surfaces", 6, &targets.map(|(part, access)| Given::Image(part, access)));
        let (occlusion, shadows) = (self.occlusion(depth, normal), self.shadows());

        let surfaces = &[constants, sample(albedo), sample(normal), sample(depth), sample(occlusion)];
        let tested = |part, access| [Given::Image(part, access), Given::Image(depth, Access::DepthTest)];
        let [lit, reflected] = ["lit", "lit with reflections"].map(|name| self.frame.transient(name, screen));
        self.screen("lighting", &[surfaces, &[sample(shadows)], &tested(lit, CLEAR)]);
        self.screen("sky", &[&[constants], &tested(lit, KEEP)]);
        self.screen("reflections", &[surfaces, &[sample(lit)], &tested(reflected, OVERWRITE)]);
        for name in ["lamps", "glass"] {
            self.meshes(name, name, 1, &tested(reflected, KEEP));
        }

        let [past, picture] = self.frame.history("picture history", screen);
        let (inputs, output) = ([reflected, past, motion, depth].map(sample), Given::Image(picture, OVERWRITE));
        self.screen("temporal anti-aliasing", &[&inputs, &[constants, Given::Amount, output]]);
        picture
    }

    fn occlusion(&mut self, depth: Part, normal: Part) -> Part {
        let (frame, half) = (&mut self.frame, self.screen.scaled(0.5));
        let pyramid = frame.transient("depth pyramid", half.format(Format::R32Float).mips(PYRAMID.len() as u8));
        (0..pyramid.range.mips).zip(PYRAMID).fold(depth, |larger, (level, name)| {
            frame.dispatch(name, "depth pyramid", &[sample(larger)], mip(pyramid, level));
            mip(pyramid, level)
        });
        let [noisy, streaked, smooth] = ["noisy occlusion", "streaked occlusion", "occlusion"]
            .map(|name| frame.transient(name, half.format(Format::R8Unorm)));
        frame.dispatch("ssao", "ssao", &[self.constants, sample(pyramid), sample(normal)], noisy);
        for (name, from, to) in [("ssao blur x", noisy, streaked), ("ssao blur y", streaked, smooth)] {
            frame.dispatch(name, "ssao blur", &[sample(from), sample(mip(pyramid, 0)), Given::Amount], to);
        }
        smooth
    }

    fn shadows(&mut self) -> Part {
        let side = (self.screen.height.clamp(128, 1024) * 2).next_power_of_two();
        let desc = TextureDesc::new(side, side, Format::Depth16Unorm).array(CASCADES.len() as u32);
        let shadows = self.frame.transient("shadows", desc);
        for (index, name) in (0..).zip(CASCADES) {
            self.meshes(name, "shadow", 5, &[Given::Amount, Given::Image(layer(shadows, index), Access::Depth)]);
        }
        shadows
    }

    fn develop(&mut self, picture: Part) -> Part {
        let (frame, mut larger) = (&mut self.frame, picture);
        let levels = BLOOM.map(|name| {
            let smaller = frame.transient(name, larger.whole.scaled(0.5));
            frame.draw(name, "bloom down", Launch::Screen, &[sample(larger), Given::Image(smaller, OVERWRITE)]);
            larger = smaller;
            smaller
        });
        for (pair, name) in levels.windows(2).zip(BLOOM_UP).rev() {
            frame.draw(
                name,
                "bloom up",
                Launch::Screen,
                &[sample(pair[1]), Given::Amount, Given::Image(pair[0], KEEP)],
            );
        }
        let ([bloom, .., smallest], one_texel) = (levels, TextureDesc::new(1, 1, Format::R32Float));
        let [past, exposure] = frame.history("exposure", one_texel);
        frame.dispatch("exposure", "adaptation", &[sample(smallest), sample(past), Given::Amount], exposure);

        let result = frame.image("screen", self.screen.format(Format::Rgba8Unorm), Life::Lasting);
        let inputs = [picture, bloom, exposure].map(sample);
        self.screen("tone map", &[&inputs, &[Given::Amount, Given::Image(result, OVERWRITE)]]);
        result
    }
}
