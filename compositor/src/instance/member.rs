//! What a chain knows of each of its instances.

use std::sync::{Arc, Weak};

use super::surface::{Keeper, Surface};
use crate::link::{Action, LinkedTechnique};
use crate::model::TextureDef;

/// A member of the chain, and one of its textures.
pub(super) type Owner = (usize, usize);

/// An instance's place in its chain. A new one has no textures yet.
pub(super) struct Membership {
    pub keeper: Arc<Keeper>,
    pub index: usize,
    /// Whether any pass can tell what another left in a depth or stencil buffer.
    pub observes_depth: bool,
    pub sets_stencil: bool,
}

impl Membership {
    pub fn new(technique: &LinkedTechnique) -> Self {
        let actions = || technique.targets.iter().chain([&technique.output]).flat_map(|target| &target.actions);
        let sets_stencil = actions().any(|action| matches!(action, Action::Stencil(Some(_))));
        let draws_scene = actions().any(|action| matches!(action, Action::Custom(..) | Action::Scene(_)));
        let observes_depth = sets_stencil
            || draws_scene
            || technique.draws.iter().any(|draw| draw.groups.is_none() && draw.pass.may_fail_depth);
        Self { keeper: Arc::default(), index: 0, observes_depth, sets_stencil }
    }
}

/// A texture's attachment, and its multisampled twin.
pub(super) type SurfacePair = [Surface; 2];

pub(super) struct Member {
    /// It also tells which instance this is.
    pub keeper: Weak<Keeper>,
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
        let pairs = |def: &TextureDef| def.formats.iter().map(|_| [(); 2].map(|()| Surface::new(&keeper))).collect();
        let surfaces = technique.textures.iter().map(|(def, _)| pairs(def)).collect();
        Self {
            keeper,
            technique: technique.clone(),
            surfaces,
            homes: Vec::new(),
            before,
            covers: false,
            initialised: None,
        }
    }
}

/// What an instance's `input previous` draws.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Before {
    Scene,
    Compositor,
    OtherEffect,
}
