// The view of one test.

function testView(index) {
  const test = data.tests[index];
  const browser = caseBrowser(test);
  const choose = pair => {
    browser.hold(pair);
    browser.node.scrollIntoView({ block: "nearest" });
  };
  const missing = (noun, count, listed) => count > 0 && listed.length > 0 && section(`${counted(count, noun)} missing`,
    html("ul", some(listed, 8, tuple => html("li.mono", spell(tuple)))));
  const { tuples, negative } = test;
  return [
    html("h1", title(index)),
    html("p.faint", `${test.package}, ${test.target.kind} ${test.target.name}, at `, place(test.location)),
    some(test.faults.map(fault => [index, fault]), 10, runFaultView),
    !["off", "finished"].includes(test.follow_ups) &&
      html("p.caution", `The search for causes stopped early, after ${counted(test.extra_runs, "run")}.`),
    html("section", tupleTable([index]),
      test.constraints.length > 0 && folded(counted(test.constraints.length, "constraint"), () => html("pre", test.constraints.join(";\n"))),
      data.inert.includes(index) && html("p", html("span.tag.caution", "gap"), " ", inertNames(index), ` ${data.inert_words}.`)),
    html("div.side-by-side", heatMap(test, choose), html("div",
      coverageCurve(test),
      missing("tuple", tuples.valid - tuples.excused - tuples.passed, test.missing),
      missing("negative tuple", negative.required - negative.passed, negative.missing))),
    browser.node,
  ];
}
