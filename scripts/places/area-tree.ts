import { countingNumbers } from '../../shared/bytes/order.ts';
import { EARTH_RADIUS_KM } from '../../shared/geo/distance.ts';
import { halve } from '../../shared/geo/kd-tree.ts';
import { unitVector } from '../../shared/geo/vectors.ts';
import { LEVEL } from '../../shared/places/area-levels.ts';
import { type AreaTree, SHAPE, WORLD } from '../../shared/places/area-tree.ts';
import { KM_PER_DEGREE, narrowingAt } from '../../shared/places/cells.ts';
import { localityIdsAt } from '../../shared/places/locality.ts';
import { loadTowns } from '../../shared/places/towns.ts';
import { loadZones, zoneOf } from '../../shared/places/zones.ts';

interface Node {
  readonly level: number;
  readonly zone: number;
  readonly place: number;
  readonly seat: number;
  readonly centre: readonly number[];
  readonly people: number;
  /** The mean squared distance of its people from the centre, and the greatest distance. */
  readonly variance: number;
  readonly reach: number;
  readonly children: readonly Node[];
  /** For a leaf, the towns whose own points lie in it. */
  readonly towns: readonly number[];
}

const MOST_CHILDREN = 5;
const LEAST_PEOPLE = 200;
/** Over the shapes that people settle in, the typical squared distance from the centre is about this share of the mean. */
const TYPICAL_SHARE = 0.65;
/** The share of its box that a zone fills. */
const BOX_SHARE = 0.6;

const pointAt = (lat: number, lon: number): number[] => unitVector(lat, lon).map((part) => part * EARTH_RADIUS_KM);
const squaredKm = (a: readonly number[], b: readonly number[]): number =>
  (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;
const sum = <T>(items: readonly T[], of: (item: T) => number): number => items.reduce((all, item) => all + of(item), 0);

function extentOf(zone: number): { centre: number[]; squareKm: number } {
  const [south, west, north, east] = loadZones().boxes.subarray(4 * zone, 4 * zone + 4);
  const [lat, width] = [(south + north) / 2, (east - west + 360) % 360];
  const squareKm = BOX_SHARE * (north - south) * width * narrowingAt(lat) * KM_PER_DEGREE ** 2;
  return { centre: pointAt(lat, west + width / 2), squareKm: squareKm || 100 };
}

/** A zone's towns, by the place that their own points have. Those who live in no town go with the towns around them. */
function leavesOf(zone: number, byPlace: ReadonlyMap<number, number[]>, zonePeople: number): Node[] {
  const { lat, lon, population, radiusKm, isSection } = loadTowns();
  const listed = Array.from(byPlace, ([place, towns]) => {
    const seat = towns.reduce((best, town) => (population[town] > population[best] ? town : best));
    // A district's people are counted in its city's too.
    const whole = sum(towns, (town) => (isSection[town] ? 0 : population[town]));
    return { place, towns, seat, urban: Math.max(LEAST_PEOPLE, whole, population[seat]) };
  });
  const urban = sum(listed, (leaf) => leaf.urban);
  const people = zonePeople > 0 ? zonePeople : urban;
  const [shrink, rural] = [Math.min(1, people / urban), Math.max(0, people - urban)];
  const pull = sum(listed, (leaf) => leaf.urban ** 0.3);
  const { squareKm } = extentOf(zone);
  // People keep near their town in an empty land, and a city that fills its zone is no wider than that.
  const ruralVariance = Math.min(20 ** 2, squareKm / listed.length / (2 * Math.PI));
  return listed.map(({ place, towns, seat, urban }) => {
    const [inTown, around] = [urban * shrink, (rural * urban ** 0.3) / pull];
    const townVariance = Math.min(radiusKm[seat] ** 2 / 2, Math.max(1, squareKm / (2 * Math.PI)));
    const ruralShare = around / (inTown + around);
    const variance = townVariance ** (1 - ruralShare) * Math.max(townVariance, ruralVariance) ** ruralShare;
    const centre = pointAt(lat[seat], lon[seat]);
    return {
      level: LEVEL.place,
      zone,
      place,
      seat,
      centre,
      people: inTown + around,
      variance,
      reach: 2 * Math.sqrt(variance),
      children: [],
      towns,
    };
  });
}

function join(level: number, zone: number, members: readonly Node[]): Node {
  const children = members.length > MOST_CHILDREN ? halves(zone, members) : members;
  const people = sum(children, (child) => child.people);
  const centre = [0, 1, 2].map((axis) => sum(children, (child) => child.people * child.centre[axis]) / people);
  const gap = (child: Node): number => squaredKm(child.centre, centre);
  const seated = children
    .filter(({ seat }) => seat >= 0)
    .sort((a, b) => (gap(a) + 1) / a.people - (gap(b) + 1) / b.people);
  return {
    ...{ level, zone, place: -1, seat: seated[0]?.seat ?? -1, centre, people, children, towns: [] },
    variance: sum(children, (child) => child.people * (child.variance + gap(child))) / people,
    reach: Math.max(...children.map((child) => Math.sqrt(gap(child)) + child.reach)),
  };
}

function halves(zone: number, members: readonly Node[]): Node[] {
  const order = countingNumbers(members.length);
  const values = Float64Array.from(members.flatMap(({ centre }) => centre));
  const cut = halve({ values, stride: 3 }, order, 0, order.length) || order.length >> 1;
  return [order.subarray(0, cut), order.subarray(cut)].flatMap((half) => {
    const group = Array.from(half, (member) => members[member]);
    return group.length === 1 ? group : join(LEVEL.unnamed, zone, group);
  });
}

function growWorld(): Node {
  const { lat, lon } = loadTowns();
  const { parents, population } = loadZones();
  const places = Array.from(parents, () => new Map<number, number[]>());
  for (let town = 0; town < lat.length; town++) {
    const { place, zone } = localityIdsAt(lat[town], lon[town]);
    if (place >= 0 && !places[zone].get(place)?.push(town)) places[zone].set(place, [town]);
  }
  const inner = Array.from({ length: parents.length + 1 }, (): number[] => []);
  for (const [zone, parent] of parents.entries()) inner[parent + 1].push(zone);
  const grow = (zone: number): Node => {
    const { county, region } = zoneOf(zone);
    const level = county ? LEVEL.county : region ? LEVEL.region : LEVEL.country;
    const people = inner[zone + 1].length > 0 ? 0 : population[zone];
    const members = [...inner[zone + 1].map(grow), ...leavesOf(zone, places[zone], people)];
    if (members.length > 0) return join(level, zone, members);
    const { centre, squareKm } = extentOf(zone);
    const variance = squareKm / (2 * Math.PI);
    return {
      level,
      zone,
      place: -1,
      seat: -1,
      centre,
      people: people || LEAST_PEOPLE,
      variance,
      reach: 2 * Math.sqrt(variance),
      children: [],
      towns: [],
    };
  };
  return join(LEVEL.unnamed, -1, inner[0].map(grow));
}

/** Needs the gazetteer's other files in place, since it names every town's point as a run would. */
export function buildAreaTree(): AreaTree {
  const nodes: Node[] = [];
  const [ends, parents, nextOfPlace]: number[][] = [[], [], []];
  const zoneNodes = new Int32Array(loadZones().parents.length);
  const townNodes = new Int32Array(loadTowns().lat.length);
  const leafOfPlace = new Map<number, number>();
  const visit = (node: Node, parent: number): void => {
    const at = nodes.push(node) - 1;
    parents[at] = parent;
    nextOfPlace[at] = at;
    if (node.level < LEVEL.place) zoneNodes[node.zone] = at;
    for (const town of node.towns) townNodes[town] = at;
    if (node.place >= 0) {
      const other = leafOfPlace.get(node.place) ?? at;
      [nextOfPlace[at], nextOfPlace[other]] = [nextOfPlace[other], at];
      leafOfPlace.set(node.place, at);
    }
    for (const child of node.children) visit(child, node.level === LEVEL.unnamed ? parent : at);
    ends[at] = nodes.length;
  };
  visit(growWorld(), WORLD);
  for (const [place, leaf] of leafOfPlace) if (nodes[townNodes[place]].place !== place) townNodes[place] = leaf;
  const shapes = new Float32Array(nodes.length * SHAPE);
  nodes.forEach(({ centre, variance, reach }, at) => {
    shapes.set([...centre, TYPICAL_SHARE * variance, reach], at * SHAPE);
  });
  return {
    ...{ ends: Int32Array.from(ends), parents: Int32Array.from(parents), nextOfPlace: Int32Array.from(nextOfPlace) },
    levels: Uint8Array.from(nodes, ({ level }) => level),
    people: Float32Array.from(nodes, ({ people }) => people),
    zones: Int16Array.from(nodes, ({ zone }) => zone),
    places: Int32Array.from(nodes, ({ place }) => place),
    seats: Int32Array.from(nodes, ({ seat }) => seat),
    ...{ shapes, zoneNodes, townNodes },
  };
}
