// Whether a town that is written with its region's usual abbreviation is read as a place in that region.
// Usage: npx tsx bench/abbreviations.ts [--list]
import { localityAt } from '../shared/places/locality.ts';
import { resolveProfile } from '../shared/places/resolve-profile.ts';
import { readLocation } from '../shared/places/toponyms.ts';
import { loadTowns, placeName } from '../shared/places/towns.ts';
import { loadZones, zoneOf } from '../shared/places/zones.ts';

/**
 * Each region's ISO 3166-2 letters, with any other abbreviations after them: the Associated Press's and the Government
 * Publishing Office's in the US, and elsewhere those of the post and the press. They are listed here, and not taken
 * from the gazetteer, so that it is checked against something else.
 */
const ABBREVIATIONS: Readonly<Record<string, string>> = {
  US: `AL=Ala. AK AZ=Ariz. AR=Ark. CA=Calif. CO=Colo. CT=Conn. DE=Del. DC=D.C. FL=Fla. GA=Ga. HI ID IL=Ill. IN=Ind. IA
    KS=Kan.=Kans. KY=Ky. LA=La. ME MD=Md. MA=Mass. MI=Mich. MN=Minn. MS=Miss. MO=Mo. MT=Mont. NE=Neb.=Nebr. NV=Nev.
    NH=N.H. NJ=N.J. NM=N.M.=N._Mex. NY=N.Y. NC=N.C. ND=N.D.=N._Dak. OH OK=Okla. OR=Ore.=Oreg. PA=Pa. RI=R.I. SC=S.C.
    SD=S.D.=S._Dak. TN=Tenn. TX=Tex. UT VT=Vt. VA=Va. WA=Wash. WV=W.Va.=W._Va. WI=Wis. WY=Wyo.`,
  CA: `AB=Alta. BC=B.C. MB=Man. NB=N.B. NL=N.L.=Nfld. NS=N.S. NT=N.W.T. ON=Ont. PE=P.E.I. QC=Que.=PQ SK=Sask. YT`,
  AU: 'ACT NSW=N.S.W. NT QLD=Qld. SA=S.A. TAS=Tas. VIC=Vic. WA=W.A.',
  BR: 'AC AL AM AP BA CE DF ES GO MA MG MS MT PA PB PE PI PR RJ RN RO RR RS SC SE SP TO',
  MX: `AGU=Ags. BCN=B.C. BCS=B.C.S. CAM=Camp. CHP=Chis. CHH=Chih. COA=Coah. COL=Col. CMX=CDMX=D.F. DUR=Dgo. GUA=Gto.
    GRO=Gro. HID=Hgo. JAL=Jal. MEX=Edomex=Edo._Méx. MIC=Mich. MOR=Mor. NAY=Nay. NLE=N.L. OAX=Oax. PUE=Pue. QUE=Qro.
    ROO=Q._Roo SLP=S.L.P. SIN=Sin. SON=Son. TAB=Tab. TAM=Tamps. TLA=Tlax. VER=Ver. YUC=Yuc. ZAC=Zac.`,
  IN: 'AP=A.P. AS BR CG GJ=Guj. HR HP=H.P. JH JK KA KL MP=M.P. MH=Mah. OD PB RJ=Raj. TN=T.N. TS UK UP=U.P. WB=W.B.',
  ZA: 'EC FS GP KZN LP MP NC NW WC',
  DE: 'BW=BaWü BY=Bay. BB HE=Hess. MV NI=Nds. NW=NRW RP=RLP SL SN=Sachs. ST SH TH=Thür.',
};

/** England's counties are no regions of the gazetteer, so these towns are listed with theirs. */
const ENGLISH_TOWNS = `Andover, Hants; Farnborough, Hants; Reading, Berks; Windsor, Berks; Luton, Beds; Bedford, Beds;
  Aylesbury, Bucks; Ely, Cambs; Cambridge, Cambs; Gloucester, Glos; Watford, Herts; Hertford, Herts; Lancaster, Lancs;
  Boston, Lincs; Lincoln, Lincs; Stamford, Lincs; Melton Mowbray, Leics; Enfield, Middx; Kettering, Northants;
  Mansfield, Notts; Banbury, Oxon; Abingdon, Oxon; Shrewsbury, Salop; Stafford, Staffs; Tamworth, Staffs; Rugby, Warks;
  Salisbury, Wilts; Worcester, Worcs; Malvern, Worcs; Halifax, W. Yorks; Richmond, N. Yorks; Durham, Co. Durham`;

const LEAST_PEOPLE = 20_000;

export interface AbbreviatedTown {
  /** As in "Birmingham, Ala.". */
  readonly text: string;
  readonly countryCode: string;
  readonly regionCode: string;
}

/** Every town of 20,000 people in the listed regions, with each of its region's abbreviations. */
export function abbreviatedTowns(): AbbreviatedTown[] {
  const forms = new Map(
    Object.entries(ABBREVIATIONS).flatMap(([country, regions]) =>
      regions
        .split(/\s+/)
        .map((region) => [`${country}-${region.split('=')[0]}`, region.replaceAll('_', ' ').split('=')]),
    ),
  );
  const [{ population, zones }, { counties, parents, isoCodes }] = [loadTowns(), loadZones()];
  const towns = [...population.keys()].flatMap((town) => {
    if (population[town] < LEAST_PEOPLE) return [];
    const region = zones[town] < counties ? parents[zones[town]] : zones[town];
    const { countryCode, regionCode } = zoneOf(region);
    const texts = forms.get(isoCodes[region])?.map((form) => `${placeName(town)}, ${form}`) ?? [];
    return texts.map((text) => ({ text, countryCode, regionCode }));
  });
  const english = ENGLISH_TOWNS.split(/;\s+/).map((text) => ({ text, countryCode: 'GB', regionCode: 'ENG' }));
  return [...towns, ...english];
}

export interface AbbreviationCheck {
  readonly countryCode: string;
  readonly profiles: number;
  /** The profiles that `--seed-from profile` does not put in their region. */
  readonly missed: readonly string[];
  /** The profiles for which fusion is also offered a place outside the region. */
  readonly doubted: readonly string[];
}

/** One row for each country, the US first. */
export function checkAbbreviations(): AbbreviationCheck[] {
  const all = abbreviatedTowns();
  return [...Object.keys(ABBREVIATIONS), 'GB'].map((countryCode) => {
    const towns = all.filter((town) => town.countryCode === countryCode);
    const isOutside = (place: { lat: number; lon: number } | undefined, { regionCode }: AbbreviatedTown): boolean => {
      const found = place && localityAt(place.lat, place.lon);
      return found?.countryCode !== countryCode || found.regionCode !== regionCode;
    };
    const textsOf = (fails: (town: AbbreviatedTown) => boolean): string[] =>
      towns.filter(fails).map(({ text }) => text);
    return {
      countryCode,
      profiles: towns.length,
      missed: textsOf((town) => isOutside(resolveProfile(town.text), town)),
      doubted: textsOf((town) =>
        readLocation(town.text).some(({ readings }) => readings.some((reading) => isOutside(reading, town))),
      ),
    };
  });
}

if (process.argv[1] === import.meta.filename) {
  console.log('country\tprofiles\tnot in their region\twith a reading outside it');
  for (const { countryCode, profiles, missed, doubted } of checkAbbreviations()) {
    console.log([countryCode, profiles, missed.length, doubted.length].join('\t'));
    if (process.argv[2] === '--list') for (const texts of [missed, doubted]) console.log(`  ${texts.join('; ')}`);
  }
}
