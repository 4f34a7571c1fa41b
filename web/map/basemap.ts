import { geoPath } from 'd3';
import type { MultiPolygon, Polygon } from 'geojson';
import { feature, mesh } from 'topojson-client';
import type { GeometryCollection, Topology } from 'topojson-specification';
import packedStates from 'us-atlas/states-10m.json';
import packedCountries from 'world-atlas/countries-10m.json';
import { svg } from '../dom.ts';
import { pathOfLines, pathOfRings, toOutline } from './outlines.ts';
import type { Layer } from './view.ts';

const SEA = '#e4edf3';
export const LAND = '#f7f6f1';
const ANTARCTICA = '010';

async function unpackAtlas(base64: string): Promise<Topology<Record<string, GeometryCollection>>> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

/** Sea, land, countries' borders, and those of US states once there is room for them. */
export async function loadBasemap(): Promise<Layer> {
  const [world, us] = await Promise.all([unpackAtlas(packedCountries), unpackAtlas(packedStates)]);
  const countries = feature(world, world.objects.countries)
    .features.filter(({ id }) => id !== ANTARCTICA)
    .map(({ geometry }) => geometry as Polygon | MultiPolygon)
    .flatMap((shape) => (shape.type === 'Polygon' ? shape.coordinates : shape.coordinates.flat()))
    .map(toOutline);
  const states = mesh(us, us.objects.states, (a, b) => a !== b).coordinates.map(toOutline);
  return (view) => ({
    shapes: svg(
      'g',
      { 'stroke-linejoin': 'round', 'stroke-width': 0.6 },
      svg('path', { d: geoPath(view.projection).digits(1)({ type: 'Sphere' }) ?? '', fill: SEA }),
      svg('path', { class: 'land', d: pathOfRings(countries, view), fill: LAND, stroke: '#adb8c1' }),
      view.projection.scale() > 190 && svg('path', { d: pathOfLines(states, view), fill: 'none', stroke: '#d3d7d8' }),
    ),
  });
}
