// What became of each pair of values.

/** More values than this are shown a range at a time. */
const VALUES_ON_AN_AXIS = 64;

/** Where cases differ on a pair, the first of these wins. */
const PAIR_STATES = ["passed", "failed", "missing", "known_failure"];

/** Each listed value, but for those that only negative cases hold. */
function axisOf(test) {
  const valid = [...test.cases.filter(it => !it.violated).map(it => it.values), ...test.unplanned_pairs ?? []];
  return Object.entries(test.parameters).flatMap(([name, labels]) => {
    const used = new Set(valid.map(values => values[name]));
    const invalid = new Set(test.cases.filter(it => it.violated === name).map(it => it.values[name]));
    return labels.filter(text => used.has(text) || !invalid.has(text)).map(text => ({ name, text }));
  });
}

/** Gives the state of the pair of a row and a column, by their indexes. */
function pairStates(test, rows, columns) {
  const ranks = new Uint8Array(rows.length * columns.length).fill(PAIR_STATES.length);
  const mark = (values, state) => {
    const held = axis => [...axis.keys()].filter(index => values[axis[index].name] === axis[index].text);
    const [rank, across] = [PAIR_STATES.indexOf(state), held(columns)];
    for (const row of held(rows)) {
      for (const column of across) {
        const at = row * columns.length + column;
        ranks[at] = Math.min(ranks[at], rank);
      }
    }
  };
  const states = { skipped: "missing", timed_out: "failed", crashed: "failed" };
  for (const it of test.cases.filter(it => !it.violated)) mark(it.values, states[it.outcome] ?? it.outcome);
  for (const pair of test.unplanned_pairs ?? []) mark(pair, "missing");
  return (row, column) => PAIR_STATES[ranks[row * columns.length + column]] ?? "infeasible";
}

function pairWords(test) {
  const excused = test.tuples.excused > 0 ? "infeasible or excused" : "infeasible";
  return {
    passed: "covered", failed: "failed", missing: "missing", known_failure: "known failure",
    infeasible: test.unplanned_pairs ? excused : "in no row",
  };
}

function heatGrid(test, rows, columns, choose) {
  const [state, words] = [pairStates(test, rows, columns), pairWords(test)];
  const order = new Map(Object.keys(test.parameters).map((name, index) => [name, index]));
  const cell = Math.max(rows.length, columns.length) > 24 ? 13 : 20;
  const starts = (axis, index) => axis[index].name !== axis[index - 1]?.name;
  const offsets = axis => {
    let at = -cell - 5;
    return axis.map((_, index) => at += cell + (starts(axis, index) ? 5 : 0));
  };
  const short = text => shortened(printable(label(text)), 16);
  const room = (axis, field) => 7 * Math.max(...axis.map(value => short(value[field]).length)) + 10;
  const margin = axis => room(axis, "name") + room(axis, "text");
  const [xs, ys, left] = [offsets(columns), offsets(rows), margin(rows)];
  const bottom = ys.at(-1) + cell;
  const captions = (axis, places) => axis.map((value, index) => {
    const y = places[index] + cell / 2 + 3;
    return [
      svg("text", { x: -5, y, "text-anchor": "end" }, short(value.text)),
      starts(axis, index) && svg("text", { class: "name", x: -margin(axis), y }, short(value.name)),
    ];
  });
  const counts = new Map(["passed", "failed", "missing", "infeasible"].map(it => [it, 0]));
  const readout = html("p.readout.faint", "Point at a pair to read it, and click it for its cases.");
  const square = (row, column) => {
    const [a, b, it] = [columns[column], rows[row], state(row, column)];
    if (order.get(a.name) >= order.get(b.name)) return null;
    const pair = { [a.name]: a.text, [b.name]: b.text };
    counts.set(it, (counts.get(it) ?? 0) + 1);
    return svg("rect", {
      class: it, x: xs[column], y: ys[row], width: cell - 1.5, height: cell - 1.5, rx: 2,
      onpointerenter: () => refill(readout, html("code", spell(pair)), `: ${words[it]}`),
      onclick: () => choose(pair),
    });
  };
  const grid = svg("svg", { class: "heat", width: left + xs.at(-1) + cell, height: bottom + margin(columns) },
    svg("g", { transform: `translate(${left})` },
      captions(rows, ys),
      svg("g", { transform: `translate(0 ${bottom}) rotate(-90)` }, captions(columns, xs)),
      rows.map((_, row) => columns.map((_, column) => square(row, column)))));
  const legend = [...counts].map(([it, count]) => html("span", html(`span.key.${it}`), `${number(count)} ${words[it]}`));
  return [html("div.controls", legend), html("div.scrolls", grid), readout];
}

/** `choose` is told of the pair that is clicked. */
function heatMap(test, choose) {
  const axis = axisOf(test);
  // Each pair is shown once, below the diagonal.
  const sides = [axis[0], axis.at(-1)].map(end => axis.filter(value => value.name !== end.name));
  if (sides[0].length === 0) return null;
  const grid = html("div");
  const range = (side, first) => side.slice(first, first + VALUES_ON_AN_AXIS);
  const show = () => refill(grid, heatGrid(test, ...sides.map((side, index) => range(side, Number(pickers[index].value))), choose));
  const caption = ({ name, text }) => shortened(`${name} = ${label(text)}`, 30);
  const pickers = sides.map(side => html("select", { onchange: show },
    [...side.keys()].filter(first => first % VALUES_ON_AN_AXIS === 0).map(first =>
      html("option", { value: first }, `${caption(side[first])} to ${caption(range(side, first).at(-1))}`))));
  show();
  return html("section.natural", html("h2", "Pairs"),
    pickers.some(picker => picker.length > 1) && html("div.controls", html("label", "rows ", pickers[0]), html("label", "columns ", pickers[1]),
      html("span.faint", "The counts are of this range alone.")),
    grid);
}
