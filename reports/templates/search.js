// Finding any run, sample, genome, plasmid, bin or taxon of the view by its name.

const MAX_HITS = 8; // Of each kind.
const searchBox = document.querySelector(".search input");
const searchResults = document.querySelector(".search .results");

/** Every subject that has details, with the words that find it. */
const searchIndex = remembered(async (view) => {
  const index = [];
  for (const [subject, keys] of Object.entries(SUBJECT_KEYS)) {
    const listing = view.listings.find((listing) => listing.subject === subject);
    if (!listing || subject === "pair") continue;
    const { rows } = await joinedTable(listing.tables.join(" "));
    const distinct = new Map(rows.map((row) => [JSON.stringify(keys.map((key) => row[key])), row]));
    const shownKeys = keys.filter((key, n) => n === 0 || key !== "sample" || view.nSamples > 1);
    const things = [...distinct.values()].filter((row) => keys.every((key) => row[key] !== null));
    index.push({ subject, things: things.map((row) => ({ row, names: shownKeys.map((key) => row[key]) })) });
  }
  return index;
});

function searchHits({ subject, things }, wanted) {
  const hits = things.filter(({ names }) => matches(names.join(" "), wanted));
  // What is called so comes before what only belongs to something that is.
  const closeness = ({ names: [name] }) => (wanted.toLowerCase().split(/\s+/).some((word) => name.toLowerCase().includes(word)) ? name.length : 1e6);
  hits.sort((a, b) => closeness(a) - closeness(b));
  const links = hits.slice(0, MAX_HITS).map(({ row, names: [name, ...context] }) =>
    link(detailsOf(subject, row), name, " ", element("small", {}, context.join(", "))),
  );
  const more = hits.length > MAX_HITS ? `, ${MAX_HITS} of ${hits.length.toLocaleString("en")}` : "";
  return hits.length ? [element("p", { className: "kind" }, subject + more), ...links] : [];
}

async function search() {
  const index = await searchIndex(state.view);
  const wanted = searchBox.value.trim();
  const found = wanted ? index.flatMap((kind) => searchHits(kind, wanted)) : [];
  const nothing = element("p", { className: "note" }, `Nothing in this view is called “${wanted}”.`);
  searchResults.replaceChildren(...(found.length ? found : [nothing]));
  searchResults.hidden = !wanted;
}

async function steerSearch(box, event) {
  if (event.key === "Enter" && event.target === searchBox) {
    event.preventDefault();
    await search();
    searchResults.querySelector("a")?.click();
  } else if (event.key === "Escape") {
    searchBox.focus();
    searchResults.hidden = true;
  } else {
    moveFocus(all("input, a", box), event);
  }
}
