// Makes each matrix one stop for the Tab key, with the arrow keys moving inside it.
import { around, UPDATED } from "./dom.js";

/** @type {Record<string, [number, number]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {HTMLFormElement} form */
export function enableCells(form) {
  const markAll = () => {
    for (const table of form.querySelectorAll(".matrix table")) markStop(table);
  };
  markAll();
  form.addEventListener(UPDATED, markAll);

  form.addEventListener("keydown", (event) => {
    const cell = around(event, ".matrix td");
    const table = cell?.closest("table");
    const move = MOVES[event.key];
    if (!move || !table || !(cell instanceof HTMLTableCellElement) || event.altKey) return;
    event.preventDefault();
    const row = table.rows[(cell.closest("tr")?.rowIndex ?? 0) + move[0]];
    row?.cells[cell.cellIndex + move[1]]?.querySelector("button")?.focus();
    markStop(table);
  });
}

/** @param {Element} table */
function markStop(table) {
  const buttons = [...table.querySelectorAll("button")];
  const stop = table.querySelector(":focus") ?? table.querySelector("[aria-current]") ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
}
