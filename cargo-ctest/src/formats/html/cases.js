// Cases, a page at a time.

const CASES_ON_A_PAGE = 50;

function caseTable(test, cases) {
  const names = Object.keys(test.parameters);
  const node = html("div");
  const show = first => {
    const end = Math.min(cases.length, first + CASES_ON_A_PAGE);
    const turn = (text, to) => html("button", to < 0 || to >= cases.length ? { disabled: "" } : { onclick: () => show(to) }, text);
    refill(node,
      table("cases", ["outcome", ...names, "ms"], cases.slice(first, end).map(it => caseRow(names, it))),
      cases.length === 0 && html("p.faint", "No case matches."),
      cases.length > CASES_ON_A_PAGE && html("div.controls",
        turn("Previous", first - CASES_ON_A_PAGE), turn("Next", end),
        html("span.faint", `${number(first + 1)} to ${number(end)} of ${number(cases.length)}`)));
  };
  show(0);
  return node;
}

const outcomeWords = outcome => outcome.replace("_", " ");

function caseRow(names, it) {
  let details;
  const onclick = () => {
    details ??= html("tr", html("td", { colspan: names.length + 2 },
      paste("name", it.name), paste("values", spell(it.values)), paste("rerun", it.rerun),
      it.failure && [
        html("div.paste", html("span.faint", "at"), place(it.failure.location)),
        html("pre", it.failure.message),
        it.failure.output && folded("output", () => html("pre", it.failure.output)),
      ]));
    if (details.isConnected) details.remove();
    else row.after(details);
  };
  const row = html("tr.opens", { onclick, tabindex: 0, onkeydown: event => { if (event.key === "Enter") onclick(); } },
    html("td", html(`span.tag.${it.outcome}`, outcomeWords(it.outcome)),
      it.violated && [" ", html("span.tag.caution", `invalid ${it.violated}`)]),
    names.map(name => html("td.mono", shortened(label(it.values[name] ?? ""), 80))),
    html("td.faint", it.seconds === undefined ? "" : number(Math.round(it.seconds * 1000))));
  return row;
}

/** All the cases of a test, with filters. `hold` narrows them to those with some values. */
function caseBrowser(test) {
  let held = {};
  const [list, chosen] = [html("div"), html("span")];
  const hold = values => {
    held = values;
    refill(chosen, spell(held) && html("button.mono", { onclick: () => hold({}) }, `${shortened(spell(held), 100)} ✕`));
    show();
  };
  const show = () => refill(list, caseTable(test, test.cases.filter(it =>
    (outcome.value === "" || it.outcome === outcome.value)
    && Object.entries(held).every(([name, value]) => it.values[name] === value)
    && (search.value === "" || `${it.name} ${spell(it.values)}`.toLowerCase().includes(search.value.toLowerCase())))));
  const search = html("input", { type: "search", placeholder: "name = label", "aria-label": "search", oninput: show });
  const outcome = html("select", { "aria-label": "outcome", onchange: show },
    html("option", { value: "" }, "any outcome"),
    [...new Set(test.cases.map(it => it.outcome))].map(value => html("option", { value }, outcomeWords(value))));
  show();
  return { node: section(counted(test.cases.length, "case"), html("div.controls", search, outcome, chosen), list), hold };
}
