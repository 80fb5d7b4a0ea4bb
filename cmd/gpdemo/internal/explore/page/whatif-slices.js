// The slices through a model: the prediction as one input changes, over the data.

import { around, Chart, dateTicks, roundTicks } from "./chart.js";
import { byId } from "./page.js";

/** @import {Range, Ticker} from "./chart.js" */
/** @import {Curve, Input, Question, Reply, WhatIf} from "./types.js" */

/** @type {Map<number, {chart: Chart, codes: number[] | null}>} by input; codes are those of the levels drawn */
const drawn = new Map();

/**
 * Returns the class of a label's colour.
 * @param {number} k
 */
export function palette(k) {
  const colours = ["function", "weight", "green", "purple", "gold", "sky", "ink"];
  return colours[k % colours.length];
}

/**
 * Returns the value of input j that a pointer on its slice means.
 * @param {number} j
 * @param {MouseEvent} event
 */
export function valueUnder(j, event) {
  const slice = drawn.get(j);
  const x = slice?.chart.under(event).x;
  return slice?.codes && x !== undefined ? slice.codes[Math.round(x)] : x;
}

/**
 * Returns, for each input and row, how unlike the question's value it is. Inputs that matter little count little.
 * @param {WhatIf} model
 * @param {Question} asked
 */
function unlikeness({ inputs }, asked) {
  return inputs.map(({ seen, levels, low, high, share }, j) =>
    (seen ?? []).map((v) => share * (levels ? 4 * Number(v !== asked.values[j]) : ((7 * (v - asked.values[j])) / (high - low)) ** 2)),
  );
}

/**
 * Spreads out rows that would hide one another, in the same way each time.
 * @param {number} row
 */
function jitter(row) {
  return ((row * 0.618034) % 1) - 0.5;
}

/**
 * @param {Input} input
 * @param {Curve} curve
 * @returns {{range: Range, ticks: Ticker, place: (value: number) => number}}
 */
function axisOf({ levels, isDate }, curve) {
  const [low, high] = [curve.x[0], curve.x[curve.x.length - 1]];
  if (!levels) return { range: [low - (high - low) / 60, high + (high - low) / 60], ticks: isDate ? dateTicks : roundTicks, place: (v) => v };
  /** @type {Ticker} */
  const ticks = (_, most) => {
    const letters = Math.max(1, Math.floor((10 * most) / curve.x.length));
    const cut = (/** @type {string} */ name) => (name.length > letters ? `${name.slice(0, Math.max(1, letters - 1))}…` : name);
    return curve.x.map((code, at) => ({ at, label: cut(levels[code]) }));
  };
  return { range: [-0.5, curve.x.length - 0.5], ticks, place: (code) => curve.x.indexOf(code) };
}

/**
 * @param {Chart} chart
 * @param {number[]} xs
 * @param {Curve} curve
 * @param {boolean} separate whether the values are levels
 */
function drawCurve(chart, xs, { mean, lower, upper, chances }, separate) {
  if (chances && chances[0].length > 2) {
    for (const k of chances[0].keys()) {
      const ofClass = chances.map((all) => all[k]);
      if (separate) chart.dots(palette(k), xs, ofClass);
      else chart.line(palette(k), xs, ofClass);
    }
  } else if (separate) {
    chart.stems("interval", xs, lower, upper);
    chart.dots("", xs, mean);
  } else {
    chart.band("", xs, lower, upper);
    chart.line("", xs, mean);
  }
}

/**
 * Returns a range that holds some values, and as much of the bands as does not dwarf them.
 * @param {(number | null)[]} values
 * @param {Curve[]} slices
 */
function scaleOf(values, slices) {
  const [low, high] = around(values);
  const bands = slices.flatMap((curve) => [...curve.lower, ...curve.upper]);
  return around([...values, ...bands.filter((v) => v !== null && Math.abs(v - (low + high) / 2) < high - low)]);
}

/**
 * Draws every slice, all on one scale.
 * @param {WhatIf} model
 * @param {Question} asked
 * @param {Reply} reply
 */
export function drawSlices(model, asked, { at, slices }) {
  const y = model.y ?? [];
  const rows = [...y.keys()].filter((row) => model.output?.[row] === asked.output);
  const classes = model.classes?.length ?? 0;
  // Rows of several classes lie in stripes under the axis, one for each class.
  const heights = y.map((v, row) => (classes > 2 ? -0.04 - (0.07 * v) / (classes - 1) : classes ? v + jitter(row) / 20 : v));
  const yRange = scaleOf([...rows.map((row) => heights[row]), ...(classes ? [0, 1] : [...at.lower, ...at.upper])], classes ? [] : slices);
  const unlike = unlikeness(model, asked);
  const total = y.map((_, row) => unlike.reduce((sum, ofInput) => sum + ofInput[row], 0));

  for (const [k, j] of asked.slices.entries()) {
    const [input, curve] = [model.inputs[j], slices[k]];
    const { range, ticks, place } = axisOf(input, curve);
    const chart = new Chart(byId(`slice-${j}`, SVGSVGElement), range, yRange, ticks);
    const styleOf = (/** @type {number} */ row) => `row ${classes > 2 ? palette(y[row]) : "ink"} ${total[row] - unlike[j][row] < 0.5 ? "alike" : ""}`;
    for (const [style, group] of Map.groupBy(rows, styleOf)) {
      const xs = group.map((row) => place(input.seen?.[row] ?? 0) + (input.levels ? jitter(7 * row) / 2 : 0));
      const ys = group.map((row) => heights[row]);
      chart.dots(style, xs, ys);
    }
    drawCurve(chart, curve.x.map(place), curve, !!input.levels);
    chart.rule(place(asked.values[j]));
    for (const style of classes > 2 ? [] : ["halo large", "weight large"]) chart.dots(style, [place(asked.values[j])], at.mean);
    chart.svg.parentElement?.style.setProperty("--axis", `${chart.left}px`); // the slider lines up with it
    drawn.set(j, { chart, codes: input.levels && curve.x });
  }
}
