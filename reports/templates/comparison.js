// Two runs side by side: the stored values of both for each sample or genome, and what differs.

const REASONS = { lost_mixed_bp: "mixed", lost_split_bp: "split", lost_unbinned_bp: "unbinned", lost_unassembled_bp: "unassembled" };

/** Name the way in which the worse of two rows loses most beyond the better one. */
function reason(worse, better) {
  const excess = (name) => (worse[name] ?? 0) - (better[name] ?? 0);
  const [largest] = Object.keys(REASONS).sort((a, b) => excess(b) - excess(a));
  return excess(largest) > 0 ? `${REASONS[largest]} in ${worse.entry}` : null;
}

function comparison(table, { name, better }, { entry, other_entry }) {
  const keyOf = (row) => JSON.stringify([row.sample, row.genome]);
  const finished = table.rows.filter((row) => row[name] !== null);
  const others = new Map(finished.filter((row) => row.entry === other_entry).map((row) => [keyOf(row), row]));
  const sign = better === "lower" ? -1 : 1;
  const pairs = finished.filter((row) => row.entry === entry && others.has(keyOf(row))).map((own) => {
    const other = others.get(keyOf(own));
    const change = +(own[name] - other[name]).toFixed(9);
    const why = change && (sign * change > 0 ? reason(other, own) : reason(own, other));
    return { sample: own.sample, genome: own.genome, own: own[name], other: other[name], change, reason: why || null };
  });
  const rows = pairs.filter((row) => row.change).sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  const { label, format, hasBar } = table.columns.find((column) => column.name === name);
  const columns = [
    { name: "genome", label: "Genome" },
    { name: "sample", label: "Sample" },
    { name: "own", label: entry, format, hasBar },
    { name: "other", label: other_entry, format, hasBar },
    { name: "change", label: "Difference", format: `+${format}` },
    { name: "reason", label: "Reason" },
  ];
  const [nBetter, nWorse] = [1, -1].map((side) => rows.filter((row) => side * sign * row.change > 0).length);
  const things = counted(pairs.length, pairs[0]?.genome ? "genome" : "sample");
  const summary = pairs.length ? `${label}: of ${things}, ${entry} does better in ${nBetter} and worse in ${nWorse}.` : "";
  return { columns: informative(columns, rows), rows, summary };
}
