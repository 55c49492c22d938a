//! Layouts, queue family ownership, and whether contents are defined.

use ash::vk::ImageLayout;

use super::resource::{Contents, Loss, Part, Release, Resource};
use super::{Access, Barrier, Effect, FaultKind, QueueInfo, Region};

pub type Complaint = (FaultKind, String);

pub fn expect_layout(resource: &Resource, region: &Region, layout: ImageLayout) -> Option<Complaint> {
    let wrong = resource.parts.iter().find(|part| region.contains(&part.region) && part.layout != layout)?;
    let Part { region, layout: actual, contents, .. } = wrong;
    Some((FaultKind::WrongLayout, format!("{region:?} is in {actual:?}, not {layout:?}; it is {contents:?}")))
}

pub fn access(resource: &mut Resource, access: &Access, family: u32) -> Option<Complaint> {
    let mut complaint = access.layout.and_then(|layout| expect_layout(resource, &access.region, layout));
    // A buffer has no transition to mark a fresh start, so its first write does.
    if !resource.is_image && !resource.is_tenant && access.effect == Effect::Fills {
        resource.parts.iter_mut().for_each(|part| part.contents = Contents::Blank);
    }
    let mut is_all_blank = true;
    for part in resource.parts.iter_mut().filter(|part| access.region.contains(&part.region)) {
        complaint = complaint.or(take_ownership(part, family));
        is_all_blank &= part.contents == Contents::Blank;
        match (access.effect, part.contents) {
            (Effect::Needs, Contents::Lost(Loss::NotTransferred)) => {
                complaint.get_or_insert_with(|| (FaultKind::Ownership, format!("family {family} never acquired it")));
            }
            (Effect::Needs, lost @ (Contents::Lost(_) | Contents::Blank))
                if resource.is_image || lost != Contents::Blank =>
            {
                complaint.get_or_insert_with(|| (FaultKind::LostContents, format!("{:?} is {lost:?}", part.region)));
            }
            (Effect::Fills, _) => part.contents = Contents::Whole,
            (Effect::Patches, Contents::Blank) => part.contents = Contents::Partial,
            (Effect::Spoils, _) => part.contents = Contents::Lost(Loss::NotStored),
            _ => {}
        }
    }
    // A command is given more of a buffer than it may read, so only some of that need have been written.
    let reads_nothing = access.effect == Effect::Needs && is_all_blank;
    complaint.or_else(|| reads_nothing.then(|| (FaultKind::LostContents, "nothing has written it".to_owned())))
}

/// A family may take a resource without a transfer, at the price of its contents.
fn take_ownership(part: &mut Part, family: u32) -> Option<Complaint> {
    if part.owner.replace(family).is_some_and(|owner| owner != family) && part.contents != Contents::Blank {
        part.contents = Contents::Lost(Loss::NotTransferred);
    }
    part.release.take().map(|release| (FaultKind::Ownership, format!("{release:?} has had no acquire")))
}

/// A barrier that changes the layout, the owner, or both.
pub fn transition(resource: &mut Resource, barrier: &Barrier, region: &Region, queue: QueueInfo) -> Option<Complaint> {
    let half = barrier.families.map(|families| Release { families, layouts: barrier.layouts });
    let acquire = half.filter(|half| half.families[0] != queue.family);
    let mut complaint = match (barrier.layouts, acquire) {
        (Some([_, ImageLayout::UNDEFINED]), _) => {
            Some((FaultKind::WrongLayout, "no image can become UNDEFINED".into()))
        }
        (Some([ImageLayout::UNDEFINED, _]) | None, _) | (_, Some(_)) => None,
        (Some([old, _]), None) => expect_layout(resource, region, old),
    };
    for part in resource.parts.iter_mut().filter(|part| region.contains(&part.region)) {
        if let Some(acquire) = acquire {
            let release = part.release.take();
            if release != Some(acquire) || acquire.families[1] != queue.family {
                let text = || format!("the acquire of {acquire:?} follows {release:?}");
                complaint.get_or_insert_with(|| (FaultKind::Ownership, text()));
            }
            part.owner = Some(queue.family);
        } else {
            complaint = complaint.or(take_ownership(part, queue.family));
            part.release = half;
        }
        if let Some([old, new]) = barrier.layouts {
            part.layout = new;
            if old == ImageLayout::UNDEFINED {
                part.contents = Contents::Blank;
            } else if part.contents == Contents::Lost(Loss::NotTransferred) {
                let text = || format!("family {} keeps contents that it never acquired", queue.family);
                complaint.get_or_insert_with(|| (FaultKind::Ownership, text()));
            }
        }
    }
    complaint
}
