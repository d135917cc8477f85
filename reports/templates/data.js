// The data that the page carries, unpacked on first use, and the downloads made from it.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Make an element. Its children are nodes or text, so a user's words never become markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function remembered(make) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, make(key)).get(key);
}

const json = (id) => JSON.parse(document.getElementById(id).textContent);

/** A JSON string stands for deflated JSON. */
const unpacked = remembered(async (id) => {
  const value = json(id);
  if (typeof value !== "string") return value;
  const bytes = Uint8Array.from(atob(value), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
});

/** A table is its columns, each with a name, label and format, and its rows as objects. */
const tableOf = remembered(async (id) => {
  const packed = await unpacked(id);
  const lists = packed.map(({ values, texts }) => (texts ? values.map((code) => texts[code]) : values));
  const rows = lists[0].map((_, n) => {
    const row = Object.create(null);
    packed.forEach(({ name }, column) => (row[name] = lists[column][n]));
    return row;
  });
  return { columns: packed.map(({ values, texts, ...column }) => column), rows };
});

// Only a Vega view hands out the number formats that the charts use.
const { view: emptyChart } = await vegaEmbed(element("div"), {}, { mode: "vega", actions: false, tooltip: false });
const numberFormat = emptyChart.locale().format;

/** Write a value in its column's format, or else in one that suits its size. */
function textOf(value, { format }) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value ?? "";
  const size = Math.abs(value);
  const whole = size < 10_000 ? "d" : ",d";
  const fractional = size >= 100 ? ",.1f" : size < 5e-4 ? ".1e" : ".3f";
  return numberFormat(format ?? (Number.isInteger(value) ? whole : fractional))(value);
}

const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function csvField(value) {
  if (typeof value !== "string") return String(value ?? "");
  // Spreadsheets run text that starts like a formula.
  const text = /^[=+@\t\r-]/.test(value) && Number.isNaN(Number(value)) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csvOf({ columns, rows }) {
  const names = columns.map(({ name }) => name);
  const lines = [names, ...rows.map((row) => names.map((name) => row[name]))];
  return lines.map((fields) => fields.map(csvField).join(",") + "\n").join("");
}

/** Save a text under a name made of the view's and the given words. */
function download(words, extension, type, text) {
  const { dataset, scoring, rank } = state.view;
  const parts = [dataset, scoring, rank, ...words].filter(Boolean);
  const name = parts.map((part) => part.replace(/[^\p{L}\p{N}.]+/gu, "-").slice(0, 40)).join("_");
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
