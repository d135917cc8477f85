// Tables that sort, filter and grow. A figure's `shown` is what its CSV holds.

const FIRST_ROWS = 10;
const MORE_ROWS = 200;

const overflowWatcher = new ResizeObserver((changes) => {
  for (const { target } of changes) target.parentElement?.classList.toggle("scrolls", target.scrollWidth > target.clientWidth + 1);
});

const isNumeric = (rows, name) => rows.some((row) => typeof row[name] === "number");

/** Sort by a column's name, after a minus sign to descend. Gaps go last either way. */
function sorted(rows, sort) {
  if (!sort) return rows;
  const [sign, name] = sort.startsWith("-") ? [-1, sort.slice(1)] : [1, sort];
  const compare = isNumeric(rows, name) ? (x, y) => x - y : byName;
  return rows.toSorted((a, b) => {
    const [x, y] = [a[name] ?? null, b[name] ?? null];
    return x === null || y === null ? (x === null) - (y === null) : sign * compare(x, y);
  });
}

function matches(text, filter) {
  const lower = text.toLowerCase();
  return filter.toLowerCase().split(/\s+/).every((word) => lower.includes(word));
}

function filtered(rows, names, filter) {
  const textsOf = (row) => names.map((name) => row[name]).filter((value) => typeof value === "string");
  return filter ? rows.filter((row) => matches(textsOf(row).join(" "), filter)) : rows;
}

/** A figure of the page keeps its settings in the address, and one of the details by itself. */
function setting(figure, key) {
  return figure.settings ? figure.settings[key] : state.address.get(`${figure.dataset.figure}.${key}`);
}

function changeSetting(figure, key, value) {
  if (!figure.settings) return amend({ [`${figure.dataset.figure}.${key}`]: value });
  figure.settings[key] = value;
  showTable(figure);
}

function sortBy(heading) {
  const { column, better } = heading.dataset;
  const startsDescending = heading.classList.contains("number") && better !== "lower";
  const descends = heading.ariaSort ? heading.ariaSort === "ascending" : startsDescending;
  changeSetting(heading.closest("figure"), "sort", descends ? `-${column}` : column);
}

function markSorted(figure, sort) {
  for (const heading of all("th[data-column]", figure)) {
    const { column } = heading.dataset;
    heading.ariaSort = sort === column ? "ascending" : sort === `-${column}` ? "descending" : null;
  }
}

/** Leave out the columns that would tell nothing. */
function informative(columns, rows) {
  const dull = {
    sample: state.view.nSamples === 1,
    proven: rows.every((row) => row.proven !== false),
    status: rows.every((row) => row.status === "ok"),
  };
  return columns.filter(({ name }) => dull[name] !== true && rows.some((row) => (row[name] ?? "") !== ""));
}

function cellContent(row, column) {
  const text = textOf(row[column.name], column);
  const changes = text && cellLink(column.name, row);
  if (!changes) return text;
  return changes.details === "run" ? link(changes, glyph(row[column.name]), text) : link(changes, text);
}

function glyph(entry) {
  const place = state.view.entries.indexOf(entry);
  const made = element("i", { className: `glyph ${state.view.shapes[place]}` });
  made.style.background = state.view.colours[place];
  return made;
}

function tableRow(row, columns) {
  const cells = columns.map((column) => {
    const value = row[column.name];
    const isLong = typeof value === "string" && value.length > 50;
    const cell = element("td", {}, cellContent(row, column));
    cell.className = column.isNumeric ? "number" : column.name === "sha256" ? "hash" : isLong ? "prose" : "";
    if (column.hasBar) cell.classList.add("bar");
    if (column.hasBar) cell.style.setProperty("--bar", `${100 * value}%`);
    return cell;
  });
  const made = element("tr", {}, ...cells);
  const entry = row.entry ?? row.run;
  if (entry) made.dataset.entry = entry;
  made.classList.toggle("chosen", state.chosen.includes(entry));
  return made;
}

/** Give a figure's `.table` its frame. showTable fills it. */
function buildTable(figure, { columns, rows }, nFirst = FIRST_ROWS) {
  const box = figure.querySelector(".table");
  const shown = columns.map((column) => ({ ...column, isNumeric: isNumeric(rows, column.name) }));
  const headings = shown.map(({ name, label, isNumeric, hasBar }) => {
    const className = isNumeric ? (hasBar ? "number bar" : "number") : "";
    const heading = element("th", { scope: "col", className }, element("button", { type: "button" }, label));
    heading.dataset.column = name;
    return heading;
  });
  const filter = element("input", { type: "search", className: "filter", placeholder: "Filter rows" });
  filter.ariaLabel = "Filter rows";
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), element("tbody"));
  const more = element("button", { type: "button", className: "link more" });
  more.onclick = () => showTable(figure, figure.nShown + MORE_ROWS);
  box.replaceChildren(
    ...(rows.length > FIRST_ROWS ? [filter] : []),
    element("div", { className: "scroll", tabIndex: 0 }, table),
    element("p", { className: "note" }, element("span", { className: "count", role: "status" }), " ", more),
  );
  overflowWatcher.observe(table.parentElement);
  figure.table = { columns: shown, rows };
  const nRuns = state.view.entries.length;
  // A row for each run is worth showing whole, and so is a table that is only a little longer.
  figure.nShown = rows.length <= Math.max(Math.min(nRuns, 30), nFirst + 4) ? rows.length : nFirst;
  showTable(figure);
}

function showTable(figure, nShown = figure.nShown) {
  const [sort, filter] = ["sort", "filter"].map((key) => setting(figure, key) ?? "");
  const wanted = JSON.stringify([sort, filter, nShown]);
  if (figure.arranged === wanted) return;
  const { columns } = figure.table;
  const rows = sorted(filtered(figure.table.rows, columns.map(({ name }) => name), filter), sort);
  Object.assign(figure, { arranged: wanted, nShown, shown: { columns, rows } });

  figure.querySelector("tbody").replaceChildren(...rows.slice(0, nShown).map((row) => tableRow(row, columns)));
  for (const input of all(".filter", figure)) input.value = filter;
  markSorted(figure, sort);
  const nHidden = rows.length - nShown;
  figure.querySelector(".count").textContent = !rows.length
    ? `No row matches “${filter}”.`
    : nHidden > 0 ? `The first ${nShown} of ${counted(rows.length, "row")}.` : "";
  const more = figure.querySelector(".more");
  more.hidden = nHidden <= 0;
  more.textContent = nHidden > MORE_ROWS ? `Show ${MORE_ROWS} more` : "Show all";
}
