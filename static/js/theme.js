// Runs before the first paint, so that the page never flashes in the wrong theme.
(() => {
  const key = "retroprop.theme";
  const root = document.documentElement;
  root.classList.add("js");
  try {
    const chosen = localStorage.getItem(key);
    if (chosen) root.dataset.theme = chosen;
  } catch {
    // Storage is blocked: follow the system.
  }

  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    const show = () => button?.setAttribute("aria-pressed", String(isDark()));
    show();
    system.addEventListener("change", show);
    button?.addEventListener("click", () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      show();
      try {
        localStorage.setItem(key, root.dataset.theme);
      } catch {
        // The choice lasts for this page only.
      }
    });
  });
})();
