// The buttons that copy and print.
import { around } from "./dom.js";

const CONFIRMATION_MS = 2000;

/**
 * Copies the text that a button names, also over plain HTTP, where browsers hide the clipboard API.
 * @param {HTMLElement} button which says for a moment whether it worked
 */
export async function copy(button) {
  const text = document.getElementById(button.dataset.copy ?? "")?.textContent ?? "";
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const holder = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
    button.after(holder); // a modal dialog makes the rest of the page inert
    holder.select();
    copied = document.execCommand("copy");
    holder.remove();
    button.focus();
  }
  button.dataset.label ??= button.textContent ?? "";
  button.textContent = copied ? "Copié" : "Copie impossible";
  document.getElementById("announcer")?.replaceChildren(button.textContent);
  setTimeout(() => button.replaceChildren(button.dataset.label ?? ""), CONFIRMATION_MS);
}

export function enableTools() {
  document.addEventListener("click", (event) => {
    if (around(event, "[data-print]")) print();
    const button = around(event, "[data-copy]");
    if (button) copy(button);
  });
}
