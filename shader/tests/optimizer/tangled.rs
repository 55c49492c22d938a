//! Seeded random graphs that write a few textures again and again, levels, layers and persistent ones among them.
//! Every pass maps bytes to bytes exactly, so a rewrite may change nothing at all.

use fastrand::Rng;
use framewright::report::Fate;
use framewright::{
    Backend, Convention, Filter, Graph, Load, PersistentTexture, Pipeline, Rect, Sampler, Texture, Usage,
};

use crate::rig::{AS_WRITTEN, DRAWN, PROMOTED, Rig, noise, shader};

const SIDE: u32 = 6;
/// A picture, as its texture's place in the list, its level and its layer. Plain transients are likeliest.
const PLACES: [(usize, u8, u16); 14] = [
    (0, 0, 0),
    (0, 0, 0),
    (1, 0, 0),
    (1, 0, 0),
    (2, 0, 0),
    (2, 0, 0),
    (3, 0, 0),
    (3, 0, 0),
    (4, 1, 0),
    (5, 0, 1),
    (5, 0, 2),
    (6, 0, 4),
    (7, 0, 0),
    (8, 0, 0),
];

struct Kit {
    noise: PersistentTexture,
    kept: [PersistentTexture; 2],
    /// The first one mixes two pictures.
    shaders: [Pipeline; 4],
}

fn declare(graph: &mut Graph<'_>, kit: &Kit, seed: u64) -> Texture {
    let (random, desc) = (&mut Rng::with_seed(seed), kit.noise.desc());
    let descs = [desc, desc, desc, desc, desc.scaled(2.0).mips(2), desc.array(3), desc.cube()];
    let mut textures: Vec<_> = descs.map(|desc| graph.texture("transient", desc)).into();
    textures.extend(kit.kept.iter().map(|kept| graph.persistent("kept", kept)));
    let mut written = vec![(textures.len(), 0, 0)];
    textures.push(graph.persistent("noise", &kit.noise));

    let picture = |textures: &[Texture], (index, mip, layer): (usize, u8, u16)| textures[index].mip(mip).layer(layer);
    for step in 0..random.usize(4..12) {
        let reads = [written[written.len() - 1], written[random.usize(..written.len())]];
        let place =
            random.choice(PLACES.into_iter().filter(|place| !reads.contains(place)).collect::<Vec<_>>()).unwrap();
        let [source, other, target] = [reads[0], reads[1], place].map(|place| picture(&textures, place));
        let name = &format!("{step}: {reads:?} to {place:?}");
        let result = match random.u8(..12) {
            0 | 1 => graph.copy(name, other, target),
            2 => graph.blit(name, source, target, Filter::Nearest),
            3 => graph.clear(name, target, [0.2, 0.4, 0.6, 0.8]),
            4 => graph.filter(name, source, target, &[1.0, 0.0], &[1.0]),
            choice => {
                let mut pass = graph.fullscreen(name, &kit.shaders[random.usize(..6) % 4]);
                pass.texture("source", source, Sampler::NEAREST).texture("other", other, Sampler::NEAREST);
                let keeps = written.contains(&place) && choice < 8;
                match choice {
                    5 | 8 => pass.convention(Convention::BottomUp),
                    6 if keeps => pass.viewport(Rect::new(1, 0, random.u32(0..4), 3)),
                    _ => &mut pass,
                }
                .color(target, if keeps { Load::Keep } else { Load::Overwrite })
            }
        };
        textures[place.0] = result.whole();
        written.push(place);
    }
    let [source, other] = [written.len() - 1, random.usize(..written.len())].map(|at| picture(&textures, written[at]));
    let target = graph.texture("target", desc);
    let mut pass = graph.fullscreen("last", &kit.shaders[0]);
    pass.texture("source", source, Sampler::NEAREST).texture("other", other, Sampler::NEAREST).draw(target)
}

/// `FRAMEWRIGHT_RANDOM_CHAINS` says how many.
pub fn optimised_tangled_graphs_give_the_picture_that_they_give_as_written<B: Backend>(rig: &mut Rig<B>) {
    let count = std::env::var("FRAMEWRIGHT_RANDOM_CHAINS").map_or(4, |count| count.parse().unwrap());
    let noise = noise([SIDE; 2]);
    let kept = [Usage::TEXTURE, Usage::SAMPLED | Usage::ATTACHMENT]
        .map(|usage| PersistentTexture::new(noise.desc()).usage(usage));
    let shaders = [
        "color = mod(round(255.0 * texture(source, uv)) + 3.0 * round(255.0 * texture(other, uv).gbar), 256.0) / 255.0;",
        "color = texture(source, uv);",
        "color = 1.0 - texture(source, uv).argb;",
        "color = texture(source, fract(uv + vec2(0.5, 1.0 / 6.0)));",
    ];
    let (kit, mut fused) = (Kit { noise, kept, shaders: shaders.map(shader) }, 0);
    for (seed, mode) in (0..count).flat_map(|seed| [(seed, DRAWN), (seed, PROMOTED)]) {
        let [expected, outcome] = [AS_WRITTEN, mode].map(|mode| rig.run(mode, |graph| declare(graph, &kit, seed)));
        outcome.assert_near(&expected, 1e-4, &format!("seed {seed}, {mode:?}"));
        fused += outcome.report.passes.iter().filter(|pass| pass.fate == Fate::Fused).count() as u64;
    }
    assert!(fused >= count, "the graphs are too seldom rewritten to test anything");
}
