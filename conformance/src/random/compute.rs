//! Random compute passes.

use framewright::{Buffer, Convention, Encoder, Handle, Pass, Shape, Texture, kind};

use super::builder::{BLOCK, Builder, COMMON, DEPTH, common_desc};
use super::shaders::{Reads, Shader, Writes};
use super::sources::Input;

const GROUP_SIZE: [u32; 3] = [4, 4, 1];
const BUFFER_READS: &[Reads] = &[Reads::Uniform, Reads::Storage];

/// What a pass does with the earlier contents of its target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Earlier {
    Read,
    /// The shader is `writeonly`, and the pass does not say that it overwrites.
    Kept,
    Lost,
}

/// What a compute shader can write.
trait Target: Handle + 'static {
    fn bind(self, pass: &mut Pass<'_, '_, kind::Kernel>, earlier: Earlier) -> Self;
    fn encode(self, encoder: &mut Encoder<'_>);
}

impl Target for Texture {
    fn bind(self, pass: &mut Pass<'_, '_, kind::Kernel>, earlier: Earlier) -> Self {
        if earlier == Earlier::Lost { pass.overwrite_image("target", self) } else { pass.image("target", self) }
    }

    fn encode(self, encoder: &mut Encoder<'_>) {
        encoder.image("target", self);
    }
}

impl Target for Buffer {
    fn bind(self, pass: &mut Pass<'_, '_, kind::Kernel>, earlier: Earlier) -> Self {
        if earlier == Earlier::Lost { pass.overwrite_buffer("target", self) } else { pass.buffer("target", self) }
    }

    fn encode(self, encoder: &mut Encoder<'_>) {
        encoder.buffer("target", self);
    }
}

impl Builder<'_, '_> {
    pub fn add_compute(&mut self) {
        if self.one_in(3) { self.store_words() } else { self.store_texels() }
    }

    fn store_words(&mut self) {
        let existing = if self.one_in(2) { self.find_buffer(BLOCK) } else { None };
        let target = match existing {
            Some(index) => self.block_of(self.buffers[index]),
            None => self.graph.buffer("words", BLOCK * self.rng.u64(1..=3)),
        };
        let input = self.input(&[], existing, BUFFER_READS);
        let earlier = self.earlier(existing.is_some());
        let handle = self.store(input, target, Writes::Buffer, [target.bytes() as u32 / 4, 1, 1], earlier);
        self.wrote_buffer(existing, handle);
    }

    fn store_texels(&mut self) {
        let cut = |this: &mut Self, part| {
            let part = if this.one_in(2) { part } else { this.narrow(part) };
            this.one_mip(part)
        };
        let suits = |this: &Self, part| (this.whole_desc(part).format, this.whole_desc(part).samples) == (COMMON, 1);
        let existing = if self.one_in(2) { self.find_part(cut, suits) } else { None };
        let part = existing.unwrap_or_else(|| {
            let desc = common_desc(&mut self.rng);
            let part = self.new_picture(desc);
            self.one_mip(part)
        });
        let (input, target) = (self.input(&[part], None, BUFFER_READS), self.handle(part));
        let desc = target.desc();
        let writes = match desc.shape {
            Shape::Flat => Writes::Flat,
            Shape::Volume => Writes::Volume,
            _ => Writes::Array,
        };
        let earlier = self.earlier(self.is_written(part));
        let handle = self.store(input, target, writes, [desc.width, desc.height, desc.depth * desc.layers], earlier);
        self.wrote(part, handle);
    }

    fn earlier(&mut self, is_written: bool) -> Earlier {
        if !is_written {
            Earlier::Lost
        } else if self.one_in(3) {
            Earlier::Kept
        } else {
            Earlier::Read
        }
    }

    fn store<T: Target>(&mut self, input: Input, target: T, writes: Writes, reach: [u32; 3], earlier: Earlier) -> T {
        let modifies = earlier == Earlier::Read;
        let pipeline = Shader::Store { reads: input.reads, writes, modifies }.pipeline();
        let groups = std::array::from_fn(|axis| reach[axis].div_ceil(GROUP_SIZE[axis]));
        let convention = if self.graph.facts().format(DEPTH).blits { self.convention() } else { Convention::TopDown };
        let is_async = self.one_in(2);
        if self.one_in(2) {
            let mut pass = self.graph.kernel("store", &pipeline, groups);
            if is_async {
                pass.async_compute();
            }
            input.bind(pass.convention(convention).set("reach", reach));
            return target.bind(&mut pass, earlier);
        }
        let arguments = (self.graph.facts().indirect && self.one_in(3)).then(|| self.orders(groups).dispatch());
        let mut pass = self.graph.compute("store by closure");
        if is_async {
            pass.async_compute();
        }
        if let Some(arguments) = arguments {
            pass.indirect(arguments);
        }
        input.declare(pass.convention(convention));
        let written = if modifies { pass.modify_storage(target) } else { pass.write_storage(target) };
        pass.encode(move |encoder| {
            input.encode(encoder.pipeline(&pipeline).set("reach", reach));
            target.encode(encoder);
            match arguments {
                Some(arguments) => encoder.dispatch_indirect(arguments),
                None => encoder.dispatch(groups),
            };
        });
        written
    }
}
