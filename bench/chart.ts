/** Bar charts of the headline rows, for a terminal and as SVG. */
import type { Contender } from './contenders.js';
import { type Line, short } from './report.js';

/** A bar longer than this many times the baseline's is cut, so that the others stay readable. */
const LONGEST_BAR = 3;
const COLOURS: Record<Contender['role'], string> = {
  text: '#0b6e8a',
  ids: '#4aa3bd',
  baseline: '#8a8f98',
  peer: '#c3c7cd',
};
const PANEL = { width: 440, labelWidth: 120, barWidth: 240, rowHeight: 20, titleHeight: 44 };

function panelsOf(lines: readonly Line[]) {
  return lines
    .filter(({ row }) => row.charted)
    .map(({ row, cells }) => {
      const baseline = cells.find(({ contender }) => contender.role === 'baseline')?.value;
      const values = cells.map(({ value = 0 }) => value);
      const full = Math.max(
        ...values.filter((value) => !(value > LONGEST_BAR * (baseline ?? NaN))),
      );
      const bars = cells.map(({ contender, value }) => ({
        contender,
        share: Math.min((value ?? 0) / (full || 1), 1),
        text: value === undefined ? 'failed' : `${value > full ? '» ' : ''}${short(value)}`,
      }));
      return { title: `${row.label} (${row.higherIsBetter ? 'more' : 'less'} is better)`, bars };
    });
}

export function textChart(lines: readonly Line[]): string {
  const panels = panelsOf(lines).map(({ title, bars }) => {
    const rows = bars.map(
      ({ contender, share, text }) =>
        `  ${contender.name.padEnd(18)}${'█'.repeat(Math.round(share * 40))} ${text}`,
    );
    return [title, ...rows].join('\n');
  });
  return panels.join('\n\n');
}

export function svgChart(lines: readonly Line[]): string {
  const panels = panelsOf(lines);
  const { width, labelWidth, barWidth, rowHeight, titleHeight } = PANEL;
  const height = titleHeight + rowHeight * (panels[0]?.bars.length ?? 0);
  const drawn = panels.map(({ title, bars }, at) => {
    const rows = bars.map(({ contender, share, text }, row) => {
      const y = titleHeight + row * rowHeight;
      const length = Math.max(1, Math.round(share * barWidth));
      return (
        `<text y="${y + 4}">${escaped(contender.name)}</text>` +
        `<rect x="${labelWidth}" y="${y - 8}" width="${length}" height="15" fill="${COLOURS[contender.role]}"/>` +
        `<text x="${labelWidth + length + 6}" y="${y + 4}">${text}</text>`
      );
    });
    const origin = `${16 + (at % 2) * width} ${Math.floor(at / 2) * height}`;
    const heading = `<text y="26" font-weight="bold">${escaped(title)}</text>`;
    return [`<g transform="translate(${origin})">`, heading, ...rows, '</g>'].join('\n');
  });
  const size = `width="${2 * width + 16}" height="${Math.ceil(panels.length / 2) * height + 8}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13" fill="#1c2024">
<rect width="100%" height="100%" fill="#fff"/>
${drawn.join('\n')}
</svg>\n`;
}

const escaped = (text: string): string => text.replace(/[<&]/g, (c) => `&#${c.charCodeAt(0)};`);
