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
  let tabsAreStale = false;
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
    const withTabs = tabsAreStale || form.querySelector("#tabs [aria-invalid]") !== null;
    stale = tabsAreStale = false;
    edited.clear();

    const html = await fetchUpdate(`${form.action}?${query}`, withTabs);
    if (html === null) {
      // Numbers are sent again, but a pile of old clicks must not fire when the server returns.
      pressed.length = 0;
      stale = tabsAreStale = true;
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
    const field = event.target;
    if (!(field instanceof HTMLInputElement || field instanceof HTMLSelectElement) || !field.name) return;
    edited.add(field.name);
    // A choice may change the tabs, and only the server can read a fraction or a logarithm.
    tabsAreStale ||= field.type !== "text" || /[/l]/i.test(field.value);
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
 * @param {boolean} withTabs
 * @returns {Promise<string | null>} null if the server cannot be reached or fails
 */
async function fetchUpdate(url, withTabs) {
  try {
    const response = await fetch(url, {
      headers: { "HX-Request": "true", "Retroprop-Tabs": String(withTabs) },
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}
