// The pages of `explore` and `compare`.

const STOPS = {
  time: "the time was up", cases: "that many were asked for", none_left: "no row is left", interrupted: "it was interrupted",
};

const testHeading = (test, ...more) => [html("h1", test.name), html("p.faint", `${test.package}, at ${test.location}`, more)];

function showExploration() {
  const { report, ok } = data;
  const faults = report.tests.flatMap(test => test.faults.map(fault => [test, fault]));
  fill(frame(verdict(ok), `${counted(faults.length, "fault")}, from explore --strategy ${report.strategy} --seed ${report.seed}`), [
    some(faults, 10, exploredFaultView),
    some(report.tests, 20, explorationView),
  ]);
}

function exploredFaultView([test, fault]) {
  const count = fault.failures ? `${counted(fault.failures, "failure")}, first in case ${number(fault.first_case)}` : "only in follow-ups";
  const first = fault.causes.length === 0 && test.failing_cases.find(it => it.name === fault.cases[0]);
  return faultView(test.name, count, fault, first && [paste("first with", spell(first.values)), paste("replay", first.rerun)]);
}

function explorationView(test) {
  const curve = test.curve.filter(moment => moment.cases > 0);
  const axis = { logarithmic: true, across: "cases run" };
  const series = (name, kind, of) => ({ name, kind, points: curve.map(moment => [moment.cases, of(moment)]) });
  const code = [["branches", "good"], ["regions", "faint"]]
    .filter(([name]) => curve.length > 0 && curve.every(moment => moment[name]?.total))
    .map(([name, kind]) => series(name, kind, moment => moment[name].covered / moment[name].total));
  return [
    testHeading(test, `: ${counted(test.cases_run, "new case")} in ${test.seconds.toFixed(1)} s; ${STOPS[test.stop]}`),
    curve.length > 0 && html("div.side-by-side",
      section("Faults found", plot([series("faults", "bad", moment => moment.faults)], axis)),
      code.length > 0 && section("Code coverage", plot(code, { ...axis, whole: 1 }))),
    test.missed_branches?.length > 0 && section("Branches that no passing case took",
      html("ul", some(test.missed_branches, 10, branch => html("li.mono", branch)))),
  ];
}

function showComparison() {
  const { report, tables, samples } = data;
  const view = ([index, test]) => [
    testHeading(test, `, at t = ${test.strength}`),
    html("section", table("figures", tables[index][0], tables[index].slice(1)),
      html("p.faint", "Means. Strategies that share no letter differ (Tukey's HSD), and “a” is best. " +
        "In brackets, the chance of doing better than the first strategy (A12).")),
    html("div.tiles", samples[index].map(([measure, runs]) =>
      section(measure, dotPlot(test.strategies.map(it => it.strategy), runs)))),
  ];
  fill(frame(null, `${counted(report.repeats, "suite")} of each strategy, from compare --seed ${report.seed}`),
    some([...report.tests.entries()], 20, view));
}

/** A row for each name, with a dot for each value of its sample and a bar at the mean. */
function dotPlot(names, samples) {
  const [width, left, right, row] = [360, 58, 22, 30];
  const [least, most] = [Math.min, Math.max].map(end => end(...samples.flat()));
  const step = ticks(most - least || most || 1, 1e-3)[1];
  const first = Math.floor(least / step);
  const xs = Array.from({ length: Math.max(1, Math.ceil(most / step) - first) + 1 }, (_, index) => (first + index) * step);
  if (least === most && xs[0] === most && most > 0) xs.splice(0, 2, most - step, most);
  const x = value => left + (width - left - right) * (value - xs[0]) / (xs.at(-1) - xs[0]);
  const bottom = names.length * row;
  return svg("svg", { class: "plot", viewBox: `0 0 ${width} ${bottom + 20}`, role: "img" },
    xs.map(value => [
      svg("line", { class: "grid", x1: x(value), x2: x(value), y1: 0, y2: bottom }),
      svg("text", { x: x(value), y: bottom + 15, "text-anchor": "middle" }, number(value)),
    ]),
    samples.map((sample, index) => {
      const mean = x(sample.reduce((a, b) => a + b) / sample.length);
      return svg("g", { transform: `translate(0 ${(index + 0.5) * row})` },
        svg("text", { x: left - 10, y: 4, "text-anchor": "end" }, names[index]),
        // Spread a little, so that equal values show as several.
        svg("g", { class: "good" }, sample.map((value, run) => svg("circle", { cx: x(value), cy: 14 * run / (sample.length - 1) - 7, r: 3.5 }))),
        svg("polyline", { points: `${mean},-12 ${mean},12` }));
    }));
}
