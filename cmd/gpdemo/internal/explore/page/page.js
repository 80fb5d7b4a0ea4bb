// What both pages share: finding elements, asking the server, and keeping the state in the address.

/**
 * Returns the element with that id, which the page has.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * Sets the text of the element with that id.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const target = byId(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Makes an element. Strings among its children are always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 20 });

/**
 * Writes a number with few digits.
 * @param {number | null} value null stands for infinity
 */
export function short(value, digits = 3) {
  if (value === null) return "∞";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e9)) return value.toExponential(1).replaceAll("-", "−");
  const rounded = size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits));
  return (size >= 1e4 ? grouped.format(rounded) : String(rounded)).replace("-", "−");
}

/**
 * Posts JSON, and returns the answer or throws the server's error.
 * @param {string} path
 * @param {unknown} body
 */
export async function post(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("gpdemo explore is no longer running: start it again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Returns the function to call after each change of the state. One request is under
 * way at a time, so answers come in order, and changes made meanwhile share the next.
 * After an error the last good picture stays.
 * @template State, View
 * @param {() => State} current
 * @param {(view: View, state: State) => void} draw
 */
export function follow(current, draw) {
  let stale = false;
  let busy = false;
  return async () => {
    stale = true;
    if (busy) return;
    busy = true;
    document.body.ariaBusy = "true";
    while (stale) {
      stale = false;
      const state = structuredClone(current());
      try {
        draw(await post("view", state), state);
        say("error", "");
      } catch (error) {
        say("error", error instanceof Error ? error.message : String(error));
      }
    }
    busy = false;
    document.body.ariaBusy = "false";
  };
}

let addressTimer = 0;

/**
 * Puts the state into the address once it rests, as browsers limit how often that may change.
 * @param {URLSearchParams} fields
 */
export function remember(fields) {
  const text = fields.toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${text}`), 200);
}

/** Returns the state in the address. */
export function recalled() {
  return new URLSearchParams(location.hash.slice(1));
}

addEventListener("hashchange", () => location.reload());
