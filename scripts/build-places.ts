// Compacts GeoNames and the two atlases into the gazetteer's files in dist/assets.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { pack } from '../shared/bytes/pack.ts';
import { buildAreaTree } from './places/area-tree.ts';
import { readCensusAreas, readProvinces } from './places/atlas.ts';
import { buildBorders } from './places/borders.ts';
import { assignProvinces } from './places/lands.ts';
import { buildLexicon } from './places/lexicon.ts';
import { listNamedLands, spellContinents } from './places/named-lands.ts';
import { buildNames } from './places/names.ts';
import { buildOfficialCodes } from './places/official-codes.ts';
import { buildOutlines, drawAtlas, finePieces } from './places/outlines.ts';
import { buildProjections } from './places/projections.ts';
import { withCurrentRegions } from './places/regions.ts';
import { buildSigns } from './places/signs.ts';
import { type Newer, readJson, readSettlements, SOURCE_PATHS } from './places/sources.ts';
import { spellTown } from './places/spellings.ts';
import { buildTowns, sortByCell, withoutEchoes } from './places/towns.ts';
import { listZones } from './places/zone-list.ts';
import { buildZones } from './places/zones.ts';

const ROOT = join(import.meta.dirname, '..');
const ASSETS = join(ROOT, 'dist/assets');
const STAMP = join(ASSETS, 'places.stamp');
const FILES = ['towns', 'zones', 'borders', 'outlines', 'names', 'lexicon', 'signs', 'codes', 'projections'] as const;

/** Changes with the data packages and with the code that shapes the files. */
function fingerprint(): string {
  const hash = createHash('sha256').update(readFileSync(import.meta.filename));
  for (const path of Object.values(SOURCE_PATHS)) hash.update(`${statSync(path).size} `);
  for (const folder of ['scripts/places', 'shared/places', 'shared/bytes']) {
    const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).filter(extname);
    for (const name of names) hash.update(readFileSync(join(ROOT, folder, name)));
  }
  return hash.digest('hex');
}

function build(): Record<(typeof FILES)[number], object> {
  const newer = readJson<Newer[]>('newerSettlements');
  const settlements = sortByCell(withCurrentRegions(withoutEchoes(readSettlements()), newer));
  const [counties, provinces] = [readCensusAreas('counties'), readProvinces()];
  const list = listZones(settlements, counties, provinces);
  const lands = assignProvinces(list, provinces, settlements);
  const atlas = drawAtlas(list, counties, lands, settlements);
  const borders = buildBorders(list, finePieces(list, atlas), settlements);
  const towns = buildTowns(settlements, list, borders);
  const zones = buildZones(list, lands, borders, towns);
  const spelt = settlements.map(spellTown);
  const namedLands = listNamedLands(list, zones, provinces, lands, settlements, towns);
  return {
    zones,
    borders,
    towns,
    outlines: buildOutlines(list, atlas),
    names: buildNames(list, spelt, namedLands),
    lexicon: buildLexicon([...spelt, ...namedLands, ...spellContinents()]),
    codes: buildOfficialCodes(list, settlements, newer, towns),
    projections: buildProjections(),
    signs: buildSigns(list, zones.population, settlements),
  };
}

const pathOf = (name: string): string => join(ASSETS, `${name}.bin`);
const stamp = fingerprint();
if (![STAMP, ...FILES.map(pathOf), pathOf('area-tree')].every(existsSync) || readFileSync(STAMP, 'utf8') !== stamp) {
  const built = build();
  mkdirSync(ASSETS, { recursive: true });
  for (const name of FILES) writeFileSync(pathOf(name), pack(built[name]));
  writeFileSync(pathOf('area-tree'), pack(buildAreaTree()));
  writeFileSync(STAMP, stamp);
}
