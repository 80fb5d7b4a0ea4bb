// A pair of axes in SVG, drawn at the size that the style sheet gives it.

import { short } from "./page.js";

/** @typedef {[number, number]} Range */
/** @typedef {{at: number, label: string}} Tick */
/** @typedef {(range: Range, most: number) => Tick[]} Ticker */
/** @typedef {(number | null)[]} Values null is a value too large to draw */

const DAY = 86_400_000;

/** @type {Ticker} */
export function roundTicks([low, high], most) {
  const least = (high - low) / most;
  const step = ([1, 2, 5, 10].find((m) => m * 10 ** Math.floor(Math.log10(least)) >= least) ?? 10) * 10 ** Math.floor(Math.log10(least));
  const first = Math.ceil(low / step);
  const length = Math.min(most + 1, Math.floor(high / step + 1e-9) - first + 1);
  return Array.from({ length }, (_, i) => ({ at: (first + i) * step, label: short((first + i) * step + 0, 8) }));
}

/**
 * Writes days since 1970 in ISO 8601, without a zone.
 * @param {number} days
 */
export function isoTime(days) {
  return new Date(Math.round(days * DAY)).toISOString().slice(0, 19);
}

/** @type {Ticker} */
export function dateTicks([low, high], most) {
  const months = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000].find((m) => (high - low) / (30.4 * m) <= most) ?? 12000;
  if (high - low < 75) {
    const [from, to] = high - low < 3 ? [11, 16] : [5, 10];
    const perDay = high - low < 3 ? 24 : 1;
    return roundTicks([low * perDay, high * perDay], most).map(({ at }) => ({ at: at / perDay, label: isoTime(at / perDay).slice(from, to) }));
  }
  const ticks = [];
  for (let month = Math.floor((new Date(low * DAY).getUTCFullYear() * 12) / months) * months; ; month += months) {
    const at = new Date(0).setUTCFullYear(0, month, 1) / DAY;
    if (!(at <= high)) return ticks;
    if (at >= low) ticks.push({ at, label: isoTime(at).slice(0, months >= 12 ? 4 : 7) });
  }
}

/**
 * Returns a range with some room around the values.
 * @param {Values} values
 * @returns {Range}
 */
export function around(values) {
  const finite = values.filter((v) => v !== null);
  const [low, high] = finite.length > 0 ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
  const room = (high - low) * 0.07 || 1;
  return [low - room, high + room];
}

/** @type {WeakMap<Element, DOMRectReadOnly>} asking for a size after each picture would lay out the page each time */
const sizes = new WeakMap();
const watcher = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) sizes.set(target, contentRect);
  dispatchEvent(new Event("chartsresize"));
});

/** @param {Element} svg */
function sizeOf(svg) {
  const known = sizes.get(svg);
  if (!known) watcher.observe(svg);
  return known ?? svg.getBoundingClientRect();
}

export class Chart {
  /**
   * Clears an element, and draws the axes unless it has them already.
   * @param {SVGSVGElement} svg
   * @param {Range} xRange
   * @param {Range} yRange
   * @param {Ticker} xTicks
   */
  constructor(svg, xRange, yRange, xTicks = roundTicks) {
    const { width, height } = sizeOf(svg);
    const yMarks = roundTicks(yRange, Math.floor(height / 28));
    this.svg = svg;
    this.xRange = xRange;
    this.yRange = yRange;
    this.left = Math.max(30, 12 + 6.5 * Math.max(...yMarks.map((tick) => tick.label.length)));
    this.top = 6;
    this.width = Math.max(1, width - this.left - 10);
    this.height = Math.max(1, height - this.top - 22);

    /** @type {Element} an inner svg, which clips what is drawn in it */
    this.layer = svg;
    const axes = [width, height, ...xRange, ...yRange].join();
    if (svg.dataset.axes !== axes) this.drawAxes(xTicks(xRange, Math.max(2, Math.floor(this.width / 64))), yMarks);
    svg.dataset.axes = axes;
    this.layer = svg.lastElementChild ?? svg;
    this.layer.replaceChildren();
  }

  /**
   * @param {Tick[]} xMarks
   * @param {Tick[]} yMarks
   */
  drawAxes(xMarks, yMarks) {
    this.svg.replaceChildren();
    for (const { at, label } of yMarks) {
      this.add("path", at === 0 ? "grid zero" : "grid", { d: `M${this.left} ${this.top + this.y(at)}h${this.width}` });
      this.add("text", "tick y", { x: this.left - 7, y: this.top + this.y(at) }).textContent = label;
    }
    for (const { at, label } of xMarks) {
      this.add("text", "tick x", { x: this.left + this.x(at), y: this.top + this.height + 17 }).textContent = label;
    }
    this.add("svg", "", { x: this.left, y: this.top, width: this.width, height: this.height });
  }

  /** @param {number} value */
  x(value) {
    return ((value - this.xRange[0]) / (this.xRange[1] - this.xRange[0])) * this.width;
  }

  /** @param {number | null} value */
  y(value) {
    const share = value === null ? Infinity : (value - this.yRange[0]) / (this.yRange[1] - this.yRange[0]);
    return (1 - Math.max(-50, Math.min(50, share))) * this.height;
  }

  /**
   * Returns the values under a pointer.
   * @param {MouseEvent} event
   */
  under(event) {
    const box = this.svg.getBoundingClientRect();
    const [across, down] = [(event.clientX - box.left - this.left) / this.width, (event.clientY - box.top - this.top) / this.height];
    return { x: this.xRange[0] + across * (this.xRange[1] - this.xRange[0]), y: this.yRange[1] - down * (this.yRange[1] - this.yRange[0]) };
  }

  /**
   * @param {string} tag
   * @param {string} style the classes
   * @param {Record<string, string | number>} attributes
   */
  add(tag, style, attributes) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries({ ...attributes, class: style })) made.setAttribute(name, String(value));
    return this.layer.appendChild(made);
  }

  /**
   * @param {number[]} xs
   * @param {Values} ys
   */
  points(xs, ys) {
    return xs.map((x, i) => `${Math.round(10 * this.x(x)) / 10} ${Math.round(10 * this.y(ys[i])) / 10}`);
  }

  /**
   * @param {string} style
   * @param {number[]} xs
   * @param {Values} ys
   */
  line(style, xs, ys) {
    if (xs.length > 0) this.add("path", `line ${style}`, { d: `M${this.points(xs, ys).join("L")}` });
  }

  /**
   * @param {string} style
   * @param {number[]} xs
   * @param {Values} lower
   * @param {Values} upper
   */
  band(style, xs, lower, upper) {
    this.add("path", `band ${style}`, { d: `M${[...this.points(xs, lower), ...this.points(xs, upper).reverse()].join("L")}Z` });
  }

  /**
   * Draws dots as the round ends of empty strokes, which is far quicker than a circle for each.
   * @param {string} style
   * @param {number[]} xs
   * @param {Values} ys
   */
  dots(style, xs, ys) {
    const strokes = this.points(xs, ys).map((point) => `M${point}h0`);
    return this.add("path", `dots ${style}`, { d: strokes.join("") });
  }

  /**
   * Draws an upright stroke at each x.
   * @param {string} style
   * @param {number[]} xs
   * @param {Values} from
   * @param {Values} to
   */
  stems(style, xs, from, to) {
    const strokes = this.points(xs, from).map((point, i) => `M${point}V${this.y(to[i]).toFixed(1)}`);
    this.add("path", `line ${style}`, { d: strokes.join("") });
  }

  /**
   * Marks a place across the whole height.
   * @param {number} x
   */
  rule(x) {
    this.stems("rule", [x], [this.yRange[0]], [this.yRange[1]]);
  }
}
