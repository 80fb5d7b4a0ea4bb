// The lecture's pictures, and the sentences that change with them.

import { around, Chart } from "./chart.js";
import { byId, say, short } from "./page.js";
import { Y_LIMIT } from "./points.js";

/** @import {Range, Ticker} from "./chart.js" */
/** @import {Lecture, Lesson} from "./types.js" */

/** @type {Range} with room for a point at either end */
const X_RANGE = [-0.012, 1.012];

const BLUE = [0, 114, 178];
const ORANGE = [213, 94, 0];

/** @type {Map<string, Chart>} the axes of the two pictures that edit the points, by id */
export const spaces = new Map();

/**
 * Returns where a curve's values lie.
 * @param {number[]} curve
 */
function gridOf(curve) {
  return curve.map((_, i) => i / (curve.length - 1));
}

/** @type {Ticker} */
function wholeTicks([low, high], most) {
  const step = Math.ceil((high - low) / (2 * most));
  const all = Array.from({ length: Math.floor(high) + 1 }, (_, at) => ({ at, label: String(at) }));
  return all.filter(({ at }) => at >= low && at % step === 0);
}

/**
 * @param {string} id
 * @param {Range} xRange
 * @param {Range} yRange
 * @param {Ticker} [xTicks]
 */
function chartIn(id, xRange, yRange, xTicks) {
  return new Chart(byId(id, SVGSVGElement), xRange, yRange, xTicks);
}

/**
 * Draws the two posteriors under the points as they are now, which may be newer.
 * @param {Lecture} view
 * @param {Lesson} lesson
 * @param {number} chosen
 */
export function drawSpaces(view, lesson, chosen) {
  for (const [id, space] of Object.entries({ "weight-space": view.weightSpace, "function-space": view.functionSpace })) {
    const chart = chartIn(id, X_RANGE, [-1.05 * Y_LIMIT, 1.05 * Y_LIMIT]);
    const grid = gridOf(space.mean);
    chart.band("", grid, space.lower, space.upper);
    for (const draw of space.draws) chart.line("thin", grid, draw);
    chart.line("", grid, space.mean);
    chart.rule(lesson.pointer);
    if (chosen >= 0) chart.dots("chosen", [lesson.x[chosen]], [lesson.y[chosen]]);
    chart.dots("halo", lesson.x, lesson.y);
    chart.dots("ink", lesson.x, lesson.y);
    spaces.set(id, chart);
  }
}

/**
 * Draws all the rest.
 * @param {Lecture} view
 * @param {Lesson} lesson the state that the view answers
 */
export function drawLecture(view, lesson) {
  say("difference", short(view.difference, 2));
  say("difference-why", whyDifferent(view, lesson));
  drawWeights(view);
  drawCovariance("prior", view.priorCov);
  drawCovariance("posterior", view.posteriorCov);
  drawEquivalentKernel(view, lesson);
  drawEvidence(view, lesson);
  say("command", view.command);
  say("program", view.program);
}

/**
 * @param {Lecture} view
 * @param {Lesson} lesson
 */
function whyDifferent(view, lesson) {
  if (lesson.family === "kernel") {
    return "A kernel can need endlessly many basis functions. Weight space builds one from each landmark: add some, and the difference falls.";
  }
  if (view.difference > 1e-6) return "That is rounding error, grown large because the prior is so much wider than the noise.";
  return "That is rounding error. The two sides share no algebra: they are one model, written twice.";
}

/** @param {Lecture} view */
function drawWeights({ basis, weightMean, weightSD }) {
  const functions = chartIn("basis", X_RANGE, around(basis.flat()));
  for (const curve of basis) functions.line("thin strong", gridOf(curve), curve);

  const [lower, upper] = [-2, 2].map((sds) => weightMean.map((mean, j) => mean + sds * weightSD[j]));
  const places = [...weightMean.keys()];
  const weights = chartIn("weights", [-0.6, places.length - 0.4], around([0, ...lower, ...upper]), wholeTicks);
  weights.stems(places.length > 21 ? "thin" : "interval", places, lower, upper);
  weights.dots("small", places, weightMean);
}

/**
 * Draws a matrix with its first row at the bottom, blue where it is positive and orange where negative.
 * @param {string} id
 * @param {number[][]} matrix
 */
function drawCovariance(id, matrix) {
  const canvas = byId(id, HTMLCanvasElement);
  const values = matrix.toReversed().flat();
  const largest = Math.max(...values) || 1;
  const image = new ImageData(matrix.length, matrix.length);
  for (const [i, v] of values.entries()) {
    image.data.set(v >= 0 ? BLUE : ORANGE, 4 * i);
    image.data[4 * i + 3] = (255 * Math.abs(v)) / largest;
  }
  if (canvas.width !== matrix.length) canvas.width = canvas.height = matrix.length;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  say(`${id}-scale`, `up to ${short(largest, 2)}`);
}

/**
 * @param {Lecture} view
 * @param {Lesson} lesson
 */
function drawEquivalentKernel({ equivalent, rowWeights, pointer, sum }, lesson) {
  // Far from the points the curve can dwarf the weights, which matter more.
  const reach = 2 * Math.max(0, ...rowWeights.map(Math.abs));
  const chart = chartIn("equivalent", X_RANGE, around([0, ...rowWeights, ...equivalent.filter((v) => Math.abs(v) <= reach)]));
  const zeros = rowWeights.map(() => 0);
  chart.rule(pointer);
  chart.line("weight", gridOf(equivalent), equivalent);
  chart.stems("function thin strong", lesson.x, zeros, rowWeights);
  chart.dots("function small", lesson.x, rowWeights);

  say("sum", sum.toFixed(6).replace("-", "−"));
  if (rowWeights.length === 0) say("sum-why", "There are no points to weight yet.");
  else if (lesson.flatBias) say("sum-why", "The sum is exactly one: under a flat prior on the bias, raising every target raises the prediction just as much.");
  else say("sum-why", "The sum is not exactly one: the rest goes to the prior's mean, zero. Give the bias a flat prior, and it is one.");
}

/**
 * @param {Lecture} view
 * @param {Lesson} lesson
 */
function drawEvidence({ bySize, logEvidence }, lesson) {
  const sizes = bySize.map((_, i) => i + 1);
  const [totals, fits, factors] = [bySize.map((e) => e.total), bySize.map((e) => e.fit), bySize.map((e) => e.factor)];
  const now = bySize[lesson.size - 1];
  const best = Math.max(...totals);
  // The smallest models can be worse by hundreds, which would flatten the rest.
  const floor = Math.min(best - 30, now.total, ...factors);
  const chart = chartIn("evidence-by-size", [0.5, sizes.length + 0.5], around([...totals, ...fits, ...factors].map((v) => Math.max(v, floor))), wholeTicks);
  chart.rule(lesson.size);
  chart.line("green thin strong", sizes, fits);
  chart.line("purple thin strong", sizes, factors);
  chart.line("ink", sizes, totals);
  chart.dots("ink", [lesson.size], [now.total]);

  for (const [id, value] of Object.entries({ total: now.total, fit: now.fit, factor: now.factor, "log-evidence": logEvidence })) {
    say(id, value.toFixed(2).replace("-", "−"));
  }
  say("best-size", String(totals.indexOf(best) + 1));
}
