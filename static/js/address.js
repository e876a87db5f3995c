// Keeps the reader's numbers in the address bar and in every link to another page.
import { queryOf } from "./dom.js";

// Browsers refuse more than about ten changes of address a second.
const PAUSE_MS = 250;

/**
 * @typedef {object} Address
 * @property {() => void} anticipate follows the form as it stands, before the server has answered
 * @property {() => void} settle follows the short query that the server wrote
 * @property {() => void} checkpoint lets Back return to the numbers as they stand
 */

/**
 * @param {HTMLFormElement} form
 * @returns {Address}
 */
export function followAddress(form) {
  const { pathname } = location;
  let search = location.search;
  let pausing = false;

  const url = () => location.pathname + search + location.hash;
  function write() {
    if (pausing || search === location.search || !form.isConnected) return;
    history.replaceState(null, "", url());
    pausing = true;
    setTimeout(() => {
      pausing = false;
      write();
    }, PAUSE_MS);
  }

  /** @param {string} query @param {string} carried the part of it that follows the reader */
  function follow(query, carried) {
    search = new URL(`?${query}`, location.href).search;
    write();
    for (const link of document.querySelectorAll("a[data-carry]")) {
      const [path, fragment] = (link.getAttribute("data-carry") ?? "").split("#");
      const numbers = link.hasAttribute("data-whole") ? query : carried;
      const joined = numbers ? path + (path.includes("?") ? "&" : "?") + numbers : path;
      link.setAttribute("href", fragment ? `${joined}#${fragment}` : joined);
    }
  }

  addEventListener("popstate", () => {
    if (form.isConnected && (location.search !== search || location.pathname !== pathname)) location.reload();
  });

  return {
    anticipate() {
      const query = queryOf(form);
      const whole = String(query);
      for (const local of form.querySelectorAll("[data-local]")) query.delete(local.getAttribute("name") ?? "");
      follow(whole, form.hasAttribute("data-local") ? "" : String(query));
    },
    settle() {
      const written = document.getElementById("carried")?.dataset;
      follow(written?.query ?? "", written?.carryQuery ?? "");
    },
    checkpoint() {
      history.replaceState(null, "", url());
      history.pushState(null, "", url());
    },
  };
}
