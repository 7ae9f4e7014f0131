const run = JSON.parse(document.getElementById("run").textContent);
const control = (id) => document.getElementById(id);
const SIDES = ["the IR", "the SPIR-V"];

/** For each side, the steps of the chosen invocation: `[element id, value, differs, the other side's step]`. */
const steps = () => run.invocations[control("invocation").value].steps;
const side = () => Number(control("side").value);
const done = () => Number(control("step").value);

/** Where a step's value goes: after a line of IR, or after an instruction. */
function codeOf(id) {
  const element = document.getElementById(id);
  return element?.querySelector(".ir div") ?? element;
}

/** Shows the last value of each line among the first `count` steps. */
function showValues(all, count) {
  const last = new Map();
  all.slice(0, count).forEach((step, index) => last.set(step[0], index));
  for (const [id, index] of last) {
    const [, text, differs] = all[index];
    const value = document.createElement("samp");
    value.textContent = differs ? `✗ ${text}` : text;
    value.classList.toggle("differs", differs === 1);
    if (text) codeOf(id)?.append(value);
  }
  const now = codeOf(all[count - 1]?.[0]);
  now?.classList.add("now");
  return now;
}

function show(count, scrolls = true) {
  const own = steps()[side()];
  control("step").max = own.length;
  control("step").value = count;
  for (const each of main.querySelectorAll("samp")) each.remove();
  for (const each of main.querySelectorAll(".now")) each.classList.remove("now");
  showValues(steps()[1 - side()], own[done() - 1]?.[3] ?? 0);
  const now = showValues(own, done());
  const total = run.invocations[control("invocation").value].totals[side()];
  const caveat = total > own.length ? ` (the page has the first ${own.length})` : "";
  control("progress").textContent = `step ${done()}/${total}${caveat}`;
  if (scrolls) now?.scrollIntoView({ block: "nearest" });
}

function showDifference(scrolls) {
  control("invocation").value = run.difference.invocation;
  show(run.difference.done[side()], scrolls);
}

/** To the next time that the line runs, or else to its first. */
function runTo(element) {
  const clicked = element.closest(".spirv div") ? 1 : 0;
  const id = element.closest(clicked === 1 ? "div" : "tr")?.id;
  const all = steps()[clicked];
  const from = clicked === side() ? done() : (steps()[side()][done() - 1]?.[3] ?? 0);
  const next = all.findIndex((step, index) => step[0] === id && index >= from);
  const index = next >= 0 ? next : all.findIndex((step) => step[0] === id);
  if (index < 0) return;
  control("side").value = clicked;
  show(index + 1);
}

for (const number of Object.keys(run.invocations)) control("invocation").add(new Option(number));
if (control("invocation").length < run.count) {
  control("invocation").add(Object.assign(new Option(`… of ${run.count}`), { disabled: true }));
}
SIDES.forEach((name, index) => steps()[index].length > 0 && control("side").add(new Option(name, index)));

control("back").onclick = () => show(done() - 1);
control("forward").onclick = () => show(done() + 1);
control("step").oninput = () => show(done());
control("invocation").onchange = () => show(done());
control("side").onchange = () => show(steps()[1 - side()][done() - 1]?.[3] ?? 1);
control("difference").onclick = () => showDifference(true);
control("difference").hidden = !run.difference;
main.addEventListener("click", ({ target }) => target.closest("td div") && runTo(target));
document.addEventListener("keydown", ({ key, target }) => {
  if (target.matches("input, select")) return;
  if (key === "ArrowRight") show(done() + 1);
  if (key === "ArrowLeft") show(done() - 1);
});

if (run.difference) showDifference(false);
else show(1, false);
