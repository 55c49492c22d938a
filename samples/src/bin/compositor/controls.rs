//! What the user has chosen, beside the effects.

use framewright::Optimize;
use framewright_samples::harness::Api;

use crate::shelf::Page;

pub struct Controls {
    pub backend: Api,
    pub wanted_backend: Option<Api>,
    pub optimize: Optimize,
    pub page: Page,
    pub is_wireframe: bool,
    pub is_paused: bool,
    pub has_panel: bool,
    pub has_details: bool,
    /// Why the last change was refused.
    pub refusal: Option<String>,
}

impl Controls {
    pub fn new(backend: Api) -> Self {
        Self {
            backend,
            wanted_backend: None,
            optimize: Optimize::default(),
            page: Page::Light,
            is_wireframe: false,
            is_paused: false,
            has_panel: true,
            has_details: false,
            refusal: None,
        }
    }
}
