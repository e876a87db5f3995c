// After a scene, tells what to look at and leads there.
import { UPDATED } from "./dom.js";

const HINT_MS = 10000;

/** @param {HTMLFormElement} form */
export function enableScenes(form) {
  const hint = document.getElementById("hint");
  /** @type {number | undefined} */
  let timer;
  const dismiss = () => hint?.replaceChildren();
  hint?.addEventListener("click", dismiss);

  form.addEventListener(UPDATED, (event) => {
    /** @type {{action?: string, leadsTo?: string}} */
    const { action, leadsTo } = event instanceof CustomEvent ? event.detail : {};
    const listed = form.querySelector(`.scenes [value="${CSS.escape(action ?? "")}"]`);
    if (listed?.nextElementSibling) {
      hint?.replaceChildren(listed.nextElementSibling.cloneNode(true));
      clearTimeout(timer);
      timer = setTimeout(dismiss, HINT_MS);
    }

    const target = document.getElementById(leadsTo ?? "");
    if (form.matches(".deck")) return;
    target?.scrollIntoView();
    target?.querySelector("button")?.focus({ preventScroll: true });
  });
}
