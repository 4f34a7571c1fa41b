// us-metros.tsv: the US Census Bureau's delineation of core-based statistical areas, July 2023 (public domain).
import { greatest, sum } from 'd3';
import type { Metro, OfficialCodes } from '../../shared/places/official-codes.ts';
import type { Towns } from '../../shared/places/towns.ts';
import { groupBy } from './group-by.ts';
import { ALPHA_3, readPairs } from './iso-codes.ts';
import { type Newer, readRows, type Settlement } from './sources.ts';
import type { ZoneList } from './zone-list.ts';

/**
 * The NUTS regions of levels 1 and 2 that are one of the gazetteer's regions, with the end of its ISO 3166-2 code.
 * Other countries' regions are at level 3, or are no NUTS regions at all.
 */
const NUTS = `
  AT11=1 AT12=3 AT13=9 AT21=2 AT22=6 AT31=4 AT32=5 AT33=7 AT34=8 BE1=BRU BE2=VLG BE3=WAL DE1=BW DE2=BY DE3=BE DE4=BB
  DE5=HB DE6=HH DE7=HE DE8=MV DE9=NI DEA=NW DEB=RP DEC=SL DED=SN DEE=ST DEF=SH DEG=TH DK01=84 DK02=85 DK03=83 DK04=82
  DK05=81 EL3=I EL41=K EL42=L EL43=M EL51=A EL52=B EL53=C EL54=D EL61=E EL62=F EL63=G EL64=H EL65=J ES11=GA ES12=AS
  ES13=CB ES21=PV ES22=NC ES23=RI ES24=AR ES3=MD ES41=CL ES42=CM ES43=EX ES51=CT ES52=VC ES53=IB ES61=AN ES62=MC
  ES63=CE ES64=ML ES7=CN FR1=IDF FRB=CVL FRC=BFC FRD=NOR FRE=HDF FRF=GES FRG=PDL FRH=BRE FRI=NAQ FRJ=OCC FRK=ARA
  FRL=PAC FRM=20R ITC1=21 ITC2=23 ITC3=42 ITC4=25 ITF1=65 ITF2=67 ITF3=72 ITF4=75 ITF5=77 ITF6=78 ITG1=82 ITG2=88
  ITH3=34 ITH4=36 ITH5=45 ITI1=52 ITI2=55 ITI3=57 ITI4=62 NL11=GR NL12=FR NL13=DR NL21=OV NL22=GE NL23=FL NL31=UT
  NL35=UT NL32=NH NL33=ZH NL36=ZH NL34=ZE NL41=NB NL42=LI PL21=12 PL22=24 PL41=30 PL42=32 PL43=08 PL51=02 PL52=16
  PL61=04 PL62=28 PL63=22 PL71=10 PL72=26 PL81=06 PL82=18 PL84=20 PL9=14 UKL=WLS UKM=SCT UKN=NIR`;
const EUROSTAT_COUNTRIES: Readonly<Record<string, string>> = { EL: 'GR', UK: 'GB' };

function listNuts(): Record<string, string> {
  const countryOf = (nuts: string): string => EUROSTAT_COUNTRIES[nuts.slice(0, 2)] ?? nuts.slice(0, 2);
  const regions = readPairs(NUTS).map(([nuts, unit]) => [nuts, `${countryOf(nuts)}-${unit}`]);
  return { ...EUROSTAT_COUNTRIES, ...Object.fromEntries(regions) };
}

export function buildOfficialCodes(
  { zones }: ZoneList,
  settlements: readonly Settlement[],
  newer: readonly Newer[],
  towns: Towns,
): OfficialCodes {
  const rows = readRows('metros');
  const metros = [...new Map(rows.map(([, code, name, kind]) => [code, { code, name, kind } as Metro])).values()];
  const countyMetros = new Map(rows.map(([county, code]) => [county, metros.findIndex((each) => each.code === code)]));

  // The newer GeoNames files Connecticut's towns by planning region.
  const connecticut = newer
    .filter(({ country, admin1 }) => country === 'US' && admin1 === 'CT')
    .map(({ name, lat, lng, admin2 }) => {
      const metro = countyMetros.get(`09${admin2}`);
      if (metro === undefined) throw new Error(`${name} is in no planning region of Connecticut.`);
      return { name, lat: Number(lat), lon: Number(lng), metro };
    });
  const metroNamed = new Map(connecticut.map(({ name, metro }) => [name, metro]));
  const oldCounties = groupBy([...settlements.keys()], (town) => {
    const { countyCode } = zones[towns.zones[town]];
    return countyCode.startsWith('09') && metroNamed.has(settlements[town].name) ? [countyCode] : [];
  });
  for (const [county, own] of oldCounties) {
    const byMetro = groupBy(own, (town) => [metroNamed.get(settlements[town].name) as number]);
    const [metro] = greatest(byMetro, ([, each]) => sum(each, (town) => towns.population[town])) as [number, number[]];
    countyMetros.set(county, metro);
  }
  return {
    geonamesIds: Int32Array.from(settlements.map(({ id }) => id)),
    metros,
    countyMetros: Object.fromEntries(countyMetros),
    connecticut: connecticut.map(({ lat, lon, metro }) => ({ lat, lon, metro })),
    alpha3: ALPHA_3,
    nuts: listNuts(),
  };
}
