/** The event that a form gets once an update is on screen. */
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
