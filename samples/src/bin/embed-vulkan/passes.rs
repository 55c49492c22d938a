//! The frame as a graph: the engine's two passes, with a chain of effects between them.

use anyhow::Result;
use framewright::{Chain, Format, Frame, Load, Texture};
use framewright_effects::Effects;
use framewright_vulkan::Vulkan;
use hecs::World;

use crate::draw::Painter;

const NIGHT: [f32; 4] = [0.01, 0.012, 0.03, 1.0];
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
    pub fn declare(&mut self, frame: &mut Frame<'_, Vulkan, Host>, screen: Texture) -> Texture {
        let scene = frame.texture("scene", screen.desc().format(Format::Rgba16Float));
        let depth = frame.texture("depth", screen.desc().format(Format::Depth16Unorm));

        let mut pass = frame.raster("scene");
        let scene = pass.color(scene, Load::Clear(NIGHT));
        let _ = pass.depth(depth, Load::Clear(FAR));
        pass.native(|gpu, host| host.painter.draw_scene(gpu.command_buffer(), &host.world));

        let screen = self.chain.apply(frame, scene, screen);

        let mut pass = frame.raster("legend");
        let screen = pass.color(screen, Load::Keep);
        pass.native(|gpu, host| host.painter.draw_legend(gpu.command_buffer()));
        screen
    }
}
