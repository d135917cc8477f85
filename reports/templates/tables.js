// Sorting, filtering and choosing columns.

const byName = new Intl.Collator("en", { numeric: true }).compare;

function sortBy(heading) {
  const figure = heading.closest("figure");
  const { columns, rows } = tableOf(figure);
  const column = columns.indexOf(heading.dataset.column);
  const isNumber = heading.classList.contains("number");
  const bestFirst = isNumber && heading.dataset.better !== "lower" ? "descending" : "ascending";
  const reversed = heading.ariaSort === "ascending" ? "descending" : "ascending";
  const order = heading.ariaSort ? reversed : bestFirst;
  const sign = order === "ascending" ? 1 : -1;

  const compare = (a, b) => {
    const [x, y] = [a, b].map((row) => rows[row.dataset.row][column] ?? null);
    if (x === null || y === null) return (x === null) - (y === null); // Gaps go last either way.
    return sign * (isNumber ? x - y : byName(x, y));
  };
  const body = figure.querySelector("tbody");
  body.append(...[...body.rows].sort((a, b) => compare(a, b) || a.dataset.row - b.dataset.row));
  for (const other of all("th[aria-sort]", figure)) other.ariaSort = null;
  heading.ariaSort = order;

  // A touch screen shows no tooltips, so sorting spells out the definition.
  const { title, textContent } = heading.querySelector("button");
  figure.querySelector(".sorted-by")?.replaceChildren(title ? `${textContent}: ${title}` : "");
}

function filterRows(input) {
  const words = input.value.toLowerCase().split(/\s+/);
  for (const row of all("tbody tr", input.closest("figure"))) {
    const text = row.querySelector("th").textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
}

function showColumn(checkbox) {
  const figure = checkbox.closest("figure");
  const { cellIndex } = figure.querySelector(`th[data-column="${checkbox.value}"]`);
  for (const row of all("tr", figure)) row.cells[cellIndex].hidden = !checkbox.checked;
}
