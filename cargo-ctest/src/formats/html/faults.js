// A fault, with its causes and what to do next.

const FAULT_KINDS = {
  panic: "panics", error: "returns an error", expectation: "doesn't fail as expected", time_out: "times out", crash: "crashes",
  build: "doesn't compile", command: "fails",
};

const paste = (heading, text) => text && html("div.paste", html("span.faint", heading), html("code", text));

/** `file:line`, as a link if the page holds that file. */
function place(location) {
  const [, path, line] = /^(.*?):(\d+)(?:[:-]\d+)?$/s.exec(location) ?? [];
  const file = data.files?.findIndex(file => file.path === path) ?? -1;
  return file < 0 ? html("span.mono", location) : html("a.mono", { href: `#file/${file}/${line}` }, location);
}

function causeView(cause) {
  return html("div.cause",
    html("p", cause.confirmed ? html("span.tag.bad", "cause") : html("span.tag.caution", "suspected cause"), " ",
      html("code", cause.expression !== "true" ? shortened(cause.words ?? cause.expression, 1000) : "any values")),
    Object.entries(cause.calls ?? {}).map(([name, calls]) => paste(name, `[${calls.map(label).join(", ")}]`)),
    html("pre", cause.message),
    paste("replay", cause.replay),
    paste("to keep testing it", cause.include),
    paste("until it is fixed", cause.known_failure));
}

/** `title` names the test, and `count` says how often it failed so. */
function faultView(title, count, fault, ...more) {
  const causes = fault.causes ?? [];
  return html("section.fault",
    html("h2", title, ` ${FAULT_KINDS[fault.kind]} at `, place(fault.location), " ", html("span.tag.faint", count)),
    causes.length === 0 && [
      html("pre", fault.message),
      fault.row && [paste("row", spell(fault.row.values)), paste("replay", fault.row.replay)],
    ],
    fault.flaky && html("p", html("span.tag.caution", "flaky"), " The same row failed in one run and not in another."),
    some(causes, 5, causeView),
    fault.only_failing_code?.length > 0 && [
      html("p.faint", "Code that only failing cases reach:"),
      html("ul", some(fault.only_failing_code, 5, ({ file, first, last }) =>
        html("li", place(`${file}:${first}${last > first ? `-${last}` : ""}`)))),
    ],
    more);
}

function runFaultView([index, fault]) {
  const test = data.tests[index];
  const names = new Set(fault.cases);
  const count = names.size ? `${number(names.size)} of ${counted(test.cases.length, "case")}` : "only in follow-ups";
  const unexplained = fault.causes.length && fault.unexplained.length;
  const summary = counted(names.size, "failing case") + (unexplained ? `, ${unexplained} with no known cause` : "");
  return faultView(testLink(index), count, fault,
    names.size > 0 && folded(summary, () => caseTable(test, test.cases.filter(it => names.has(it.name)))));
}
