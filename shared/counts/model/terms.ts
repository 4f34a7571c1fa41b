import { UserError } from '../../errors.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import type { Area, TableAreas } from '../table/areas.ts';
import type { Author } from '../tally/author.ts';
import { isPiece, parentOf, pathOf } from '../tally/geography.ts';
import { homeKey } from '../tally/tally.ts';

/** The areas that have an effect on a rate: the table's, those around them, and for `--weight-by residents` their parts. */
export class Terms {
  readonly areas: TableAreas;
  readonly hasParts: boolean;
  /** The area around each, as it was first met. A metro area or a district may lie in others too. */
  readonly parents = new Map<Area, Area | undefined>();
  private readonly byNode: (readonly Area[] | undefined)[] = new Array(loadAreaTree().ends.length);
  private readonly byPiece = new Map<number, readonly Area[]>();
  private readonly byHome = new Map<number, readonly Area[]>();

  constructor(areas: TableAreas, hasParts: boolean) {
    if (hasParts && (areas.by === 'place' || areas.by === 'area'))
      throw new UserError('Weighting by residents needs areas with parts: count by country, region, county or metro.');
    [this.areas, this.hasParts] = [areas, hasParts];
  }

  /** The part of one of the table's areas that a node is. A metro area's parts are its own nodes. */
  partOf(node: number): Area | undefined {
    const { areas } = this;
    const own = node === WORLD ? undefined : areas.ofNode(areas.by === 'metro' ? node : parentOf(node));
    return this.hasParts && own?.kind === areas.by ? areas.ofGazetteer(node) : undefined;
  }

  /** Those for which a node's probability counts. */
  ofNode(node: number): readonly Area[] {
    let terms = isPiece(node) ? this.byPiece.get(node) : this.byNode[node | 0];
    if (terms === undefined) {
      const own = [this.partOf(node) ?? [], this.areas.ofNode(node) ?? []].flat();
      if (own.length > 0) this.link([...own, ...this.areas.pathOfNode(parentOf(node))]);
      terms = own;
      if (isPiece(node)) this.byPiece.set(node, terms);
      else this.byNode[node] = terms;
    }
    return terms;
  }

  /** All that an exact home is in. */
  ofHome(home: Author): readonly Area[] {
    const key = homeKey(home);
    let terms = this.byHome.get(key);
    if (terms === undefined) {
      const parts = this.hasParts ? pathOf(this.areas.nodeOfHome(home)).flatMap((node) => this.partOf(node) ?? []) : [];
      terms = this.link([...parts, ...this.areas.pathOfHome(home)]);
      this.byHome.set(key, terms);
    }
    return terms;
  }

  private link(path: Area[]): Area[] {
    for (const [at, area] of path.entries()) if (!this.parents.get(area)) this.parents.set(area, path[at + 1]);
    return path;
  }
}
