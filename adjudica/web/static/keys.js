// Keyboard shortcuts. Every page works without them.
// j and k move between [data-row] links; any other key acts on the element whose data-key names it.

const shortcuts = document.querySelector("#shortcuts");

// Speech input and tremors press single keys by accident, so they can be turned off (WCAG 2.1.4).
function showShortcuts() {
  shortcuts.checked = localStorage.getItem("shortcuts") !== "off";
  document.documentElement.classList.toggle("shortcuts", shortcuts.checked);
}

function move(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const here = document.activeElement.closest("tr")?.querySelector("[data-row]") ?? document.activeElement;
  rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(here) + step))]?.focus();
}

function act(key) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const row = document.activeElement.closest("tr");
  const target = row?.querySelector(selector) ?? document.querySelector(`${selector}:not(tr *)`);
  // A key never submits: it moves to the button, and Enter confirms.
  if (target?.matches("a, [type=checkbox], [type=radio]")) target.click();
  target?.focus();
  return Boolean(target);
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  // Enter on a choice or in the note would press the form's first button, which only previews the typed answer.
  const answer = event.target.matches("[type=radio], [name=note]") && event.target.form?.querySelector("[name=typed], [type=search]") && event.target.form.querySelector(".primary");
  if (answer && event.key === "Enter") {
    event.preventDefault();
    answer.click();
  }
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || !shortcuts.checked || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  else if (act(event.key)) event.preventDefault();
});

shortcuts.addEventListener("change", () => {
  localStorage.setItem("shortcuts", shortcuts.checked ? "on" : "off");
  showShortcuts();
});
addEventListener("storage", showShortcuts);
showShortcuts();
document.documentElement.classList.add("scripted");
