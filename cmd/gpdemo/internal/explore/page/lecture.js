// The lecture's state and its controls. lecture-pictures.js draws the answers.

import { drawLecture, drawSpaces, spaces } from "./lecture-pictures.js";
import { byId, element, follow, post, recalled, remember, say, short } from "./page.js";
import { Editor } from "./points.js";

/** @import {Lecture, Lesson} from "./types.js" */

/** @type {Lesson} */
const lesson = {
  x: [],
  y: [],
  family: "gaussian",
  size: 9,
  width: 1,
  kernel: "rbf(length=0.15)",
  params: {},
  alpha: 1,
  beta: 25,
  flatBias: false,
  evidence: false,
  pointer: 0.5,
};

const NUMBERS = /** @type {const} */ (["size", "width", "alpha", "beta", "pointer"]);
const SWITCHES = /** @type {const} */ (["flatBias", "evidence"]);
const TEXTS = /** @type {const} */ (["family", "kernel"]);
/** @type {Record<string, string>} */
const SIZE_NAMES = { gaussian: "Bumps", sigmoid: "Steps", polynomial: "Degree", fourier: "Harmonics", kernel: "Landmarks" };

/** @type {{view: Lecture, state: Lesson} | undefined} */
let shown;

const refresh = follow(
  () => lesson,
  (/** @type {Lecture} */ view, state) => {
    shown = { view, state };
    drawLecture(view, state);
    showControls();
  },
);
const editor = new Editor(lesson, changed);

function changed() {
  const fields = new URLSearchParams([...TEXTS, ...NUMBERS, ...SWITCHES].map((name) => [name, String(lesson[name])]));
  for (const [name, value] of Object.entries(lesson.params)) fields.set(`k.${name}`, String(value));
  fields.set("points", lesson.x.map((x, i) => `${x}:${lesson.y[i]}`).join(","));
  remember(fields);
  showControls();
  refresh();
}

/** @param {URLSearchParams} fields */
function restore(fields) {
  for (const name of TEXTS) lesson[name] = fields.get(name) ?? lesson[name];
  for (const name of NUMBERS) lesson[name] = Number(fields.get(name) ?? lesson[name]);
  for (const name of SWITCHES) lesson[name] = fields.get(name) === "true";
  for (const [name, value] of fields) if (name.startsWith("k.")) lesson.params[name.slice(2)] = Number(value);
  const pairs = fields.get("points")?.matchAll(/(-?\d*\.?\d+):(-?\d*\.?\d+)/g);
  if (!pairs) return;
  const points = [...pairs];
  lesson.x = points.map((point) => Number(point[1]));
  lesson.y = points.map((point) => Number(point[2]));
}

/** Stops the evidence from setting the values, and keeps those that it last set. */
function takeOver() {
  if (lesson.evidence && shown) {
    const { alpha, beta, width, params } = shown.view;
    Object.assign(lesson, { alpha, beta, width, params: Object.fromEntries(params.map((p) => [p.name, p.value])) });
  }
  lesson.evidence = false;
}

/**
 * A slider of class "log" holds the logarithm of its value.
 * @param {HTMLInputElement} slider
 */
function readSlider(slider) {
  return slider.classList.contains("log") ? Number((10 ** slider.valueAsNumber).toPrecision(3)) : slider.valueAsNumber;
}

/**
 * @param {HTMLInputElement} slider
 * @param {number} value
 */
function showSlider(slider, value) {
  slider.value = String(slider.classList.contains("log") ? Math.log10(value) : value);
  slider.ariaValueText = short(value);
  const output = slider.parentElement?.querySelector("output");
  if (output && output.value !== short(value)) output.value = short(value);
}

/** Keeps a slider for each of the kernel's parameters. */
function showParams() {
  const params = shown?.view.params ?? [];
  const box = byId("params", HTMLElement);
  const names = params.map((p) => p.name).join();
  if (box.dataset.names !== names) {
    box.dataset.names = names;
    box.replaceChildren(...params.map(({ name, signed }) => paramSlider(name, signed)));
  }
  for (const [i, slider] of box.querySelectorAll("input").entries()) {
    showSlider(slider, lesson.evidence ? params[i].value : (lesson.params[params[i].name] ?? params[i].value));
  }
}

/**
 * @param {string} name
 * @param {boolean} signed
 */
function paramSlider(name, signed) {
  const slider = element("input", { type: "range", min: signed ? "-1" : "-2", max: signed ? "2" : "1", step: "0.01", className: signed ? "" : "log" });
  slider.addEventListener("input", () => {
    takeOver();
    lesson.params[name] = readSlider(slider);
    changed();
  });
  return element("label", { className: "slider" }, element("span", {}, name), element("output", {}), slider);
}

function showControls() {
  const values = { ...lesson, ...(lesson.evidence && shown?.view), pointer: lesson.pointer };
  for (const name of NUMBERS) showSlider(byId(name, HTMLInputElement), values[name]);
  for (const name of SWITCHES) byId(name, HTMLInputElement).checked = lesson[name];
  byId("kernel-field", HTMLElement).hidden = lesson.family !== "kernel";
  byId("width-field", HTMLElement).hidden = lesson.family !== "gaussian" && lesson.family !== "sigmoid";
  say("size-name", SIZE_NAMES[lesson.family] ?? "Size");
  showParams();
  if (shown) drawSpaces(shown.view, lesson, editor.chosen);
}

function listen() {
  for (const name of NUMBERS) {
    const slider = byId(name, HTMLInputElement);
    slider.addEventListener("input", () => {
      if (slider.classList.contains("log")) takeOver();
      lesson[name] = readSlider(slider);
      changed();
    });
  }
  for (const name of SWITCHES) {
    const box = byId(name, HTMLInputElement);
    box.addEventListener("change", () => {
      if (name === "evidence") takeOver();
      lesson[name] = box.checked;
      changed();
    });
  }
  for (const name of TEXTS) {
    const field = name === "family" ? byId(name, HTMLSelectElement) : byId(name, HTMLInputElement);
    field.value = lesson[name];
    field.addEventListener("input", () => {
      lesson[name] = field.value;
      lesson.params = {};
      changed();
    });
  }
  for (const id of ["weight-space", "function-space"]) editor.attach(byId(id, SVGSVGElement), () => spaces.get(id));
  addEventListener("chartsresize", () => {
    if (shown) drawLecture(shown.view, shown.state);
    showControls();
  });
}

/** @type {{name: string, x: number[], y: number[]}[]} */
const samples = await post("setup", {});
for (const { name, x, y } of samples) {
  const load = () => {
    Object.assign(lesson, { x: [...x], y: [...y] });
    editor.chosen = -1;
    changed();
  };
  byId("samples", HTMLElement).append(element("button", { type: "button", onclick: load }, name));
}
Object.assign(lesson, { x: [...samples[0].x], y: [...samples[0].y] });
restore(recalled());
listen();
changed();
