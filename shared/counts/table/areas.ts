import { UserError } from '../../errors.ts';
import { AREA_LEVELS, LEVEL } from '../../places/area-levels.ts';
import { areaOf, loadAreaTree, seatOf, WORLD, widenTo } from '../../places/area-tree.ts';
import { townsNamed } from '../../places/names.ts';
import { geonamesId, isSplitAmongMetros, metroOf, regionIsoCode } from '../../places/official-codes.ts';
import { loadTowns, placeName } from '../../places/towns.ts';
import { zoneCoded } from '../../places/zone-codes.ts';
import { loadZones, NO_ZONE, type Zone, zoneOf } from '../../places/zones.ts';
import type { RowNaming } from '../../run/columns.ts';
import type { Districts } from '../districts/districts.ts';
import type { Grouping } from '../groupings.ts';
import type { AreaQuery } from '../settings.ts';
import {
  districtOf,
  GAZETTEER,
  type Geography,
  isPiece,
  levelOf,
  nodeOf,
  pathOf,
  pieceOf,
} from '../tally/geography.ts';
import type { Home } from '../tally/tally.ts';

/** A row of a table, an area around one, or a part of one. */
export interface Area {
  /** Areas are numbered from 0 as they are met. */
  readonly id: number;
  /** It sorts areas of equal size. */
  readonly key: string;
  readonly kind: Grouping;
  /** A county's, region's or country's own; for a town, that of the first part met. */
  readonly zone: Zone;
  /** For `currentZone`. */
  readonly likelyZone: number;
  /** Of a town, a metro area or a district; and the code of the last two. */
  readonly name: string;
  readonly code: string;
  /** In today's gazetteer, or among the districts; -1 for none. */
  readonly town: number;
  readonly district: number;
}

const UNNAMED = { zone: NO_ZONE, likelyZone: -1, name: '', code: '', town: -1, district: -1 };

type Named = Pick<Home, 'place' | 'zone' | 'district'>;

const codesOf = ({ countryCode, regionCode, countyCode, country, region }: Zone, level: number): string =>
  [countryCode || country, regionCode || region, countyCode].slice(0, level + 1).join('.');

const levelOfZone = ({ county, region }: Zone): number =>
  county ? LEVEL.county : region ? LEVEL.region : LEVEL.country;

/** Metro areas and districts stand where counties do. */
export const levelOfKind = (kind: Grouping): number =>
  kind === 'metro' || kind === 'area' ? LEVEL.county : LEVEL[kind];

let zonesByCodes: Map<string, number> | undefined;

/**
 * A run's zones are found again by their codes, since a later gazetteer numbers them otherwise. -1 if it has none such.
 * `likely` is the number that it had, or that one of its parts had.
 */
function currentZone(zone: Zone, likely: number, level = levelOfZone(zone)): number {
  const [{ parents }, codes] = [loadZones(), codesOf(zone, level)];
  const codesAt = (at: number): string => codesOf(zoneOf(at), levelOfZone(zoneOf(at)));
  for (let at = likely; at >= 0 && at < parents.length; at = parents[at]) if (codesAt(at) === codes) return at;
  zonesByCodes ??= new Map(Array.from(parents, (_, at) => [codesAt(at), at]));
  return zonesByCodes.get(codes) ?? -1;
}

/** The number of a county, a region or a country in today's gazetteer, or -1. */
export const zoneNumberOf = ({ zone, likelyZone, kind }: Area): number =>
  currentZone(zone, likelyZone, levelOfKind(kind));

/** The code by which official tables know an area. Empty if it has none. */
export function officialCodeOf(area: Area): string {
  const [{ kind, zone, code, name, town }, { lat, lon }] = [area, loadTowns()];
  if (kind === 'place') return town < 0 ? '' : geonamesId(name, { lat: lat[town], lon: lon[town] });
  if (kind === 'region') {
    const current = zoneNumberOf(area);
    return zoneOf(current).region === zone.region ? loadZones().isoCodes[current] : regionIsoCode(zone);
  }
  return kind === 'country' ? zone.countryCode : kind === 'county' ? zone.countyCode : code;
}

function chooseGrouping(by: Grouping | undefined, scope: number | undefined): Grouping {
  if (scope === undefined) return by ?? 'country';
  const [zone, level] = [zoneOf(scope), levelOfZone(zoneOf(scope))];
  if (by === undefined) return loadZones().parents.includes(scope) ? AREA_LEVELS[level + 1] : 'place';
  const name = zone.county || zone.region || zone.country;
  if (levelOfKind(by) < level)
    throw new UserError(
      `No ${by} lies within ${name}, which is a ${AREA_LEVELS[level]}: count by a smaller kind of area.`,
    );
  const { parents, counties } = loadZones();
  const hasCounties = parents.subarray(0, counties).some((state) => zoneOf(state).countryCode === zone.countryCode);
  if ((by === 'county' || by === 'metro') && !hasCounties)
    throw new UserError(
      `${name} has no ${by === 'metro' ? 'metro areas' : 'counties'}, which are known for the US only: count by region, place or area.`,
    );
  return by;
}

/** The areas of one table, found from the rows and the posteriors of a run. */
export class TableAreas {
  readonly by: Grouping;
  /** The zone of `--within`. */
  readonly scope: number | undefined;
  /** Only in a table of them. A run of format 1 has their names alone. */
  readonly districts: Districts | undefined;
  readonly geography: Geography;
  readonly all: Area[] = [];
  /** The only towns that are wanted, as for a ranking. The table's totals then mean nothing. */
  towns: ReadonlySet<number> | undefined;
  private readonly naming: RowNaming;
  private readonly currentZones = new Map([[-1, -1]]);
  private readonly byKey = new Map<string, Area>();
  private readonly byNode = new Map<number, Area | undefined>();

  constructor({ by, within }: Pick<AreaQuery, 'by' | 'within'>, naming: RowNaming, districts?: Districts) {
    this.scope = within === undefined ? undefined : zoneCoded(within);
    this.by = chooseGrouping(by, this.scope);
    this.districts = this.by === 'area' ? districts : undefined;
    this.geography = this.districts ?? GAZETTEER;
    this.naming = naming;
    if (this.by === 'area' && districts === undefined && naming.areaNames.length === 0)
      throw new UserError('The run has no areas: give a file of districts with --areas.');
  }

  /** Whether the table's areas are smaller than a node. */
  readonly isDivided = (node: number): boolean =>
    node === WORLD ||
    levelOf(node) < levelOfKind(this.by) ||
    (this.by === 'metro' && levelOf(node) === LEVEL.county && this.isSplit(node));

  /** The area that a node is or belongs to, if the table has it or it lies around the table's. */
  ofNode(node: number): Area | undefined {
    if (!this.byNode.has(node)) this.byNode.set(node, this.findNode(node));
    return this.byNode.get(node);
  }

  /** The smallest first. */
  pathOfNode(node: number): Area[] {
    return pathOf(node).flatMap((around) => this.ofNode(around) ?? []);
  }

  /** Of a tally's homes, those of `towns`; or all, with those added up that the table does not tell apart. */
  homesToCount(homes: readonly Home[]): readonly Home[] {
    const { by, towns } = this;
    if (by === 'place' || by === 'metro') return towns ? homes.filter(({ place }) => towns.has(place)) : homes;
    const merged: Record<keyof Home, number>[] = [];
    for (const { place, zone, district, authors, posts } of homes) {
      const last = merged.at(-1);
      if (last?.zone === zone && last.district === district) {
        last.authors += authors;
        last.posts += posts;
      } else merged.push({ place, zone, district, authors, posts });
    }
    return merged;
  }

  /** Those of a row, by the names that the run stored. */
  pathOfHome(home: Named): Area[] {
    const zone = home.zone < 0 ? NO_ZONE : this.naming.zoneOf(home.zone);
    const finest = Math.min(
      levelOfKind(this.by),
      levelOfZone(zone),
      this.by === 'county' ? LEVEL.county : LEVEL.region,
    );
    const around =
      home.zone < 0 ? [] : Array.from({ length: finest + 1 }, (_, at) => this.ofZone(zone, home.zone, finest - at));
    return [this.belowRegion(home, zone) ?? [], around].flat();
  }

  /** Where an exact home lies in the geography. */
  nodeOfHome(home: Named): number {
    const node = this.leafOfHome(home);
    return this.districts && node !== WORLD
      ? pieceOf(home.district, widenTo(loadAreaTree(), node, LEVEL.region))
      : node;
  }

  /** A node of the gazetteer as an area, whatever the table's kind. A leaf with no town is none. */
  ofGazetteer(node: number): Area | undefined {
    const { levels, zones, places } = loadAreaTree();
    if (levels[node] < LEVEL.place) return this.ofZone(zoneOf(zones[node]), zones[node], levels[node]);
    return places[node] < 0 ? undefined : this.ofTown(zoneOf(zones[node]), placeName(places[node]), places[node]);
  }

  ofDistrict(district: number): Area | undefined {
    if (district < 0) return undefined;
    const [name, code = ''] = [
      (this.districts?.areas.names ?? this.naming.areaNames)[district],
      this.districts?.areas.codes?.[district],
    ];
    return this.intern('area', name, { name, code, district });
  }

  private isSplit(node: number): boolean {
    return isSplitAmongMetros(zoneOf(loadAreaTree().zones[node]).countyCode);
  }

  private leafOfHome({ place, zone }: Named): number {
    if (zone < 0) return WORLD;
    return areaOf(this.currentTown(place, this.currentZone(zone)), this.currentZone(zone));
  }

  private currentZone(zone: number): number {
    if (!this.currentZones.has(zone)) this.currentZones.set(zone, currentZone(this.naming.zoneOf(zone), zone));
    return this.currentZones.get(zone) as number;
  }

  private belowRegion(home: Named, zone: Zone): Area | undefined {
    if (this.by === 'area') return this.ofDistrict(home.district);
    if (this.by === 'metro') return this.ofMetro(zone, this.leafOfHome(home));
    if (this.by !== 'place' || home.place < 0) return undefined;
    return this.ofTown(
      zone,
      this.naming.placeName(home.place),
      this.currentTown(home.place, this.currentZone(home.zone)),
    );
  }

  private currentTown(place: number, zone: number): number {
    if (place < 0 || this.naming.placeName === placeName) return place;
    const [name, { zones }] = [this.naming.placeName(place), loadTowns()];
    if (place < zones.length && placeName(place) === name) return place;
    return townsNamed(name).find((town) => zones[town] === zone && placeName(town) === name) ?? -1;
  }

  private findNode(node: number): Area | undefined {
    if (node === WORLD || isPiece(node)) return node === WORLD ? undefined : this.ofDistrict(districtOf(node));
    const [level, { by }] = [levelOf(node), this];
    if (level <= Math.min(LEVEL.region, levelOfKind(by)) || AREA_LEVELS[level] === by) return this.ofGazetteer(node);
    const isOfMetro = by === 'metro' && level > LEVEL.region && this.isSplit(node) === (level === LEVEL.place);
    return isOfMetro ? this.ofMetro(zoneOf(loadAreaTree().zones[nodeOf(node)]), node) : undefined;
  }

  private ofMetro({ countyCode }: Zone, node: number): Area | undefined {
    const metro =
      countyCode === '' ? undefined : metroOf(countyCode, levelOf(node) === LEVEL.place ? seatOf(node) : undefined);
    return metro && this.intern('metro', metro.name, { name: metro.name, code: metro.code });
  }

  private ofZone(zone: Zone, likelyZone: number, level: number): Area {
    return this.intern(AREA_LEVELS[level], codesOf(zone, level), { zone, likelyZone });
  }

  /** A town that spans counties is one area. */
  private ofTown(zone: Zone, name: string, town: number): Area {
    return this.intern('place', `${name}\0${codesOf(zone, LEVEL.region)}\0${town}`, { zone, name, town });
  }

  private intern(kind: Grouping, key: string, own: Partial<Area>): Area {
    let area = this.byKey.get(kind + key);
    if (area === undefined) {
      area = { id: this.all.length, key, kind, ...UNNAMED, ...own };
      this.byKey.set(kind + key, area);
      this.all.push(area);
    }
    return area;
  }
}
