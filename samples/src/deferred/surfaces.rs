//! The passes that draw meshes.

use framewright::{Format, Graph, Load, Pass, Pipeline, Texture, TextureDesc, kind};

use super::{Shared, cascades};
use crate::scene::{Finish, Shape};

const CASCADE_NAMES: [&str; cascades::COUNT] = ["cascade 0", "cascade 1", "cascade 2", "cascade 3"];

/// The G-buffer.
pub struct Surfaces {
    /// With how metallic it is in alpha.
    pub albedo: Texture,
    /// In world space, with roughness in alpha.
    pub normal: Texture,
    /// How far each point has moved since the frame before, in uv.
    pub motion: Texture,
    pub depth: Texture,
}

impl<'f> Shared<'f> {
    pub(super) fn draw_surfaces(&self, graph: &mut Graph<'f>) -> Surfaces {
        let albedo = graph.texture("albedo", self.screen.format(Format::Rgba8Srgb));
        let normal = graph.texture("normal", self.screen.format(Format::Rgba16Float));
        let motion = graph.texture("motion", self.screen.format(Format::Rg16Float));
        let depth = graph.texture("depth", self.screen.format(Format::Depth32Float));
        let mut pass = graph.raster("g-buffer");
        let [albedo, normal, motion] = [albedo, normal, motion].map(|color| pass.color(color, Load::Clear([0.0; 4])));
        let depth = pass.depth(depth, Load::Clear(0.0));
        self.draw_meshes(pass, &self.pipelines.surfaces, Finish::Opaque);
        Surfaces { albedo, normal, motion, depth }
    }

    pub(super) fn draw_shadows(&self, graph: &mut Graph<'f>) -> Texture {
        let Self { pipelines, drawable, constants, screen, .. } = *self;
        let side = cascades::resolution(screen.height);
        let desc = TextureDesc::new(side, side, Format::Depth16Unorm).array(cascades::COUNT as u32);
        let mut shadows = graph.texture("shadows", desc);
        for (layer, name) in (0..).zip(CASCADE_NAMES) {
            let mut pass = graph.raster(name);
            shadows = pass.depth(shadows.layer(layer), Load::Clear(1.0)).whole();
            drawable.declare_reads(pass.uniform(constants));
            pass.encode(move |encoder| {
                encoder.pipeline(&pipelines.shadow).buffer("Constants", constants).set("cascade", u32::from(layer));
                // Nothing lies under the floor.
                drawable.draw(encoder, |finish, shape| finish == Finish::Opaque && shape != Shape::Plane);
            });
        }
        shadows
    }

    /// Both passes have the attachments of the one before them, so all three share a render pass.
    pub(super) fn draw_lamps_and_glass(&self, graph: &mut Graph<'f>, mut lit: Texture, depth: Texture) -> Texture {
        let layers =
            [("lamps", &self.pipelines.lamps, Finish::Emissive), ("glass", &self.pipelines.glass, Finish::Glass)];
        for (name, pipeline, finish) in layers {
            let mut pass = graph.raster(name);
            lit = pass.depth_test(depth).color(lit, Load::Keep);
            self.draw_meshes(pass, pipeline, finish);
        }
        lit
    }

    fn draw_meshes(&self, mut pass: Pass<'_, 'f, kind::Raster>, pipeline: &'f Pipeline, wanted: Finish) {
        let Self { drawable, constants, .. } = *self;
        drawable.declare_reads(pass.uniform(constants));
        pass.encode(move |encoder| {
            encoder.pipeline(pipeline).buffer("Constants", constants);
            drawable.draw(encoder, |finish, _| finish == wanted);
        });
    }
}
