// Connecting the page's controls to the state, and starting.

const MAX_TABS = 6;
const LABELS = { dataset: "Dataset", scoring: "Scoring", rank: "Taxonomic rank" };

function tabs(key, names) {
  const group = Object.assign(document.createElement("div"), { className: "tabs", role: "group" });
  group.ariaLabel = LABELS[key];
  for (const name of names) {
    const tab = Object.assign(document.createElement("button"), { textContent: name, value: name });
    tab.ariaPressed = name === state.sheet[key];
    tab.onclick = () => change({ [key]: name });
    group.append(tab);
  }
  return group;
}

function menu(key, names) {
  const select = Object.assign(document.createElement("select"), { name: key });
  select.append(...names.map((name) => new Option(name, name, false, name === state.sheet[key])));
  select.onchange = () => change({ [key]: select.value });
  const label = document.createElement("label");
  label.append(LABELS[key], select);
  return label;
}

function showSwitches() {
  const box = document.querySelector(".switches");
  const focused = [...box.children].findIndex((control) => control.contains(document.activeElement));
  let reachable = sheets;
  const controls = SHEET_KEYS.map((key) => {
    const names = [...new Set(reachable.map((sheet) => sheet[key]))];
    reachable = reachable.filter((sheet) => sheet[key] === state.sheet[key]);
    const control = (key === "dataset" && names.length <= MAX_TABS ? tabs : menu)(key, names);
    control.hidden = names.length < 2;
    return control;
  });
  box.replaceChildren(...controls);
  controls[focused]?.querySelector("select, [aria-pressed=true]").focus();
}

function showSheet() {
  const { id, dataset } = state.sheet;
  for (const part of all("[data-sheet]")) part.hidden = part.dataset.sheet !== id;
  for (const part of all("[data-dataset]")) part.hidden = part.dataset.dataset !== dataset;
}

function showChosen() {
  const isChosen = (element) => state.chosen.includes(element.dataset.run);
  for (const row of all("tr[data-run]")) row.classList.toggle("chosen", isChosen(row));
  for (const button of all("button.run")) button.ariaPressed = isChosen(button);
  for (const button of all("[data-action=clear]")) button.hidden = !state.chosen.length;
}

function markSection() {
  const links = all("aside > :not([hidden]) nav a");
  const isReached = (link) => document.querySelector(link.hash).getBoundingClientRect().top < 160;
  const current = links.findLast(isReached) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
}

const ACTIONS = {
  clear: () => change({}, []),
  csv: (figure) => download(`${figure.dataset.figure}.csv`, "text/csv", csvOf(tableOf(figure))),
  async svg(figure) {
    const svg = await drawn.get(figure)?.view?.toSVG();
    if (svg) download(`${figure.dataset.figure}.svg`, "image/svg+xml", svg);
  },
  sql(figure, button) {
    const text = figure.querySelector("pre");
    button.ariaExpanded = text.hidden;
    text.hidden = !text.hidden;
  },
};

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

function closeChoosers(except) {
  for (const chooser of all(".chooser[open]")) chooser.open = chooser.contains(except);
}

on("click", "[data-action]", (button) => ACTIONS[button.dataset.action](button.closest("figure"), button));
on("click", "button.run", (button) => toggleRun(button.dataset.run));
on("click", "th[data-column]", sortBy);
on("click", "body", (_, event) => closeChoosers(event.target));
on("keydown", ".chooser", (_, event) => event.key === "Escape" && closeChoosers(null));
on("input", ".toolbar [type=search]", filterRows);
on("change", ".chooser input", showColumn);
on("change", ".picks select", (select) => pick(select, select.value));
on("click", "nav a", (link, event) => {
  event.preventDefault(); // The address holds the selection.
  const section = document.querySelector(link.hash);
  section.focus({ preventScroll: true });
  section.scrollIntoView();
});

addEventListener("hashchange", readAddress);
addEventListener("resize", drawCharts);
addEventListener("scroll", markSection, { passive: true });
listeners.push(showSwitches, showSheet, showChosen, markSection, highlightCharts);
readAddress();
