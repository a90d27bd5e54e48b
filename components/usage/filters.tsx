import { Download, X } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { apiUrl } from '../api/client';
import { setSearchParams } from '../search-params';
import { Button } from '../ui/button';
import { Input, Select } from '../ui/input';
import { DIMENSIONS, type Dimension, PERIODS, useReport, useSelection } from './selection';
import { groupName } from './words';

function Narrowing({ dimension }: { dimension: Dimension }) {
  const [selection, report] = [useSelection(), useReport().data];
  const { noun, params } = DIMENSIONS[dimension];
  if (!params.some((name) => selection[name])) return null;
  const [only, other] = report?.[dimension] ?? [];
  const label = only && !other ? `${noun}: ${groupName(dimension, only)}` : `One ${noun.toLowerCase()}`;
  return (
    <Button
      aria-label={`${label}. Clear`}
      className="max-w-full"
      onClick={() => setSearchParams(Object.fromEntries(params.map((name) => [name, ''])))}
    >
      <span className="max-w-64 truncate">{label}</span>
      <X aria-hidden className="size-3.5 text-faint" />
    </Button>
  );
}

export function Filters() {
  const [period, selection, report] = [useSearchParams().get('period') ?? '', useSelection(), useReport()];
  const choose = (chosen: string) => {
    const { from, to } = (chosen === 'dates' && report.data) || {};
    setSearchParams({ period: chosen, from, to });
  };
  const date = (name: string, label: string) => (
    <div className="w-36">
      <Input
        type="date"
        aria-label={label}
        defaultValue={selection[name]}
        onChange={({ target }) => setSearchParams({ [name]: target.value })}
      />
    </div>
  );
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Select aria-label="Period" className="w-36" value={period} onChange={({ target }) => choose(target.value)}>
        {[...PERIODS].map(([value, { label }]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
        <option value="dates">Between dates</option>
      </Select>
      {period === 'dates' && (
        <>
          {date('from', 'First day')}
          {date('to', 'Last day')}
        </>
      )}
      {(Object.keys(DIMENSIONS) as Dimension[]).map((dimension) => (
        <Narrowing key={dimension} dimension={dimension} />
      ))}
      {!report.error && (
        <Button asChild icon={Download} className="ml-auto">
          <a href={apiUrl('/usage/export', selection)} download>
            Export CSV
          </a>
        </Button>
      )}
    </div>
  );
}
