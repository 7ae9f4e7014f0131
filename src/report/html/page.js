const main = document.querySelector("main");
/** What a click has kept lit. */
let pinned = null;

/** Lights lines of IR, their SPIR-V and their source, and lists the declarations that they use. */
function light(lines) {
  for (const each of document.querySelectorAll(".lit, .used")) each.classList.remove("lit", "used");
  const used = new Set();
  for (const line of lines) {
    for (const each of document.querySelectorAll(`[data-line="${line}"]`)) {
      each.classList.add("lit");
      if (!each.closest("details")?.open) continue;
      for (const id of each.dataset.uses?.split(" ") ?? []) used.add(document.getElementById(id));
    }
    const source = document.getElementById(`L${line}`)?.dataset.source;
    for (const each of document.querySelectorAll(`[data-source="${source}"] .source div`)) each.classList.add("lit");
  }
  used.delete(null);
  for (const each of used) each.classList.add("used");
  const copy = (each) => Object.assign(document.createElement("div"), { innerHTML: each.innerHTML });
  document.getElementById("uses").replaceChildren(...[...used].map(copy));
}

/** The lines of IR that an element stands for. A source line stands for all that come from it. */
function linesOf(element) {
  if (element.closest(".source div")) {
    const rows = document.querySelectorAll(`[data-source="${element.closest("tr").dataset.source}"]`);
    return [...rows].map((row) => row.id.slice(1));
  }
  const line = element.closest("[data-line]")?.dataset.line;
  return line ? [line] : [];
}

function reveal(line) {
  const row = document.getElementById(`L${line}`);
  if (!row) return;
  row.closest("details").open = true;
  row.scrollIntoView({ block: "center" });
}

main.addEventListener("mouseover", ({ target }) => {
  const lines = linesOf(target);
  if (lines.length > 0 && !pinned) light(lines);
});

main.addEventListener("click", (event) => {
  const lines = linesOf(event.target);
  if (lines.length === 0) return;
  const isProblem = event.target.closest(".problem") !== null;
  // Selecting a message's text is no request to leave it.
  if (isProblem && !getSelection().isCollapsed) return;
  pinned = String(pinned) === String(lines) && !isProblem ? null : lines;
  light(lines);
  if (isProblem) {
    event.preventDefault();
    reveal(lines[0]);
  }
});
