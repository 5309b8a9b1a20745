// The map of subfamilies: a tile for each, and a table that sorts and filters. Rows are made a page at a time.

const PAGE = 128;
const STATUS_ORDER = ["failed", "unstable", "pending", "conjectured", "proved"];
const findingOf = (row) => data.findings[row.finding];
const SORT_KEYS = {
  bits: (row) => row.bits,
  status: (row) => STATUS_ORDER.indexOf(findingOf(row).status),
  atoms: (row) => row.atoms ?? -1,
  description: (row) => data.texts[row.description],
  evidence: (row) => findingOf(row).points,
};
const map = { column: "bits", descending: false, shown: PAGE, chosen: null };

const comparable = (text) =>
  text.replace(/<[^>]*>|\s/g, "").replaceAll("−", "-").replaceAll("≥", ">=").replaceAll("≤", "<=").replaceAll("≠", "!=")
    .replaceAll("&lt;", "<").replaceAll("&gt;", ">").toLowerCase();

/** Digits and stars match the start of a subfamily's bits; anything else is looked for in its description. */
function matcher() {
  const query = comparable(byId("map-search").value.replaceAll("<", "&lt;"));
  const status = byId("map-status").value;
  const isBits = /^[\d*]*$/.test(query);
  const fits = (row) => query.length <= row.bits.length && [...query].every((digit, at) => digit === "*" || [digit, "*"].includes(row.bits[at]));
  const mentions = (row) => comparable(data.texts[row.description]).includes(query);
  return (row) => ["", findingOf(row).status].includes(status) && (isBits ? fits(row) : mentions(row));
}

function tableRow(row) {
  const finding = findingOf(row);
  const cells = [
    element("button", { type: "button", title: "Draw a slice" }, row.bits),
    statusBadge(finding.status),
    String(row.atoms ?? ""),
    typeset(row.description),
    typeset(finding.evidence),
  ];
  const properties = { className: row === map.chosen ? "chosen" : "", onclick: () => choose(row) };
  return element("tr", properties, ...cells.map((cell) => element("td", {}, cell)));
}

function drawMap() {
  const matches = matcher();
  const key = SORT_KEYS[map.column];
  const sign = map.descending ? -1 : 1;
  const kept = new Set(data.rows.filter(matches));
  const rows = [...kept].sort((a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b))));
  byId("map-rows").replaceChildren(...rows.slice(0, map.shown).map(tableRow));
  byId("map-count").textContent = `${rows.length} of ${data.rows.length}`;
  byId("map-more").hidden = rows.length <= map.shown;
  for (const heading of byId("map-table").querySelectorAll("th")) {
    heading.ariaSort = heading.dataset.column !== map.column ? null : map.descending ? "descending" : "ascending";
  }
  [...byId("map-tiles").children].forEach((tile, index) => {
    tile.classList.toggle("out", !kept.has(data.rows[index]));
    tile.classList.toggle("chosen", data.rows[index] === map.chosen);
  });
}

function choose(row) {
  map.chosen = row;
  drawMap();
  if (!byId("slice-view")) return;
  showPlane(bestPlane(row));
  byId("slices").scrollIntoView();
}

function startMap() {
  const tiles = byId("map-tiles");
  const columns = data.rows.length > 1024 ? 128 : data.rows.length > 256 ? 64 : 32;
  tiles.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 2rem))`;
  tiles.classList.toggle("large", columns === 32);
  for (const row of data.rows) {
    const status = findingOf(row).status;
    tiles.append(element("i", { className: status, title: `${row.bits}: ${status}`, onclick: () => choose(row) }));
  }
  const change = (changes) => {
    Object.assign(map, { shown: PAGE }, changes);
    drawMap();
  };
  for (const heading of byId("map-table").querySelectorAll("th")) {
    const column = heading.dataset.column;
    heading.onclick = () => change({ column, descending: map.column === column && !map.descending });
  }
  byId("map-search").oninput = byId("map-status").onchange = () => change({});
  byId("map-more").onclick = () => change({ shown: map.shown + 4 * PAGE });
  drawMap();
}
