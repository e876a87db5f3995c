// Typing an answer: a mark goes when its cell changes, and Enter moves on until the table is full.
import { around, UPDATED } from "./dom.js";

const GRADES = ["correct", "carried", "incorrect"];

/** @param {HTMLFormElement} form */
export function enableAnswers(form) {
  /** @type {Element | null | undefined} The question that the reader last worked on. */
  let question;

  form.addEventListener("input", (event) => {
    const marked = around(event, ".answer") ?? around(event, ".lines")?.querySelector(".correct, .incorrect");
    marked?.classList.remove(...GRADES);
    marked?.querySelector(".unseen")?.replaceChildren();
  });

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !around(event, ".answer")) return;
    const fields = [...(around(event, ".panels")?.querySelectorAll("input") ?? [])];
    const next = fields[fields.indexOf(/** @type {HTMLInputElement} */ (event.target)) + 1];
    if (next && fields.some((field) => field.value.trim() === "")) {
      event.preventDefault();
      next.focus();
    }
  });

  form.addEventListener("focusin", (event) => {
    question = around(event, ".panels");
  });
  form.addEventListener(UPDATED, () => {
    question?.querySelector(":scope > .feedback:has(.verdict)")?.scrollIntoView({ block: "nearest" });
  });
}
