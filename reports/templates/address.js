// The address holds all that the reader has chosen, so links, reloading and Back all work.

const VIEW_KEYS = ["dataset", "scoring", "rank"];
const views = json("views");
const state = { address: new URLSearchParams(), view: null, chosen: [] };

/** The view that comes closest to the wanted dataset, scoring and rank, in that order. */
function closestView(address) {
  let candidates = views;
  for (const key of VIEW_KEYS) {
    const matching = candidates.filter((view) => view[key] === address.get(key));
    if (matching.length) candidates = matching;
    else if (key !== "rank") candidates = candidates.filter((view) => view[key] === candidates[0][key]);
  }
  return candidates.find((view) => view.isDefault) ?? candidates[0];
}

/** The address after some changes. A list repeats its key, and null removes it. */
function addressWith(changes) {
  const address = new URLSearchParams(location.hash.slice(1)); // The page may not show it yet.
  if (!address.has("dataset")) address.set("dataset", state.view.dataset);
  for (const [key, value] of Object.entries({ section: null, ...changes })) {
    address.delete(key);
    for (const item of [value ?? []].flat()) address.append(key, item);
  }
  return `${location.href.split("#")[0]}#${address}`;
}

/** Go to a new address, which Back undoes. */
function go(changes) {
  const address = addressWith(changes);
  if (address !== location.href) history.pushState({ from: location.hash }, "", address);
  return showAddress();
}

/** Note a change, such as a typed letter, that is too small to be a step for Back. */
function amend(changes) {
  history.replaceState(history.state, "", addressWith(changes));
  return showAddress();
}

/** A real link, which opens in a new tab too. */
function link(changes, ...children) {
  const made = element("a", { href: addressWith(changes) }, ...children);
  made.dataset.go = JSON.stringify(changes);
  return made;
}

function refreshLinks() {
  for (const one of all("a[data-go]")) one.href = addressWith(JSON.parse(one.dataset.go));
}

/** Highlight a run or stop doing so. Charts of one run then turn to the latest. */
function toggleRun(entry) {
  const before = state.address.getAll("run");
  const run = before.includes(entry) ? before.filter((other) => other !== entry) : [...before, entry];
  const picks = [...state.address.keys()].filter((key) => key.endsWith(".entry"));
  go({ run, ...Object.fromEntries(picks.map((key) => [key, null])) });
}
