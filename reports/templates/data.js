// The data behind the figures, parsed on first use, and the downloads made from it.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const parsed = new Map();

function json(id) {
  if (!parsed.has(id)) parsed.set(id, JSON.parse(document.getElementById(id).textContent));
  return parsed.get(id);
}

function tableOf(figure) {
  const packed = json(figure.dataset.rows);
  const row = (_, n) => packed.map(({ texts, values }) => (texts ? texts[values[n]] : values[n]));
  return { columns: packed.map(({ name }) => name), rows: packed[0].values.map(row) };
}

function csvField(value) {
  if (typeof value !== "string") return String(value ?? "");
  // Spreadsheets run text that starts like a formula.
  const text = /^[=+@\t\r-]/.test(value) && Number.isNaN(Number(value)) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csvOf({ columns, rows }) {
  return [columns, ...rows].map((row) => row.map(csvField).join(",") + "\n").join("");
}

function download(name, type, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
