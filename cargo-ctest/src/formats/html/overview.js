// The first view of a run, and the way to the others.

const title = index => data.table[index + 1][0];
const testLink = index => html("a", { href: `#test/${index}` }, title(index));

function showRun() {
  const main = frame(verdict(data.ok), data.tallies);
  onhashchange = () => {
    const [view, index, line] = location.hash.slice(1).split("/");
    if (view === "test" && data.tests[index]) refill(main, testView(Number(index)));
    else if (view === "file" && data.files[index]) refill(main, sourceView(data.files[index], Number(line)));
    else refill(main, overview());
    scrollTo(0, 0);
    main.querySelector(".chosen")?.scrollIntoView({ block: "center" });
  };
  onhashchange();
}

function overview() {
  const faults = data.tests.flatMap((test, index) => test.faults.map(fault => [index, fault]));
  return [
    some(faults, 10, runFaultView),
    some(data.ordinary, 10, it => faultView(it.name, "ordinary test", it.failure, paste("rerun", it.rerun))),
    data.gates.length > 0 && section("Gates", data.gates.map(([name, gate]) => [
      html("p", gate.met ? html("span.tag.good", "met") : html("span.tag.bad", "not met"), " ", name),
      !gate.met && html("ul", some(gate.shortfalls, 10, line => html("li", line))),
    ])),
    section("t-way coverage", tupleTable([...data.tests.keys()])),
    modelGaps(),
    data.code && section("Code coverage",
      table("figures", ["file", "branches", "regions", "lines"], [
        ...data.files.map((file, index) => [html("a", { href: `#file/${index}` }, file.path), ...tallies(file.figures)]),
        [html("b", "total"), ...tallies(data.code)],
      ]),
      data.notes.map(note => html("p.faint", note))),
  ];
}

function tupleTable(indexes) {
  const [headings, ...rows] = data.table;
  const cell = (index, column) => {
    const text = rows[index][column] ?? "";
    if (column === 0) return testLink(index);
    if (!headings[column].endsWith("passed")) return text;
    return html(text.startsWith("100%") ? "b.good" : "b.bad", text);
  };
  return table("figures", headings, indexes.map(index => headings.map((_, column) => cell(index, column))));
}

const tallies = figures => [figures.branches, figures.regions, figures.lines].map(({ covered, total }) => [
  html("span.faint", `${number(covered)}/${number(total)}`),
  html("span.share", percent(covered, total)),
  html("span.bar", { style: `--share: ${100 * covered / (total || 1)}%` }),
]);

const inertNames = index => html("code", shortened(data.tests[index].inert_parameters.join(", "), 300));

function modelGaps() {
  return data.inert.length + data.untaken.length > 0 && section("Gaps in the models",
    data.untaken.length > 0 && [
      html("p", `No passing case takes ${data.untaken_count}:`),
      html("ul", some(data.untaken, 10, it => html("li", place(it.place), ` is ${it.words}`))),
    ],
    data.inert.length > 0 && [
      html("p", `These parameters ${data.inert_words}:`),
      html("ul", some(data.inert, 10, index => html("li", inertNames(index), " in ", testLink(index)))),
    ]);
}
