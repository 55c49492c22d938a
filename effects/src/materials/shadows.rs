//! Fits a shadow map around a light's casters.
//!
//! Every kind of light has the same flat, square map, so that each can take over the memory of the one before on any
//! back end. A point light's holds the six faces of a cube, three across and two down.

use framewright::{Error, ErrorKind, Format, Rect, Result, TextureDesc};
use framewright_shader::automatic::{Camera, Light, LightKind};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use super::Bounds;

/// A perspective map's near plane, as a share of its far plane.
const NEAR_SHARE: f32 = 1.0 / 1024.0;
/// The texels around a view that only the filter reaches.
const GUARD_TEXELS: f32 = 4.0;
/// A wider spot light would waste most of one view, so it gets a point light's six.
const WIDEST_CONE: f32 = 2.1;
const MIN_SIZE: u32 = 64;

/// What `lights/shadow.glsl` must agree on.
pub(crate) fn shadow_defines() -> [(String, String); 2] {
    [("NEAR_SHARE", NEAR_SHARE), ("GUARD_TEXELS", GUARD_TEXELS)]
        .map(|(name, value)| (name.into(), format!("{value:?}")))
}

/// How shadow maps are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadows {
    /// The width and height of each light's map, from 64. By default 2,048.
    pub size: u32,
    /// How far from the camera shadows must reach. By default they reach its far plane; less makes them sharper.
    pub distance: f32,
    /// How many texels of their own slope casters are pushed away from the light. By default 2.
    pub slope_bias: f32,
}

impl Default for Shadows {
    fn default() -> Self {
        Self { size: 2048, distance: f32::INFINITY, slope_bias: 2.0 }
    }
}

/// How one light's map is drawn and read.
pub(super) struct Fitted {
    pub views: SmallVec<[(Camera, Rect); 6]>,
    /// From the world to uv and depth or, for six faces, to the light's surroundings with the far planes at 1.
    pub matrix: Mat4,
}

fn looking(from: Vec3, along: Vec3, up: Vec3) -> Mat4 {
    let right = along.cross(up).normalize();
    Mat4::from_mat3(Mat3::from_cols(right, right.cross(along), -along).transpose()) * Mat4::from_translation(-from)
}

/// The view of a cube's face, in Ogre's order: +x, -x, +y, -y, -z, +z.
pub(super) fn cube_face(from: Vec3, face: usize) -> Mat4 {
    let along = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Z, Vec3::Z][face % 6];
    looking(from, along, if along.y == 0.0 { Vec3::Y } else { Vec3::Z * along.y })
}

/// A camera that sees `reach` to each side for each unit of distance.
pub(super) fn perspective(view: Mat4, reach: Vec2, near: f32, far: f32) -> Camera {
    Camera::perspective(view, 2.0 * reach.y.atan(), reach.x / reach.y, near, far)
}

/// How much wider a view of so many texels must be, to leave the guard free.
fn widening(texels: u32) -> f32 {
    texels as f32 / (texels as f32 - 2.0 * GUARD_TEXELS)
}

impl Shadows {
    /// With maps of another size.
    #[must_use]
    pub const fn size(self, size: u32) -> Self {
        Self { size, ..self }
    }

    /// Reaching only so far from the camera.
    #[must_use]
    pub const fn distance(self, distance: f32) -> Self {
        Self { distance, ..self }
    }

    pub(super) fn desc(&self) -> Result<TextureDesc> {
        let Self { size, distance, slope_bias } = *self;
        let fault = match () {
            _ if size < MIN_SIZE => format!("a shadow map is at least {MIN_SIZE} texels wide, not {size}"),
            _ if distance.is_nan() || distance <= 0.0 => format!("shadows must reach farther than 0, not {distance}"),
            _ if !slope_bias.is_finite() => format!("the shadows' slope bias must be finite, not {slope_bias}"),
            _ => return Ok(TextureDesc::new(size, size, Format::Depth32Float)),
        };
        Err(Error::new(ErrorKind::Invalid, fault))
    }

    /// `None` if nothing can cast a shadow. Receivers need no room: beyond the far plane they compare as if on it.
    pub(super) fn fit(&self, light: &Light, viewer: &Camera, casters: impl Iterator<Item = Bounds>) -> Option<Fitted> {
        let corner = viewer.far_corners().into_iter().map(Vec3::length).fold(viewer.far, f32::max);
        let seen = Bounds::new(viewer.position(), self.distance.min(corner));
        let along = light.direction.normalize_or(Vec3::NEG_Z);
        let up = along.any_orthonormal_vector();
        if light.kind == LightKind::Directional {
            let all = casters.reduce(Bounds::union).filter(|all| all.radius > 0.0)?;
            return Some(self.one_view(self.parallel(looking(Vec3::ZERO, along, up), all, seen)));
        }
        let farthest = |bounds: Bounds| light.position.distance(bounds.center) + bounds.radius;
        let far = casters.map(farthest).reduce(f32::max)?.min(farthest(seen)).min(light.attenuation.x);
        let near = Some(far * NEAR_SHARE).filter(|near| *near > 0.0)?;
        if light.kind == LightKind::Spot && light.cone.y <= WIDEST_CONE {
            let reach = Vec2::splat((0.5 * light.cone.y).tan().max(1e-3) * widening(self.size));
            return Some(self.one_view(perspective(looking(light.position, along, up), reach, near, far)));
        }
        let (width, height) = (self.size / 3, self.size / 2);
        let face = |face: u32| {
            let (view, reach) =
                (cube_face(light.position, face as usize), Vec2::new(widening(width), widening(height)));
            (perspective(view, reach, near, far), Rect::new(face % 3 * width, face / 3 * height, width, height))
        };
        let matrix = Mat4::from_scale(Vec3::splat(far.recip())) * Mat4::from_translation(-light.position);
        Some(Fitted { views: (0..6).map(face).collect(), matrix })
    }

    /// A box as wide as the smaller of the two spheres, and as deep as the casters.
    fn parallel(&self, turn: Mat4, casters: Bounds, seen: Bounds) -> Camera {
        let across = if seen.radius < casters.radius { seen } else { casters };
        let radius = across.radius * widening(self.size);
        // Moving by whole texels keeps the edges of shadows from crawling as the camera moves.
        let texel = 2.0 * radius / self.size as f32;
        let center = (turn.transform_point3(across.center).truncate() / texel).round() * texel;
        let depth = 2.0 * casters.radius * widening(self.size);
        let start = turn.transform_point3(casters.center).z + 0.5 * depth;
        let projection = Mat4::from_scale(Vec3::new(radius, -radius, -depth).recip());
        Camera::new(Mat4::from_translation(-center.extend(start)) * turn, projection, 0.0, depth)
    }

    fn one_view(&self, camera: Camera) -> Fitted {
        let to_uv = Mat4::from_cols(Vec4::X * 0.5, Vec4::Y * 0.5, Vec4::Z, Vec4::new(0.5, 0.5, 0.0, 1.0));
        let views = smallvec::smallvec![(camera, Rect::new(0, 0, self.size, self.size))];
        Fitted { views, matrix: to_uv * camera.projection * camera.view }
    }
}
