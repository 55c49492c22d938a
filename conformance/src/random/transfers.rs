//! Random copies, blits, clears, uploads and read-backs.

use framewright::{Filter, Format, Shape, Subresources, TextureDesc};

use super::builder::{BLOCK, Builder, COMMON, Part, Product, texels};

/// Whether no texel centre of a blit's target falls on an edge between the source's texels, where drivers differ.
fn scales_exactly(from: [u32; 2], to: [u32; 2]) -> bool {
    from.into_iter().zip(to).all(|(from, to)| (0..to).all(|x| !((2 * x + 1) * from).is_multiple_of(2 * to)))
}

impl Builder<'_, '_> {
    pub fn add_transfer(&mut self) {
        match self.rng.u8(..10) {
            0 => self.clear(),
            1 | 2 => self.upload(),
            3 => self.write_buffer(),
            choice => match (choice, self.readable(&[])) {
                (_, None) => self.upload(),
                (4, Some(product)) => self.read_back(product),
                (5 | 6, Some(Product::Part(part))) => self.copy(part),
                (7 | 8, Some(Product::Part(part))) => self.blit(part),
                (_, Some(Product::Part(part))) => self.copy_to_buffer(part),
                (5 | 6, Some(Product::Buffer(index))) => self.copy_buffer(index),
                (_, Some(Product::Buffer(index))) => self.copy_to_texture(index),
            },
        }
    }

    pub fn read_back(&mut self, product: Product) {
        match product {
            Product::Buffer(index) => {
                self.readbacks.push(self.graph.read_back_buffer("read back", self.buffers[index]));
            }
            Product::Part(part) => {
                for mip in part.range.mip_levels() {
                    self.readbacks.push(self.graph.read_back("read back", self.handle(part).mip(mip)));
                }
            }
        }
    }

    fn any_target(&mut self) -> Part {
        let suits = |this: &Self, part| this.whole_desc(part).samples == 1;
        let existing = if self.one_in(3) { self.find_part(Self::narrow, suits) } else { None };
        existing.unwrap_or_else(|| {
            let desc = self.desc();
            self.new_picture(desc)
        })
    }

    fn clear(&mut self) {
        let part = self.any_target();
        let value = if self.whole_desc(part).format.is_depth() { [self.depth(), 0.0, 0.0, 0.0] } else { self.color() };
        let handle = self.graph.clear("clear", self.handle(part), value);
        self.wrote(part, handle);
    }

    fn upload(&mut self) {
        let part = self.any_target();
        let desc = self.whole_desc(part);
        let texels = texels(&mut self.salts, desc.format, desc.packed_bytes(part.range));
        let handle = self.graph.upload("upload", self.handle(part), texels);
        self.wrote(part, handle);
    }

    fn write_buffer(&mut self) {
        let existing = if self.one_in(2) { self.find_buffer(BLOCK) } else { None };
        let target = match existing {
            Some(index) => self.buffers[index].slice(4 * self.rng.u64(..32)..4 * self.rng.u64(33..=64)),
            None => self.graph.buffer("words", BLOCK * self.rng.u64(1..=3)),
        };
        let handle = match self.one_in(3) {
            true => self.graph.fill("fill", target, self.salts.u32(..)),
            false => self.graph.upload_buffer("upload", target, &texels(&mut self.salts, COMMON, target.bytes())),
        };
        self.wrote_buffer(existing, handle);
    }

    /// A part with the layers and mip levels of `source`, that `suits`, or else a new one like `fresh`.
    fn counterpart(&mut self, source: Part, fresh: TextureDesc, suits: impl Fn(TextureDesc) -> bool) -> Part {
        let fits = |this: &Self, part: Part| {
            let desc = this.handle(part).desc();
            (desc.layers, desc.mips, desc.samples) == (fresh.layers, fresh.mips, 1)
                && (desc.shape == Shape::Volume) == (fresh.shape == Shape::Volume)
                && !part.overlaps(source)
                && suits(desc)
        };
        self.find_part(Self::narrow, fits).unwrap_or_else(|| self.new_picture(fresh))
    }

    fn copy(&mut self, source: Part) {
        let desc = self.handle(source).desc();
        let target = self.counterpart(source, desc, |to| (to.extent(0), to.format) == (desc.extent(0), desc.format));
        let (from, to) = (self.handle(source), self.handle(target));
        let handle = if self.one_in(3) {
            let mut pass = self.graph.transfer("copy by closure");
            let handle = pass.source(from).destination(to);
            pass.encode(move |encoder| _ = encoder.copy(from, to));
            handle
        } else {
            self.graph.copy("copy", from, to)
        };
        self.wrote(target, handle);
    }

    fn blit(&mut self, source: Part) {
        let source = self.one_mip(source);
        let (from, desc) = (self.handle(source), self.handle(source).desc());
        if desc.shape == Shape::Volume || !self.graph.facts().format(desc.format).blits {
            return self.copy(source);
        }
        // Between channels of different widths, a device may round either way.
        let format = if desc.format == COMMON && self.one_in(3) { Format::R8Unorm } else { desc.format };
        let [width, height] = if desc.shape == Shape::Cube { [6, 6] } else { [[6, 5], [12, 10]][self.rng.usize(..2)] };
        let fresh = if scales_exactly(from.size(), [width, height]) { desc.sized(width, height) } else { desc };
        let suits = |to: TextureDesc| to.format == format && scales_exactly(from.size(), [to.width, to.height]);
        let target = self.counterpart(source, fresh.format(format), suits);
        let handle = self.graph.blit("blit", from, self.handle(target), Filter::Nearest);
        self.wrote(target, handle);
    }

    fn copy_to_buffer(&mut self, source: Part) {
        let source = self.one_mip(source);
        let from = self.handle(source);
        let to = self.graph.buffer("texels", self.whole_desc(source).packed_bytes(source.range));
        let mut pass = self.graph.transfer("copy to buffer");
        let handle = pass.source(from).destination(to);
        pass.encode(move |encoder| _ = encoder.copy_to_buffer(from, to));
        self.wrote_buffer(None, handle);
    }

    fn copy_to_texture(&mut self, source: usize) {
        let desc = TextureDesc::new(6, 5, COMMON);
        let bytes = desc.packed_bytes(Subresources::FIRST);
        let Some(room) = self.buffers[source].bytes().checked_sub(bytes) else { return self.copy_buffer(source) };
        let start = self.rng.u64(..=room / 16) * 16;
        let target = self.new_picture(desc);
        let (from, to) = (self.buffers[source].slice(start..start + bytes), self.handle(target));
        let mut pass = self.graph.transfer("copy to texture");
        let handle = pass.source(from).destination(to);
        pass.encode(move |encoder| _ = encoder.copy_to_texture(from, to));
        self.wrote(target, handle);
    }

    fn copy_buffer(&mut self, source: usize) {
        let from = self.buffers[source];
        let existing = self.find_buffer(from.bytes()).filter(|&index| index != source);
        let to = match existing {
            Some(index) => {
                let start = self.rng.u64(..=self.buffers[index].bytes() - from.bytes());
                self.buffers[index].slice(start..start + from.bytes())
            }
            None => self.graph.buffer("copy", from.bytes()),
        };
        let handle = self.graph.copy_buffer("copy buffer", from, to);
        self.wrote_buffer(existing, handle);
    }
}
