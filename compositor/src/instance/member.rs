//! What a chain knows of each of its instances.
//!
//! An instance owns its `Membership`, which owns a `Keeper`, which owns the instance's lasting textures. The chain owns
//! a `Member` for each instance, whose surfaces point to those weakly. So dropping an instance frees its textures.

use std::sync::{Arc, Weak};

use super::surface::{Keeper, Surface};
use crate::link::{Action, Draw, LinkedTechnique, OwnTexture};

/// One of the textures that the chain's members define.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Owner {
    /// An index into `Shared::members`.
    pub member: usize,
    /// An index into the textures of that one's technique.
    pub texture: usize,
}

/// An instance's place in its chain. A new one has no textures yet.
pub(super) struct Membership {
    pub keeper: Arc<Keeper>,
    /// Its index in `Shared::members`, in this frame.
    pub index: usize,
    /// Whether any pass can tell what another left in a depth or stencil buffer.
    pub observes_depth: bool,
    pub sets_stencil: bool,
}

impl Membership {
    pub fn new(technique: &LinkedTechnique) -> Self {
        let actions = || technique.targets.iter().chain([&technique.output]).flat_map(|target| &target.actions);
        let sets_stencil = actions().any(|action| matches!(action, Action::Stencil(Some(_))));
        let draws_scene = actions().any(|action| matches!(action, Action::Custom { .. } | Action::Scene(_)));
        let tests_depth = technique.draws.iter().any(|draw: &Draw| !draw.is_dispatch() && draw.pass.may_fail_depth);
        let observes_depth = sets_stencil || draws_scene || tests_depth;
        Self { keeper: Arc::default(), index: 0, observes_depth, sets_stencil }
    }
}

/// One attachment of a texture. If it is multisampled, passes draw into one surface and shaders read the other.
pub(super) struct SurfacePair {
    pub resolved: Surface,
    pub multisampled: Surface,
}

impl SurfacePair {
    pub fn with_samples(&mut self, samples: u8) -> &mut Surface {
        if samples > 1 { &mut self.multisampled } else { &mut self.resolved }
    }
}

pub(super) struct Member {
    /// It also tells which instance this is.
    keeper: Weak<Keeper>,
    pub technique: Arc<LinkedTechnique>,
    /// By texture and attachment.
    pub surfaces: Vec<Vec<SurfacePair>>,
    /// By texture, whose surfaces it uses: its own, unless it is pooled.
    pub homes: Vec<Owner>,
    pub before: Before,
    /// Whether its output replaces every texel of its target.
    pub covers: bool,
    /// The generation in which its `only_initial` targets last ran.
    pub initialised: Option<u64>,
}

impl Member {
    pub fn new(membership: &Membership, technique: &Arc<LinkedTechnique>, before: Before) -> Self {
        let keeper = Arc::downgrade(&membership.keeper);
        let pair = |_| SurfacePair { resolved: Surface::new(&keeper), multisampled: Surface::new(&keeper) };
        let pairs = |texture: &OwnTexture| (0..texture.def.formats.len()).map(pair).collect();
        let surfaces = technique.textures.iter().map(pairs).collect();
        let technique = technique.clone();
        Self { keeper, technique, surfaces, homes: Vec::new(), before, covers: false, initialised: None }
    }

    pub fn is(&self, membership: &Membership) -> bool {
        self.keeper.as_ptr() == Arc::as_ptr(&membership.keeper)
    }

    /// A surface that lasts no longer than this member's instance.
    pub fn new_surface(&self) -> Surface {
        Surface::new(&self.keeper)
    }

    pub fn all_surfaces(&self) -> impl Iterator<Item = &Surface> {
        self.surfaces.iter().flatten().flat_map(|pair| [&pair.resolved, &pair.multisampled])
    }
}

/// What an instance's `input previous` draws.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Before {
    Scene,
    Compositor,
    OtherEffect,
}
