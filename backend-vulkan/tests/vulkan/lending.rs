//! What a host may keep for itself: views, addresses and the pipeline cache.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use framewright::{ErrorKind, Format, Result};
use framewright_vulkan::ash::vk;
use framewright_vulkan::{Released, Settings};

use crate::common::{Kit, SMALL, Validated, run};

/// The views that a native pass gets of `count` transients of this side.
fn views_of(renderer: &mut Validated, count: usize, side: u32) -> HashSet<vk::ImageView> {
    let views = Arc::new(Mutex::new(HashSet::new()));
    let mut frame = renderer.frame();
    let cleared = |_| {
        let texture = frame.texture("material", SMALL.sized(side, side).format(Format::R8Unorm));
        frame.clear("clear", texture, [0.0; 4])
    };
    let textures: Vec<_> = (0..count).map(cleared).collect();
    let mut pass = frame.compute("heap");
    for &texture in &textures {
        pass.sample(texture);
    }
    let found = views.clone();
    pass.side_effect();
    pass.native(move |gpu, _: &mut ()| {
        for &texture in &textures {
            found.lock().unwrap().insert(gpu.texture(texture)?.view);
        }
        Ok(())
    });
    frame.submit(&mut ()).unwrap();
    views.lock().unwrap().clone()
}

#[test]
fn a_view_lasts_until_the_host_is_told_and_it_is_told_of_each() {
    let mut renderer = Validated::new();
    let released = Arc::new(Mutex::new(HashSet::new()));
    let noted = released.clone();
    renderer.backend().on_release(move |what| {
        if let Released::View(view) = what {
            noted.lock().unwrap().insert(view);
        }
    });
    let views = views_of(&mut renderer, 200, 4);
    assert_eq!(views.len(), 200);
    assert_eq!(views_of(&mut renderer, 200, 4), views, "a frame that repeats has the same views");
    assert!(released.lock().unwrap().is_disjoint(&views));

    views_of(&mut renderer, 1, 16);
    renderer.trim().unwrap();
    renderer.finish().unwrap();
    renderer.trim().unwrap();
    assert!(released.lock().unwrap().is_superset(&views));
}

/// The addresses of a transient, of a slice of it, and of another transient.
fn addresses(renderer: &mut Validated) -> Result<Vec<u64>> {
    let addresses = Arc::new(Mutex::new(Vec::new()));
    let mut frame = renderer.frame();
    let [first, second] = ["first", "second"].map(|name| {
        let buffer = frame.buffer(name, 1024);
        frame.fill("zero", buffer, 0)
    });
    let mut pass = frame.compute("follow pointers");
    pass.read_storage(first).read_storage(second).side_effect();
    let found = addresses.clone();
    pass.native(move |gpu, _: &mut ()| {
        for buffer in [first, first.slice(256..512), second] {
            found.lock().unwrap().push(gpu.address(buffer)?);
        }
        Ok(())
    });
    frame.submit(&mut ())?;
    Ok(addresses.lock().unwrap().clone())
}

#[test]
fn transient_buffers_have_addresses_where_the_device_has_them() {
    let found = addresses(&mut Validated::with(Settings::new().native_abilities(true))).unwrap();
    assert!(found[0] != 0 && found[1] == found[0] + 256 && found[2].abs_diff(found[0]) >= 1024, "{found:?}");

    let error = addresses(&mut Validated::with(Settings::new().native_abilities(false))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(["follow pointers", "first"].iter().all(|name| error.to_string().contains(name)), "{error}");
}

#[test]
fn a_saved_pipeline_cache_is_taken_again_and_a_damaged_one_does_no_harm() {
    let kit = Kit::new();
    let draw_and_save = |saved: &[u8]| {
        let mut renderer = Validated::with(Settings::new().saved_pipelines(saved));
        assert_eq!(run(&mut renderer, |graph| kit.relay(graph, 3)), Kit::relayed(3));
        renderer.backend().save_pipelines().unwrap()
    };
    let saved = draw_and_save(&[]);
    assert!(saved.len() >= size_of::<vk::PipelineCacheHeaderVersionOne>());
    let mut damaged = saved.clone();
    damaged[saved.len() / 2] ^= 1;
    for bytes in [&saved[..], &saved[..saved.len() - 1], &saved[..3], &damaged] {
        assert!(!draw_and_save(bytes).is_empty());
    }
}
