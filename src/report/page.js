const footer = document.getElementById("uses");
let pinned = "";

function light(line) {
  for (const each of document.querySelectorAll(".lit, .used")) each.classList.remove("lit", "used");
  const used = new Set();
  for (const each of document.querySelectorAll(`[data-line="${line}"]`)) {
    each.classList.add("lit");
    if (each.closest("details")?.open) for (const id of each.dataset.uses?.split(" ") ?? []) used.add(document.getElementById(id));
  }
  used.delete(null);
  for (const each of used) each.classList.add("used");
  footer.replaceChildren(...[...used].map((each) => Object.assign(document.createElement("div"), { innerHTML: each.innerHTML })));
}

for (const kind of ["mouseover", "click"]) {
  document.querySelector("main").addEventListener(kind, (event) => {
    const line = event.target.closest("[data-line]")?.dataset.line;
    if (line && kind === "click") pinned = pinned === line ? "" : line;
    if (line) light(pinned || line);
  });
}
