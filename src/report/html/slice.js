// Chooses a two-dimensional slice of the sample, works out the boundaries in it, and runs the controls beside it.

const stepOf = (plane, axis) => (plane.residues[axis] === null ? 1 : data.moduli[[plane.across, plane.up][axis]]);

/** The pairs of cells that are next to each other, `steps` apart, each with the axis that they lie along. */
function neighbours(cells, steps) {
  const at = new Map(cells.map((cell) => [`${cell.x},${cell.y}`, cell]));
  return cells.flatMap((cell) =>
    [at.get(`${cell.x + steps[0]},${cell.y}`), at.get(`${cell.x},${cell.y + steps[1]}`)].flatMap((next, axis) =>
      next ? [{ cell, next, axis }] : []));
}

const periodsOf = (plane) => [plane.across, plane.up].map((variable) => data.moduli[variable] ?? 1);

function planeThrough(base, across, up) {
  const residue = (variable) => (data.moduli[variable] > 1 ? residueOf(base[variable], data.moduli[variable]) : null);
  return { base, across, up, residues: [residue(across), residue(up)] };
}

/** High for a slice whose outcomes change along both axes. */
function interest(plane) {
  const cells = sampledIn(plane);
  const changes = [0, 0];
  for (const { cell, next, axis } of neighbours(cells, periodsOf(plane))) changes[axis] += cell.isP !== next.isP;
  return 4 * Math.min(...changes) + changes[0] + changes[1] + cells.length / 1000;
}

/** A slice worth seeing: through the smallest miss of `row` if there is one, or else where its outcomes vary most. */
function bestPlane(row, tries = 400) {
  const miss = findingOf(row).misses.find(({ position }) => holdsPoint(row, position));
  const start = miss?.position ?? firstSampled(row) ?? row.residues.map((residue) => residue ?? 0);
  const variables = [...start.keys()].filter((variable) => variable >= data.firstAxis);
  const pairs = variables.flatMap((up) => variables.filter((across) => across < up).map((across) => [across, up]));
  const raised = (base, variable, steps) => base.map((count, at) => (at === variable ? count + steps * data.moduli[at] : count));
  const bases = [start, ...(miss ? [] : [1, 2].flatMap((steps) => variables.map((variable) => raised(start, variable, steps))))];
  let best = { plane: planeThrough(start, variables[0] ?? 0, null), score: -1 };
  for (const base of bases) {
    for (const [across, up] of pairs) {
      if (tries-- <= 0) return best.plane;
      const plane = planeThrough(base, across, up);
      const score = interest(plane);
      if (score > best.score) best = { plane, score };
    }
  }
  return best.plane;
}

/** The first sampled position in `row`. */
function firstSampled(row) {
  const barren = new Set();
  const search = (node, variable) => {
    if (variable < 0) return [];
    if (barren.has(`${node},${variable}`)) return null;
    for (const [value, child] of childrenOf(node)) {
      const rest = [null, residueOf(value, data.moduli[variable])].includes(row.residues[variable]) && search(child, variable - 1);
      if (rest) return [...rest, value];
    }
    barren.add(`${node},${variable}`);
    return null;
  };
  return search(SAMPLE_ROOT, row.residues.length - 1);
}

/** The data in `plane`: the sample and the recorded misses, each cell with its row and what its description says. */
function cellsOf(plane) {
  const axes = [plane.across, plane.up];
  const fixed = (variable, count) => (axes.includes(variable) ? plane.residues[axes.indexOf(variable)] : residueOf(count, data.moduli[variable]));
  const rows = data.rows.filter((row) =>
    row.residues.every((residue, variable) => residue === null || [null, residue].includes(fixed(variable, plane.base[variable]))));
  const cells = new Map(sampledIn(plane).map((cell) => [`${cell.x},${cell.y}`, cell]));
  for (const { position, outcome } of [...new Set(rows.map(findingOf))].flatMap((finding) => finding.misses)) {
    const cell = { x: position[plane.across], y: position[plane.up] ?? 0, isP: outcome === "P" };
    const inPlane = pointAt(plane, cell).every((count, variable) => count === position[variable]);
    if (inPlane && rows.some((row) => holdsPoint(row, position))) cells.set(`${cell.x},${cell.y}`, cell);
  }
  for (const cell of cells.values()) {
    cell.point = pointAt(plane, cell);
    cell.nodes = data.formulas[findingOf(rows.find((row) => holdsPoint(row, cell.point))).formula];
    cell.said = cell.nodes && evaluate(cell.nodes, cell.point);
    cell.missed = Boolean(cell.said) && cell.said.isP !== cell.isP;
  }
  return { rows, cells: [...cells.values()] };
}

/** The comparisons that part a cell described as P from a neighbour described as N, as lines a x + b y = level. */
function boundaries(plane, cells) {
  const lines = new Map();
  for (const { cell, next } of neighbours(cells, periodsOf(plane))) {
    if (!cell.said || cell.said.isP === next.said.isP) continue;
    for (const side of [cell, next]) {
      for (const id of side.said.comparisons) {
        const atom = side.nodes[id];
        if (lines.has(String(atom)) || atomHolds(atom, cell.point) === atomHolds(atom, next.point)) continue;
        if (evaluate(side.nodes, side.point, id).isP !== side.said.isP) lines.set(String(atom), lineOf(plane, atom, side));
      }
    }
  }
  return [...lines.values()];
}

/** An inequality's line runs midway between the cells that pass it and those that fail; an equation's, through its cells. */
function lineOf(plane, atom, cell) {
  const [test, form, constant] = atom;
  const [a, b] = [plane.across, plane.up].map((axis) => data.forms[form].terms.find(([variable]) => variable === axis)?.[1] ?? 0);
  const gcd = (first, second) => (second === 0 ? Math.abs(first) : gcd(second, first % second));
  const gap = gcd(a * stepOf(plane, 0), b * stepOf(plane, 1));
  const value = formValue(form, cell.point);
  const lowestAbove = (bound) => bound + residueOf(value - bound, gap);
  const level = test === "=" ? constant : lowestAbove(test === "≥" ? constant : constant + 1) - gap / 2;
  return { atom, a, b, level: level - (value - a * cell.x - b * cell.y) };
}

function drawSlice(plane) {
  const { rows, cells } = cellsOf(plane);
  const lines = boundaries(plane, cells);
  const steps = [stepOf(plane, 0), stepOf(plane, 1)];
  // Across subfamilies the outcome alternates, and its outline would be a lattice.
  const oneSubfamily = String(steps) === String(periodsOf(plane));
  const outline = neighbours(oneSubfamily ? cells : [], steps).filter(({ cell, next }) => cell.said && cell.said.isP !== next.said.isP);
  plot({ cells, lines, outline, steps, names: [plane.across, plane.up].map((variable) => data.variables[variable]) });

  const count = (test) => cells.filter(test).length;
  const pCount = count((cell) => cell.isP);
  byId("slice-tally").textContent = cells.length === 0
    ? "This report holds no data in this slice. Lower the other counts."
    : `${pCount} P and ${cells.length - pCount} N positions, ${count((cell) => cell.missed)} missed.`;
  byId("slice-lines").replaceChildren(...lines.map(({ atom: [test, form, constant] }, index) =>
    element("li", {}, element("span", { className: "number" }, String(index + 1)), typeset(data.forms[form].text),
      element("span", { className: "math" }, ` ${test} ${constant}`.replace("-", "−")))));
  byId("slice-lines-heading").hidden = lines.length === 0;
  byId("slice-description").replaceChildren(...rows.slice(0, 9).map((row) =>
    element("p", {}, element("code", {}, row.bits), " ", statusBadge(findingOf(row).status), element("br"), "P when ", typeset(row.description))));
}

/** Sets the controls to `plane`, and draws it. */
function showPlane(plane) {
  const change = (changes) => showPlane({ ...plane, ...changes });
  const axes = [plane.across, plane.up];
  ["across", "up"].forEach((name, axis) => {
    const [variable, picker, residues] = [axes[axis], byId(`slice-${name}`), byId(`slice-${name}-residue`)];
    picker.parentElement.hidden = variable === null;
    picker.value = variable;
    picker.onchange = () => {
      const picked = Number(picker.value);
      const other = picked === axes[1 - axis] ? variable : axes[1 - axis];
      showPlane(axis === 0 ? planeThrough(plane.base, picked, other) : planeThrough(plane.base, other, picked));
    };
    const modulus = data.moduli[variable] ?? 1;
    const label = (residue) => (modulus === 2 ? ["even", "odd"][residue] : `${residue} mod ${modulus}`);
    residues.hidden = modulus === 1;
    residues.replaceChildren(...Array.from({ length: modulus }, (_, residue) => new Option(label(residue), residue)), new Option("all values", ""));
    residues.value = plane.residues[axis] ?? "";
    residues.onchange = () => {
      const residue = residues.value === "" ? null : Number(residues.value);
      change({ residues: plane.residues.with(axis, residue), base: plane.base.with(variable, residue ?? 0) });
    };
  });
  byId("slice-counts").querySelectorAll("input").forEach((input, variable) => {
    input.parentElement.hidden = axes.includes(variable);
    if (input.valueAsNumber !== plane.base[variable]) input.value = plane.base[variable];
    input.oninput = () => Number.isInteger(input.valueAsNumber) && change({ base: plane.base.with(variable, input.valueAsNumber) });
  });
  byId("slice-counts-heading").hidden = plane.base.length <= 2;
  drawSlice(plane);
}

/** Opens on a subfamily that needs attention, or else on the most varied of those with the longest descriptions. */
function startSlices() {
  const troubled = data.rows.find((row) => findingOf(row).misses.length > 0);
  const longest = data.rows.toSorted((a, b) => (b.atoms ?? 0) - (a.atoms ?? 0)).slice(0, 4);
  const planes = (troubled ? [troubled] : longest).map((row) => bestPlane(row, 100));
  showPlane(planes.reduce((best, plane) => (interest(plane) > interest(best) ? plane : best)));
}
