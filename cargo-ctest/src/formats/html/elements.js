// Builds elements. A string among the children becomes a text node, and never markup.

function fill(node, parts) {
  for (const part of parts.flat(Infinity)) {
    if (part instanceof Node) node.append(part);
    else if (typeof part === "string" || typeof part === "number") node.append(printable(part));
    else if (part) {
      for (const [name, value] of Object.entries(part)) {
        if (typeof value === "function") node[name] = value;
        else node.setAttribute(name, value);
      }
    }
  }
  return node;
}

/** `tag` may end in classes, as in `p.faint`. An object among `parts` holds attributes. */
function html(tag, ...parts) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  return fill(node, parts);
}

const svg = (name, ...parts) => fill(document.createElementNS("http://www.w3.org/2000/svg", name), parts);

function refill(node, ...parts) {
  node.replaceChildren();
  return fill(node, parts);
}

const printable = text => String(text)
  .replace(/\x1b\[[\d;]*m|\r(?=\n)/g, "")
  .replace(/\r/g, "\\r")
  .replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, c => `\\u{${c.charCodeAt(0).toString(16)}}`);

const label = text => /^$|^\s|\s$|[\0-\x1f]/.test(text) ? JSON.stringify(text) : text;
const shortened = (text, limit) => text.length > limit ? text.slice(0, limit - 1) + "…" : text;
const spell = values => Object.entries(values).map(([name, it]) => `${name} = ${shortened(label(it), 200)}`).join(", ");
const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Never rounded up: 100% means all. */
const percent = (part, whole) =>
  whole === 0 ? "-" : part === whole ? "100%" : (Math.floor(part * 1000 / whole) / 10).toFixed(1) + "%";

const section = (heading, ...parts) => html("section", html("h2", heading), parts);

const table = (kind, headings, rows) => html("div.scrolls", html(`table.${kind}`,
  html("tr", headings.map(heading => html("th", heading))),
  rows.map(row => row instanceof Node ? row : html("tr", row.map(cell => html("td", cell))))));

/** Draws its content when it is first opened. */
function folded(summary, draw) {
  const node = html("details", html("summary.faint", summary));
  node.addEventListener("toggle", () => fill(node, [draw()]), { once: true });
  return node;
}

/** Draws the first `count` items, and a button for more. */
function some(items, count, draw) {
  const rest = items.slice(count);
  const onclick = () => more.replaceWith(fill(new DocumentFragment(), some(rest, count * 10, draw)));
  const more = rest.length > 0 && html("p", html("button", { onclick }, `${number(rest.length)} more`));
  return [items.slice(0, count).map(draw), more];
}

/** Starts the page, and returns the element for its content. */
function frame(verdict, summary) {
  const style = document.documentElement.style;
  const isDark = () => style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const onclick = () => { style.colorScheme = isDark() ? "light" : "dark"; };
  const main = html("main");
  fill(document.body, [
    html("header", html("a", { href: "#" }, "cargo ctest"), verdict, html("span.faint", summary),
      html("button", { onclick }, "Light or dark")),
    main,
  ]);
  return main;
}

const verdict = ok => ok ? html("span.tag.good", "ok") : html("span.tag.bad", "failed");
