/** A container release, such as `24.10`. Releases compare as strings. */
export type Release = string;

/** The first release that shipped each TensorRT-LLM version. */
const TENSORRT_LLM_SINCE: readonly (readonly [Release, string])[] = [
  ['23.10', '0.5'],
  ['23.11', '0.6'],
  ['23.12', '0.7'],
  ['24.02', '0.8'],
  ['24.04', '0.9'],
  ['24.06', '0.10'],
  ['24.07', '0.11'],
  ['24.08', '0.12'],
  ['24.09', '0.13'],
  ['24.10', '0.14'],
  ['24.11', '0.15'],
  ['24.12', '0.16'],
  ['25.01', '0.17'],
  ['25.03', '0.18'],
  ['25.05', '0.19'],
  ['25.06', '0.20'],
  ['25.08', '0.21'],
  ['25.09', '1.0'],
  ['25.12', '1.1'],
  ['26.03', '1.2'],
];
const NEWEST_KNOWN: Release = '26.07';

/** Reads `24.10`, `r24.10`, an image's name or tag, or a server version such as `2.51.0`. */
export function parseRelease(text: string): Release | undefined {
  const tag = text.trim().replace(/^.*:/, '');
  const release = /^[rv]?(\d\d\.(?:0[1-9]|1[0-2]))(?:-[\w.-]+)?$/i.exec(tag)?.[1];
  if (release) return release;
  const [, minor, patch = '0'] = /^v?2\.(\d\d)(?:\.(\d+)\w*)?$/i.exec(tag) ?? [];
  if (minor === undefined || Number(minor) < 39) return undefined;
  // There is one minor version a month from 2.39 in 23.10, except that 25.07 was 2.59.1.
  const skipped = Number(minor) > 59 || (minor === '59' && patch !== '0') ? 1 : 0;
  const months = 23 * 12 + 9 + (Number(minor) - 39) + skipped;
  return `${Math.floor(months / 12)}.${String((months % 12) + 1).padStart(2, '0')}`;
}

/** Major and minor only. Undefined for a release that had none, or is too new to know. */
export function tensorRtLlmIn(release: Release): string | undefined {
  if (release > NEWEST_KNOWN) return undefined;
  return TENSORRT_LLM_SINCE.findLast(([since]) => since <= release)?.[1];
}
