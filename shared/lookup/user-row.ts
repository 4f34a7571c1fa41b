import type { Zone } from '../geo/gazetteer/zones.ts';
import { accountOf } from '../input/account-key.ts';
import { SOURCES, USER } from '../run/shards.ts';
import type { UserRow } from './answers.ts';
import { type Catalogue, nameReader } from './catalogue.ts';
import { toReasoning } from './describe.ts';
import type { UserRecord } from './user-record.ts';

type Draft = { -readonly [Field in keyof UserRow]: UserRow[Field] };

/** Turns a run's stored records into the rows that callers see. */
export function rowMaker(catalogue: Catalogue): (key: string, record: UserRecord, explain: boolean) => UserRow {
  const { decimals, layers, areas } = catalogue;
  const placeName = nameReader(catalogue.places, (text) => text);
  const zoneOf = nameReader<Zone>(catalogue.zones, JSON.parse);
  const isTagged = layers.some((layer) => layer !== '');
  return (key, { flags, posts, location, explanation }, explain) => {
    const account = isTagged ? accountOf(key) : undefined;
    const zone = location && location.zone >= 0 ? zoneOf(location.zone) : undefined;
    const row: Draft = {
      user_id: account?.userId ?? key,
      lat: location?.lat ?? null,
      lon: location?.lon ?? null,
      source: location ? SOURCES[location.source] : null,
      radius_km: location?.radiusKm ?? null,
      support: location?.support ?? null,
      place: location && location.place >= 0 ? placeName(location.place) : null,
      region: zone?.region || null,
      country: zone?.country || null,
      posts,
      author: flags & USER.author ? 1 : 0,
      feed: flags & USER.feed ? 1 : 0,
      country_code: zone?.countryCode || null,
      region_code: zone?.regionCode || null,
      county: zone?.county || null,
      county_code: zone?.countyCode || null,
    };
    if (account) [row.layer, row.alias] = [account.layer || null, flags & USER.alias ? 1 : 0];
    if (areas.length > 0) row.area = areas[location?.area ?? -1] ?? null;
    if (explain) {
      row.round = location?.round ?? null;
      row.explanation = explanation ? toReasoning(explanation, decimals) : null;
    }
    return row;
  };
}
