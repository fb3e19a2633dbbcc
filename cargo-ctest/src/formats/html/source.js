// A source file, with what ran and which cases ran it.

/** The browser lays out only the blocks in sight. */
const LINES_IN_A_BLOCK = 200;

/** A block further than this from the chosen line is plain text until it comes in sight. */
const LINES_AT_ONCE = 1000;

const holdsCase = (digits, index) => parseInt(digits[index >> 2] ?? "0", 16) >> (index & 3) & 1;

/** The passing cases that reached any of `indexes`, which are of `regions` or of `branches`. */
function visitors(file, kind, indexes) {
  const found = data.tests.map((test, index) => {
    const sets = test.reach.filter(it => it.files[file.path]?.[kind].some(place => indexes.includes(place)));
    return [index, test.cases.filter((_, row) => sets.some(it => holdsCase(it.cases, row)))];
  }).filter(([, cases]) => cases.length > 0);
  if (found.length === 0) return html("p.faint", "No passing case is on record here.");
  return some(found, 3, ([index, cases]) => [
    html("p", testLink(index), `: ${number(cases.length)} of ${counted(data.tests[index].cases.length, "case")}`),
    caseTable(data.tests[index], cases),
  ]);
}

/** Each line, with its count, the regions and conditions on it, and which of its bytes never ran. */
function markedLines({ text, counts }) {
  const encoder = new TextEncoder();
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/).map(line => {
    const bytes = encoder.encode(line);
    return { text: line, bytes, missed: new Uint8Array(bytes.length), regions: [], conditions: [] };
  });
  for (const [line, count] of counts.lines) if (lines[line - 1]) lines[line - 1].count = count;
  // Inner regions come later, and so paint over those around them.
  const regions = [...counts.regions.entries()].sort(([, a], [, b]) => a[0] - b[0] || a[1] - b[1] || b[2] - a[2] || b[3] - a[3]);
  for (const [index, [first, from, last, to, count]] of regions) {
    lines.slice(first - 1, last).forEach((line, offset) => {
      line.missed.fill(count === 0, offset === 0 ? from - 1 : 0, first + offset === last ? to - 1 : undefined);
      if (offset === 0) line.regions.push(index);
      else line.entered = index;
    });
  }
  counts.branches.forEach(([, , last, to, ...outcomes], index) => lines[last - 1]?.conditions.push({ index, end: to - 1, outcomes }));
  return lines;
}

function lineView(file, line, lineNumber, isChosen) {
  const opener = (heading, kind, indexes) => () => {
    const open = node.nextSibling?.localName === "section" && node.nextSibling;
    if (open) open.remove();
    if (!open || open.dataset.of !== `${kind}${indexes}`) {
      node.after(section(heading, { "data-of": `${kind}${indexes}` }, visitors(file, kind, indexes)));
    }
  };
  const badges = ({ index, outcomes }) => outcomes.map((count, isFalse) => count !== null &&
    html(count ? "button.tag.good" : "button.tag.bad",
      { onclick: opener(`Cases in which it is ${!isFalse}`, "branches", [2 * index + isFalse]) }, `${"TF"[isFalse]} ${compact(count)}`));
  const [parts, decoder] = [[], new TextDecoder()];
  const conditionsAt = end => line.conditions.filter(it => Math.min(it.end, line.bytes.length) === end);
  for (let start = 0, end = 1; end <= line.bytes.length; end++) {
    if (line.missed[end] !== line.missed[start] || conditionsAt(end).length > 0) {
      const text = decoder.decode(line.bytes.subarray(start, end));
      parts.push(line.missed[start] ? html("mark", text) : text, conditionsAt(end).map(badges));
      start = end;
    }
  }
  const isPartly = line.missed.includes(1) || line.conditions.some(it => it.outcomes.includes(0));
  const state = line.count === undefined ? "" : line.count === 0 ? ".never" : isPartly ? ".partly" : ".ran";
  const onclick = opener(`Cases that ran line ${lineNumber}`, "regions", line.regions.length ? line.regions : [line.entered]);
  const node = html(`div.line${state}${isChosen ? ".chosen" : ""}`,
    html("span", lineNumber),
    line.count ? html("button", { onclick }, `${compact(line.count)}×`) : html("span", line.count),
    html("span", parts));
  return node;
}

function sourceView(file, chosen) {
  const figures = html("section", table("figures", ["file", "branches", "regions", "lines"], [[file.path, ...tallies(file.figures)]]));
  if (file.text === null) {
    return [figures, html("section", "When this page was made, the file was missing or no longer held the code that ran.")];
  }
  const [lines, blocks] = [markedLines(file), []];
  for (let first = 0; first < lines.length; first += LINES_IN_A_BLOCK) {
    const [own, block] = [lines.slice(first, first + LINES_IN_A_BLOCK), html("div.lines")];
    const draw = () => refill(block, own.map((line, at) => lineView(file, line, first + at + 1, first + at + 1 === chosen)));
    const whenInSight = event => {
      if (event.skipped) return;
      block.removeEventListener(event.type, whenInSight);
      draw();
    };
    if (Math.abs(first - (chosen || 0)) < LINES_AT_ONCE) draw();
    else fill(block, [html("div.plain", own.map(line => line.text).join("\n"))]).addEventListener("contentvisibilityautostatechange", whenInSight);
    blocks.push(block);
  }
  return [figures, html("section",
    html("p.faint", html("mark", "Marked code"), " ran in no passing case. T and F count how often a condition was true and false. Click a count for its cases."),
    blocks)];
}
