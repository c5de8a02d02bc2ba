import type { Animation } from "./animation.js";
import type { SceneNode } from "./hierarchy.js";
import { compose, ORIGIN, type Placement, type Pose } from "./placement.js";

/**
 * Gives where nodes are in the world at one time. `simulated` gives the pose of a node that physics moves, and the
 * others follow the animation from there.
 */
export function posing(
  animation: Animation,
  time: number,
  simulated: (node: number) => Pose | undefined = () => undefined,
): (node: SceneNode | undefined) => Placement {
  const known = new Map<number, Placement>();
  return (wanted) => {
    const chain: SceneNode[] = [];
    let node = wanted;
    for (; node && !known.has(node.index); node = node.parent) chain.push(node);
    let placement = (node && known.get(node.index)) ?? ORIGIN;
    for (const link of chain.reverse()) {
      const pose = simulated(link.index);
      placement = pose
        ? { position: pose.position, rotation: pose.rotation, stretch: link.placement.stretch }
        : compose(placement, animation.local(link, time));
      known.set(link.index, placement);
    }
    return placement;
  };
}
