// Which sheet is shown and which runs are chosen. The address is the one place that holds both.

const SHEET_KEYS = ["dataset", "scoring", "rank"];
const sheets = json("sheets");
const listeners = [];
let state;

/** The sheet that comes closest to the wanted dataset, scoring and rank, in that order. */
function closestSheet(wanted) {
  let candidates = sheets;
  for (const key of SHEET_KEYS) {
    const matching = candidates.filter((sheet) => sheet[key] === wanted[key]);
    if (matching.length) candidates = matching;
  }
  return candidates.find((sheet) => sheet.isFirst) ?? candidates[0];
}

function show(wanted, runs) {
  const sheet = closestSheet(wanted);
  if (!sheet) return;
  // Runs of other datasets stay in the address, but must not fade this one's.
  state = { sheet, runs, chosen: runs.filter((run) => sheet.runs.includes(run)) };
  for (const listener of listeners) listener();
}

function writeAddress(hash) {
  history.replaceState(null, "", location.href.split("#")[0] + (hash && `#${hash}`));
}

function readAddress() {
  // A bare # would break the references by which Vega's SVG finds its gradients.
  if (location.href.endsWith("#")) writeAddress("");
  const address = new URLSearchParams(location.hash.slice(1));
  show(Object.fromEntries(address), address.getAll("run"));
}

function change(wanted, runs = state.runs) {
  show({ ...state.sheet, ...wanted }, runs);
  const address = new URLSearchParams();
  for (const key of SHEET_KEYS) {
    if (sheets.some((sheet) => sheet[key] !== sheets[0][key]) && state.sheet[key] !== null) {
      address.set(key, state.sheet[key]);
    }
  }
  for (const run of runs) address.append("run", run);
  writeAddress(String(address));
}

function toggleRun(run) {
  const others = state.runs.filter((other) => other !== run);
  change({}, others.length < state.runs.length ? others : [...others, run]);
}
