// Sends the form as it changes, one request at a time. Each request reads the form when it leaves,
// not when it was asked for, so the last value always arrives and each action builds on the one before.
import { around, queryOf, UPDATED } from "./dom.js";
import { applyUpdate, holdingInPlace } from "./morph.js";

const TIMEOUT_MS = 8000;
const RETRY_MS = 2000;

/**
 * @param {HTMLFormElement} form
 * @param {import("./address.js").Address} address
 */
export function enableLiveUpdates(form, address) {
  /** @type {HTMLElement[]} What was pressed. Its action is read late too: « Suivant » changes with each step. */
  const pressed = [];
  /** @type {Set<string>} The names of the fields changed since the last request left. */
  const edited = new Set();
  let stale = false;
  let running = false;

  async function run() {
    if (running) return;
    running = true;
    while (stale || pressed.length > 0) {
      const done = await exchange();
      document.getElementById("offline")?.toggleAttribute("hidden", done);
      if (!done) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    running = false;
    form.removeAttribute("data-busy");
  }

  /** @returns {Promise<boolean>} whether the server answered */
  async function exchange() {
    const trigger = pressed.shift();
    const action = trigger?.dataset.do ?? trigger?.getAttribute("value");
    const query = queryOf(form);
    if (action) query.set("do", action);
    stale = false;
    edited.clear();

    const html = await fetchUpdate(`${form.action}?${query}`);
    if (html === null) {
      // Numbers are sent again, but a pile of old clicks must not fire when the server returns.
      pressed.length = 0;
      stale = true;
      return false;
    }
    if (trigger?.hasAttribute("data-replaces")) address.checkpoint();
    holdingInPlace(trigger, () => applyUpdate(html, edited, Boolean(action)));
    if (!stale) address.settle();
    form.dispatchEvent(new Event(UPDATED));
    return true;
  }

  /** @param {HTMLElement | null} trigger */
  function request(trigger) {
    if (trigger) pressed.push(trigger);
    else stale = true;
    form.setAttribute("data-busy", "");
    run();
  }

  form.addEventListener("input", (event) => {
    const name = around(event, "[name]")?.getAttribute("name");
    if (!name) return;
    edited.add(name);
    address.anticipate();
    request(null);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    request(event.submitter?.hasAttribute("name") ? event.submitter : null);
  });
  form.addEventListener("click", (event) => {
    const edge = around(event, "[data-do]");
    if (edge) request(edge);
  });
}

/**
 * @param {string} url
 * @returns {Promise<string | null>} null if the server cannot be reached or fails
 */
async function fetchUpdate(url) {
  try {
    const response = await fetch(url, {
      headers: { "HX-Request": "true" },
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}
