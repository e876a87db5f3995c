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
    /** @type {HTMLElement | undefined} */
    const trigger = event instanceof CustomEvent ? event.detail : undefined;
    const listed = form.querySelector(`.scenes [value="${CSS.escape(trigger?.getAttribute("value") ?? "")}"]`);
    if (listed?.nextElementSibling) {
      hint?.replaceChildren(listed.nextElementSibling.cloneNode(true));
      clearTimeout(timer);
      timer = setTimeout(dismiss, HINT_MS);
    }

    const target = document.getElementById(trigger?.getAttribute("formaction")?.slice(1) ?? "");
    if (!trigger?.isConnected || target?.contains(trigger)) return;
    target?.scrollIntoView();
    target?.querySelector("button")?.focus({ preventScroll: true });
  });
}
