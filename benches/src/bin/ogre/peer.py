"""Ogre's side of the benchmark. It prints the CPU seconds that this thread took.

    peer.py chain SIDE PASSES FRAMES FOLDER    the median frame of a chain of FOLDER's "Copy"
    peer.py load FOLDER...                     reading the folders' scripts
"""
import ctypes
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import Ogre

GROUP = "General"
# Ogre 14 gives up on the whole group when it meets this script of Ogre 1.10.
UNLOADABLE = {"Compute.material"}


def add_folder(folder: str) -> None:
    Ogre.ResourceGroupManager.getSingleton().addResourceLocation(folder, "FileSystem", GROUP)


def initialise() -> float:
    start = time.thread_time()
    Ogre.ResourceGroupManager.getSingleton().initialiseAllResourceGroups()
    return time.thread_time() - start


def load(folders: list[str]) -> float:
    with tempfile.TemporaryDirectory() as merged:
        for file in (file for folder in folders for file in Path(folder).resolve().iterdir()):
            link = Path(merged, file.name)
            if file.is_file() and file.name not in UNLOADABLE and not link.exists():
                link.symlink_to(file)
        add_folder(merged)
        return initialise()


def chain(root: Ogre.Root, side: int, passes: int, frames: int, folder: str) -> float:
    add_folder(folder)
    initialise()
    scene = root.createSceneManager()
    camera = scene.createCamera("camera")
    scene.getRootSceneNode().attachObject(camera)
    texture = Ogre.TextureManager.getSingleton().createManual(
        "target", GROUP, Ogre.TEX_TYPE_2D, side, side, 0, Ogre.PF_BYTE_RGBA, Ogre.TU_RENDERTARGET)
    viewport = texture.getBuffer().getRenderTarget().addViewport(camera)
    for _ in range(passes):
        Ogre.CompositorManager.getSingleton().addCompositor(viewport, "Copy").setEnabled(True)

    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglGetProcAddress.restype = ctypes.c_void_p
    finish = ctypes.CFUNCTYPE(None)(egl.eglGetProcAddress(b"glFinish"))
    times = []
    for _ in range(frames):
        start = time.thread_time()
        root.renderOneFrame()
        times.append(time.thread_time() - start)
        finish()
    return statistics.median(times)


def main(task: str, *arguments: str) -> None:
    logs = Ogre.LogManager()
    logs.createLog("", True, False, True)
    root = Ogre.Root("", "", "")
    root.loadPlugin(str(Path(Ogre.__file__).parent / "OGRE" / "RenderSystem_GL3Plus"))
    root.setRenderSystem(root.getAvailableRenderers()[0])
    root.initialise(False)
    root.createRenderWindow("unused", 1, 1, False).setAutoUpdated(False)
    if task == "load":
        print(load(list(arguments)), flush=True)
    else:
        side, passes, frames = map(int, arguments[:3])
        print(chain(root, side, passes, frames, arguments[3]), flush=True)
    # Python would destroy Ogre's singletons in the wrong order.
    os._exit(0)


main(*sys.argv[1:])
