import { UserError } from '../../errors.ts';
import { FIRST_DISTRICT } from '../../fusion/reasons.ts';
import { AREA_LEVELS, LEVEL } from '../../places/area-levels.ts';
import { areaOf, loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { loadTowns, placeName } from '../../places/towns.ts';
import { zoneCoded } from '../../places/zone-codes.ts';
import { loadZones, NO_ZONE, type Zone, zoneOf } from '../../places/zones.ts';
import type { RowNaming } from '../../run/columns.ts';
import { districtGeography, type Geography, gazetteerGeography } from '../model/geography.ts';
import type { AreaQuery, Grouping } from '../settings.ts';
import { type Home, NO_DISTRICT } from '../tally/tally.ts';

/** A row of a table, or an area around one. A town that spans counties is one area. */
export interface Area {
  /** Areas are numbered from 0 as they are met. */
  readonly id: number;
  /** It sorts areas of equal size. */
  readonly key: string;
  readonly level: number;
  readonly parent?: Area;
  /** For a county, region or country, its own; for a town, that of the first part met. */
  readonly zone: Zone;
  /** A town's name, or a district's. */
  readonly name: string;
  /** In today's gazetteer, or in the names of `--areas`; -1 for none. */
  readonly town: number;
  readonly district: number;
}

type Named = Pick<Home, 'place' | 'zone' | 'district'>;

const codesOf = ({ countryCode, regionCode, countyCode, country, region }: Zone, level: number): string =>
  [countryCode || country, regionCode || region, countyCode].slice(0, level + 1).join('.');

const levelOfZone = ({ county, region }: Zone): number =>
  county ? LEVEL.county : region ? LEVEL.region : LEVEL.country;

let zonesByCodes: Map<string, number> | undefined;

/** A run's zones are found again by their codes, since a later gazetteer numbers them otherwise. -1 if it has none such. */
export function currentZone(zone: Zone, level = levelOfZone(zone)): number {
  zonesByCodes ??= new Map(
    Array.from(loadZones().parents, (_, at) => [codesOf(zoneOf(at), levelOfZone(zoneOf(at))), at]),
  );
  return zonesByCodes.get(codesOf(zone, Math.min(level, LEVEL.county))) ?? -1;
}

function chooseGrouping(by: Grouping | undefined, scope: number | undefined): Grouping {
  if (scope === undefined) return by ?? 'country';
  const { parents, counties } = loadZones();
  const [zone, level] = [zoneOf(scope), levelOfZone(zoneOf(scope))];
  const isDivided = parents.includes(scope);
  if (by === undefined) return isDivided ? AREA_LEVELS[level + 1] : 'place';
  const name = zone.county || zone.region || zone.country;
  if (by !== 'area' && LEVEL[by] < level)
    throw new UserError(
      `No ${by} lies within ${name}, which is a ${AREA_LEVELS[level]}: count by a smaller kind of area.`,
    );
  if (by === 'county' && !parents.subarray(0, counties).some((state) => zoneOf(state).countryCode === zone.countryCode))
    throw new UserError(`${name} has no counties, which are known for the US only: count by region, place or area.`);
  return by;
}

/** The areas of one table, found from the rows and the posteriors of a run. */
export class TableAreas {
  readonly by: Grouping;
  readonly level: number;
  /** The zone of `--within`. */
  readonly scope: number | undefined;
  readonly naming: RowNaming;
  readonly all: Area[] = [];
  private readonly byKey = new Map<string, Area>();
  private readonly byNode = new Map<number, Area | undefined>();

  constructor({ by, within }: Pick<AreaQuery, 'by' | 'within'>, naming: RowNaming) {
    this.scope = within === undefined ? undefined : zoneCoded(within);
    this.by = chooseGrouping(by, this.scope);
    this.level = this.by === 'area' ? LEVEL.country : LEVEL[this.by];
    this.naming = naming;
    if (this.by === 'area' && naming.areaNames.length === 0)
      throw new UserError('The run has no areas: run "infer" with --areas FILE.geojson to count by area.');
  }

  geography(): Geography {
    return this.by === 'area' ? districtGeography(this.naming.areaNames.length) : gazetteerGeography();
  }

  holds(zone: Zone): boolean {
    if (this.scope === undefined) return true;
    const level = levelOfZone(zoneOf(this.scope));
    return codesOf(zone, level) === codesOf(zoneOf(this.scope), level);
  }

  /** The area that a node is, if the table has it or it lies around the table's. */
  ofNode(node: number): Area | undefined {
    if (!this.byNode.has(node)) this.byNode.set(node, this.findNode(node));
    return this.byNode.get(node);
  }

  /** The smallest such area that a row names. */
  ofHome({ place, zone, district }: Named): Area | undefined {
    if (this.by === 'area') return district < 0 ? undefined : this.ofNode(FIRST_DISTRICT + district);
    if (zone < 0) return undefined;
    const named = this.naming.zoneOf(zone);
    if (this.by !== 'place' || place < 0) return this.ofZone(named, Math.min(this.level, levelOfZone(named)));
    return this.ofTown(named, this.naming.placeName(place), this.currentTown(place));
  }

  /** Where a known home lies in the geography. */
  nodeOfHome({ place, zone, district }: Named): number {
    if (this.by === 'area') return district < 0 ? NO_DISTRICT : FIRST_DISTRICT + district;
    return zone < 0 ? WORLD : areaOf(this.currentTown(place), currentZone(this.naming.zoneOf(zone)));
  }

  private currentTown(place: number): number {
    return place >= 0 && place < loadTowns().lat.length && placeName(place) === this.naming.placeName(place)
      ? place
      : -1;
  }

  private findNode(node: number): Area | undefined {
    if (node === WORLD || node === NO_DISTRICT || node >= FIRST_DISTRICT !== (this.by === 'area')) return undefined;
    if (node >= FIRST_DISTRICT) {
      const [district, level] = [node - FIRST_DISTRICT, this.level];
      const name = this.naming.areaNames[district];
      return this.intern(name, () => ({ level, zone: NO_ZONE, name, town: -1, district }));
    }
    const { levels, zones, places } = loadAreaTree();
    if (levels[node] > this.level || (this.by === 'place' && levels[node] === LEVEL.county)) return undefined;
    if (levels[node] < LEVEL.place) return this.ofZone(zoneOf(zones[node]), levels[node]);
    return places[node] < 0 ? undefined : this.ofTown(zoneOf(zones[node]), placeName(places[node]), places[node]);
  }

  private ofZone(zone: Zone, level: number): Area {
    if (this.by === 'place' && level === LEVEL.county) return this.ofZone(zone, LEVEL.region);
    return this.intern(codesOf(zone, level), () => {
      const parent = level === LEVEL.country ? undefined : this.ofZone(zone, level - 1);
      return { level, parent, zone, name: '', town: -1, district: -1 };
    });
  }

  private ofTown(zone: Zone, name: string, town: number): Area {
    return this.intern(`${name}\0${codesOf(zone, LEVEL.region)}`, () => {
      return { level: LEVEL.place, parent: this.ofZone(zone, levelOfZone(zone)), zone, name, town, district: -1 };
    });
  }

  private intern(key: string, describe: () => Omit<Area, 'id' | 'key'>): Area {
    let area = this.byKey.get(key);
    if (area === undefined) {
      const described = describe();
      area = { id: this.all.length, key, ...described };
      this.byKey.set(key, area);
      this.all.push(area);
    }
    return area;
  }
}
