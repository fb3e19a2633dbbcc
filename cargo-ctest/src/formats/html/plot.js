// Curves against a number of cases.

/** Round numbers from 0 up to the first that is at least `most`. */
function ticks(most, least = 1) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, least) / 5));
  const step = Math.max(least, [1, 2, 5, 10].find(factor => factor * power * 5 >= most) * power);
  const count = Math.max(1, Math.ceil(most / step));
  return Array.from({ length: count + 1 }, (_, index) => Number((index * step).toPrecision(12)));
}

const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** Each of `series` has a `name`, a colour `kind`, and `points`. With `whole`, y is a share of that. */
function plot(series, { whole, logarithmic, across }) {
  const [width, height, left, right, top, bottom] = [480, 250, 46, 16, 10, 40];
  const most = axis => series.flatMap(it => it.points).reduce((most, point) => Math.max(most, point[axis]), 1);
  const decades = Math.max(1, Math.ceil(Math.log10(most(0))));
  const xs = logarithmic ? Array.from({ length: decades + 1 }, (_, power) => 10 ** power) : ticks(most(0));
  const ys = whole ? [0, 1, 2, 3, 4].map(quarter => whole * quarter / 4) : ticks(most(1));
  const scale = logarithmic ? Math.log10 : value => value;
  const x = value => left + (width - left - right) * scale(value) / scale(xs.at(-1));
  const y = value => height - bottom - (height - top - bottom) * value / ys.at(-1);
  return [
    svg("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img" },
      ys.map((value, quarter) => [
        svg("line", { class: "grid", x1: left, x2: width - right, y1: y(value), y2: y(value) }),
        svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, whole ? `${quarter * 25}%` : compact(value)),
      ]),
      xs.map(value => svg("text", { x: x(value), y: height - bottom + 16, "text-anchor": "middle" }, compact(value))),
      svg("text", { x: (left + width - right) / 2, y: height - 6, "text-anchor": "middle" }, across),
      series.map(({ kind, points }) => svg("g", { class: kind },
        svg("polyline", { points: points.map(([a, b]) => `${x(a).toFixed(1)},${y(b).toFixed(1)}`).join(" ") })))),
    html("div.controls", series.map(({ kind, name }) => html("span", html(`span.key.${kind}`), name))),
  ];
}
