// Drawing the charts one at a time, the nearest to the screen first.

const { config: THEME, maxRunRows: MAX_RUN_ROWS } = json("theme");
let isDrawing = false;

// Vega keeps groups in plain objects, so a name such as "constructor" needs an invisible suffix.
const forVega = (value) => (typeof value === "string" && value in {} ? `${value}\u200b` : value);
const fromVega = (value) => (typeof value === "string" ? value.replace(/\u200b$/, "") : value);
const mapValues = (row, change) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, change(value)]));

/** Fill a figure's menus, each with what the ones before it leave, and note the picked rows. */
function pickRows(figure) {
  let { columns, rows } = figure.table;
  const wantedRun = setting(figure, "entry") ?? state.chosen.at(-1);
  figure.picked = all(".picks select", figure).map((menu) => {
    const { name } = menu;
    const found = new Set(rows.map((row) => row[name]));
    const offered = name === "entry" ? state.view.entries.filter((entry) => found.has(entry)) : [...found];
    const wanted = setting(figure, name);
    const picked = found.has(wanted) ? wanted : (rows.find((row) => row.entry === wantedRun)?.[name] ?? offered[0]);
    if (name === "sample") offered.sort(byName);
    menu.replaceChildren(...offered.map((value) => new Option(value, value, false, value === picked)));
    menu.parentElement.hidden = name === "sample" && state.view.nSamples === 1;
    rows = rows.filter((row) => row[name] === picked);
    return picked;
  });
  figure.shown = { columns, rows };
}

/** The values of the parameters that charts/__init__.py describes. */
function sharedParameters(figure) {
  const { entries, leading } = state.view;
  const chosen = figure.querySelector(".picks [name=entry]") ? [] : state.chosen;
  const listed = entries.filter((entry, place) => place < MAX_RUN_ROWS || chosen.includes(entry));
  return mapValues({ entries, leading, chosen, listed }, (names) => names.map(forVega));
}

/** Names are shortened in the middle, but not so far that two would read the same. */
function nameRoom(figure, room) {
  const names = [...new Set([...state.view.entries, ...figure.shown.rows.flatMap((row) => row.bin ?? [])])];
  const ends = (name, limit) => (name.length <= limit ? name : `${name.slice(0, limit / 2 - 1)}…${name.slice(1 - limit / 2)}`);
  const areDistinct = (limit) => new Set(names.map((name) => ends(name, limit))).size === names.length;
  return [20, 26, 32, 38].find((limit) => limit >= (room < 480 ? 20 : 32) && areDistinct(limit)) ?? 44;
}

/** Fit a chart to its box, unless its columns need more room or its layout is for set widths. */
function size({ usermeta = {} }, figure, room) {
  const { plotWidths, columnField, columnWidth, fitsFrom } = usermeta;
  if (plotWidths) return { width: plotWidths.findLast((width) => width <= room - 20) ?? plotWidths[0] };
  const fitted = (width) => ({ width, fits: true });
  if (!columnField) return fitted(room);
  const nColumns = new Set(figure.shown.rows.map((row) => row[columnField])).size;
  const [narrowest, widest] = columnWidth.map((width) => width * nColumns);
  const margin = 40 + 6 * Math.min(nameRoom(figure, room), Math.max(12, ...state.view.entries.map(({ length }) => length)));
  if (room - margin > widest) return { width: widest };
  return room - margin < (fitsFrom ? fitsFrom * nColumns : narrowest) ? { width: narrowest } : fitted(room);
}

async function draw(figure) {
  const box = figure.querySelector(".chart");
  const room = box.offsetWidth;
  figure.drawnAs = drawingState(figure);
  const spec = structuredClone(await unpacked(figure.about.spec));
  const rows = figure.shown.rows.map((row) => mapValues(row, forVega));
  const values = { ...sharedParameters(figure), ...figure.about.parameters, room, name_room: nameRoom(figure, room) };
  const params = Object.entries(values).map(([name, value]) => ({ name, value }));
  const config = { ...THEME, range: { category: state.view.colours, symbol: state.view.shapes } };
  const holder = element("div", { className: spec.usermeta?.plotWidths ? "scaled" : "" });
  const { width, fits } = size(spec, figure, room);
  // Asked in Vega-Lite, this would bring a warning for each chart whose height follows its rows.
  const patch = (compiled) => (fits ? { ...compiled, autosize: { type: "fit-x", contains: "padding" } } : compiled);
  const options = { actions: false, renderer: "svg", tooltip: false, config, patch };
  const { view } = await vegaEmbed(holder, { ...spec, width, params, datasets: { rows } }, options);

  figure.vega?.finalize();
  figure.vega = view;
  figure.spec = spec;
  box.replaceChildren(holder);
  box.style.minHeight = "";
  const scrolls = box.scrollWidth > box.clientWidth + 1;
  figure.classList.toggle("scrolls", scrolls);
  box.tabIndex = scrolls ? 0 : -1;
  if (scrolls) box.prepend(rowNames(view, holder.querySelector("svg")));
}

/** A copy of the left axis, which stays in place while the chart scrolls under it. */
function rowNames(view, svg) {
  const [x, y] = view.origin();
  const { left, top } = view.padding();
  const copy = svg.cloneNode(true);
  for (const part of all(".role-mark, .role-legend", copy)) part.remove();
  const names = element("div", { ariaHidden: "true" }, copy);
  names.style.cssText = `width: ${x + left - 1}px; top: ${y + top - 6}px; height: ${view.height() + 12}px`;
  copy.style.marginTop = `${6 - y - top}px`;
  return element("div", { className: "row-names" }, names);
}

function drawingState(figure) {
  return JSON.stringify([figure.querySelector(".chart").offsetWidth, figure.picked, sharedParameters(figure).chosen]);
}

function dueCharts() {
  const distance = (figure) => {
    const { top, bottom } = figure.getBoundingClientRect();
    return figure.closest("dialog") ? -1 : Math.max(top - innerHeight, -bottom, 0);
  };
  const isDue = (figure) => figure.shown && figure.offsetWidth && figure.drawnAs !== drawingState(figure);
  return all("figure:has(.chart)").filter(isDue).sort((a, b) => distance(a) - distance(b));
}

async function drawCharts() {
  if (isDrawing) return;
  isDrawing = true;
  document.body.ariaBusy = "true";
  for (;;) {
    await new Promise((resume) => setTimeout(resume, 10));
    const [figure] = dueCharts();
    if (!figure) break;
    await draw(figure).catch(console.error);
  }
  isDrawing = false;
  document.body.ariaBusy = "false";
}

/** Drawing waits for no timer, so it ends before the browser lays out the paper. */
function drawForPrint() {
  for (const figure of dueCharts()) draw(figure);
}
