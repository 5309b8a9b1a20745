// Reads the data that data.rs embeds: the sample of true outcomes, and the descriptions to draw over it.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

/** A new element. Strings among the children become text, never markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Text that was typeset, and escaped, when the report was written. */
const typeset = (text) => element("span", { innerHTML: data.texts[text] });

const statusBadge = (status) => element("span", { className: `status ${status}` }, status);

const residueOf = (value, modulus) => ((value % modulus) + modulus) % modulus;

const holdsPoint = (row, point) =>
  row.residues.every((residue, variable) => residue === null || residueOf(point[variable], data.moduli[variable]) === residue);

// The sample is a decision diagram with a level for each variable, the last on top. Nodes 0 and 1 are N and P, and the root is last.
const SAMPLE_ROOT = data.sample.length + 1;

/** The pairs of a value and its child. A node lists its least value, then children; -k passes over k values. */
function childrenOf(node) {
  const [least, ...entries] = data.sample[node - 2];
  const children = [];
  let value = least;
  for (const entry of entries) {
    if (entry < 0) value -= entry;
    else children.push([value++, entry]);
  }
  return children;
}

/**
 * The sampled positions that equal `base` off the axes, each as { x, y, isP }.
 * A plane is { base, across, up, residues }: two variables, and the residue that each keeps to, or null for any.
 */
function sampledIn(plane) {
  const found = [];
  const point = [...plane.base];
  const visit = (node, variable) => {
    if (variable < 0) {
      found.push({ x: point[plane.across], y: plane.up === null ? 0 : point[plane.up], isP: node === 1 });
      return;
    }
    const axis = [plane.across, plane.up].indexOf(variable);
    const wanted = (value) =>
      axis < 0 ? value === plane.base[variable] : [null, residueOf(value, data.moduli[variable])].includes(plane.residues[axis]);
    for (const [value, child] of childrenOf(node)) {
      if (!wanted(value)) continue;
      point[variable] = value;
      visit(child, variable - 1);
    }
  };
  visit(SAMPLE_ROOT, point.length - 1);
  return found;
}

function pointAt(plane, { x, y }) {
  const point = [...plane.base];
  point[plane.across] = x;
  if (plane.up !== null) point[plane.up] = y;
  return point;
}

const formValue = (form, point) =>
  data.forms[form].terms.reduce((sum, [variable, coefficient]) => sum + coefficient * point[variable], 0);

function atomHolds([test, form, constant, modulus], point) {
  const value = formValue(form, point);
  if (test === "≥") return value >= constant;
  if (test === "≤") return value <= constant;
  return test === "=" ? value === constant : residueOf(value, modulus) === constant;
}

/** The value of a formula at `point` with the atom `flipped` negated, and the comparisons that were consulted. */
function evaluate(nodes, point, flipped = -1) {
  const known = new Map();
  const comparisons = [];
  const value = (id) => {
    if (!known.has(id)) known.set(id, compute(id));
    return known.get(id);
  };
  const compute = (id) => {
    const [kind, ...operands] = nodes[id];
    if (kind === "true" || kind === "false") return kind === "true";
    if (kind === "not") return !value(operands[0]);
    if (kind === "and") return operands.every(value);
    if (kind === "or") return operands.some(value);
    if (kind === "if") return value(operands[value(operands[0]) ? 1 : 2]);
    if (kind !== "mod") comparisons.push(id);
    return atomHolds(nodes[id], point) !== (id === flipped);
  };
  return { isP: value(nodes.length - 1), comparisons };
}

for (const command of document.querySelectorAll(".command")) {
  const button = element("button", { type: "button" }, "Copy");
  button.onclick = () => {
    getSelection().selectAllChildren(command.firstChild);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
  command.append(button);
}
