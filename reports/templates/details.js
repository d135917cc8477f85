// The details of a run, sample, genome or the like: the view's listings, cut down to that subject.

const SUBJECT_KEYS = {
  run: ["entry"],
  pair: ["entry", "other_entry"],
  sample: ["sample"],
  genome: ["genome", "sample"],
  plasmid: ["plasmid", "sample"],
  bin: ["bin", "entry", "sample"],
  mag: ["mag", "entry", "sample"],
  taxon: ["taxon"],
};
const NO_DETAILS = Object.fromEntries(["details", ...Object.values(SUBJECT_KEYS).flat()].map((key) => [key, null]));
const dialog = document.querySelector("dialog");

/** The changes of address that open a subject, if the row names one and the view has details of it. */
function detailsOf(subject, row) {
  if (!state.view.listings.some((listing) => listing.subject === subject)) return null;
  const names = SUBJECT_KEYS[subject].map((key) => [key, row[key]]);
  const isKnown = ([key, name]) => (key.endsWith("entry") ? state.view.entries.includes(name) : typeof name === "string");
  return names.every(isKnown) ? { ...NO_DETAILS, details: subject, ...Object.fromEntries(names) } : null;
}

function cellLink(name, row) {
  const { dataset = state.view.dataset } = row;
  if (name === "dataset") return views.some((view) => view.dataset === dataset) ? { ...NO_DETAILS, dataset } : null;
  if (dataset !== state.view.dataset && !state.view.isOverall) return null;
  if (["entry", "other_entry", "run"].includes(name)) return detailsOf("run", { entry: row[name] });
  return Object.hasOwn(SUBJECT_KEYS, name) ? detailsOf(name, { entry: row.run, ...row }) : null;
}

/** A table with the columns of its lookups, matched by the ids that both have. */
const joinedTable = remembered(async (ids) => {
  const [table, ...lookups] = await Promise.all(ids.split(" ").map(tableOf));
  for (const lookup of lookups) {
    const keys = lookup.columns.map(({ name }) => name).filter((name) => name.endsWith("_id"));
    const keyOf = (row) => keys.map((key) => row[key]).join();
    const byKey = new Map(lookup.rows.map((row) => [keyOf(row), row]));
    for (const row of table.rows) Object.assign(row, byKey.get(keyOf(row)));
  }
  return { columns: [table, ...lookups].flatMap(({ columns }) => columns), rows: table.rows };
});

async function listedTable(listing, subject) {
  const table = await joinedTable(listing.tables.join(" "));
  if (listing.compares) return comparison(table, listing.compares, subject);
  const keys = SUBJECT_KEYS[listing.subject];
  const place = (row) => state.view.entries.indexOf(row.entry);
  const rows = table.rows
    .filter((row) => keys.every((key) => row[key] === subject[key]) && (!listing.only || row[listing.only]))
    .sort((a, b) => place(a) - place(b));
  for (const { name, of, over } of listing.shares) for (const row of rows) row[name] = row[of] / row[over];
  const known = [...table.columns, ...listing.shares];
  const wanted = listing.columns.map((name) => known.find((column) => column.name === name));
  const columns = (wanted.length ? wanted : known).filter(({ name }) => !listing.title || !keys.includes(name));
  return { columns: informative(columns, rows), rows };
}

function facts({ columns, rows: [row] }) {
  const fact = (column) => element("div", {}, element("dt", {}, column.label), element("dd", {}, cellContent(row, column)));
  return element("dl", { className: "summary" }, ...columns.map(fact));
}

function listingFigure(listing, table, subject, isLast) {
  const caption = [table.summary, listing.caption].filter(Boolean).join(" ");
  const csv = element("button", { type: "button", className: "link" }, "CSV");
  csv.dataset.action = "csv";
  const figure = element(
    "figure",
    { about: listing, table, settings: { sort: listing.sort } },
    element("figcaption", {}, element("h3", {}, listing.title), caption && element("p", {}, caption)),
    element("div", { className: listing.spec ? "chart" : "table" }),
    element("div", { className: "source" }, csv),
  );
  figure.dataset.figure = listing.title.toLowerCase();
  if (listing.spec) figure.shown = table;
  else buildTable(figure, table, isLast ? 5 * FIRST_ROWS : FIRST_ROWS);
  figure.picked = SUBJECT_KEYS[listing.subject].map((key) => subject[key]);
  return figure;
}

function detailsHeading(kind, subject) {
  const isPair = kind === "pair";
  const name = isPair ? `${subject.entry} against ${subject.other_entry}` : subject[SUBJECT_KEYS[kind][0]];
  dialog.querySelector(".kind").textContent = isPair ? "Two runs" : kind;
  dialog.querySelector("h2").replaceChildren(...(kind === "run" ? [glyph(name)] : []), name);
  dialog.querySelector("[data-action=back]").hidden = !new URLSearchParams(history.state?.from.slice(1)).has("details");
  const highlight = dialog.querySelector(".highlight");
  highlight.hidden = kind !== "run";
  highlight.dataset.entry = subject.entry;
  highlight.ariaPressed = state.chosen.includes(subject.entry);
}

async function showDetails() {
  const subject = Object.fromEntries(state.address);
  const changes = detailsOf(subject.details, subject);
  const wanted = changes && JSON.stringify([state.view.id, changes]);
  if (changes) detailsHeading(subject.details, subject);
  if (dialog.shownAs === wanted) return;
  dialog.shownAs = wanted;
  if (!changes) return dialog.close();

  const listings = state.view.listings.filter((listing) => listing.subject === subject.details);
  const tables = await Promise.all(listings.map((listing) => listedTable(listing, subject)));
  if (dialog.shownAs !== wanted) return; // The reader has gone on.
  const last = tables.findLast(({ rows }) => rows.length);
  const parts = listings.flatMap((listing, n) => {
    const table = tables[n];
    if (!table.rows.length) return table.summary ? [element("p", { className: "notice" }, table.summary)] : [];
    return [listing.title ? listingFigure(listing, table, subject, table === last) : facts(table)];
  });
  const remark = state.view.detailsNote || (parts.length ? "" : "This view has nothing under that name.");
  dialog.querySelector(".listings").replaceChildren(...parts, ...(remark ? [element("p", { className: "notice" }, remark)] : []));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  dialog.querySelector("h2").focus();
  drawCharts();
}
