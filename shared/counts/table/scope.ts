import { UserError } from '../../errors.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { GAZETTEER } from '../tally/geography.ts';
import type { Area, TableAreas } from './areas.ts';

/** The nodes of the gazetteer that make up each of the table's areas within a node. Districts are made of none. */
export function nodesByArea(areas: TableAreas, around: number): Map<Area, number[]> {
  const found = new Map<Area, number[]>();
  const visit = (node: number): void => {
    const area = areas.ofNode(node);
    if (area?.kind === areas.by) found.set(area, [...(found.get(area) ?? []), node]);
    else if (areas.isDivided(node)) GAZETTEER.childrenOf(node).forEach(visit);
  };
  visit(around);
  return found;
}

/** Every area of the table's kind within a zone. A district is within it if most of its people are, and a metro area if any are. */
export function listAll(areas: TableAreas, scope: number): Area[] {
  const [{ districts }, node] = [areas, loadAreaTree().zoneNodes[scope]];
  if (areas.by !== 'area') return [...nodesByArea(areas, node).keys()];
  if (districts === undefined)
    throw new UserError('This run kept no outlines of its areas: give their file again with --areas.');
  const everywhere = districts.peopleIn(WORLD);
  return [...districts.peopleIn(node)].flatMap(([district, people]) =>
    2 * people > (everywhere.get(district) as number) ? (areas.ofDistrict(district) ?? []) : [],
  );
}
