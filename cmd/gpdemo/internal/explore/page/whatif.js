// The page of a saved model: a card for each input, with its control and its slice.

import { isoTime } from "./chart.js";
import { byId, element, follow, post, recalled, remember, say, short } from "./page.js";
import { drawSlices, palette, valueUnder } from "./whatif-slices.js";

/** @import {Input, Question, Reply, WhatIf} from "./types.js" */

const MOST_SLICES = 24;

/** @type {WhatIf} */
const model = await post("setup", {});
const ranked = [...model.inputs.keys()].sort((a, b) => model.inputs[b].share - model.inputs[a].share);
const fields = recalled();

/** @type {Question} */
const question = {
  values: model.inputs.map((input) => parse(input, fields.get(`in.${input.name}`) ?? "") ?? input.start),
  slices: ranked.slice(0, MOST_SLICES),
  output: Math.max(0, model.outputs.indexOf(fields.get("output") ?? "")),
};

/** @type {{reply: Reply, asked: Question} | undefined} */
let shown;

const refresh = follow(
  () => question,
  (/** @type {Reply} */ reply, asked) => {
    shown = { reply, asked };
    showPrediction(reply, asked);
    drawSlices(model, asked, reply);
  },
);

/**
 * Writes a value as its field and the address hold it.
 * @param {Input} input
 * @param {number} value
 */
function spell(input, value) {
  if (input.levels) return input.levels[value];
  if (input.isDate) return isoTime(value).slice(0, input.whole ? 10 : 19);
  return String(Number(value.toPrecision(15)));
}

/**
 * Is the inverse of spell, and returns undefined for any other text.
 * @param {Input} input
 * @param {string} text
 */
function parse(input, text) {
  if (input.levels) return input.levels.includes(text) ? input.levels.indexOf(text) : undefined;
  const value = input.isDate ? Date.parse(text.includes("T") ? `${text}Z` : text) / 86_400_000 : Number.parseFloat(text);
  return Number.isFinite(value) ? value : undefined;
}

function changed() {
  const state = new URLSearchParams(model.inputs.map((input, j) => [`in.${input.name}`, spell(input, question.values[j])]));
  if (model.outputs.length > 1) state.set("output", model.outputs[question.output]);
  remember(state);
  refresh();
}

/** @param {number | null} chance */
function percent(chance) {
  const tenths = Math.round(1000 * (chance ?? 0));
  if (tenths === 0) return "under 0.1%";
  return tenths === 1000 ? "over 99.9%" : `${tenths / 10}%`;
}

/**
 * @param {Reply} reply
 * @param {Question} asked
 */
function showPrediction({ at, far }, asked) {
  const name = model.outputs[asked.output];
  const chances = at.chances?.[0];
  say("far", far);
  if (!model.classes || !chances) {
    say("target", model.exposure ? `${name}, for one unit of ${model.exposure}` : name);
    // Two digits of the interval's width are worth showing.
    const finer = Math.log10(Math.abs(at.mean[0] ?? 0) / ((at.upper[0] ?? 0) - (at.lower[0] ?? 0)));
    const digits = Math.max(3, Math.min(12, 2 + Math.ceil(finer || 0)));
    say("prediction", short(at.mean[0], digits));
    say("interval", `95% of new observations: ${short(at.lower[0], digits)} to ${short(at.upper[0], digits)}`);
  } else if (chances.length === 2) {
    say("target", `chance that ${name} is ${model.classes[1]}`);
    say("prediction", percent(chances[1]));
    say("interval", `95% interval of that chance: ${percent(at.lower[0])} to ${percent(at.upper[0])}`);
  } else {
    say("target", `likeliest ${name}`);
    say("prediction", model.classes[chances.indexOf(Math.max(...chances))]);
    const keys = model.classes.map((label, k) => element("span", { className: `key ${palette(k)}` }, `${label} ${percent(chances[k])}`));
    byId("interval", HTMLElement).replaceChildren(...keys);
  }
}

/**
 * Returns the field in which an input's value is typed or picked.
 * @param {Input} input
 */
function fieldOf({ name, levels, isDate, whole }) {
  if (levels) return element("select", { ariaLabel: name }, ...levels.map((level) => element("option", { value: level }, level)));
  if (isDate) return element("input", { ariaLabel: name, type: whole ? "date" : "datetime-local", step: "1" });
  return element("input", { ariaLabel: name, type: "number", step: "any" });
}

/**
 * Rounds a value from a slider or a picture to what its range can show.
 * @param {Input} input
 * @param {number} value
 */
function rounded({ low, high, whole, isDate, levels }, value) {
  if (levels) return value;
  const within = Math.max(low, Math.min(high, value));
  if (whole || isDate) return whole ? Math.round(within) : Math.round(within * 86_400) / 86_400;
  const step = 10 ** Math.floor(Math.log10((high - low) / 200));
  return Math.max(low, Math.min(high, Math.round(within / step) * step));
}

/** @param {number} j */
function cardOf(j) {
  const input = model.inputs[j];
  const field = fieldOf(input);
  const step = input.whole ? "1" : "any";
  const slider = element("input", { type: "range", ariaLabel: input.name, min: String(input.low), max: String(input.high), step, hidden: !!input.levels });
  const show = () => {
    field.value = slider.ariaValueText = spell(input, question.values[j]);
    slider.value = String(question.values[j]);
  };
  const set = (/** @type {number} */ value) => {
    question.values[j] = rounded(input, value);
    show();
    changed();
  };
  slider.addEventListener("input", () => set(slider.valueAsNumber));
  field.addEventListener("input", () => {
    question.values[j] = parse(input, field.value) ?? question.values[j];
    slider.value = String(question.values[j]);
    changed();
  });
  show();

  const share = input.share > 0 ? `${input.share < 0.005 ? "under 1" : Math.round(100 * input.share)}% of the variance` : "";
  const title = element("div", {}, element("h3", {}, input.name), element("small", {}, share, input.shared ? ", with its correlates" : ""));
  const card = element("section", { className: "card input function" }, element("header", {}, title, field));
  if (question.slices.includes(j)) {
    const svg = card.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
    Object.assign(svg, { id: `slice-${j}`, role: "img", ariaLabel: `The prediction as ${input.name} changes` });
    const drag = (/** @type {PointerEvent} */ event) => event.buttons === 1 && set(valueUnder(j, event) ?? question.values[j]);
    svg.addEventListener("pointermove", drag);
    svg.addEventListener("pointerdown", (event) => event.pointerType === "mouse" && drag(event));
    svg.addEventListener("click", (event) => set(valueUnder(j, event) ?? question.values[j]));
  }
  card.append(slider);
  return card;
}

const outputs = byId("output", HTMLSelectElement);
outputs.append(...model.outputs.map((name) => element("option", {}, name)));
outputs.selectedIndex = question.output;
outputs.hidden = model.outputs.length === 1;
outputs.addEventListener("input", () => {
  question.output = outputs.selectedIndex;
  changed();
});

const drawn = model.y?.length ?? 0;
const rows = `${drawn < model.rows ? `${short(drawn)} of the` : "the"} ${short(model.rows)} rows`;
const order = model.inputs.some((input) => input.share > 0) ? "The inputs that matter most come first." : "The inputs could not be ranked.";
const ofSeveral = `Each picture moves one input, and holds the others at your values. Behind lie ${rows}, darker where their other inputs are like yours. ${order}`;
say("about", ranked.length > 1 ? ofSeveral : `The model's prediction, over ${rows}.`);
byId("inputs", HTMLElement).replaceChildren(...ranked.map(cardOf));
addEventListener("chartsresize", () => shown && drawSlices(model, shown.asked, shown.reply));
changed();
