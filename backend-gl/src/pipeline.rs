//! Programs, and the state that goes with them.

use std::collections::BTreeSet;
use std::ffi::CString;

use framewright::backend::{PipelineId, PipelineSpec, VertexAttribute, VertexSlot};
use framewright::program::{BindingKind, Interface, Program, StageCode, Stages};
use framewright::{Blend, Error, ErrorKind, Result, Topology};
use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use crate::api::{Api, Name, Slots};
use crate::debug::Labels;
use crate::format::Target;
use crate::raster::{Masks, Raster, blends_apart};
use crate::sys::{self, GLchar, GLenum, GLint, GLsizei};

/// The block of loose uniforms takes this uniform buffer binding.
pub(crate) const LOOSE_UNIFORMS: u32 = 0;

/// Where one of a program's bindings goes.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Unused,
    Texture { unit: u32, target: Target },
    Image { unit: u32, target: Target, access: GLenum },
    UniformBuffer(u32),
    StorageBuffer(u32),
}

/// GL has no separate samplers, so a separate texture takes a unit for each sampler that it meets.
#[derive(Clone)]
pub(crate) struct Pair {
    /// The indices of the two bindings.
    pub texture: usize,
    pub sampler: Option<usize>,
    pub unit: u32,
    pub target: Target,
    /// Its name in GLSL.
    name: String,
}

pub(crate) struct Pipeline {
    /// Kept so that the address of its interface stays its own.
    source: Program,
    pub program: Name,
    pub places: Box<[Place]>,
    pub pairs: Box<[Pair]>,
    pub slots: Slots,
    pub writes_storage: bool,
    /// `None` for compute.
    pub draw: Option<DrawState>,
}

pub(crate) struct DrawState {
    pub raster: Raster,
    pub blends: Option<Box<[Option<Blend>]>>,
    pub masks: Masks,
    pub topology: GLenum,
    pub attributes: Box<[(VertexAttribute, VertexSlot)]>,
}

/// A program is linked once, however many states and targets it is used with.
struct Linked {
    program: Name,
    users: usize,
    is_finished: bool,
}

#[derive(Default)]
pub(crate) struct Pipelines {
    pipelines: SlotMap<PipelineId, Pipeline>,
    linked: FxHashMap<*const Interface, Linked>,
}

impl std::ops::Index<PipelineId> for Pipelines {
    type Output = Pipeline;

    fn index(&self, id: PipelineId) -> &Pipeline {
        &self.pipelines[id]
    }
}

impl Pipelines {
    pub fn create(&mut self, gl: &Api, labels: Labels, spec: &PipelineSpec<'_>) -> Result<PipelineId> {
        let id = self.begin(gl, labels, spec, true)?;
        self.finish(gl, id, true).map(|_| id).inspect_err(|_| self.destroy(gl, id))
    }

    /// Whether the program has linked.
    pub fn finish(&mut self, gl: &Api, id: PipelineId, waits: bool) -> Result<bool> {
        const COMPLETION_STATUS: GLenum = 0x91B1;
        let pipeline @ Pipeline { source, program, .. } = &self.pipelines[id];
        let linked = self.linked.get_mut(&std::ptr::from_ref(source.interface())).expect("each pipeline has a program");
        let status = |name| {
            let mut status = 0;
            // SAFETY: the context is current, and writes one status.
            unsafe { gl.GetProgramiv(*program, name, &mut status) };
            status != 0
        };
        if !linked.is_finished && (waits || !gl.features.parallel_compile || status(COMPLETION_STATUS)) {
            if !status(sys::LINK_STATUS) {
                // SAFETY: the context is current, and writes no more of the log than there is room for.
                let get_log = |room, length, text| unsafe { gl.GetProgramInfoLog(*program, room, length, text) };
                return Err(refusal(source.name(), get_log));
            }
            connect(gl, pipeline);
            linked.is_finished = true;
        }
        Ok(linked.is_finished)
    }

    /// Starts the driver's compiler. `waits` waits for each stage, which gives the better message if one fails.
    pub fn begin(&mut self, gl: &Api, labels: Labels, spec: &PipelineSpec<'_>, waits: bool) -> Result<PipelineId> {
        let source = spec.program;
        let interface = source.interface();
        let (places, mut slots) = assign_places(source);
        let pairs = assign_pairs(source, &mut slots);
        check_room(gl, source, slots)?;
        let program = match self.linked.get(&std::ptr::from_ref(interface)) {
            Some(linked) => linked.program,
            None => {
                let program = link(gl, source, waits)?;
                labels.name(gl, sys::PROGRAM, program, source.name());
                program
            }
        };
        self.linked.entry(interface).or_insert(Linked { program, users: 0, is_finished: false }).users += 1;
        let writes_storage = interface.bindings.iter().any(|binding| {
            use BindingKind::{StorageBuffer, StorageImage};
            matches!(binding.kind, StorageImage { writes: true, .. } | StorageBuffer { writes: true, .. })
        });
        let draw = (!source.is_compute()).then(|| DrawState {
            raster: Raster::new(spec),
            blends: blends_apart(spec),
            masks: Masks::new(spec),
            topology: topology(spec.state.topology),
            attributes: spec.attributes.iter().map(|&input| (input, spec.slots[input.slot as usize])).collect(),
        });
        Ok(self.pipelines.insert(Pipeline {
            source: source.clone(),
            program,
            places,
            pairs,
            slots,
            writes_storage,
            draw,
        }))
    }

    pub fn destroy(&mut self, gl: &Api, id: PipelineId) {
        let Some(pipeline) = self.pipelines.remove(id) else { return };
        let key = std::ptr::from_ref(pipeline.source.interface());
        self.linked.entry(key).and_modify(|linked| linked.users -= 1);
        if self.linked[&key].users == 0 {
            self.linked.remove(&key);
            // SAFETY: the context is current.
            unsafe { gl.DeleteProgram(pipeline.program) };
        }
    }

    pub fn destroy_all(&mut self, gl: &Api) {
        self.pipelines.keys().collect::<Vec<_>>().into_iter().for_each(|id| self.destroy(gl, id));
    }

    pub fn len(&self) -> usize {
        self.pipelines.len()
    }
}

fn topology(topology: Topology) -> GLenum {
    match topology {
        Topology::TriangleStrip => sys::TRIANGLE_STRIP,
        Topology::Lines => sys::LINES,
        Topology::LineStrip => sys::LINE_STRIP,
        Topology::Points => sys::POINTS,
        Topology::Triangles => sys::TRIANGLES,
    }
}

/// Numbers the bindings of each kind from 0, so that as few as can be are touched.
fn assign_places(program: &Program) -> (Box<[Place]>, Slots) {
    let mut used = Slots { uniform_buffers: LOOSE_UNIFORMS + 1, ..Slots::default() };
    let next = |count: &mut u32| std::mem::replace(count, *count + 1);
    let places = program.interface().bindings.iter().map(|binding| match binding.kind {
        _ if binding.stages.is_empty() => Place::Unused,
        BindingKind::Sampled { dimension, .. } => {
            Place::Texture { unit: next(&mut used.textures), target: Target::seen_as(dimension) }
        }
        BindingKind::StorageImage { dimension, reads, writes, .. } => {
            let access = match (reads, writes) {
                (true, true) => sys::READ_WRITE,
                (false, true) => sys::WRITE_ONLY,
                (_, false) => sys::READ_ONLY,
            };
            Place::Image { unit: next(&mut used.images), target: Target::seen_as(dimension), access }
        }
        BindingKind::Texture { .. } | BindingKind::Sampler => Place::Unused,
        BindingKind::UniformBuffer { .. } => Place::UniformBuffer(next(&mut used.uniform_buffers)),
        BindingKind::StorageBuffer { .. } => Place::StorageBuffer(next(&mut used.storage_buffers)),
    });
    (places.collect(), used)
}

/// Finds the pairs by the names that the GLSL gives them.
fn assign_pairs(program: &Program, used: &mut Slots) -> Box<[Pair]> {
    let bindings = &program.interface().bindings;
    let texts = program.stages().iter().map(|code| &code.glsl_450);
    let words = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
    let names: BTreeSet<_> = words.filter_map(|word| word.strip_prefix("fw_binding_")?.split_once("_with_")).collect();
    let mut pairs = Vec::new();
    for (first, with) in names {
        let Ok(start) = first.parse::<usize>() else { continue };
        let sampler = with.parse().ok().filter(|&index: &usize| index < bindings.len());
        let run = bindings.iter().enumerate().skip(start).take_while(|(index, it)| *index == start || it.element > 0);
        for (texture, binding) in run {
            let BindingKind::Texture { dimension, .. } = binding.kind else { continue };
            let name = element_name(&format!("fw_binding_{first}_with_{with}"), binding.element);
            pairs.push(Pair { texture, sampler, unit: used.textures, target: Target::seen_as(dimension), name });
            used.textures += 1;
        }
    }
    pairs.into()
}

/// The first element goes by the array's own name, as a variable that is no array does.
fn element_name(array: &str, element: u32) -> String {
    if element == 0 { array.to_owned() } else { format!("{array}[{element}]") }
}

fn check_room(gl: &Api, program: &Program, used: Slots) -> Result<()> {
    let counts = |slots: Slots| [slots.textures, slots.images, slots.uniform_buffers, slots.storage_buffers];
    if counts(used).into_iter().zip(counts(gl.slots)).any(|(used, most)| used > most) {
        let message = format!("\"{}\" binds more textures or buffers than this context has room for", program.name());
        return Err(Error::new(if gl.features.full { ErrorKind::Limit } else { ErrorKind::Unsupported }, message));
    }
    Ok(())
}

pub(crate) fn link(gl: &Api, source: &Program, waits: bool) -> Result<Name> {
    let mut program = 0;
    // SAFETY: the context is current.
    gl.checked("a program", || program = unsafe { gl.CreateProgram() })?;
    let built =
        source.stages().iter().try_for_each(|code| attach(gl, program, source.name(), code, waits)).and_then(|()| {
            // SAFETY: the context is current.
            gl.checked("a program", || unsafe { gl.LinkProgram(program) })
        });
    // SAFETY: the context is current.
    built.inspect_err(|_| unsafe { gl.DeleteProgram(program) }).map(|()| program)
}

fn attach(gl: &Api, program: Name, name: &str, code: &StageCode, waits: bool) -> Result<()> {
    let text = if gl.features.full { Some(&code.glsl_450) } else { code.glsl_330.as_ref() };
    let text = text.filter(|text| !text.is_empty()).ok_or_else(|| {
        let message = match code.glsl_450.is_empty() {
            true => format!("\"{name}\" was compiled without GLSL for OpenGL"),
            false => format!("\"{name}\" needs OpenGL 4.5, and this context has {}", gl.string(sys::VERSION)),
        };
        Error::new(ErrorKind::Unsupported, message)
    })?;
    let kind = match code.stage {
        Stages::VERTEX => sys::VERTEX_SHADER,
        Stages::FRAGMENT => sys::FRAGMENT_SHADER,
        _ => sys::COMPUTE_SHADER,
    };
    let mut is_compiled = 1;
    // SAFETY: the context is current, reads the text by its length, and writes one status and a bounded log.
    unsafe {
        let mut shader = 0;
        gl.checked("a shader", || shader = gl.CreateShader(kind))?;
        gl.AttachShader(program, shader);
        // It lives on for as long as it is attached.
        gl.DeleteShader(shader);
        gl.ShaderSource(shader, 1, &text.as_ptr().cast(), &(text.len() as GLint));
        gl.checked("a shader", || gl.CompileShader(shader))?;
        if waits {
            gl.GetShaderiv(shader, sys::COMPILE_STATUS, &mut is_compiled);
        }
        let get_log = |room, length, text| gl.GetShaderInfoLog(shader, room, length, text);
        if is_compiled == 0 { Err(refusal(name, get_log)) } else { Ok(()) }
    }
}

fn refusal(name: &str, get_log: impl FnOnce(GLsizei, *mut GLsizei, *mut GLchar)) -> Error {
    let (mut log, mut length) = (vec![0_u8; 8192], 0);
    get_log(log.len() as GLsizei, &raw mut length, log.as_mut_ptr().cast());
    log.truncate(length as usize);
    let message = format!("the OpenGL driver refused \"{name}\":\n{}", String::from_utf8_lossy(&log).trim_end());
    Error::new(ErrorKind::Shader, message)
}

/// Tells the program where its bindings are. The driver may have dropped any of them.
fn connect(gl: &Api, pipeline: &Pipeline) {
    let (program, earlier) = (pipeline.program, gl.count(sys::CURRENT_PROGRAM));
    let bindings = (0_u32..).zip(&pipeline.source.interface().bindings);
    let names = bindings
        .map(|(index, it)| element_name(&format!("fw_binding_{}", index.saturating_sub(it.element)), it.element));
    let pairs =
        pipeline.pairs.iter().map(|pair| (pair.name.clone(), Place::Texture { unit: pair.unit, target: pair.target }));
    let loose = ("fw_uniforms".to_owned(), Place::UniformBuffer(LOOSE_UNIFORMS));
    let all = names.zip(pipeline.places.iter().copied()).chain(pairs).chain([loose]);
    let exists = |block: &u32| *block != sys::INVALID_INDEX;
    // SAFETY: the context is current, and each name ends in a zero.
    unsafe {
        gl.UseProgram(program);
        for (name, place) in all {
            let name = CString::new(name).unwrap_or_default();
            let name = name.as_ptr();
            match place {
                Place::Unused => {}
                Place::Texture { unit, .. } | Place::Image { unit, .. } => {
                    gl.Uniform1i(gl.GetUniformLocation(program, name), unit as GLint);
                }
                Place::UniformBuffer(index) => {
                    if let Some(block) = Some(gl.GetUniformBlockIndex(program, name)).filter(exists) {
                        gl.UniformBlockBinding(program, block, index);
                    }
                }
                Place::StorageBuffer(index) => {
                    let block = gl.GetProgramResourceIndex(program, sys::SHADER_STORAGE_BLOCK, name);
                    if exists(&block) {
                        gl.ShaderStorageBlockBinding(program, block, index);
                    }
                }
            }
        }
        gl.UseProgram(if gl.IsProgram(earlier) != 0 { earlier } else { 0 });
    }
}
