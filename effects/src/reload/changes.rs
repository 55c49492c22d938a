//! Waits for changes to a set of paths.
//!
//! It watches the folders on the way to them, never the files: an editor that saves by renaming replaces the file, and
//! a watch on that would end with the first save.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant, SystemTime};

use framewright::{Error, ErrorKind, Result};
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// One save is several events. It counts as over after this long with no more, or else after the longest time.
const QUIET: Duration = Duration::from_millis(30);
const MAX_SAVE_TIME: Duration = Duration::from_millis(500);
/// File times lag the clock by up to a tick.
const TICK: Duration = Duration::from_millis(20);
/// Links can run in a circle.
const MAX_LINKS: usize = 40;
/// On Apple's systems a watch hears all that happens below its folder, so only the nearest folder gets one.
const MAX_FOLDERS_ABOVE: usize = if cfg!(target_vendor = "apple") { 1 } else { usize::MAX };

/// In a watched folder only these count when they are written, so that a log beside them does not.
const EXTENSIONS: &str = "cfg comp compositor cube dds exr frag glsl h jpeg jpg material os png program tga vert";

pub(super) enum Message {
    Changed(Event),
    Stop,
}

pub(super) struct Changes {
    given: BTreeSet<PathBuf>,
    /// The given paths as events spell them, and what they link to.
    real: BTreeSet<PathBuf>,
    /// The folders and links that lead to them. Replacing one changes what a given path means.
    way: BTreeSet<PathBuf>,
    watcher: Option<RecommendedWatcher>,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

impl Changes {
    pub fn new() -> (Self, Sender<Message>) {
        let (sender, messages) = channel();
        let (given, real, way, watcher) = Default::default();
        (Self { given, real, way, watcher, sender: sender.clone(), messages }, sender)
    }

    /// Adds paths, and says whether a new one has changed since `read_at`, when nothing was watching it.
    pub fn follow(&mut self, paths: impl Iterator<Item = PathBuf>, read_at: SystemTime) -> Result<bool> {
        let new: Vec<_> = paths.filter(|path| self.given.insert(path.clone())).collect();
        if !new.is_empty() {
            self.renew()?;
        }
        let is_newer =
            |path: &Path| path.symlink_metadata().and_then(|file| file.modified()).is_ok_and(|at| at + TICK >= read_at);
        // A rename shows only in the folder's time.
        let was_saved = new.iter().flat_map(|path| spellings(path)).any(|path| path.ancestors().take(2).any(is_newer));
        Ok(was_saved || new.iter().flat_map(|path| links_in(path)).any(|link| is_newer(&link)))
    }

    /// Watches the folders as they are now, since any may have been replaced.
    pub fn renew(&mut self) -> Result<()> {
        let cannot_watch = |error| Error::new(ErrorKind::Limit, format!("cannot watch files for changes: {error}"));
        let sender = self.sender.clone();
        let pass_on = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.kind.is_access() => drop(sender.send(Message::Changed(event))),
            _ => {}
        };
        let mut watcher = notify::recommended_watcher(pass_on).map_err(cannot_watch)?;
        self.real = self.given.iter().flat_map(|path| spellings(path)).collect();
        let links: BTreeSet<_> = self.given.iter().flat_map(|path| links_in(path)).collect();
        let ends = self.real.iter().chain(&links);
        self.way = ends.clone().flat_map(|path| path.ancestors()).map(Path::to_owned).collect();
        let above =
            ends.flat_map(|path| path.ancestors().skip(1).filter(|folder| folder.is_dir()).take(MAX_FOLDERS_ABOVE));
        let own = self.real.iter().map(PathBuf::as_path).filter(|path| path.is_dir());
        for folder in above.chain(own).collect::<BTreeSet<_>>() {
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(cannot_watch(error));
                }
                // A folder that has just gone, or cannot be read, is the build's to report.
                _ => {}
            }
        }
        self.watcher = Some(watcher);
        Ok(())
    }

    /// Waits until a save is over, or the reloader is dropped.
    pub fn wait(&self) -> ControlFlow<()> {
        let mut save: Option<(Instant, Instant)> = None;
        loop {
            let end = save.map(|(first, last)| (first + MAX_SAVE_TIME).min(last + QUIET));
            let message = match end {
                Some(end) => {
                    end.checked_duration_since(Instant::now()).and_then(|left| self.messages.recv_timeout(left).ok())
                }
                None => self.messages.recv().ok(),
            };
            match message {
                None => return ControlFlow::Continue(()),
                Some(Message::Stop) => return ControlFlow::Break(()),
                Some(Message::Changed(event)) if self.matters(&event) => {
                    save = Some((save.map_or_else(Instant::now, |(first, _)| first), Instant::now()));
                }
                Some(Message::Changed(_)) => {}
            }
        }
    }

    fn matters(&self, event: &Event) -> bool {
        let moves = !matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        let leads_to_watched = |path: &PathBuf| self.real.contains(path) || moves && self.way.contains(path);
        let is_in_folder = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_known =
                name.rsplit_once('.').is_some_and(|(_, found)| EXTENSIONS.split(' ').any(|known| known == found));
            let is_editors = name.starts_with(['.', '#']) || name.ends_with('~');
            (moves || is_known) && !is_editors && path.parent().is_some_and(|folder| self.real.contains(folder))
        };
        event.need_rescan() || event.paths.iter().any(|path| leads_to_watched(path) || is_in_folder(path))
    }
}

/// The path with its folders' links followed, and with its own followed too. What a link leads to counts also while
/// it is missing, so that its return is noticed.
fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    followed(path).filter_map(|path| in_real_folder(&path)).chain(path.canonicalize().ok())
}

/// Each link that is passed on the way to `path`, as events spell it.
fn links_in(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    followed(path).filter_map(|path| in_real_folder(path.ancestors().find(|part| part.is_symlink())?))
}

/// The absolute path, and then what is left as its links are followed one by one.
fn followed(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    std::iter::successors(Some(path), |path| behind_link(path)).take(MAX_LINKS)
}

fn in_real_folder(path: &Path) -> Option<PathBuf> {
    let within = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(within)
}

/// The path with the last link in it replaced by its target.
fn behind_link(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|link| {
        let mut behind = link.parent()?.join(link.read_link().ok()?);
        behind.extend(path.strip_prefix(link).ok()?);
        Some(behind)
    })
}
