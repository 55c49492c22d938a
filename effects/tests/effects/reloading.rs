use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use framewright::{Effect, Error, ErrorKind, Result};
use framewright_compositor::Library;
use framewright_effects::{Effects, Reloader};
use tempfile::TempDir;

use crate::support::*;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }
}

/// Polls until an outcome is the wanted one. A slow machine may show a save's halfway states first.
#[track_caller]
fn wait_for<T: Send + 'static>(reloader: &mut Reloader<T>, mut is_wanted: impl FnMut(Result<T>) -> bool) {
    let start = Instant::now();
    while !reloader.poll().is_some_and(&mut is_wanted) {
        assert!(start.elapsed() < Duration::from_secs(60), "the save never showed");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|error| Error::new(ErrorKind::Invalid, error.to_string()))
}

fn text_of(path: PathBuf) -> Reloader<String> {
    Reloader::start(move |watch| read(watch.path(&path))).unwrap().0
}

fn is(wanted: &str) -> impl FnMut(Result<String>) -> bool {
    move |text| text.is_ok_and(|text| text == wanted)
}

#[test]
fn every_way_of_saving_shows_every_time() {
    let folder = Folder::with(&[("a/file", "first")]);
    let mut reloader = text_of(folder.path("a/../a/file"));
    let saves: [&dyn Fn(&str); 5] = [
        &|text| folder.write("a/file", text),
        &|text| {
            folder.write("a/.file.tmp", text);
            folder.rename("a/.file.tmp", "a/file");
        },
        &|text| {
            folder.rename("a/file", "a/file~");
            folder.write("a/file", text);
        },
        &|text| {
            folder.write("elsewhere", text);
            folder.rename("elsewhere", "a/file");
        },
        &|text| {
            fs::remove_dir_all(folder.path("a")).unwrap();
            folder.write("a/file", text);
        },
    ];
    for (count, save) in saves.iter().cycle().take(15).enumerate() {
        save(&count.to_string());
        wait_for(&mut reloader, is(&count.to_string()));
    }
}

#[test]
fn a_folder_that_goes_is_an_error_until_it_comes_back() {
    let folder = Folder::with(&[("a/b/file", "first")]);
    let mut reloader = text_of(folder.path("a/b/file"));
    fs::remove_dir_all(folder.path("a")).unwrap();
    wait_for(&mut reloader, |text| text.is_err());
    folder.write("a/b/file", "back");
    wait_for(&mut reloader, is("back"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_far_above_that_is_swapped_shows() {
    let folder = Folder::with(&[("a/b/c/file", "first"), ("new/b/c/file", "second")]);
    let mut reloader = text_of(folder.path("a/b/c/file"));
    folder.rename("a", "old");
    folder.rename("new", "a");
    wait_for(&mut reloader, is("second"));
}

#[cfg(unix)]
#[test]
fn a_linked_folder_that_is_pointed_elsewhere_shows() {
    use std::os::unix::fs::symlink;
    for path in ["links/current/b/file", "outer/b/file"] {
        let folder = Folder::with(&[("1/b/file", "first"), ("2/b/file", "second"), ("links/other", "")]);
        symlink("../1", folder.path("links/current")).unwrap();
        symlink("links/current", folder.path("outer")).unwrap();
        let mut reloader = text_of(folder.path(path));
        symlink("../2", folder.path("links/next")).unwrap();
        folder.rename("links/next", "links/current");
        wait_for(&mut reloader, is("second"));
        folder.write("2/b/file", "third");
        wait_for(&mut reloader, is("third"));
    }
}

#[cfg(unix)]
#[test]
fn a_save_behind_a_link_shows() {
    let folder = Folder::with(&[("real/file", "first")]);
    std::os::unix::fs::symlink("real/file", folder.path("link")).unwrap();
    let mut reloader = text_of(folder.path("link"));
    folder.write("real/file", "second");
    wait_for(&mut reloader, is("second"));
}

#[cfg(unix)]
#[test]
fn what_a_link_leads_to_shows_when_it_comes_back() {
    for (target, path) in [("deep/real/file", "link"), ("deep/real", "link/file")] {
        let folder = Folder::with(&[("deep/real/file", "first")]);
        std::os::unix::fs::symlink(target, folder.path("link")).unwrap();
        let mut reloader = text_of(folder.path(path));
        folder.rename("deep/real", "deep/away");
        folder.write("deep/away/file", "back");
        wait_for(&mut reloader, |text| text.is_err());
        folder.rename("deep/away", "deep/real");
        wait_for(&mut reloader, is("back"));
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_itself_is_an_error() {
    let folder = Folder::with(&[]);
    let path = folder.path("link");
    std::os::unix::fs::symlink("link", &path).unwrap();
    assert!(Reloader::start(move |watch| read(watch.path(&path))).is_err());
}

#[test]
fn a_save_during_the_first_build_is_not_missed() {
    let folder = Folder::with(&[("file", "first")]);
    let path = folder.path("file");
    let started = Reloader::start(move |watch| {
        let text = read(watch.path(&path))?;
        if text == "first" {
            fs::write(&path, "second").unwrap();
        }
        Ok(text)
    });
    assert_eq!(started.unwrap().1, "second");
}

#[test]
fn reading_a_folder_or_writing_a_log_in_it_builds_nothing() {
    let folder = Folder::with(&[("a/x.material", ""), ("a/log", "")]);
    let (path, builds) = (folder.path("a"), Arc::new(AtomicUsize::new(0)));
    let counter = builds.clone();
    let started = Reloader::start(move |watch| {
        counter.fetch_add(1, Ordering::SeqCst);
        read(&watch.path(&path).join("x.material"))
    });
    let (mut reloader, before) = (started.unwrap().0, builds.load(Ordering::SeqCst));
    folder.write("a/log", "more");
    folder.write("a/.x.material.swp", "");
    std::thread::sleep(Duration::from_millis(200));
    assert_eq!(builds.load(Ordering::SeqCst), before);
    folder.write("a/x.material", "saved");
    wait_for(&mut reloader, is("saved"));
}

#[test]
fn a_broken_include_keeps_the_last_good_effect_and_is_reported() {
    let shader = |include: &str| format!("#include \"{include}\"\nout vec4 color; void main() {{ color = COLOR; }}");
    let folder = Folder::with(&[("a/x.frag", &shader("../b/c.inc")), ("b/c.inc", "#define COLOR vec4(1.0)")]);
    let path = folder.path("a/x.frag");
    let (mut reloader, effect) = Reloader::start(move |watch| watch.effects()?.load(watch.path(&path))).unwrap();
    let (mut renderer, mut chain) = (gl(), Effects::new().unwrap().chain());
    let id = chain.push(effect);
    let mut expect = |color: [u8; 4], words: Option<&str>| {
        wait_for(&mut reloader, |outcome| {
            let error = outcome.map(|effect| chain.replace(id, effect)).err().map(|error| error.to_string());
            let is_told = words.map_or(error.is_none(), |words| error.is_some_and(|error| error.contains(words)));
            is_told && apply(&mut renderer, &mut chain, &Picture::busy(2, 2)).pixels[0] == color
        });
    };
    folder.write("b/c.inc", "#define COLOR vec4(0.2)");
    expect([51; 4], None);
    folder.write("b/c.inc", "oops oops;");
    expect([51; 4], Some("c.inc:1"));
    folder.write("a/x.frag", shader("../new/d.inc"));
    expect([51; 4], Some("cannot find include"));
    folder.write("new/d.inc", "#define COLOR vec4(0.4)");
    expect([102; 4], None);
}

#[test]
fn a_compositors_script_shader_and_texture_all_reload() {
    let material = |gain: f32| include_str!("scripts/stamp.material").replace("GAIN", &gain.to_string());
    let shader = "uniform sampler2D stamp; uniform float gain; void main() { gl_FragColor = gain * texture2D(stamp, vec2(0.5)); }";
    // One uncompressed grey pixel.
    let tga = |level: u8| [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, level];
    let folder = Folder::with(&[("stamp.compositor", include_str!("scripts/stamp.compositor")), ("stamp.fp", shader)]);
    folder.write("stamp.material", material(1.0));
    folder.write("pictures/stamp.tga", tga(200));
    let path = folder.path("");
    let started = Reloader::start(move |watch| {
        let mut library = Library::new();
        library.load([watch.path(&path)])?;
        let instance = library.instantiate("Stamp");
        watch.library(&library);
        Ok(Box::<dyn Effect>::from(instance?))
    });
    let ((mut reloader, effect), mut chain, mut renderer) = (started.unwrap(), Effects::new().unwrap().chain(), gl());
    let id = chain.push(effect);
    let mut expect = |red: u8| {
        wait_for(&mut reloader, |effect| {
            effect.map(|effect| chain.replace(id, effect)).is_ok()
                && apply(&mut renderer, &mut chain, &Picture::busy(2, 2)).pixels[0][0] == red
        });
    };
    folder.write("stamp.material", material(0.5));
    expect(100);
    folder.write("stamp.fp", shader.replace("gain *", "gain * gain *"));
    expect(50);
    folder.write("pictures/new.tga", tga(40));
    folder.rename("pictures/new.tga", "pictures/stamp.tga");
    expect(10);
}
