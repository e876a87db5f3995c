/** The event that a form gets once an update is on screen. Its detail has the `action` sent, and the id it `leadsTo`. */
export const UPDATED = "retroprop:updated";

/**
 * The nearest element around an event's target that matches a selector.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function around(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * A form's fields as they stand.
 * @param {HTMLFormElement} form
 * @returns {URLSearchParams}
 */
export function queryOf(form) {
  return new URLSearchParams([...new FormData(form)].map(([key, value]) => [key, String(value)]));
}

/**
 * Reads a plain decimal. Anything else gives NaN, and is left to the server.
 * @param {string} text
 * @returns {number}
 */
export function plainNumber(text) {
  const plain = text
    .trim()
    .replace(",", ".")
    .replace(/[−–]/g, "-")
    .replace(/(\d)\s(\d{3})/g, "$1$2");
  const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
  return Math.abs(value) <= 1e9 ? value : Number.NaN;
}

export const TIMEOUT_MS = 8000;
export const RETRY_MS = 2000;

/**
 * Asks for a part of a page.
 * @param {string} url
 * @param {boolean} full adds what typed numbers cannot change
 * @returns {Promise<string | null>} null if the server cannot be reached or fails
 */
export async function fetchFragment(url, full = false) {
  try {
    const response = await fetch(url, {
      headers: { "HX-Request": "true", "Retroprop-Full": String(full) },
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}
