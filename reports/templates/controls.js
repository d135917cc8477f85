// Showing what the address says, connecting the controls to it, and starting.

const MAX_TABS = 6;
const LABELS = { dataset: "Dataset", scoring: "Scoring", rank: "Taxonomic rank" };
const article = document.querySelector("article");
const sidebar = document.querySelector("aside");
const menu = sidebar.querySelector(".menu");
const written = { article: article.innerHTML, menu: menu.innerHTML }; // Those of the opening view.

function tabs(key, names) {
  const links = names.map((name) => {
    const tab = link({ ...NO_DETAILS, [key]: name }, name);
    tab.ariaCurrent = name === state.view[key] ? "page" : null;
    return tab;
  });
  return element("div", { className: "tabs", role: "group", ariaLabel: LABELS[key] }, ...links);
}

function dropdown(key, names) {
  const options = names.map((name) => new Option(name, name, false, name === state.view[key]));
  const select = element("select", { name: key, onchange: () => go({ [key]: select.value }) }, ...options);
  return element("label", {}, LABELS[key], select);
}

function showSwitches() {
  const box = document.querySelector(".switches");
  const focused = [...box.children].findIndex((control) => control.contains(document.activeElement));
  let reachable = views;
  const controls = VIEW_KEYS.map((key) => {
    const names = [...new Set(reachable.map((view) => view[key]))];
    reachable = reachable.filter((view) => view[key] === state.view[key]);
    const control = (key === "dataset" && names.length <= MAX_TABS ? tabs : dropdown)(key, names);
    control.hidden = names.length < 2;
    return control;
  });
  box.replaceChildren(...controls);
  controls[focused]?.querySelector("select, [aria-current]").focus();
}

/** Unpack a view with its tables, apart from the page. */
async function loadView(view) {
  Object.assign(view, written, await unpacked(view.id));
  const contents = element("template", { innerHTML: view.article }).content;
  for (const figure of all("figure[data-about]", contents)) {
    const about = JSON.parse(figure.dataset.about);
    Object.assign(figure, { about, table: await tableOf(about.table) });
  }
  return contents;
}

function showView(view, contents) {
  for (const figure of all("figure", article)) figure.vega?.finalize();
  state.view = view;
  menu.innerHTML = view.menu;
  article.replaceChildren(contents);
  for (const figure of all("figure:has(.table)", article)) {
    const { columns, rows } = figure.table;
    buildTable(figure, { columns: figure.about.isOwn ? columns : informative(columns, rows), rows });
  }
  showSwitches();
}

function showChosen() {
  const isChosen = (one) => state.chosen.includes(one.dataset.entry);
  for (const row of all("tr[data-entry]")) row.classList.toggle("chosen", isChosen(row));
  for (const button of all("button.highlight")) button.ariaPressed = isChosen(button);
  const [entry, other_entry, ...more] = state.chosen;
  const pair = !more.length && detailsOf("pair", { entry, other_entry });
  const actions = [pair && link(pair, "Compare"), entry && link({ run: null }, "Clear")];
  sidebar.querySelector(".chosen-actions").replaceChildren(...actions.filter(Boolean));
}

async function showAddress() {
  // A bare # would break the references by which Vega's SVG finds its gradients.
  if (location.href.endsWith("#")) history.replaceState(null, "", location.href.slice(0, -1));
  const { hash } = location;
  const address = new URLSearchParams(hash.slice(1));
  const view = closestView(address);
  const contents = view === state.view ? null : await loadView(view);
  if (location.hash !== hash) return; // The reader has gone on.
  // Runs of other datasets stay in the address, but must not fade this one's.
  Object.assign(state, { address, chosen: address.getAll("run").filter((run) => view.entries.includes(run)) });
  if (view !== state.view) showView(view, contents);
  hideTooltip();
  for (const figure of all("figure.leaderboard", article)) showLeaderboard(figure);
  for (const figure of all("figure:has(.table)", article)) showTable(figure);
  for (const figure of all("figure:has(.chart)", article)) pickRows(figure);
  showChosen();
  refreshLinks();
  markSection();
  drawCharts();
  await showDetails();
}

function markSection() {
  const links = all("nav a", menu);
  const isReached = (one) => sectionOf(one)?.getBoundingClientRect().top < 160;
  const sectionOf = (one) => document.getElementById(JSON.parse(one.dataset.go).section);
  const current = links.findLast(isReached) ?? links[0];
  for (const one of links) one.ariaCurrent = one === current ? "location" : null;
}

function scrollToSection() {
  const section = document.getElementById(state.address.get("section"));
  section?.focus({ preventScroll: true });
  section?.scrollIntoView();
}

function openMenu(isOpen) {
  sidebar.querySelector("[data-action=menu]").ariaExpanded = isOpen;
}

async function copy(button, text) {
  await navigator.clipboard.writeText(text);
  button.classList.add("done");
  setTimeout(() => button.classList.remove("done"), 1500);
}

const fileWords = (figure) => [...(figure.picked ?? []), figure.dataset.figure];
const sqlOf = (figure) => figure.querySelector("pre").textContent;

const ACTIONS = {
  back: () => history.back(),
  close: () => go(NO_DETAILS),
  menu: (_, button) => openMenu(button.ariaExpanded !== "true"),
  csv: (figure) => download(fileWords(figure), "csv", "text/csv", csvOf(figure.shown)),
  svg: async (figure) => figure.vega && download(fileWords(figure), "svg", "image/svg+xml", await figure.vega.toSVG()),
  sql: (_, button) => (button.ariaExpanded = button.ariaExpanded !== "true"),
  copy: (figure, button) => copy(button, sqlOf(figure)),
  command: (figure, button) => copy(button, `binstore sql '${sqlOf(figure).replaceAll("'", "'\\''")}'`),
};

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

async function follow(one, event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  searchResults.hidden = true;
  if (one.closest(".search")) searchBox.focus(); // Closing the details returns the focus here.
  if (one.closest("nav")) openMenu(false);
  await go(JSON.parse(one.dataset.go));
  scrollToSection();
}

function closePopups(_, { target, pointerType: type }) {
  pointerType = type;
  for (const chooser of all(".chooser[open]")) chooser.open = chooser.contains(target);
  if (!target.closest(".search")) searchResults.hidden = true;
  if (!sidebar.contains(target)) openMenu(false);
  if (!tooltip.contains(target)) hideTooltip();
}

on("pointerdown", "body", closePopups);
on("click", "a[data-go]", follow);
on("click", "[data-action]", (button) => ACTIONS[button.dataset.action](button.closest("figure"), button));
on("click", "button.highlight", (button) => toggleRun(button.dataset.entry));
on("click", "th[data-column]", sortBy);
on("click", ".chart *", clickChart);
on("pointermove", ".chart *", hoverChart);
on("pointerout", ".chart", (_, event) => event.pointerType === "mouse" && hideTooltip());
on("input", ".filter", (input) => changeSetting(input.closest("figure"), "filter", input.value || null));
on("input", ".chooser [type=search]", findColumns);
on("change", ".chooser [type=checkbox]", chooseColumns);
on("keydown", ".chooser", steerChooser);
on("change", ".picks select", (select) => changeSetting(select.closest("figure"), select.name, select.value));
on("input", ".search", search);
on("keydown", ".search", steerSearch);
dialog.addEventListener("click", ({ target }) => target === dialog && go(NO_DETAILS)); // The backdrop.
dialog.addEventListener("cancel", () => go(NO_DETAILS));

addEventListener("popstate", showAddress);
addEventListener("resize", drawCharts);
addEventListener("beforeprint", drawForPrint);
addEventListener("scroll", markSection, { passive: true });
addEventListener("scroll", hideTooltip, { capture: true, passive: true });
showAddress().then(scrollToSection);
