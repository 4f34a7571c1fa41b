import { accumulate } from '../../bytes/order.ts';
import { type Homes, type PostPlaces, type Posts, SOURCE } from '../../run/shards.ts';
import { countsAsPoint, dayOf, type Home } from '../homes.ts';
import { type OwnPost, POST } from '../own-post.ts';
import type { Gathered } from './gather.ts';
import type { UserPosts } from './user-posts.ts';

// Builders of the tables that `index` fills a user at a time, in the order of the rows.

export class HomeTable {
  private count = 0;
  private readonly homes: Homes;

  constructor(mostHomes: number) {
    const [lat, lon] = [new Float64Array(mostHomes), new Float64Array(mostHomes)];
    const [rows, kinds, radiusKm] = [new Int32Array(mostHomes), new Uint8Array(mostHomes), new Float32Array(mostHomes)];
    this.homes = { rows, lat, lon, kinds, radiusKm, isBrief: new Uint8Array(mostHomes) };
  }

  add(row: number, home: Home): void {
    const { homes } = this;
    homes.rows[this.count] = row;
    // Adding zero turns -0 into 0, so that equal homes have equal bytes.
    homes.lat[this.count] = home.lat + 0;
    homes.lon[this.count] = home.lon + 0;
    homes.kinds[this.count] = SOURCE[home.kind];
    homes.isBrief[this.count] = home.isBrief ? 1 : 0;
    homes.radiusKm[this.count++] = home.radiusKm;
  }

  finish(): Homes {
    const { count, homes } = this;
    const [lat, lon] = [homes.lat.subarray(0, count), homes.lon.subarray(0, count)];
    const [kinds, radiusKm] = [homes.kinds.subarray(0, count), homes.radiusKm.subarray(0, count)];
    return {
      rows: homes.rows.subarray(0, count),
      lat,
      lon,
      kinds,
      radiusKm,
      isBrief: homes.isBrief.subarray(0, count),
    };
  }
}

function noPlaces(posts: number): Omit<PostPlaces, 'firstPost'> {
  return {
    lat: new Float64Array(posts).fill(Number.NaN),
    lon: new Float64Array(posts).fill(Number.NaN),
    halfLat: new Float32Array(posts),
    halfLon: new Float32Array(posts),
    areas: new Int32Array(posts).fill(-1),
    isPoint: new Uint8Array(posts),
    days: new Float32Array(posts),
  };
}

export class PostTable {
  withText = 0;
  withPlace = 0;
  private count = 0;
  private readonly gathered: Gathered;
  private readonly source: UserPosts;
  private readonly chosen: Int32Array;
  private readonly firstPost: Uint32Array;
  private places = noPlaces(0);

  constructor(gathered: Gathered, source: UserPosts) {
    [this.gathered, this.source] = [gathered, source];
    this.chosen = gathered.kernel.ints(source.posts.length);
    this.firstPost = new Uint32Array(source.entries.starts.length);
  }

  /** Takes the posts in their own words of the user whose turn it is. */
  add(row: number): void {
    const { source } = this;
    for (let at = 0, placed = 0; at < source.count; at++) {
      const flags = source.flagsOf(source.posts[at]);
      const place = flags & (POST.gps | POST.box) ? source.placed[placed++] : undefined;
      if (!(flags & POST.own)) continue;
      if (source.hasText(source.posts[at])) this.withText++;
      if (place) this.addPlace(place);
      this.chosen[this.count++] = source.posts[at];
      this.firstPost[row + 1]++;
    }
  }

  private addPlace(post: OwnPost): void {
    if (this.withPlace++ === 0) this.places = noPlaces(this.chosen.length);
    const { places, count } = this;
    places.lat[count] = post.lat;
    places.lon[count] = post.lon;
    places.halfLat[count] = post.halfLat;
    places.halfLon[count] = post.halfLon;
    places.areas[count] = post.area;
    places.isPoint[count] = countsAsPoint(post) ? 1 : 0;
    places.days[count] = dayOf(post);
  }

  finish(): { posts: Posts; places: PostPlaces } {
    const { count, firstPost } = this;
    const { offsets, bytes } = this.gathered.textsOf(this.source.entries, this.chosen.subarray(0, count));
    const { lat, lon, halfLat, halfLon, areas, isPoint, days } = this.places;
    accumulate(firstPost);
    return {
      posts: { firstPost, offsets, bytes },
      places: {
        firstPost,
        lat: lat.subarray(0, count),
        lon: lon.subarray(0, count),
        halfLat: halfLat.subarray(0, count),
        halfLon: halfLon.subarray(0, count),
        areas: areas.subarray(0, count),
        isPoint: isPoint.subarray(0, count),
        days: days.subarray(0, count),
      },
    };
  }
}
