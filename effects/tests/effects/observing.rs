//! What an engine's `tracing` subscriber hears.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use framewright::backend::Null;
use framewright::{Format, TextureDesc};
use framewright_effects::Effects;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::support::chain_of;

/// The name of each span, and the message of each event.
#[derive(Clone, Default)]
struct Heard(Arc<Mutex<Vec<String>>>);

impl Heard {
    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl Subscriber for Heard {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        self.0.lock().unwrap().push(span.metadata().name().to_owned());
        Id::from_u64(1)
    }

    fn event(&self, event: &Event<'_>) {
        event.record(&mut |field: &Field, value: &dyn Debug| {
            self.0.lock().unwrap().extend((field.name() == "message").then(|| format!("{value:?}")));
        });
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn a_subscriber_hears_of_compiling_and_planning_and_then_only_of_recording() {
    let heard = Heard::default();
    // With only one subscriber, `tracing` would remember for all threads that those of other tests have none.
    let _second = tracing::Dispatch::new(Heard::default());
    let _guard = tracing::subscriber::set_default(heard.clone());
    let mut chain = chain_of(&Effects::new().unwrap(), "gaussian-blur");
    let mut renderer = Null::renderer();
    renderer.options().waits_for_kernels = true;
    let mut draw = || {
        let mut frame = renderer.frame();
        let [source, target] =
            ["source", "target"].map(|name| frame.texture(name, TextureDesc::new(8, 8, Format::Rgba8Unorm)));
        let source = frame.clear("clear", source, [0.0; 4]);
        let target = chain.apply(&mut frame, source, target);
        let _readback = frame.read_back("result", target);
        frame.submit(&mut ()).unwrap();
        heard.take()
    };

    let first = draw();
    let spans =
        ["compile", "front end", "link", "targets", "record", "plan", "rewrite", "build kernel", "create pipeline"];
    for words in spans.into_iter().chain(["no cached plan fits the frame", "a heap is allocated"]) {
        assert!(first.iter().any(|heard| heard == words), "\"{words}\" is not in {first:?}");
    }
    assert_eq!(draw(), ["record"]);
}
