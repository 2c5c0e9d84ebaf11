"""Redraws a picture of the manual: one screen of a report, traced from what Chromium lays out.

    python docs/draw_report.py PICTURE

It runs the picture's command, and writes docs/PICTURE.svg. Further arguments go to the command.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

WINDOW = {"width": 1216, "height": 1600}


class Picture(NamedTuple):
    """A Picture shows the page at the URL's `fragment`, down to the element that `last` selects."""

    command: str
    fragment: str
    last: str


PICTURES = {
    "finding": Picture(
        "run --op DEPTHWISE_CONV_2D --tag smoke --device simulated:dilations_swapped",
        fragment="view=finding&finding=1",
        last="[aria-label=Experiments]",
    ),
    # The model is a further argument. The manual's is MLPerf Tiny's pretrainedResnet.tflite.
    "model": Picture(
        "check --device simulated:padding_mirrored", fragment="", last="[aria-label=Outputs]"
    ),
}

# Each line of text is given its measured length, so that it fits in any reader's fonts.
TRACE = """(last) => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const paint = (color) => {
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b, a] = pen.getImageData(0, 0, 1, 1).data;
    return a ? `rgba(${r},${g},${b},${(a / 255).toFixed(2)})` : "none";
  };
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const set = (node, values) => {
    for (const [name, value] of Object.entries(values))
      node.setAttribute(name, typeof value === "number" ? +value.toFixed(1) : value);
    return node;
  };
  const add = (tag, values) => {
    svg.append("\\n");
    return svg.appendChild(set(document.createElementNS(svg.namespaceURI, tag), values));
  };
  const traceBox = (node, style) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    const corner = style.borderTopLeftRadius;
    const rx = Math.min(corner.endsWith("%") ? height : parseFloat(corner), height / 2);
    const [top, left, bottom, right] = ["Top", "Left", "Bottom", "Right"].map((side) => ({
      size: parseFloat(style[`border${side}Width`]), fill: paint(style[`border${side}Color`]),
    }));
    const [fill, stroke] = [paint(style.backgroundColor), right.size ? right.fill : "none"];
    const frame = node.parentElement?.closest(".scroll")?.getBoundingClientRect();
    if (!width || !height || y + height > frame?.bottom + 1) return;
    if (fill !== "none" || stroke !== "none")
      add("rect", { x, y, width, height, rx, fill, stroke, opacity: style.opacity });
    if (left.size > right.size)
      add("rect", { x, y, width: left.size, height, rx: 2, fill: left.fill });
    for (const [{ size, fill }, at] of [[top, y], [bottom, y + height - bottom.size]])
      if (size && !right.size && fill !== "none")
        add("rect", { x, y: at, width, height: size, fill });
  };
  const traceText = (node, style) => {
    const [lines, range] = [new Map(), new Range()];
    const limit = node.parentElement.closest(".what, .scroll, html").getBoundingClientRect();
    for (let at = 0; at < node.length; at++) {
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      const { x, right, y, height } = range.getBoundingClientRect();
      if (right <= x || right > limit.right + 1 || y + height > limit.bottom + 1) continue;
      if (!lines.has(y)) lines.set(y, { x, y: y + 0.8 * height, text: "" });
      Object.assign(lines.get(y), { right, text: lines.get(y).text + node.data[at] });
    }
    for (const { x, y, right, text } of lines.values()) {
      const font = { "font-size": style.fontSize, "font-weight": style.fontWeight };
      if (style.fontFamily.includes("monospace")) font["font-family"] = "monospace";
      const fit = { textLength: right - x, lengthAdjust: "spacingAndGlyphs" };
      const line = add("text", { x, y, fill: paint(style.color), ...font, ...fit });
      line.textContent = text.replaceAll(" ", "\\u00a0");
    }
  };
  // A plot is copied, with the styles that the page's sheet gives it.
  const STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "opacity"];
  const TEXT_STYLES = ["font-size", "font-weight", "text-anchor", "dominant-baseline"];
  const tracePlot = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    const copy = svg.appendChild(set(node.cloneNode(true), { x, y, width, height }));
    const copies = copy.querySelectorAll("*");
    node.querySelectorAll("*").forEach((each, at) => {
      const style = getComputedStyle(each);
      for (const name of each.matches("text") ? [...STYLES, ...TEXT_STYLES] : STYLES) {
        const value = style.getPropertyValue(name);
        const isColor = ["fill", "stroke"].includes(name) && value !== "none";
        copies[at].setAttribute(name, isColor ? paint(value) : value);
      }
    });
  };
  const bottom = Math.round(document.querySelector(last).getBoundingClientRect().bottom + 14);
  const trace = (node) => {
    const isBelow = node.getBoundingClientRect().top >= bottom;
    if (isBelow || !node.checkVisibility() || node.matches(".unseen, footer")) return;
    if (node instanceof SVGElement) return tracePlot(node);
    const style = getComputedStyle(node);
    traceBox(node, style);
    for (const child of node.childNodes)
      if (child instanceof Text) traceText(child, style);
      else if (child instanceof Element) trace(child);
  };
  trace(document.documentElement);
  const size = [innerWidth, bottom];
  set(svg, { viewBox: `0 0 ${size.join(" ")}`, "font-family": "DejaVu Sans, Verdana, sans-serif" });
  return new XMLSerializer().serializeToString(svg);
}"""


def main() -> None:
    name, *more = sys.argv[1:]
    picture = PICTURES[name]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [sys.executable, "-m", "conformance", *picture.command.split(), *more]
        subprocess.run([*command, "--out", folder])
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=WINDOW)
        page.goto(f"{Path(folder, 'index.html').as_uri()}#{picture.fragment}")
        page.locator(picture.last).first.wait_for()
        traced = page.evaluate(TRACE, picture.last)
    Path(__file__).with_name(f"{name}.svg").write_text(traced + "\n", "utf-8")


if __name__ == "__main__":
    main()
