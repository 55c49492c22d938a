//! The image barriers of the last frame, in order. Frames repeat, so most need not be translated again.

use ash::vk;
use framewright::Queue;
use framewright::backend::Barrier;

/// All that a translation depends on. A texture's id is never given to another image.
type Key = (Barrier, Queue, bool);

#[derive(Default)]
pub(crate) struct Memo {
    keys: Vec<Key>,
    images: Vec<vk::ImageMemoryBarrier2<'static>>,
    /// How far this frame has come.
    position: usize,
}

impl Memo {
    pub fn rewind(&mut self) {
        self.keys.truncate(self.position);
        self.images.truncate(self.position);
        self.position = 0;
    }

    /// The translations, if the last frame had these barriers at this point.
    #[inline]
    pub fn recall(
        &mut self,
        barriers: &[Barrier],
        queue: Queue,
        has_waited: bool,
    ) -> Option<&[vk::ImageMemoryBarrier2<'static>]> {
        let place = self.position..self.position + barriers.len();
        let mut pairs = self.keys.get(place.clone())?.iter().zip(barriers);
        pairs.all(|(key, barrier)| key.0 == *barrier && (key.1, key.2) == (queue, has_waited)).then(|| {
            self.position = place.end;
            &self.images[place]
        })
    }

    /// `images` has one translation for each barrier.
    pub fn note(
        &mut self,
        barriers: &[Barrier],
        queue: Queue,
        has_waited: bool,
        images: &[vk::ImageMemoryBarrier2<'static>],
    ) {
        let place = self.position..self.keys.len().min(self.position + barriers.len());
        self.keys.splice(place.clone(), barriers.iter().map(|&barrier| (barrier, queue, has_waited)));
        self.images.splice(place, images.iter().copied());
        self.position += barriers.len();
    }
}
