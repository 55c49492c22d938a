//! The frame as a graph: the engine's two passes, with a chain of effects between them.

use anyhow::Result;
use framewright::{Chain, Convention, Format, Frame, Load, Texture};
use framewright_effects::Effects;
use framewright_gl::Gl;

use crate::draw::Painter;
use crate::world::World;

const SKY: [f32; 4] = [0.4, 0.6, 0.8, 1.0];
const FAR: f32 = 1.0;

/// What each pass's closure gets, mutably, in turn.
pub struct Host {
    pub world: World,
    pub painter: Painter,
}

pub struct Passes {
    chain: Chain,
}

impl Passes {
    pub fn new() -> Result<Self> {
        let effects = Effects::new()?;
        let mut chain = effects.chain();
        chain.push(effects.create("gaussian-blur")?);
        chain.set("gaussian-blur.sigma", &[3.0])?;
        Ok(Self { chain })
    }

    #[must_use]
    pub fn declare(&mut self, frame: &mut Frame<'_, Gl, Host>, screen: Texture) -> Texture {
        let size = screen.size();
        let scene = frame.texture("scene", screen.desc());
        let depth = frame.texture("depth", screen.desc().format(Format::Depth32Float));

        let mut pass = frame.raster("scene");
        pass.convention(Convention::BottomUp);
        let scene = pass.color(scene, Load::Clear(SKY));
        let _ = pass.depth(depth, Load::Clear(FAR));
        pass.native(move |gl, host| host.painter.draw_scene(gl, &host.world, size));

        let screen = self.chain.apply(frame, scene, screen);

        let mut pass = frame.raster("chart");
        pass.convention(Convention::BottomUp);
        let screen = pass.color(screen, Load::Keep);
        pass.native(move |gl, host| host.painter.draw_chart(gl, size));
        screen
    }
}
