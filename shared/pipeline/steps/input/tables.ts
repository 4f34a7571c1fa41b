import { withRoom } from '../../../bytes/growing.ts';
import { accumulate } from '../../../bytes/order.ts';
import { type Homes, type PostPlaces, type Posts, SOURCE } from '../../../run/shards.ts';
import { countsAsPoint, type Home } from '../../../users/homes.ts';
import type { OwnPost } from '../../../users/own-post.ts';

// Builders of the tables that `index` fills a user at a time, in the order of the rows.

export class HomeTable {
  private count = 0;
  private readonly homes: Homes;

  constructor(mostHomes: number) {
    const [lat, lon] = [new Float64Array(mostHomes), new Float64Array(mostHomes)];
    const [rows, kinds, radiusKm] = [new Int32Array(mostHomes), new Uint8Array(mostHomes), new Float32Array(mostHomes)];
    this.homes = { rows, lat, lon, kinds, radiusKm };
  }

  add(row: number, home: Home): void {
    const { homes } = this;
    homes.rows[this.count] = row;
    // Adding zero turns -0 into 0, so that equal homes have equal bytes.
    homes.lat[this.count] = home.lat + 0;
    homes.lon[this.count] = home.lon + 0;
    homes.kinds[this.count] = SOURCE[home.kind];
    homes.radiusKm[this.count++] = home.radiusKm;
  }

  finish(): Homes {
    const { count, homes } = this;
    const [lat, lon] = [homes.lat.subarray(0, count), homes.lon.subarray(0, count)];
    const [kinds, radiusKm] = [homes.kinds.subarray(0, count), homes.radiusKm.subarray(0, count)];
    return { rows: homes.rows.subarray(0, count), lat, lon, kinds, radiusKm };
  }
}

export class PostTable {
  withText = 0;
  withPlace = 0;
  private count = 0;
  private bytes: Uint8Array = new Uint8Array(0);
  private readonly offsets: Uint32Array;
  private readonly places: PostPlaces;

  constructor(users: number, mostPosts: number) {
    this.offsets = new Uint32Array(mostPosts + 1);
    this.places = {
      firstPost: new Uint32Array(users + 1),
      lat: new Float64Array(mostPosts),
      lon: new Float64Array(mostPosts),
      halfLat: new Float32Array(mostPosts),
      halfLon: new Float32Array(mostPosts),
      areas: new Int32Array(mostPosts),
      isPoint: new Uint8Array(mostPosts),
    };
  }

  add(row: number, post: OwnPost): void {
    const { places, offsets, count } = this;
    places.firstPost[row + 1]++;
    places.lat[count] = post.lat;
    places.lon[count] = post.lon;
    places.halfLat[count] = post.halfLat;
    places.halfLon[count] = post.halfLon;
    places.areas[count] = post.area;
    places.isPoint[count] = countsAsPoint(post) ? 1 : 0;
    offsets[count + 1] = offsets[count] + post.text.length;
    this.bytes = withRoom(this.bytes, offsets[count + 1]);
    this.bytes.set(post.text, offsets[count]);
    if (post.text.length > 0) this.withText++;
    if (!Number.isNaN(post.lat)) this.withPlace++;
    this.count++;
  }

  finish(): { posts: Posts; places: PostPlaces } {
    const { count, offsets } = this;
    const { firstPost, lat, lon, halfLat, halfLon, areas, isPoint } = this.places;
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
      },
    };
  }
}
