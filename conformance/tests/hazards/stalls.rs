//! A queue that stops, with no word from the driver.

use std::time::Duration;

use framewright::backend::Timeout;
use framewright::{ErrorKind, Readback, Renderer, Result};
use framewright_vulkan::{Settings, Vulkan};

use crate::checker::FaultKind;
use crate::driver::{Driver, Queues};
use crate::passes::PICTURE;
use crate::rig::{has_arrived, start};

const PATIENCE: Duration = Duration::from_millis(1500);

fn start_with_patience(driver: &Driver) -> Renderer<Vulkan> {
    // SAFETY: the driver keeps to the specification, and each caller keeps it for longer than the renderer.
    unsafe { Vulkan::headless_with(driver.entry(), &Settings::new().timeout(PATIENCE)) }.unwrap()
}

fn submit(renderer: &mut Renderer<Vulkan>) -> Result<Readback> {
    let mut frame = renderer.frame();
    let picture = frame.texture("picture", PICTURE);
    let picture = frame.clear("clear", picture, [1.0; 4]);
    let readback = frame.read_back("result", picture);
    frame.submit(&mut ()).map(|_| readback)
}

#[test]
fn each_wait_ends_at_the_hosts_deadline_and_names_the_frame() {
    for queues in Queues::ALL {
        let driver = Driver::new(queues);
        let mut renderer = start_with_patience(&driver);
        let _first = submit(&mut renderer).unwrap();
        renderer.finish().unwrap();

        driver.state().sabotage.is_stalled = true;
        let [second, third] = [(); 2].map(|()| submit(&mut renderer).unwrap());
        let errors = [submit(&mut renderer).err(), renderer.finish().err(), renderer.receive(third).err()];
        for error in errors.map(Option::unwrap) {
            assert_eq!(error.kind(), ErrorKind::Timeout);
            assert!(error.to_string().contains("frame 2 after 1.5s"), "{error}");
        }
        assert_eq!(driver.state().expired_waits, [PATIENCE; 3]);

        // It was only slow.
        driver.state().sabotage.is_stalled = false;
        let fourth = submit(&mut renderer).unwrap();
        renderer.finish().unwrap();
        assert!(has_arrived(&second) && has_arrived(&fourth));
        drop(renderer);
        assert!(driver.verdict().is_empty());
    }
}

#[test]
fn dropping_a_stalled_renderer_waits_once_and_frees_nothing_that_is_in_use() {
    for frames in [0, 1, 2] {
        let driver = Driver::new(Queues::TwoFamilies);
        let mut renderer = start(&driver).unwrap();
        driver.state().sabotage.is_stalled = true;
        (0..frames).for_each(|_| drop(submit(&mut renderer).unwrap()));
        drop(renderer);

        let waits = std::mem::take(&mut driver.state().expired_waits);
        assert!(matches!(waits[..], [Timeout::HARDWARE | Timeout::SOFTWARE]), "{frames} frames: {waits:?}");
        let faults = driver.verdict();
        assert!(faults.iter().all(|fault| fault.kind == FaultKind::Leak), "{faults:#?}");
    }
}
