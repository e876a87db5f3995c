// Plays the stages of the network diagram, by pressing its own buttons.
import { around } from "./dom.js";

const STAGE_MS = 1900;

/** @param {HTMLFormElement} form */
export function enablePlayback(form) {
  /** @type {number | undefined} */
  let timer;
  const buttons = () => [...form.querySelectorAll(".stepper button")].filter((b) => b instanceof HTMLButtonElement);
  const show = () => form.querySelector("[data-play]")?.replaceChildren(timer === undefined ? "Lecture" : "Pause");

  function stop() {
    clearInterval(timer);
    timer = undefined;
    show();
  }

  function play() {
    buttons()[0].click();
    timer = setInterval(() => {
      const next = buttons()[2];
      if (next.ariaDisabled) stop();
      else next.click();
    }, STAGE_MS);
    show();
  }

  form.addEventListener("click", (event) => {
    if (around(event, "[data-play]") && timer === undefined) play();
    else if (event.isTrusted && around(event, ".network")) stop();
  });
}
