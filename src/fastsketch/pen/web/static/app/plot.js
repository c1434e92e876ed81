// A small line plot, with a cursor that reads off values.

import { html, pathData, svg } from "../canvas/dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [300, 170, 46, 22, 8, 24];
const PREFIXES = ["f", "p", "n", "µ", "m", "", "k", "M", "G", "T"];

/** 0.0047 and "V" give "4.7 mV". */
function withUnit(value, unit) {
  const rounded = Number(value.toPrecision(3));
  const power =
    rounded && unit !== "dB" ? Math.max(-5, Math.min(4, Math.floor(Math.log10(Math.abs(rounded)) / 3))) : 0;
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${PREFIXES[power + 5]}${unit}`.replace(
    "-",
    "−",
  );
}

/** Round numbers from `low` or below to `high` or above. */
function ticks(low, high, leastStep = 0) {
  const rough = Math.max((high - low) / 4, leastStep);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= rough * 0.999);
  const [first, last] = [Math.floor(low / step + 1e-6), Math.ceil(high / step - 1e-6)];
  return Array.from({ length: Math.max(last - first, 1) + 1 }, (_, i) => (first + i) * step);
}

export function plot({ title, x, xUnit, yUnit, logarithmic, traces }) {
  const along = logarithmic ? x.map(Math.log10) : x;
  const values = traces.flatMap((trace) => [Math.min(...trace.y), Math.max(...trace.y)]);
  const [least, most] = [Math.min(0, ...values), Math.max(...values)];
  const yTicks = ticks(least, most > least ? most : least + 1);
  const [start, end] = [along[0], along.at(-1)];
  const slack = (end - start) * 1e-3;
  const xTicks = ticks(start, end, logarithmic ? 1 : 0).filter(
    (tick) => tick >= start - slack && tick <= end + slack,
  );
  const px = (value) => LEFT + ((value - start) / (end - start)) * (WIDTH - LEFT - RIGHT);
  const py = (value) =>
    HEIGHT - BOTTOM - ((value - yTicks[0]) / (yTicks.at(-1) - yTicks[0])) * (HEIGHT - TOP - BOTTOM);
  const upright = (value) => [
    [px(value), TOP],
    [px(value), HEIGHT - BOTTOM],
  ];

  const cursor = svg("path", { class: "cursor" });
  const caption = html("figcaption");
  const read = (index) => {
    cursor.setAttribute("d", index == null ? "" : pathData([upright(along[index])]));
    const entry = ({ net, hue, y }) =>
      html("span", { class: "swatch", "--hue": hue }, net, index != null && ` ${withUnit(y[index], yUnit)}`);
    caption.replaceChildren(
      ...traces.map(entry),
      index == null ? "" : html("span", { class: "muted" }, `at ${withUnit(x[index], xUnit)}`),
    );
  };
  const point = ({ clientX, currentTarget }) => {
    const frame = currentTarget.getBoundingClientRect();
    const index = along.findIndex((value) => px(value) >= ((clientX - frame.left) * WIDTH) / frame.width);
    read(index < 0 ? along.length - 1 : index);
  };
  read(null);

  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": title,
      onpointermove: point,
      onpointerleave: () => read(null),
    },
    svg("path", {
      class: "grid",
      d: pathData([
        ...yTicks.map((tick) => [
          [LEFT, py(tick)],
          [WIDTH - RIGHT, py(tick)],
        ]),
        ...xTicks.map(upright),
      ]),
    }),
    yTicks.map((tick) =>
      svg("text", { x: LEFT - 6, y: py(tick) + 3, "text-anchor": "end" }, withUnit(tick, yUnit)),
    ),
    xTicks.map((tick) =>
      svg(
        "text",
        { x: px(tick), y: HEIGHT - 9, "text-anchor": "middle" },
        withUnit(logarithmic ? 10 ** tick : tick, xUnit),
      ),
    ),
    traces.map(({ hue, y }) =>
      svg("path", {
        class: "trace",
        "--hue": hue,
        d: pathData([y.map((value, i) => [px(along[i]), py(value)])]),
      }),
    ),
    cursor,
  );
  return html("figure", { class: "plot" }, picture, caption);
}
