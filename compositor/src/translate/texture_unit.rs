//! A `texture_unit` block.

use framewright::Shape;
use glam::Mat4;

use super::arguments::{Arguments, Choices, choose, number};
use super::drafts::UnitDraft;
use super::{Keywords, Translator, sampler};
use crate::model::{Combine, Content, PixelFormat, TextureUnit};
use crate::problem::{Name, Result};
use crate::script::Object;

const MAX_FRAMES: usize = 1024;
const SHAPES: Choices<Shape> = &[
    ("1d", Shape::Flat),
    ("2d", Shape::Flat),
    ("3d", Shape::Volume),
    ("cubic", Shape::Cube),
    ("2darray", Shape::Array),
    ("2d_array", Shape::Array),
];
const COMBINES: Choices<Combine> = &[
    ("replace", Combine::Replace),
    ("add", Combine::Add),
    ("modulate", Combine::Modulate),
    ("alpha_blend", Combine::AlphaBlend),
];

/// `sky.png` with a suffix before its extension.
fn with_suffix(name: &Name, suffix: impl std::fmt::Display) -> Name {
    let (stem, extension) = name.text.split_at(name.text.rfind('.').unwrap_or(name.text.len()));
    Name { text: format!("{stem}_{suffix}{extension}").into(), place: name.place.clone() }
}

fn faces_of(name: &Name) -> Content {
    match name.text.to_ascii_lowercase().ends_with(".dds") {
        true => Content::Named { frames: vec![name.clone()], seconds: 0.0 },
        false => Content::Faces(["rt", "lf", "up", "dn", "fr", "bk"].map(|face| with_suffix(name, face)).into()),
    }
}

fn is_format(word: &Name) -> bool {
    word.text.to_ascii_uppercase().starts_with("PF_")
}

/// Ogre compresses nothing, so with such a format a file keeps its own.
fn is_compressed(format: &Name) -> bool {
    let format = format.text.to_ascii_uppercase();
    ["PF_DXT", "PF_BC", "PF_ETC", "PF_ATC", "PF_ASTC", "PF_PVRTC", "PF_UNKNOWN"]
        .iter()
        .any(|start| format.starts_with(start))
}

fn texture(draft: &mut UnitDraft, args: &mut Arguments<'_>) -> Result<()> {
    let unit = &mut draft.unit;
    let name = args.name()?;
    loop {
        if let Some(shape) = args.optional(|word| choose(word, SHAPES)) {
            unit.shape = shape;
        } else if let Some(mips) =
            args.optional(|word| if word.is("unlimited") { Some(f64::MAX) } else { number(word) })
        {
            unit.extra_mips = if mips < 0.0 { u8::MAX } else { mips as u8 };
        } else if args.flag("alpha") {
            unit.is_alpha = true;
        } else if args.flag("gamma") {
            unit.gamma = true;
        } else if let Some(format) = args.optional(|word| is_format(word).then_some(word)) {
            match PixelFormat::named(format.as_str()) {
                Some(known) if !known.format.is_integer() && !known.format.is_depth() => unit.format = Some(known),
                _ if is_compressed(format) => {}
                _ => draft.lacks = Some(format.place.lacks(format_args!("loading a file as {format}"))),
            }
        } else {
            break;
        }
    }
    unit.content =
        if unit.shape == Shape::Cube { faces_of(&name) } else { Content::Named { frames: vec![name], seconds: 0.0 } };
    Ok(())
}

fn animation(unit: &mut TextureUnit, args: &mut Arguments<'_>) -> Result<()> {
    let first = args.name()?;
    let is_numbered = args.left() == 2 && args.peek().and_then(number).is_some();
    let count = if is_numbered { args.integer()? } else { args.left().max(1) };
    if !(1..=MAX_FRAMES).contains(&count) {
        return Err(args.keyword.place.error(format!("an animation has 1 to {MAX_FRAMES} frames, not {count}")));
    }
    let frames = if is_numbered {
        // A long name costs as much memory as several words.
        args.spend(count * (1 + first.text.len() / 32))?;
        (0..count).map(|frame| with_suffix(&first, frame)).collect()
    } else {
        [Ok(first)].into_iter().chain((1..count).map(|_| args.name())).collect::<Result<_>>()?
    };
    unit.content = Content::Named { frames, seconds: args.real()? };
    Ok(())
}

fn cube(draft: &mut UnitDraft, args: &mut Arguments<'_>) -> Result<()> {
    draft.unit.shape = Shape::Cube;
    draft.unit.content = if args.left() < 6 {
        faces_of(&args.name()?)
    } else {
        let [front, back, left, right, up, down] = [(); 6].map(|()| args.name());
        Content::Faces(vec![right?, left?, up?, down?, front?, back?])
    };
    if !args.choice(&[("combinedUVW", true), ("separateUV", false)])? {
        draft.lacks = Some(args.keyword.place.lacks("a cube of separate 2D textures"));
    }
    Ok(())
}

fn content_type(unit: &mut TextureUnit, args: &mut Arguments<'_>) -> Result<()> {
    if args.flag("shadow") {
        unit.content = Content::Shadow;
    } else if args.choice(&[("compositor", true), ("named", false), ("shadow", false)])? {
        unit.content = Content::Compositor {
            compositor: args.name()?,
            texture: args.name()?,
            attachment: args.optional_integer()?.unwrap_or(0),
        };
    }
    Ok(())
}

const KEYWORDS: Keywords<UnitDraft> = &[
    ("texture", texture),
    ("anim_texture", |draft, args| animation(&mut draft.unit, args)),
    ("cubic_texture", cube),
    ("content_type", |draft, args| content_type(&mut draft.unit, args)),
    ("texture_alias", |draft, args| args.name().map(|alias| draft.alias = Some(alias))),
    ("unordered_access_mip", |draft, args| {
        args.integer().map(|mip: i8| draft.unit.image_mip = mip.max(0).cast_unsigned())
    }),
    ("colour_op", |draft, args| args.choice(COMBINES).map(|combine| draft.unit.combine = combine)),
    ("scale", |draft, args| args.reals().map(|scale| draft.unit.transform.scale = scale.into())),
    ("scroll", |draft, args| args.reals().map(|scroll| draft.unit.transform.scroll = scroll.into())),
    ("scroll_anim", |draft, args| args.reals().map(|speed| draft.unit.transform.scroll_speed = speed.into())),
    ("rotate", |draft, args| args.real().map(|angle| draft.unit.transform.rotate = angle)),
    ("rotate_anim", |draft, args| args.real().map(|speed| draft.unit.transform.rotate_speed = speed)),
    ("transform", |draft, args| {
        args.reals().map(|rows| draft.unit.transform.matrix = Some(Mat4::from_cols_array(&rows).transpose()))
    }),
    ("wave_xform", |draft, args| {
        draft.unit.waves = Some(args.lack());
        Ok(())
    }),
    ("colour_op_ex alpha_op_ex", |draft, args| {
        draft.unit.fixed_function = Some(args.lack().note("give the pass a fragment program"));
        Ok(())
    }),
    ("env_map", |draft, args| {
        let is_on = !args.flag("off");
        draft.generates_coordinates = is_on.then(|| args.lack().note("give the pass a vertex and a fragment program"));
        Ok(())
    }),
    ("tex_coord_set", |draft, args| args.integer().map(|set| draft.unit.coordinate_set = set)),
    // These are for Direct3D 9, and for devices with one texture unit.
    ("binding_type colour_op_multipass_fallback", |_, args| args.ignore()),
];

impl Translator<'_> {
    pub(super) fn texture_unit(&mut self, object: &Object) -> UnitDraft {
        let mut draft = UnitDraft { alias: object.name().cloned(), ..UnitDraft::default() };
        self.children(object, &mut draft, &[KEYWORDS, sampler::KEYWORDS], |_, draft, block| {
            let class = &block.class;
            if class.is("texture_source") {
                draft.lacks = Some(class.place.lacks("\"texture_source\"").note("have the host supply the texture"));
            } else if class.is("rtshader_system") {
                draft.unit.fixed_function =
                    Some(class.place.lacks("\"rtshader_system\"").note("give the pass a fragment program"));
            }
            Ok(class.is("texture_source") || class.is("rtshader_system"))
        });
        draft.unit.sampler = draft.sampler.finish();
        draft
    }
}
