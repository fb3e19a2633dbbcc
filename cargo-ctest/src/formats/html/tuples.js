// The curve of t-way coverage against rows.

/** Cases times sets of parameters. Past this, the curve is of a lower strength. */
const CURVE_WORK = 1e7;

/** Negative cases and known failures earn no valid tuple. */
const isPlanned = it => !it.violated && it.outcome !== "known_failure";

/** For each case, how many t-tuples it and the earlier ones hold, among those that `counts`. */
function coverageByRow(test, t, counts) {
  // A drawn number is no listed value, and so gives a key that is not a number.
  const columns = Object.entries(test.parameters).map(([name, labels]) => {
    const indexes = new Map(labels.map((text, index) => [text, index]));
    return { size: labels.length, values: Float64Array.from(test.cases, it => indexes.get(it.values[name])) };
  });
  const gains = test.cases.map(() => 0);
  const visit = (from, left, keys) => {
    if (left === 0) {
      const seen = new Set([NaN]);
      keys.forEach((key, row) => { gains[row] += -seen.size + seen.add(key).size; });
      return;
    }
    for (let next = from; next <= columns.length - left; next++) {
      const { size, values } = columns[next];
      visit(next + 1, left - 1, keys.map((key, row) => key * size + values[row]));
    }
  };
  visit(0, t, Float64Array.from(test.cases, it => counts(it) ? 0 : NaN));
  let sum = 0;
  return [[0, 0], ...gains.map((gain, row) => [row + 1, sum += gain])];
}

function coverageCurve(test) {
  const parameters = Object.keys(test.parameters).length;
  const sets = t => t === 0 ? 1 : sets(t - 1) * (parameters - t + 1) / t;
  let t = test.strength;
  while (t > 1 && sets(t) * test.cases.length > CURVE_WORK) t--;
  const passed = coverageByRow(test, t, it => isPlanned(it) && it.outcome === "passed");
  const allPassed = test.cases.every(it => !isPlanned(it) || it.outcome === "passed");
  const planned = allPassed ? passed : coverageByRow(test, t, isPlanned);
  // With mixed strengths the test counts other tuples than these, so there is no share to give.
  const isOwn = t === test.strength && planned.at(-1)[1] === test.tuples.planned;
  const series = [{ name: "planned", kind: "faint", points: planned }, { name: "passed", kind: "good", points: passed }];
  return section(isOwn ? `${t}-way coverage by row` : `${t}-way tuples held, by row`,
    plot(series.slice(allPassed ? 1 : 0), { whole: isOwn && test.tuples.valid - test.tuples.excused, across: "rows" }));
}
