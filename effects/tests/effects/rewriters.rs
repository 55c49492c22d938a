//! Who gives a renderer its rewriter, and what that rewriter then changes.

use framewright::backend::{Call, Null, Observer};
use framewright::{Chain, Format, Promotion, Renderer, TextureDesc};
use framewright_effects::Effects;
use framewright_shader::Optimizer;

use crate::support::{chain_of, formula};

/// The draws and dispatches of the last frame.
#[derive(Default)]
struct Launches(usize);

impl Observer for Launches {
    fn observe(&mut self, call: Call<'_>) {
        match call {
            Call::BeginFrame(_) => self.0 = 0,
            Call::Launch(_) => self.0 += 1,
            _ => {}
        }
    }
}

fn renderer() -> Renderer<Null<Launches>> {
    let mut renderer = Null::observed(Null::capable_device(), Launches::default());
    renderer.options().waits_for_kernels = true;
    renderer.options().promotion = Promotion::Never;
    renderer
}

/// The launches of a frame with a blur and then two passes that could fuse. `chain`'s own passes are culled.
fn launches(renderer: &mut Renderer<Null<Launches>>, effects: &Effects, chain: Option<&mut Chain>) -> usize {
    let halve = formula(effects, "halve", "texel * 0.5");
    let mut frame = renderer.frame();
    let [source, half, quarter, unread] = ["source", "half", "quarter", "unread"]
        .map(|name| frame.texture(name, TextureDesc::new(8, 8, Format::Rgba8Unorm)));
    let source = frame.upload("upload", source, vec![0_u8; 256]);
    let blurred = effects.gaussian_blur(&mut frame, source, 1.0);
    let half = halve.apply(&mut frame, blurred, half);
    let quarter = halve.apply(&mut frame, half, quarter);
    if let Some(chain) = chain {
        let _ = chain.apply(&mut frame, source, unread);
    }
    let _readback = frame.read_back("result", quarter);
    frame.submit(&mut ()).unwrap();
    renderer.backend().observer().0
}

#[test]
fn a_blur_fuses_nothing_until_the_host_or_a_chain_asks() {
    let effects = Effects::new().unwrap();
    let (mut by_host, mut by_chain) = (renderer(), renderer());
    assert_eq!(launches(&mut by_host, &effects, None), 3);
    assert_eq!(launches(&mut by_chain, &effects, None), 3);

    by_host.set_rewriter(Optimizer::new());
    assert_eq!(launches(&mut by_host, &effects, None), 1);
    assert_eq!(launches(&mut by_chain, &effects, Some(&mut chain_of(&effects, "invert"))), 1);
    assert_eq!(launches(&mut by_chain, &effects, None), 1, "a filter takes nothing back");
}
