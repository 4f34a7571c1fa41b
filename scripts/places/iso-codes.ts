// Finds the ISO 3166-2 code of each of GeoNames' regions. No source lists the pairs, so they are matched by name, and
// else through Natural Earth's provinces.
import { iso31661, iso31662 } from 'iso-3166';
import { groupBy } from './group-by.ts';
import type { Land } from './lands.ts';
import { readJson } from './sources.ts';
import { createRegionFinder, type ZoneList } from './zone-list.ts';

export const ISO_UNITS = new Map(iso31662.map((unit) => [unit.code, unit]));
export const ISO_PARTS = groupBy(iso31662, ({ parent }) => [parent]);

/** Kosovo has no ISO code; XKX is the World Bank's. */
export const ALPHA_3: Readonly<Record<string, string>> = {
  ...Object.fromEntries(iso31661.map(({ alpha2, alpha3 }) => [alpha2, alpha3])),
  XK: 'XKX',
};

export const readPairs = (table: string): string[][] =>
  table
    .trim()
    .split(/\s+/)
    .map((pair) => pair.split('='));

/** The standard has given these countries' old codes to other regions, and CLDR and Natural Earth have not followed. */
export const RENUMBERED = new Set(['IR', 'MA']);

/** By GeoNames' code: capitals and the regions around them, whose names are too alike to match, and names too unlike. */
const KNOWN_CODES = `
  RU.48=MOW RU.47=MOS UA.12=30 UA.13=32 UA.17=51 BY.04=HM BY.05=MI MX.09=CMX MX.15=MEX CO.34=DC CO.33=CUN PE.LMA=LMA
  PE.15=LIM BG.42=22 BG.58=23 UZ.13=TK UZ.14=TO KG.08=O LA.24=VT LA.27=VI MZ.11=MPM MZ.04=L MD.57=CU TM.S=S AE.02=AJ
  BA.01=BIH BA.02=SRP CI.93=AB PH.12=12 LB.08=BI LB.09=AS CD.04=KE IR.42=09 IR.28=10 IR.33=03 IR.01=04 IR.04=11
  IR.16=12 IR.03=14 YE.04=HD YE.28=SU SD.49=DS SD.60=DE SD.50=KS SD.62=GK NP.4=P4 NP.6=P6 NP.7=P7 ID.PD=PD ID.PS=PS
  ID.PT=PT MA.07=07 MA.02=02 MA.10=10 KZ.02=75 KZ.12=35 KZ.10=61 KZ.11=55 KZ.15=63 TJ.RR=RA KE.14=05`;

/** CLDR writes "GB-ENG" as "gbeng". */
const fromCldr = (code: string): string => `${code.slice(0, 2)}-${code.slice(2)}`.toUpperCase();

/** The code of each unit that has only been renamed ("PL-MZ"), not merged or split, by its old one. */
export function readNewCodes(): Map<string, string> {
  type Cldr = { supplemental: { metadata: { alias: { subdivisionAlias: Record<string, { _replacement: string }> } } } };
  const aliases = Object.entries(readJson<Cldr>('isoAliases').supplemental.metadata.alias.subdivisionAlias);
  const byNewCode = groupBy(aliases, ([, { _replacement }]) => [fromCldr(_replacement)]);
  return new Map([...byNewCode].flatMap(([code, old]) => (old.length === 1 ? [[fromCldr(old[0][0]), code]] : [])));
}

function readEnglishNames(): Map<string, string> {
  type Cldr = { subdivisions: { localeDisplayNames: { subdivisions: Record<string, string> } } };
  const names = Object.entries(readJson<Cldr>('isoNames').subdivisions.localeDisplayNames.subdivisions);
  return new Map(names.map(([code, name]) => [fromCldr(code), name]));
}

/** A unit, then each that holds it. */
function ancestry(code: string): string[] {
  const unit = ISO_UNITS.get(code);
  return unit === undefined ? [] : [code, ...ancestry(unit.parent)];
}

/** A region with more of its towns than this in other units is a merger that the standard does not know yet. */
const MERGED_SHARE = 0.3;

export function findIsoCodes(list: ZoneList, lands: readonly Land[]): string[] {
  const [newCodes, englishNames, regionNamed] = [readNewCodes(), readEnglishNames(), createRegionFinder(list)];
  const unitsOf = ({ province: { isoCode, countryCode } }: Land): string[] =>
    RENUMBERED.has(countryCode) ? [] : ancestry(ISO_UNITS.has(isoCode) ? isoCode : (newCodes.get(isoCode) ?? ''));
  const landsOf = groupBy(lands, ({ zones }) => [zones[0]]);
  const isMerger = (zone: number, code: string): boolean => {
    const own = landsOf.get(zone) ?? [];
    const [inside, outside] = [true, false].map((isIn) =>
      own
        .filter((land) => unitsOf(land).length > 0 && unitsOf(land).includes(code) === isIn)
        .flatMap(({ towns }) => towns),
    );
    return inside.length > 0 && outside.length > MERGED_SHARE * (inside.length + outside.length);
  };

  const codes = list.zones.map(({ countryCode, regionCode, county }) =>
    countryCode === 'US' && regionCode !== '' && county === '' ? `US-${regionCode}` : '',
  );
  for (const [region, unit] of readPairs(KNOWN_CODES)) {
    const zone = list.byCode.get(region);
    if (zone === undefined) throw new Error(`GeoNames has no region ${region}.`);
    codes[zone] = `${region.slice(0, 2)}-${unit}`;
  }
  const taken = new Set(codes);
  const pair = (zone: number, code: string | undefined): void => {
    if (code === undefined || codes[zone] !== '' || taken.has(code)) return;
    if (list.parents[zone] < 0 || list.zones[zone].countryCode !== code.slice(0, 2)) return;
    taken.add(code);
    if (!isMerger(zone, code)) codes[zone] = code;
  };
  // Dhaka is a division before it is a district.
  for (const { code, name } of iso31662.toSorted((a, b) => ancestry(a.code).length - ancestry(b.code).length)) {
    const countryCode = code.slice(0, 2);
    const zone = regionNamed(countryCode, [name, RENUMBERED.has(countryCode) ? undefined : englishNames.get(code)]);
    // The province of Madrid is all of its autonomous community, whose code is the first level's.
    pair(
      zone,
      ancestry(code).findLast((unit) => unit === code || ISO_PARTS.get(unit)?.length === 1),
    );
  }
  const regionsIn = groupBy(lands, unitsOf);
  for (const [zone, own] of landsOf) {
    const isWholly = (code: string): boolean =>
      own.every((land) => unitsOf(land).length === 0 || unitsOf(land).includes(code)) &&
      (regionsIn.get(code) ?? []).every(
        ({ zones, seated }) => zones[0] === zone && seated.every((other) => other === zone),
      );
    pair(zone, own.flatMap(unitsOf).findLast(isWholly));
  }
  return codes;
}
