"""Redraws report.svg: the first screen of a run's report, traced from what Chromium lays out.

conformance run --op DEPTHWISE_CONV_2D --op MAX_POOL_2D --op SOFTMAX --out RUN \\
    --device simulated:dilations_swapped+pool_channel_tail_unwritten+softmax_ignores_beta
python docs/draw_report.py RUN
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

WINDOW = {"width": 1216, "height": 720}

# Each line of text is given its measured length, so that it fits in any reader's fonts.
TRACE = """() => {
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
    if (!width || !height) return;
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
    const limit = node.parentElement.closest(".what, html").getBoundingClientRect().right;
    for (let at = 0; at < node.length; at++) {
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      const { x, right, y, height } = range.getBoundingClientRect();
      if (right <= x || right > limit + 1) continue;
      if (!lines.has(y)) lines.set(y, { x, y: y + 0.8 * height, text: "" });
      Object.assign(lines.get(y), { right, text: lines.get(y).text + node.data[at] });
    }
    for (const { x, y, right, text } of lines.values()) {
      const font = { "font-size": style.fontSize, "font-weight": style.fontWeight };
      const fit = { textLength: right - x, lengthAdjust: "spacingAndGlyphs" };
      const line = add("text", { x, y, fill: paint(style.color), ...font, ...fit });
      line.textContent = text.replaceAll(" ", "\\u00a0");
    }
  };
  const trace = (node) => {
    if (!node.checkVisibility() || node.matches(".unseen, footer")) return;
    const style = getComputedStyle(node);
    traceBox(node, style);
    for (const child of node.childNodes)
      if (child instanceof Text) traceText(child, style);
      else if (child instanceof Element) trace(child);
  };
  trace(document.documentElement);
  const bottom = document.querySelector("main").getBoundingClientRect().bottom + 20;
  const size = [innerWidth, Math.round(Math.min(bottom, innerHeight))];
  set(svg, { viewBox: `0 0 ${size.join(" ")}`, "font-family": "DejaVu Sans, Verdana, sans-serif" });
  return new XMLSerializer().serializeToString(svg);
}"""


def main() -> None:
    (folder,) = sys.argv[1:]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=WINDOW)
        page.goto(Path(folder, "index.html").resolve().as_uri())
        page.locator(".finding").first.wait_for()
        Path(__file__).with_name("report.svg").write_text(page.evaluate(TRACE) + "\n", "utf-8")


if __name__ == "__main__":
    main()
