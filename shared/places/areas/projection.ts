import proj4 from 'proj4';
import { UserError } from '../../errors.ts';
import { lazyAsset } from '../asset.ts';
import { conversion } from './layer.ts';

export interface Projections {
  /** PROJ strings, by EPSG code. */
  readonly definitions: Readonly<Record<string, string>>;
}

const loadProjections = lazyAsset<Projections>('projections.bin');

const WGS84_RADIUS_M = 6_378_137;

/** Nothing if the library lacks the projection, or the shift from an old datum: without it, Tokyo's is 450 m off. */
function parse(definition: string): InstanceType<typeof proj4.Proj> | undefined {
  try {
    const projection = new proj4.Proj(definition);
    const { a, datum_params: shift } = projection.datum as { a: number; datum_params?: number[] };
    return Math.abs(a - WGS84_RADIUS_M) < 1 || shift?.some((part) => Number(part) !== 0) ? projection : undefined;
  } catch {
    return undefined;
  }
}

/** Turns a position in a coordinate system into longitude and latitude on WGS 84. */
export type Unproject = (position: readonly number[]) => number[];

/**
 * `system` is well-known text, or ends in an EPSG code. Nothing is returned for a grid in metres or feet when the file
 * has degrees: some tools reproject a file and leave its old system's name in it.
 */
export function unprojection(fileName: string, system: string, isInDegrees: boolean): Unproject | undefined {
  const [, code] = /EPSG\b[^"[]*?(\d+)$/i.exec(system) ?? [];
  const definition = code === undefined ? system : (loadProjections().definitions[code] ?? '');
  if (isInDegrees && definition !== '' && !/^GEO[GD]|\+proj=longlat/.test(definition)) return undefined;
  const projection = parse(definition);
  if (projection === undefined) {
    const [name, command] = [/"([^"]*)"/.exec(system)?.[1] ?? system, conversion('', fileName)];
    throw new UserError(
      `${fileName}: its coordinate system ${name.slice(0, 60)} is not known (convert it with: ${command}).`,
    );
  }
  const converter = proj4(projection, new proj4.Proj('WGS84'));
  return ([x, y]) => converter.forward([x, y]);
}
