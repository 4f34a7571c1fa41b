import { IntList } from '../../bytes/growing.ts';
import { accumulate } from '../../bytes/order.ts';
import type { Attributes } from '../../ingest/attributes.ts';
import { boxReachKm } from '../../ingest/homes.ts';
import { areaAt, WORLD } from '../../places/area-tree.ts';
import type { NamedAreas } from '../../places/topic.ts';
import { textsWithHomeCue } from '../../places/toponyms/home-cues.ts';
import { loadCensus, loadSeeds, POSTS, USERS } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Homes, PostPlaces, Posts } from '../../run/shards.ts';
import { SOURCE, USER } from '../../run/shards.ts';
import type { StepWork } from '../../run/step.ts';
import { loadAttributes, loadHiddenGroups, loadHomes, loadPostPlaces } from '../../run/visible.ts';
import { entriesOf } from '../evidence/evidence.ts';
import type { PlacedPost } from '../evidence/find-reports.ts';
import { keyOfPost, reportsOfPosts } from '../evidence/find-reports.ts';
import type { KeyedReports } from '../evidence/keyed-reports.ts';
import { ReportTable, reportsOfRow } from '../evidence/keyed-reports.ts';
import type { NameUse, PlaceName } from '../evidence/place-names.ts';
import { NameReader } from '../evidence/place-names.ts';
import { groupOf, type ReportGroup } from '../evidence/report-kinds.ts';
import type { ReportSummary } from '../fit/report-summary.ts';
import { Summariser } from '../fit/report-summary.ts';
import { countedArea, keyOfArea, keyOfPlace } from '../prior/sites.ts';
import { RECALLED } from './recall.ts';
import { objectWithNames, toNameTable } from './stored-names.ts';
import { findNamedAreas } from './topic.ts';

/** What a shard's users say of themselves, before the prior has settled their place names. */
export interface UnsettledReports extends KeyedReports {
  readonly names: readonly PlaceName[];
  /** Row `i` has the `NameUse`s from `firstUse[i]` up to `firstUse[i + 1]`. Empty when no row has any. */
  readonly firstUse: Uint32Array;
  readonly useNames: Int32Array;
  readonly useStrengths: Float32Array;
  /** The place names that `evaluate` hides in some rows' posts. */
  readonly hiddenWords: readonly [row: number, keys: string[]][];
}

/** For each of a shard's seeds: its area, and the key of its home if that is known only loosely, else NaN. */
export interface SeedPlaces {
  readonly areas: Int32Array;
  readonly keys: Float64Array;
}

export const FOUND_REPORTS = objectWithNames<UnsettledReports>('found-reports');
export const REPORT_SUMMARIES = objectWithNames<ReportSummary>('report-summary');
export const NAMED_AREAS = workingObject<NamedAreas>('trial', 'named-areas');
export const SEED_PLACES = workingObject<SeedPlaces>('trial', 'seed-places');

/** With this many seeds who post, or profiles, the text model knows better than a gazetteer what a place name says. */
const [SEEDS_THAT_TEACH_NAMES, PROFILES_THAT_TEACH_NAMES] = [3000, 20_000];
const MOST_POSTS_READ = 400;

export function usesOfRow({ firstUse, useNames, useStrengths }: UnsettledReports, row: number): NameUse[] {
  const uses: NameUse[] = [];
  for (let at = firstUse[row], left = entriesOf(firstUse, row); left > 0; at++, left--)
    uses.push({ name: useNames[at], strength: useStrengths[at] });
  return uses;
}

/** Gives the names that rows use, in the order of the rows. Without mentions, it reads only posts that may say where their author lives. */
function useReader(
  reader: NameReader,
  attributes: Attributes,
  posts: Posts | undefined,
  withMentions: boolean,
): (row: number) => NameUse[] {
  const { rows, kinds } = attributes;
  const everyPost = (): Int32Array => new Int32Array(posts ? posts.offsets.length - 1 : 0).map((_, at) => at);
  const wanted = posts && !withMentions ? textsWithHomeCue(posts) : everyPost();
  let [attribute, next] = [0, 0];
  return (row) => {
    for (; attribute < rows.length && rows[attribute] === row; attribute++)
      reader.addAttribute(kinds[attribute], attributes, attribute);
    for (const first = next; posts && next < wanted.length && wanted[next] < posts.firstPost[row + 1]; next++)
      if (next < first + MOST_POSTS_READ) reader.addPost(withMentions, posts, wanted[next]);
    return reader.takeUses();
  };
}

function placedPosts(places: PostPlaces | undefined, row: number): PlacedPost[] {
  if (places === undefined || places.lat.length === 0) return [];
  const posts: PlacedPost[] = [];
  for (let post = places.firstPost[row]; post < places.firstPost[row + 1]; post++) {
    const lat = places.lat[post];
    const lon = places.lon[post];
    if (Number.isNaN(lat)) continue;
    const reachKm = boxReachKm({ lat, lon, halfLat: places.halfLat[post], halfLon: places.halfLon[post] });
    posts.push({
      lat,
      lon,
      reachKm,
      area: places.areas[post],
      isPoint: places.isPoint[post] === 1,
      day: places.days[post],
    });
  }
  return posts;
}

function keyOfHome({ lat, lon, kinds, radiusKm }: Homes, home: number, posts: readonly PlacedPost[]): number {
  if (kinds[home] === SOURCE.profile) {
    const area = areaAt(lat[home], lon[home]);
    return area === WORLD ? keyOfPlace(lat[home], lon[home], radiusKm[home]) : keyOfArea(area);
  }
  if (kinds[home] !== SOURCE.box) return Number.NaN;
  const tag = posts.find((post) => post.lat === lat[home] && post.lon === lon[home]);
  return tag ? keyOfPost(tag) : keyOfPlace(lat[home], lon[home], radiusKm[home]);
}

/** Finds each user's self-reports. A seed's own places only test the error model; the rest is kept for when the seed is held out. */
export const findReports: StepWork = async (run, shard) => {
  const [census, { withPosts }, homes, { hashes, flags }, attributes] = await Promise.all([
    loadCensus(run),
    loadSeeds(run),
    loadHomes(run, shard),
    USERS.load(run, shard),
    loadAttributes(run, shard),
  ]);
  const places = census.postsWithPlace > 0 ? await loadPostPlaces(run, shard) : undefined;
  const withMentions = withPosts < SEEDS_THAT_TEACH_NAMES && census.profiles < PROFILES_THAT_TEACH_NAMES;
  const texts = census.postsWithText > 0 ? await POSTS.load(run, shard) : undefined;
  const hiddenGroupOf = await loadHiddenGroups(run, shard);
  const recalled = run.job.model && (await RECALLED.load(run, shard));
  const reader = new NameReader();
  const usesOf = useReader(reader, attributes, texts, withMentions);
  const [table, summary] = [new ReportTable(hashes.length), new Summariser(reader.names)];
  const [firstUse, useNames, useStrengths] = [new Uint32Array(hashes.length + 1), new IntList(), [] as number[]];
  const seeds: SeedPlaces = { areas: new Int32Array(homes.rows.length), keys: new Float64Array(homes.rows.length) };
  const hiddenWords: [number, string[]][] = [];
  const isPoint = ({ name }: NameUse): boolean => reader.names[name].senses[0].area === WORLD;

  const readSeed = (row: number, home: number, posts: readonly PlacedPost[], uses: readonly NameUse[]): NameUse[] => {
    const [key, kind] = [keyOfHome(homes, home, posts), homes.kinds[home]];
    seeds.keys[home] = key;
    seeds.areas[home] = Number.isNaN(key) ? areaAt(homes.lat[home], homes.lon[home]) : countedArea(key);
    summary.countSeed(seeds.areas[home]);
    if (kind === SOURCE.profile || posts.length + uses.length === 0) return [];
    // A home that was made from tags cannot test them.
    const onePost =
      posts.length > 0 && kind !== SOURCE.box ? reportsOfPosts([posts[(hashes[row] >>> 0) % posts.length]], 0) : [];
    const homeKey = Number.isNaN(key) ? keyOfPlace(homes.lat[home], homes.lon[home], 0) : key;
    summary.addWitness(census.firstUser[shard] + row, hashes[row], onePost, uses, homeKey);
    summary.countUsage(uses);
    // Coordinates in a profile are GPS by another name.
    return uses.filter((use) => !isPoint(use));
  };

  const hide = (row: number, group: ReportGroup, uses: NameUse[]): NameUse[] => {
    if (group === 'words') hiddenWords.push([row, uses.map(({ name }) => reader.names[name].key)]);
    return uses.filter(({ name }) => groupOf(reader.names[name].kind) !== group);
  };

  const readUser = (row: number, posts: readonly PlacedPost[], uses: readonly NameUse[]): void => {
    const reports = reportsOfPosts(posts, hashes[row]);
    if (recalled) reports.push(...reportsOfRow(recalled, row));
    for (let at = 0; at < reports.length; at++) table.add(row, reports[at]);
    summary.countUser(reports, uses);
    summary.addWitness(census.firstUser[shard] + row, hashes[row], reports, uses);
  };

  const hasAny = (places ?? texts ?? recalled) !== undefined || attributes.rows.length > 0;
  let home = 0;
  const readRow = (row: number): void => {
    const posts = placedPosts(places, row);
    const hidden = hiddenGroupOf.get(row);
    let uses = hidden ? hide(row, hidden, usesOf(row)) : usesOf(row);
    if (home < homes.rows.length && homes.rows[home] === row) uses = readSeed(row, home++, posts, uses);
    else if (posts.length + uses.length + (recalled ? entriesOf(recalled.firstReport, row) : 0) > 0)
      readUser(row, posts, uses);
    firstUse[row + 1] = uses.length;
    for (let at = 0; at < uses.length; at++) {
      useNames.push(uses[at].name);
      useStrengths.push(uses[at].strength);
    }
  };
  if (hasAny) for (let row = 0; row < hashes.length; row++) readRow(row);
  else homes.rows.forEach(readRow);
  accumulate(firstUse);
  const { names, ...counts } = summary.finish(flags.reduce((sum, own) => sum + Math.sign(own & USER.author), 0));
  const nameTable = toNameTable(names);
  const found = {
    ...table.finish(),
    ...nameTable,
    hiddenWords,
    firstUse: useNames.length > 0 ? firstUse : new Uint32Array(0),
    useNames: useNames.view(),
    useStrengths: new Float32Array(useStrengths),
  };
  await Promise.all([
    FOUND_REPORTS.save(run, found, shard),
    SEED_PLACES.save(run, seeds, shard),
    REPORT_SUMMARIES.save(run, { ...counts, ...nameTable }, shard),
    NAMED_AREAS.save(run, await findNamedAreas(run, shard, texts), shard),
  ]);
  return { ownPlaces: found.reportKeys.length, placeNames: useNames.length };
};
