import type { FeatureCollection, MultiPolygon, Polygon, Position } from 'geojson';
import { feature, merge } from 'topojson-client';
import { topology } from 'topojson-server';
import type * as TopoJSON from 'topojson-specification';
import { groupBy } from './group-by.ts';
import { readJson } from './sources.ts';

/** The mainland and each island, as a ring and its holes. */
export type Parts = MultiPolygon['coordinates'];

const partsOf = (geometry: Polygon | MultiPolygon): Parts =>
  geometry.type === 'Polygon' ? [geometry.coordinates] : geometry.coordinates;

/** Drops each step that a ring takes and then retraces. It encloses nothing, and would pass for a shared border. */
function withoutSpikes(ring: readonly Position[]): Position[] {
  const isSame = (a?: Position, b?: Position): boolean => a?.[0] === b?.[0] && a?.[1] === b?.[1];
  const kept: Position[] = [];
  for (const position of ring) {
    if (isSame(position, kept.at(-2))) kept.pop();
    else if (!isSame(position, kept.at(-1))) kept.push(position);
  }
  while (kept.length > 3 && isSame(kept[1], kept.at(-2))) {
    kept.shift();
    kept.pop();
  }
  return kept;
}

const tidy = (parts: Parts): Parts =>
  parts
    .map((rings) => rings.map(withoutSpikes))
    .filter(([outline]) => outline.length > 3)
    .map((rings) => rings.filter((ring) => ring.length > 3));

/** A US county or state. */
export interface CensusArea {
  readonly fips: string;
  readonly name: string;
  readonly parts: Parts;
}

export function readCensusAreas(layer: 'counties' | 'states'): CensusArea[] {
  const atlas = readJson<TopoJSON.Topology>('counties');
  const { features } = feature(atlas, atlas.objects[layer]) as FeatureCollection<Polygon | MultiPolygon>;
  return features.map(({ id, properties, geometry }) => ({
    fips: `${id}`,
    name: properties?.name,
    parts: tidy(partsOf(geometry)),
  }));
}

/** Pieces of land that share their borders, as arcs. The ids are zones; a zone may have many pieces. */
export type Atlas = TopoJSON.Topology<{
  lands: { type: 'GeometryCollection'; geometries: (TopoJSON.MultiPolygon & { id: number })[] };
}>;

export interface Piece {
  readonly zone: number;
  readonly parts: Parts;
}

export function toAtlas(pieces: readonly Piece[]): Atlas {
  const lands: FeatureCollection = {
    type: 'FeatureCollection',
    features: pieces.map(({ zone, parts }) => ({
      type: 'Feature',
      id: zone,
      properties: null,
      geometry: { type: 'MultiPolygon', coordinates: parts },
    })),
  };
  return topology({ lands }) as Atlas;
}

/** One piece for each zone, without the borders inside it. */
export function dissolve(atlas: Atlas): Piece[] {
  return Array.from(
    groupBy(atlas.objects.lands.geometries, ({ id }) => [id]),
    ([zone, pieces]) => ({ zone, parts: merge(atlas, pieces).coordinates }),
  );
}

/** A unit of Natural Earth's admin-1 map. It may be one of today's regions, a part of one, or several. */
export interface Province {
  readonly countryCode: string;
  readonly isoCode: string;
  readonly parts: Parts;
  /** Where its label is drawn. */
  readonly lat: number;
  readonly lon: number;
  /** Natural Earth's own fields, for the names. */
  readonly fields: Readonly<Record<string, string | undefined>>;
}

export function readProvinces(): Province[] {
  const { features } = readJson<FeatureCollection<Polygon | MultiPolygon, Record<string, string>>>('provinces');
  return features.map(({ geometry, properties: fields }) => ({
    countryCode: fields.iso_a2,
    isoCode: fields.iso_3166_2,
    parts: partsOf(geometry),
    lat: Number(fields.latitude),
    lon: Number(fields.longitude),
    fields,
  }));
}

export type Box = readonly [south: number, west: number, north: number, east: number];

export function boxOf(positions: readonly Position[]): Box {
  let [south, west, north, east] = [90, 180, -90, -180];
  for (const position of positions) {
    west = Math.min(west, position[0]);
    east = Math.max(east, position[0]);
    south = Math.min(south, position[1]);
    north = Math.max(north, position[1]);
  }
  return [south, west, north, east];
}
