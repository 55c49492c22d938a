//! Lets a debugger look at the textures between the passes of a frame that is already declared.

use std::ops::Range;

use super::Graph;
use crate::declared::{Declared, PassIndex, ResourceIndex, Version};
use crate::resource::{Convention, Subresources, Texture, Usage};

/// A texture's contents at one point of a frame, as [`Graph::tap`] shows them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tap {
    /// The pass that has just written it: its place in the order of declaration, and its name.
    /// `None` for what the frame finds in an imported or persistent texture.
    pub pass: Option<(usize, String)>,
    /// The texture's place among the declared resources, and its name.
    pub resource: (usize, String),
    /// The part that was written, or else the part that is read first.
    pub texture: Texture,
    /// The mip levels and layers of that part.
    pub range: Subresources,
    /// The ways in which it can be used.
    pub usage: Usage,
    /// Which way up it is at this point.
    pub convention: Convention,
}

impl Graph<'_> {
    /// Calls `look` for each texture that the frame starts from, and for each write of a texture. The passes that it
    /// declares run right at that point. They must write only resources that the same call declares.
    ///
    /// Declare nothing afterwards: earlier handles are stale. `framewright-inspect` makes its thumbnails this way.
    pub fn tap(&mut self, mut look: impl FnMut(&mut Self, &Tap)) {
        let count = self.declared.structure.passes.len();
        let mut added = vec![0..0; count + 1];
        for tap in self.taps() {
            let start = self.declared.structure.passes.len();
            look(self, &tap);
            let point = &mut added[tap.pass.map_or(0, |(index, _)| index + 1)];
            *point = if Range::is_empty(point) { start } else { point.start }..self.declared.structure.passes.len();
        }
        if self.declared.structure.passes.len() > count {
            interleave(self.declared, &added);
        }
    }

    /// In the order of the frame.
    fn taps(&self) -> Vec<Tap> {
        let Declared { structure, names, .. } = &*self.declared;
        let tap = |pass: Option<PassIndex>, index: ResourceIndex, range, convention| {
            let (resource, desc) = (&structure[index], *structure[index].texture()?);
            let mut texture = self.texture_handle(index, desc);
            texture.reference.range = range;
            let offered = self.facts.format(desc.format).usage;
            (!desc.is_empty() && desc.whole().contains(range)).then(|| Tap {
                pass: pass.map(|pass| (pass.get(), names.pass(pass).to_owned())),
                resource: (index.get(), names.resource(index).to_owned()),
                texture,
                range,
                usage: resource.external.map_or(offered, |external| external.usage & offered),
                convention,
            })
        };
        let (mut found, mut written, mut is_met) = (Vec::new(), Vec::new(), vec![false; structure.resources.len()]);
        for pass in &structure.passes {
            for usage in structure.uses_of(pass) {
                let is_first = !std::mem::replace(&mut is_met[usage.resource.get()], true);
                let external = structure[usage.resource].external.filter(|external| external.is_written);
                if let Some(external) = external.filter(|_| is_first && usage.contents.reads()) {
                    found.extend(tap(None, usage.resource, usage.range, external.convention));
                }
                if usage.contents.writes() {
                    written.extend(tap(Some(pass.origin), usage.resource, usage.range, pass.convention()));
                }
            }
        }
        found.extend(written);
        found
    }
}

/// Moves the passes `added[n]` to where `n` of the others have run.
fn interleave(Declared { structure, names, .. }: &mut Declared, added: &[Range<usize>]) {
    let count = added.len() - 1;
    let (mut order, mut versions) = (Vec::new(), Vec::new());
    for (point, passes) in added.iter().enumerate() {
        versions.push(Version(order.len() as u32));
        order.extend(passes.clone().chain((point < count).then_some(point)));
    }
    names.reorder_passes(&order);
    structure.passes = order.iter().map(|&index| structure.passes[index]).collect();
    for (position, (pass, &index)) in structure.passes.iter_mut().zip(&order).enumerate() {
        pass.origin = PassIndex::new(position);
        for usage in &mut structure.uses[pass.uses.range()] {
            usage.version = if index < count { versions[usage.version.0 as usize] } else { Version(position as u32) };
        }
    }
}
