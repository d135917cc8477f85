// What pointing at a chart does. A mouse hovers for values and clicks for details. A finger taps
// for the values, which then come with a link to the details.

const tooltip = element("div", { className: "tooltip", role: "tooltip", hidden: true });
let pointerType = "mouse";

/** The details that a mark or an axis label leads to, and the values that it shows. */
function pointedAt(node) {
  const figure = node.closest("figure");
  const item = node.__data__;
  if (!item?.mark || !figure.spec) return {};
  if (item.mark.role === "mark") {
    const row = mapValues(item.datum, fromVega);
    return { values: item.tooltip, changes: figure.about.opens.map((subject) => detailsOf(subject, row)).find(Boolean) };
  }
  const channel = ["left", "right"].includes(item.mark.group.orient) ? "y" : "x";
  const field = item.mark.role === "axis-label" && figure.spec.encoding?.[channel]?.field;
  const row = field && figure.shown.rows.find((row) => row[field] === fromVega(item.datum.value));
  return { changes: row && cellLink(field === "label" ? "genome" : field, row) };
}

function showTooltip(node, event, values, ...more) {
  const pairs = Object.entries(values).filter(([, text]) => !["null", "NaN", "undefined"].includes(text));
  const lines = pairs.flatMap(([label, text]) => [element("dt", {}, label), element("dd", {}, String(text))]);
  tooltip.replaceChildren(element("dl", {}, ...lines), ...more);
  node.closest("figure").append(tooltip); // In the details, nothing outside them can be seen.
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const fitsBelow = event.clientY + 16 + height < innerHeight;
  tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - width - 20))}px`;
  tooltip.style.top = `${fitsBelow ? event.clientY + 16 : event.clientY - height - 12}px`;
}

const hideTooltip = () => (tooltip.hidden = true);

function hoverChart(node, event) {
  if (event.pointerType !== "mouse") return;
  const { values, changes } = pointedAt(node);
  node.style.cursor = changes ? "pointer" : "";
  if (values) showTooltip(node, event, values);
  else hideTooltip();
}

function clickChart(node, event) {
  const { values, changes } = pointedAt(node);
  if (pointerType === "mouse" || !values) {
    if (changes) go(changes);
  } else {
    showTooltip(node, event, values, ...(changes ? [link(changes, "Open the details")] : []));
  }
}
