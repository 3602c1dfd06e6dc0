"""Drives the real window with real clicks and keys. It finds widgets through --ui-report."""

import contextlib
import json
import os
import signal
import struct
import subprocess
import time

from PIL import Image
from support import PROGRAM
from Xlib import X, Xatom, Xutil, display
from Xlib.protocol import event


@contextlib.contextmanager
def desktop_scale(factor):
    """Announces it as an X11 desktop does."""
    with contextlib.closing(display.Display()) as screen:
        root = screen.screen().root
        root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, f"Xft.dpi: {96 * factor}\n".encode())
        screen.sync()
        try:
            yield
        finally:
            root.delete_property(Xatom.RESOURCE_MANAGER)
            screen.sync()


class Window:
    def __init__(self, folder, *arguments, size="1366x768", **environment):
        self.report = folder / "ui.json"
        self.report.unlink(missing_ok=True)
        command = [PROGRAM, *map(str, arguments), "--window", size, "--ui-report", self.report]
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"XDG_STATE_HOME": str(folder)} | environment,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # the tests may run under nohup
        )
        self.size = tuple(map(int, size.split("x")))
        self.wait(lambda state: "run" in state)
        self.handle = self.xdotool("search", "--name", "Throng").split()[-1]
        self.xdotool("windowmove", self.handle, 0, 0, "windowfocus", self.handle)

    def close(self):
        self.process.kill()
        self.process.wait()

    def xdotool(self, *arguments):
        return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True, check=True).stdout

    @property
    def state(self):
        return json.loads(self.report.read_text()) if self.report.exists() else {}

    def wait(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition(state := self.state):
            if time.monotonic() > deadline or self.process.poll() is not None:
                raise AssertionError(f"gave up waiting; exit status {self.process.poll()}; {state.get('notices')}")
            time.sleep(0.02)
        return state

    def send(self, *arguments):
        """Lets the window draw a few frames after each input, as a hand would."""
        self.xdotool(*arguments)
        frame = self.state["frame"]
        state = self.wait(lambda state: state["frame"] > frame + 2 or state["input_waiting"])
        if state["input_waiting"]:
            frame = self.wait(lambda state: not state["input_waiting"])["frame"]
            self.wait(lambda state: state["frame"] > frame + 2)

    def settle(self):
        return self.wait(lambda state: state["idle"] and not state["playing"])

    def where(self, widget):
        """An edit that is still under way may move the widgets, so it gets a moment to finish."""
        patience = time.monotonic() + 2

        def is_at_rest(state):
            return widget in state["widgets"] and (state["idle"] or state["playing"] or time.monotonic() > patience)

        return [int(part) for part in self.wait(is_at_rest, 20)["widgets"][widget]]

    def at(self, x, y):
        """The pixel of a point on the ground, seen from above."""
        state = self.state
        (left, bottom), (right, top) = (state["widgets"][f"world {end}"] for end in ("min", "max"))
        low, high = state["world"]["min"], state["world"]["max"]
        shares = [(part - low[axis]) / (high[axis] - low[axis]) for axis, part in enumerate((x, y))]
        return round(left + shares[0] * (right - left)), round(bottom + shares[1] * (top - bottom))

    def minimise(self, minimised=True):
        """Plays a window manager's part."""
        with contextlib.closing(display.Display()) as screen:
            target = screen.create_resource_object("window", int(self.handle))
            target.set_wm_state(state=Xutil.IconicState if minimised else Xutil.NormalState, icon=X.NONE)
            target.unmap() if minimised else target.map()
            screen.sync()

    def drop(self, path):
        """Plays a file manager's part in the XDND protocol."""
        screen = display.Display()
        atom = screen.intern_atom
        source = screen.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        target = screen.create_resource_object("window", int(self.handle))
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        for name, data in [
            ("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
            ("XdndPosition", [0, 400 << 16 | 300, 0, atom("XdndActionCopy")]),
            ("XdndDrop", [0, 0, 0, 0]),
        ]:
            target.send_event(event.ClientMessage(window=target, client_type=atom(name), data=(32, [source.id, *data])))
        while (request := screen.next_event()).type != X.SelectionRequest:
            pass
        target.change_property(request.property, request.target, 8, f"{path.as_uri()}\r\n".encode())
        fields = {key: getattr(request, key) for key in ("time", "requestor", "selection", "target", "property")}
        target.send_event(event.SelectionNotify(**fields))
        screen.next_event()
        screen.close()

    def drag(self, start, end=None):
        self.send("mousemove", *start)
        self.send("mousedown", 1)
        if end:
            self.send("mousemove", *end)
        self.send("mouseup", 1)

    def click(self, widget, right=0):
        x, y = self.where(widget)
        self.drag((x + right, y))

    def slide(self, widget, pixels):
        x, y = self.where(widget)
        self.drag((x, y), (x + pixels, y))

    def key(self, keys):
        self.send("keydown", keys)
        # The letter first, or it may repeat without its modifiers.
        self.send("keyup", *reversed(keys.split("+")))

    def enter(self, words):
        self.wait(lambda state: state["typing"])
        self.send("type", words)
        self.key("Return")

    def screenshot(self, name=""):
        """Also keeps it in the folder THRONG_SCREENSHOTS, if that is set."""
        dump = subprocess.run(["xwd", "-root", "-silent"], capture_output=True, check=True).stdout
        header = struct.unpack(">25I", dump[:100])
        screen = Image.frombytes(
            "RGB", header[4:6], dump[header[0] + 12 * header[19] :], "raw", "BGRX"[: header[11] // 8], header[12]
        )
        picture = screen.crop((0, 0, *self.size))
        if name and "THRONG_SCREENSHOTS" in os.environ:
            picture.save(f"{os.environ['THRONG_SCREENSHOTS']}/{name}.png")
        return picture
