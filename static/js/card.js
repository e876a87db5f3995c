// Remembers whether the card is folded, and scrolls a layer's weights and biases together.
import { around } from "./dom.js";

const FOLDED = "retroprop.folded";

/** @param {HTMLFormElement} form */
export function enableCard(form) {
  const card = form.querySelector("details.card");
  if (!(card instanceof HTMLDetailsElement)) return;
  try {
    card.open = sessionStorage.getItem(FOLDED) !== "true" || card.querySelector(".notices .note") !== null;
    card.addEventListener("toggle", () => sessionStorage.setItem(FOLDED, String(!card.open)));
  } catch {
    // Storage is blocked: the card opens on every page.
  }

  card.addEventListener(
    "scroll",
    (event) => {
      const frame = around(event, ".tab .frame");
      for (const other of frame?.closest(".tab")?.querySelectorAll(".frame") ?? []) {
        if (frame && other !== frame) other.scrollLeft = frame.scrollLeft;
      }
    },
    { capture: true },
  );
}
