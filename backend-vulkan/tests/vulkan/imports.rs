use framewright::{Access, Convention, ErrorKind, Layout, Load, Queue, State, Usage};
use framewright_vulkan::{Settings, TextureImport};

use crate::common::{Kit, SIDE, SMALL, Validated};

const EMPTY: State = State::new(Access::empty(), Layout::Undefined);

#[test]
fn pixels_survive_from_any_exit_state_to_the_same_entry_state() {
    let mut renderer = Validated::with(Settings::new().split_queue(true));
    let import = renderer.backend().allocate_texture(SMALL, Usage::TEXTURE).unwrap();
    let states = [
        State::SAMPLED,
        State::ANY,
        State::new(Access::COLOR_ATTACHMENT, Layout::Attachment),
        State::new(Access::COPY_READ, Layout::CopySource),
        State::new(Access::COMPUTE_WRITE, Layout::General).on(Queue::Compute),
        State::new(Access::COPY_WRITE, Layout::CopyDestination),
    ];
    let mut entry = EMPTY;
    for exit in states.into_iter().chain([State::SAMPLED]) {
        // SAFETY: the last frame left it in this state.
        let import = unsafe { import.restate(entry, exit) };
        let mut frame = renderer.frame();
        let mut texture = frame.import("import", &import);
        if entry == EMPTY {
            texture = frame.upload("paint", texture, Kit::picture());
        }
        let result = frame.read_back("result", texture);
        let id = frame.submit(&mut ()).unwrap();
        renderer.wait(id).unwrap();
        assert_eq!(result.take().unwrap().bytes, Kit::picture(), "from {entry:?}");
        entry = exit;
    }
}

#[test]
fn a_bottom_up_import_is_stored_with_its_rows_reversed() {
    let (mut renderer, kit) = (Validated::new(), Kit::new());
    let import = renderer.backend().allocate_texture(SMALL, Usage::TEXTURE).unwrap();
    let mut frame = renderer.frame();
    let (picture, target) =
        (Kit::upload(&mut frame), frame.import("target", &import.clone().convention(Convention::BottomUp)));
    let _ = kit.invert(&mut frame, picture, target);
    frame.submit(&mut ()).unwrap();

    let mut frame = renderer.frame();
    // SAFETY: the last frame left it in this state.
    let stored = frame.import("stored", &unsafe { import.restate(State::ANY, State::ANY) });
    let result = frame.read_back("result", stored);
    let id = frame.submit(&mut ()).unwrap();
    renderer.wait(id).unwrap();
    let expected: Vec<_> = Kit::picture().rchunks(4 * SIDE as usize).flatten().map(|byte| !byte).collect();
    assert_eq!(result.take().unwrap().bytes, expected);
}

#[test]
fn a_dropped_import_loses_its_views_and_keeps_its_image() {
    let mut renderer = Validated::new();
    let owner = renderer.backend().allocate_texture(SMALL, Usage::ATTACHMENT).unwrap();
    for _ in 0..20 {
        let discarded = State::new(Access::ANY_WRITE, Layout::Undefined);
        // SAFETY: `owner` keeps the image alive, and is not imported itself.
        let import = unsafe { TextureImport::new(owner.image(), SMALL, Usage::ATTACHMENT, discarded, State::ANY) };
        let mut frame = renderer.frame();
        let target = frame.import("target", &import);
        drop(import);
        let _ = frame.raster("clear").color(target, Load::Clear([1.0; 4]));
        let id = frame.submit(&mut ()).unwrap();
        assert_eq!(renderer.census().objects, 1);
        renderer.wait(id).unwrap();
        renderer.poll().unwrap();
        assert_eq!(renderer.census().objects, 0);
    }
}

#[test]
fn an_image_of_another_device_is_refused() {
    let (mut renderer, other) = (Validated::new(), Validated::new());
    let import = other.backend().allocate_texture(SMALL, Usage::COPY).unwrap();
    let mut frame = renderer.frame();
    let target = frame.import("stranger", &import);
    let _ = frame.clear("clear", target, [0.0; 4]);
    let error = frame.submit(&mut ()).unwrap_err();
    assert_eq!((error.kind(), error.resource()), (ErrorKind::ForeignHandle, Some("stranger")));
}

#[test]
fn no_description_reaches_the_driver_unchecked() {
    let renderer = Validated::new();
    let nonsense =
        [SMALL.sized(0, 1), SMALL.sized(1 << 30, 1), SMALL.samples(3), SMALL.sized(8, 4).cube(), SMALL.array(1 << 20)];
    for desc in nonsense {
        assert!(renderer.backend().allocate_texture(desc, Usage::SAMPLED).is_err(), "{desc:?}");
    }
    assert_eq!(renderer.backend().allocate_buffer(u64::MAX, Usage::COPY).unwrap_err().kind(), ErrorKind::Limit);
}
