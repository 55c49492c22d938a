//! Read-backs in flight, and the buffers that carry them.

use std::collections::VecDeque;

use super::Graveyard;
use crate::backend::{Device, FrameId, Memory, Object, ResourceDesc, ResourceId, ResourceSpec, Slice};
use crate::declared::Download;
use crate::readback::{Mailbox, ReadbackData};
use crate::resource::{TextureDesc, Usage};
use crate::{Error, ErrorKind, Result};

const MAX_IDLE_FRAMES: u64 = 8;

struct InFlight {
    frame: FrameId,
    staging: Slice,
    texture: Option<TextureDesc>,
    mailbox: Mailbox,
}

#[derive(Default)]
pub(crate) struct Downloads {
    in_flight: VecDeque<InFlight>,
    idle: Vec<(Slice, FrameId)>,
}

impl Downloads {
    /// The buffer that the download is to be copied into.
    pub fn begin(&mut self, download: &Download, frame: FrameId, device: &mut dyn Device) -> Result<Slice> {
        let bytes = download.bytes.end - download.bytes.start;
        let staging = match self.idle.iter().rposition(|(staging, _)| staging.bytes == bytes) {
            Some(index) => self.idle.swap_remove(index).0,
            None => {
                let spec = ResourceSpec::new(ResourceDesc::Buffer(bytes), Usage::COPY_DESTINATION);
                Slice {
                    buffer: device.create_resource("read-back", &spec, Memory::Readback)?.buffer(),
                    offset: 0,
                    bytes,
                }
            }
        };
        self.in_flight.push_back(InFlight {
            frame,
            staging,
            texture: download.texture,
            mailbox: download.mailbox.clone(),
        });
        Ok(staging)
    }

    pub fn abandon(&mut self, frame: FrameId) {
        while let Some(download) = self.in_flight.pop_back_if(|download| download.frame == frame) {
            self.idle.push((download.staging, frame));
        }
    }

    pub fn deliver(&mut self, retired: FrameId, device: &mut dyn Device) -> Result<()> {
        while let Some(InFlight { frame, staging, texture, mailbox }) =
            self.in_flight.pop_front_if(|download| download.frame <= retired)
        {
            self.idle.push((staging, retired));
            if mailbox.is_awaited() {
                let mut bytes = zeroes(staging.bytes)?;
                if !bytes.is_empty() {
                    device.read_buffer(staging.buffer, &mut bytes)?;
                }
                mailbox.exchange(Some(ReadbackData { frame, desc: texture, bytes }));
            }
        }
        Ok(())
    }

    pub fn sweep(&mut self, graveyard: &mut Graveyard, drops_idle: bool) {
        let now = graveyard.last_frame;
        for (staging, _) in self.idle.extract_if(.., |(_, since)| drops_idle || since.0 + MAX_IDLE_FRAMES < now.0) {
            graveyard.bury(Object::Resource(ResourceId::Buffer(staging.buffer)));
        }
    }

    pub fn give_up(&mut self) {
        self.idle.extend(self.in_flight.drain(..).map(|download| (download.staging, download.frame)));
    }
}

fn zeroes(count: u64) -> Result<Vec<u8>> {
    let bytes = usize::try_from(count).ok().and_then(|count| bytemuck::allocation::try_zeroed_vec(count).ok());
    bytes.ok_or_else(|| {
        Error::new(ErrorKind::OutOfMemory, format!("there is no memory for a read-back of {count} bytes"))
    })
}
