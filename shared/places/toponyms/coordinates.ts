import { KM_PER_DEGREE } from '../cells.ts';

const DEGREES = String.raw`([-+]?\d{1,3}(?:\.\d+)?)(?:\s*[°º]\s*(?:(\d{1,2}(?:\.\d+)?)\s*['′’]\s*(?:(\d{1,2}(?:\.\d+)?)\s*(?:["”]|′′|'')\s*)?)?)?`;
const PAIR = new RegExp(
  String.raw`(?<![\d.-])${DEGREES}\s*([NS])?(\s*[,;/]\s*|\s+|(?<=[NS]))${DEGREES}\s*([EW]\b)?(?![\d]|\.\d)`,
  'gi',
);

/** A day and a month, in either order: "12.05, 18.09" are two anniversaries. */
const DATE = /^((0?[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2])|(0?[1-9]|1[0-2])\.([12]\d|3[01]))$/;

const decimalsOf = (number: string): number => number.split('.')[1]?.length ?? 0;

function readAngle([degrees, minutes, seconds, side]: readonly (string | undefined)[]): {
  value: number;
  step: number;
} {
  const size = Math.abs(Number(degrees)) + Number(minutes ?? 0) / 60 + Number(seconds ?? 0) / 3600;
  const isNegative = degrees?.startsWith('-') || /[SW]/i.test(side ?? '');
  return { value: isNegative ? -size : size, step: minutes ? 1 / 60 : 10 ** -decimalsOf(degrees ?? '') };
}

/** A latitude and longitude in a text, as apps once wrote them ("ÜT: 47.5,-122.2") or as people do (47°36′N 122°20′W). */
export function findCoordinates(text: string): { lat: number; lon: number; radiusKm: number } | undefined {
  for (const match of text.replaceAll('−', '-').matchAll(PAIR)) {
    const [lat, lon] = [readAngle(match.slice(1, 5)), readAngle(match.slice(6, 10))];
    const step = Math.max(lat.step, lon.step);
    // Without compass letters, whole numbers or a loose pair are more likely a date, a height or a score.
    const isPair = (match[4] && match[9]) || step < (match[5].includes(',') ? 1 : 0.005);
    if (!isPair || Math.abs(lat.value) > 90 || Math.abs(lon.value) > 180) continue;
    if (DATE.test(match[1]) && DATE.test(match[6]) && !/[°º:NSEW]/.test(text)) continue;
    if (lat.value === 0 && lon.value === 0) continue;
    return { lat: lat.value, lon: lon.value, radiusKm: Math.max(1, (step * KM_PER_DEGREE) / 2) };
  }
  return undefined;
}
