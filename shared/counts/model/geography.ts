import { FIRST_DISTRICT } from '../../fusion/reasons.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { NO_DISTRICT } from '../tally/tally.ts';

/** A tree of areas under `WORLD`, numbered as posteriors number them: the gazetteer's, or a study's own districts. */
export interface Geography {
  has(area: number): boolean;
  parentOf(area: number): number;
  childrenOf(area: number): number[];
  levelOf(area: number): number;
  peopleOf(area: number): number;
}

export function gazetteerGeography(): Geography {
  const { ends, levels, parents, people } = loadAreaTree();
  return {
    has: (area) => area < NO_DISTRICT,
    parentOf: (area) => parents[area],
    childrenOf(area) {
      const children: number[] = [];
      for (let node = area + 1; node < ends[area]; node = levels[node] === LEVEL.unnamed ? node + 1 : ends[node])
        if (levels[node] !== LEVEL.unnamed) children.push(node);
      return children;
    },
    levelOf: (area) => levels[area],
    peopleOf: (area) => people[area],
  };
}

export function districtGeography(count: number): Geography {
  const districts = Array.from({ length: count }, (_, district) => FIRST_DISTRICT + district);
  return {
    has: (area) => area >= NO_DISTRICT,
    parentOf: () => WORLD,
    childrenOf: (area) => (area === WORLD ? [NO_DISTRICT, ...districts] : []),
    levelOf: () => LEVEL.country,
    peopleOf: () => 1,
  };
}

/** An area and those around it, without the world. */
export function pathOf({ parentOf }: Geography, area: number): number[] {
  const path: number[] = [];
  for (let node = area; node !== WORLD; node = parentOf(node)) path.push(node);
  return path;
}
