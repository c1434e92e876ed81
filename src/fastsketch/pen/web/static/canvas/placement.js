// Where an item's name tag goes: the first place around it that covers no ink and no other tag.

const [TAG_HEIGHT, LETTER_WIDTH, PADDING, GAP] = [20, 6.6, 20, 5];
// Across and down, in half boxes from the middle.
const PLACES = [
  [0, -1],
  [1, 0],
  [-1, 0],
  [0, 1],
  [0.7, -1],
  [-0.7, -1],
  [0.7, 1],
  [-0.7, 1],
  [1, -0.8],
  [1, 0.8],
  [-1, -0.8],
  [-1, 0.8],
];

export const overlap = (a, b, margin = 0) =>
  a[0] - margin < b[2] && b[0] < a[2] + margin && a[1] - margin < b[3] && b[1] < a[3] + margin;

/** How many of the lines' steps pass through a box. */
function crossings(lines, [left, top, right, bottom]) {
  let count = 0;
  for (const line of lines) {
    for (let i = 0; i < line.length; i++) {
      const a = line[i],
        b = line[i + 1] ?? a;
      const beside = (a[0] < left && b[0] < left) || (a[0] > right && b[0] > right);
      if (!beside && !((a[1] < top && b[1] < top) || (a[1] > bottom && b[1] > bottom))) count++;
    }
  }
  return count;
}

/** Return the best place for a tag of `letters` by `box`, and the room it takes. A tie keeps `before`. */
export function placeTag(box, letters, scale, items, taken, before) {
  const half = [(letters * LETTER_WIDTH + PADDING) / 2 / scale, TAG_HEIGHT / 2 / scale];
  const near = items.filter((item) => overlap(item.box, box, 2 * half[0] + GAP / scale));
  let best = null;
  for (const way of before ? [before, ...PLACES] : PLACES) {
    const at = way.map(
      (part, i) => (box[i] + box[i + 2] + part * (box[i + 2] - box[i])) / 2 + (part * GAP) / scale,
    );
    const [x, y] = at.map((middle, i) => middle + way[i] * half[i]);
    const room = [x - half[0], y - half[1], x + half[0], y + half[1]];
    let cost = 20 * taken.filter((other) => overlap(other, room)).length;
    for (const item of near) if (overlap(item.box, room)) cost += crossings(item.lines, room);
    if (!best || cost < best.cost) best = { way, at, room, cost };
    if (cost === 0) break;
  }
  return best;
}
