import type { Zone } from '../../shared/geo/gazetteer/zones.ts';
import { bareKey, bareName } from './bare-name.ts';
import { readJson } from './sources.ts';

export interface Spellings {
  readonly own: readonly string[];
  readonly other: readonly string[];
  readonly codes: readonly string[];
}

const LANGUAGES =
  'en es pt fr de it nl sv da nb fi pl cs sk hu ro hr sr sr-Latn bg ru uk el tr ar fa he hi bn ur ta th vi id ms fil ja ko zh zh-Hant sw';

/** Names in use that the standard lists lack, by country or by country and GeoNames' region code. */
const EVERYDAY_NAMES: Readonly<Record<string, string>> = {
  US: 'US, USA, United States of America, America, Murica, Merica, EEUU, EUA, 미국',
  GB: 'Great Britain, Britain',
  NL: 'Holland, The Netherlands',
  KR: 'Korea, Republic of Korea, 한국',
  AE: 'UAE',
  SA: 'KSA',
  TR: 'Turkey',
  CZ: 'Czech Republic',
  CI: 'Ivory Coast',
  CD: 'DRC, DR Congo, Congo',
  MM: 'Myanmar, Burma',
  BA: 'Bosnia, Bosnia and Herzegovina, BiH',
  TT: 'Trinidad and Tobago',
  MK: 'Macedonia',
  'US.AL': 'Bama',
  'US.CA': 'Calif, Cali, SoCal, NorCal',
  'US.FL': 'Fla',
  'US.IL': 'Ill',
  'US.MA': 'Mass',
  'US.MI': 'Mich',
  'US.MN': 'Minn',
  'US.NE': 'Neb, Nebr',
  'US.NJ': 'Jersey',
  'US.OK': 'Okla',
  'US.PA': 'Penn',
  'US.TN': 'Tenn',
  'US.TX': 'Tex',
  'US.WI': 'Wis, Wisc',
  'GB.WLS': 'Cymru',
  'DE.02': 'Bayern',
  'DE.05': 'Hessen',
  'DE.06': 'Niedersachsen',
  'DE.07': 'Nordrhein-Westfalen, NRW',
  'DE.13': 'Sachsen',
  'DE.15': 'Thüringen',
  'ES.51': 'Andalucía',
  'ES.56': 'Catalunya, Cataluña',
  'ES.59': 'Euskadi, País Vasco',
  'FR.53': 'Bretagne',
  'FR.28': 'Normandie',
  'IT.09': 'Lombardia',
  'IT.12': 'Piemonte',
  'IT.13': 'Puglia',
  'IT.14': 'Sardegna',
  'IT.15': 'Sicilia',
  'IT.16': 'Toscana',
  'ID.30': 'Jawa Barat',
  'ID.07': 'Jawa Tengah',
  'ID.08': 'Jawa Timur',
  'KR.01': '제주도, 제주특별자치도',
  'KR.03': '전라북도, 전북',
  'KR.05': '충청북도, 충북',
  'KR.06': '강원도, 강원',
  'KR.13': '경기도, 경기',
  'KR.14': '경상북도, 경북',
  'KR.16': '전라남도, 전남',
  'KR.17': '충청남도, 충남',
  'KR.20': '경상남도, 경남',
  'JP.01': '愛知県, 愛知',
  'JP.10': '群馬県, 群馬',
  'JP.12': '北海道',
  'JP.13': '兵庫県, 兵庫',
  'JP.14': '茨城県, 茨城',
  'JP.15': '石川県',
  'JP.16': '岩手県, 岩手',
  'JP.17': '香川県, 香川',
  'JP.05': '愛媛県, 愛媛',
  'JP.19': '神奈川県, 神奈川',
  'JP.23': '三重県, 三重',
  'JP.24': '宮城県, 宮城',
  'JP.34': '埼玉県, 埼玉',
  'JP.35': '滋賀県, 滋賀',
  'JP.36': '島根県, 島根',
  'JP.46': '山梨県, 山梨',
  'JP.47': '沖縄県, 沖縄',
};

/** As in "Monterrey, N.L.". US states are written by their postal codes alone. */
function initialsOf(region: string, countryCode: string): string {
  const capitals = region.match(/\p{Lu}/gu) ?? [];
  return countryCode !== 'US' && capitals.length > 1 ? capitals.join('') : '';
}

/** The letters of ISO 3166-2 codes ("ON", "NSW"), by country and name. */
function readAbbreviations(): Map<string, string> {
  type Cldr = { subdivisions: { localeDisplayNames: { subdivisions: Record<string, string> } } };
  const names = Object.entries(readJson<Cldr>('isoNames').subdivisions.localeDisplayNames.subdivisions);
  const lettered = names.filter(([code]) => /^[a-z]{4,5}$/.test(code));
  return new Map(lettered.map(([code, name]) => [`${code.slice(0, 2).toUpperCase()} ${bareKey(name)}`, code.slice(2)]));
}

/** Makes a function from a country or a region to the ways in which people write it. */
export function createZoneSpeller(): (zone: Zone) => Spellings {
  const abbreviations = readAbbreviations();
  const translators = LANGUAGES.split(' ').flatMap((language) =>
    (['long', 'short'] as const).map((style) => new Intl.DisplayNames(language, { type: 'region', style })),
  );
  return ({ country, countryCode, region, regionCode, county }) => {
    if (county !== '') return { own: [`${county} County`, `${county} Parish`], other: [], codes: [] };
    const everyday = EVERYDAY_NAMES[region === '' ? countryCode : `${countryCode}.${regionCode}`]?.split(', ') ?? [];
    if (region === '') {
      const translations = translators.map((names) => names.of(countryCode) ?? country);
      return { own: [country, ...everyday], other: translations, codes: [countryCode] };
    }
    const asState = countryCode === 'US' ? [`${region} State`] : [];
    const code = countryCode === 'US' ? regionCode : abbreviations.get(`${countryCode} ${bareKey(region)}`);
    return {
      own: [region, bareName(region)],
      other: [...everyday, ...asState],
      codes: [code ?? '', initialsOf(region, countryCode)],
    };
  };
}
