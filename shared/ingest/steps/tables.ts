import { accumulate } from '../../bytes/order.ts';
import { type Homes, type PostPlaces, type Posts, SOURCE } from '../../run/shards.ts';
import { countsAsPoint, dayOf, type Home } from '../homes.ts';
import type { OwnPost } from '../own-post.ts';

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
  private readonly bytes: Uint8Array;
  private readonly offsets: Uint32Array;
  private readonly firstPost: Uint32Array;
  private places = noPlaces(0);

  constructor(users: number, mostPosts: number, mostBytes: number) {
    this.bytes = new Uint8Array(mostBytes);
    this.offsets = new Uint32Array(mostPosts + 1);
    this.firstPost = new Uint32Array(users + 1);
  }

  add(row: number, post: OwnPost): void {
    const { offsets, count } = this;
    this.firstPost[row + 1]++;
    offsets[count + 1] = offsets[count] + post.text.length;
    this.bytes.set(post.text, offsets[count]);
    if (post.text.length > 0) this.withText++;
    if (!Number.isNaN(post.lat)) this.addPlace(post);
    this.count++;
  }

  private addPlace(post: OwnPost): void {
    if (this.withPlace++ === 0) this.places = noPlaces(this.offsets.length - 1);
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
    const { count, offsets, firstPost } = this;
    const { lat, lon, halfLat, halfLon, areas, isPoint, days } = this.places;
    accumulate(firstPost);
    return {
      posts: { firstPost, offsets: offsets.subarray(0, count + 1), bytes: this.bytes.subarray(0, offsets[count]) },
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
