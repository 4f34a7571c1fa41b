import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { lowerBound } from '../../bytes/search.ts';
import type { AreaPosterior } from '../../fusion/apply/area-posterior.ts';
import { sphereKm } from '../../geo/distance.ts';
import { roundCoordinate, roundingReachKm } from '../../geo/round.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { loadAreaTree, SHAPE, SPREAD_OF, WORLD, widenTo } from '../../places/area-tree.ts';
import type { Areas } from '../../places/areas.ts';
import { ownerAt } from '../../places/polygons.ts';
import { loadBorders } from '../../places/zones.ts';
import { addTo, sumOf } from '../../stats/sums.ts';
import type { Author } from '../tally/author.ts';
import { districtOf, GAZETTEER, type Geography, isPiece, levelOf, parentOf, pieceOf } from '../tally/geography.ts';
import { findResidents, KM_A_DEGREE, type Resident } from './residents.ts';

// A stored posterior lists towns and counties, and this shares each among the districts by where its people live. An author
// who is placed more sharply than to the town has its people weighted by (1 + d²/h²)⁻² about their point, for the h that
// puts 68% within their radius. It needs only what a run stores, so any districts serve for any run.

/** How the people of an area fall among pieces. The last of `cumulative` is 1. */
interface Shares {
  readonly pieces: readonly number[];
  readonly cumulative: readonly number[];
}

/** An area that has people near a district. */
interface Peopled extends Shares {
  /** Those of each piece. */
  readonly people: ReadonlyMap<number, number>;
  /** Its points, and the square of the radius under which they are weighted; 0 where that would tell nothing. */
  readonly points: readonly Resident[];
  readonly spread: number;
}

/** An area's shares for the authors around one point of a grid. */
type SharpShares = Shares & Readonly<Record<'node' | 'north' | 'east' | 'octave', number>>;

type Spot = Pick<Author, 'lat' | 'lon' | 'radiusKm'>;

const SQUARED_SCALE_A_RADIUS = 0.47;
/** An area's probability goes to its pieces in evenly spaced draws of up to this many percent, which differ by author. */
const PERCENT_A_DRAW = 5;
const MOST_REMEMBERED = 2 ** 17;
/** The share of an area's people by which sums of floats may be off. */
const ROUNDING = 1e-5;

function toShares(people: ReadonlyMap<number, number>): Shares {
  const pieces = [...people.keys()].sort((a, b) => a - b);
  const sums = pieces.map((piece) => people.get(piece) as number);
  for (let at = 1; at < sums.length; at++) sums[at] += sums[at - 1];
  return { pieces, cumulative: sums.map((sum) => sum / sums[sums.length - 1] || 1) };
}

const regionOf = (node: number): number => widenTo(loadAreaTree(), node, LEVEL.region);

export class Districts implements Geography {
  readonly areas: Areas;
  /** Whether the run was made with them, so that its rows name each exact home's district already. */
  readonly areTheRuns: boolean;
  private readonly decimals: number;
  private readonly leastKm: number;
  /** By node. */
  private readonly peopled: (Peopled | undefined)[] = new Array(loadAreaTree().ends.length);
  /** By a hash of what they are of. Of two with the same hash, the later stays. */
  private readonly sharpShares: (SharpShares | undefined)[] = new Array(MOST_REMEMBERED);

  constructor(areas: Areas, decimals: number, areTheRuns: boolean) {
    [this.areas, this.decimals, this.areTheRuns] = [areas, decimals, areTheRuns];
    this.leastKm = roundingReachKm(decimals);
    const [residents, byNode] = [findResidents(areas), new Map<number, Map<number, number>>()];
    const { parents, people, shapes } = loadAreaTree();
    for (const [leaf, points] of residents) {
      const own = new Map<number, number>();
      for (const point of points)
        if (point.district >= 0) addTo(own, pieceOf(point.district, regionOf(leaf)), point.people);
      for (let node = leaf; node !== WORLD && own.size > 0; node = parents[node]) {
        const sums = byNode.get(node) ?? new Map<number, number>();
        for (const [piece, inPiece] of own) addTo(sums, piece, inPiece);
        byNode.set(node, sums);
      }
    }
    for (const [node, sums] of byNode) {
      const left = people[node] - sumOf([...sums.values()], (inPiece) => inPiece);
      if (left > ROUNDING * people[node] || levelOf(node) <= LEVEL.region)
        sums.set(pieceOf(-1, regionOf(node)), Math.max(ROUNDING * people[node], left));
      const [{ pieces, cumulative }, points = []] = [toShares(sums), residents.get(node)];
      const spread = pieces.length > 1 && points.length > 0 ? shapes[node * SHAPE + SPREAD_OF] : 0;
      this.peopled[node] = { pieces, cumulative, people: sums, points, spread };
    }
  }

  childrenOf(area: number): number[] {
    if (isPiece(area)) return [];
    const regions = GAZETTEER.childrenOf(area).filter((child) => levelOf(child) <= LEVEL.region);
    const pieces = [...(this.peopled[area]?.people.keys() ?? [])].filter(
      (piece) => piece === pieceOf(districtOf(piece), area),
    );
    return regions.length > 0 ? [...regions, ...pieces.filter((piece) => districtOf(piece) >= 0)] : pieces;
  }

  peopleOf(area: number): number {
    return isPiece(area) ? (this.peopled[parentOf(area)]?.people.get(area) ?? 0) : GAZETTEER.peopleOf(area);
  }

  /** The people of each district who live in a node of the gazetteer. */
  peopleIn(node: number): Map<number, number> {
    const byDistrict = new Map<number, number>();
    for (const area of node === WORLD ? GAZETTEER.childrenOf(WORLD) : [node])
      for (const [piece, people] of this.peopled[area]?.people ?? []) addTo(byDistrict, districtOf(piece), people);
    return byDistrict;
  }

  /** The district of a stored point. Rounding may have moved a home on the coast into the sea. */
  at(lat: number, lon: number): number {
    const own = ownerAt(this.areas, lat, lon);
    if (own >= 0 || ownerAt(loadBorders(), lat, lon) >= 0) return own;
    const step = 0.5 * 10 ** -this.decimals;
    return Math.max(...[-step, step].flatMap((y) => [-step, step].map((x) => ownerAt(this.areas, lat + y, lon + x))));
  }

  /** Gives an exact home its district, and adds pieces to a posterior. */
  place(author: Author): void {
    if (author.source < 0) return;
    if (!author.hasPosterior && !this.areTheRuns) author.district = this.at(author.lat, author.lon);
    const { areas, percents, size } = author;
    for (let at = 0; at < size && author.hasPosterior; at++) {
      const node = areas[at] | 0;
      const left = this.peopled[node] && levelOf(node) > LEVEL.region ? unlistedIn(areas, percents, at, size) : 0;
      if (left === 0) continue;
      const { pieces, cumulative } = this.sharesFor(node, author);
      const draws = pieces.length === 1 ? 1 : Math.ceil(left / PERCENT_A_DRAW);
      const offset = hashFraction(mixHashes(author.hash, at));
      // The draws ascend, so those that fall in one piece follow each other.
      for (let draw = 0, position = 0; draw < draws; ) {
        const first = draw;
        while (cumulative[position] < (draw + offset) / draws) position++;
        while (draw < draws && cumulative[position] >= (draw + offset) / draws) draw++;
        let entry = size;
        while (entry < author.size && areas[entry] !== pieces[position]) entry++;
        if (entry === author.size) author.list(pieces[position], 0);
        percents[entry] += Math.floor((left * draw) / draws) - Math.floor((left * first) / draws);
      }
    }
  }

  /** One piece of an area, in proportion to its people. */
  drawIn(node: number, hash: number): number {
    const own = levelOf(node) > LEVEL.region ? this.peopled[node] : undefined;
    return own ? own.pieces[lowerBound(own.cumulative, hashFraction(hash))] : regionOf(node);
  }

  /** The district that holds an answer's point, if its posterior makes that likelier than not; else -1. */
  namedAt(spot: Spot, { nodes: areas, percents, size }: Pick<AreaPosterior, 'nodes' | 'percents' | 'size'>): number {
    const district = ownerAt(this.areas, spot.lat, spot.lon);
    const [lat, lon] = [spot.lat, spot.lon].map((degrees) => roundCoordinate(degrees, this.decimals));
    let percent = 0;
    for (let at = 0; at < size && district >= 0; at++) {
      if (!this.peopled[areas[at]]) continue;
      const { pieces, cumulative } = this.sharesFor(areas[at], { ...spot, lat, lon });
      const [first, end] = [district, district + 1].map((own) => lowerBound(pieces, pieceOf(own, WORLD)));
      percent += unlistedIn(areas, percents, at, size) * ((cumulative[end - 1] ?? 0) - (cumulative[first - 1] ?? 0));
    }
    return percent > 50 ? district : -1;
  }

  private sharesFor(node: number, { lat, lon, radiusKm }: Spot): Shares {
    const own = this.peopled[node] as Peopled;
    if (!(radiusKm * radiusKm < own.spread)) return own;
    // Authors share a table with those whose radius is within a factor of 2, and whose point is within half of it.
    const octave = Math.round(Math.log2(Math.max(radiusKm, this.leastKm)));
    const reachKm = 2 ** octave;
    const step = reachKm / 2 / KM_A_DEGREE;
    const north = Math.round(lat / step);
    const east = Math.round(lon / step);
    const slot = mixHashes(mixHashes(node, octave), mixHashes(north, east)) & (MOST_REMEMBERED - 1);
    const kept = this.sharpShares[slot];
    if (kept?.node === node && kept.north === north && kept.east === east && kept.octave === octave) return kept;
    const [near, region] = [new Map<number, number>(), regionOf(node)];
    for (const point of own.points) {
      const steps =
        sphereKm(north * step, east * step, point.lat, point.lon) ** 2 / (SQUARED_SCALE_A_RADIUS * reachKm ** 2);
      addTo(near, pieceOf(point.district, region), point.people / (1 + steps) ** 2);
    }
    const { pieces, cumulative } = toShares(near);
    this.sharpShares[slot] = { pieces, cumulative, node, north, east, octave };
    return this.sharpShares[slot];
  }
}

/** The percent of a listed area that is in none of its listed parts. */
function unlistedIn(areas: ArrayLike<number>, percents: ArrayLike<number>, entry: number, size: number): number {
  const { parents } = loadAreaTree();
  let left = percents[entry];
  for (let at = entry + 1; at < size; at++) if (parents[areas[at]] === areas[entry]) left -= percents[at];
  return Math.max(0, left);
}
