//! The same draw for a composed program and for one that is written by hand.

use anyhow::Result;
use framewright::VertexFormat::{Float2, Float3, Float4, Uint8x4};
use framewright::{
    Backend, Format, Load, PersistentBuffer, PersistentTexture, Pipeline, Program, RasterState, Renderer, Sampler,
    TextureDesc, Uniforms, VertexLayout,
};

const BONES: usize = 8;

/// What is drawn.
#[derive(Clone, Copy)]
pub enum Shape {
    /// One triangle over the target, so that the fragment shader does the work.
    Screen,
    /// So many triangles, each about `size` across in clip space.
    Triangles { count: u32, size: f32 },
}

pub struct Work {
    layouts: Vec<VertexLayout>,
    vertices: PersistentBuffer,
    count: u32,
    texture: PersistentTexture,
    target: PersistentTexture,
}

/// A program, ready to draw.
pub struct Variant(Pipeline, Uniforms);

impl Work {
    pub fn new(shape: Shape, [width, height]: [u32; 2]) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let texels = Vec::from_iter((0..256 * 256 * 4).map(|_| random.u8(..)));
        let (mut words, mut layouts, mut count) = (vec![0], Vec::new(), 3);
        if let Shape::Triangles { count: triangles, size } = shape {
            let floats =
                [("position", Float3), ("normal", Float3), ("tangent", Float4), ("uv", Float2)].into_iter().chain(
                    ["morph_position0", "morph_position1", "morph_normal0", "morph_normal1"].map(|name| (name, Float3)),
                );
            let layout =
                floats.fold(VertexLayout::per_vertex(), |layout, (name, format)| layout.attribute(name, format));
            layouts.push(layout.attribute("bone_weights", Float4).attribute("bone_indices", Uint8x4));
            (words, count) = (Vec::from_iter((0..triangles).flat_map(|_| triangle(&mut random, size))), 3 * triangles);
        }
        Self {
            layouts,
            vertices: PersistentBuffer::with_contents(&words),
            count,
            texture: PersistentTexture::with_texels(TextureDesc::new(256, 256, Format::Rgba8Unorm), texels),
            target: PersistentTexture::new(TextureDesc::new(width, height, Format::Rgba8Unorm)),
        }
    }

    /// A uniform is known by the end of its name, since a node's has the node before it.
    pub fn variant(&self, program: &Program) -> Result<Variant> {
        let mut uniforms = Uniforms::new(program);
        let bones: [_; BONES] = std::array::from_fn(|bone| {
            let (sine, cosine) = (0.01 * bone as f32).sin_cos();
            [[cosine, sine, 0.0, 0.0], [-sine, cosine, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]
        });
        for name in program.interface().uniforms.iter().map(|uniform| &uniform.name) {
            match name.rsplit('.').next() {
                Some("bones") => uniforms.set(name, bones)?,
                Some("weights") => uniforms.set(name, [0.3, 0.6])?,
                Some("shape") => uniforms.set(name, [0.2, 0.5, 4.5, 0.25])?,
                _ => {}
            }
        }
        Ok(Variant(Pipeline::raster(program, RasterState::default(), &self.layouts), uniforms))
    }

    /// Draws `repeats` times in one frame, and waits for it.
    pub fn draw<B: Backend>(&self, renderer: &mut Renderer<B>, variant: &Variant, repeats: u32) -> Result<()> {
        let Variant(pipeline, uniforms) = variant;
        let mut frame = renderer.frame();
        let (texture, target) = (frame.persistent("texture", &self.texture), frame.persistent("target", &self.target));
        let vertices = frame.persistent_buffer("vertices", &self.vertices);
        let mut pass = frame.raster("draw");
        let _ = pass.sample(texture).vertices(vertices).color(target, Load::Clear([0.0; 4]));
        pass.encode(move |encoder| {
            encoder.pipeline(pipeline).uniforms(uniforms).vertices(&[vertices][..self.layouts.len()]);
            for binding in &pipeline.program().interface().bindings {
                encoder.texture(&binding.name, texture, Sampler::LINEAR);
            }
            encoder.draw(0..self.count, repeats);
        });
        frame.submit(&mut ())?;
        Ok(renderer.finish()?)
    }

    pub fn picture<B: Backend>(&self, renderer: &mut Renderer<B>, variant: &Variant) -> Result<Vec<u8>> {
        self.draw(renderer, variant, 1)?;
        let mut frame = renderer.frame();
        let target = frame.persistent("target", &self.target);
        let readback = frame.read_back("picture", target);
        frame.submit(&mut ())?;
        Ok(renderer.receive(readback)?.bytes)
    }
}

fn triangle(random: &mut fastrand::Rng, size: f32) -> Vec<u32> {
    let mut signed = || random.f32() * 2.0 - 1.0;
    let (centre, offsets) = ([signed(), signed()], [(); 12].map(|()| 0.05 * signed()));
    let bones = u32::from_ne_bytes([(); 4].map(|()| random.u8(..BONES as u8)));
    let vertex = |[across, down]: [f32; 2]| {
        let [x, y] = [centre[0] + across * size, centre[1] + down * size];
        let floats = [x, y, 0.5, 0.0, 0.6, 0.8, 1.0, 0.0, 0.0, 1.0, 0.1 * x + 0.5, 0.1 * y + 0.5];
        floats.into_iter().chain(offsets).chain([0.4, 0.3, 0.2, 0.1]).map(f32::to_bits).chain([bones])
    };
    [[-0.5, -0.5], [0.5, -0.5], [0.0, 0.5]].into_iter().flat_map(vertex).collect()
}
