"""Uses a gallery in a real browser, with its real mouse and keyboard."""

import base64
import io
import json
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

from tests.conftest import needs, npm_package

BROWSERS = "chromium", "firefox-esr"
DESKTOP, PHONE = (1100, 700), (420, 700)
# This waits until the viewer has loaded or closed, and then for one more frame, so that everything has been drawn.
SETTLE = """(async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const isClosing = () => document.querySelector("dialog:not([open])") && /[#&]open=/.test(location.hash);
  do await frame(); while (document.querySelector("[aria-busy=true][open]") || isClosing());
  await frame();
})()"""


class Browser:
    def __init__(self, name):
        npm_package("puppeteer-core")
        command = [needs("node"), Path(__file__).with_name("browser.mjs"), name, needs(name)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def close(self):
        self.process.communicate(timeout=60)

    def call(self, method, *values):
        """Call a method of Puppeteer's page, such as 'mouse.click'. An error in the page's scripts fails the test."""
        print(json.dumps([method, *values]), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        assert not answer["errors"], answer["errors"]
        return answer.get("result")

    def act(self, method, *values):
        self.call(method, *values)
        self.evaluate(SETTLE)

    def evaluate(self, expression):
        return self.call("evaluate", expression)

    def wait_for(self, expression):
        deadline = time.monotonic() + 120
        while not self.evaluate(f"Boolean({expression})"):
            assert time.monotonic() < deadline, expression
            time.sleep(0.02)
        self.evaluate(SETTLE)

    def visit(self, page, size=DESKTOP, fragment=""):
        self.call("goto", "about:blank")
        self.call("setViewport", dict(zip(("width", "height"), size, strict=True)))
        self.act("goto", (page if isinstance(page, str) else page.absolute().as_uri()) + fragment)

    def view(self, page, name, size=DESKTOP):
        self.visit(page, size, f"#open={name}.preview.png")

    def reload(self):
        self.act("reload")

    def each(self, selector, expression="it.textContent"):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => {expression})")

    def text(self, selector):
        (text,) = self.each(selector, "it.innerText")
        return " ".join(text.split())

    def box(self, selector, index=0):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")[index]

    def middle(self, selector, index=0):
        box = self.box(selector, index)
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def click(self, selector):
        self.act("click", selector)

    def back(self, steps=1):
        """Press the browser's Back button, or Forward for a negative number."""
        self.evaluate("window.hasMoved = false; addEventListener('popstate', () => (hasMoved = true), { once: true })")
        self.evaluate(f"history.go({-steps})")
        self.wait_for("hasMoved")

    def click_on(self, label):
        """Click a button or a switch in the viewer's panel."""
        labels = self.each("#panel :is(button, label)", "it.ariaLabel ?? it.textContent")
        x, y = self.middle("#panel :is(button, label)", labels.index(label))
        self.act("mouse.click", x, y)

    def press(self, *keys):
        """Press keys such as 'Escape' or 'Shift+ArrowLeft'."""
        for key in keys:
            is_shifted = key.startswith("Shift+")
            if is_shifted:
                self.call("keyboard.down", "Shift")
            self.call("keyboard.press", key.removeprefix("Shift+"))
            if is_shifted:
                self.call("keyboard.up", "Shift")
        self.evaluate(SETTLE)

    def drag(self, right, down, button="left"):
        x, y = self.middle("#stage")
        self.call("mouse.move", x, y)
        self.call("mouse.down", {"button": button})
        self.call("mouse.move", x + right, y + down, {"steps": 2})
        self.call("mouse.up", {"button": button})
        self.act("mouse.move", 0, 0)  # Otherwise a shape under the pointer would get a label.

    def wheel(self, x, y, distance):
        self.call("mouse.move", x, y)
        self.evaluate("window.hasWheeled = false; addEventListener('wheel', () => (hasWheeled = true), { once: true })")
        self.call("mouse.wheel", {"deltaY": distance})
        self.wait_for("hasWheeled")  # The event reaches the page only after the call has returned.

    @property
    def names(self):
        return self.each("article h2")

    @property
    def names_in_view(self):
        """The cards whose pictures are at least half visible."""
        top, bottom = self.box("header")["bottom"], self.evaluate("innerHeight")
        boxes = zip(self.names, self.each("article > .picture", "it.getBoundingClientRect().toJSON()"), strict=True)
        return [name for name, box in boxes if top < box["y"] + box["height"] / 2 < bottom]

    @property
    def viewed(self):
        """The name of the asset in the viewer, if that is open."""
        return next(iter(self.each("dialog[open] h2")), None)

    @property
    def focused(self):
        return self.evaluate("document.activeElement.closest('article')?.querySelector('h2').textContent")

    @property
    def stage(self):
        """The viewer's pixels, as RGB. Where nothing is drawn they are black."""
        address = self.evaluate("document.querySelector('#stage').toDataURL()")
        return _pixels(address.partition(",")[2])

    def screenshot(self, box):
        clip = {key: box[key] for key in ("x", "y", "width", "height")}
        return _pixels(self.call("screenshot", {"clip": clip, "encoding": "base64", "captureBeyondViewport": False}))


def _pixels(encoded):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB"))
