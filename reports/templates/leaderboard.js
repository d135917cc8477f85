// The leaderboard. It is written out in full, so this only orders and hides its rows and columns.

function shownColumns(figure) {
  const boxes = all(".chooser [type=checkbox]", figure);
  const wanted = setting(figure, "columns")?.split(",");
  const usual = boxes.filter((box) => box.defaultChecked).map((box) => box.value);
  // The address may have been made for a dataset of another kind.
  const suits = wanted?.every((name) => !name || figure.table.columns.some((column) => column.name === name));
  return suits ? wanted : usual;
}

function showLeaderboard(figure) {
  const body = figure.querySelector("tbody");
  const lines = new Map([...body.rows].map((line) => [line.dataset.entry, line]));
  const headings = all("th[data-column]", figure);
  const wanted = setting(figure, "sort");
  const heading = headings.find(({ dataset }) => [dataset.column, `-${dataset.column}`].includes(wanted));
  const [sort, filter] = [heading ? wanted : "rank", setting(figure, "filter") ?? ""];
  const names = shownColumns(figure);
  const arranged = JSON.stringify([sort, filter, names]);
  if (figure.arranged === arranged) return;
  figure.arranged = arranged;

  const inOrder = sorted(figure.table.rows, sort);
  const rows = filtered(inOrder, ["entry", "tool", "version"], filter);
  body.append(...inOrder.map(({ entry }) => lines.get(entry)));
  for (const [entry, line] of lines) line.hidden = !rows.some((row) => row.entry === entry);
  for (const box of all(".chooser [type=checkbox]", figure)) {
    box.checked = names.includes(box.value);
    const { cellIndex } = headings.find(({ dataset }) => dataset.column === box.value);
    for (const line of all("tr", figure)) line.cells[cellIndex].hidden = !box.checked;
  }
  markSorted(figure, sort);
  const box = figure.querySelector(".scroll");
  overflowWatcher.unobserve(box); // Other columns may overflow a box of the same size.
  overflowWatcher.observe(box);
  figure.querySelector(".filter").value = filter;

  // A touch screen shows no tooltips, so sorting spells out the definition.
  const { title, textContent } = heading?.querySelector("button") ?? {};
  const definition = title ? `${textContent}: ${title}` : "";
  figure.querySelector(".status").textContent = rows.length ? definition : `No run matches “${filter}”.`;
  const visible = headings.filter(({ hidden }) => !hidden);
  const fields = visible.flatMap(({ dataset }) => (dataset.csv ?? dataset.column).split(" "));
  figure.shown = { columns: fields.map((name) => ({ name })), rows };
}

function chooseColumns(box) {
  const figure = box.closest("figure");
  const names = all(".chooser :checked", figure).map(({ value }) => value);
  changeSetting(figure, "columns", names.join(","));
}

function findColumns(input) {
  const labels = all("label", input.closest(".chooser"));
  for (const label of labels) label.hidden = !matches(`${label.textContent} ${label.control.value}`, input.value);
  input.closest(".chooser").querySelector(".note").hidden = labels.some(({ hidden }) => !hidden);
}

/** Arrow keys move through the list, and Escape closes it and returns to its button. */
function steerChooser(chooser, event) {
  if (event.key === "Escape") {
    chooser.open = false;
    chooser.querySelector("summary").focus();
  } else {
    moveFocus(all("input", chooser).filter((input) => !input.closest("[hidden]")), event);
  }
}

function moveFocus(controls, event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  controls[controls.indexOf(event.target) + step]?.focus();
}
