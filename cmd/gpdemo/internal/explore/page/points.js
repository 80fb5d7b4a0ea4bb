// Adding, moving and removing the lecture's points, by mouse, touch and keyboard.

import { say, short } from "./page.js";

/** @import {Chart} from "./chart.js" */
/** @typedef {{x: number[], y: number[], pointer: number}} Points */

export const Y_LIMIT = 2;
const MOST_POINTS = 300;

/**
 * Keeps a value within limits, and short enough for the address.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function tidy(value, low, high) {
  return Math.round(1000 * Math.max(low, Math.min(high, value))) / 1000;
}

export class Editor {
  /** The index of the point that the keys move, or −1. */
  chosen = -1;
  dragging = false;

  /**
   * @param {Points} points
   * @param {() => void} changed
   */
  constructor(points, changed) {
    this.points = points;
    this.changed = changed;
  }

  /**
   * Lets a picture edit the points.
   * @param {SVGSVGElement} svg
   * @param {() => Chart | undefined} current the axes that it has now
   */
  attach(svg, current) {
    let startedOnPoint = false;
    let justAdded = -1;
    svg.addEventListener("pointerdown", (event) => {
      const chart = current();
      if (!chart || event.button !== 0) return;
      this.chosen = this.near(chart, event);
      this.dragging = startedOnPoint = this.chosen >= 0;
      if (this.dragging) svg.setPointerCapture(event.pointerId);
    });
    // A finger on a point drags it, and anywhere else scrolls the page.
    svg.addEventListener("touchmove", (event) => this.dragging && event.preventDefault(), { passive: false });
    svg.addEventListener("pointermove", (event) => {
      const chart = current();
      if (!chart) return;
      const { x, y } = chart.under(event);
      if (this.dragging) this.move(x, y);
      svg.classList.toggle("over-point", this.dragging || this.near(chart, event) >= 0);
      this.points.pointer = tidy(x, 0, 1);
      this.changed();
    });
    svg.addEventListener("pointerup", (event) => {
      const wasDragging = this.dragging;
      this.dragging = false;
      if (wasDragging && Math.abs(current()?.under(event).y ?? 0) > 1.1 * Y_LIMIT) this.remove();
    });
    svg.addEventListener("pointercancel", () => {
      this.dragging = false;
    });
    svg.addEventListener("click", (event) => {
      const at = current()?.under(event);
      if (event.detail === 2 && this.chosen !== justAdded) this.remove();
      else if (at && !startedOnPoint) this.add(at.x, at.y);
      justAdded = startedOnPoint ? -1 : this.chosen;
    });
    svg.addEventListener("keydown", (event) => this.press(event));
  }

  /**
   * Returns the nearest point within reach of a pointer, or −1.
   * @param {Chart} chart
   * @param {PointerEvent} event
   */
  near(chart, event) {
    const at = chart.under(event);
    const pixels = this.points.x.map((x, i) => Math.hypot(chart.x(x) - chart.x(at.x), chart.y(this.points.y[i]) - chart.y(at.y)));
    const least = Math.min(...pixels);
    return least <= (event.pointerType === "touch" ? 24 : 11) ? pixels.indexOf(least) : -1;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  move(x, y) {
    if (this.chosen < 0) return;
    this.points.x[this.chosen] = tidy(x, 0, 1);
    this.points.y[this.chosen] = tidy(y, -Y_LIMIT, Y_LIMIT);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  add(x, y) {
    if (this.points.x.length >= MOST_POINTS) return;
    this.chosen = this.points.x.length;
    this.move(x, y);
    this.changed();
  }

  remove() {
    if (this.chosen < 0) return;
    this.points.x.splice(this.chosen, 1);
    this.points.y.splice(this.chosen, 1);
    this.chosen = -1;
    this.changed();
  }

  /**
   * Chooses the next point to the right, or with a step of −1 to the left.
   * @param {number} step
   */
  choose(step) {
    const order = [...this.points.x.keys()].sort((a, b) => this.points.x[a] - this.points.x[b]);
    this.chosen = order.at((order.indexOf(this.chosen) + step) % order.length) ?? -1;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { x, y, pointer } = this.points;
    /** @type {Record<string, [number, number]>} */
    const arrows = { ArrowLeft: [-0.01, 0], ArrowRight: [0.01, 0], ArrowUp: [0, 0.05], ArrowDown: [0, -0.05] };
    const arrow = arrows[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " " || (arrow && this.chosen < 0)) this.choose(event.shiftKey ? -1 : 1);
    else if (arrow) this.move(x[this.chosen] + arrow[0], y[this.chosen] + arrow[1]);
    else if (event.key === "Enter") this.add(pointer, 0);
    else if (event.key === "Delete" || event.key === "Backspace") this.remove();
    else return;
    event.preventDefault();
    say("spoken", this.chosen < 0 ? `${x.length} points` : `Point at ${short(x[this.chosen])}, ${short(y[this.chosen])}`);
    this.changed();
  }
}
