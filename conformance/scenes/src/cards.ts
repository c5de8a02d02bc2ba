import { type BodyDescription, cos, sin } from "@trunnion/core";
import { box, type Example, ground, standing, times, turnZ } from "./parts.js";

const STOREYS = 4;
const HALF_LENGTH = 0.5;
const HALF_THICKNESS = 0.015;
const HALF_WIDTH = 0.35;
/** From upright (rad). */
const LEAN = 0.42;
/** From one pair of cards to the next. */
const PITCH = 0.95;
const CARD = { density: 700, friction: 0.8 };

const PAIR_HEIGHT = 2 * (HALF_LENGTH * cos(LEAN) + HALF_THICKNESS * sin(LEAN));

/** Pairs of cards that lean together, and flat ones from the top of each pair to the next. */
function storey(level: number): BodyDescription[] {
  const pairs = STOREYS - level;
  const floor = level * (PAIR_HEIGHT + 2 * HALF_THICKNESS);
  const apex = (pair: number): number => (pair - (pairs - 1) / 2) * PITCH;
  const leaning = times(2 * pairs, (card) => {
    const side = card % 2 ? 1 : -1;
    const x = apex(card >> 1) + side * (HALF_LENGTH * sin(LEAN) + HALF_THICKNESS * cos(LEAN));
    return {
      name: `card-${level}-${card}`,
      position: [x, floor + PAIR_HEIGHT / 2, 0],
      rotation: turnZ(side * LEAN),
      colliders: [box([HALF_THICKNESS, HALF_LENGTH, HALF_WIDTH], CARD)],
    };
  });
  const flat = times(pairs - 1, (pair) => ({
    name: `roof-${level}-${pair}`,
    position: [apex(pair + 0.5), floor + PAIR_HEIGHT + HALF_THICKNESS, 0],
    colliders: [box([PITCH / 2 - 0.001, HALF_THICKNESS, HALF_WIDTH], CARD)],
  }));
  return [...leaning, ...flat];
}

export const cards: Example = standing({
  name: "cards",
  description: "A house of cards in four storeys, which stands only while static friction does not creep.",
  scene: () => ({ version: 1, bodies: [ground(), ...times(STOREYS, storey).flat()] }),
});
