import type { Run } from '../../run/step.ts';

const TEXT_FORMATS = ['csv', 'jsonl', 'geojson'] as const;

export function textFormats({ job }: Run): (typeof TEXT_FORMATS)[number][] {
  return TEXT_FORMATS.filter((format) => format === 'csv' || job.options.format.includes(format));
}
