// Drawing the charts of the shown sheet one at a time, the nearest to the screen first.

const drawn = new Map(); // By figure: its Vega view, and the width that it was drawn for.
let isDrawing = false;

/** Fill a figure's menus, each with what the ones before it leave, and return the picked rows. */
function pickedRecords(figure) {
  let { columns, rows } = tableOf(figure);
  const wantedRun = figure.querySelector(".picks [name=run]")?.dataset.wanted;
  const runColumn = columns.indexOf("run");
  for (const menu of all(".picks select", figure)) {
    const column = columns.indexOf(menu.name);
    const found = new Set(rows.map((row) => row[column]));
    const offered = menu.name === "run" ? state.sheet.runs.filter((run) => found.has(run)) : [...found];
    const ofWantedRun = rows.find((row) => row[runColumn] === wantedRun)?.[column];
    const picked = found.has(menu.dataset.wanted) ? menu.dataset.wanted : (ofWantedRun ?? offered[0]);
    if (menu.name === "sample") offered.sort(byName);
    menu.replaceChildren(...offered.map((name) => new Option(name, name, false, name === picked)));
    menu.parentElement.hidden = menu.name === "sample" && state.sheet.nSamples === 1;
    rows = rows.filter((row) => row[column] === picked);
  }
  return rows.map((row) => Object.fromEntries(columns.map((name, n) => [name, row[n]])));
}

/** Fit a chart to its box, within the bounds that it asks for. One with a width keeps it. */
function size(spec, rows, room) {
  if (spec.width) return {};
  const { minWidth = 0, maxWidth = Infinity } = spec.usermeta ?? {};
  const margin = Math.min(room / 3, 200); // For the labels of the rows.
  const { step } = spec.height;
  return {
    width: Math.max(Math.min(room - 16, maxWidth + margin), minWidth && minWidth + margin),
    height: step ? step * new Set(rows.map((row) => row[spec.encoding.y.field])).size : spec.height,
    autosize: { type: "fit-x", contains: "padding" },
  };
}

function completedSpec(figure, room) {
  const spec = JSON.parse(figure.querySelector("script").textContent);
  const rows = pickedRecords(figure);
  const values = { chosen: state.chosen, room };
  for (const param of spec.params) if (param.name in values) param.value = values[param.name];
  return { ...spec, ...size(spec, rows, room), datasets: { rows } };
}

const highlight = (view) => view?.signal("chosen", state.chosen).resize().runAsync();

async function draw(figure) {
  const box = figure.querySelector(".chart");
  const chart = { width: box.offsetWidth };
  drawn.get(figure)?.view?.finalize();
  drawn.set(figure, chart);

  const holder = document.createElement("div");
  const options = { actions: false, renderer: "svg", config: json("chart-config") };
  const { chosen } = state;
  const result = await vegaEmbed(holder, completedSpec(figure, chart.width), options);
  chart.view = result.view;
  chart.view.addEventListener("click", (_, item) => {
    const run = item?.datum?.run;
    if (run !== undefined && !figure.querySelector(".picks [name=run]")) toggleRun(run);
  });
  box.replaceChildren(holder);
  box.style.minHeight = "";
  if (state.chosen !== chosen) await highlight(chart.view);
}

function nextToDraw() {
  const distance = (figure) => {
    const { top, bottom } = figure.getBoundingClientRect();
    return Math.max(top - innerHeight, -bottom, 0);
  };
  const isDue = (figure) => {
    const width = figure.querySelector(".chart").offsetWidth;
    return width > 0 && drawn.get(figure)?.width !== width;
  };
  const due = all("article:not([hidden]) figure:has(.chart)").filter(isDue);
  return due.sort((a, b) => distance(a) - distance(b))[0];
}

/** Charts off the screen are drawn too, in idle moments, so that they are there in print. */
async function drawCharts() {
  if (isDrawing) return;
  isDrawing = true;
  document.body.ariaBusy = "true";
  for (let figure; ; ) {
    await new Promise((resume) => setTimeout(resume, 15));
    if (!(figure = nextToDraw())) break;
    await draw(figure).catch(console.error);
  }
  isDrawing = false;
  document.body.ariaBusy = "false";
}

function pick(menu, name) {
  if (menu.dataset.wanted === name) return;
  menu.dataset.wanted = name;
  const chart = drawn.get(menu.closest("figure"));
  if (chart) chart.width = null;
  drawCharts();
}

/** Highlight the chosen runs. A chart of one run turns to the latest. */
function highlightCharts() {
  for (const figure of all("article:not([hidden]) figure:has(.chart)")) {
    const menu = figure.querySelector(".picks [name=run]");
    if (!menu) highlight(drawn.get(figure)?.view);
    else if (state.chosen.length) pick(menu, state.chosen.at(-1));
  }
  drawCharts();
}
