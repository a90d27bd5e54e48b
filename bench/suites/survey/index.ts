// npm run bench -- survey [name ...]. BENCH_DATABASE_URL names an empty PostgreSQL, and BENCH_CASE_MS sets how long each size is timed.
import { round } from '@/bench/load';
import { catalogue } from '@/lib/nodes/catalogue';
import { cases } from './cases';
import { measure, measureUnits } from './measure';
import { openStage } from './stage';

const SCALE = 10;
/** Ten times the size may cost this many times as much before it is flagged. */
const STEEP = 15;

export async function measureSurvey(names: string[]): Promise<void> {
  const isNamed = (name: string) => names.includes(name) || names.includes(name.split(' ')[0] as string);
  const chosen = cases.filter(({ name }) => names.length === 0 || isNamed(name));
  if (chosen.length === 0) throw new Error(`No case has such a name. There are: ${cases.map(({ name }) => name)}.`);
  const stage = await openStage();
  try {
    const units = await measureUnits(stage);
    const rows = [];
    for (const { name, usual, unit, needs, prepare } of chosen) {
      if (needs && !stage.programs[needs]) {
        console.log(`Skipped ${name}, which needs ${needs}.`);
        continue;
      }
      const at = async (size: number) => measure(await prepare(size, stage), stage, units).finally(stage.clear);
      try {
        const [small, large] = [await at(usual), await at(usual * SCALE)];
        const distance = Math.max(small.ms / small.floor, large.ms / large.floor);
        console.error(`${name}: ${round(small.ms)} ms, and ${round(large.ms)} ms at ten times the size.`);
        rows.push({ name, size: `${usual} ${unit}`, small, large, distance });
      } catch (error) {
        console.error(`${name} failed: ${String(error).slice(0, 1000)}`);
        process.exitCode = 1;
      }
    }
    const table = rows
      .sort((a, b) => b.distance - a.distance)
      .map(({ name, size, small, large, distance }) => [
        name,
        {
          usual: size,
          ms: round(small.ms),
          floor: round(small.floor),
          '×10 ms': round(large.ms),
          '×10 floor': round(large.floor),
          '×10 CPU': round(large.cpuMs),
          distance: round(distance),
        },
      ]);
    console.table(Object.fromEntries(table));
    const steep = rows.filter(({ small, large }) => large.ms > STEEP * small.ms).map(({ name }) => name);
    console.log(
      `Distance is time over floor, at the size where that is larger. The floors count ${round(units.call)} ms a request, ${round(units.sync)} ms a sync and ${round(units.spawn)} ms a process.`,
    );
    const timed = new Set(cases.map(({ name }) => name.split(' ')[0]));
    console.log(
      `Nodes without a case: ${[...catalogue.keys()].filter((type) => !timed.has(type)).join(', ') || 'none'}.`,
    );
    console.log(`Over ${STEEP} times the time at ${SCALE} times the size: ${steep.join(', ') || 'none'}.`);
  } finally {
    await stage.close();
  }
}
