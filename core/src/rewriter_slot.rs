//! Who gives a renderer its rewriter. The rule is at [`Renderer::set_rewriter`](crate::Renderer::set_rewriter).

use crate::Result;
use crate::backend::DeviceFacts;
use crate::rewrite::{Group, Replacement, Rewriter, Urgency};

/// Who gave it. Each displaces only those before it in this order, but the host may also displace its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Provider {
    #[default]
    Nobody,
    Filter,
    Chain,
    Host,
}

#[derive(Default)]
pub(crate) struct RewriterSlot {
    pub rewriter: Option<Box<dyn Rewriter>>,
    pub provider: Provider,
}

impl RewriterSlot {
    pub fn of_host(rewriter: impl Rewriter + 'static) -> Self {
        Self { rewriter: Some(Box::new(rewriter)), provider: Provider::Host }
    }

    /// Takes the rewriter that `make` gives, unless it has one from this provider or from a later one.
    pub fn offer(&mut self, provider: Provider, make: impl FnOnce() -> Box<dyn Rewriter>) {
        if provider > self.provider {
            tracing::debug!(?provider, "the renderer takes a rewriter");
            *self = Self { rewriter: Some(make()), provider };
        }
    }
}

/// A rewriter that builds filters, and leaves all other passes as they are written.
pub(crate) struct FiltersOnly<R>(pub R);

// The trait's defaults refuse to study, fuse or promote anything.
impl<R: Rewriter> Rewriter for FiltersOnly<R> {
    fn replace(&mut self, group: &Group, facts: &DeviceFacts, urgency: Urgency) -> Result<Option<Replacement>> {
        self.0.replace(group, facts, urgency)
    }

    fn builds_ended(&self) -> u64 {
        self.0.builds_ended()
    }
}
